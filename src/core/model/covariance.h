// The covariance: an output scale times a kernel, whose terms after the first have weights.
#pragma once

#include <memory>

#include "kernel.h"
#include "layout.h"

namespace gpcv {

// The prior sd of a direction's weights, and of the log of its length-scale.
constexpr double kDirectionSd = 1;
constexpr double kDirectionScaleSd = 1.7;

// A factor, and where its parameters are in theta; -1 for one that it lacks.
struct Placed {
  const Factor* factor;
  int term;
  Rows lengthscale;
  int shape, period, share;
  int direction, direction_scale;  // the first of each
};

struct Covariance {
  std::shared_ptr<const Kernel> kernel;
  Block lengthscale;  // infinite for an input that is ignored
  Block scale, shape, period, share, weight;
  // Each direction has a weight for each input over its span, and a length-scale. With both, the
  // search can change the second and keep the direction exactly.
  Block direction, direction_scale;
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
