// Random responses from a fitted model. Draws are columns, and take the members by weight.
#pragma once

#include "emulator.h"

namespace gpcv {

// At the model's rows, with NaN where none was measured: from the prior, or with `repeats` a second
// measurement of each row. A copy of a row has its values.
Matrix simulate(const Context& context, const Mixture& mixture, int count, int seed, int stream,
                bool repeats);

// At new rows, given the data. There are `targets` for each component.
Matrix simulate_new(const Context& context, std::vector<Emulators>& components,
                    const std::vector<Targets>& targets, bool noisy, int count, int seed,
                    int stream);

}  // namespace gpcv
