// The statistics behind the findings and the Q-Q band, for observed and simulated z alike.
#pragma once

#include "core/algebra/parallel.h"
#include "pattern.h"

namespace gpcv {

// The strongest difference in the size of z between parts of the data: the levels of a factor,
// or the thirds of a numeric input or of the predictions.
struct Unevenness {
  double score = kNaN;  // a normal score for the root of |z|: its means by part, or its trend
  double ratio = 1;     // mean |z| in the widest part over that in the narrowest
  int input = -1;       // d for the predictions
  int widest = -1;      // a third from 0, or a factor's code
  int narrowest = -1;
};

struct Symptoms {
  double mean, sd, rms, kurtosis, largest;
  double skewness;  // of z held to 3 sd, so that one gross error makes little
  double skewed;    // a normal score for a long high tail together with a spread that grows
  Unevenness uneven;
  Pattern pattern, drift;
};

// One entry for each column of z and `predicted`. Only the inputs of `data` are read.
std::vector<Symptoms> symptoms(const Context& context, const Matrix& z, const Matrix& predicted,
                               const Data& data, const Directions& directions);

// Lower and upper limits at the given places of the sorted values (from 0), which a whole column
// of z stays within with probability `level`.
Matrix simultaneous_band(const Context& context, const Matrix& z, const Rows& places, double level);

}  // namespace gpcv
