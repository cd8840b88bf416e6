// How a model is to be fitted, and what a fit returns.
#pragma once

#include <algorithm>
#include <optional>

#include "core/solvers/solver.h"

namespace gpcv {

enum class InputTransform { normalize, standardize, none };

constexpr int kManyInputs = 8;  // from here on, inputs can often stand in for each other

struct Sampling {
  int warmup = 512;
  int draws = 256;
  int thinning = 16;
  int max_depth = 6;
  int chains = 1;
  int seed = 0;
};

// A point that a search has reached, in a fit's own units (scaling.h).
struct Start {
  Values theta;
  double value =
      kInfinity;  // of the objective. A search from here gives up if it cannot beat this.
};

struct Spec {
  std::vector<std::shared_ptr<const Kernel>> kernels;  // the one with the highest mode is kept
  Sharing sharing;
  bool zero_mean = false;
  std::vector<Column> trend;
  bool warped_inputs = false;
  InputTransform input = InputTransform::normalize;
  Warp warp;  // in the data's units
  std::vector<NoiseTerm> noise_terms;
  bool robust = false;
  bool tails = false;  // in the predictive, as a robust model has too
  bool standardize = true;
  Prior prior = Prior::standard;
  Objective objective = Objective::marginal;
  Values given;       // by the user, in the data's units
  bool thins = true;  // near copies, where they would mislead
  Start start;        // in place of the usual one, as far as it goes
  int max_iterations = 200;
  double tolerance = 0;              // 0 leaves it to tolerance_for()
  int neighbours = 0;                // for Vecchia's approximation; 0 is exact
  std::optional<Sampling> sampling;  // present: the SAAS model, with all of the above at default
  std::vector<Spec> recipe;          // present: a mixture of these, with nothing else set

  Warp fixed_warp() const { return warp.is_unlearned() ? Warp{} : warp; }  // applied before a fit
  Spec unwarped() const {
    Spec out = *this;
    out.warp = warp.is_unlearned() ? Warp{Link::asinh} : Warp{};
    for (const char* name : {"warp", "warp_power", "bounds", "warp_range"}) out.given.erase(name);
    return out;
  }
  // The evidence is stationary in the sites, so a search needs them only roughly.
  Method method() const { return {neighbours, Method().terms, objective, 1e-3}; }

  // The last step is still taken. Where steps are dear, it may leave a few log units, which is as
  // far as the truth itself lies from the mode.
  double close_tolerance(int rows) const {
    const double dear = std::pow(rows / 5000.0, 3);
    return tolerance > 0 ? tolerance : std::clamp(dear, 1e-3, neighbours > 0 ? 0.5 : 5);
  }
  double tolerance_for(const Solver& solver) const {
    const bool loose = tolerance == 0 && is_benign(solver.data());
    return std::max(close_tolerance(solver.size()), loose ? 0.03 : 0);
  }

  // Under the default prior, a few inputs give no plateau for a search to stall on.
  bool is_benign(const Data& data) const {
    return prior == Prior::standard && data.varying_among(kernels.at(0)->inputs) < kManyInputs;
  }
  bool estimates_mean() const { return !zero_mean && given.count("mean") == 0; }

  // BoTorch's models take a point estimate of the trend, or sample it.
  std::shared_ptr<const Model> model(int kernel, const Data& data) const {
    const bool integrated = estimates_mean() && prior != Prior::botorch && !sampling;
    const bool noisy = warp.link == Link::sign ? data.has_batches() : data.infers_noise();
    return std::make_shared<const Model>(Form{kernels.at(kernel), warped_inputs, trend, integrated,
                                              noisy, warp.link, warp.whole, noise_terms,
                                              robust || tails, neighbours});
  }
};

struct Fit {
  std::vector<Member> members;  // in the data's units: one mode, or every draw, chain after chain
  double centre = 0;            // of the outcome transform
  double scale = 1;
  Rows informative;          // among the rows that count, if only these decided the parameters
  bool at_rounding = false;  // the noise is no more than that of rounding the responses
  double step = 0;           // to this, if so
  Start mode;
  double log_posterior = kNaN;
  int parameters = 0;     // how many were estimated
  double determined = 0;  // and how many of them the rows, rather than the prior, decided
  int evaluations = 0;
  int divergences = 0;
  bool converged = true;
};

}  // namespace gpcv
