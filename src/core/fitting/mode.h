// A fit at the posterior mode, with the best of the candidate kernels.
#pragma once

#include "spec.h"

namespace gpcv {

// `data` are the rows that count, on the warped scale.
Fit fit_mode(const Context& context, const Data& data, const Spec& spec);

}  // namespace gpcv
