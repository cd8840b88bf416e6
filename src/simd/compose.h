// Products of kernel factors. Included by loops.h.
#pragma once

// Where column `col` of panel p starts, or null for a view that is skipped.
GPCV_INLINE double* start_of(const View& v, int p, int col) {
  return v.data ? v.at(p, col) : nullptr;
}

// Multiplies one factor's slopes by `others`, which are the factors after it, and then takes the
// factor into them. Its slope holds nothing yet if it is linear.
inline void unwind_factor(const Ingredient& factor, const Vec* before, Vec* others, int p,
                          int begin, int count) {
  double* value = factor.value.at(p, begin);
  double* slope = factor.slope.at(p, begin);
  double* shape_slope = start_of(factor.shape_slope, p, begin);
  const double share = factor.share;
  for (std::ptrdiff_t j = 0, at = 0; j < count; ++j, at += kWidth) {
    const Vec rest = before[j] * others[j] * share;
    const Vec k = load(value + at);
    store(slope + at, factor.linear ? rest : load(slope + at) * rest);
    if (shape_slope) store(shape_slope + at, load(shape_slope + at) * rest);
    if (factor.optional) store(value + at, (k - 1.0) * rest * (1 - share));
    others[j] *= k * share + (1 - share);
  }
}

// A few columns at a time, so that the products before each factor fit on the stack.
inline void compose(const Composition& term, Tile tile) {
  constexpr int kColumns = 32 / kWidth;
  Vec before[kMostFactors + 1][kColumns];
  Vec others[kColumns];
  const Ingredient* factors = term.factors;
  for (int p = tile.p0; p < tile.p1; ++p) {
    const int begin = tile.q0 * kWidth;
    const int end = (term.out.shape == Shape::lower ? std::min(tile.q1, p + 1) : tile.q1) * kWidth;
    for (int col = begin; col < end; col += kColumns) {
      const int count = std::min(kColumns, end - col);
      for (int j = 0; j < count; ++j) before[0][j] = splat(term.weight);
      for (int f = 0; f < term.count; ++f) {
        const double* k = factors[f].value.at(p, col);
        const double share = factors[f].share;
        for (int j = 0; j < count; ++j, k += kWidth) {
          before[f + 1][j] = before[f][j] * (load(k) * share + (1 - share));
        }
      }
      double* out = term.out.at(p, col);
      double* weight_slope = start_of(factors[0].weight_slope, p, col);
      for (std::ptrdiff_t j = 0, at = 0; j < count; ++j, at += kWidth) {
        const Vec whole = before[term.count][j];
        store(out + at, term.adds ? load(out + at) + whole : whole);
        if (weight_slope) store(weight_slope + at, whole);
        others[j] = splat(1);
      }
      for (int f = term.count - 1; f >= 0 && factors[0].slope.data; --f) {
        unwind_factor(factors[f], before[f], others, p, col, count);
      }
    }
    clear_padding(term.out, p, begin, end);
  }
}
