// The kernel profiles and their derivatives. Included by loops.h.
#pragma once

struct KernelTerms {
  Vec value, slope, shape_slope;
};

template <Profile K>
GPCV_INLINE KernelTerms evaluate(Vec r2, double shape) {
  if constexpr (K == Profile::rbf) {
    const Vec k = decay(at_most(r2 * 0.5, kMaxDecay));
    return {k, k, Vec{}};
  } else if constexpr (K == Profile::rq) {
    const Vec u = at_most(r2 * (0.5 / shape), 1e300);
    const Vec exponent = log_one_plus(u) * shape;
    const Vec k = decay(at_most(exponent, kMaxDecay));
    const Vec slope = k / (u + 1.0);
    return {k, slope, slope * u * shape - k * exponent};
  } else {
    constexpr double kTwoNu = K == Profile::matern52 ? 5 : K == Profile::matern32 ? 3 : 1;
    const Vec t = at_most(root(r2 * kTwoNu), kMaxDecay);
    const Vec e = decay(t);
    const Vec linear = e * t + e;
    if (K == Profile::matern52) return {linear + e * t * t * (1 / 3.0), linear * (5 / 3.0), Vec{}};
    if (K == Profile::matern32) return {linear, e * 3.0, Vec{}};
    return {e, t > Vec{} ? e / t : Vec{}, Vec{}};
  }
}

// Squared distances from a panel of points to each point of another panel.
GPCV_INLINE void distances(double* out, const double* left, const double* right,
                           const Pairs& pairs) {
  Vec r2[kWidth] = {};
  for (int k = 0; k < pairs.inputs; ++k, left += kWidth, right += kWidth) {
    const Vec x = load(left);
    const double cap = pairs.cap[k];
    if (cap > 0) {
      GPCV_UNROLL
      for (int c = 0; c < kWidth; ++c) r2[c] += at_most((x - right[c]) * (x - right[c]), cap);
    } else {
      GPCV_UNROLL
      for (int c = 0; c < kWidth; ++c) r2[c] += (x - right[c]) * (x - right[c]);
    }
  }
  GPCV_UNROLL
  for (int c = 0; c < kWidth; ++c, out += kWidth) store(out, r2[c]);
}

// Zeroes the padding within columns [begin, end) of panel p.
inline void clear_padding(const View& v, int p, int begin, int end) {
  if (v.data == nullptr) return;
  for (int j = std::max(begin, v.cols); j < end; ++j) store(v.at(p, j), Vec{});
  for (int r = v.rows - p * kWidth; r < kWidth; ++r) {
    double* out = v.at(p, 0) + r;
    for (std::ptrdiff_t j = begin; j < end; ++j) out[j * kWidth] = 0;
  }
}

// Turns the squared distances in columns [begin, end) of panel p into values and slopes.
template <std::size_t Index = 0>
void apply_profile(const Correlation& out, int p, int begin, int end) {
  constexpr auto K = static_cast<Profile>(Index);
  if constexpr (Index + 1 < kProfiles.size()) {
    if (out.profile != K) return apply_profile<Index + 1>(out, p, begin, end);
  }
  constexpr bool kHasShape = facts(K).shape != nullptr;
  const double shape = out.shape;
  double* value = out.value.at(p, 0);
  double* slope = out.slope.data ? out.slope.at(p, 0) : nullptr;
  double* shape_slope = out.shape_slope.data ? out.shape_slope.at(p, 0) : nullptr;
  for (std::ptrdiff_t j = begin; j < end; j += kWidth) {
    KernelTerms terms[kWidth];
    GPCV_UNROLL
    for (int c = 0; c < kWidth; ++c) terms[c] = evaluate<K>(load(value + (j + c) * kWidth), shape);
    GPCV_UNROLL
    for (int c = 0; c < kWidth; ++c) {
      const std::ptrdiff_t at = (j + c) * kWidth;
      store(value + at, terms[c].value);
      if (slope) store(slope + at, terms[c].slope);
      if (kHasShape && shape_slope) store(shape_slope + at, terms[c].shape_slope);
    }
  }
}

