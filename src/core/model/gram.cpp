#include "gram.h"

namespace gpcv {
namespace {

// Entries of all the factors' matrices together: 10 GB of them.
constexpr double kMostEntries = 1.25e9;

}  // namespace

// Each slope ends up multiplied by the other factors of its term.
struct Gram::Piece {
  Features features;
  Panels points, partners;
  Panels value;  // and in the end the slope of its share
  Panels slope, shape_slope;
  Panels weight_slope;  // of its term, if it is the first factor there

  explicit Piece(const Context& c)
      : points(c), partners(c), value(c), slope(c), shape_slope(c), weight_slope(c) {}
};

// Row sums against each slope that a parameter needs.
class Gram::Sums {
 public:
  explicit Sums(const Gram& gram) : gram_(gram) {
    const Covariance& covariance = *gram.covariance_;
    for (int f = 0; f < length(covariance.factors); ++f) {
      const Placed& placed = covariance.factors[f];
      const Piece& piece = *gram.pieces_[f];
      const simd::Pairs pairs = gram.pairs(f, true);
      const simd::Pairs plain{pairs.left, pairs.right, 0, nullptr};
      add_part(piece.slope, pairs, &piece.features.contributions, -1);
      if (placed.shape >= 0) add_part(piece.shape_slope, plain, nullptr, placed.shape);
      if (placed.share >= 0) add_part(piece.value, plain, nullptr, placed.share);
      if (f > 0 && placed.term != covariance.factors[f - 1].term) {
        add_part(piece.weight_slope, plain, nullptr, covariance.weight.start + placed.term - 1);
      }
    }
  }

  template <class Contract, class Weight>
  void add(Contract contract, const Weight& weights, Tile tile) {
    for (const auto& part : parts_) {
      contract(part->sums.view(), part->slope, weights, part->pairs, tile);
    }
  }

  Matrix by_parameter() const {
    Matrix out = Matrix::Zero(parts_[0]->sums.rows(), gram_.covariance_->size());
    for (const auto& part : parts_) {
      const Matrix sums = part->sums.matrix();
      if (!part->contributions) {
        out.col(part->slot) = sums.col(0);
        continue;
      }
      for (const Contribution& c : *part->contributions) {
        out.col(c.slot) += c.times * sums.col(c.column);
      }
    }
    return out;
  }

 private:
  struct Part {
    View slope;
    simd::Pairs pairs{};
    const std::vector<Contribution>* contributions = nullptr;  // or else the plain sum is `slot`'s
    int slot = -1;
    Panels sums;

    explicit Part(const Context& context) : sums(context) {}
  };

  void add_part(const Panels& slope, const simd::Pairs& pairs,
                const std::vector<Contribution>* contributions, int slot) {
    Part& part = *parts_.emplace_back(std::make_unique<Part>(gram_.context_));
    part.slope = slope.view();
    part.pairs = pairs;
    part.contributions = contributions;
    part.slot = slot;
    part.sums.resize(pairs.left.rows, pairs.inputs + 1);
    part.sums.set_zero();
  }

