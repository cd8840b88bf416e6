#include "emulator.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/algebra/normal.h"
#include "core/fitting/tails.h"

namespace gpcv {
namespace {

// The inferred noise at new rows. Where it varies, this is its mean over the uncertainty in how.
Vector inferred_noise(const Member& member, const Data& training, const MatrixRef& x) {
  const Noise& noise = member.model->noise;
  Vector out = noise.at(member.theta, training, x);
  const LowRank& all = member.uncertainty.covariance;
  if (noise.shape.size == 0 || all.size() == 0) return out.cwiseMin(noise.ceiling(training));
  const int first = noise.variance.start;
  const int count = 1 + noise.shape.size;
  const LowRank own{all.diagonal.segment(first, count), all.left.middleRows(first, count),
                    all.right.middleRows(first, count)};
  Matrix slopes = Matrix::Ones(x.rows(), 1);
  append_columns(slopes, noise.basis(member.theta, training, x));
  out.array() *= (own.quadratic(slopes).array() / kSensitivityWeight / 2).min(1).exp();
  return out.cwiseMin(noise.ceiling(training));
}

// The allowance is a linear one, and where the response is on a bound, it would give a chance of
// leaving it that no hyperparameters give. So it counts as far as the response lies within them.
Vector seen_allowance(const Moments& latent, const Vector& noise, const Warp& warp) {
  Vector out = latent.allowance;
  if (warp.link != Link::bounded) return out;
  const double low = warp.forward(warp.lower);
  const double high = warp.forward(warp.upper);
  for (int i = 0; i < length(out); ++i) {
    const double sd = std::sqrt(latent.variance[i] + noise[i]);
    out[i] *=
        normal_cdf((high - latent.mean(i, 0)) / sd) - normal_cdf((low - latent.mean(i, 0)) / sd);
  }
  return out;
}

// Under a skewed warp, a wider normal has another mean. The allowance is there to widen the error
// bars, so the location moves back, by no more than the sd has grown.
double keeping_mean(Warp warp, double location, double variance, double widened) {
  const double sd = std::sqrt(widened);
  const double growth = sd - std::sqrt(variance);
  if (!(growth > 0) || !(variance > 0)) return location;
  warp.whole = false;
  const double mean = warp.mean({location, sd});
  const double excess = mean - warp.mean({location, sd - growth});
  const double step = std::copysign(growth, excess);
  const double share = excess / (mean - warp.mean({location - step, sd}));
  return share > 0 ? location - std::min(share, 1.0) * step : location;
}

// The noise variances of new measurements that are predicted at `location`.
Vector new_noise(const Context& context, const Member& member, const Data& training,
                 const Targets& targets, const Vector& location, Vector noise) {
  constexpr int kBlock = 1000;
  const Model& model = *member.model;
  const bool given = targets.noise.size() > 0 && !model.form.whole;
  const bool inferred = !training.known_noise() || (given && model.noise.variance.size > 0);
  std::optional<NearbyNoise> nearby;
  if (!inferred && (!given || targets.noise.hasNaN())) {
    Data plain = training;
    plain.extra = {};
    nearby.emplace(training, model.noise.by_row(member.theta, plain));
  }
  const Warp warp = member.warp();
  const int rows = length(noise);
  parallel_for(context.with_threads(nearby ? context.threads : 1), 1 + rows / kBlock, [&](int b) {
    for (int i = b * kBlock; i < std::min(rows, (b + 1) * kBlock); ++i) {
      if (given && !std::isnan(targets.noise[i])) {
        noise[i] = warp.unseen_variance(targets.noise[i], location[i]);
      } else if (nearby) {
        noise[i] = warp.held_back(nearby->at(targets.x.row(i).transpose()));
      }
    }
  });
  return noise.cwiseMax(kNoiseFloor * model.scale(member.theta));
}

// What a new level adds if the trend has a coefficient for each: the variance of another draw from
// those, as Student's t with so few of them has it.
double trend_variance(const Member& member, int input, const std::set<double>& seen) {
  const Trend& trend = member.model->trend;
  std::map<double, double> effect;
  for (int k = 0; k < length(trend.columns); ++k) {
    const Column& column = trend.columns[k];
    if (column.input == input && column.level > 0) {
      effect[column.level] = trend.mean.of(member.theta)[k + 1];
    }
  }
  if (effect.empty() || seen.size() < 2) return 0;
  Vector effects(seen.size());
  std::transform(seen.begin(), seen.end(), effects.data(), [&](double l) { return effect[l]; });
  const double count = length(effects);
  return std::pow(standard_deviation(effects), 2) * (1 + 1 / count) * (1 + 2 / (count - 1));
}

// What a level that training never saw adds to each row's latent variance: rows x inputs. One or
// two levels that happen to agree say little about another, so that variance is at least four times
// the responses', over the cube of the levels seen.
Matrix new_level_variances(Vector variance, const Member& member, const Data& training,
                           const MatrixRef& x) {
  Matrix out(x.rows(), 0);
  const bool estimated = member.uncertainty.covariance.size() > 0;
  for (int j = 0; j < training.inputs(); ++j) {
    if (!training.factor[j]) continue;
    const int slot = member.model->covariance.lengthscale_of(j);
    const double* codes = training.x.col(j).data();
    const std::set<double> seen(codes, codes + training.rows());
    const bool floored = slot >= 0 && std::isinf(member.theta[slot]) ? seen.size() == 1 : estimated;
    const double least =
        floored ? 4 * std::pow(standard_deviation(training.y), 2) / std::pow(seen.size(), 3) : 0;
    const double trend = trend_variance(member, j, seen);
    for (int i = 0; i < length(variance); ++i) {
      if (seen.count(x(i, j)) > 0) continue;
      if (out.cols() == 0) out.setZero(x.rows(), training.inputs());
      out(i, j) = std::max(trend, least - variance[i]);
      variance[i] += out(i, j);
    }
  }
  return out;
}

// The members that need predictions of their own, and those that are copies of the `lead`.
std::pair<Rows, Rows> apart_from_copies(const std::vector<Member>& members, int lead) {
  const Member& original = members[lead];
  std::pair<Rows, Rows> out;
  for (int k = 0; k < length(members); ++k) {
    const Member& own = members[k];
    const bool copy = own.weight < original.weight && own.theta.size() == original.theta.size() &&
                      own.theta == original.theta &&
                      own.model->form.kernel->name == original.model->form.kernel->name;
    (copy ? out.second : out.first).push_back(k);
  }
  return out;
}

}  // namespace

Vector Doubt::effect(const Member& member, int inputs) const {
  const Trend& trend = member.model->trend;
  Vector out = Vector::Zero(loadings.rows());
  for (int k = 0; k < length(trend.columns); ++k) {
    const auto column = trend.columns[k].input - (inputs - loadings.cols());
    if (column >= 0) out += loadings.col(column) * trend.mean.of(member.theta)[k + 1];
  }
  return out;
}

// One member, conditioned on its rows.
class Emulator {
 public:
  Emulator(const Context& context, const Data& counted_rows, const Member& member)
      : context_(context),
        member_(member),
        training_(conditioning_data(context, counted_rows, member)),
        solver_(conditioned(context, training_, member, member.uncertainty.covariance.size() > 0)),
        predictor_(solver_->predictor(member.uncertainty)) {}

