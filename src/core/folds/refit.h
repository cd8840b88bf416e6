// Cross-validation that fits again in every fold. It calls what a fit and a prediction call, so a
// fold equals a fit to its training rows followed by a prediction.
#pragma once

#include <string>

#include "core/links/curve.h"
#include "folds.h"

namespace gpcv {

struct FoldFit {
  std::vector<Fit> fits;  // for each component, with the members that have weight
  Predictive predictive;  // of the test rows, if there are fits
  std::string failure;    // why there are no fits; empty too if the fold has nothing to predict
};

FoldFit refit_fold(const Context& context, const Mixture& mixture, const Fold& fold, bool noisy);

// One entry for each mixture and fold, each of which is one step of the monitor.
std::vector<std::vector<FoldFit>> refit(const Context& context,
                                        const std::vector<Mixture>& mixtures,
                                        const std::vector<Fold>& folds, bool noisy);

// How a chain is held out. A held-out row hides all its outputs but the first so many, which are
// `given` to the later ones. Unless it `refits`, each output keeps its members.
struct Holding {
  bool noisy, refits;
  int given;
};

// One entry for each output of the chain and fold. Each fold is one step of the monitor.
std::vector<std::vector<FoldFit>> refit_chain(const Context& context, const Component& last,
                                              const std::vector<Fold>& folds,
                                              const Holding& holding);

struct CurveFold {
  Marginals outputs;  // at the test rows, unless it failed
  std::string failure;
};

// `score` has the inputs and the spec of a curve's scores. Each fold is one step of the monitor.
std::vector<CurveFold> refit_curve(const Context& context, const Component& score,
                                   const Matrix& responses, const std::vector<Fold>& folds,
                                   bool noisy, const Rows& given);

}  // namespace gpcv
