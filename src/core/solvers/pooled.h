// Replicates as one row: their weighted mean, whose noise is that much less. What is left of them
// is independent of everything else, so nothing is lost.
#pragma once

#include <functional>

#include "solver.h"

namespace gpcv {

// A setting for each row, numbered from 0; or none, if there are too few replicates to gain by, or
// their weights would move with the parameters and no row is an interval. Batches of trials are
// always pooled.
Rows worth_pooling(const Data& data, const Model& model);

class Pooled final : public Solver {
 public:
  using Maker = std::function<std::unique_ptr<Solver>(const Data&)>;
  Pooled(const Data& data, Rows setting, Maker make);

  bool try_condition(const Model& model, const Vector& theta, bool derivatives) override;
  bool is_at(const Model& model, const Vector& theta) const override {
    return inner_->is_at(model, theta);
  }
  void rescale(double factor) override;
  const Context& context() const override { return inner_->context(); }
  const Data& data() const override { return given_; }
  void respond(const Responses& responses) override;
  const Data& responded() const override { return data_; }
  int size() const override { return inner_->size(); }
  Vector shares() const override;
  int freedom() const override { return inner_->freedom() + data_.rows() - means_.rows(); }
  double misfit() const override { return inner_->misfit() + within(data_.y).squaredNorm(); }
  Vector fitted_theta() const override { return inner_->fitted_theta(); }
  double value(Objective objective) override;
  Adjoint gradient(Objective objective) override;
  Matrix information() override;
  Matrix whiten(const Matrix& columns) override;
  Loo loo() override;
  Vector residuals() override { return take_rows(inner_->residuals(), setting_); }
  std::unique_ptr<Predictor> predictor(const Uncertainty& uncertainty) override {
    return inner_->predictor(uncertainty);
  }
  Moments held_out(const std::vector<Held>& folds, int places, const Matrix& responses) override;
  Matrix simulate(const Matrix& normals) override { return draw(normals, &Solver::simulate); }
  Matrix simulate_repeats(const Matrix& normals) override {
    return draw(normals, &Solver::simulate_repeats);
  }

 private:
  bool reweighs() const { return data_.extra.size() > 0 || data_.has_batches(); }
  void weigh(const Vector& inferred);
  Matrix sums(const Matrix& columns) const;  // over each setting
  Matrix means(const Matrix& columns) const { return sums(weight_.asDiagonal() * columns); }
  Matrix within(const Matrix& columns) const;  // gaps from those means, over the noise's sd
  Matrix draw(const Matrix& normals, Matrix (Solver::*of_means)(const Matrix&));
  Moments each_row(const Moments& settings, const Matrix& responses) const;
  Moments whole_settings(const std::vector<Held>& folds, int places, const Matrix& responses);

  const Data& given_;
  Data data_;
  Rows setting_;
  Vector weight_;  // of each row in its setting's mean
  Vector sizes_;   // of the settings
  Data means_;
  Maker make_;
  std::unique_ptr<Solver> inner_;
  const Model* model_ = nullptr;
  Vector theta_;
  Vector noise_;       // each row's own
  double shared_ = 0;  // and that of its batch
  double trend_constant_ = kNaN;
};

}  // namespace gpcv
