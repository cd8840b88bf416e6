// Bindings for fits, predictions and cross-validation.
#include "convert.h"
#include "core/closed_form.h"
#include "core/outliers.h"
#include "core/random.h"
#include "core/refit.h"

using namespace gpcv;

namespace {

// Moments, with the noise and its floor beside each, laid out for R: rows x members.
struct Table {
  Matrix mean, variance, noise, floor;

  Table(Eigen::Index rows, int members)
      : mean(Matrix::Constant(rows, members, kNaN)), variance(mean), noise(mean), floor(mean) {}

  void set_noise(Eigen::Index first, Eigen::Index rows, const std::vector<Hyper>& members) {
    for (int k = 0; k < length(members); ++k) {
      const double least = kNoiseFloor * members[k].outputscale;
      floor.col(k).segment(first, rows).setConstant(least);
      noise.col(k).segment(first, rows).setConstant(std::max(least, members[k].noise));
    }
  }

  Rcpp::List list() const {
    return named_list({{"mean", from_matrix(mean)},
                       {"variance", from_matrix(variance)},
                       {"noise", from_matrix(noise)},
                       {"floor", from_matrix(floor)}});
  }
};

Rcpp::List from_moments(Moments& moments, const std::vector<Hyper>& members) {
  Table table(moments.mean.rows(), length(members));
  table.set_noise(0, moments.mean.rows(), members);
  table.mean.swap(moments.mean);
  table.variance.swap(moments.variance);
  return table.list();
}

// What is recorded of each fit, as columns.
template <class Iterable, class GetFit>
Rcpp::List fit_records(const Iterable& items, GetFit fit_of) {
  const auto column = [&](auto part) {
    std::vector<std::decay_t<decltype(Fit{}.*part)>> values;
    values.reserve(items.size());
    for (const auto& item : items) values.push_back(fit_of(item).*part);
    return Rcpp::RObject(Rcpp::wrap(values));
  };
  return named_list({{"centre", column(&Fit::centre)},
                     {"scale", column(&Fit::scale)},
                     {"log_posterior", column(&Fit::log_posterior)},
                     {"evaluations", column(&Fit::evaluations)},
                     {"parameters", column(&Fit::parameters)},
                     {"divergences", column(&Fit::divergences)},
                     {"converged", column(&Fit::converged)}});
}

// Lays one task's folds end to end.
Rcpp::List from_fold_fits(const std::vector<FoldFit>& fits, const Rows& offsets) {
  int members = 1;
  for (const FoldFit& fold : fits) members = std::max(members, length(fold.fit.draws));
  Table table(offsets.back(), members);
  std::vector<Hyper> draws;
  std::vector<std::string> failure;
  Rows fold_of_draw;
  for (int f = 0; f < length(fits); ++f) {
    const FoldFit& fold = fits[f];
    failure.push_back(fold.failure);
    if (fold.fit.draws.empty()) continue;
    const int rows = offsets[f + 1] - offsets[f];
    table.mean.middleRows(offsets[f], rows) = fold.moments.mean;
    table.variance.middleRows(offsets[f], rows) = fold.moments.variance;
    table.set_noise(offsets[f], rows, fold.fit.draws);
    draws.insert(draws.end(), fold.fit.draws.begin(), fold.fit.draws.end());
    fold_of_draw.resize(draws.size(), f);
  }
  return named_list(
      {{"moments", table.list()},
       {"failure", Rcpp::wrap(failure)},
       {"record", fit_records(fits, [](const FoldFit& f) -> const Fit& { return f.fit; })},
       {"hyper", from_members(draws)},
       {"hyper_fold", from_rows(fold_of_draw)}});
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit(const Rcpp::List& tasks, const Rcpp::List& runtime) {
  const std::vector<Task> problems = to_tasks(tasks);
  std::vector<Fit> fits;
  run(runtime, [&](const Context& context) { fits = fit_all(context, problems); });
  Rcpp::List hyper(length(fits));
  for (int t = 0; t < length(fits); ++t) hyper[t] = from_members(fits[t].draws);
  return named_list({{"hyper", hyper},
                     {"record", fit_records(fits, [](const Fit& f) -> const Fit& { return f; })}});
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_refit(const Rcpp::List& tasks, const Rcpp::List& plan, const Rcpp::List& runtime) {
  const std::vector<Task> problems = to_tasks(tasks);
  const std::vector<Fold> folds = to_folds(plan, problems.at(0).data.rows());
  std::vector<std::vector<FoldFit>> fits;
  run(runtime, [&](const Context& context) { fits = refit(context, problems, folds); });
  Rcpp::List out(length(fits));
  for (int t = 0; t < length(fits); ++t) out[t] = from_fold_fits(fits[t], fold_offsets(folds));
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_outliers(const Rcpp::List& tasks, int candidates, const Rcpp::List& runtime) {
  const std::vector<Task> problems = to_tasks(tasks);
  std::vector<Outlier> found;
  run(runtime,
      [&](const Context& context) { found = find_outliers(context, problems, candidates); });
  Vector scores(length(found));
  for (int t = 0; t < length(found); ++t) scores[t] = found[t].score;
  return named_list({{"score", from_vector(scores)},
                     {"row", from_rows({found[0].row})},
                     {"hyper", from_members({found[0].without})}});
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_predict(const Rcpp::List& task, const Rcpp::List& hyper, SEXP x,
                        const Rcpp::List& runtime) {
  const Data data = measured(to_data(task));
  const std::vector<Hyper> members = to_members(hyper, data.inputs());
  const Rcpp::NumericMatrix points(x);
  require(points.ncol() == data.inputs());
  const Eigen::Map<const Matrix> in_place(points.begin(), points.nrow(), points.ncol());
  Moments moments;
  run(runtime,
      [&](const Context& context) { moments = predict(context, data, members, in_place, true); });
  return from_moments(moments, members);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_closed_form(const Rcpp::List& task, const Rcpp::List& hyper, const Rcpp::List& plan,
                            SEXP responses, const Rcpp::List& runtime) {
  const Data data = to_data(task);
  const std::vector<Hyper> members = to_members(hyper, data.inputs());
  const std::vector<Fold> folds = to_folds(plan, data.rows());
  const Matrix y = Rf_isNull(responses) ? Matrix(data.y) : to_matrix(responses);
  require(y.rows() == data.rows());
  Moments moments;
  run(runtime,
      [&](const Context& context) { moments = closed_form(context, data, members, folds, y); });
  return from_moments(moments, members);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_residual_covariance(const Rcpp::List& task, const Rcpp::List& hyper,
                                             const Rcpp::List& plan, const Rcpp::List& runtime) {
  const Data data = to_data(task);
  const Hyper member = to_members(hyper, data.inputs()).at(0);
  const std::vector<Fold> folds = to_folds(plan, data.rows());
  Matrix out;
  run(runtime,
      [&](const Context& context) { out = residual_covariance(context, data, member, folds); });
  return from_matrix(out);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_simulate(const Rcpp::List& task, const Rcpp::List& hyper, SEXP normals,
                                  bool conditional, const Rcpp::List& runtime) {
  const Data data = measured(to_data(task));
  const Hyper member = to_members(hyper, data.inputs()).at(0);
  const Matrix draws = to_matrix(normals);
  require(draws.rows() == data.rows());
  Matrix out;
  run(runtime, [&](const Context& context) {
    out = (conditional ? simulate_repeats : simulate)(context, data, member, draws);
  });
  return from_matrix(out);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_normals(int rows, int cols, int seed, int stream) {
  Random random(seed, stream);
  return from_matrix(Matrix::NullaryExpr(rows, cols, [&] { return random.normal(); }));
}

// [[Rcpp::export(rng = false)]]
double core_log_likelihood(const Rcpp::List& task, const Rcpp::List& hyper,
                           const Rcpp::List& runtime) {
  const Data data = measured(to_data(task));
  Hyper member = to_members(hyper, data.inputs()).at(0);
  member.trend_estimated = false;
  double out = 0;
  run(runtime, [&](const Context& context) {
    Gp gp(context, data, member);
    gp.condition(member, false);
    out = log_objective(gp, Objective::marginal);
  });
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_distinct_rows(SEXP x) { return from_rows(distinct_rows(to_matrix(x))); }

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_assign_folds(SEXP group, SEXP stratum, int k, int seed, int round) {
  const int n = Rf_length(group);
  require(n > 0 && Rf_length(stratum) == n && k > 0);
  return from_rows(assign_folds(to_rows(group, n), to_rows(stratum, n), k, seed, round));
}

// [[Rcpp::export(rng = false)]]
std::vector<std::string> core_instruction_sets() {
  std::vector<std::string> names;
  for (const simd::Ops* ops : simd::supported_ops()) names.emplace_back(ops->name);
  return names;
}

// [[Rcpp::export(rng = false)]]
double core_noise_floor() { return kNoiseFloor; }
