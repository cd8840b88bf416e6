#include "noise.h"

#include <algorithm>
#include <cmath>

namespace gpcv {
namespace {

constexpr int kNeighbours = 5;
constexpr int kMostTies = 2000;
// A row is switched off by a variance above that of the responses, and this many times its
// neighbours'. That says nothing of a new row nearby.
constexpr double kSwitchedOff = 30;

// The share of the spread of `values` that lies between the parts of an input, less chance's.
double explained(const Rows& part, const Vector& values) {
  const int count = *std::max_element(part.begin(), part.end()) + 1;
  Vector sums = Vector::Zero(count);
  Vector sizes = Vector::Zero(count);
  const Vector centred = values.array() - values.mean();
  for (int i = 0; i < length(part); ++i) {
    sums[part[i]] += centred[i];
    sizes[part[i]] += 1;
  }
  const double share =
      sums.cwiseAbs2().cwiseQuotient(sizes.cwiseMax(1)).sum() / centred.squaredNorm();
  const double chance = static_cast<double>((sizes.array() > 0).count() - 1) / length(part);
  return share > chance ? share - chance : 0;
}

// An input counts by how much the variances change along it.
Vector stretches(const Data& data, const Vector& variances) {
  const Vector order = ranks(variances);
  Vector out = Vector::Zero(data.inputs());
  for (int j = 0; j < data.inputs(); ++j) {
    if (!data.varies(j)) continue;
    const double range = data.factor[j] ? 1 : data.x.col(j).maxCoeff() - data.x.col(j).minCoeff();
    out[j] = std::sqrt(0.01 + explained(parts_of(data.x.col(j), data.factor[j]), order)) / range;
  }
  return out;
}

}  // namespace

Matrix Noise::basis(const Vector& theta, const Data& data, const MatrixRef& x) const {
  Matrix out = Matrix::Zero(x.rows(), shape.size);
  for (int k = 0; k < shape.size; ++k) {
    const auto [j, order] = terms[k];
    const double range = span.range(theta, j);
    if (data.factor[j]) {
      out.col(k) = (x.col(j).array() == order).cast<double>();
    } else if (range > 0) {
      const auto along = ((x.col(j).array() - span.low(theta, j)) / range).max(0).min(1);
      out.col(k) = (along * (order * kTurn / 2)).cos();
    }
  }
  return out;
}

Vector Noise::at(const Vector& theta, const Data& data, const MatrixRef& x) const {
  if (shape.size == 0) return Vector::Constant(x.rows(), inferred(theta));
  return least.of(theta)[0] +
         inferred(theta) * product(basis(theta, data, x), shape.of(theta)).array().exp();
}

Vector Noise::by_row(const Vector& theta, const Data& data) const {
  Vector out = at(theta, data, data.x);
  if (data.repeats.size() > 0) out.array() /= data.repeats.array();
  if (data.known_noise()) out = data.noise.array().isNaN().select(out, data.noise);
  if (data.extra.size() > 0) out += data.extra;
  return out;
}

double Noise::ceiling(const Data& training) const {
  if (shape.size == 0 || training.has_intervals()) return kInfinity;
  return std::pow((training.y.maxCoeff() - training.y.minCoeff()) / 2, 2);
}

Matrix Noise::slopes(const Vector& theta, const Data& data) const {
  Matrix out = Matrix::Ones(data.rows(), variance.size);
  if (variance.size == 0) return out;
  if (unit > 0) out *= 1 - unit / inferred(theta);
  if (shape.size > 0) {
    append_columns(out, basis(theta, data, data.x));
    out.array().colwise() *= 1 - least.of(theta)[0] / (at(theta, data, data.x).array() + 1e-300);
  }
  if (data.known_noise()) out.array().colwise() *= data.noise.array().isNaN().cast<double>();
  if (data.extra.size() > 0) {
    out.array().colwise() *= 1 - data.extra.array() / (by_row(theta, data).array() + 1e-300);
  }
  return out;
}

// Beside known variances, the others are most likely those of single runs, and a little larger.
void Noise::add_unknowns(Unknowns& unknowns, const Data& data, Prior prior) const {
  if (variance.size == 0) return;
  Belief belief = prior == Prior::botorch ? Belief{-5, 1, 1e-4, 1e100, std::exp(-5)}
                                          : Belief{-3, 4, 1e-10, 10, 0.1};
  const Vector known = take_rows(data.noise, measured_rows(data.noise));
  const double typical = known.size() > 0 ? median(known) : 0;
  if (typical > 0) {
    belief.start = std::clamp(2 * typical, belief.lower, belief.upper);
    belief.centre = std::log(belief.start);
    belief.sd = 1.5;
  }
  if (prior != Prior::botorch && least.size == 0)
    belief.lower = std::max(belief.lower, data.rounding);
  belief.start = std::max(belief.start, belief.lower);
  unknowns.push_back({variance.start, belief});
  // Finer cosines are smaller, and the inputs share what the noise may vary by.
  int inputs = 0;
  for (const NoiseTerm& term : terms) inputs += term.order == 1 && data.varies(term.input) ? 1 : 0;
  for (int k = 0; k < shape.size; ++k) {
    const auto [j, order] = terms[k];
    if (!data.varies(j)) continue;
    const double sd = (data.factor[j] ? 1.5 : 2.5 / order) / std::sqrt(std::max(inputs, 1));
    unknowns.push_back({shape.start + k, {0, sd, -12, 12, 0, 0, Coordinate::plain}});
  }
}

void Noise::convert(Vector& theta, const Units& units) const {
  for (const Block& block : {variance, least}) block.of(theta) *= units.scale * units.scale;
}

NearbyNoise::NearbyNoise(const Data& data, Vector variances)
    : variances_(std::move(variances)),
      stretch_(stretches(data, variances_)),
      origin_(data.x.row(0)),
      cap_(data.caps().cwiseProduct(stretch_.cwiseAbs2())),
      points_((data.x.rowwise() - origin_.transpose()) * stretch_.asDiagonal()),
      tree_(points_, cap_, variances_),
      total_(std::pow(standard_deviation(data.y), 2)) {}

// A mean over the nearest rows and their ties, by inverse distance.
double NearbyNoise::at(const Vector& x) const {
  if (x.hasNaN()) return kNaN;
  const Vector point = (x - origin_).cwiseProduct(stretch_).cwiseMin(1e100).cwiseMax(-1e100);
  Neighbours::Search search(tree_);
  Rows near;
  search.find(point, {3 * kNeighbours}, near);
  const double usual = median(take_rows(variances_, near));
  near.clear();
  const double reach = search.find(point, {kNeighbours}, near) * (1 + 1e-9) + 1e-300;
  search.find(point, {kMostTies, INT_MAX, -1, reach}, near);
  std::sort(near.begin(), near.end());
  near.erase(std::unique(near.begin(), near.end()), near.end());
  const Vector cap = (cap_.array() > 0).select(cap_, kInfinity);
  const Vector own = take_rows(variances_, near);
  const double most = std::max(total_, kSwitchedOff * usual);
  Vector share(length(near));
  for (int i = 0; i < length(near); ++i) {
    const Vector gaps = points_.row(near[i]).transpose() - point;
    const double square = gaps.cwiseAbs2().cwiseMin(cap).sum();
    share[i] = own[i] > most && square > 0 ? 0 : 1 / std::sqrt(1e-24 + square);
  }
  return share.sum() > 0 ? share.dot(own) / share.sum() : usual;
}

}  // namespace gpcv
