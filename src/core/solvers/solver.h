// What fitting, prediction, simulation and the closed form ask of a model conditioned on data.
// Responses are on the warped scale throughout.
#pragma once

#include "core/algebra/parallel.h"
#include "core/model/model.h"

namespace gpcv {

enum class Objective { marginal, leave_one_out };

// The derivatives of an objective. The noise and the trend follow by the chain rule.
struct Adjoint {
  Vector covariance;       // its own parameters
  Vector noise_by_row;     // each row's log variance
  Vector response_by_row;  // each row's response, less its prior mean
  Vector low_by_row{};     // the part of that which is its interval's lower end; or empty
};

// The latent function at some rows. The means have a column for each set of responses.
struct Moments {
  Matrix mean;
  Vector variance;
  Vector allowance{};  // a prediction's further variance, for its uncertain hyperparameters
};

// Rounding may not take a latent variance below this share of the output scale.
constexpr double kVarianceFloor = 1e-16;

// Each row given all the others: a residual of 0 and an infinite variance where that is undefined.
struct Loo {
  Vector residual, variance;

  Vector z() const { return residual.cwiseQuotient(variance.cwiseSqrt()); }
};

// The rows that one fold predicts. The last `staying` of them are not held out, as a copy remains.
struct Held {
  struct Place {
    int in_fold, in_results;
  };
  Rows rows;
  int staying = 0;
  std::vector<Place> places;
};

// In place of the data's. Known noise follows their `slope`.
struct Responses {
  Vector y, slope, low, high;
};

class Predictor {
 public:
  virtual ~Predictor() = default;

  // With `report`, each row is one step of the monitor.
  virtual Moments predict(const MatrixRef& x, bool report) const = 0;
  virtual Matrix covariance(const MatrixRef& x) const = 0;  // of the latent function
};

class Solver {
 public:
  virtual ~Solver() = default;

  // Returns false if the covariance cannot be factorised. `model` must outlive the use of this.
  // gradient(), information() and predictions with an uncertainty need `derivatives`.
  virtual bool try_condition(const Model& model, const Vector& theta, bool derivatives) = 0;
  void condition(const Model& model, const Vector& theta, bool derivatives);  // throws FitError

  // Whether the last conditioning succeeded and was, but for rounding, at these values.
  virtual bool is_at(const Model& model, const Vector& theta) const = 0;

  // Multiplies the output scale and the noise by `factor`, which needs no new factorisation.
  virtual void rescale(double factor) = 0;

  virtual const Context& context() const = 0;
  virtual const Data& data() const = 0;  // as it was given

  // From the next conditioning on, the responses are these, and the noise is read again.
  virtual void respond(const Responses& responses) = 0;
  virtual const Data& responded() const = 0;

  virtual int size() const = 0;             // the rows that the algebra sees
  virtual Vector shares() const = 0;        // how much of a density each row is in the likelihood
  virtual int freedom() const = 0;          // rows less the terms of an integrated trend
  virtual double misfit() const = 0;        // the residuals' squared Mahalanobis length
  virtual Vector fitted_theta() const = 0;  // with an integrated trend at its estimate

  // The log marginal likelihood (restricted, if the trend is integrated out), or the sum of the
  // leave-one-out log densities.
  virtual double value(Objective objective) = 0;
  virtual Adjoint gradient(Objective objective) = 0;

  // R with R' R the average information: a column for each of Model::spread().
  virtual Matrix information() = 0;
  virtual Matrix whiten(const Matrix& columns) = 0;  // the same, for changes in the prior mean
  virtual Loo loo() = 0;
  virtual Vector residuals() { return loo().z(); }  // standardised, and cheap after gradient()

  // This solver and `uncertainty` must outlive it, and the solver serves nothing else from then on.
  virtual std::unique_ptr<Predictor> predictor(const Uncertainty& uncertainty) = 0;

  // Each fold given the other rows, with `responses` standing in for the data's. NaN at the
  // `places` that no fold fills, and where the other rows cannot determine the trend.
  virtual Moments held_out(const std::vector<Held>& folds, int places, const Matrix& responses) = 0;
  virtual Matrix residual_covariance(const std::vector<Held>& folds, int places);

  // Turns standard normals (rows x count) into responses: from the prior, or a second measurement
  // of each row given the first.
  virtual Matrix simulate(const Matrix& normals) = 0;
  virtual Matrix simulate_repeats(const Matrix& normals) = 0;
};

// An exact solver takes no more rows than this.
constexpr int kMostExactRows = 20000;

struct Method {
  int neighbours = 0;  // for Vecchia's approximation; 0 is exact
  int terms = 30000;   // the most rows whose terms then make up the likelihood
  Objective objective = Objective::marginal;
  double tolerance = 1e-6;  // of expectation propagation
};

Method method_for(const Model& model, const Data& data);  // outside a search

// For models that have this one's trend and warp. `data` must outlive it.
std::unique_ptr<Solver> make_solver(const Context& context, const Data& data, const Model& model,
                                    const Method& method);
std::unique_ptr<Solver> make_solver(const Context& context, const Data& data, const Model& model);

// The gradient over Model::spread().
Vector spread_gradient(const Model& model, const Vector& theta, const Data& data,
                       const Adjoint& adjoint);

}  // namespace gpcv
