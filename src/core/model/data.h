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
  Vector noise;              // n known variances: NaN where one is not known, or empty if none is
  // n variances on top of the noise, for gross errors; or empty. A warp keeps them in proportion to
  // the responses' spread. If they followed its slope, it would bend to make those rows vaguer
  // still.
  Vector extra{};
  Vector repeats{};     // how many measurements each row is the mean of; or empty, for one
  double rounding = 0;  // the variance that rounding y gave it, and so the least noise
  // A response lies in (low, high]. Both are y where it is exact, and both are empty if all are.
  Vector low{}, high{};
  bool whole = false;  // counts or outcomes, which tie as a matter of course
  // Where rows are trials, the batch of each, or empty. A batch shares one draw of inferred noise.
  Vector batch{};
  bool stacked = false;  // linked outputs each have rows of their own

  int rows() const { return length(y); }
  int inputs() const { return length(factor); }
  bool known_noise() const { return noise.size() > 0; }
  bool infers_noise() const { return !known_noise() || noise.hasNaN(); }
  bool has_intervals() const { return low.size() > 0; }
  bool has_batches() const { return batch.size() > 0; }
  bool is_interval(int row) const { return has_intervals() && low[row] < high[row]; }
  bool varies(int input) const { return gpcv::varies(x.col(input)); }
  int varying_among(int first) const;  // so many of the inputs
  int varying_inputs() const { return varying_among(inputs()); }
  bool is_discrete(int input) const;  // a factor, or two to four values in a fit's units

  // Of squared gaps along each input: 1 for a factor, and otherwise 0 for none.
  Vector caps() const;

  // These responses, with the known noise of the `given` rows as a map of this slope leaves it.
  void take(const Data& given, const Vector& responses, const Vector& slope);
  Data subset(const Rows& rows) const;
};

// For each row, its level of a factor, or its third of a numeric input from 0.
Rows parts_of(const Vector& values, bool factor);

// The rows whose response was measured.
Rows measured(const Vector& y, Rows rows);
Rows measured_rows(const Vector& y);  // among all the rows

}  // namespace gpcv
