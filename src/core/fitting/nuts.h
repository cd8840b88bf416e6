// The No-U-Turn sampler, with multinomial sampling and an adapted step size and dense metric.
#pragma once

#include <functional>

#include "core/algebra/matrix.h"
#include "core/algebra/random.h"

namespace gpcv {

// Returns the log density at x and fills its gradient; not finite where undefined.
using LogDensity = std::function<double(const Vector& x, Vector& gradient)>;

struct NutsConfig {
  int warmup, draws, max_depth;
};

struct MarkovChain {
  Matrix draws;  // parameters x draws
  int divergences = 0;
};

// `iterated` is called after every iteration.
MarkovChain sample_nuts(const LogDensity& density, const Vector& start, const NutsConfig& config,
                        Random& random, const std::function<void()>& iterated);

}  // namespace gpcv
