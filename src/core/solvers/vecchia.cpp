#include "vecchia.h"

#include <algorithm>
#include <cmath>

namespace gpcv {
namespace {

// A few draws of every row, with a row's draws side by side so that they share a cache line.
constexpr int kDraws = 8;
using Draws = Eigen::Matrix<double, kDraws, Eigen::Dynamic>;

// out += draws L^-T L^-1.
void add_precision(const Conditionals& each, const Draws& draws, Draws& out) {
  for (int t = 0; t < length(each.rows); ++t) {
    Eigen::Matrix<double, kDraws, 1> rest = draws.col(each.rows[t]);
    int count = 0;
    for (; count < each.near.rows() && each.near(count, t) >= 0; ++count) {
      rest -= each.weights(count, t) * draws.col(each.near(count, t));
    }
    rest /= each.variance[t];
    out.col(each.rows[t]) += rest;
    for (int i = 0; i < count; ++i) out.col(each.near(i, t)) -= each.weights(i, t) * rest;
  }
}

}  // namespace

Matrix Conditionals::times(const Matrix& columns) const {
  Matrix out(length(rows), columns.cols());
  for (int c = 0; c < columns.cols(); ++c) {
    for (int t = 0; t < length(rows); ++t) {
      double rest = columns(rows[t], c);
      for (int i = 0; i < near.rows() && near(i, t) >= 0; ++i) {
        rest -= weights(i, t) * columns(near(i, t), c);
      }
      out(t, c) = rest / std::sqrt(variance[t]);
    }
  }
  return out;
}

Matrix Conditionals::transposed_times(const Matrix& white, int all_rows) const {
  Matrix out = Matrix::Zero(all_rows, white.cols());
  for (int c = 0; c < white.cols(); ++c) {
    for (int t = 0; t < length(rows); ++t) {
      const double value = white(t, c) / std::sqrt(variance[t]);
      out(rows[t], c) += value;
      for (int i = 0; i < near.rows() && near(i, t) >= 0; ++i) {
        out(near(i, t), c) -= weights(i, t) * value;
      }
    }
  }
  return out;
}

Scene Vecchia::scene(const Cloud* fresh, bool derivatives) const {
  return {model_->covariance, theta_, nugget_, cloud_, fresh, derivatives};
}

// The coarsest rows tell of long ranges, and an even sample of the others of short ones. The rows
// at either end of each of the trend's columns are there so that a rare level is.
Rows Vecchia::sampled_rows() const {
  const Rows& order = tree_->order();
  if (terms() == data_.rows()) return order;
  Vector turn(data_.rows());
  for (int place = 0; place < data_.rows(); ++place) {
    const bool coarse = tree_->rank(order[place]) < terms() / 4;
    turn[order[place]] = coarse ? -1 : std::fmod(place * 0.6180339887498949, 1);
  }
  for (int j = 1; j < basis_.size(); ++j) {
    int row = 0;
    basis_.training().col(j).cwiseAbs().maxCoeff(&row);
    turn[row] = -2;
  }
  Rows places = first_rows(data_.rows());
  std::nth_element(places.begin(), places.begin() + terms(), places.end(),
                   [&](int a, int b) { return turn[order[a]] < turn[order[b]]; });
  places.resize(terms());
  std::sort(places.begin(), places.end());
  for (int& place : places) place = order[place];
  return places;
}

Conditionals Vecchia::with_neighbours(Rows rows) const {
  constexpr int kRun = 256;
  const int count = length(rows);
  const int most = std::min(method_.neighbours, data_.rows() - 1);
  Conditionals out{std::move(rows), Eigen::MatrixXi::Constant(most, count, -1), {}, {}};
  parallel_for(context_, (count + kRun - 1) / kRun, [&](int run) {
    Neighbours::Search search(*tree_);
    Rows found;
    for (int t = run * kRun; t < std::min(count, (run + 1) * kRun); ++t) {
      found.clear();
      search.find(metric_.row(out.rows[t]), {most, tree_->rank(out.rows[t])}, found);
      std::copy(found.begin(), found.end(), out.near.col(t).data());
    }
  });
  return out;
}

bool Vecchia::condition_each(const Context& context, Conditionals& each) const {
  const int most = static_cast<int>(each.near.rows());
  each.weights.resize(most, length(each.rows));
  each.variance.resize(length(each.rows));
  for_locals(
      context, scene(), length(each.rows), true,
      [&](Local& local, int t) { local.add(each.rows[t], each.near.col(t).data(), most); },
      [&](Local& local, int first) {
        const int count = local.lanes();
        each.weights.middleCols(first, count) =
            -local.contrast().topLeftCorner(count, most).transpose();
        each.variance.segment(first, count) = local.variance().head(count);
      });
  return (each.variance.array() > 0).all();
}

bool Vecchia::factorise(bool derivatives) {
  cloud_ = Cloud(model_->covariance, theta_, data_, data_.x, derivatives);
  whole_.variance.resize(0);
  if (!tree_) {
    Vector cap;
    std::tie(metric_, cap) = cloud_.metric(model_->covariance, theta_);
    tree_.emplace(metric_, cap, given_.y);
    terms_ = with_neighbours(sampled_rows());
  }
  return condition_each(context_, terms_);
}

const Conditionals& Vecchia::whole() {
  if (terms() == data_.rows()) return terms_;
  if (whole_.rows.empty()) whole_ = with_neighbours(tree_->order());
  if (whole_.variance.size() == 0 && !condition_each(context_, whole_)) {
    throw FitError("the covariance of some neighbours cannot be factorised");
  }
  return whole_;
}

Vector Vecchia::shares() const {
  Vector out = Vector::Zero(data_.rows());
  for (const int row : terms_.rows) out[row] = 1.0 * freedom() / terms();
  return out;
}

double Vecchia::value(Objective objective) {
  require(objective == Objective::marginal);
  return marginal_value(terms_.variance.array().log().sum());
}

// c' dN side for each of the noise's parameters, and then for the whole of the noise.
Matrix Vecchia::noise_terms(const Local& local, const Matrix& side, const Matrix& slopes) const {
  const Matrix each = local.contrast().array() * side.array() * local.gather(noise_share_).array();
  Matrix out(each.rows(), slopes.cols() + 1);
  for (int j = 0; j < slopes.cols(); ++j) {
    out.col(j) = each.cwiseProduct(local.gather(slopes.col(j))).rowwise().sum();
  }
  out.rightCols(1) = each.rowwise().sum();
  return out;
}

// Take a term with contrast c, variance d, white residual w and white trend t. Let u and s be the
// neighbours' K^-1 times the residual, and times the trend's directions weighted by t. Then its
// gradient is -c' dK g / 2, with g = c (1 - w^2 - t' t) / d - 2 (w u + s) / sqrt(d). Its
// information has the root c' dK h, with h = u / sqrt(d) + c w / (d sqrt(2)).
const Vecchia::Derivatives& Vecchia::derivatives(Objective objective) {
  require(objective == Objective::marginal);
  if (derivatives_) return *derivatives_;
  const int most = static_cast<int>(terms_.near.rows());
  const int own = model_->covariance.size();
  const Vector r = detrended();
  const Matrix trend = product(basis_.training(), trend_map_);
  const Matrix slopes = model_->noise.slopes(theta_, data_);
  Matrix gradients(terms(), own);
  Matrix root(terms(), model_->spread());
  Matrix noise(most + 1, terms());
  const auto differentiate = [&](Local& local, int first) {
    const int count = local.lanes();
    const Matrix& c = local.contrast();
    Matrix white = Matrix::Zero(c.rows(), 1 + trend.cols());
    white.topRows(count) << white_.segment(first, count), directions_.middleRows(first, count);
    const Vector w = white.col(0);
    const Vector inverse = local.variance().cwiseInverse();
    Matrix s = Matrix::Zero(c.rows(), c.cols());
    for (int j = 0; j < trend.cols(); ++j)
      s += white.col(1 + j).asDiagonal() * local.gather(trend.col(j));
    s = inverse.cwiseSqrt().asDiagonal() * local.solve(s);
    const Matrix u = inverse.cwiseSqrt().asDiagonal() * local.solve(local.gather(r));
    const Vector spare = (1 - white.rowwise().squaredNorm().array()) * inverse.array();
    const Matrix g = spare.asDiagonal() * c - 2 * (w.asDiagonal() * u + s);
    const Matrix h = u + (w.cwiseProduct(inverse) * std::sqrt(0.5)).asDiagonal() * c;
    auto [by_g, by_h] = local.contract(g, h);
    const Matrix by_noise = noise_terms(local, h, slopes);
    by_h.col(model_->covariance.scale.start) = w * std::sqrt(0.5) - by_noise.rightCols(1);
    gradients.middleRows(first, count) = by_g.topRows(count);
    root.block(first, 0, count, own) = by_h.topRows(count);
    root.block(first, own, count, slopes.cols()) = by_noise.topLeftCorner(count, slopes.cols());
    noise.block(0, first, most, count) = c.cwiseProduct(g).topLeftCorner(count, most).transpose();
    noise.block(most, first, 1, count) = g.topRightCorner(count, 1).transpose();
  };
  for_locals(
      context_, scene(nullptr, true), terms(), true,
      [&](Local& local, int t) { local.add(terms_.rows[t], terms_.near.col(t).data(), most); },
      differentiate);
  Vector by_row = Vector::Zero(data_.rows());
  for (int t = 0; t < terms(); ++t) {
    by_row[terms_.rows[t]] += noise(most, t);
    for (int i = 0; i < most && terms_.near(i, t) >= 0; ++i)
      by_row[terms_.near(i, t)] += noise(i, t);
  }
  Adjoint adjoint{gradients.colwise().sum() / -2, by_row.cwiseProduct(noise_share_) / -2,
                  terms_.transposed_times(white_, data_.rows()) / -std::sqrt(scale())};
  return derivatives_.emplace(
      Derivatives{completed(std::move(adjoint), (misfit() - freedom()) / 2), remove_trend(root)});
}

Vector Vecchia::residuals() {
  Vector out = Vector::Zero(data_.rows());
  for (int t = 0; t < terms(); ++t) out[terms_.rows[t]] = white_[t];
  return out;
}

// From the approximation's own precision, L^-T L^-1.
Loo Vecchia::loo() {
  const Conditionals& all = whole();
  const int n = data_.rows();
  Vector diagonal = Vector::Zero(n);
  for (int t = 0; t < n; ++t) {
    diagonal[all.rows[t]] += 1 / all.variance[t];
    for (int i = 0; i < all.near.rows() && all.near(i, t) >= 0; ++i) {
      diagonal[all.near(i, t)] += all.weights(i, t) * all.weights(i, t) / all.variance[t];
    }
  }
  Matrix trend = all.times(basis_.training());
  orthonormalise(trend, 0);
  const Vector left = diagonal - all.transposed_times(trend, n).rowwise().squaredNorm();
  const Vector weights = all.transposed_times(all.times(detrended()), n);
  const auto defined = left.array() > 1e-10 * diagonal.array();
  return {defined.select(weights.cwiseQuotient(left) * std::sqrt(scale()), 0),
          defined.select(scale() * left.cwiseInverse(), kInfinity)};
}

Matrix Vecchia::simulate(const Matrix& normals) {
  const Conditionals& all = whole();
  Rows by_rank(all.rows.size());
  for (int t = 0; t < length(by_rank); ++t) by_rank[tree_->rank(all.rows[t])] = t;
  Matrix out = normals.transpose();
  for (const int t : by_rank) {
    auto draws = out.col(all.rows[t]);
    draws *= std::sqrt(all.variance[t] * scale());
    for (int i = 0; i < all.near.rows() && all.near(i, t) >= 0; ++i) {
      draws += all.weights(i, t) * out.col(all.near(i, t));
    }
  }
  return out.transpose().colwise() + basis_.mean_at(theta_, data_.x);
}

// With N the nugget and Q the precision, a repeat has mean y - N a and covariance
// sqrt(N) (2 - S) sqrt(N), where S = sqrt(N) Q sqrt(N). The middle's root is a series in S / 2,
// which is cut short if the approximation has taken S too far past 1.
Matrix Vecchia::simulate_repeats(const Matrix& normals) {
  const Conditionals& all = whole();
  Matrix trend = all.times(basis_.training());
  orthonormalise(trend, 0);
  trend = all.transposed_times(trend, data_.rows());
  const auto times_precision = [&](const Draws& draws) {
    Draws out = -product(product(draws, trend), trend.transpose());
    add_precision(all, draws, out);
    return out;
  };
  const Vector root = nugget_.cwiseSqrt();
  Matrix out(normals.rows(), normals.cols());
  const int count = static_cast<int>(normals.cols());
  parallel_for(context_, (count + kDraws - 1) / kDraws, [&](int block) {
    const int first = block * kDraws;
    const int size = std::min(kDraws, count - first);
    Draws term = Draws::Zero(kDraws, data_.rows());
    term.topRows(size) = normals.middleCols(first, size).transpose() * std::sqrt(2);
    Draws sum = term;
    for (int k = 0; k < 30 && term.norm() > 1e-7 * sum.norm(); ++k) {
      context_.monitor->check();
      const double before = term.norm();
      term =
          times_precision(term * root.asDiagonal()) * root.asDiagonal() * ((k - 0.5) / (k + 1) / 2);
      if (term.norm() > before) break;
      sum += term;
    }
    out.middleCols(first, size) = root.asDiagonal() * sum.topRows(size).transpose();
  });
  const Vector shift = nugget_.cwiseProduct(
      times_precision(detrended().transpose().replicate<kDraws, 1>()).row(0).transpose());
  return ((out.colwise() - shift) * std::sqrt(scale())).colwise() + data_.y;
}

}  // namespace gpcv