  Predictive marginals(const Targets& targets, bool noisy, bool report) {
    const double inflation = member_.uncertainty.inflation;
    Moments latent = predictor_->predict(targets.x, report);
    Vector mean = targets.x.rowwise().sum().array().isNaN().select(kNaN, latent.mean);
    Vector noise = inferred_noise(member_, training_, targets.x);
    const Vector seen = seen_allowance(latent, noise, member_.warp());
    if (member_.uncertainty.keeps_mean) {
      const Warp warp = member_.warp();
      for (int i = 0; i < length(mean); ++i) {
        const double plain = latent.variance[i] + noise[i];
        mean[i] = keeping_mean(warp, mean[i], plain, inflation * (plain + seen[i]));
      }
    }
    latent.variance += seen;
    latent.variance *= inflation;
    if (!training_.known_noise()) latent.variance += noise * (inflation - 1);
    new_levels_ = new_level_variances(latent.variance, member_, training_, targets.x);
    latent.variance += new_levels_.rowwise().sum();
    for (const Doubt& doubt : targets.doubts) {
      latent.variance += doubt.effect(member_, training_.inputs()).cwiseAbs2();
    }
    if (noisy) noise = new_noise(context_, member_, training_, targets, mean, std::move(noise));
    variance_ = latent.variance + inflation * (latent.allowance - seen);
    if (noisy) variance_ += noise;
    return finish(member_, mean, latent.variance, noise, noisy);
  }

