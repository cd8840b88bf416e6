// A Gaussian process conditioned on data. Fitting, prediction and the closed form all read it.
//
// Everything is held in signal units: the covariance is divided by the output scale, so it is
// K = correlation + diag(nugget) = L L', and responses by its square root. With an estimated
// trend F, "the precision" is Q = K^-1 - K^-1 F (F' K^-1 F)^-1 F' K^-1 = U U' - B B'.
#pragma once

#include "dense.h"
#include "trend.h"

namespace gpcv {

class Gp {
 public:
  // `data` must outlive this. `like` says whether, and which, trend is integrated out.
  Gp(const Context& context, const Data& data, const Hyper& like);

  // Factorises. Returns false if that fails. Derivatives need `slopes`.
  bool try_condition(const Hyper& hyper, bool slopes);
  void condition(const Hyper& hyper, bool slopes);  // throws FitError instead

  // Whether the last conditioning succeeded and was, but for rounding, at these values.
  bool is_at(const Hyper& hyper) const;

  // Multiplies the output scale and an inferred noise by `factor`, which changes no factor.
  void rescale(double factor);

  const Context& context() const { return context_; }
  const Data& data() const { return data_; }
  const Hyper& hyper() const { return hyper_; }
  const Trend& trend() const { return trend_; }
  const Vector& nugget() const { return nugget_; }
  const Vector& noise_share() const { return noise_share_; }  // the nugget, or 0 where floored
  int freedom() const { return data_.rows() - trend_.size(); }
  Cholesky& cholesky() { return cholesky_; }

  // L^-1 F = trend_directions * trend_map^-1, with orthonormal directions.
  const Matrix& trend_directions() const { return directions_; }
  const Matrix& trend_map() const { return trend_map_; }
  const Vector& trend_fit() const { return trend_fit_; }  // along the directions
  Vector fitted_mean() const;                             // as Hyper::mean

  const Vector& white_residual() const { return white_; }  // L^-1 (y - fitted mean)
  const Vector& residual() const { return residual_; }     // y - fitted mean
  Matrix remove_trend(const Matrix& whitened) const;
  Matrix times_precision(const Matrix& columns);

  struct Inverse {
    Panels root;      // U
    Matrix trend;     // B
    Vector weights;   // a = Q (y - mean)
    Vector diagonal;  // of Q; 0 where the other rows cannot determine the trend
  };
  const Inverse& inverse();  // computed on first use

  // a, without the inverse if that has not been needed.
  const Vector& weights();

  // Inputs over length-scales, and their pairing with the training rows.
  void scale_points(const Matrix& x, Panels& out) const;
  simd::Pairs pairs(const Panels& left) const;
  simd::Pairs pairs() const { return pairs(points_); }
  const Panels& slope() const { return slope_; }
  const Panels& alpha_slope() const { return alpha_slope_; }

 private:
  bool factorise(bool slopes);

  Context context_;
  const Data& data_;
  Trend trend_;
  Hyper hyper_;
  Cholesky cholesky_;
  Panels points_, slope_, alpha_slope_;
  Vector cap_, nugget_, noise_share_, residual_, white_, trend_fit_;
  Matrix directions_, trend_map_;
  Inverse inverse_;
  bool conditioned_ = false;
  bool weighted_ = false;
  bool inverted_ = false;
};

}  // namespace gpcv
