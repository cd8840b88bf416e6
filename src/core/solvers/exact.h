// The exact solver: one dense Cholesky factor.
//
// With an integrated trend F, "the precision" is
// Q = K^-1 - K^-1 F (F' K^-1 F)^-1 F' K^-1 = U U' - B B'.
#pragma once

#include "core/model/gram.h"
#include "whitening.h"

namespace gpcv {

struct Precision {
  Panels root;      // U
  Matrix trend;     // B
  Vector weights;   // a = Q (y - mean)
  Vector diagonal;  // of Q; 0 where the other rows cannot determine the trend
};

class Exact final : public Whitening {
 public:
  Exact(const Context& context, const Data& data, const Trend& trend);

  // exact.cpp
  Vector shares() const override { return Vector::Constant(size(), 1.0 * freedom() / size()); }
  Loo loo() override;

  // exact_gradient.cpp
  double value(Objective objective) override;
  Adjoint gradient(Objective objective) override;
  Matrix information() override;

  // exact_predict.cpp
  std::unique_ptr<Predictor> predictor(const Uncertainty& uncertainty) override;
  Matrix simulate(const Matrix& normals) override;
  Matrix simulate_repeats(const Matrix& normals) override;

  // exact_held_out.cpp
  Moments held_out(const std::vector<Held>& folds, int places, const Matrix& responses) override;
  Matrix residual_covariance(const std::vector<Held>& folds, int places) override;

 private:
  struct Weights;
  class Kriging;

  bool factorise(bool derivatives) override;
  Matrix solve(const Matrix& columns) override { return cholesky_.solve(columns); }
  int terms() const override { return data_.rows(); }
  void forget() override { weighted_ = inverted_ = false; }

  Matrix times_precision(const Matrix& columns);
  const Precision& precision();  // computed on first use
  const Vector& weights();       // a, without the precision if that has not been needed

  Adjoint adjoint(const Weights& weights, const Vector& mean_slope);
  Adjoint marginal_gradient();
  Adjoint loo_gradient();
  Matrix white_sensitivities();  // L^-1 V, where V_j = (dK/dtheta_j) a

  Gram gram_;
  Cholesky cholesky_;
  Precision precision_;
  bool weighted_ = false;
  bool inverted_ = false;
};

}  // namespace gpcv
