// Fitting the outputs of a chain, each with the links that its rows bear out.
#pragma once

#include "chain.h"

namespace gpcv {

// `data` have their link columns filled in, for so many `sources`. `spec` has no trend in them,
// unless the trend is given.
Fit fit_link(const Context& context, const Data& data, const Spec& spec, int sources);

// The sources of a component, and then the component itself.
std::vector<const Component*> outputs_of(const Component& last);

// A fit for each of those, which is one step of the monitor.
std::vector<Fit> fit_chain(const Context& context, const Component& last);

}  // namespace gpcv
