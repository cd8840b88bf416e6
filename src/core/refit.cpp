#include "refit.h"

#include "mode.h"
#include "saas.h"

namespace gpcv {
namespace {

Fit fit_one(const Context& context, const Data& data, const Spec& spec, bool report) {
  return spec.sampling ? fit_saas(context, data, *spec.sampling, report)
                       : fit_mode(context, data, spec);
}

FoldFit fit_fold(const Context& context, const Task& task, const Fold& fold) {
  FoldFit out;
  const Data& data = task.data;
  if (measured(data.y, fold.test).empty()) return out;
  try {
    const Data train = data.subset(measured(data.y, fold.training_rows(data.rows())));
    Fit fit = fit_one(context, train, task.spec, false);
    if (task.spec.sampling) fit.draws = thin(fit.draws, *task.spec.sampling);
    out.moments = predict(context, train, fit.draws, take_rows(data.x, fold.test));
    for (Hyper& hyper : fit.draws) hyper.covariance = Matrix();
    out.fit = std::move(fit);
  } catch (const FitError& error) {
    out.failure = error.what();
  }
  return out;
}

}  // namespace

std::vector<Fit> fit_all(const Context& context, const std::vector<Task>& tasks) {
  std::vector<Fit> fits(tasks.size());
  for_each_model(context, length(tasks), tasks[0].data.rows(), [&](int t, const Context& inner) {
    fits[t] = fit_one(inner, measured(tasks[t].data), tasks[t].spec, true);
    if (!tasks[t].spec.sampling) context.monitor->step();
  });
  return fits;
}

std::vector<std::vector<FoldFit>> refit(const Context& context, const std::vector<Task>& tasks,
                                        const std::vector<Fold>& folds) {
  const int count = length(folds);
  std::vector<std::vector<FoldFit>> out(tasks.size(), std::vector<FoldFit>(count));
  for_each_model(context, length(tasks) * count, tasks[0].data.rows(),
                 [&](int i, const Context& inner) {
                   out[i / count][i % count] = fit_fold(inner, tasks[i / count], folds[i % count]);
                   context.monitor->step();
                 });
  return out;
}

}  // namespace gpcv
