#include "nuts.h"

#include <algorithm>
#include <cmath>

namespace gpcv {
namespace {

constexpr double kDivergence = 1000;  // an error in energy beyond which a path is abandoned
constexpr double kTargetAcceptance = 0.8;

// Momenta and forces are held in whitened coordinates, x = root * z, where the metric is 1.
struct State {
  Vector x, momentum, force;
  double log_density;

  double log_weight() const { return log_density - momentum.squaredNorm() / 2; }
};

// A stretch of a path: its end momenta in the order walked, and a draw from it.
struct Stretch {
  Vector first, last, sum;
  State draw;
  double log_weight;
  bool valid;
};

double log_add(double a, double b) {
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

bool heads_on(const Vector& first, const Vector& last, const Vector& sum) {
  return first.dot(sum) > 0 && last.dot(sum) > 0;
}

class Sampler {
 public:
  Sampler(const LogDensity& density, const Vector& start, int max_depth, Random& random)
      : density_(density), random_(random), max_depth_(max_depth), state_{start, start, start, 0} {
    set_metric(Matrix::Identity(start.size(), start.size()));
  }

  const Vector& position() const { return state_.x; }
  bool diverged() const { return diverged_; }

  void set_metric(const Matrix& covariance) {
    root_ = lower_root(covariance);
    evaluate(state_);
  }

  // Moves to the next draw, and returns the mean acceptance probability along the path.
  double transition(double step) {
    for (int j = 0; j < length(state_.momentum); ++j) state_.momentum[j] = random_.normal();
    origin_ = state_.log_weight();
    accepted_ = 0;
    steps_ = 0;
    diverged_ = false;
    State ends[2] = {state_, state_};  // backward, forward
    Stretch path{state_.momentum, state_.momentum, state_.momentum, state_, 0, true};
    for (int depth = 0; depth < max_depth_ && path.valid; ++depth) {
      const int side = random_.uniform() < 0.5 ? 0 : 1;
      path.first = ends[1 - side].momentum;
      path.last = ends[side].momentum;
      Stretch more = walk(ends[side], side == 0 ? -step : step, depth);
      if (!more.valid) break;
      join(path, more, more.log_weight - path.log_weight);  // favours the far half
    }
    state_ = path.draw;
    return accepted_ / steps_;
  }

 private:
  void evaluate(State& state) {
    state.log_density = density_(state.x, gradient_);
    if (std::isfinite(state.log_density)) state.force = cross(root_, gradient_);
  }

  Stretch leapfrog(State& end, double step) {
    end.momentum += step / 2 * end.force;
    end.x += step * product(root_, end.momentum);
    evaluate(end);
    end.momentum += step / 2 * end.force;
    const double log_weight = end.log_weight() - origin_;
    const bool valid = std::isfinite(log_weight) && log_weight > -kDivergence;
    diverged_ = diverged_ || !valid;
    accepted_ += valid ? std::min(1.0, std::exp(log_weight)) : 0;
    ++steps_;
    return {end.momentum, end.momentum, end.momentum, end, log_weight, valid};
  }

  // Takes 2^depth steps on from `end`.
  Stretch walk(State& end, double step, int depth) {
    if (depth == 0) return leapfrog(end, step);
    Stretch near = walk(end, step, depth - 1);
    if (!near.valid) return near;
    Stretch far = walk(end, step, depth - 1);
    if (!far.valid) return far;
    join(near, far, far.log_weight - log_add(near.log_weight, far.log_weight));
    return near;
  }

  // Looks for a U-turn over the whole, and across the seam from either side.
  void join(Stretch& near, Stretch& far, double log_chance) {
    if (std::log(random_.uniform()) < log_chance) near.draw = std::move(far.draw);
    near.valid = heads_on(near.first, far.last, near.sum + far.sum) &&
                 heads_on(near.first, far.first, near.sum + far.first) &&
                 heads_on(near.last, far.last, near.last + far.sum);
    near.log_weight = log_add(near.log_weight, far.log_weight);
    near.sum += far.sum;
    near.last = std::move(far.last);
  }

  const LogDensity& density_;
  Random& random_;
  int max_depth_;
  State state_;
  Matrix root_;
  Vector gradient_;
  double origin_ = 0;
  double accepted_ = 0;
  int steps_ = 0;
  bool diverged_ = false;
};

// Dual averaging of the log step size.
class StepSize {
 public:
  explicit StepSize(double step) : anchor_(std::log(2 * step)), now_(std::log(step)), mean_(now_) {}

  double current() const { return std::exp(now_); }
  double settled() const { return std::exp(mean_); }

  void learn(double acceptance) {
    ++count_;
    error_ += (kTargetAcceptance - acceptance - error_) / (count_ + 10);
    now_ = anchor_ - std::sqrt(count_) / 0.1 * error_;
    mean_ += (now_ - mean_) * std::pow(count_, -0.75);
  }

 private:
  double anchor_, now_, mean_;
  double error_ = 0;
  double count_ = 0;
};

// The covariance of a window of draws. A window is short beside the number of entries, so the
// correlations are shrunk by the share of them that sampling noise would explain.
Matrix window_covariance(const Matrix& draws) {
  const auto n = static_cast<double>(draws.cols());
  const auto p = static_cast<double>(draws.rows());
  const Matrix centred = (draws.colwise() - draws.rowwise().mean()).transpose();
  Matrix covariance = cross(centred, centred) / (n - 1);
  const Vector variance = (n * covariance.diagonal().array() + 0.05) / (n + 5);
  covariance.diagonal().setZero();
  const Vector inverse = variance.cwiseInverse();
  const double observed = inverse.dot(product(covariance.cwiseAbs2(), inverse).col(0));
  const double noise = 2 * p * (p - 1) / n;  // draws are worth about half as many independent ones
  covariance *= observed > noise ? (1 - noise / observed) * n / (n + 5) : 0;
  covariance.diagonal() = variance;
  return covariance;
}

// The metric is learned in doubling windows, between two stretches that tune only the step.
double warm_up(Sampler& sampler, int iterations, const std::function<void()>& iterated) {
  Matrix draws(sampler.position().size(), iterations);
  const int last = iterations - std::min(50, iterations / 4);
  int begin = std::min(50, iterations / 5);
  int width = 25;
  StepSize step(0.1);
  for (int i = 0; i < iterations; ++i) {
    step.learn(sampler.transition(step.current()));
    draws.col(i) = sampler.position();
    iterated();
    const int end = begin + 3 * width > last ? last : begin + width;
    if (i + 1 != end || end - begin < 10) continue;
    sampler.set_metric(window_covariance(draws.middleCols(begin, end - begin)));
    step = StepSize(step.settled());
    begin = end;
    width *= 2;
  }
  return step.settled();
}

}  // namespace

MarkovChain sample_nuts(const LogDensity& density, const Vector& start, const NutsConfig& config,
                        Random& random, const std::function<void()>& iterated) {
  Sampler sampler(density, start, config.max_depth, random);
  const double step = warm_up(sampler, config.warmup, iterated);
  MarkovChain chain{Matrix(start.size(), config.draws)};
  for (int i = 0; i < config.draws; ++i) {
    sampler.transition(step);
    chain.draws.col(i) = sampler.position();
    chain.divergences += sampler.diverged() ? 1 : 0;
    iterated();
  }
  return chain;
}

}  // namespace gpcv
