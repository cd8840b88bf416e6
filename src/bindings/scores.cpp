// Bindings for metrics and the statistics behind the findings.
#include "core/scores/baselines.h"
#include "core/scores/metrics.h"
#include "core/scores/outliers.h"
#include "core/scores/symptoms.h"
#include "exports.h"
#include "objects.h"

using namespace gpcv;

Rcpp::List core_metrics(SEXP columns, SEXP unit, bool binary) {
  const Matrix p = to_matrix(columns);
  require(p.rows() > 0 && p.cols() == 7 && p.rows() == Rf_length(unit));
  const auto all = metrics({p.col(0), p.col(1), p.col(2), p.col(3), p.col(4), p.col(5), p.col(6),
                            to_rows(unit, Rf_length(unit)), binary});
  std::vector<std::string> names;
  Matrix values(length(all), 2);
  for (const auto& [name, estimate] : all) {
    values.row(length(names)) << estimate.value, estimate.std_error;
    names.push_back(name);
  }
  return named_list({{"metric", Rcpp::wrap(names)},
                     {"estimate", from_vector(values.col(0))},
                     {"std_error", from_vector(values.col(1))}});
}

Rcpp::NumericVector core_pooled_mean(SEXP values, SEXP unit) {
  require(Rf_length(unit) > 0 && Rf_length(values) == Rf_length(unit));
  const Estimate mean = pooled_mean(to_vector(values), to_rows(unit, Rf_length(unit)));
  return from_vector(Eigen::Vector2d(mean.value, mean.std_error));
}

Rcpp::NumericVector core_coverage(SEXP z, SEXP levels) {
  return from_vector(coverage(to_vector(z), to_vector(levels)));
}

Rcpp::NumericVector core_training_moments(SEXP y, SEXP plan) {
  return from_matrix(training_moments(to_vector(y), to_folds(plan, Rf_length(y))));
}

Rcpp::NumericVector core_linear_baseline(SEXP rows, SEXP plan, SEXP runtime) {
  const Data data = to_data(rows);
  const std::vector<Fold> folds = to_folds(plan, data.rows());
  Vector out;
  run(runtime, [&](const Context& context) { out = linear_baseline(context, data, folds); });
  return from_vector(out);
}

Rcpp::List core_symptoms(SEXP z, SEXP predicted, SEXP rows, SEXP runtime) {
  const Data data = to_data(rows);
  const Matrix values = to_matrix(z);
  const Matrix means = to_matrix(predicted);
  require(values.rows() == data.rows() && means.rows() == values.rows() &&
          means.cols() == values.cols());
  require(values.allFinite() && !means.hasNaN());
  const Directions directions{to_vector(field(rows, "order")),
                              to_rows(field(rows, "space"), data.inputs())};
  require(directions.order.size() == 0 || directions.order.size() == data.rows());
  const std::vector<Symptoms> found = result_of(runtime, [&](const Context& context) {
    return symptoms(context, values, means, data, directions);
  });
  Matrix table(length(found), 17);
  for (int c = 0; c < length(found); ++c) {
    const Symptoms& s = found[c];
    table.row(c) << s.mean, s.sd, s.rms, s.kurtosis, s.largest, s.uneven.score, s.uneven.ratio,
        s.uneven.input + 1, s.uneven.widest, s.uneven.narrowest, s.skewness, s.skewed,
        s.pattern.score, s.pattern.share, s.pattern.along + 1, s.drift.score, s.drift.share;
  }
  const auto column = [&](int j) { return from_vector(table.col(j)); };
  return named_list({{"mean", column(0)},
                     {"sd", column(1)},
                     {"rms", column(2)},
                     {"kurtosis", column(3)},
                     {"largest", column(4)},
                     {"uneven", column(5)},
                     {"ratio", column(6)},
                     {"input", column(7)},
                     {"widest", column(8)},
                     {"narrowest", column(9)},
                     {"skewness", column(10)},
                     {"skewed", column(11)},
                     {"pattern", column(12)},
                     {"share", column(13)},
                     {"along", column(14)},
                     {"drift", column(15)},
                     {"drift_share", column(16)}});
}

Rcpp::NumericVector core_band(SEXP z, SEXP places, double level, SEXP runtime) {
  const Matrix values = to_matrix(z);
  require(values.size() > 0 && values.allFinite() && level > 0 && level < 1);
  const Rows at = to_rows(places, static_cast<int>(values.rows()));
  Matrix band;
  run(runtime,
      [&](const Context& context) { band = simultaneous_band(context, values, at, level); });
  return from_matrix(band);
}

// Of each column's least value, and then its greatest.
Rcpp::List core_extremes(SEXP columns) {
  const Matrix x = to_matrix(columns);
  Matrix out(2 * x.cols(), 3);
  for (int k = 0; k < out.rows(); ++k) {
    const Extreme end = extreme(x.col(k / 2), k % 2 == 0 ? -1 : 1);
    out.row(k) << end.value, end.count, end.leap;
  }
  return named_list({{"value", from_vector(out.col(0))},
                     {"count", from_vector(out.col(1))},
                     {"leap", from_vector(out.col(2))}});
}
