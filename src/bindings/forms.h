// Between R's lists and the core's choices of parts and options.
#pragma once

#include "convert.h"
#include "core/fitting/spec.h"

namespace gpcv {

Values to_values(SEXP list);
Warp to_warp(SEXP warp);
Form to_form(SEXP form, const Data& data);
Spec to_spec(SEXP spec, const Data& data);

Rcpp::List from_warp(const Warp& warp);
Rcpp::List from_form(const Form& form);

}  // namespace gpcv
