#include "data.h"

#include <algorithm>
#include <cmath>

namespace gpcv {

int Data::varying_among(int first) const {
  int count = 0;
  for (int j = 0; j < first; ++j) count += varies(j) ? 1 : 0;
  return count;
}

bool Data::is_discrete(int input) const {
  constexpr int kMostValues = 4;
  std::vector<double> seen;
  for (int i = 0; !factor[input] && i < rows() && length(seen) <= kMostValues; ++i) {
    const auto is_same = [&](double value) { return std::abs(x(i, input) - value) < 1e-12; };
    if (std::none_of(seen.begin(), seen.end(), is_same)) seen.push_back(x(i, input));
  }
  return varies(input) && length(seen) <= kMostValues;
}

Data Data::subset(const Rows& rows) const {
  if (rows.empty()) throw FitError("there are no rows to train on");
  const auto some = [&](const Vector& v) { return v.size() > 0 ? take_rows(v, rows) : v; };
  return {take_rows(x, rows), factor,    some(y),    some(noise), some(extra), some(repeats),
          rounding,           some(low), some(high), whole,       some(batch), stacked};
}

Vector Data::caps() const {
  return Vector::NullaryExpr(inputs(), [&](Eigen::Index j) { return factor[j] ? 1.0 : 0.0; });
}

void Data::take(const Data& given, const Vector& responses, const Vector& slope) {
  y = responses;
  if (given.known_noise()) noise = given.noise.cwiseProduct(slope.cwiseAbs2());
  extra = given.extra;
  repeats = given.repeats;
}

Rows parts_of(const Vector& values, bool factor) {
  const Vector place = factor ? values : Vector((ranks(values).array() - 0.5) * 3 / length(values));
  return {place.data(), place.data() + place.size()};
}

Rows measured(const Vector& y, Rows rows) {
  rows.erase(std::remove_if(rows.begin(), rows.end(), [&](int i) { return std::isnan(y[i]); }),
             rows.end());
  return rows;
}

Rows measured_rows(const Vector& y) { return measured(y, first_rows(length(y))); }

}  // namespace gpcv
