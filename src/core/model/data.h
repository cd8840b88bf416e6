// One output's rows.
#pragma once

#include <stdexcept>

#include "core/algebra/matrix.h"

namespace gpcv {

// A fit that cannot be made from these rows. Cross-validation names the fold and goes on.
struct FitError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Throws unless the parts of an object agree, so that one edited by hand cannot crash R.
inline void require(bool condition) {
  if (!condition) throw std::invalid_argument("the parts of this object do not fit together");
}

struct Data {
  Matrix x;                  // n x d; a factor is held as whole-number codes
  std::vector<bool> factor;  // d
  Vector y;                  // n; NaN where this output was not measured
  Vector noise;              // n known variances, or empty when none is known

  int rows() const { return length(y); }
  int inputs() const { return length(factor); }
  bool known_noise() const { return noise.size() > 0; }
  bool varies(int input) const { return gpcv::varies(x.col(input)); }
  bool is_discrete(int input) const;  // a factor, or two to four values in a fit's units

  Data subset(const Rows& rows) const;
};

// The rows whose response was measured.
Rows measured(const Vector& y, Rows rows);
Rows measured_rows(const Vector& y);  // among all the rows

}  // namespace gpcv
