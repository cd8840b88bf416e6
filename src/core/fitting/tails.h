// Heavy tails: gross errors among the training rows, and a predictive of two normals.
#pragma once

#include "spec.h"

namespace gpcv {

// The member's training rows on its warped scale, with extra noise on those that it takes for gross
// errors. That follows from its parameters alone.
Data conditioning_data(const Context& context, const Data& counted_rows, const Member& member);

// Fits with `fit`, and again with extra noise on the gross errors, until they settle. The member
// gets their share and variance. `data` are the rows that count, in the response's units.
Fit fit_robust(const Context& context, const Data& data, const Spec& spec,
               const std::function<Fit(const Data&)>& fit);

// Gives the member the two normals that its leave-one-out z ask for.
void fit_tails(const Context& context, const Data& data, Member& member);

}  // namespace gpcv
