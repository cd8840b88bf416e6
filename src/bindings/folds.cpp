// Bindings for making folds, and for where they lie.
#include "core/folds/space.h"
#include "core/folds/target.h"
#include "exports.h"
#include "objects.h"

using namespace gpcv;

Rcpp::IntegerVector core_settings(SEXP rows, bool near) {
  const Data data = to_data(rows);
  return from_rows(near ? settings(data.x, data.factor) : same_inputs(data.x));
}

// For each row, the first of which it is a copy: itself if there is none, and 0 if not measured.
Rcpp::IntegerVector core_originals(SEXP rows) {
  Counted kept = counted(to_data(rows));
  for (int& place : kept.place) place = place < 0 ? -1 : kept.rows[place];
  return from_rows(kept.place);
}

Rcpp::IntegerVector core_assign_folds(SEXP group, SEXP stratum, int k, int seed, int round) {
  const int n = Rf_length(group);
  require(n > 0 && Rf_length(stratum) == n && k > 0 && k <= n);
  return from_rows(assign_folds(to_rows(group, n), to_rows(stratum, n), k, seed, round));
}

Rcpp::List core_matched_folds(SEXP rows, SEXP target, int axes, SEXP group, SEXP most_folds,
                              int seed, SEXP runtime) {
  const Data data = to_data(rows);
  const Matrix points = to_matrix(target);
  const Rows groups = to_rows(group, data.rows());
  require(points.rows() > 0 && points.cols() == data.inputs() && points.allFinite());
  require(length(groups) == data.rows() && !data.y.hasNaN() && axes <= data.inputs());
  const int most = to_count(most_folds, 1);
  const Matched matched = result_of(runtime, [&](const Context& context) {
    return matched_folds(context, data, points, axes, groups, most, seed);
  });
  const auto test = [](const Fold& fold) { return from_rows(fold.test); };
  const auto train = [&](const Fold& fold) { return from_rows(fold.training_rows(data.rows())); };
  return named_list({{"test", from_each(matched.folds, test)},
                     {"train", from_each(matched.folds, train)},
                     {"out_of_reach", Rcpp::wrap(matched.out_of_reach)},
                     {"excess", Rcpp::wrap(matched.reached / matched.wanted)}});
}

Rcpp::NumericVector core_training_distances(SEXP rows, SEXP plan, SEXP runtime) {
  const Data data = to_data(rows);
  const std::vector<Fold> folds = to_folds(plan, data.rows());
  return from_vector(result_of(
      runtime, [&](const Context& context) { return training_distances(context, data, folds); }));
}

bool core_are_blocks(SEXP rows, SEXP plan) {
  const Data data = to_data(rows);
  return are_blocks(data, to_folds(plan, data.rows()));
}

Rcpp::IntegerVector core_cover(SEXP rows, SEXP reach, SEXP runtime) {
  const Data data = to_data(rows);
  const Vector radii = to_vector(reach);
  require(length(radii) == data.rows());
  return from_rows(
      result_of(runtime, [&](const Context& context) { return cover(context, data, radii); }));
}

Rcpp::NumericVector core_between_clusters(SEXP rows) {
  return from_matrix(between_clusters(to_data(rows)));
}
