#include "refit.h"

#include "core/fitting/fit.h"
#include "core/links/choice.h"

namespace gpcv {
namespace {

Fit unchanged(const Component& output) {
  Fit fit;
  fit.members = output.members;
  for (Member& member : fit.members) member.uncertainty = {};
  return fit;
}

std::vector<FoldFit> chain_fold(const Context& context, const Component& last, const Fold& fold,
                                const Holding& holding) {
  const std::vector<const Component*> outputs = outputs_of(last);
  std::vector<FoldFit> out(outputs.size());
  int needed = length(outputs);
  while (needed > 0 && measured(outputs[needed - 1]->data.y, fold.test).empty()) --needed;
  const int inputs = outputs[0]->data.inputs();
  Chain chain(context, {}, false);
  Request request{holding.noisy, false, Matrix(length(fold.test), 0)};
  try {
    for (int k = 0; k < needed; ++k) {
      const Component& output = *outputs[k];
      const Data train = chain.filled(output.data.subset(fold.training_rows(output.data.rows())));
      const Data test = output.data.subset(fold.test);
      Fit fit = holding.refits ? fit_link(context, train, output.spec, k) : unchanged(output);
      chain.add(train, fit.members);
      out[k].predictive = chain.predict(k, test.x.leftCols(inputs), test.noise, request);
      if (k < holding.given) append_columns(request.known, link_values(test, inputs));
      for (Member& member : fit.members) member.uncertainty = {};
      out[k].fits = {std::move(fit)};
    }
  } catch (const FitError& error) {
    for (int k = 0; k < needed; ++k) {
      const bool lost = out[k].fits.empty() && !measured(outputs[k]->data.y, fold.test).empty();
      if (lost) out[k].failure = error.what();
    }
  }
  return out;
}

Marginals curve_fold(const Context& context, const Component& score, const Matrix& responses,
                     const Fold& fold, bool noisy, const Rows& given) {
  const Rows training = fold.training_rows(score.data.rows());
  Data train = score.data.subset(training);
  const Data test = score.data.subset(fold.test);
  const CurveFit fit = fit_curve(context, train, take_rows(responses, training), score.spec);
  Marginals scores{Matrix(test.rows(), 0), Matrix(test.rows(), 0)};
  for (int k = 0; k < length(fit.fits); ++k) {
    train.y = fit.scores.col(k);
    Emulators emulators(context, train, fit.fits[k].members, false);
    const Matrix moments = linear_moments(context, emulators.predict({test.x, test.noise}, noisy));
    append_columns(scores.mean, moments.col(0));
    append_columns(scores.variance, moments.col(1));
  }
  return read_out(fit.curve, scores, noisy,
                  {given, take_columns(take_rows(responses, fold.test), given)});
}

}  // namespace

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

std::vector<std::vector<FoldFit>> refit_chain(const Context& context, const Component& last,
                                              const std::vector<Fold>& folds,
                                              const Holding& holding) {
  std::vector<std::vector<FoldFit>> out(last.sources.size() + 1,
                                        std::vector<FoldFit>(folds.size()));
  for_each_model(context, length(folds), last.data.rows(), [&](int f, const Context& inner) {
    std::vector<FoldFit> each = chain_fold(inner, last, folds[f], holding);
    for (int k = 0; k < length(each); ++k) out[k][f] = std::move(each[k]);
    context.monitor->step();
  });
  return out;
}

std::vector<CurveFold> refit_curve(const Context& context, const Component& score,
                                   const Matrix& responses, const std::vector<Fold>& folds,
                                   bool noisy, const Rows& given) {
  std::vector<CurveFold> out(folds.size());
  for_each_model(context, length(folds), score.data.rows(), [&](int f, const Context& inner) {
    try {
      out[f].outputs = curve_fold(inner, score, responses, folds[f], noisy, given);
    } catch (const FitError& error) {
      out[f].failure = error.what();
    }
    context.monitor->step();
  });
  return out;
}

}  // namespace gpcv
