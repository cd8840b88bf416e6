// Predictions under Vecchia's approximation: each point from rows near it, with the trend from all.
#include <algorithm>
#include <cmath>

#include "core/algebra/dense.h"
#include "vecchia.h"

namespace gpcv {
namespace {

// A prediction is made once, where a likelihood is evaluated often. So it takes more neighbours.
constexpr int kTimesAsMany = 4;
constexpr int kMostPredictors = 600;

// Of those, a share comes from each of two coarser sets of rows. They tell of what lies across a
// gap.
constexpr int kCoarseShare = 8;
constexpr int kCoarser = 16;

// c' columns for each lane: lanes x columns.
Matrix contrasts(const Local& local, const Matrix& columns) {
  Matrix out(local.contrast().rows(), columns.cols());
  for (int j = 0; j < columns.cols(); ++j) {
    out.col(j) = local.contrast().cwiseProduct(local.gather(columns.col(j))).rowwise().sum();
  }
  return out;
}

}  // namespace

int predictor_count(int neighbours) {
  return std::max(neighbours, std::min(kTimesAsMany * neighbours, kMostPredictors) - 1);
}

Rows Vecchia::predictors(const Vector& point, const Rows* excluded) const {
  const int m = method_.neighbours;
  const int left = predictor_count(m);
  const int coarse = left / kCoarseShare;
  int levels = 0;
  for (int rows = data_.rows() / kCoarser; levels < 2 && rows > 2 * coarse + m; rows /= kCoarser)
    ++levels;
  Neighbours::Search search(*tree_);
  Neighbours::Query query{left - levels * coarse, data_.rows(), -1, kInfinity, excluded};
  Rows out;
  for (int level = 0; level <= levels; ++level, query.count = coarse, query.before /= kCoarser) {
    query.beyond = search.find(point, query, out);
  }
  return out;
}

class Vecchia::Kriging final : public Predictor {
 public:
  Kriging(const Vecchia& gp, const Uncertainty& uncertainty)
      : gp_(gp),
        covariance_(uncertainty.covariance),
        residual_(gp.detrended()),
        trend_(product(gp.basis_.training(), gp.trend_map_)),
        slopes_(gp.model_->noise.slopes(gp.theta_, gp.data_)) {}

  Moments predict(const MatrixRef& x, bool report) const override {
    constexpr Eigen::Index kBlock = 100000;
    Moments out{Matrix(x.rows(), 1), Vector(x.rows()), Vector::Zero(x.rows())};
    for (Eigen::Index first = 0; first < x.rows(); first += kBlock) {
      const auto rows = x.middleRows(first, std::min(kBlock, x.rows() - first));
      const Terms all = terms(rows, report);
      const Vector variance =
          all.variance.cwiseMax(kVarianceFloor) + all.trend.rowwise().squaredNorm();
      if (is_uncertain()) {
        out.allowance.segment(first, rows.rows()) =
            covariance_.quadratic(all.jacobian).cwiseMax(0) * gp_.scale();
      }
      out.mean.middleRows(first, rows.rows()) =
          gp_.basis_.mean_at(gp_.fitted_theta(), rows) + all.mean * std::sqrt(gp_.scale());
      out.variance.segment(first, rows.rows()) = variance * gp_.scale();
    }
    return out;
  }

  Matrix covariance(const MatrixRef& x) const override {
    const Terms all = terms(x, false);
    const Vector sd = all.variance.cwiseMax(kVarianceFloor).cwiseSqrt();
    Panels root(gp_.context_);
    Panels square(gp_.context_);
    root.assign_transposed(correlation_root(x) * sd.asDiagonal());
    square.resize(root.rows(), root.rows());
    multiply(gp_.context_, square, root, root);
    Matrix out = square.matrix() + product(all.trend, all.trend.transpose());
    if (is_uncertain()) out += product(all.jacobian, covariance_.times(all.jacobian.transpose()));
    return out * gp_.scale();
  }

 private:
  // Of some rows, in signal units and less the fitted trend.
  struct Terms {
    Vector mean, variance;
    Matrix trend;     // a root of what estimating the trend adds to the covariance
    Matrix jacobian;  // of the mean, if the parameters are uncertain
  };

  // New rows, and a tree of them. In its order, rows that follow each other share neighbours.
  struct Fresh {
    Cloud cloud;
    std::pair<Matrix, Vector> metric;
    Neighbours tree;

