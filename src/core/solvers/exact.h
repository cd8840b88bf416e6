// The exact solver: one dense Cholesky factor.
//
// Everything is held in signal units: the covariance is divided by the output scale, so it is
// K = correlation + diag(nugget) = L L', and responses by its square root. With an integrated
// trend F, "the precision" is Q = K^-1 - K^-1 F (F' K^-1 F)^-1 F' K^-1 = U U' - B B'.
#pragma once

#include "core/model/gram.h"
#include "solver.h"

namespace gpcv {

struct Precision {
  Panels root;      // U
  Matrix trend;     // B
  Vector weights;   // a = Q (y - mean)
  Vector diagonal;  // of Q; 0 where the other rows cannot determine the trend
};

class Exact final : public Solver {
 public:
  Exact(const Context& context, const Data& data, const Trend& trend);

  // exact.cpp
  bool try_condition(const Model& model, const Vector& theta, bool derivatives) override;
  bool is_at(const Model& model, const Vector& theta) const override;
  void rescale(double factor) override;
  const Context& context() const override { return context_; }
  const Data& data() const override { return given_; }
  void respond(const Vector& y, const Vector& slope) override;
  const Data& responded() const override { return data_; }
  int freedom() const override { return data_.rows() - basis_.size(); }
  double misfit() const override { return white_.squaredNorm(); }
  Vector fitted_theta() const override;
  Matrix whiten(const Matrix& columns) override;
  Loo loo() override;

  // exact_gradient.cpp
  double value(Objective objective) override;
  Adjoint gradient(Objective objective) override;
  Matrix information() override;

  // exact_predict.cpp
  Moments predict(const MatrixRef& x, const Uncertainty& uncertainty, bool report) override;
  Matrix covariance(const MatrixRef& x, const Uncertainty& uncertainty) override;
  Matrix simulate(const Matrix& normals) override;
  Matrix simulate_repeats(const Matrix& normals) override;

  // exact_held_out.cpp
  Moments held_out(const std::vector<Held>& folds, int places, const Matrix& responses) override;
  Matrix residual_covariance(const std::vector<Held>& folds, int places) override;

 private:
  struct Weights;
  class Predictor;

  double scale() const { return model_->scale(theta_); }
  bool factorise(bool derivatives);
  Matrix remove_trend(const Matrix& whitened) const;
  Matrix times_precision(const Matrix& columns);
  const Precision& precision();  // computed on first use
  const Vector& weights();       // a, without the precision if that has not been needed

  Adjoint adjoint(const Weights& weights, const Vector& mean_slope);
  Adjoint marginal_gradient();
  Adjoint loo_gradient();
  Matrix white_sensitivities();  // L^-1 V, where V_j = (dK/dtheta_j) a

  Context context_;
  const Data& given_;
  Data data_;
  Basis basis_;
  const Model* model_ = nullptr;
  Vector theta_;
  Gram gram_;
  Cholesky cholesky_;
  Vector nugget_;
  Vector noise_share_;             // the nugget, or 0 where it is at the floor
  Vector white_;                   // L^-1 (y - fitted mean)
  Matrix directions_, trend_map_;  // L^-1 F = directions * trend_map^-1, orthonormal directions
  Vector trend_fit_;               // along the directions
  Precision precision_;
  bool conditioned_ = false;
  bool weighted_ = false;
  bool inverted_ = false;
};

}  // namespace gpcv
