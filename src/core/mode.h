// The search for the posterior mode: starting points, kernels and second attempts.
#pragma once

#include "spec.h"

namespace gpcv {

Fit fit_mode(const Context& context, const Data& data, const Spec& spec);

}  // namespace gpcv
