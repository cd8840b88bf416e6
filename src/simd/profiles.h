// The kernel profiles: correlations as functions of one distance. A new one needs a row here and a
// formula in kernels.h.
#pragma once

#include <array>

namespace gpcv {

enum class Profile { rbf, matern52, matern32, matern12, rq };

struct ProfileFacts {
  const char* name;
  const char* label;
  int roughness;      // rough ones are higher
  int turn;           // in which kernel = "auto" tries it, or 0
  const char* shape;  // the name of its own parameter, if it has one
};

// In the order of the enum.
constexpr std::array kProfiles{
    ProfileFacts{"rbf", "RBF", 0, 2, nullptr},
    ProfileFacts{"matern52", "Matern 5/2", 1, 1, nullptr},
    ProfileFacts{"matern32", "Matern 3/2", 2, 3, nullptr},
    ProfileFacts{"matern12", "Matern 1/2", 3, 0, nullptr},
    ProfileFacts{"rq", "rational quadratic", 0, 0, "alpha"},
};

constexpr const ProfileFacts& facts(Profile profile) {
  return kProfiles[static_cast<std::size_t>(profile)];
}

}  // namespace gpcv
