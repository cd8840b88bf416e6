// What Vecchia's approximation costs a model, without the exact algebra.
#pragma once

#include "core/prediction/mixture.h"

namespace gpcv {

// For an approximate fit with so many `times` its neighbours: an estimate of the share by which its
// CRPS at held-out settings exceeds the exact model's. Infinite if there is no estimate.
Vector vecchia_losses(const Context& context, const Component& component, const Vector& times);

}  // namespace gpcv
