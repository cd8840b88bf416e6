#include "refit.h"

#include "core/fitting/fit.h"
#include "core/prediction/emulator.h"

namespace gpcv {

FoldFit refit_fold(const Context& context, const Mixture& mixture, const Fold& fold, bool noisy) {
  if (measured(mixture.at(0).data.y, fold.test).empty()) return {};
  FoldFit out;
  try {
    for (const Component& component : mixture) {
      const Data train = component.data.subset(fold.training_rows(component.data.rows()));
      const Data test = component.data.subset(fold.test);
      Fit fit = fit_model(context, train, component.spec);
      fit.members = with_weight(std::move(fit.members));
      out.predictive.append_members(
          Emulators(context, train, fit.members, false).predict({test.x, test.noise}, noisy));
      for (Member& member : fit.members) member.uncertainty = {};
      out.fits.push_back(std::move(fit));
    }
  } catch (const FitError& error) {
    return {{}, {}, error.what()};
  }
  out.predictive.normalise();
  return out;
}

std::vector<std::vector<FoldFit>> refit(const Context& context,
                                        const std::vector<Mixture>& mixtures,
                                        const std::vector<Fold>& folds, bool noisy) {
  const int count = length(folds);
  std::vector<std::vector<FoldFit>> out(mixtures.size(), std::vector<FoldFit>(count));
  for_each_model(context, length(mixtures) * count, mixtures.at(0).at(0).data.rows(),
                 [&](int i, const Context& inner) {
                   out[i / count][i % count] =
                       refit_fold(inner, mixtures[i / count], folds[i % count], noisy);
                   context.monitor->step();
                 });
  return out;
}

}  // namespace gpcv
