#include "gram.h"

namespace gpcv {
namespace {

// Entries of all the factors' matrices together: 10 GB of them.
constexpr double kMostEntries = 1.25e9;

}  // namespace

struct Gram::Piece {
  Features features;
  Panels points, partners;

  explicit Piece(const Context& c) : points(c), partners(c) {}
};

// Row sums against each slope that a parameter needs.
class Gram::Sums {
 public:
  explicit Sums(const Gram& gram) : gram_(gram) {
    for (const Slope& slope : gram.factors_.slopes()) {
      Part& part = *parts_.emplace_back(std::make_unique<Part>(gram.context_));
      part.slope = slope;
      part.pairs = gram.pairs(slope.factor, true);
      if (slope.slot >= 0) part.pairs.inputs = 0;
      part.sums.resize(part.pairs.left.rows, part.pairs.inputs + 1);
      part.sums.set_zero();
    }
  }

  const View& shape() const { return parts_[0]->slope.values; }

  template <class Contract, class Weight>
  void add(Contract contract, const Weight& weights, Tile tile) {
    for (const auto& part : parts_) {
      contract(part->sums.view(), part->slope.values, weights, part->pairs, tile);
    }
  }

  Matrix by_parameter() const {
    Matrix out = Matrix::Zero(parts_[0]->sums.rows(), gram_.covariance_->size());
    for (const auto& part : parts_) {
      gram_.pieces_[part->slope.factor]->features.add_sums(out, part->sums.matrix(),
                                                           part->slope.slot);
    }
    return out;
  }

 private:
  struct Part {
    Slope slope{};
    simd::Pairs pairs{};
    Panels sums;

    explicit Part(const Context& context) : sums(context) {}
  };

  const Gram& gram_;
  std::vector<std::unique_ptr<Part>> parts_;
};

Gram::Gram(const Context& context) : context_(context), factors_(context), scratch_(context) {}

Gram::~Gram() = default;

void Gram::set(const Covariance& covariance, const Vector& theta, const Data& data,
               bool derivatives) {
  covariance_ = &covariance;
  theta_ = &theta;
  data_ = &data;
  const double entries = static_cast<double>(data.rows()) * data.rows();
  if (entries * length(covariance.factors) > kMostEntries) {
    throw FitError("this kernel has too many factors for so many rows, and would need over 10 GB");
  }
  place(data.x, data.rows(), Shape::lower, derivatives);
}

void Gram::set(const Gram& training, const MatrixRef& x, bool derivatives) {
  covariance_ = training.covariance_;
  theta_ = training.theta_;
  data_ = training.data_;
  training_ = &training;
  place(x, data_->rows(), Shape::full, derivatives);
}

void Gram::place(const MatrixRef& x, int columns, Shape shape, bool derivatives) {
  const std::vector<Placed>& factors = covariance_->factors;
  while (pieces_.size() < factors.size()) pieces_.push_back(std::make_unique<Piece>(context_));
  for (int f = 0; f < length(factors); ++f) {
    Piece& piece = *pieces_[f];
    map_rows(piece.features, *covariance_, factors[f], *theta_, *data_, x, derivatives);
    piece.points.assign(piece.features.points);
    if (piece.features.is_linear()) piece.partners.assign(piece.features.partners);
  }
  factors_.place(*covariance_, *theta_, static_cast<int>(x.rows()), columns, shape, derivatives);
}

void Gram::release_slopes() {
  factors_.release();
  scratch_.release();
}

simd::Pairs Gram::pairs(int f, bool derivatives) const {
  const Piece& own = *pieces_[f];
  const Piece& other = *training_->pieces_[f];
  const Panels& right = own.features.is_linear() ? other.partners : other.points;
  return {own.points.view(), right.view(), derivatives ? own.points.cols() : own.features.depth,
          own.features.cap.data()};
}

void Gram::fill(const View& value, Tile tile) const {
  factors_.fill(value, tile, [&](int f, const simd::Correlation& out) {
    const simd::Pairs points = pairs(f, false);
    if (!pieces_[f]->features.is_linear()) return context_.ops->correlate(out, points, tile);
    context_.ops->multiply(out.value, points.left, points.right, tile, points.inputs,
                           Update::assign);
  });
}

Vector Gram::own_variance() const {
  const int rows = pieces_[0]->points.rows();
  Matrix terms = Matrix::Ones(rows, length(covariance_->kernel->terms));
  for (int f = 0; f < length(covariance_->factors); ++f) {
    const Features& features = pieces_[f]->features;
    if (!features.is_linear()) continue;
    terms.col(covariance_->factors[f].term).array() *=
        features.points.leftCols(features.depth).rowwise().squaredNorm().array();
  }
  for (int t = 1; t < terms.cols(); ++t)
    terms.col(0) += covariance_->weight_of(*theta_, t) * terms.col(t);
  return terms.col(0);
}

Vector Gram::contract(const TileFill& weights) {
  Sums sums(*this);
  const View& whole = sums.shape();
  scratch_.resize(whole.rows, simd::kTileRows);
  for_tiles(context_, whole, [&](Tile tile) {
    const View block = whole.tile_in(scratch_.view().at(tile.p0, 0), tile);
    weights(block, tile);
    sums.add(context_.ops->contract_matrix, block, tile);
  });
  return sums.by_parameter().colwise().sum().transpose();
}

Matrix Gram::slopes_times(const Vector& a) const {
  Sums sums(*this);
  View whole = sums.shape();
  Vector padded = Vector::Zero(whole.stride);
  padded.head(a.size()) = a;
  whole.shape = Shape::full;
  for_tiles(context_, whole,
            [&](Tile tile) { sums.add(context_.ops->contract_vector, padded.data(), tile); });
  return sums.by_parameter();
}

}  // namespace gpcv