    Fresh(const Vecchia& gp, const MatrixRef& x, bool derivatives)
        : cloud(gp.model_->covariance, gp.theta_, gp.data_, x, derivatives),
          metric(cloud.metric(gp.model_->covariance, gp.theta_)),
          tree(metric.first, metric.second, Vector::Zero(x.rows())) {}
  };

  bool is_uncertain() const { return covariance_.size() > 0; }

  Terms terms(const MatrixRef& x, bool report) const {
    const Fresh fresh(gp_, x, is_uncertain());
    const Rows& order = fresh.tree.order();
    Terms out{Vector(x.rows()), Vector(x.rows()), product(gp_.basis_.at(x), gp_.trend_map_),
              Matrix(x.rows(), covariance_.size())};
    const auto add = [&](Local& local, int i) {
      const Rows near = gp_.predictors(fresh.metric.first.row(order[i]), nullptr);
      local.add(gp_.size() + order[i], near.data(), length(near));
    };
    const auto read = [&](Local& local, int first) {
      const Matrix mean = -contrasts(local, residual_);
      const Matrix trend = contrasts(local, trend_);
      const Matrix slopes = is_uncertain() ? jacobian(local) : Matrix(mean.rows(), 0);
      for (int lane = 0; lane < local.lanes(); ++lane) {
        const int i = order[first + lane];
        out.mean[i] = mean(lane, 0);
        out.variance[i] = local.variance()[lane];
        out.trend.row(i) += trend.row(lane);
        out.jacobian.row(i) = slopes.row(lane);
      }
      if (report) gp_.context_.monitor->step(local.lanes());
    };
    for_locals(gp_.context_, gp_.scene(&fresh.cloud, is_uncertain()), length(order), false, add,
               read);
    return out;
  }

  // The mean moves by c' dK u, with u the neighbours' K^-1 times their residuals.
  Matrix jacobian(Local& local) const {
    const Matrix u = local.solve(local.gather(residual_));
    Matrix out = local.contract(u, u).first;
    const Matrix noise = gp_.noise_terms(local, u, slopes_);
    out.col(gp_.model_->covariance.scale.start) = -noise.rightCols(1);
    append_columns(out, noise.leftCols(slopes_.cols()));
    return out;
  }

  // Each new row is conditioned on the new rows before it too. Column i is then its error as a sum
  // of independent ones, scaled to length 1.
  Matrix correlation_root(const MatrixRef& x) const {
    const Fresh fresh(gp_, x, false);
    const int n = gp_.size();
    const int count = fresh.cloud.rows;
    std::vector<std::vector<std::pair<int, double>>> weights(count);
    Matrix out = Matrix::Zero(count, count);
    const auto add = [&](Local& local, int i) {
      const Vector point = fresh.metric.first.row(i);
      Rows near = gp_.predictors(point, nullptr);
      Rows earlier;
      Neighbours::Search(fresh.tree)
          .find(point, {gp_.method_.neighbours, fresh.tree.rank(i)}, earlier);
      for (const int k : earlier) near.push_back(n + k);
      local.add(n + i, near.data(), length(near));
    };
    const auto read = [&](Local& local, int first) {
      for (int lane = 0, i = first; lane < local.lanes(); ++lane, ++i) {
        out(i, i) = std::sqrt(std::max(local.variance()[lane], kVarianceFloor));
        for (int k = 0; k + 1 < local.size(); ++k) {
          if (local.row(lane, k) < n) continue;
          weights[i].emplace_back(local.row(lane, k) - n, -local.contrast()(lane, k));
        }
      }
    };
    for_locals(gp_.context_, gp_.scene(&fresh.cloud), count, false, add, read);
    Rows by_rank(count);
    for (int i = 0; i < count; ++i) by_rank[fresh.tree.rank(i)] = i;
    for (const int i : by_rank) {
      for (const auto& [k, weight] : weights[i]) out.col(i) += weight * out.col(k);
    }
    return out.colwise().normalized();
  }

