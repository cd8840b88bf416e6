// How well a member explains some rows, at its parameters as they are.
#pragma once

#include "spec.h"

namespace gpcv {

// The log marginal likelihood of the responses, in their own units, with a term for every row. It
// is the restricted one if the member's trend is integrated out.
double log_likelihood(const Context& context, const Data& counted_rows, const Member& member);

}  // namespace gpcv
