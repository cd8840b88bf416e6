// Storage in the layout that the hot loops read (simd::View).
#pragma once

#include <memory>

#include "matrix.h"
#include "parallel.h"

namespace gpcv {

using simd::Shape;
using simd::Tile;
using simd::Update;
using simd::View;

class Panels {
 public:
  explicit Panels(const Context& context) { view_.width = context.ops->width; }
  Panels(const Panels&) = delete;
  Panels& operator=(const Panels&) = delete;

  // Leaves the contents undefined, and allocates only to grow.
  void resize(int rows, int cols, Shape shape = Shape::full);
  void set_zero();
  void release();  // the memory

  // Copies in or out. Padding is zero.
  void assign(const Matrix& from);
  void assign_transposed(const Matrix& from);
  Matrix matrix() const;
  Matrix transposed() const;

  // Takes some rows of a full or upper matrix.
  void assign_rows(const Panels& from, const Rows& rows);

  void scale_columns(const Vector& scale);

  double& operator()(int i, int j) { return view_.at(i / view_.width, j)[i % view_.width]; }
  const View& view() const { return view_; }
  int rows() const { return view_.rows; }
  int cols() const { return view_.cols; }
  int padded(int size) const { return (size + view_.width - 1) / view_.width * view_.width; }

 private:
  static constexpr std::size_t kSmall = 256;

  View view_;
  std::unique_ptr<double[]> buffer_;
  alignas(64) double small_[kSmall];  // spares thin matrices of few rows an allocation
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace gpcv
