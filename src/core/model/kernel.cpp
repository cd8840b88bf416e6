#include "kernel.h"

#include <algorithm>

namespace gpcv {

bool Place::is_in(const Factor& factor) const {
  const auto is_own = [&](int input) { return has(input); };
  return factor.map == Map::scale &&
         std::count_if(factor.inputs.begin(), factor.inputs.end(), is_own) == 2;
}

Kernel Kernel::by_name(const std::string& name, int inputs, const Place& place) {
  Kernel out{name, {{}}, inputs, true, place};
  for (int p = 0; p < length(kProfiles); ++p) {
    if (name != kProfiles[p].name) continue;
    out.terms[0].push_back({static_cast<Profile>(p), Map::scale, first_rows(inputs)});
    return out;
  }
  require(name == "product" || name == "anova");
  for (int j = 0; j < inputs; ++j) {
    if (j == place.north) continue;
    const Rows own = j == place.east ? Rows{j, place.north} : Rows{j};
    out.terms[0].push_back({Profile::matern52, Map::scale, own, name == "anova"});
  }
  return out;
}

Kernel Kernel::with_rank(int rank) const {
  Kernel out = *this;
  for (auto& term : out.terms) {
    for (Factor& factor : term) factor.rank = rank;
  }
  return out;
}

bool Kernel::is_on_sphere(int input) const {
  if (place.globe && place.has(input)) return true;
  for (const auto& term : terms) {
    for (const Factor& factor : term) {
      const bool has = std::count(factor.inputs.begin(), factor.inputs.end(), input) > 0;
      if (factor.map == Map::sphere && has) return true;
    }
  }
  return false;
}

}  // namespace gpcv
