#include "optimiser.h"

#include <cmath>

namespace gpcv {
namespace {

constexpr double kFirstRadius = 2;
constexpr double kMostRadius = 3;

// While steps gain more than this, the problem's own curvature is better than BFGS updates.
constexpr double kFallForCurvature = 1;

struct Point {
  Vector x;
  double value;
  Vector gradient;
};

// The damped Newton step within the bounds. The first coordinate that would cross one is held on
// it (or all of them, where there are too many to take in turn), and the others are solved again.
Vector bounded_step(const Minimisable& problem, const Point& at, const Symmetric& hessian,
                    double damping) {
  const Vector least = problem.lower() - at.x;
  const Vector most = problem.upper() - at.x;
  Vector free =
      (at.gradient.array() > 0).select(least.array() < 0, most.array() > 0).cast<double>();
  Vector held = Vector::Zero(at.x.size());
  for (Vector target = -at.gradient;; target = -at.gradient - hessian.times(held)) {
    problem.poll();
    Vector step = hessian.solve(target, free, damping) + held;
    const auto hold = [&](int j) {
      free[j] = 0;
      held[j] = step[j] < 0 ? least[j] : most[j];
    };
    int first = -1;
    double reach = 1;
    for (int j = 0; j < length(step); ++j) {
      if (free[j] == 0 || !(step[j] < least[j] || step[j] > most[j])) continue;
      if (!hessian.is_dense()) hold(j);
      const double room = (step[j] < least[j] ? least[j] : most[j]) / step[j];
      if (room < reach) {
        reach = room;
        first = j;
      }
    }
    if (first < 0) return step;
    hold(first);
  }
}

double promised_fall(const Point& at, const Symmetric& hessian, const Vector& step) {
  return -step.dot(at.gradient + hessian.times(step) / 2);
}

// Damps the step until it is downhill and no coordinate moves further than `radius`.
Vector trusted_step(const Minimisable& problem, const Point& at, const Symmetric& hessian,
                    double radius) {
  double damping = 0;
  for (int attempt = 0; attempt < 60; ++attempt) {
    Vector step = bounded_step(problem, at, hessian, damping);
    const double longest = step.cwiseAbs().maxCoeff();
    if (step.allFinite() && longest <= radius && promised_fall(at, hessian, step) >= 0) return step;
    damping = damping == 0 ? 0.1 : damping * (longest > 1.5 * radius ? 3 : 1.6);
  }
  return Vector::Zero(at.x.size());
}

// BFGS, with Powell's damping to stay positive definite.
void update(Symmetric& hessian, const Vector& step, Vector change) {
  const Vector expected = hessian.times(step);
  const double before = step.dot(expected);
  const double seen = step.dot(change);
  if (!(before > 0)) return;
  constexpr double kKeep = 0.2;
  if (seen < kKeep * before) {
    const double share = (1 - kKeep) * before / (before - seen);
    change = share * change + (1 - share) * expected;
  }
  hessian.add(change / step.dot(change), change);
  hessian.add(expected / -before, expected);
}

Point evaluate(Minimisable& problem, const Vector& x) {
  Point point{x.cwiseMax(problem.lower()).cwiseMin(problem.upper()), 0, {}};
  point.value = problem.value(point.x);
  return point;
}

// Falling too slowly to catch the rival, or heading for the known minimum.
bool is_hopeless(const Point& at, double pace, const Stopping& stopping) {
  if (at.value <= stopping.rival) return false;
  return at.value - 5 * pace - 3 > stopping.rival ||
         (stopping.known.size() > 0 && (at.x - stopping.known).cwiseAbs().maxCoeff() < 0.5);
}

}  // namespace

Minimum minimise(Minimisable& problem, const Vector& start, const Stopping& stopping) {
  Point at = evaluate(problem, start);
  if (!std::isfinite(at.value) || start.size() == 0) return {at.x, at.value, true};
  at.gradient = problem.gradient();
  Symmetric hessian = problem.curvature();
  double radius = kFirstRadius;
  for (int iteration = 0; iteration < stopping.max_iterations; ++iteration) {
    const Vector step = trusted_step(problem, at, hessian, radius);
    const double promise = promised_fall(at, hessian, step);
    const double longest = step.cwiseAbs().maxCoeff();
    Point next = evaluate(problem, at.x + step);
    const double fall = at.value - next.value;
    if (!(promise >= stopping.tolerance)) {
      return fall > 0 ? Minimum{next.x, next.value, true} : Minimum{at.x, at.value, true};
    }
    if (!(fall > 0)) {
      radius = longest / 3;
      continue;
    }
    if (is_hopeless(next, std::max(fall, promise), stopping)) return {next.x, next.value, true};
    if (fall > promise / 2) radius = std::min(kMostRadius, std::max(radius, 2 * longest));
    next.gradient = problem.gradient();
    if (fall > kFallForCurvature) {
      hessian = problem.curvature();
    } else {
      update(hessian, next.x - at.x, next.gradient - at.gradient);
    }
    at = std::move(next);
  }
  return {at.x, at.value, false};
}

}  // namespace gpcv
