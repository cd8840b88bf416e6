// What a solver gets from any map that makes the responses independent: the trend and the
// likelihood.
//
// Everything is held in signal units: the covariance is divided by the output scale, so it is
// K = correlation + diag(nugget) = L L', and responses by its square root.
#pragma once

#include "solver.h"

namespace gpcv {

class Whitening : public Solver {
 public:
  bool try_condition(const Model& model, const Vector& theta, bool derivatives) override;
  bool is_at(const Model& model, const Vector& theta) const override;
  void rescale(double factor) override;
  const Context& context() const override { return context_; }
  const Data& data() const override { return given_; }
  void respond(const Responses& responses) override;
  const Data& responded() const override { return data_; }
  int size() const override { return data_.rows(); }
  int freedom() const override { return terms() - basis_.size(); }
  double misfit() const override { return white_.squaredNorm(); }
  Vector fitted_theta() const override;
  Matrix whiten(const Matrix& columns) override;

 protected:
  Whitening(const Context& context, const Data& data, const Trend& trend);

  virtual bool factorise(bool derivatives) = 0;
  virtual Matrix solve(const Matrix& columns) = 0;  // L^-1 columns: a row for each term
  virtual int terms() const = 0;
  virtual void forget() = 0;  // whatever followed from the white residual

  double scale() const { return model_->scale(theta_); }
  double marginal_value(double log_determinant) const;
  Matrix remove_trend(const Matrix& whitened) const;
  Vector detrended() const;  // y less the fitted mean

  // Completes derivatives that lack the scale's, given their `total` for scaling the whole of K.
  Adjoint completed(Adjoint adjoint, double total) const;

  Context context_;
  const Data& given_;
  Data data_;
  Basis basis_;
  const Model* model_ = nullptr;
  Vector theta_;
  Vector nugget_;
  Vector noise_share_;             // the nugget, or 0 where it is at the floor
  Vector white_;                   // L^-1 (y - fitted mean)
  Matrix directions_, trend_map_;  // L^-1 F = directions * trend_map^-1, orthonormal directions
  Vector trend_fit_;               // along the directions
  bool conditioned_ = false;
};

}  // namespace gpcv
