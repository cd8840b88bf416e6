// Bindings for choosing among outcomes.
#include "convert.h"
#include "core/decisions/hypervolume.h"
#include "core/decisions/pareto.h"
#include "exports.h"

using namespace gpcv;

namespace {

Matrix to_points(SEXP points) {
  Matrix out = to_matrix(points);
  require(out.cols() > 0 && !out.hasNaN());
  return out;
}

}  // namespace

Rcpp::IntegerVector core_pareto_front(SEXP points, SEXP runtime) {
  const Matrix all = to_points(points);
  return from_rows(
      result_of(runtime, [&](const Context& context) { return pareto_front(context, all); }));
}

Rcpp::NumericVector core_margins(SEXP points, SEXP front, SEXP runtime) {
  const Matrix all = to_points(points);
  const Matrix best = to_points(front);
  require(all.cols() == best.cols());
  return from_vector(
      result_of(runtime, [&](const Context& context) { return margins(context, all, best); }));
}

Rcpp::List core_pick_batch(SEXP outcomes, SEXP priority, SEXP count, SEXP runtime) {
  const std::vector<Matrix> draws = to_each(outcomes, to_points);
  const Vector weights = to_vector(priority);
  require(!draws.empty() && weights.size() <= draws[0].rows() && weights.allFinite());
  for (const Matrix& one : draws) {
    require(one.rows() == draws[0].rows() && one.cols() == draws[0].cols() && one.allFinite());
  }
  const int size = to_count(count, 0, length(weights));
  const Batch batch = result_of(
      runtime, [&](const Context& context) { return pick_batch(context, draws, weights, size); });
  return named_list({{"rows", from_rows(batch.rows)},
                     {"gains", from_vector(batch.gains)},
                     {"left", Rcpp::wrap(batch.left)}});
}
