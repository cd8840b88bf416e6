#include "pattern.h"

#include <algorithm>
#include <cmath>

namespace gpcv {
namespace {

constexpr double kRowsPerCell = 2.2;  // at the least

Rows cells_along(const Vector& values, int count) {
  const Vector places = (ranks(values).array() - 0.5) * count / length(values);
  return {places.data(), places.data() + places.size()};
}

// Halves every cell along each input in turn.
Rows cells_in_space(const Matrix& x, const Rows& inputs, int count) {
  Rows cell(x.rows());
  for (int size = 1, turn = 0; size < count; size *= 2, ++turn) {
    std::vector<Rows> members(size);
    for (int i = 0; i < length(cell); ++i) members[cell[i]].push_back(i);
    const Vector values = x.col(inputs[turn % length(inputs)]);
    for (const Rows& rows : members) {
      const Rows half = cells_along(take_rows(values, rows), 2);
      for (int i = 0; i < length(rows); ++i) cell[rows[i]] = 2 * cell[rows[i]] + half[i];
    }
  }
  return cell;
}

// `terms` explain this share of the variance of n values. The score is Paulson's, for their F.
Pattern judged(double explained, double terms, int n, int along) {
  const double rest = n - 1 - terms;
  if (terms < 1 || rest < 3) return {};
  const double left = std::max(1 - explained, 1e-12) / rest;
  const double root = std::cbrt(explained / terms / left);
  const double a = 2 / (9 * terms);
  const double b = 2 / (9 * rest);
  return {((1 - b) * root - 1 + a) / std::sqrt(a + b * root * root), 1 - left * (n - 1), along};
}

Vector in_pairs(const Vector& values) {
  return Eigen::Map<const Matrix>(values.data(), 2, values.size() / 2).colwise().sum();
}

}  // namespace

PatternSearch::PatternSearch(const Data& data, const Directions& directions)
    : inputs_(data.inputs()) {
  int count = 2;
  while (2 * count * kRowsPerCell <= data.rows()) count *= 2;
  for (int j = 0; j < inputs_; ++j) {
    if (!data.varies(j)) continue;
    const Vector values = data.x.col(j);
    if (data.factor[j]) {
      const int levels = static_cast<int>(values.maxCoeff()) + 1;
      add(j, {values.data(), values.data() + values.size()}, levels, false, false);
    } else {
      add(j, cells_along(values, count), count, true, true);
    }
  }
  if (directions.order.size() > 0) {
    add(inputs_, cells_along(directions.order, count), count, true, false);
    turn_ = (ranks(directions.order).array() - (data.rows() + 1) / 2.0).matrix().normalized();
  }
  if (!directions.space.empty()) {
    add(inputs_ + 1, cells_in_space(data.x, directions.space, count), count, true, false);
  }
}

void PatternSearch::add(int along, Rows cell, int count, bool nested, bool in_line) {
  Vector rows = Vector::Zero(count);
  for (const int id : cell) rows[id] += 1;
  all_.push_back({along, std::move(cell), std::move(rows), nested, in_line});
}

Pattern PatternSearch::strongest(const Vector& standardised) const {
  const int n = length(standardised);
  Pattern best;
  const auto consider = [&](const Pattern& one) {
    if (one.along >= 0 && !(one.score <= best.score + 1e-9)) best = one;
  };
  for (const Cells& cells : all_) {
    Vector rows = cells.rows;
    Vector sums = Vector::Zero(rows.size());
    for (int i = 0; i < n; ++i) sums[cells.cell[i]] += standardised[i];
    if (cells.in_line) {
      Vector place = Vector::LinSpaced(rows.size(), 0, 1);
      place.array() -= place.dot(rows) / n;
      const double explained = std::pow(place.dot(sums), 2) / place.cwiseAbs2().dot(rows) / (n - 1);
      if (std::isfinite(explained)) consider(judged(explained, 1, n, cells.along));
    }
    while (rows.size() > 1) {
      const double explained = (sums.array().square() / rows.array().max(1)).sum() / (n - 1);
      const auto used = static_cast<double>((rows.array() > 0).count());
      consider(judged(explained, used - 1, n, cells.along));
      if (!cells.nested) break;
      rows = in_pairs(rows);
      sums = in_pairs(sums);
    }
  }
  return best;
}

Pattern PatternSearch::drift(const Vector& standardised) const {
  const int n = length(turn_);
  return n > 0 ? judged(std::pow(turn_.dot(standardised), 2) / (n - 1), 1, n, inputs_) : Pattern();
}

}  // namespace gpcv
