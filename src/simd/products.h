// Matrix products and triangular solves on register blocks. Included by loops.h.
#pragma once

// M row panels by one column panel.
template <int M>
struct Block {
  Vec v[M][kWidth];
};

// Sums a b' over columns [k, end) for the first Active panels, and then for the rest. In an
// upper triangle panel m only starts at column `first + m * step`.
template <int M, int Active = 1>
GPCV_INLINE void accumulate(Block<M>& sum, const double* const* a, const double* b, int k, int end,
                            int first, int step) {
  const int stop = Active == M ? end : std::min(end, first + Active * step);
  for (std::ptrdiff_t at = std::ptrdiff_t{k} * kWidth; k < stop; ++k, at += kWidth) {
    Vec column[Active];
    GPCV_UNROLL
    for (int m = 0; m < Active; ++m) column[m] = load(a[m] + at);
    GPCV_UNROLL
    for (int c = 0; c < kWidth; ++c) {
      const Vec factor = splat(b[at + c]);
      GPCV_UNROLL
      for (int m = 0; m < Active; ++m) sum.v[m][c] += column[m] * factor;
    }
  }
  if constexpr (Active < M) accumulate<M, Active + 1>(sum, a, b, k, end, first, step);
}

// Panels p, p + 1, ... of a times the transpose of panel b, over columns [k, end).
template <int M>
GPCV_INLINE Block<M> product(const View& a, int p, const double* b, int k, int end) {
  Block<M> sum;
  const double* panels[M];
  GPCV_UNROLL
  for (int m = 0; m < M; ++m) {
    panels[m] = a.at(p + m, 0);
    GPCV_UNROLL
    for (int c = 0; c < kWidth; ++c) sum.v[m][c] = Vec{};
  }
  const int step = a.shape == Shape::upper ? kWidth : 0;
  accumulate(sum, panels, b, std::max(k, p * step), end, p * step, step);
  return sum;
}

// Runs `job` on panels [p, end) in the tallest blocks that fit.
template <int M, class Job>
GPCV_INLINE void for_blocks(Job& job, int p, int end) {
  for (; p + M <= end; p += M) job.template run<M>(p);
  if constexpr (M > 1) for_blocks<M - 1>(job, p, end);
}

// The panels of a tile that a triangle has in column panel q.
GPCV_INLINE int first_panel(const View& v, Tile tile, int q) {
  return v.shape == Shape::lower || v.shape == Shape::lower_tile ? std::max(tile.p0, q) : tile.p0;
}

GPCV_INLINE int end_panel(const View& v, Tile tile, int q) {
  return v.shape == Shape::upper ? std::min(tile.p1, q + 1) : tile.p1;
}

struct MultiplyJob {
  View c, a;
  const double* b;
  int q, k, end;
  bool overwrite;
  double sign;

  template <int M>
  GPCV_INLINE void run(int p) {
    const Block<M> sum = product<M>(a, p, b, k, end);
    GPCV_UNROLL
    for (int m = 0; m < M; ++m) {
      double* out = c.at(p + m, std::ptrdiff_t{q} * kWidth);
      GPCV_UNROLL
      for (int j = 0; j < kWidth; ++j, out += kWidth) {
        store(out, overwrite ? sum.v[m][j] : load(out) + sum.v[m][j] * sign);
      }
    }
  }
};

inline void multiply(const View& c, const View& a, const View& b, Tile tile, int depth,
                     Update how) {
  const bool assign = how == Update::assign;
  const int start = std::max(a.shape == Shape::upper ? tile.p0 * kWidth : 0,
                             b.shape == Shape::upper ? tile.q0 * kWidth : 0);
  MultiplyJob job{c, a, nullptr, 0, 0, 0, false, assign ? 1.0 : -1.0};
  for (int k = start; k < depth || (assign && k == start); k += kDepthStep) {
    job.overwrite = assign && k == start;
    for (job.q = tile.q0; job.q < tile.q1; ++job.q) {
      job.b = b.at(job.q, 0);
      job.k = b.shape == Shape::upper ? std::max(k, job.q * kWidth) : k;
      job.end = std::min(depth, k + kDepthStep);
      if (b.shape == Shape::lower) job.end = std::min(job.end, (job.q + 1) * kWidth);
      for_blocks<kPanels>(job, first_panel(c, tile, job.q), end_panel(c, tile, job.q));
    }
  }
}

// Cholesky factor of one diagonal block, given by its columns.
GPCV_INLINE bool factor_block(const Vec (&columns)[kWidth], double* out, double* pivots) {
  Vec v[kWidth];
  bool positive = true;
  GPCV_UNROLL
  for (int c = 0; c < kWidth; ++c) v[c] = columns[c];
  GPCV_UNROLL
  for (int c = 0; c < kWidth; ++c, out += kWidth) {
    const double square = v[c][c];
    positive = positive && square > 0;
    const double inverse = 1 / square;  // later columns need not wait for the square root
    GPCV_UNROLL
    for (int j = c + 1; j < kWidth; ++j) v[j] -= v[c] * (v[c][j] * inverse);
    pivots[c] = root(splat(square))[0] * inverse;
    store(out, v[c] * pivots[c]);
    GPCV_UNROLL
    for (int r = 0; r < c; ++r) out[r] = 0;
  }
  return positive;
}

struct SolveJob {
  View x, l;
  double* pivots;
  int q, k;
  bool positive;

  template <int M>
  GPCV_INLINE void run(int p) {
    const int col = q * kWidth;
    Block<M> rest = product<M>(x, p, l.at(q, 0), k, col);
    GPCV_UNROLL
    for (int m = 0; m < M; ++m) {
      const double* in = x.at(p + m, col);
      GPCV_UNROLL
      for (int c = 0; c < kWidth; ++c, in += kWidth) rest.v[m][c] = load(in) - rest.v[m][c];
    }
    double* diagonal = l.at(q, col);
    const bool factoring = x.data == l.data && p == q;
    if (factoring) positive = factor_block(rest.v[0], diagonal, pivots + col) && positive;
    GPCV_UNROLL
    for (int m = 0; m < M; ++m) {
      if (m > 0 || !factoring) substitute(rest.v[m], diagonal, x.at(p + m, col));
    }
  }

  GPCV_INLINE void substitute(Vec (&v)[kWidth], const double* diagonal, double* out) const {
    GPCV_UNROLL
    for (int c = 0; c < kWidth; ++c, out += kWidth) {
      v[c] *= pivots[q * kWidth + c];
      store(out, v[c]);
      GPCV_UNROLL
      for (int j = c + 1; j < kWidth; ++j) v[j] -= v[c] * diagonal[c * kWidth + j];
    }
  }
};

inline bool solve(const View& x, const View& l, double* pivots, Tile tile) {
  SolveJob job{x, l, pivots, 0, tile.q0 * kWidth, true};
  for (job.q = tile.q0; job.q < tile.q1 && job.positive; ++job.q) {
    for_blocks<kPanels>(job, first_panel(x, tile, job.q), end_panel(x, tile, job.q));
  }
  return job.positive;
}

inline void row_squares(double* out, const View& a, int p0, int p1) {
  for (std::ptrdiff_t p = p0; p < p1; ++p) {
    Vec sums[kWidth] = {};
    const double* end = a.at(p, a.stride);
    for (const double* in = a.at(p, a.shape == Shape::upper ? p * kWidth : 0); in < end;) {
      GPCV_UNROLL
      for (int c = 0; c < kWidth; ++c, in += kWidth) sums[c] += load(in) * load(in);
    }
    store(out + p * kWidth, total(sums));
  }
}
