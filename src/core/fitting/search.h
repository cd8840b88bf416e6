// The search for one kernel's posterior mode: a first start, and more where it may have ended in
// the wrong one. No start depends on the order of rows or columns.
#pragma once

#include "optimiser.h"
#include "parameters.h"

namespace gpcv {

struct Found {
  Minimum best;
  int evaluations;
};

// Gives up once `rival`, the value that another kernel has reached, is out of reach.
Found search_mode(Solver& solver, const Parameters& parameters, const Spec& spec, double rival);

}  // namespace gpcv
