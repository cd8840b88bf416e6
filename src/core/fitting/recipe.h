// A mixture of several fits to the same rows, each weighted by how well it explains them.
#pragma once

#include <functional>

#include "spec.h"

namespace gpcv {

using Fitter = std::function<Fit(const Context&, const Data&, const Spec&)>;

// `fit` makes a single member from one spec of the recipe. The result has a member for each.
Fit fit_recipe(const Context& context, const Data& data, const std::vector<Spec>& recipe,
               const Fitter& fit);

}  // namespace gpcv
