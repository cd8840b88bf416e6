// Many small problems at once, one in each lane of a register. Included by loops.h.
#pragma once

GPCV_INLINE double* row_of(double* packed, std::ptrdiff_t i) {
  return packed + i * (i + 1) / 2 * kWidth;
}

// A row is written four entries at a time. What runs over is written again by the next.
template <bool Dot>
GPCV_INLINE void pair_up(double* out, const Lanes& points) {
  const std::ptrdiff_t step = std::ptrdiff_t{points.size} * kWidth;
  for (std::ptrdiff_t i = 0; i < points.size; ++i) {
    for (std::ptrdiff_t j = 0; j <= i; j += kLaneBlock) {
      Vec sums[kLaneBlock] = {};
      for (int k = 0; k < points.inputs; ++k) {
        const Vec x = load(points.left + k * step + i * kWidth);
        const double* right = points.right + k * step + j * kWidth;
        const double cap = points.cap[k];
        GPCV_UNROLL
        for (std::ptrdiff_t c = 0; c < kLaneBlock; ++c) {
          const Vec other = load(right + c * kWidth);
          const Vec term = Dot ? x * other : (x - other) * (x - other);
          sums[c] += cap > 0 ? at_most(term, cap) : term;
        }
      }
      GPCV_UNROLL
      for (std::ptrdiff_t c = 0; c < kLaneBlock; ++c)
        store(row_of(out, i) + (j + c) * kWidth, sums[c]);
    }
  }
}

inline void lane_correlate(const Correlation& out, const Lanes& points, bool dot) {
  if (dot) return pair_up<true>(out.value.data, points);
  pair_up<false>(out.value.data, points);
  apply_profile(out, 0, 0, out.value.stride);
}

// Rows [i, i + kLaneBlock) of columns j and j + 1.
template <bool Diagonal>
GPCV_INLINE void factor_columns(double* packed, std::ptrdiff_t i, std::ptrdiff_t j, int last) {
  double* rows[kLaneBlock];
  const double* above[2] = {row_of(packed, j), row_of(packed, j + 1)};
  Vec sums[kLaneBlock][2] = {};
  GPCV_UNROLL
  for (int r = 0; r < kLaneBlock; ++r) rows[r] = row_of(packed, i + r);
  for (std::ptrdiff_t at = 0; at < j * kWidth; at += kWidth) {
    const Vec first = load(above[0] + at);
    const Vec second = load(above[1] + at);
    GPCV_UNROLL
    for (int r = 0; r < kLaneBlock; ++r) {
      sums[r][0] += load(rows[r] + at) * first;
      sums[r][1] += load(rows[r] + at) * second;
    }
  }
  GPCV_UNROLL
  for (int c = 0; c < 2; ++c) {
    const std::ptrdiff_t at = (j + c) * kWidth;
    GPCV_UNROLL
    for (int r = 0; r < kLaneBlock; ++r) {
      if (Diagonal && i + r < j + c) continue;
      Vec rest = load(rows[r] + at) - sums[r][c];
      if (c > 0) rest -= load(rows[r] + at - kWidth) * load(above[1] + at - kWidth);
      if (Diagonal && i + r == j + c) {
        store(rows[r] + at, i + r == last ? rest : 1.0 / root(rest));
      } else {
        store(rows[r] + at, rest * load(above[c] + at));
      }
    }
  }
}

inline void lane_factor(double* packed, int size) {
  for (std::ptrdiff_t i = 0; i < size; i += kLaneBlock) {
    for (std::ptrdiff_t j = 0; j < i; j += 2) factor_columns<false>(packed, i, j, size - 1);
    for (std::ptrdiff_t j = i; j < i + kLaneBlock; j += 2)
      factor_columns<true>(packed, i, j, size - 1);
  }
}

inline void lane_solve(double* packed, double* v, int size, bool forward) {
  for (std::ptrdiff_t i = 0; forward && i < size; ++i) {
    const double* row = row_of(packed, i);
    Vec sums[2] = {load(v + i * kWidth), i % 2 ? -load(row) * load(v) : Vec{}};
    for (std::ptrdiff_t at = i % 2 * kWidth; at < i * kWidth; at += std::ptrdiff_t{2} * kWidth) {
      sums[0] -= load(row + at) * load(v + at);
      sums[1] -= load(row + at + kWidth) * load(v + at + kWidth);
    }
    store(v + i * kWidth, (sums[0] + sums[1]) * load(row + i * kWidth));
  }
  for (std::ptrdiff_t i = size - 1; i >= 0; --i) {
    const double* row = row_of(packed, i);
    const Vec solved = load(v + i * kWidth) * load(row + i * kWidth);
    store(v + i * kWidth, solved);
    for (std::ptrdiff_t at = 0; at < i * kWidth; at += kWidth) {
      store(v + at, load(v + at) - load(row + at) * solved);
    }
  }
}

// Adds the sums over a row's entries against one input. `weights` has two for each entry.
template <bool Factor>
GPCV_INLINE void add_squares(double* sums, const double* weights, Vec x, const double* right,
                             std::ptrdiff_t count, double cap) {
  Vec parts[2][2] = {};
  for (std::ptrdiff_t j = 0; j < count; j += 2) {
    GPCV_UNROLL
    for (std::ptrdiff_t c = 0; c < 2; ++c) {
      const Vec gap = x - load(right + (j + c) * kWidth);
      const Vec square = Factor ? at_most(gap * gap, cap) : gap * gap;
      parts[c][0] += square * load(weights + 2 * (j + c) * kWidth);
      parts[c][1] += square * load(weights + (2 * (j + c) + 1) * kWidth);
    }
  }
  store(sums, load(sums) + parts[0][0] + parts[1][0]);
  store(sums + kWidth, load(sums + kWidth) + parts[0][1] + parts[1][1]);
}

inline void lane_contract(double* sums, double* slope, const Lanes& points, double* sides) {
  const std::ptrdiff_t step = std::ptrdiff_t{points.size} * kWidth;
  double* weights = sides + 3 * step;
  double* plain = sums + std::ptrdiff_t{2} * points.inputs * kWidth;
  for (std::ptrdiff_t i = 0; i < points.size; ++i) {
    const double* row = row_of(slope, i);
    for (std::ptrdiff_t s = 0; s < 2; ++s) {
      const double* side = sides + (1 + s) * step;
      const Vec c = load(sides + i * kWidth);
      const Vec v = load(side + i * kWidth);
      Vec sum = load(row + i * kWidth) * c * v;
      store(weights + (2 * i + s) * kWidth, sum);
      if (i % 2 == 0) store(weights + (2 * i + 2 + s) * kWidth, Vec{});
      for (std::ptrdiff_t at = 0; at < i * kWidth; at += kWidth) {
        const Vec w = load(row + at) * (c * load(side + at) + v * load(sides + at));
        store(weights + 2 * at + s * kWidth, w);
        sum += w;
      }
      store(plain + s * kWidth, load(plain + s * kWidth) + sum);
    }
    for (std::ptrdiff_t k = 0; k < points.inputs; ++k) {
      const Vec x = load(points.left + k * step + i * kWidth);
      const double* right = points.right + k * step;
      if (points.cap[k] > 0) {
        add_squares<true>(sums + 2 * k * kWidth, weights, x, right, i + 1, points.cap[k]);
      } else {
        add_squares<false>(sums + 2 * k * kWidth, weights, x, right, i + 1, 0);
      }
    }
  }
}