  // What the marginals add to a measurement's variance is independent from row to row. The latent
  // function stays as smooth as it is.
  Joint jointly(const Targets& targets, bool noisy) {
    Joint out{marginals(targets, noisy, false), predictor_->covariance(targets.x), {}};
    share_new_levels(out.correlation, targets.x);
    for (const Doubt& doubt : targets.doubts) {
      const Vector sd =
          doubt.effect(member_, training_.inputs()) / std::sqrt(member_.uncertainty.inflation);
      if (doubt.correlation.size() > 0)
        out.correlation += sd.asDiagonal() * doubt.correlation * sd.asDiagonal();
    }
    const double scale = member_.model->scale(member_.theta);
    const Vector variance = noisy ? Vector(variance_ / member_.uncertainty.inflation)
                                  : out.correlation.diagonal().cwiseMax(kVarianceFloor * scale);
    const Vector inverse = variance.cwiseSqrt().cwiseInverse();
    out.correlation = inverse.asDiagonal() * out.correlation * inverse.asDiagonal();
    out.correlation.diagonal().setOnes();
    out.variance = variance / scale;
    out.marginals.normalise();
    return out;
  }

 private:
  // Rows of one new level move together.
  void share_new_levels(Matrix& covariance, const MatrixRef& x) const {
    for (int j = 0; j < new_levels_.cols(); ++j) {
      const Vector sd = (new_levels_.col(j) / member_.uncertainty.inflation).cwiseSqrt();
      for (int i = 0; i < length(sd); ++i) {
        if (sd[i] > 0)
          covariance.col(i) += (x.col(j).array() == x(i, j)).select(sd * sd[i], 0).matrix();
      }
    }
  }

  Context context_;
  const Member& member_;
  Data training_;
  std::unique_ptr<Solver> solver_;
  std::unique_ptr<Predictor> predictor_;
  Vector variance_;    // of the last marginals, with all the allowance but no tails or warp
  Matrix new_levels_;  // and what those added to it
};

Emulators::Emulators(const Context& context, const Data& data, std::vector<Member> members,
                     bool keeps)
    : context_(context),
      rows_(counted_data(data)),
      members_(std::move(members)),
      kept_(members_.size()),
      keeps_(keeps) {}

std::shared_ptr<Emulator> Emulators::emulator(const Context& context, int member) {
  if (kept_.at(member)) return kept_[member];
  auto out = std::make_shared<Emulator>(context, rows_, members_[member]);
  if (keeps_) kept_[member] = out;
  return out;
}

Predictive Emulators::predict(const Targets& targets, bool noisy, bool report) {
  std::vector<Predictive> out(members_.size());
  const int lead = heaviest(members_);
  const auto [own, copies] = apart_from_copies(members_, lead);
  for_each_model(context_, length(own), rows_.rows(), [&, &own = own](int i, const Context& inner) {
    out[own[i]] = emulator(inner, own[i])->marginals(targets, noisy, report);
  });
  for (const int k : copies) {
    out[k] = out[lead];
    out[k].weight *= members_[k].weight / members_[lead].weight;
  }
  return joined(std::move(out));
}

Joint Emulators::jointly(int member, const Targets& targets, bool noisy) {
  return emulator(context_, member)->jointly(targets, noisy);
}

}  // namespace gpcv