  const Vecchia& gp_;
  const LowRank& covariance_;
  Vector residual_;
  Matrix trend_, slopes_;
};

std::unique_ptr<Predictor> Vecchia::predictor(const Uncertainty& uncertainty) {
  return std::make_unique<Kriging>(*this, uncertainty);
}

// The trend without each fold. The fold's own terms go, and those that had its rows as neighbours
// are conditioned again without them.
class Vecchia::FoldTrends {
 public:
  // `columns` are the trend's directions, and then the responses.
  FoldTrends(const Vecchia& gp, const Matrix& columns)
      : gp_(gp), columns_(columns), white_(gp.terms_.times(columns)), users_(gp.size()) {
    sums_ = cross(white_.leftCols(gp.basis_.size()), white_);
    for (int t = 0; t < gp.terms(); ++t) {
      users_[gp.terms_.rows[t]].push_back(t);
      for (int i = 0; i < gp.terms_.near.rows() && gp.terms_.near(i, t) >= 0; ++i) {
        users_[gp.terms_.near(i, t)].push_back(t);
      }
    }
  }

  // The coefficients' covariance, and then their estimates for each response. NaN if there are
  // none.
  Matrix without(const Context& context, const Rows& held) const {
    const auto p = sums_.rows();
    const auto is_held = [&](int row) { return std::binary_search(held.begin(), held.end(), row); };
    Rows terms;
    for (const int row : held) terms.insert(terms.end(), users_[row].begin(), users_[row].end());
    std::sort(terms.begin(), terms.end());
    terms.erase(std::unique(terms.begin(), terms.end()), terms.end());
    const Matrix before = take_rows(white_, terms);
    Conditionals again{
        {}, Eigen::MatrixXi::Constant(gp_.terms_.near.rows(), length(terms), -1), {}, {}};
    for (const int t : terms) {
      if (is_held(gp_.terms_.rows[t])) continue;
      const int* near = gp_.terms_.near.col(t).data();
      std::remove_copy_if(near, near + again.near.rows(), again.near.col(length(again.rows)).data(),
                          is_held);
      again.rows.push_back(gp_.terms_.rows[t]);
    }
    gp_.condition_each(context, again);
    const Matrix after = again.times(columns_);
    Matrix sums = sums_ - cross(before.leftCols(p), before) + cross(after.leftCols(p), after);
    const Matrix gram = sums.leftCols(p);
    sums.leftCols(p).setIdentity();
    const Matrix out = solve_positive(gram, sums);
    return out.leftCols(p).trace() < 1e10 ? out : out * kNaN;
  }

 private:
  const Vecchia& gp_;
  const Matrix& columns_;
  Matrix white_, sums_;
  std::vector<Rows> users_;  // for each row, the terms that it is in
};

Moments Vecchia::held_out(const std::vector<Held>& folds, int places, const Matrix& responses) {
  const int p = basis_.size();
  const auto count = responses.cols();
  Matrix columns = product(basis_.training(), trend_map_);
  append_columns(columns, responses.colwise() - basis_.mean_at(theta_, data_.x));
  std::vector<Rows> held(folds.size());
  std::vector<std::pair<int, Held::Place>> wanted;
  for (int f = 0; f < length(folds); ++f) {
    held[f].assign(folds[f].rows.begin(), folds[f].rows.end() - folds[f].staying);
    std::sort(held[f].begin(), held[f].end());
    for (const Held::Place& place : folds[f].places) wanted.emplace_back(f, place);
  }
  std::vector<Matrix> trends(folds.size(), Matrix(0, count));
  if (p > 0) {
    const FoldTrends all(*this, columns);
    for_each_model(context_, length(folds), 0,
                   [&](int f, const Context& inner) { trends[f] = all.without(inner, held[f]); });
  }
  Moments out{Matrix::Constant(places, count, kNaN), Vector::Constant(places, kNaN)};
  const auto row_of = [&](int i) { return folds[wanted[i].first].rows[wanted[i].second.in_fold]; };
  const auto add = [&](Local& local, int i) {
    const Rows near = predictors(metric_.row(row_of(i)), &held[wanted[i].first]);
    local.add(row_of(i), near.data(), length(near));
  };
  const auto read = [&](Local& local, int first) {
    const Matrix errors = contrasts(local, columns);
    for (int lane = 0, i = first; lane < local.lanes(); ++lane, ++i) {
      const int place = wanted[i].second.in_results;
      const Matrix shift = product(errors.row(lane).head(p), trends[wanted[i].first]);
      const double trend = shift.row(0).head(p).dot(errors.row(lane).head(p));
      out.mean.row(place) =
          responses.row(row_of(i)) - errors.row(lane).tail(count) + shift.rightCols(count);
      out.variance[place] = (std::max(local.variance()[lane], kVarianceFloor) + trend) * scale();
    }
  };
  for_locals(context_, scene(), length(wanted), false, add, read);
  return out;
}

}  // namespace gpcv
