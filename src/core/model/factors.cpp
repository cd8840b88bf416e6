#include "factors.h"

namespace gpcv {

// A lone factor writes straight into the result.
bool Factors::is_fused() const {
  const Placed& first = covariance_->factors[0];
  return covariance_->factors.size() == 1 && first.share < 0 && first.factor->map != Map::linear;
}

void Factors::place(const Covariance& covariance, const Vector& theta, int rows, int columns,
                    Shape shape, bool derivatives) {
  covariance_ = &covariance;
  theta_ = &theta;
  const std::vector<Placed>& factors = covariance.factors;
  while (pieces_.size() < factors.size()) pieces_.push_back(std::make_unique<Piece>(context_));
  ingredients_.clear();
  const auto sized = [&](bool needed, Panels& panels) {
    if (needed) panels.resize(rows, columns, shape);
    return needed ? panels.view() : View{};
  };
  for (int f = 0; f < length(factors); ++f) {
    const Placed& placed = factors[f];
    Piece& piece = *pieces_[f];
    const bool opens_term = f > 0 && placed.term != factors[f - 1].term;
    ingredients_.push_back({sized(!is_fused(), piece.value), sized(derivatives, piece.slope),
                            sized(derivatives && placed.shape >= 0, piece.shape_slope),
                            sized(derivatives && opens_term, piece.weight_slope),
                            placed.share >= 0 ? theta[placed.share] : 1, placed.share >= 0,
                            placed.factor->map == Map::linear});
  }
}

void Factors::fill(const View& value, Tile tile,
                   Callback<int, const simd::Correlation&> correlate) const {
  for (int f = 0; f < length(ingredients_); ++f) {
    const Placed& placed = covariance_->factors[f];
    const simd::Ingredient& own = ingredients_[f];
    correlate(f, {placed.factor->profile, placed.shape >= 0 ? (*theta_)[placed.shape] : 0,
                  is_fused() ? value : own.value, own.slope, own.shape_slope});
  }
  if (is_fused()) return;
  const simd::Ingredient* first = ingredients_.data();
  const auto& terms = covariance_->kernel->terms;
  for (int t = 0; t < length(terms); first += length(terms[t++])) {
    const double weight = covariance_->weight_of(*theta_, t);
    context_.ops->compose({value, first, length(terms[t]), weight, t > 0}, tile);
  }
}

std::vector<Slope> Factors::slopes() const {
  std::vector<Slope> out;
  for (int f = 0; f < length(ingredients_); ++f) {
    const Placed& placed = covariance_->factors[f];
    const simd::Ingredient& own = ingredients_[f];
    out.push_back({own.slope, f, -1});
    if (placed.shape >= 0) out.push_back({own.shape_slope, f, placed.shape});
    if (placed.share >= 0) out.push_back({own.value, f, placed.share});
    if (own.weight_slope.data) {
      out.push_back({own.weight_slope, f, covariance_->weight.start + placed.term - 1});
    }
  }
  return out;
}

}  // namespace gpcv
