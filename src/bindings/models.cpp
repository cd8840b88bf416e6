// Bindings for fits and cross-validation.
#include "core/fitting/fit.h"
#include "core/fitting/inference.h"
#include "core/folds/approximation.h"
#include "core/folds/closed_form.h"
#include "core/folds/null.h"
#include "core/folds/refit.h"
#include "core/links/choice.h"
#include "core/prediction/draws.h"
#include "core/scores/outliers.h"
#include "exports.h"
#include "objects.h"

using namespace gpcv;

namespace {

Rcpp::List from_fold_fit(const FoldFit& fold) {
  if (fold.fits.empty()) return named_list({{"failure", Rcpp::wrap(fold.failure)}});
  return named_list(
      {{"predictive", from_predictive(fold.predictive)}, {"fits", from_each(fold.fits, from_fit)}});
}

}  // namespace

Rcpp::List core_fit(SEXP components, SEXP runtime) {
  const std::vector<Component> all = to_each(components, to_component);
  std::vector<Fit> fits(all.size());
  run(runtime, [&](const Context& context) {
    for_each_model(context, length(all), all.at(0).data.rows(), [&](int s, const Context& inner) {
      fits[s] = fit_model(inner, all[s].data, all[s].spec, true);
    });
  });
  return from_each(fits, from_fit);
}

Rcpp::List core_fit_chain(SEXP component, SEXP runtime) {
  const Component last = to_component(component);
  return from_each(
      result_of(runtime, [&](const Context& context) { return fit_chain(context, last); }),
      from_fit);
}

double core_direction_gain(SEXP component, SEXP runtime) {
  const Component one = to_component(component);
  return result_of(runtime, [&](const Context& context) {
    const Component own = conditional(context, one);
    return direction_gain(context, own.data, own.spec);
  });
}

Rcpp::List core_estimated(SEXP component, SEXP runtime) {
  const Component one = to_component(component);
  const bool given = one.spec.given.count("lengthscale") > 0;
  const auto [gap, freedom] = result_of(runtime, [&](const Context& context) {
    if (!given) return std::pair(kInfinity, 1);
    const Component own = conditional(context, one);
    return gap_to_mode(context, own.data, own.spec, own.members.at(0));
  });
  return named_list({{"count", Rcpp::wrap(estimated_count(one.data, one.spec))},
                     {"given", Rcpp::wrap(given)},
                     {"chance", Rcpp::wrap(R::pchisq(2 * gap, freedom, 1, 0))}});
}

Rcpp::NumericVector core_vecchia_losses(SEXP component, SEXP times, SEXP runtime) {
  const Component one = to_component(component);
  const Vector more = to_vector(times);
  require(one.members.at(0).model->form.neighbours > 0);
  return from_vector(result_of(runtime, [&](const Context& context) {
    return vecchia_losses(context, conditional(context, one), more);
  }));
}

int core_exact_size(SEXP component) {
  const Component one = to_component(component);
  return exact_size(one.data, one.spec);
}

Rcpp::List core_refit(SEXP series, SEXP plan, bool noisy, SEXP runtime) {
  const std::vector<Mixture> mixtures = to_each(series, to_mixture);
  const int rows = mixtures.at(0)[0].data.rows();
  for (const Mixture& mixture : mixtures) require(mixture[0].data.rows() == rows);
  const std::vector<Fold> folds = to_folds(plan, rows);
  const auto fits = result_of(
      runtime, [&](const Context& context) { return refit(context, mixtures, folds, noisy); });
  return from_each(fits, [](const auto& each) { return from_each(each, from_fold_fit); });
}

Rcpp::List core_refit_chain(SEXP component, SEXP plan, SEXP holding, SEXP runtime) {
  const Component last = to_component(component);
  const Holding how{get<bool>(holding, "noisy"), get<bool>(holding, "refits"),
                    to_count(field(holding, "given"), 0)};
  require(!last.members.empty());
  const std::vector<Fold> folds = to_folds(plan, last.data.rows());
  const auto fits = result_of(
      runtime, [&](const Context& context) { return refit_chain(context, last, folds, how); });
  return from_each(fits, [](const auto& each) { return from_each(each, from_fold_fit); });
}

Rcpp::List core_closed_form(SEXP components, SEXP plan, bool noisy, SEXP runtime) {
  const Mixture mixture = to_mixture(components);
  const std::vector<Fold> folds = to_folds(plan, mixture[0].data.rows());
  return from_predictive(result_of(runtime, [&](const Context& context) {
    return closed_form(context, mixture, folds, noisy);
  }));
}

