// The search for one kernel's posterior mode: a first start, and more where it may have ended in
// the wrong one. No start depends on the order of rows or columns.
#pragma once

#include "optimiser.h"
#include "parameters.h"

namespace gpcv {

// With fewer rows than this for each parameter, the posterior often has several modes.
constexpr int kRowsPerParameter = 10;

struct Found {
  Minimum best;
  int evaluations;
};

struct Effort {
  double tolerance;
  double
      rival;  // the value that another kernel has reached; the search ends once it is out of reach
  bool restarts;
};

Found search_mode(Solver& solver, const Parameters& parameters, const Spec& spec,
                  const Vector& start, const Effort& effort);

}  // namespace gpcv
