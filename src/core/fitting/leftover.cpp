#include "leftover.h"

#include <cmath>

namespace gpcv {
namespace {

// One value for each distinct x in order, so that the order of tied rows does not matter.
Vector along(const Vector& x, const Vector& residuals) {
  const Rows order = sorted_order(x);
  Vector out(x.size());
  int count = 0;
  for (int first = 0, end = 0; first < length(order); first = end) {
    double sum = 0;
    while (end < length(order) && x[order[end]] == x[order[first]]) sum += residuals[order[end++]];
    out[count++] = sum / std::sqrt(end - first);
  }
  return out.head(count);
}

double autocorrelation(const Vector& series, int lag) {
  const int pairs = length(series) - lag;
  return series.head(pairs).dot(series.tail(pairs)) / series.squaredNorm();
}

}  // namespace

std::optional<Leftover> find_leftover(const Data& data, const Vector& residuals) {
  std::optional<Leftover> found;
  // A normal score, stricter for more inputs.
  double strongest = 2 + std::log(std::max(1, data.varying_inputs())) / 2;
  for (int j = 0; j < data.inputs(); ++j) {
    if (data.factor[j]) continue;
    const Vector series = along(data.x.col(j), residuals);
    const double nearest = autocorrelation(series, 1);
    const double score = nearest * std::sqrt(length(series));
    if (!(score > strongest)) continue;
    strongest = score;
    int lag = 2;
    while (4 * lag < length(series) && autocorrelation(series, lag) > nearest / 2) lag *= 2;
    found = {j, (data.x.col(j).maxCoeff() - data.x.col(j).minCoeff()) * lag / length(series)};
  }
  return found;
}

}  // namespace gpcv
