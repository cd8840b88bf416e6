#include "intervals.h"

#include <algorithm>
#include <cmath>

namespace gpcv {
namespace {

constexpr int kMostSweeps = 100;
// A site's variance is within these multiples of the output scale. The first is as good as none.
constexpr double kWeakest = 1e7;
constexpr double kStrongest = 1e-14;

// The gap is small, and has hardly fallen in three sweeps.
bool has_stalled(const std::vector<double>& gaps) {
  return gaps.size() > 3 && gaps.back() < 0.05 && gaps.back() > 0.8 * gaps[gaps.size() - 4];
}

}  // namespace

Intervals::Intervals(const Data& data,
                     const std::function<std::unique_ptr<Solver>(const Data&)>& make,
                     Settling settling, double trend_sd)
    : given_(data),
      data_(data),
      stand_ins_(data),
      settling_(settling),
      ridge_(1 / (data.rows() * trend_sd * trend_sd)) {
  for (int i = 0; i < data.rows(); ++i) {
    if (data.is_interval(i)) rows_.push_back(i);
  }
  stand_ins_.low = stand_ins_.high = {};
  stand_ins_.extra.setZero(data.rows());
  inner_ = make(stand_ins_);
}

void Intervals::respond(const Responses& responses) {
  // A site goes with its row.
  for (int k = 0; k < length(sites_); ++k) {
    sites_[k].shift += sites_[k].precision * (responses.y[rows_[k]] - data_.y[rows_[k]]);
  }
  data_.take(given_, responses.y, responses.slope);
  data_.low = responses.low;
  data_.high = responses.high;
  settled_ = false;
}

bool Intervals::condition_on_sites(const Model& model, const Vector& theta, bool derivatives) {
  const Vector ones = Vector::Ones(data_.rows());
  stand_ins_.take(data_, data_.y, ones);
  if (stand_ins_.extra.size() == 0) stand_ins_.extra.setZero(data_.rows());
  for (int k = 0; k < length(rows_); ++k) {
    stand_ins_.y[rows_[k]] = sites_[k].shift * site_variance(k);
    stand_ins_.extra[rows_[k]] += site_variance(k);
  }
  inner_->respond({stand_ins_.y, ones, {}, {}});
  if (!inner_->try_condition(model, theta, derivatives)) return false;

  loo_ = inner_->loo();
  cavities_.clear();
  for (int k = 0; k < length(rows_); ++k) cavities_.push_back(cavity(k, model.scale(theta)));
  return true;
}

Intervals::Cavity Intervals::cavity(int k, double scale) const {
  const int i = rows_[k];
  // A row that alone decides a term of the trend has a cavity as wide as can be.
  const double variance = std::max(
      std::isinf(loo_.variance[i]) ? kWeakest * scale : loo_.variance[i] - site_variance(k),
      noise_[i] - shared_);
  const double centre = stand_ins_.y[i] - loo_.residual[i];
  const double shrink = 1 / (1 + ridge_ * variance);
  const double mean = shrink * centre;
  const double sd = std::sqrt(shrink * variance);
  const Truncated tilted((data_.low[i] - mean) / sd, (data_.high[i] - mean) / sd);
  const double whole = std::sqrt(variance + site_variance(k));
  const double drawn = (std::log(shrink) - ridge_ * mean * centre) / 2;
  return {mean, sd, tilted,
          tilted.log_mass + drawn - log_normal_density(loo_.residual[i] / whole) + std::log(whole)};
}

// The site that each cavity asks for. Returns how far the rows are from having it, in sd.
double Intervals::propose(std::vector<Site>& wanted, double scale) const {
  double worst = 0;
  double squares = 0;
  for (int k = 0; k < length(rows_); ++k) {
    const auto& [mean, sd, tilted, excess] = cavities_[k];
    const double variance = sd * sd;
    const double precision = std::clamp((1 / tilted.variance - 1) / variance,
                                        1 / (kWeakest * scale), 1 / (kStrongest * scale));
    const double whole = 1 / variance + precision;
    const double moved = mean + sd * tilted.mean;
    wanted[k] = {precision, precision * mean + whole * sd * tilted.mean};
    const double now = 1 / variance + sites_[k].precision;
    const double gap = (mean / variance + sites_[k].shift) / now - moved;
    const double own =
        std::max(std::abs(gap) * std::sqrt(whole), std::abs(std::log(now / whole)) / 2);
    worst = std::max(worst, own);
    squares += own * own;
    if (!std::isfinite(wanted[k].shift)) return kNaN;
  }
  return settling_.every_row ? worst : std::sqrt(squares / length(rows_));
}

// Rows that say the same overshoot when they move together, so steps shrink while they do.
bool Intervals::try_condition(const Model& model, const Vector& theta, bool derivatives) {
  const double scale = model.scale(theta);
  noise_ = model.noise.by_row(theta, data_).cwiseMax(kNoiseFloor * scale);
  shared_ = model.noise.shared(theta, data_);
  for (int k = length(sites_); k < length(rows_); ++k) {
    const double precision = 1 / (scale + noise_[rows_[k]]);
    sites_.push_back({precision, precision * data_.y[rows_[k]]});
  }
  settled_ = false;
  std::vector<Site> wanted(sites_.size());
  std::vector<double> gaps;
  double step = 1;
  double before = kInfinity;
  for (int sweep = 1;; ++sweep) {
    context().monitor->check();
    const double gap =
        condition_on_sites(model, theta, derivatives) ? propose(wanted, scale) : kNaN;
    if (std::isnan(gap)) {
      sites_.clear();
      return false;
    }
    gaps.push_back(gap);
    const bool stalled = !settling_.every_row && has_stalled(gaps);
    if (gap < settling_.tolerance || stalled || sweep == kMostSweeps) return settled_ = true;
    step = gap < 0.9 * before ? std::min(1.0, 1.1 * step) : std::max(0.2, 0.7 * step);
    before = gap;
    for (int k = 0; k < length(sites_); ++k) {
      sites_[k].precision += step * (wanted[k].precision - sites_[k].precision);
      sites_[k].shift += step * (wanted[k].shift - sites_[k].shift);
    }
  }
}

// An interval has a probability and no density. The exact rows also lose the trend's terms.
Vector Intervals::shares() const {
  Vector out = inner_->shares();
  const double terms = static_cast<double>((out.array() > 0).count()) - out.sum();
  for (const int i : rows_) out[i] = 0;
  const auto exact = static_cast<double>((out.array() > 0).count());
  return (out.array() > 0).cast<double>() * std::max(0.0, 1 - terms / std::max(exact, 1.0));
}

// Each site's normal density, given its cavity, gives way to its interval's probability.
double Intervals::value(Objective objective) {
  if (objective != Objective::marginal) {
    throw std::domain_error(
        "responses that are censored or on a bound have no leave-one-out objective, so use "
        "objective = \"mll\"");
  }
  const Vector counted = inner_->shares();
  double sum = inner_->value(objective);
  for (int k = 0; k < length(rows_); ++k) {
    if (counted[rows_[k]] > 0) sum += cavities_[k].excess;
  }
  return sum;
}

Adjoint Intervals::gradient(Objective objective) {
  Adjoint out = inner_->gradient(objective);
  out.low_by_row.setZero(data_.rows());
  for (int k = 0; k < length(rows_); ++k) {
    const int i = rows_[k];
    out.noise_by_row[i] *= noise_[i] / (noise_[i] + site_variance(k));
    out.low_by_row[i] = std::isinf(data_.high[i]) ? out.response_by_row[i]
                                                  : -cavities_[k].tilted.at_from / cavities_[k].sd;
  }
  return out;
}

Loo Intervals::loo() {
  Loo out = loo_;
  for (int k = 0; k < length(rows_); ++k) {
    const auto& [mean, sd, tilted, excess] = cavities_[k];
    const double size = sd * std::sqrt(tilted.mean * tilted.mean + tilted.variance);
    out.residual[rows_[k]] = std::copysign(size, tilted.mean);
    out.variance[rows_[k]] = sd * sd;
  }
  return out;
}

Vector Intervals::residuals() {
  Vector out = loo_.z();
  for (int k = 0; k < length(rows_); ++k) out[rows_[k]] = cavities_[k].tilted.mean;
  return out;
}

Moments Intervals::held_out(const std::vector<Held>& folds, int places, const Matrix& responses) {
  require(responses.cols() == 1);
  return inner_->held_out(folds, places, stand_ins_.y);
}

}  // namespace gpcv
