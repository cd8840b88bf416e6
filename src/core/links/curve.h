// Many outputs on the same rows, as a few principal components and the rest. Each component's score
// is a model of its own, and the rest is noise.
#pragma once

#include "core/prediction/mixture.h"

namespace gpcv {

struct Curve {
  Vector centre;    // of each output
  Matrix loadings;  // outputs x components
  Vector rest;      // the variance that the components leave
  Vector factor;    // on each output's variance, for the correlation among its parts' errors
  Matrix errors;    // rows x outputs, leaving each row out
};

struct CurveFit {
  Curve curve;
  Matrix scores;  // rows x components
  std::vector<Fit> fits;
};

// `rows` have all but the responses, which are rows x outputs with NaN in any gaps.
CurveFit fit_curve(const Context& context, const Data& rows, const Matrix& responses,
                   const Spec& spec);

// Of some rows, with a column for each score or each output.
struct Marginals {
  Matrix mean, variance;
};

// Some outputs' responses at those rows, with NaN where one is missing.
struct Known {
  Rows outputs;
  Matrix values;
};

// From the scores to the outputs. The `known` ones correct the others, as the errors relate them.
Marginals read_out(const Curve& curve, const Marginals& scores, bool noisy, const Known& known);

}  // namespace gpcv
