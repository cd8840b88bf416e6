// What Vecchia's approximation costs a model, without the exact algebra.
#pragma once

#include "core/prediction/mixture.h"

namespace gpcv {

// For an approximate fit with so many `times` its neighbours: the share by which its error bars at
// held-out settings would be wider than the exact model's. If the model is right, so is its CRPS.
Vector vecchia_losses(const Context& context, const Component& component, const Vector& times);

}  // namespace gpcv
