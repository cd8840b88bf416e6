#include "panels.h"

#include <algorithm>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace gpcv {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kHugePage = std::size_t{1} << 21;

// Aligns a new buffer. A large one asks for huge pages, which spare most page faults.
double* allocate(std::unique_ptr<double[]>& buffer, std::size_t bytes) {
  const std::size_t alignment = bytes > 2 * kHugePage ? kHugePage : kCacheLine;
  std::size_t space = bytes + alignment;
  buffer.reset();
  buffer.reset(new double[space / sizeof(double)]);
  void* start = buffer.get();
  std::align(alignment, bytes, start, space);
#ifdef MADV_HUGEPAGE
  if (alignment == kHugePage) madvise(start, bytes, MADV_HUGEPAGE);
#endif
  return static_cast<double*>(start);
}

// Calls visit(element, i, j) for every element of a full matrix. The longer side is the inner loop.
template <class Visit>
void for_elements(const View& view, Visit visit) {
  const std::ptrdiff_t width = view.width;
  const std::ptrdiff_t step = view.stride * width;
  if (view.rows > view.cols) {
    for (std::ptrdiff_t j = 0; j < view.cols; ++j) {
      for (std::ptrdiff_t r = 0; r < width; ++r) {
        double* element = view.data + j * width + r;
        for (std::ptrdiff_t i = r; i < view.rows; i += width, element += step)
          visit(*element, i, j);
      }
    }
    return;
  }
  for (std::ptrdiff_t i = 0; i < view.rows; ++i) {
    double* row = view.data + i / width * step + i % width;
    for (std::ptrdiff_t j = 0; j < view.cols; ++j) visit(row[j * width], i, j);
  }
}

}  // namespace

void Panels::resize(int rows, int cols, Shape shape) {
  const std::size_t height = padded(rows);
  size_ = shape == Shape::full ? height * padded(cols) : height * (height + view_.width) / 2;
  if (size_ <= kSmall && !buffer_) {
    view_.data = small_;
  } else if (size_ > capacity_) {
    view_.data = allocate(buffer_, size_ * sizeof(double));
    capacity_ = size_;
  }
  view_ = {view_.data, shape, view_.width, rows, cols, padded(cols), 0};
}

void Panels::release() {
  buffer_.reset();
  capacity_ = 0;
  resize(0, 0);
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
