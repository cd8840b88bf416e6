// Bindings for what R needs to know of the core itself.
#include "convert.h"
#include "core/model/noise.h"
#include "core/solvers/solver.h"
#include "exports.h"

using namespace gpcv;

std::vector<std::string> core_instruction_sets() {
  std::vector<std::string> names;
  for (const simd::Ops* ops : simd::supported_ops()) names.emplace_back(ops->name);
  return names;
}

std::string core_default_instruction_set() { return simd::default_ops().name; }

double core_noise_floor() { return kNoiseFloor; }

bool core_is_no_noise(double variance, SEXP y) { return is_no_noise(variance, to_vector(y)); }

// The columns of kProfiles; a shape is "" where there is none.
Rcpp::List core_profiles() {
  std::vector<std::string> name;
  std::vector<std::string> label;
  std::vector<std::string> shape;
  std::vector<int> roughness;
  std::vector<int> turn;
  for (const ProfileFacts& profile : kProfiles) {
    name.emplace_back(profile.name);
    label.emplace_back(profile.label);
    shape.emplace_back(profile.shape ? profile.shape : "");
    roughness.push_back(profile.roughness);
    turn.push_back(profile.turn);
  }
  return named_list({{"name", Rcpp::wrap(name)},
                     {"label", Rcpp::wrap(label)},
                     {"shape", Rcpp::wrap(shape)},
                     {"roughness", Rcpp::wrap(roughness)},
                     {"turn", Rcpp::wrap(turn)}});
}

int core_most_exact_rows() { return kMostExactRows; }
