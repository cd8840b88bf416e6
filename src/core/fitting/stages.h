// The best mode among some kernels. On many rows it is found in stages, each of which starts the
// next: on a few of the rows, under Vecchia's approximation, and last with the fit's own solver.
#pragma once

#include "optimiser.h"
#include "parameters.h"

namespace gpcv {

// From so many rows on, an exact evaluation is too dear to search with.
constexpr int kManyRows = 2500;

struct Mode {
  const Parameters* parameters;
  Minimum at;
};

Mode best_mode(Solver& solver, const std::vector<Parameters>& kernels, const Spec& spec,
               int& evaluations);

}  // namespace gpcv
