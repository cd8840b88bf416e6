// The noise: a variance for each row, known or inferred.
#pragma once

#include "layout.h"

namespace gpcv {

// The least noise variance, as a share of the output scale. It keeps the covariance factorable.
constexpr double kNoiseFloor = 1e-10;

struct Noise {
  Block variance;  // of the rows whose own is not known

  Noise(bool inferred, Layout& layout) : variance(layout.add("noise", inferred ? 1 : 0)) {}

  double inferred(const Vector& theta) const { return variance.of(theta).sum(); }
  Vector by_row(const Vector& theta, const Data& data) const;
  Matrix slopes(const Data& data) const;  // of each row's log variance: rows x its parameters

  void add_unknowns(Unknowns& unknowns, const Data& data, Prior prior) const;
  void convert(Vector& theta, const Units& units) const;
};

// The variance of a new measurement that brings none of its own: that of the rows nearby.
class NearbyNoise {
 public:
  NearbyNoise(const Data& data, Vector variances);  // `data` must outlive this
  double at(const Vector& x) const;

 private:
  const Data& data_;
  Vector variances_;
  Vector weight_;  // of each input in the squared distance
};

}  // namespace gpcv
