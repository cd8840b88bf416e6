// Random responses from a fitted model. Draws are columns, and take the members by weight.
// Outputs that are drawn together bring their standard `normals`, rows x count. Without those, each
// takes its own from its stream.
#pragma once

#include "emulator.h"

namespace gpcv {

// At the model's rows, with NaN where none was measured: from the prior, or with `repeats` a second
// measurement of each row. A copy of a row has its values.
Matrix simulate(const Context& context, const Mixture& mixture, int count, int seed, int stream,
                bool repeats, const Matrix& normals = {});

// At new rows, given the data. There are `targets` for each component.
Matrix simulate_new(const Context& context, std::vector<Emulators>& components,
                    const std::vector<Targets>& targets, bool noisy, int count, int seed,
                    int stream, const Matrix& normals);

// Standard normals with this correlation, which rounding may have left indefinite. `variance` is
// that of a Joint.
Matrix correlated(const Context& context, const Matrix& correlation, const Vector& variance,
                  const Matrix& normals);

}  // namespace gpcv
