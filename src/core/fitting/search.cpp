#include "search.h"

#include <cmath>

#include "leftover.h"
#include "posterior.h"

namespace gpcv {
namespace {

// When so much of the variance is put down to noise, it takes four times the rows to settle.
constexpr double kMuchNoise = 0.1;

constexpr int kFewInputs = 4;  // up to here, rows can be close enough to show a fast signal

class Search {
 public:
  Search(Solver& solver, const Parameters& parameters, const Spec& spec, const Effort& effort)
      : solver_(solver),
        parameters_(parameters),
        spec_(spec),
        posterior_(solver, parameters, spec.objective),
        effort_(effort) {}

  Found run(const Vector& start) {
    climb(start);
    const bool single = spec_.prior == Prior::botorch || parameters_.lengthscales() == 0;
    if (!single && (effort_.restarts || !std::isfinite(best_.value))) try_other_starts();
    return {best_, posterior_.evaluations()};
  }

 private:
  bool is_scarce(int rows) const { return rows < kRowsPerParameter * parameters_.size(); }

  void try_other_starts() {
    const int rows = solver_.data().rows();
    const int count = parameters_.lengthscales();
    try_whole_cycles();
    follow_leftover();
    const int noise = parameters_.noise_at();
    const bool noisy = noise >= 0 && best_.x[noise] > std::log(kMuchNoise) && is_scarce(rows / 4);
    Vector wiggly = parameters_.wiggly_start(rows);
    if (noisy || is_scarce(rows) || !std::isfinite(best_.value) ||
        (count <= kFewInputs && posterior_.value(wiggly) < best_.value + 5)) {
      climb(wiggly);
    }
    if (noisy) {
      Vector shorter = with_less_noise();
      shorter.head(count).array() -= 1;
      climb(shorter);
    }
    if (count >= kManyInputs && (noisy || is_scarce(rows))) {
      Vector level = best_.x;
      level.head(count).setConstant(level.head(count).mean());
      climb(level);
    }
  }

  // A periodogram cannot tell one whole cycle from a trend.
  void try_whole_cycles() {
    for (int k = 0; k < parameters_.model().covariance.period.size; ++k) {
      const int at = parameters_.period_at(k);
      if (at < 0) continue;
      Vector start = parameters_.start;
      start[at] = parameters_.centre[at];
      climb(start);
    }
  }

  // A length-scale that starts too long can leave a fast signal behind as noise.
  void follow_leftover() {
    if (posterior_.last_residuals().size() == 0) return;
    const auto leftover = find_leftover(solver_.data(), posterior_.last_residuals());
    if (!leftover || parameters_.lengthscale_at(leftover->input) < 0) return;
    Vector start = with_less_noise();
    double& lengthscale = start[parameters_.lengthscale_at(leftover->input)];
    lengthscale = std::min(lengthscale - 1, std::log(leftover->lengthscale));
    climb(start);
  }

  Vector with_less_noise() const {
    Vector theta = best_.x;
    if (parameters_.noise_at() >= 0) theta[parameters_.noise_at()] -= 2;
    return theta;
  }

  void climb(const Vector& start) {
    const Stopping stopping{spec_.max_iterations, effort_.tolerance,
                            std::min(effort_.rival, best_.value), best_.x};
    const Minimum found = minimise(posterior_, start, stopping);
    // A mere repeat of the best is not taken, so that rounding cannot decide between the two.
    if (best_.x.size() == 0 || found.value < best_.value - effort_.tolerance) best_ = found;
  }

  Solver& solver_;
  const Parameters& parameters_;
  const Spec& spec_;
  Posterior posterior_;
  Effort effort_;
  Minimum best_{{}, kInfinity, false};
};

}  // namespace

Found search_mode(Solver& solver, const Parameters& parameters, const Spec& spec,
                  const Vector& start, const Effort& effort) {
  return Search(solver, parameters, spec, effort).run(start);
}

}  // namespace gpcv