inline void correlate(const Correlation& out, const Pairs& pairs, Tile tile) {
  for (int p = tile.p0; p < tile.p1; ++p) {
    const int q1 = out.value.shape == Shape::lower ? std::min(tile.q1, p + 1) : tile.q1;
    const int begin = tile.q0 * kWidth;
    const int end = q1 * kWidth;
    for (std::ptrdiff_t q = tile.q0; q < q1; ++q) {
      distances(out.value.at(p, q * kWidth), pairs.left.at(p, 0), pairs.right.at(q, 0), pairs);
    }
    apply_profile(out, p, begin, end);
    clear_padding(out.value, p, begin, end);
    clear_padding(out.slope, p, begin, end);
    clear_padding(out.shape_slope, p, begin, end);
  }
}

// sum_j w[j] distance(i, j)^2 along one input, over `blocks` panels that lie `step` apart.
template <bool Factor>
GPCV_INLINE Vec weighted_squares(const Vec* w, Vec x, const double* right, std::ptrdiff_t step,
                                 int blocks, double cap) {
  Vec sums[kWidth] = {};
  for (int q = 0; q < blocks; ++q, w += kWidth) {
    GPCV_UNROLL
    for (int c = 0; c < kWidth; ++c) {
      const Vec gap = x - right[q * step + c];
      sums[c] += w[c] * (Factor ? at_most(gap * gap, cap) : gap * gap);
    }
  }
  return total(sums);
}

// Adds the sums for panel p, given its weights against column panels [q0, q1).
inline void contract_panel(const View& sums, const Vec* w, const Pairs& pairs, int p, int q0,
                           int q1) {
  const std::ptrdiff_t step = std::ptrdiff_t{pairs.right.stride} * kWidth;
  const double* left = pairs.left.at(p, 0);
  const double* right = pairs.right.at(q0, 0);
  double* out = sums.at(p, 0);
  for (int k = 0; k < pairs.inputs; ++k, left += kWidth, right += kWidth, out += kWidth) {
    const double cap = pairs.cap[k];
    const Vec sum = cap > 0 ? weighted_squares<true>(w, load(left), right, step, q1 - q0, cap)
                            : weighted_squares<false>(w, load(left), right, step, q1 - q0, cap);
    store(out, load(out) + sum);
  }
  Vec plain[kWidth] = {};
  for (int q = q0; q < q1; ++q, w += kWidth) {
    GPCV_UNROLL
    for (int c = 0; c < kWidth; ++c) plain[c] += w[c];
  }
  store(out, load(out) + total(plain));
}

inline void contract_matrix(const View& sums, const View& slope, const View& weights,
                            const Pairs& pairs, Tile tile) {
  Vec w[kTileRows];
  for (int p = tile.p0; p < tile.p1; ++p) {
    const int q1 = std::min(tile.q1, p + 1);
    const int count = (q1 - tile.q0) * kWidth;
    const double* a = slope.at(p, std::ptrdiff_t{tile.q0} * kWidth);
    const double* b = weights.at(p, std::ptrdiff_t{tile.q0} * kWidth);
    for (int j = 0; j < count; ++j, a += kWidth, b += kWidth) w[j] = load(a) * load(b);
    for (int j = (p - tile.q0) * kWidth; j < count; ++j) w[j] *= 0.5;
    contract_panel(sums, w, pairs, p, tile.q0, q1);
  }
}

inline void contract_vector(const View& sums, const View& slope, const double* weights,
                            const Pairs& pairs, Tile tile) {
  Vec w[kTileRows];
  for (int p = tile.p0; p < tile.p1; ++p) {
    Vec* out = w;
    for (std::ptrdiff_t q = tile.q0; q < tile.q1; ++q, out += kWidth) {
      const bool mirrored = slope.shape == Shape::lower && q > p;
      const double* in =
          mirrored ? slope.at(q, std::ptrdiff_t{p} * kWidth) : slope.at(p, q * kWidth);
      GPCV_UNROLL
      for (std::ptrdiff_t c = 0; c < kWidth; ++c) {
        out[c] = (mirrored ? load_across(in + c) : load(in + c * kWidth)) * weights[q * kWidth + c];
      }
    }
    contract_panel(sums, w, pairs, p, tile.q0, tile.q1);
  }
}
