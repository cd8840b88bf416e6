// A fit at the posterior mode, with the best of the candidate kernels.
#pragma once

#include "spec.h"

namespace gpcv {

Fit fit_mode(const Context& context, const Data& data, const Spec& spec);

}  // namespace gpcv
