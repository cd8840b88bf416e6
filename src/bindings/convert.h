// Between R's vectors and the core's. Row numbers count from 1 in R and from 0 here.
#pragma once

#include <Rcpp/Lightest>

#include "core/algebra/parallel.h"
#include "core/model/data.h"

namespace gpcv {

SEXP field(SEXP list, const char* name);  // NULL if there is none

template <class T>
T get(SEXP list, const char* name) {
  return Rcpp::as<T>(field(list, name));
}

int to_count(SEXP value, int least, int most = 1000000);
Vector to_vector(SEXP values);  // NULL gives an empty one
Matrix to_matrix(SEXP values);
Matrix to_normals(SEXP values, int rows, int count);  // of that size, or empty
Rows to_rows(SEXP numbers, int limit);

// convert(element) for each element of a list.
template <class Convert>
auto to_each(SEXP list, Convert convert) {
  require(TYPEOF(list) == VECSXP);
  std::vector<decltype(convert(list))> out;
  out.reserve(Rf_length(list));
  for (int i = 0; i < Rf_length(list); ++i) out.push_back(convert(VECTOR_ELT(list, i)));
  return out;
}

template <class Items, class Convert>
Rcpp::List from_each(const Items& items, Convert convert) {
  Rcpp::List out(length(items));
  for (int i = 0; i < length(items); ++i) out[i] = convert(items[i]);
  return out;
}

// The place of a string among `names`.
int to_choice(SEXP name, const std::vector<const char*>& names);

Rcpp::NumericVector from_vector(const Eigen::Ref<const Vector>& values);  // NaN becomes NA
Rcpp::NumericVector from_matrix(const Matrix& values);
Rcpp::IntegerVector from_rows(const Rows& rows);

using Fields = std::vector<std::pair<const char*, Rcpp::RObject>>;
Rcpp::List named_list(const Fields& fields);

// Runs `job` with the threads and instruction set in `runtime`, passing on interrupts and progress.
void run(SEXP runtime, const std::function<void(const Context&)>& job);
void run(SEXP runtime, Monitor& monitor, const std::function<void(const Context&)>& job);

template <class Job>
auto result_of(SEXP runtime, Job job) {
  decltype(job(std::declval<Context>())) out{};
  run(runtime, [&](const Context& context) { out = job(context); });
  return out;
}

}  // namespace gpcv
