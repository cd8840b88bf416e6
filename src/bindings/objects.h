// Between R's lists and the core's data, models and predictions. Every size and every value that
// indexes memory is checked on the way in.
#pragma once

#include "convert.h"
#include "core/folds/folds.h"
#include "core/prediction/mixture.h"

namespace gpcv {

Data to_data(SEXP data);
Component to_component(SEXP component);  // one that is yet to be fitted has no members
Mixture to_mixture(SEXP components);     // each has members
std::vector<Fold> to_folds(SEXP plan, int rows);
Predictive to_predictive(SEXP predictive);

Rcpp::List from_member(const Member& member);
Rcpp::List from_fit(const Fit& fit);
Rcpp::List from_predictive(const Predictive& predictive);

}  // namespace gpcv
