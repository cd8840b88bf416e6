// Bindings that lay the objectives and the sampler open to tests and benchmarks.
#include "core/fitting/fit.h"
#include "core/fitting/nuts.h"
#include "core/fitting/posterior.h"
#include "core/fitting/saas.h"
#include "exports.h"
#include "objects.h"

using namespace gpcv;

// The log posterior and its gradient in the fit's own coordinates; at the start if theta is NULL.
Rcpp::List core_log_posterior(SEXP component, SEXP theta, SEXP runtime) {
  const Component one = to_component(component);
  const Spec& spec = one.spec;
  const Scaling scaling(spec.fixed_warp().apply(rows_to_fit(one.data, spec)), spec);
  const Parameters parameters(scaling, spec, 0, spec.sharing);
  Vector at = to_vector(theta);
  Vector gradient;
  Vector lower;
  Vector upper;
  double value = 0;
  const auto settle = [&](const Vector& start) {
    if (at.size() == 0) at = start;
    require(at.size() == start.size());
  };
  run(runtime, [&](const Context& context) {
    if (spec.sampling) {
      SaasDensity density(context, scaling.data(), parameters.model());
      settle(density.start());
      value = density(at, gradient);
      return;
    }
    settle(parameters.start);
    Method method = spec.method();
    method.tolerance = 1e-9;
    const auto solver = make_solver(context, scaling.data(), parameters.model(), method);
    Posterior posterior(*solver, parameters, spec.objective);
    value = -posterior.value_at(at);
    if (std::isfinite(value)) gradient = -posterior.gradient();
    lower = parameters.lower;
    upper = parameters.upper;
  });
  return named_list({{"theta", from_vector(at)},
                     {"value", Rcpp::wrap(value)},
                     {"gradient", from_vector(gradient)},
                     {"lower", from_vector(lower)},
                     {"upper", from_vector(upper)}});
}

// Draws (rows) from a zero-mean normal with the given precision.
Rcpp::NumericVector core_sample_normal(SEXP precision, int warmup, int draws, int seed) {
  const Matrix p = to_matrix(precision);
  const auto density = [&](const Vector& x, Vector& gradient) {
    gradient = -product(p, x);
    return x.dot(gradient) / 2;
  };
  Random random(seed, 0);
  const MarkovChain chain =
      sample_nuts(density, Vector::Ones(p.rows()), {warmup, draws, 10}, random, [] {});
  return from_matrix(chain.draws.transpose());
}
