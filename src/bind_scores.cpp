// Bindings for predictive distributions, metrics and the statistics behind the findings.
#include "convert.h"
#include "core/baselines.h"
#include "core/metrics.h"
#include "core/predictive.h"
#include "core/symptoms.h"

using namespace gpcv;

namespace {

using Question = double (*)(const Predictive&, double);

Question find_question(const std::string& name) {
  if (name == "mean") return [](const Predictive& p, double) { return p.mean(); };
  if (name == "variance") return [](const Predictive& p, double) { return p.variance(); };
  if (name == "z") return [](const Predictive& p, double y) { return p.z(y); };
  if (name == "quantile") return [](const Predictive& p, double z) { return p.quantile(z); };
  if (name == "log_density") return [](const Predictive& p, double y) { return p.log_density(y); };
  require(name == "crps");
  return [](const Predictive& p, double y) { return p.crps(y); };
}

}  // namespace

// Asks each row's distribution one question, at the matching element of `at`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_ask(const Rcpp::List& predictive, const std::string& question, SEXP at,
                             const Rcpp::List& runtime) {
  const Matrix location = to_matrix(predictive["location"]);
  const Matrix scale = to_matrix(predictive["scale"]);
  const Matrix weight = to_matrix(predictive["weight"]);
  const bool log = predictive["log"];
  const Vector points = to_vector(at);
  const int rows = length(points);
  const int members = static_cast<int>(location.cols());
  require(location.rows() == rows && scale.rows() == rows && scale.cols() == members);
  require(weight.size() == 0 || (weight.rows() == rows && weight.cols() == members));
  const Question ask = find_question(question);
  const int block = std::max(1, 20000 / std::max(1, members * members));
  Vector out(rows);
  run(runtime, [&](const Context& context) {
    parallel_for(context, (rows + block - 1) / block, [&](int b) {
      Vector m(members);
      Vector s(members);
      Vector w = Vector::Constant(members, 1.0 / members);
      for (int i = b * block; i < std::min(rows, (b + 1) * block); ++i) {
        m = location.row(i).transpose();
        s = scale.row(i).transpose();
        if (weight.size() > 0) w = weight.row(i).transpose();
        const bool missing = std::isnan(m.sum() + s.sum() + points[i]);
        out[i] = missing ? kNaN : ask(Predictive(m, s, w, log), points[i]);
      }
    });
  });
  return from_vector(out);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_metrics(SEXP columns, SEXP unit) {
  const Matrix p = to_matrix(columns);
  require(p.rows() > 0 && p.cols() == 6 && p.rows() == Rf_length(unit));
  const auto all = metrics(
      {p.col(0), p.col(1), p.col(2), p.col(3), p.col(4), p.col(5), to_rows(unit, Rf_length(unit))});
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

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_pooled_mean(SEXP values, SEXP unit) {
  require(Rf_length(unit) > 0 && Rf_length(values) == Rf_length(unit));
  const Estimate mean = pooled_mean(to_vector(values), to_rows(unit, Rf_length(unit)));
  return from_vector(Eigen::Vector2d(mean.value, mean.std_error));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_coverage(SEXP z, SEXP levels) {
  return from_vector(coverage(to_vector(z), to_vector(levels)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_training_moments(SEXP y, const Rcpp::List& plan) {
  return from_matrix(training_moments(to_vector(y), to_folds(plan, Rf_length(y))));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_linear_baseline(const Rcpp::List& task, const Rcpp::List& plan,
                                         const Rcpp::List& runtime) {
  const Data data = to_data(task);
  const std::vector<Fold> folds = to_folds(plan, data.rows());
  Vector out;
  run(runtime, [&](const Context& context) { out = linear_baseline(context, data, folds); });
  return from_vector(out);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_symptoms(SEXP z, SEXP predicted, const Rcpp::List& task,
                         const Rcpp::List& runtime) {
  const Data data = to_data(task);
  const Matrix values = to_matrix(z);
  const Matrix means = to_matrix(predicted);
  require(values.rows() == data.rows() && means.size() == values.size());
  require(values.allFinite() && !means.hasNaN());
  std::vector<Symptoms> found;
  run(runtime, [&](const Context& context) { found = symptoms(context, values, means, data); });
  Matrix table(length(found), 10);
  for (int c = 0; c < length(found); ++c) {
    const Symptoms& s = found[c];
    table.row(c) << s.mean, s.sd, s.rms, s.kurtosis, s.largest, s.uneven.score, s.uneven.ratio,
        s.uneven.input + 1, s.uneven.widest, s.uneven.narrowest;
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
                     {"narrowest", column(9)}});
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_band(SEXP z, SEXP places, double level, const Rcpp::List& runtime) {
  const Matrix values = to_matrix(z);
  require(values.size() > 0 && values.allFinite());
  const Rows at = to_rows(places, static_cast<int>(values.rows()));
  Matrix band;
  run(runtime,
      [&](const Context& context) { band = simultaneous_band(context, values, at, level); });
  return from_matrix(band);
}
