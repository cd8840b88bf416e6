// Bindings for predictive distributions and their calibration.
#include "core/scores/calibration.h"
#include "exports.h"
#include "forms.h"
#include "objects.h"

using namespace gpcv;

namespace {

Question to_question(SEXP name) {
  using D = const Distribution&;
  const std::vector<Question> questions{[](D p, double) { return p.point(); },
                                        [](D p, double) { return p.quantile(0); },
                                        [](D p, double) { return p.mean(); },
                                        [](D p, double) { return p.variance(); },
                                        [](D p, double y) { return p.z(y); },
                                        [](D p, double z) { return p.quantile(z); },
                                        [](D p, double y) { return p.log_density(y); },
                                        [](D p, double y) { return p.crps(y); },
                                        [](D p, double y) { return p.z_range(y).low; },
                                        [](D p, double y) { return p.z_range(y).high; }};
  return questions[to_choice(name, {"point", "median", "mean", "variance", "z", "quantile",
                                    "log_density", "crps", "z_low", "z_high"})];
}

// One value, or one for each row.
Vector for_rows(SEXP values, int rows) {
  Vector out = to_vector(values);
  if (out.size() == 1) return Vector::Constant(rows, out[0]);
  require(length(out) == rows);
  return out;
}

}  // namespace

Rcpp::NumericVector core_ask(SEXP predictive, SEXP question, SEXP at, SEXP runtime) {
  const Predictive all = to_predictive(predictive);
  return from_vector(result_of(runtime, [&](const Context& context) {
    return ask(context, all, to_question(question), for_rows(at, all.rows()));
  }));
}

Rcpp::List core_stretch(SEXP predictive, SEXP factor) {
  Predictive all = to_predictive(predictive);
  all.stretch(for_rows(factor, all.rows()));
  return from_predictive(all);
}

// Responses and their known noise on the warped scale.
Rcpp::List core_warp(SEXP warp, SEXP y, SEXP noise) {
  const Data given{{}, {}, to_vector(y), to_vector(noise)};
  require(!given.known_noise() || length(given.noise) == given.rows());
  const Warp map = to_warp(warp);
  require(!map.is_unlearned());
  const Data data = map.apply(given);
  return named_list({{"y", from_vector(data.y)}, {"noise", from_vector(data.noise)}});
}

Rcpp::NumericVector core_spread_without(SEXP z, SEXP set, bool centred) {
  require(Rf_length(z) > 0 && Rf_length(set) == Rf_length(z));
  return from_vector(spread_without(to_vector(z), to_rows(set, Rf_length(z)), centred));
}

Rcpp::NumericVector core_completed(SEXP low, SEXP high) {
  require(Rf_length(low) > 0 && Rf_length(low) == Rf_length(high));
  return from_vector(completed(to_vector(low), to_vector(high)));
}

Rcpp::NumericVector core_restrained(SEXP z) {
  require(Rf_length(z) > 0);
  return from_vector(restrained(to_vector(z)));
}
