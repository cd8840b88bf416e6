#include "kernel.h"

#include <algorithm>

namespace gpcv {

Kernel Kernel::by_name(const std::string& name, int inputs) {
  Kernel out{name, {{}}, inputs, true};
  for (int p = 0; p < length(kProfiles); ++p) {
    if (name != kProfiles[p].name) continue;
    out.terms[0].push_back({static_cast<Profile>(p), Map::scale, first_rows(inputs)});
    return out;
  }
  require(name == "product" || name == "anova");
  for (int j = 0; j < inputs; ++j) {
    out.terms[0].push_back({Profile::matern52, Map::scale, {j}, name == "anova"});
  }
  return out;
}

bool Kernel::is_on_sphere(int input) const {
  for (const auto& term : terms) {
    for (const Factor& factor : term) {
      const bool has = std::count(factor.inputs.begin(), factor.inputs.end(), input) > 0;
      if (factor.map == Map::sphere && has) return true;
    }
  }
  return false;
}

}  // namespace gpcv
