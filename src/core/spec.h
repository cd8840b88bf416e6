// How a model is to be fitted, and what a fit returns.
#pragma once

#include <optional>

#include "likelihood.h"

namespace gpcv {

enum class Mean { zero, constant, linear };
enum class InputTransform { normalize, standardize, none };
enum class Prior { standard, botorch, none };

// Hyperparameters that the user gave, in the data's units.
struct Given {
  std::optional<Vector> lengthscale, mean;
  std::optional<double> outputscale, noise, alpha;
};

struct Sampling {
  int warmup = 512;
  int draws = 256;
  int thinning = 16;
  int max_depth = 6;
  int chains = 1;
  int seed = 0;
};

struct Spec {
  std::vector<Kernel> kernels;  // the one with the highest mode is kept
  bool ard = true;
  Mean mean = Mean::constant;
  InputTransform input = InputTransform::normalize;
  bool standardize = true;
  Prior prior = Prior::standard;
  Objective objective = Objective::marginal;
  Given given;
  int max_iterations = 200;
  double tolerance = 1e-3;
  std::optional<Sampling> sampling;  // present: the SAAS model, which ignores all of the above
};

// One output with its settings.
struct Task {
  Data data;
  Spec spec;
};

struct Fit {
  std::vector<Hyper> draws;  // in the data's units: one mode, or every draw, chain after chain
  double centre = 0;         // of the outcome transform
  double scale = 1;
  double log_posterior = kNaN;
  int parameters = 0;  // how many were estimated
  int evaluations = 0;
  int divergences = 0;
  bool converged = true;
};

}  // namespace gpcv
