// The noise: a variance for each row, known or inferred.
#pragma once

#include "core/algebra/neighbours.h"
#include "layout.h"

namespace gpcv {

// The least noise variance, as a share of the output scale. It keeps the covariance factorable.
constexpr double kNoiseFloor = 1e-10;

// The one rule for a fit that has found no noise, as a simulator's does: a variance under this
// share of the responses'.
constexpr double kNoNoise = 1e-4;

inline bool is_no_noise(double variance, const Vector& y) {
  return variance <= kNoNoise * std::pow(standard_deviation(y), 2);
}

// One term of a noise that varies: a cosine of this order along a numeric input, or for a factor
// the indicator of this level.
struct NoiseTerm {
  int input, order;
};

struct Noise {
  std::vector<NoiseTerm> terms;
  Block variance;   // of the rows whose own is not known
  Block shape;      // what each term adds to its logarithm
  Span span;        // set by the model, if the noise varies
  Block least;      // likewise: the variance of rounding, which they leave alone
  double unit = 0;  // likewise: the variance where it only sets the scale, and so is no parameter

  Noise(bool inferred, std::vector<NoiseTerm> choice, Layout& layout)
      : terms(std::move(choice)),
        variance(layout.add("noise", inferred ? 1 : 0)),
        shape(layout.add("noise_shape", length(terms))) {}

  double inferred(const Vector& theta) const { return unit + variance.of(theta).sum(); }
  double shared(const Vector& theta, const Data& data) const {  // by the trials of a batch
    return data.has_batches() ? variance.of(theta).sum() : 0;
  }
  Matrix basis(const Vector& theta, const Data& data, const MatrixRef& x) const;  // its terms
  Vector at(const Vector& theta, const Data& data, const MatrixRef& x) const;  // the inferred noise
  Vector by_row(const Vector& theta, const Data& data) const;

  // The most that a new row may have. Effects that add on the log scale can give a corner of the
  // inputs more variance than anything within the responses' range has.
  double ceiling(const Data& training) const;

  // Of each row's log variance: rows x its parameters.
  Matrix slopes(const Vector& theta, const Data& data) const;

  void add_unknowns(Unknowns& unknowns, const Data& data, Prior prior) const;
  void convert(Vector& theta, const Units& units) const;
};

// A predictive of two normals. A `share` has `wide` times the variance and `extra` more noise, and
// the rest has `narrow` times the variance.
struct Tails {
  struct Shape {
    double share = 0, narrow = 1, wide = 1, extra = 0;
  };
  Block values;

  Shape at(const Vector& theta) const {
    const auto v = values.of(theta);
    return values.size > 0 ? Shape{v[0], v[1], v[2], v[3]} : Shape{};
  }
  void set(Vector& theta, const Shape& s) const {
    if (values.size > 0) values.of(theta) << s.share, s.narrow, s.wide, s.extra;
  }
  int normals() const { return values.size > 0 ? 2 : 1; }
};

// The variance of a new measurement that brings none of its own: that of the rows nearby.
class NearbyNoise {
 public:
  NearbyNoise(const Data& data, Vector variances);
  double at(const Vector& x) const;

 private:
  Vector variances_;
  Vector stretch_, origin_;  // of each input in the distance
  Vector cap_;
  Matrix points_;
  Neighbours tree_;
  double total_;  // the variance of the responses
};

}  // namespace gpcv
