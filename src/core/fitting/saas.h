// The sparse axis-aligned subspace (SAAS) model: Matern 5/2 with
//   output scale ~ Gamma(2, 0.15)    noise ~ 1e-4 + Gamma(0.9, 10)    mean ~ N(0, 1)
//   t ~ HalfCauchy(0.1)    r_j ~ HalfCauchy(1)    length-scale_j = 1 / sqrt(t r_j)
#pragma once

#include "scaling.h"

namespace gpcv {

// Over (log t, mean, log output scale, log excess noise, log(t r_j) for each varying input).
// With known noise the fourth follows its prior and is not used.
class SaasDensity {
 public:
  // `data`, in a fit's own units, and `model` must outlive this.
  SaasDensity(const Context& context, const Data& data, const Model& model);

  Vector start() const;
  Vector theta(const Vector& position) const;
  double operator()(const Vector& position, Vector& gradient);

 private:
  const Data& data_;
  const Model& model_;
  Rows varying_;
  std::unique_ptr<Solver> solver_;
};

// Every draw is a member, and thinning gives weight 0 to those that it leaves out. Calls
// Monitor::step() after each iteration if `report` is set.
Fit fit_saas(const Context& context, const Data& data, const Spec& spec, bool report);

}  // namespace gpcv
