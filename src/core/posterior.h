// The negative log posterior of a model's free parameters, for the optimiser.
#pragma once

#include "optimiser.h"
#include "parameters.h"

namespace gpcv {

class Posterior : public Minimisable {
 public:
  // `gp` and `parameters` must outlive this.
  Posterior(Gp& gp, const Parameters& parameters, Objective objective)
      : gp_(gp), parameters_(parameters), objective_(objective) {}

  double value_at(const Vector& theta);  // leaves theta where it is

  double value(Vector& theta) override;
  Vector gradient() override;
  Matrix curvature() override;
  const Vector& lower() const override { return parameters_.lower; }
  const Vector& upper() const override { return parameters_.upper; }

  // The hyperparameters at theta, with the fitted trend and, if asked, the allowance for having
  // estimated them (predict.h).
  Hyper result(const Vector& theta, bool allowance);

  // Standardised leave-one-out residuals at the last gradient().
  const Vector& last_residuals() const { return residuals_; }

  int evaluations() const { return evaluations_; }

 private:
  double current_value();
  double best_log_rescale() const;

  Gp& gp_;
  const Parameters& parameters_;
  Objective objective_;
  Vector theta_, residuals_;
  int evaluations_ = 0;
};

}  // namespace gpcv
