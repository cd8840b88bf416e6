#include "panels.h"

#include <algorithm>

namespace gpcv {
namespace {

constexpr std::size_t kAlignment = 64;

// Calls visit(element, i, j) for every element of a full matrix.
template <class Visit>
void for_elements(const simd::View& view, Visit visit) {
  for (int p = 0, top = 0; top < view.rows; ++p, top += view.width) {
    const int height = std::min(view.width, view.rows - top);
    for (int r = 0; r < height; ++r) {
      double* row = view.at(p, 0) + r;
      for (std::ptrdiff_t j = 0; j < view.cols; ++j) visit(row[j * view.width], top + r, j);
    }
  }
}

}  // namespace

void Panels::resize(int rows, int cols, Shape shape) {
  const std::size_t height = padded(rows);
  size_ = shape == Shape::full ? height * padded(cols) : height * (height + view_.width) / 2;
  if (size_ > capacity_ || !buffer_) {
    std::size_t space = size_ * sizeof(double) + kAlignment;
    capacity_ = 0;
    buffer_.reset();
    buffer_.reset(new double[space / sizeof(double)]);
    capacity_ = size_;
    void* start = buffer_.get();
    view_.data = static_cast<double*>(std::align(kAlignment, size_ * sizeof(double), start, space));
  }
  view_ = {view_.data, shape, view_.width, rows, cols, padded(cols), 0};
}

void Panels::set_zero() { std::fill_n(view_.data, size_, 0.0); }

void Panels::assign(const Matrix& from) {
  resize(static_cast<int>(from.rows()), static_cast<int>(from.cols()));
  set_zero();
  for_elements(view_, [&](double& to, auto i, auto j) { to = from(i, j); });
}

void Panels::assign_transposed(const Matrix& from) {
  resize(static_cast<int>(from.cols()), static_cast<int>(from.rows()));
  set_zero();
  for_elements(view_, [&](double& to, auto i, auto j) { to = from(j, i); });
}

Matrix Panels::matrix() const {
  Matrix out(rows(), cols());
  for_elements(view_, [&](double from, auto i, auto j) { out(i, j) = from; });
  return out;
}

Matrix Panels::transposed() const {
  Matrix out(cols(), rows());
  for_elements(view_, [&](double from, auto i, auto j) { out(j, i) = from; });
  return out;
}

void Panels::scale_columns(const Vector& scale) {
  for_elements(view_, [&](double& element, auto, auto j) { element *= scale[j]; });
}

void Panels::assign_rows(const Panels& from, const Rows& rows) {
  resize(length(rows), from.cols());
  set_zero();
  const int width = view_.width;
  for (int i = 0; i < length(rows); ++i) {
    const double* in = from.view_.at(rows[i] / width, 0) + rows[i] % width;
    double* out = &(*this)(i, 0);
    const int first = from.view_.shape == Shape::upper ? rows[i] : 0;
    for (std::ptrdiff_t j = first; j < cols(); ++j) out[j * width] = in[j * width];
  }
}

}  // namespace gpcv