  const Gram& gram_;
  std::vector<std::unique_ptr<Part>> parts_;
};

Gram::Gram(const Context& context) : context_(context), scratch_(context) {}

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

// A lone factor writes straight into the result.
bool Gram::is_fused() const {
  const Placed& first = covariance_->factors[0];
  return covariance_->factors.size() == 1 && first.share < 0 && first.factor->map != Map::linear;
}

void Gram::place(const MatrixRef& x, int columns, Shape shape, bool derivatives) {
  const std::vector<Placed>& factors = covariance_->factors;
  while (pieces_.size() < factors.size()) pieces_.push_back(std::make_unique<Piece>(context_));
  ingredients_.clear();
  const auto sized = [&](bool needed, Panels& panels) {
    if (needed) panels.resize(static_cast<int>(x.rows()), columns, shape);
    return needed ? panels.view() : View{};
  };
  for (int f = 0; f < length(factors); ++f) {
    const Placed& placed = factors[f];
    Piece& piece = *pieces_[f];
    map_rows(piece.features, *covariance_, placed, *theta_, *data_, x, derivatives);
    piece.points.assign(piece.features.points);
    const bool linear = placed.factor->map == Map::linear;
    if (linear) piece.partners.assign(piece.features.partners);
    const bool opens_term = f > 0 && placed.term != factors[f - 1].term;
    ingredients_.push_back({sized(!is_fused(), piece.value), sized(derivatives, piece.slope),
                            sized(derivatives && placed.shape >= 0, piece.shape_slope),
                            sized(derivatives && opens_term, piece.weight_slope),
                            placed.share >= 0 ? (*theta_)[placed.share] : 1, placed.share >= 0,
                            linear});
  }
}

simd::Pairs Gram::pairs(int f, bool derivatives) const {
  const Piece& own = *pieces_[f];
  const Piece& other = *training_->pieces_[f];
  const Panels& right = ingredients_[f].linear ? other.partners : other.points;
  return {own.points.view(), right.view(), derivatives ? own.points.cols() : own.features.depth,
          own.features.cap.data()};
}

void Gram::correlate(int f, const View& value, Tile tile) const {
  const Placed& placed = covariance_->factors[f];
  const simd::Ingredient& own = ingredients_[f];
  const simd::Pairs points = pairs(f, false);
  if (own.linear) {
    context_.ops->multiply(value, points.left, points.right, tile, points.inputs, Update::assign);
    return;
  }
  const double shape = placed.shape >= 0 ? (*theta_)[placed.shape] : 0;
  context_.ops->correlate({placed.factor->profile, shape, value, own.slope, own.shape_slope},
                          points, tile);
}

double Gram::weight_of(int term) const {
  return term == 0 ? 1 : (*theta_)[covariance_->weight.start + term - 1];
}

void Gram::fill(const View& value, Tile tile) const {
  if (is_fused()) return correlate(0, value, tile);
  for (int f = 0; f < length(ingredients_); ++f) correlate(f, ingredients_[f].value, tile);
  const simd::Ingredient* first = ingredients_.data();
  const auto& terms = covariance_->kernel->terms;
  for (int t = 0; t < length(terms); first += length(terms[t++])) {
    context_.ops->compose({value, first, length(terms[t]), weight_of(t), t > 0}, tile);
  }
}

Vector Gram::own_variance() const {
  const int rows = pieces_[0]->points.rows();
  Matrix terms = Matrix::Ones(rows, length(covariance_->kernel->terms));
  for (int f = 0; f < length(ingredients_); ++f) {
    if (!ingredients_[f].linear) continue;
    const Features& features = pieces_[f]->features;
    terms.col(covariance_->factors[f].term).array() *=
        features.points.leftCols(features.depth).rowwise().squaredNorm().array();
  }
  for (int t = 1; t < terms.cols(); ++t) terms.col(0) += weight_of(t) * terms.col(t);
  return terms.col(0);
}

Vector Gram::contract(const TileFill& weights) {
  const View& whole = ingredients_[0].slope;
  scratch_.resize(whole.rows, simd::kTileRows);
  Sums sums(*this);
  for_tiles(context_, whole, [&](Tile tile) {
    const View block = whole.tile_in(scratch_.view().at(tile.p0, 0), tile);
    weights(block, tile);
    sums.add(context_.ops->contract_matrix, block, tile);
  });
  return sums.by_parameter().colwise().sum().transpose();
}

Matrix Gram::slopes_times(const Vector& a) const {
  View whole = ingredients_[0].slope;
  Vector padded = Vector::Zero(whole.stride);
  padded.head(a.size()) = a;
  whole.shape = Shape::full;
  Sums sums(*this);
  for_tiles(context_, whole,
            [&](Tile tile) { sums.add(context_.ops->contract_vector, padded.data(), tile); });
  return sums.by_parameter();
}

}  // namespace gpcv
