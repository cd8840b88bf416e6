#include "dense.h"

#include <algorithm>
#include <cmath>

#include "denormals.h"

namespace gpcv {
namespace {

using simd::kTileRows;

// Smaller matrices are done before a thread could start.
constexpr double kEntriesForThreads = 300 * 300;
constexpr int kColumnsForThreads = 1500;

int tiles(int size) { return (size + kTileRows - 1) / kTileRows; }

Tile tile_at(const View& v, int row, int col) {
  const int side = kTileRows / v.width;
  const int panels = (v.rows + v.width - 1) / v.width;
  return {row * side, std::min(panels, (row + 1) * side), col * side,
          std::min(v.stride / v.width, (col + 1) * side)};
}

Context sized_for(const Context& context, const View& v) {
  return static_cast<double>(v.rows) * v.cols < kEntriesForThreads ? context.with_threads(1)
                                                                   : context;
}

void set_identity(const View& v, Tile tile) {
  for (int p = tile.p0; p < tile.p1; ++p) {
    const int diagonal = p * v.width;
    std::fill(v.at(p, std::max(diagonal, tile.q0 * v.width)),
              v.at(p, std::ptrdiff_t{tile.q1} * v.width), 0.0);
    if (p < tile.q0) continue;
    for (int r = 0; r < v.width; ++r) v.at(p, diagonal + r)[r] = 1;
  }
}

// Padding gets a unit diagonal, which leaves the real rows alone.
void add_diagonal(const View& v, Tile tile, const Vector& diagonal) {
  for (int p = tile.p0; p < tile.p1; ++p) {
    for (int r = 0, i = p * v.width; r < v.width; ++r, ++i) {
      v.at(p, i)[r] += i < v.rows ? diagonal[i] : 1;
    }
  }
}

}  // namespace

void for_tiles(const Context& context, const View& matrix, const TileTask& task) {
  const int count = tiles(matrix.rows);
  parallel_for(sized_for(context, matrix), count, [&](int row) {
    const int first = matrix.shape == Shape::upper ? row : 0;
    const int end = matrix.shape == Shape::lower ? row + 1 : tiles(matrix.cols);
    for (int col = first; col < end; ++col) {
      if (col > first) context.monitor->check();
      [[maybe_unused]] const FlushDenormals flush;
      task(tile_at(matrix, row, col));
    }
  });
}

void multiply(const Context& context, Panels& c, const Panels& a, const Panels& b, Update how) {
  for_tiles(context, c.view(), [&](Tile tile) {
    context.ops->multiply(c.view(), a.view(), b.view(), tile, a.cols(), how);
  });
}

void square_less(const Context& context, const View& c, Tile tile, const Panels& a,
                 const Panels& left, const Panels& right) {
  context.ops->multiply(c, a.view(), a.view(), tile, a.cols(), Update::assign);
  context.ops->multiply(c, left.view(), right.view(), tile, left.cols(), Update::subtract);
}

Matrix product(const Context& context, const Panels& a, const Matrix& b) {
  Panels rows(context);
  Panels out(context);
  rows.assign_transposed(b);
  out.resize(a.rows(), rows.rows());
  multiply(context, out, a, rows);
  return out.matrix();
}

Vector row_squares(const Context& context, const Panels& a) {
  Vector out(a.padded(a.rows()));
  parallel_for(sized_for(context, a.view()), tiles(a.rows()), [&](int row) {
    [[maybe_unused]] const FlushDenormals flush;
    const Tile tile = tile_at(a.view(), row, 0);
    context.ops->row_squares(out.data(), a.view(), tile.p0, tile.p1);
  });
  return out.head(a.rows());
}

// Left-looking, column of tiles by column. A tile waits only for the tiles that it reads, which
// were all handed out before it.
bool Cholesky::factor(const Vector& diagonal, const TileFill& fill) {
  const int n = length(diagonal);
  const int count = tiles(n);
  lower_.resize(n, n, Shape::lower);
  pivots_.resize(lower_.padded(n));
  const View& l = lower_.view();
  std::vector<std::atomic<int>> finished(count);  // tiles, in each row of tiles
  std::atomic<bool> positive{true};
  const auto await = [&](int row, int needed) {
    while (finished[row] < needed && positive) {
      context_.monitor->check();
      std::this_thread::yield();
    }
    return positive.load();
  };
  parallel_for(sized_for(context_, l), count * (count + 1) / 2, [&](int index) {
    int col = 0;
    while (index >= count - col) index -= count - col++;
    const int row = col + index;
    const Tile tile = tile_at(l, row, col);
    [[maybe_unused]] const FlushDenormals flush;
    if (!positive) return;
    fill(l, tile);
    if (row == col) add_diagonal(l, tile, diagonal);
    if (!await(row, col) || !await(col, col)) return;
    context_.ops->multiply(l, l, l, tile, col * kTileRows, Update::subtract);
    if (row != col && !await(col, col + 1)) return;
    if (!context_.ops->solve(l, l, pivots_.data(), tile)) positive = false;
    finished[row] = col + 1;
  });
  return positive;
}

bool Cholesky::factor(const Matrix& a, const Vector& diagonal) {
  return factor(diagonal, [&](const View& out, Tile tile) {
    for (int p = tile.p0; p < tile.p1; ++p) {
      for (int j = tile.q0 * out.width; j < std::min(tile.q1, p + 1) * out.width; ++j) {
        for (int r = 0, i = p * out.width; r < out.width; ++r, ++i) {
          out.at(p, j)[r] = i < a.rows() && j < a.cols() ? a(i, j) : 0;
        }
      }
    }
  });
}

Matrix Cholesky::times(const Matrix& b) const {
  Panels rows(context_);
  Panels out(context_);
  rows.assign_transposed(b);
  out.resize(rows.rows(), rows.cols());
  multiply(context_, out, rows, lower_);
  return out.transposed();
}

double Cholesky::log_determinant() const {
  double sum = 0;
  double running = 1;  // a logarithm is taken only before the product could leave the range
  for (int i = 0; i < lower_.rows(); ++i) {
    running *= pivots_[i];
    if (running > 1e100 || running < 1e-100) {
      sum += std::log(running);
      running = 1;
    }
  }
  return -2 * (sum + std::log(running));
}

void Cholesky::solve_tile(const View& x, Tile tile) {
  context_.ops->multiply(x, x, lower_.view(), tile, tile.q0 * x.width, Update::subtract);
  context_.ops->solve(x, lower_.view(), pivots_.data(), tile);
}

// A few rows are one long chain of tiles. Threads share it by summing ahead over the columns that
// are solved already, in the steps that a lone thread takes.
void Cholesky::solve_rows(const Context& context, Panels& x) {
  const View& v = x.view();
  if (tiles(v.rows) > 1 || v.cols < kColumnsForThreads) {
    return for_tiles(context, v, [&](Tile tile) { solve_tile(v, tile); });
  }
  std::atomic<int> solved{0};
  parallel_for(context, tiles(v.cols), [&](int col) {
    [[maybe_unused]] const FlushDenormals flush;
    const Tile tile = tile_at(v, 0, col);
    const int ready = solved * kTileRows / simd::kDepthStep * simd::kDepthStep;
    context.ops->multiply(v, v, lower_.view(), tile, ready, Update::subtract);
    while (solved < col) {
      context.monitor->check();
      std::this_thread::yield();
    }
    View rest[2] = {v, lower_.view()};
    for (View& one : rest) one.origin += ready;
    context.ops->multiply(v, rest[0], rest[1], tile, col * kTileRows - ready, Update::subtract);
    context.ops->solve(v, lower_.view(), pivots_.data(), tile);
    ++solved;
  });
}

Matrix Cholesky::solve(const Matrix& b) {
  rows_.assign_transposed(b);
  solve_rows(context_, rows_);
  return rows_.transposed();
}

Vector Cholesky::solve_transposed(const Vector& b) const {
  const View& l = lower_.view();
  Vector x = Vector::Zero(l.stride);
  x.head(l.rows) = b;
  for (int top = l.stride - l.width; top >= 0; top -= l.width) {
    const Eigen::Map<const Matrix> panel(l.at(top / l.width, 0), l.width, top + l.width);
    auto solved = x.segment(top, l.width);
    for (int r = l.width - 1; r >= 0; --r) {
      const int below = l.width - 1 - r;
      solved[r] =
          (solved[r] - panel.col(top + r).tail(below).dot(solved.tail(below))) * pivots_[top + r];
    }
    x.head(top) -= panel.leftCols(top).transpose().lazyProduct(solved);
  }
  return x.head(l.rows);
}

void Cholesky::inverse_root(Panels& upper) {
  upper.resize(lower_.rows(), lower_.rows(), Shape::upper);
  for_tiles(context_, upper.view(), [&](Tile tile) {
    set_identity(upper.view(), tile);
    solve_tile(upper.view(), tile);
  });
}

}  // namespace gpcv
