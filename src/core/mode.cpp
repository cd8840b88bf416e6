#include "mode.h"

#include <cmath>

#include "posterior.h"
#include "random.h"
#include "knob.h"

namespace gpcv {

Fit fit_mode(const Context& context, const Data& data, const Spec& spec) {
  const Scaling scaling(data, spec);
  Fit fit = scaling.empty_fit();
  std::vector<Parameters> ps;
  for (Kernel k : spec.kernels) ps.emplace_back(scaling, spec, k);
  Gp gp(context, scaling.data(), ps[0].hyper(ps[0].start));
  Minimum best{{}, INFINITY, false};
  int chosen = 0;
  std::vector<Posterior> posts;
  for (auto& p : ps) posts.emplace_back(gp, p, spec.objective);
  for (int k = 0; k < length(ps); ++k) {
    Random random(1, 1);
    for (int r = 0; r <= knob("RESTARTS", 0); ++r) {
      Vector start = k > 0 && knob("WARM", 0) ? best.x : ps[k].start;
      if (r > 0) { start = ps[k].start; for (int j = 0; j < length(start); ++j) start[j] += 1.2 * random.normal(); start[length(start) - 1] -= 8 * random.uniform(); }
      const Minimum m = minimise(posts[k], start, {spec.max_iterations, spec.tolerance, knob("RACE", 0) ? best.value : INFINITY});
      if (m.value < best.value) { best = m; chosen = k; }
    }
    fit.evaluations += posts[k].evaluations();
  }
  if (!std::isfinite(best.value)) throw FitError("no");
  posts[chosen].value_at(best.x);
  Hyper hyper = posts[chosen].hyper_at(best.x);
  if (spec.prior != Prior::botorch && ps[chosen].size() > 0) posts[chosen].add_allowance(hyper);
  fit.draws = {scaling.to_data_units(hyper)};
  fit.converged = best.converged;
  fit.log_posterior = -best.value + scaling.log_jacobian(spec.objective == Objective::marginal ? gp.freedom() : data.rows());
  return fit;
}

}  // namespace gpcv
