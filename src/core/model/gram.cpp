#include "gram.h"

namespace gpcv {

// Row sums against the slopes, for the length-scales and for the shape.
class Gram::Sums {
 public:
  explicit Sums(const Gram& gram)
      : gram_(gram), pairs_(gram.pairs()), inputs_(gram.context_), shape_(gram.context_) {
    inputs_.resize(pairs_.left.rows, pairs_.inputs + 1);
    inputs_.set_zero();
    if (!has_shape()) return;
    shape_.resize(pairs_.left.rows, 1);
    shape_.set_zero();
  }

  template <class Contract, class Weight>
  void add(Contract contract, const Weight& weights, Tile tile) {
    contract(inputs_.view(), gram_.slope_.view(), weights, pairs_, tile);
    if (!has_shape()) return;
    contract(shape_.view(), gram_.shape_slope_.view(), weights,
             {pairs_.left, pairs_.right, 0, nullptr}, tile);
  }

  Matrix by_parameter() const {
    const Covariance& covariance = *gram_.covariance_;
    Matrix out = inputs_.matrix();
    out.conservativeResize(Eigen::NoChange, covariance.size());
    out.col(covariance.scale.start).setZero();
    if (has_shape()) out.col(covariance.shape.start) = shape_.matrix();
    return out;
  }

 private:
  bool has_shape() const { return gram_.covariance_->shape.size > 0; }

  const Gram& gram_;
  simd::Pairs pairs_;
  Panels inputs_, shape_;
};

Gram::Gram(const Context& context)
    : context_(context),
      points_(context),
      slope_(context),
      shape_slope_(context),
      scratch_(context) {}

void Gram::set(const Covariance& covariance, const Vector& theta, const Data& data,
               bool derivatives) {
  covariance_ = &covariance;
  data_ = &data;
  lengthscale_ = covariance.lengthscale.of(theta);
  shape_ = covariance.shape.of(theta).sum();
  cap_.resize(data.inputs());
  for (int j = 0; j < data.inputs(); ++j) {
    cap_[j] = data.factor[j] ? 1 / (lengthscale_[j] * lengthscale_[j]) : 0;
  }
  place(data.x, data.rows(), Shape::lower, derivatives);
}

void Gram::set(const Gram& training, const MatrixRef& x, bool derivatives) {
  covariance_ = training.covariance_;
  training_ = &training;
  place(x, training.points_.rows(), Shape::full, derivatives);
}

void Gram::place(const MatrixRef& x, int columns, Shape shape, bool derivatives) {
  Matrix scaled(x.rows(), x.cols());
  for (int j = 0; j < x.cols(); ++j) {
    scaled.col(j) =
        (x.col(j).array() - training_->data_->x(0, j)) * (1 / training_->lengthscale_[j]);
  }
  points_.assign(scaled);
  if (!derivatives) return;
  slope_.resize(points_.rows(), columns, shape);
  if (covariance_->shape.size > 0) shape_slope_.resize(points_.rows(), columns, shape);
}

simd::Pairs Gram::pairs() const {
  return {points_.view(), training_->points_.view(), points_.cols(), training_->cap_.data()};
}

void Gram::fill(const View& value, Tile tile) const {
  context_.ops->correlate(
      {covariance_->profile, training_->shape_, value, slope_.view(), shape_slope_.view()}, pairs(),
      tile);
}

Vector Gram::contract(const TileFill& weights) {
  scratch_.resize(points_.rows(), simd::kTileRows);
  Sums sums(*this);
  for_tiles(context_, slope_.view(), [&](Tile tile) {
    const View block = slope_.view().tile_in(scratch_.view().at(tile.p0, 0), tile);
    weights(block, tile);
    sums.add(context_.ops->contract_matrix, block, tile);
  });
  return sums.by_parameter().colwise().sum().transpose();
}

Matrix Gram::slopes_times(const Vector& a) const {
  Vector padded = Vector::Zero(slope_.view().stride);
  padded.head(a.size()) = a;
  View whole = slope_.view();
  whole.shape = Shape::full;
  Sums sums(*this);
  for_tiles(context_, whole,
            [&](Tile tile) { sums.add(context_.ops->contract_vector, padded.data(), tile); });
  return sums.by_parameter();
}

}  // namespace gpcv
