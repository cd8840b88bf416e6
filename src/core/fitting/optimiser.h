// A bounded quasi-Newton minimiser for problems that can supply a cheap estimate of curvature.
#pragma once

#include "core/algebra/symmetric.h"

namespace gpcv {

class Minimisable {
 public:
  virtual ~Minimisable() = default;

  // Infinite where undefined. It may move `x` to a better point that costs nothing to find.
  virtual double value(Vector& x) = 0;

  // Both refer to the point of the last value().
  virtual Vector gradient() = 0;
  virtual Symmetric curvature() = 0;

  virtual void poll() const = 0;  // throws if the work is to stop
  virtual const Vector& lower() const = 0;
  virtual const Vector& upper() const = 0;
};

struct Stopping {
  int max_iterations;
  double tolerance;  // on the fall in value that the next step promises
  double rival;      // give up once this value is out of reach
  Vector known;      // or once this close to a minimum that is known already; may be empty
};

struct Minimum {
  Vector x;
  double value;
  bool converged;
};

Minimum minimise(Minimisable& problem, const Vector& start, const Stopping& stopping);

}  // namespace gpcv
