// The negative log posterior of a model's free parameters, for the optimiser.
#pragma once

#include "optimiser.h"
#include "parameters.h"

namespace gpcv {

class Posterior : public Minimisable {
 public:
  // `solver` and `parameters` must outlive this.
  Posterior(Solver& solver, const Parameters& parameters, Objective objective)
      : solver_(solver), parameters_(parameters), objective_(objective) {}

  double value_at(const Vector& free);  // leaves `free` where it is

  double value(Vector& free) override;
  Vector gradient() override;
  Symmetric curvature() override;
  void poll() const override { solver_.context().monitor->check(); }
  const Vector& lower() const override { return parameters_.lower; }
  const Vector& upper() const override { return parameters_.upper; }

  // Conditions at `free`, and returns the model's parameters with the fitted trend.
  Vector settle(const Vector& free);

  // At the last point.
  Uncertainty uncertainty();
  const Warped* warped() const { return warped_ ? &*warped_ : nullptr; }

  // Standardised residuals at the last gradient().
  const Vector& last_residuals() const { return residuals_; }

  int evaluations() const { return evaluations_; }

 private:
  void set_theta(const Vector& free);
  Vector jacobian_shares() const;
  Vector warp_gradient(const Adjoint& adjoint) const;
  double current_value();
  double best_log_rescale() const;

  Solver& solver_;
  const Parameters& parameters_;
  Objective objective_;
  Vector free_, theta_, residuals_;
  std::optional<Warped> warped_;  // if the warp is learned
  int evaluations_ = 0;
};

}  // namespace gpcv
