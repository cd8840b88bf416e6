// The hot loops, behind an interface of pointers and sizes. They are written once (loops.h) and
// compiled for each instruction set.
#pragma once

#include <cstddef>
#include <vector>

#include "profiles.h"

// On Windows the wide loops need unaligned.h, which has been checked with GCC 12 on (Rtools43).
#if defined(__x86_64__) && (!defined(_WIN32) || (__GNUC__ >= 12 && !defined(__clang__)))
#define GPCV_WIDE_TARGETS
#endif

namespace gpcv::simd {

enum class Shape { full, lower, upper, lower_tile };

// Row panels [p0, p1) by column panels [q0, q1).
struct Tile {
  int p0, p1, q0, q1;
};

constexpr int kTileRows = 96;  // a multiple of every target's register block

// Columns of a product that are summed at a time, so that both operands stay in cache.
constexpr int kDepthStep = 256;

// A matrix cut into panels of `width` rows, one vector register high. A panel's columns are
// contiguous, so products need no packing. Triangular shapes store only their own blocks.
struct View {
  double* data = nullptr;
  Shape shape = Shape::full;
  int width = 0;
  int rows = 0;
  int cols = 0;
  int stride = 0;             // stored columns, padding included
  std::ptrdiff_t origin = 0;  // see tile_in()

  // Where column `col` of panel `p` starts.
  double* at(std::ptrdiff_t p, std::ptrdiff_t col) const {
    std::ptrdiff_t before = p * stride;
    if (shape == Shape::lower) before = width * (p * (p + 1) / 2);
    if (shape == Shape::upper) before -= width * (p * (p + 1) / 2);
    return data + (origin + before + col) * width;
  }

  // One tile of this lower triangle, held in a buffer of kTileRows x kTileRows.
  View tile_in(double* buffer, Tile tile) const {
    const std::ptrdiff_t first =
        std::ptrdiff_t{tile.p0} * kTileRows + std::ptrdiff_t{tile.q0} * width;
    return {buffer, Shape::lower_tile, width, rows, cols, kTileRows, -first};
  }
};

// Two sets of points (rows x inputs), already divided by their length-scales.
struct Pairs {
  View left, right;
  int inputs;
  const double* cap;  // for a factor, the squared distance between levels; otherwise 0
};

// What `correlate` writes. Views without data are skipped; padding is set to zero.
struct Correlation {
  Profile profile;
  double shape;
  View value;
  View slope;        // -2 dk/d(r^2), so that dk/d(log lengthscale_j) = slope * distance_j^2
  View shape_slope;  // dk/d(log shape)
};

constexpr int kMostFactors = 100;  // in one term

// One factor of a term, as `correlate` wrote it. It enters as 1 - share + share * value.
struct Ingredient {
  View value, slope, shape_slope;
  View weight_slope;  // of the whole term, for the first factor of one that has a weight
  double share;
  bool optional;  // if so, `value` is replaced by the slope of the logit of its share
  bool linear;    // if so, its own slope is 1
};

struct Composition {
  View out;
  const Ingredient* factors;
  int count;
  double weight;
  bool adds;  // to `out`, rather than replacing it
};

// A small set of points in each lane of a register: `inputs` x `size` registers. Its matrices are
// lower triangles of registers, packed row by row.
struct Lanes {
  const double *left, *right;
  int size, inputs;
  const double* cap;  // as in Pairs
};

constexpr int kLaneBlock = 4;  // `size` is a multiple of this

enum class Update { assign, subtract };

struct Ops {
  const char* name;
  int width;

  // c = a b' or c -= a b' on one tile, over the first `depth` columns of a and b.
  void (*multiply)(const View& c, const View& a, const View& b, Tile tile, int depth, Update how);

  // Finishes one tile of x := x l^-T, once the columns left of the tile have been subtracted.
  // When x is l, this is a Cholesky step: it writes the reciprocal `pivots`, and returns false
  // if the matrix is not positive definite.
  bool (*solve)(const View& x, const View& l, double* pivots, Tile tile);

  void (*correlate)(const Correlation& out, const Pairs& pairs, Tile tile);

  // Writes a term's weighted product, and multiplies each factor's slopes by the rest of it.
  void (*compose)(const Composition& term, Tile tile);

  // sums(i, k) += sum_j w(i, j) distance_k(i, j)^2, and one more column for sum_j w(i, j).
  // With a matrix, w = slope * weights on a lower tile, with the diagonal blocks halved.
  void (*contract_matrix)(const View& sums, const View& slope, const View& weights,
                          const Pairs& pairs, Tile tile);
  // With a vector, w(i, j) = slope(i, j) weights[j]; a lower `slope` is read as symmetric.
  void (*contract_vector)(const View& sums, const View& slope, const double* weights,
                          const Pairs& pairs, Tile tile);

  // out[i] = sum_j a(i, j)^2 for the rows of panels [p0, p1).
  void (*row_squares)(double* out, const View& a, int p0, int p1);

  // As `correlate`, into views of one panel; or with `dot`, the points' dot products.
  void (*lane_correlate)(const Correlation& out, const Lanes& points, bool dot);

  // A Cholesky factor in place. The diagonal gets its reciprocals; but the last entry gets its
  // square, which is the variance of the last point given the others.
  void (*lane_factor)(double* packed, int size);

  // v := L^-T v among the first `size` points; or with `forward`, L^-T L^-1 v.
  void (*lane_solve)(double* packed, double* v, int size, bool forward);

  // `sides` holds vectors c, g and h, and room for two more. With S = slope * distance_k^2, it adds
  // c' S g and c' S h to a pair of `sums` for each input k, and those of the slope to a last pair.
  void (*lane_contract)(double* sums, double* slope, const Lanes& points, double* sides);
};

const Ops& baseline_ops();
const Ops& avx2_ops();
const Ops& avx512_ops();

// The targets that this CPU can run, slowest first.
std::vector<const Ops*> supported_ops();

const Ops& default_ops();  // the fastest

}  // namespace gpcv::simd
