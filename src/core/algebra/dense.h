// Dense algebra, tile by tile over threads. The tiles and the order of every sum depend only on
// the sizes, so results are the same for any number of threads.
#pragma once

#include "panels.h"

namespace gpcv {

using TileTask = Callback<Tile>;
using TileFill = Callback<const View&, Tile>;  // writes one tile of the view

// Visits the tiles that `matrix` has. One thread takes a whole row of tiles, from left to right.
void for_tiles(const Context& context, const View& matrix, const TileTask& task);

// c = a b', or c -= a b'. `c` must have its size and shape already.
void multiply(const Context& context, Panels& c, const Panels& a, const Panels& b,
              Update how = Update::assign);

// One tile of c = a a' - left right'.
void square_less(const Context& context, const View& c, Tile tile, const Panels& a,
                 const Panels& left, const Panels& right);

// a b, for a thin b.
Matrix product(const Context& context, const Panels& a, const Matrix& b);

// The sum of squares of each row.
Vector row_squares(const Context& context, const Panels& a);

// A = L L'.
class Cholesky {
 public:
  explicit Cholesky(const Context& context) : context_(context), lower_(context), rows_(context) {}

  // `fill` writes one tile of A's lower triangle, with zeros in the padding; `diagonal` is added
  // to it. Returns false if A is not positive definite.
  bool factor(const Vector& diagonal, const TileFill& fill);
  bool factor(const Matrix& a, const Vector& diagonal);

  Matrix times(const Matrix& b) const;                 // L b
  double log_determinant() const;                      // of A
  void solve_rows(const Context& context, Panels& x);  // x := x L^-T
  Matrix solve(const Matrix& b);                       // L^-1 b
  Vector solve_transposed(const Vector& b) const;      // L^-T b
  void inverse_root(Panels& upper);                    // U = L^-T, so that A^-1 = U U'

 private:
  void solve_tile(const View& x, Tile tile);

  Context context_;
  Panels lower_, rows_;
  Vector pivots_;  // 1 / diag(L)
};

}  // namespace gpcv
