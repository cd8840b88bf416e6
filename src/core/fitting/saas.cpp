#include "saas.h"

#include <cmath>

#include "nuts.h"

namespace gpcv {
namespace {

enum Position { kShrinkage, kMean, kScale, kNoise, kFirstInput };
constexpr double kLeastNoise = 1e-4;

// Each prior is the density of the logarithm. It adds its slope and returns its value.
double log_gamma_prior(double u, double shape, double rate, double& slope) {
  const double term = rate * std::exp(u);
  slope += shape - term;
  return shape * u - term;
}

double log_half_cauchy_prior(double u, double& slope) {
  const double tail = std::exp(-2 * std::abs(u));
  slope -= std::copysign((1 - tail) / (1 + tail), u);
  return -std::abs(u) - std::log(1 + tail);
}

double log_prior(const Vector& theta, Vector& gradient) {
  gradient = Vector::Zero(theta.size());
  gradient[kMean] = -theta[kMean];
  double sum = -theta[kMean] * theta[kMean] / 2;
  sum += log_gamma_prior(theta[kScale], 2, 0.15, gradient[kScale]);
  sum += log_gamma_prior(theta[kNoise], 0.9, 10, gradient[kNoise]);
  sum += log_half_cauchy_prior(theta[kShrinkage] - std::log(0.1), gradient[kShrinkage]);
  for (int j = kFirstInput; j < length(theta); ++j) {
    sum += log_half_cauchy_prior(theta[j] - theta[kShrinkage], gradient[j]);
    gradient[kShrinkage] -= gradient[j];
  }
  return sum;
}

}  // namespace

SaasDensity::SaasDensity(const Context& context, const Data& data, const Model& model)
    : data_(data), model_(model), solver_(make_solver(context, data, model)) {
  for (int j = 0; j < data.inputs(); ++j) {
    if (data.varies(j)) varying_.push_back(model.covariance.lengthscale.start + j);
  }
}

Vector SaasDensity::start() const {
  Vector position = Vector::Constant(kFirstInput + length(varying_), -3);
  position[kMean] = 0;
  position[kScale] = 1;
  return position;
}

Vector SaasDensity::theta(const Vector& position) const {
  Vector out = model_.defaults(data_);
  for (int j = 0; j < length(varying_); ++j) {
    out[varying_[j]] = std::exp(-position[kFirstInput + j] / 2);
  }
  model_.covariance.scale.of(out).setConstant(std::exp(position[kScale]));
  model_.noise.variance.of(out).setConstant(kLeastNoise + std::exp(position[kNoise]));
  model_.trend.mean.of(out).setConstant(position[kMean]);
  return out;
}

double SaasDensity::operator()(const Vector& position, Vector& gradient) {
  const double prior = log_prior(position, gradient);
  const Vector values = theta(position);
  if (!std::isfinite(prior) || !solver_->try_condition(model_, values, true)) {
    return -kInfinity;
  }
  const Adjoint adjoint = solver_->gradient(Objective::marginal);
  const Vector slope = spread_gradient(model_, values, data_, adjoint);
  for (int j = 0; j < length(varying_); ++j) gradient[kFirstInput + j] -= slope[varying_[j]] / 2;
  gradient[kMean] -= adjoint.response_by_row.sum();
  gradient[kScale] += model_.scale(slope);
  gradient[kNoise] +=
      model_.noise.inferred(slope) / (1 + kLeastNoise * std::exp(-position[kNoise]));
  return prior + solver_->value(Objective::marginal);
}

Fit fit_saas(const Context& context, const Data& data, const Spec& spec, bool report) {
  const Sampling& sampling = spec.sampling.value();
  const Scaling scaling(data, spec);
  const auto model = spec.model(0, data);
  Fit fit = scaling.empty_fit();
  fit.members.resize(static_cast<std::size_t>(sampling.chains) * sampling.draws);
  std::atomic<int> divergences{0};
  std::atomic<int> evaluations{0};
  for_each_model(context, sampling.chains, data.rows(), [&](int c, const Context& inner) {
    SaasDensity density(inner, scaling.data(), *model);
    Random random(sampling.seed, c);
    Vector start = density.start();
    if (c > 0) start += Vector::NullaryExpr(start.size(), [&] { return random.normal(); });
    const auto counted = [&](const Vector& theta, Vector& gradient) {
      ++evaluations;
      context.monitor->check();
      return density(theta, gradient);
    };
    const MarkovChain chain = sample_nuts(
        counted, start, {sampling.warmup, sampling.draws, sampling.max_depth}, random, [&] {
          if (report) context.monitor->step();
        });
    for (int i = 0; i < sampling.draws; ++i) {
      const Vector theta = scaling.to_data_units(*model, density.theta(chain.draws.col(i)));
      fit.members[c * sampling.draws + i] = {
          model, theta, {}, i % sampling.thinning == 0 ? 1.0 : 0};
    }
    divergences += chain.divergences;
  });
  fit.evaluations = evaluations;
  fit.divergences = divergences;
  fit.converged = divergences == 0;
  return fit;
}

}  // namespace gpcv
