// Bindings for curves.
#include "core/folds/refit.h"
#include "core/prediction/draws.h"
#include "exports.h"
#include "objects.h"

using namespace gpcv;

namespace {

Matrix to_responses(SEXP responses, const Component& score) {
  Matrix out = to_matrix(responses);
  require(out.rows() == score.data.rows() && out.cols() > 0 && !out.array().isInf().any());
  return out;
}

Curve to_curve(SEXP curve) {
  Curve out{to_vector(field(curve, "centre")), to_matrix(field(curve, "loadings")),
            to_vector(field(curve, "rest")), to_vector(field(curve, "factor")),
            to_matrix(field(curve, "errors"))};
  for (const auto size :
       {out.loadings.rows(), out.rest.size(), out.factor.size(), out.errors.cols()}) {
    require(size == out.centre.size());
  }
  require(out.errors.rows() > 0);
  return out;
}

Rcpp::List from_marginals(const Marginals& marginals) {
  return named_list(
      {{"mean", from_matrix(marginals.mean)}, {"variance", from_matrix(marginals.variance)}});
}

}  // namespace

Rcpp::List core_fit_curve(SEXP component, SEXP responses, SEXP runtime) {
  const Component score = to_component(component);
  const Matrix y = to_responses(responses, score);
  const CurveFit fit = result_of(runtime, [&](const Context& context) {
    return fit_curve(context, score.data, y, score.spec);
  });
  const Curve& curve = fit.curve;
  return named_list({{"centre", from_vector(curve.centre)},
                     {"loadings", from_matrix(curve.loadings)},
                     {"rest", from_vector(curve.rest)},
                     {"factor", from_vector(curve.factor)},
                     {"errors", from_matrix(curve.errors)},
                     {"scores", from_matrix(fit.scores)},
                     {"fits", from_each(fit.fits, from_fit)}});
}

Rcpp::List core_refit_curve(SEXP component, SEXP responses, SEXP plan, bool noisy, SEXP given,
                            SEXP runtime) {
  const Component score = to_component(component);
  const Matrix y = to_responses(responses, score);
  const std::vector<Fold> folds = to_folds(plan, score.data.rows());
  const Rows known = to_rows(given, static_cast<int>(y.cols()));
  const auto each = result_of(runtime, [&](const Context& context) {
    return refit_curve(context, score, y, folds, noisy, known);
  });
  return from_each(each, [](const CurveFold& fold) {
    return fold.failure.empty() ? from_marginals(fold.outputs)
                                : named_list({{"failure", Rcpp::wrap(fold.failure)}});
  });
}

Rcpp::List core_read_out(SEXP curve, SEXP scores, bool noisy, SEXP given, SEXP values) {
  const Curve own = to_curve(curve);
  const Marginals in{to_matrix(field(scores, "mean")), to_matrix(field(scores, "variance"))};
  const Known known{to_rows(given, length(own.centre)), to_matrix(values)};
  require(in.mean.cols() == own.loadings.cols() && in.variance.cols() == in.mean.cols());
  require(in.variance.rows() == in.mean.rows() && known.values.cols() == length(known.outputs));
  require(known.outputs.empty() || known.values.rows() == in.mean.rows());
  return from_marginals(read_out(own, in, noisy, known));
}

Rcpp::NumericVector core_correlated(SEXP correlation, SEXP normals, SEXP runtime) {
  const Matrix among = to_matrix(correlation);
  const Matrix apart = to_matrix(normals);
  require(among.rows() > 0 && among.cols() == among.rows() && apart.rows() == among.rows());
  return from_matrix(result_of(runtime, [&](const Context& context) {
    return correlated(context, among, Vector::Ones(among.rows()), apart);
  }));
}
