#include "saas.h"

#include <cmath>

#include "nuts.h"

namespace gpcv {
namespace {

enum Place { kShrinkage, kMean, kScale, kNoise, kFirstInput };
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

SaasDensity::SaasDensity(const Context& context, const Scaling& scaling)
    : data_(scaling.data()), gp_(context, data_, Hyper{}) {
  for (int j = 0; j < data_.inputs(); ++j) {
    if (scaling.varies(j)) varying_.push_back(j);
  }
}

Vector SaasDensity::start() const {
  Vector theta = Vector::Constant(kFirstInput + length(varying_), -3);
  theta[kMean] = 0;
  theta[kScale] = 1;
  return theta;
}

Hyper SaasDensity::hyper(const Vector& theta) const {
  Hyper out;
  out.kernel = Kernel::matern52;
  out.lengthscale = Vector::Constant(data_.inputs(), kInfinity);
  for (int j = 0; j < length(varying_); ++j) {
    out.lengthscale[varying_[j]] = std::exp(-theta[kFirstInput + j] / 2);
  }
  out.outputscale = std::exp(theta[kScale]);
  out.noise = data_.known_noise() ? 0 : kLeastNoise + std::exp(theta[kNoise]);
  out.mean = theta.segment(kMean, 1);
  return out;
}

double SaasDensity::operator()(const Vector& theta, Vector& gradient) {
  const double prior = log_prior(theta, gradient);
  if (!std::isfinite(prior) || !gp_.try_condition(hyper(theta), true)) return -kInfinity;
  const Gradient slope = objective_gradient(gp_, Objective::marginal);
  const int d = data_.inputs();
  for (int j = 0; j < length(varying_); ++j)
    gradient[kFirstInput + j] -= slope.hyper[varying_[j]] / 2;
  gradient[kMean] += slope.mean.sum();
  gradient[kScale] += slope.hyper[d + kScaleSlot];
  if (!data_.known_noise()) {
    gradient[kNoise] += slope.hyper[d + kNoiseSlot] * (1 - kLeastNoise / gp_.hyper().noise);
  }
  return prior + log_objective(gp_, Objective::marginal);
}

Fit fit_saas(const Context& context, const Data& data, const Sampling& sampling, bool report) {
  const Scaling scaling(data, Spec{});
  Fit fit = scaling.empty_fit();
  fit.draws.resize(static_cast<std::size_t>(sampling.chains) * sampling.draws);
  std::atomic<int> divergences{0};
  std::atomic<int> evaluations{0};
  for_each_model(context, sampling.chains, data.rows(), [&](int c, const Context& inner) {
    SaasDensity density(inner, scaling);
    Random random(sampling.seed, c);
    Vector start = density.start();
    if (c > 0) start += Vector::NullaryExpr(start.size(), [&] { return random.normal(); });
    const auto counted = [&](const Vector& theta, Vector& gradient) {
      ++evaluations;
      return density(theta, gradient);
    };
    const Chain chain = sample_nuts(
        counted, start, {sampling.warmup, sampling.draws, sampling.max_depth}, random, [&] {
          if (report) context.monitor->step();
        });
    for (int i = 0; i < sampling.draws; ++i) {
      fit.draws[c * sampling.draws + i] = scaling.to_data_units(density.hyper(chain.draws.col(i)));
    }
    divergences += chain.divergences;
  });
  fit.evaluations = evaluations;
  fit.divergences = divergences;
  fit.converged = divergences == 0;
  return fit;
}

std::vector<Hyper> thin(const std::vector<Hyper>& draws, const Sampling& sampling) {
  std::vector<Hyper> kept;
  for (int i = 0; i < length(draws); ++i) {
    if (i % sampling.draws % sampling.thinning == 0) kept.push_back(draws[i]);
  }
  return kept;
}

}  // namespace gpcv
