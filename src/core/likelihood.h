// The two objectives of a conditioned GP, and their derivatives.
#pragma once

#include "gp.h"

namespace gpcv {

enum class Objective { marginal, leave_one_out };

// The log marginal likelihood (restricted, if the trend is estimated), or the sum of the
// leave-one-out log densities.
double log_objective(Gp& gp, Objective objective);

struct Gradient {
  Vector hyper;  // d + kSlots
  Vector mean;   // with respect to the prior mean at each row
};

Gradient objective_gradient(Gp& gp, Objective objective);

// sum_j dk(left_i, x_j)/dtheta a_j for the parameters of the correlation: left rows x (d + kSlots).
Matrix slopes_times_weights(Gp& gp, const Context& context, const simd::Pairs& pairs,
                            const Panels& slope, const Panels& alpha_slope);

// L^-1 V, where V_j = (dK/dtheta_j) a: n x (d + kSlots).
Matrix white_sensitivities(Gp& gp);

// The average information V' Q V / 2, which costs O(d n^2).
Matrix information(Gp& gp);

}  // namespace gpcv
