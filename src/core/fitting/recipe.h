// A mixture of several fits to the same rows, each weighted by how well it explains them.
#pragma once

#include <functional>

#include "spec.h"

namespace gpcv {

// `fit` makes a single member from one spec of the recipe. The result has a member for each.
Fit fit_recipe(const Context& context, const Data& data, const std::vector<Spec>& recipe,
               const std::function<Fit(const Context&, const Spec&)>& fit);

}  // namespace gpcv
