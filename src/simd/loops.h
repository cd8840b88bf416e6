// The one source of the hot loops. A target's file includes the standard headers first, so that
// shared inline code stays baseline. It then turns its instruction set on and, in an unnamed
// namespace that the linker cannot merge, defines these before it includes this file:
//   kWidth    doubles in a register        Vec      a register
//   kPanels   panels in a register block   root()   its square root
#pragma once

// clang-format off
#include "vector.h"
#include "products.h"
#include "kernels.h"
#include "compose.h"
#include "lanes.h"
// clang-format on

static_assert(kTileRows % (kWidth * kPanels) == 0, "register blocks must fill a tile");

constexpr Ops named_ops(const char* name) {
  return {name,        kWidth,          multiply,        solve,       correlate,
          compose,     contract_matrix, contract_vector, row_squares, lane_correlate,
          lane_factor, lane_solve,      lane_contract};
}
