// All that R can call. Rcpp looks for exports in this folder only, so they are declared here.
#pragma once

#include <Rcpp/Lightest>

// bindings/curves.cpp

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_curve(SEXP component, SEXP responses, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_refit_curve(SEXP component, SEXP responses, SEXP plan, bool noisy, SEXP given,
                            SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_read_out(SEXP curve, SEXP scores, bool noisy, SEXP given, SEXP values);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_correlated(SEXP correlation, SEXP normals, SEXP runtime);

// bindings/decisions.cpp

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_pareto_front(SEXP points, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_margins(SEXP points, SEXP front, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_pick_batch(SEXP outcomes, SEXP priority, SEXP count, SEXP runtime);

// bindings/emulators.cpp

// [[Rcpp::export(rng = false)]]
SEXP core_emulators(SEXP components, bool keeps, SEXP runtime);
// [[Rcpp::export(rng = false)]]
SEXP core_token();
// [[Rcpp::export(rng = false)]]
void core_release(SEXP pointer);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_predict(SEXP pointer, const Rcpp::List& rows, bool noisy, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_predict_jointly(SEXP pointer, const Rcpp::List& rows, bool noisy, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_simulate_new(SEXP pointer, const Rcpp::List& rows, bool noisy, SEXP count,
                                      int seed, SEXP stream, SEXP normals, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_link_values(SEXP rows);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_nearby_noise(SEXP rows, SEXP x);

// bindings/facts.cpp

// [[Rcpp::export(rng = false)]]
std::vector<std::string> core_instruction_sets();
// [[Rcpp::export(rng = false)]]
std::string core_default_instruction_set();
// [[Rcpp::export(rng = false)]]
double core_noise_floor();
// [[Rcpp::export(rng = false)]]
bool core_is_no_noise(double variance, SEXP y);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_profiles();
// [[Rcpp::export(rng = false)]]
int core_most_exact_rows();

// bindings/folds.cpp

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_settings(SEXP rows, bool near);
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_originals(SEXP rows);
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_assign_folds(SEXP group, SEXP stratum, int k, int seed, int round);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_matched_folds(SEXP rows, SEXP target, int axes, SEXP group, SEXP most_folds,
                              int seed, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_training_distances(SEXP rows, SEXP plan, SEXP runtime);
// [[Rcpp::export(rng = false)]]
bool core_are_blocks(SEXP rows, SEXP plan);
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_cover(SEXP rows, SEXP reach, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_between_clusters(SEXP rows);

// bindings/models.cpp

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit(SEXP components, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_chain(SEXP component, SEXP runtime);
// [[Rcpp::export(rng = false)]]
double core_direction_gain(SEXP component, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_estimated(SEXP component, SEXP runtime);
// [[Rcpp::export(rng = false)]]
int core_exact_size(SEXP component);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_vecchia_losses(SEXP component, SEXP times, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_refit(SEXP series, SEXP plan, bool noisy, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_refit_chain(SEXP component, SEXP plan, SEXP holding, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_closed_form(SEXP components, SEXP plan, bool noisy, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_residual_covariance(SEXP component, SEXP plan, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_simulate(SEXP components, SEXP count, int seed, SEXP stream, SEXP normals,
                                  SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_null_draws(SEXP component, SEXP plan, SEXP count, int seed, int stream,
                           SEXP runtime);
// [[Rcpp::export(rng = false)]]
SEXP core_outlier(SEXP component, int candidates, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_gross_rows(SEXP component, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_null_outliers(SEXP components, int candidates, SEXP count, int seed,
                                       SEXP stream, SEXP runtime);
// [[Rcpp::export(rng = false)]]
double core_log_likelihood(SEXP component, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_trend_posterior(SEXP component, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_spread_posterior(SEXP component, double z, SEXP runtime);

// bindings/predictive.cpp

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_ask(SEXP predictive, SEXP question, SEXP at, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_stretch(SEXP predictive, SEXP factor);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_warp(SEXP warp, SEXP y, SEXP noise);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_spread_without(SEXP z, SEXP set, bool centred);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_completed(SEXP low, SEXP high);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_restrained(SEXP z);

// bindings/probes.cpp

// [[Rcpp::export(rng = false)]]
Rcpp::List core_log_posterior(SEXP component, SEXP theta, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_sample_normal(SEXP precision, int warmup, int draws, int seed);

// bindings/scores.cpp

// [[Rcpp::export(rng = false)]]
Rcpp::List core_metrics(SEXP columns, SEXP unit, bool binary);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_pooled_mean(SEXP values, SEXP unit);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_coverage(SEXP z, SEXP levels);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_training_moments(SEXP y, SEXP plan);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_linear_baseline(SEXP rows, SEXP plan, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_symptoms(SEXP z, SEXP predicted, SEXP rows, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_band(SEXP z, SEXP places, double level, SEXP runtime);
// [[Rcpp::export(rng = false)]]
Rcpp::List core_extremes(SEXP columns);
