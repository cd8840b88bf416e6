// Between R's lists and the core's types. Row numbers count from 1 in R and from 0 here.
#pragma once

#include <Rcpp/Lightest>

#include "core/folds.h"
#include "core/spec.h"

namespace gpcv {

// Throws unless sizes agree, so that an object edited by hand cannot crash R.
void require(bool condition);

Vector to_vector(SEXP values);  // NULL gives an empty one
Matrix to_matrix(SEXP values);
Rows to_rows(SEXP numbers, int limit);
Data to_data(const Rcpp::List& task);
Spec to_spec(const Rcpp::List& spec);
std::vector<Task> to_tasks(const Rcpp::List& tasks);
std::vector<Fold> to_folds(const Rcpp::List& plan, int rows);

// A table of hyperparameters has a row for each member.
std::vector<Hyper> to_members(const Rcpp::List& table, int inputs);
Rcpp::List from_members(const std::vector<Hyper>& members);

Rcpp::NumericVector from_vector(const Eigen::Ref<const Vector>& values);  // NaN becomes NA
Rcpp::NumericVector from_matrix(const Matrix& values);
Rcpp::IntegerVector from_rows(const Rows& rows);

Rcpp::List named_list(std::initializer_list<std::pair<const char*, Rcpp::RObject>> fields);

// Runs `job` with the threads and instruction set in `runtime`, passing on interrupts and progress.
void run(const Rcpp::List& runtime, const std::function<void(const Context&)>& job);

}  // namespace gpcv
