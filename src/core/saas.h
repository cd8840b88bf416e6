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
  SaasDensity(const Context& context, const Scaling& scaling);

  Vector start() const;
  Hyper hyper(const Vector& theta) const;
  double operator()(const Vector& theta, Vector& gradient);

 private:
  const Data& data_;
  Rows varying_;
  Gp gp_;
};

// Calls Monitor::step() after each iteration if `report` is set.
Fit fit_saas(const Context& context, const Data& data, const Sampling& sampling, bool report);

// Every `thinning`-th draw of each chain.
std::vector<Hyper> thin(const std::vector<Hyper>& draws, const Sampling& sampling);

}  // namespace gpcv
