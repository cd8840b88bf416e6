// Responses that are known only to lie in an interval, by expectation propagation (Minka 2001).
//
// Each such row gets a site: a stand-in response and an extra variance, with which a normal solver
// treats it like any other. A row's cavity is what that solver predicts for it from the others. The
// sites are updated together until each gives its row the mean and the variance of its cavity,
// truncated to the interval. There, the evidence has the normal solver's gradient.
#pragma once

#include <functional>

#include "core/algebra/normal.h"
#include "solver.h"

namespace gpcv {

// Outcomes that separate would take a trend with a flat prior to infinity. So each row may also be
// drawn to 0, by as much as gives each of the trend's directions a prior with `trend_sd`.
// When the sweeps stop: once every row is within the tolerance, or else their root mean square is,
// or has stalled.
struct Settling {
  double tolerance;
  bool every_row;
};

class Intervals final : public Solver {
 public:
  Intervals(const Data& data, const std::function<std::unique_ptr<Solver>(const Data&)>& make,
            Settling settling, double trend_sd);

  bool try_condition(const Model& model, const Vector& theta, bool derivatives) override;
  bool is_at(const Model& model, const Vector& theta) const override {
    return settled_ && inner_->is_at(model, theta);
  }
  void rescale(double /*factor*/) override { require(false); }  // intervals have a scale

  const Context& context() const override { return inner_->context(); }
  const Data& data() const override { return given_; }
  void respond(const Responses& responses) override;
  const Data& responded() const override { return data_; }
  int size() const override { return inner_->size(); }
  Vector shares() const override;
  int freedom() const override { return inner_->freedom(); }
  double misfit() const override { return inner_->misfit(); }
  Vector fitted_theta() const override { return inner_->fitted_theta(); }

  // Only the marginal objective is served.
  double value(Objective objective) override;
  Adjoint gradient(Objective objective) override;
  Matrix information() override { return inner_->information(); }
  Matrix whiten(const Matrix& columns) override { return inner_->whiten(columns); }

  Loo loo() override;  // an interval's residual has the root mean square of those in it
  Vector residuals() override;
  std::unique_ptr<Predictor> predictor(const Uncertainty& uncertainty) override {
    return inner_->predictor(uncertainty);
  }
  // The other rows keep their sites, which have seen the fold.
  Moments held_out(const std::vector<Held>& folds, int places, const Matrix& responses) override;

  // Draws are of exact values, which a solver without the intervals gives.
  Matrix simulate(const Matrix& /*normals*/) override { return refuse_draws(); }
  Matrix simulate_repeats(const Matrix& /*normals*/) override { return refuse_draws(); }

 private:
  struct Site {
    double precision = 0, shift = 0;  // the second is the precision times the response
  };
  struct Cavity {
    double mean, sd;
    Truncated tilted;  // in its own standard units
    double excess;     // its row's true log likelihood, less its stand-in's
  };

  static Matrix refuse_draws() { throw FitError("rows that are intervals cannot be drawn again"); }
  double site_variance(int k) const { return 1 / (sites_[k].precision + ridge_); }
  Cavity cavity(int k, double scale) const;
  bool condition_on_sites(const Model& model, const Vector& theta, bool derivatives);
  double propose(std::vector<Site>& wanted, double scale) const;

  const Data& given_;
  Data data_;
  Data stand_ins_;
  Rows rows_;  // that are intervals; the next two are for each of these
  std::vector<Site> sites_;
  std::vector<Cavity> cavities_;
  Vector noise_;       // of every row, without the sites'
  double shared_ = 0;  // the part of it that the rows of a batch share
  Loo loo_;            // of the stand-ins
  std::unique_ptr<Solver> inner_;
  Settling settling_;
  double ridge_;  // the precision with which each row is drawn to 0
  bool settled_ = false;
};

}  // namespace gpcv
