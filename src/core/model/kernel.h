// The shape of a covariance: a sum of products of factors, each over some of the inputs.
#pragma once

#include <string>

#include "data.h"
#include "simd/profiles.h"

namespace gpcv {

// How a factor sees its inputs: over their length-scales; as an angle, for a period; as longitude
// and latitude in degrees; or as the features of a dot product, which has no profile.
enum class Map { scale, circle, sphere, linear };

struct Factor {
  Profile profile;
  Map map;
  Rows inputs;
  bool optional = false;  // it enters as 1 - share + share * k
  int rank = 0;           // directions, along each of which a gap adds to the squared distance

  int lengthscales() const { return map == Map::sphere ? 1 : length(inputs); }
};

// Two inputs that are coordinates. A factor that has both sees distances between places: in one
// unit, and on a globe along chords, from degrees of longitude and latitude.
struct Place {
  int east = -1, north = -1;
  bool globe = false;

  bool has(int input) const { return input == east || input == north; }
  bool is_in(const Factor& factor) const;
};

struct Kernel {
  std::string name;
  std::vector<std::vector<Factor>> terms;
  int inputs;          // the first so many of the data's; any others serve the trend alone
  bool named = false;  // and so made by the function below
  Place place{};

  // A profile of one distance, "product" or "anova".
  static Kernel by_name(const std::string& name, int inputs, const Place& place);

  Kernel with_rank(int rank) const;  // in every factor

  bool is_on_sphere(int input) const;
};

}  // namespace gpcv
