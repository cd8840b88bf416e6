// Directions that are not axes: where their search starts, and what they must pay.
#pragma once

#include "spec.h"

namespace gpcv {

bool has_directions(const Spec& spec);
Spec with_rank(Spec spec, int rank);

// No direction at all is a saddle of the posterior. So the search starts from the fit along the
// `axes`, with the directions in which its mean changes most. `data` are as fit_mode() takes them.
Spec started(const Context& context, const Data& data, Spec spec, const Fit& axes);

// Whether the kernel has one distance, over several numeric inputs, and no direction yet.
bool can_rotate(const Data& data, const Spec& spec);

// That kernel with a direction, whose search gives up unless it gains on the fit along the `axes`.
// `data` are in the response's units.
Spec challenger(const Context& context, const Data& data, Spec spec, const Fit& axes);

// The log of how much narrower the posterior of the directions is than their prior: Laplace's
// factor, which a mode's height leaves out.
double directions_cost(const Member& member);

}  // namespace gpcv
