// The covariance: an output scale times a kernel, whose terms after the first have weights.
#pragma once

#include <memory>

#include "kernel.h"
#include "layout.h"

namespace gpcv {

// A factor, and where its parameters are in theta; -1 for one that it lacks.
struct Placed {
  const Factor* factor;
  int term;
  Rows lengthscale;
  int shape, period, share;
};

struct Covariance {
  std::shared_ptr<const Kernel> kernel;
  Block lengthscale;  // infinite for an input that is ignored
  Block scale, shape, period, share, weight;
  Block curvature;  // of each input's warp, if they have one
  Span span;        // set by the model, if needs_span()
  std::vector<Placed> factors;

  // Its parameters lead the layout.
  Covariance(std::shared_ptr<const Kernel> choice, bool warped, Layout& layout);
  int size() const { return curvature.start + curvature.size; }
  bool needs_span() const;
  double weight_of(const Vector& theta, int term) const {
    return term == 0 ? 1 : theta[weight.start + term - 1];
  }

  // The first length-scale that is a distance along this input, or -1.
  int lengthscale_of(int input) const;

  void set_defaults(Vector& theta) const;
  void add_unknowns(Unknowns& unknowns, const Data& data, Prior prior, Sharing sharing,
                    const Vector& given) const;
  void convert(Vector& theta, const Units& units) const;

 private:
  void add_lengthscales(Unknowns& unknowns, const Data& data, Prior prior, Sharing sharing) const;
};

}  // namespace gpcv
