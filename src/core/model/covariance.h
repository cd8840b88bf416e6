// The covariance: an output scale times a profile of one distance over all the inputs.
#pragma once

#include "layout.h"
#include "simd/profiles.h"

namespace gpcv {

struct Covariance {
  Profile profile;
  Block lengthscale;  // infinite for an input that is ignored
  Block scale, shape;

  // Its parameters lead the layout.
  Covariance(Profile kind, int inputs, Layout& layout);
  int size() const { return shape.start + shape.size; }

  void set_defaults(Vector& theta) const;
  void add_unknowns(Unknowns& unknowns, const Data& data, Prior prior, Sharing sharing) const;
  void convert(Vector& theta, const Units& units) const;
};

}  // namespace gpcv