Rcpp::NumericVector core_residual_covariance(SEXP component, SEXP plan, SEXP runtime) {
  const Component one = to_component(component);
  const std::vector<Fold> folds = to_folds(plan, one.data.rows());
  return from_matrix(result_of(
      runtime, [&](const Context& context) { return residual_covariance(context, one, folds); }));
}

Rcpp::NumericVector core_simulate(SEXP components, SEXP count, int seed, SEXP stream, SEXP normals,
                                  SEXP runtime) {
  const Mixture mixture = to_mixture(components);
  const int size = to_count(count, 1);
  const Matrix shared = to_normals(normals, mixture[0].data.rows(), size);
  const Matrix draws = result_of(runtime, [&](const Context& context) {
    return simulate(context, mixture, size, seed, to_count(stream, 0), true, shared);
  });
  return from_matrix(draws);
}

Rcpp::List core_null_draws(SEXP component, SEXP plan, SEXP count, int seed, int stream,
                           SEXP runtime) {
  const Component one = to_component(component);
  const std::vector<Fold> folds = to_folds(plan, one.data.rows());
  const int size = to_count(count, 1);
  const NullDraws draws = result_of(runtime, [&](const Context& context) {
    return null_draws(context, one, folds, size, seed, stream);
  });
  return named_list({{"z", from_matrix(draws.z)}, {"predicted", from_matrix(draws.predicted)}});
}

// NULL if too few rows are left to fit.
SEXP core_outlier(SEXP component, int candidates, SEXP runtime) {
  const Component one = to_component(component);
  const Outlier found = result_of(runtime, [&](const Context& context) {
    return find_outlier(context, one.data, one.spec, candidates);
  });
  if (found.row < 0) return R_NilValue;
  return named_list({{"score", Rcpp::wrap(found.score)},
                     {"row", from_rows({found.row})},
                     {"without", from_member(found.without)}});
}

Rcpp::IntegerVector core_gross_rows(SEXP component, SEXP runtime) {
  const Component one = to_component(component);
  return from_rows(result_of(
      runtime, [&](const Context& context) { return gross_rows(context, one.data, one.spec); }));
}

Rcpp::NumericVector core_null_outliers(SEXP components, int candidates, SEXP count, int seed,
                                       SEXP stream, SEXP runtime) {
  const Mixture mixture = to_mixture(components);
  return from_vector(result_of(runtime, [&](const Context& context) {
    return null_outlier_scores(context, mixture[0], candidates, to_count(count, 1), seed,
                               to_count(stream, 0, 2000000000));
  }));
}

double core_log_likelihood(SEXP component, SEXP runtime) {
  const Component one = to_component(component);
  return result_of(runtime, [&](const Context& context) {
    return log_likelihood(context, conditional(context, one));
  });
}

Rcpp::List core_trend_posterior(SEXP component, SEXP runtime) {
  const Component one = to_component(component);
  const TrendPosterior trend = result_of(runtime, [&](const Context& context) {
    const Component own = conditional(context, one);
    return trend_posterior(context, own.data, own.spec, own.members.at(0));
  });
  return named_list({{"centre", from_vector(trend.centre)},
                     {"covariance", from_matrix(trend.covariance)},
                     {"freedom", from_vector(trend.freedom)}});
}

// The covariance in the data's units, and the limits `z` sd away on the working scale. `slots` says
// where each of the member's values is among them, or beyond them.
Rcpp::List core_spread_posterior(SEXP component, double z, SEXP runtime) {
  const Component one = to_component(component);
  Member member = one.members.at(0);
  const SpreadPosterior spread = result_of(runtime, [&](const Context& context) {
    const bool kept = member.uncertainty.covariance.size() > 0;  // and so needs no rows
    const Component own = kept ? one : conditional(context, one);
    return spread_posterior(context, own.data, own.spec, member);
  });
  const int size = member.model->spread();
  Matrix limits = member.theta.head(size).replicate(1, 2);
  Vector slope = Vector::Zero(size);
  for (int k = 0; k < size; ++k) {
    if (spread.covariance(k, k) == 0) continue;
    const Coordinate scale = spread.coordinates[k];
    const auto moved = [&](double by) {
      return natural(scale, working(scale, member.theta[k]) + by);
    };
    const double reach = z * std::sqrt(spread.covariance(k, k));
    limits.row(k) << moved(-reach), moved(reach);
    slope[k] = (moved(1e-4) - moved(-1e-4)) / 2e-4;
  }
  member.theta.setLinSpaced(1, length(member.theta));
  return named_list(
      {{"covariance", from_matrix(slope.asDiagonal() * spread.covariance * slope.asDiagonal())},
       {"limits", from_matrix(limits)},
       {"slots", field(from_member(member), "values")}});
}
