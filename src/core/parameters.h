// The free parameters of a model as one vector, with their bounds, start and normal prior.
//
// The vector holds logarithms of length-scales, output scale, noise and alpha, as far as they
// are estimated, and then the weights of a trend that is not integrated out.
#pragma once

#include "scaling.h"

namespace gpcv {

class Parameters {
 public:
  Parameters(const Scaling& scaling, const Spec& spec, Kernel kernel);

  int size() const { return length(start); }
  Hyper hyper(const Vector& theta) const;

  // A second start: length-scales near the spacing of the rows, and little noise.
  Vector wiggly_start(int rows) const;
  int lengthscales() const { return lengthscales_; }  // they lead the vector

  // Where a slot (model.h) is in the vector, or -1 if it is not estimated.
  int lengthscale_at(int input) const { return place_[input]; }
  int at(Slot slot) const { return place_[length(place_) - kSlots + slot]; }

  // d(slots) / d(theta): (d + kSlots) x size.
  Matrix jacobian(const Hyper& hyper) const;

  // A basis for the trailing trend weights; it has no columns if there are none.
  const Trend& trend() const { return trend_; }

  double log_prior(const Vector& theta) const;
  Vector prior_gradient(const Vector& theta) const;

  Vector lower, upper, start, centre;
  Matrix precision;

 private:
  struct Belief {
    double centre, sd, lower, upper, start;  // the last three on the natural scale
  };
  int add(const Belief& belief);
  void add_lengthscales(const Scaling& scaling, const Spec& spec);

  Hyper base_;  // the values that are not estimated
  Trend trend_;
  Rows place_;
  int lengthscales_ = 0;
  int varying_ = 0;  // inputs whose length-scale is estimated
};

}  // namespace gpcv
