// Fitting a model to data: at the posterior mode with the best of the candidate kernels, or by
// sampling.
#pragma once

#include "spec.h"

namespace gpcv {

// The rows that count, with what is known of how their responses were observed.
Data rows_to_fit(const Data& data, const Spec& spec);

// `data` are in the response's units, and may have rows that were not measured. With `report`, the
// monitor gets a step for the fit, or for each iteration of a sampler.
Fit fit_model(const Context& context, const Data& data, const Spec& spec, bool report = false);

// How many numbers and choices, other than the trend, a fit takes from its rows.
int estimated_count(const Data& data, const Spec& spec);

// How many log units a direction would gain, once it has paid for itself; on a sample of many rows.
double direction_gain(const Context& context, const Data& data, const Spec& spec);

// The rows that an exact fit would factorise: copies count once, and so do pooled replicates.
int exact_size(const Data& data, const Spec& spec);

// How many log units the given length-scales, output scale and noise lie below the posterior mode
// of these rows, beyond the optimiser's tolerance; and how many they are. Infinite if they are no
// nearer than true values would be on average.
std::pair<double, int> gap_to_mode(const Context& context, const Data& data, Spec spec,
                                   const Member& member);

}  // namespace gpcv
