#include "mode.h"

#include <cmath>

#include "posterior.h"
#include "search.h"

namespace gpcv {

Fit fit_mode(const Context& context, const Data& data, const Spec& spec) {
  const Scaling scaling(data, spec);
  Fit fit = scaling.empty_fit();
  const Parameters first(scaling, spec, spec.kernels.at(0));
  Hyper hyper = first.hyper(first.start);
  Gp gp(context, scaling.data(), hyper);
  const int trend = gp.trend().size() + first.trend().size();
  fit.parameters = first.size() + gp.trend().size();
  if (fit.parameters == 0 && spec.kernels.size() == 1) {
    fit.draws = {scaling.to_data_units(hyper)};
    return fit;
  }
  if (first.size() > 0 && data.rows() <= std::max(trend, 1)) {
    throw FitError(trend > 1 ? "the linear trend has as many terms as there are rows"
                             : "one row is too few to estimate hyperparameters");
  }

  Minimum best{{}, kInfinity, false};
  Kernel chosen = hyper.kernel;
  for (const Kernel kernel : spec.kernels) {
    const Found found = search_mode(gp, Parameters(scaling, spec, kernel), spec, best.value);
    fit.evaluations += found.evaluations;
    if (found.best.value < best.value - 1e-9) {  // the first wins a tie
      best = found.best;
      chosen = kernel;
    }
  }
  if (!std::isfinite(best.value)) {
    throw FitError(
        spec.objective == Objective::leave_one_out && trend > 1
            ? "one row alone decides a term of the linear trend, so it cannot be left out"
            : "the likelihood is not finite; check the fixed values and the known noise");
  }

  const Parameters parameters(scaling, spec, chosen);
  Posterior posterior(gp, parameters, spec.objective);
  fit.draws = {scaling.to_data_units(posterior.result(best.x, spec.prior != Prior::botorch))};
  fit.converged = best.converged;
  fit.log_posterior =
      -best.value +
      scaling.log_jacobian(spec.objective == Objective::marginal ? gp.freedom() : data.rows());
  return fit;
}

}  // namespace gpcv
