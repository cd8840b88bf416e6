#include "convert.h"

#include <cstring>

namespace gpcv {
namespace {

const simd::Ops* find_ops(SEXP name) {
  if (Rf_isNull(name)) return &simd::default_ops();
  const std::vector<const simd::Ops*> all = simd::supported_ops();
  std::vector<const char*> names;
  names.reserve(all.size());
  for (const simd::Ops* ops : all) names.push_back(ops->name);
  return all[to_choice(name, names)];
}

}  // namespace

SEXP field(SEXP list, const char* name) {
  require(TYPEOF(list) == VECSXP);
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (int i = 0; i < Rf_length(names); ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
  }
  return R_NilValue;
}

int to_choice(SEXP name, const std::vector<const char*>& names) {
  require(TYPEOF(name) == STRSXP && Rf_length(name) == 1);
  int place = 0;
  while (place < length(names) && std::strcmp(CHAR(STRING_ELT(name, 0)), names[place]) != 0)
    ++place;
  require(place < length(names));
  return place;
}

int to_count(SEXP value, int least, int most) {
  const auto count = Rcpp::as<double>(value);
  require(count >= least && count <= most);
  return static_cast<int>(count);
}

Vector to_vector(SEXP values) {
  if (Rf_isNull(values)) return {};
  const Rcpp::NumericVector numbers(values);
  return Eigen::Map<const Vector>(numbers.begin(), numbers.size());
}

Matrix to_matrix(SEXP values) {
  if (Rf_isNull(values)) return {};
  const Rcpp::NumericMatrix numbers(values);
  return Eigen::Map<const Matrix>(numbers.begin(), numbers.nrow(), numbers.ncol());
}

Matrix to_normals(SEXP values, int rows, int count) {
  Matrix out = to_matrix(values);
  require(out.size() == 0 || (out.rows() == rows && out.cols() == count));
  return out;
}

Rows to_rows(SEXP numbers, int limit) {
  const Rcpp::IntegerVector given(numbers);
  Rows rows(given.begin(), given.end());
  for (int& row : rows) {
    require(row >= 1 && row <= limit);
    --row;
  }
  return rows;
}

Rcpp::NumericVector from_vector(const Eigen::Ref<const Vector>& values) {
  // A failed allocation jumps, and only a large one is worth the cost of catching that.
  const auto allocate = [&] { return Rf_allocVector(REALSXP, values.size()); };
  Rcpp::NumericVector out(values.size() > 10000 ? Rcpp::unwindProtect(allocate) : allocate());
  Eigen::Map<Vector>(out.begin(), values.size()) = values.array().isNaN().select(NA_REAL, values);
  return out;
}

Rcpp::NumericVector from_matrix(const Matrix& values) {
  Rcpp::NumericVector out = from_vector(Eigen::Map<const Vector>(values.data(), values.size()));
  out.attr("dim") = Rcpp::Dimension(values.rows(), values.cols());
  return out;
}

Rcpp::IntegerVector from_rows(const Rows& rows) {
  Rcpp::IntegerVector out(length(rows));
  for (int i = 0; i < length(rows); ++i) out[i] = rows[i] + 1;
  return out;
}

Rcpp::List named_list(const Fields& fields) {
  Rcpp::List out(length(fields));
  Rcpp::CharacterVector names(length(fields));
  int i = 0;
  for (const auto& [name, value] : fields) {
    names[i] = name;
    out[i++] = value;
  }
  Rf_setAttrib(out, R_NamesSymbol, names);
  return out;
}

void run(SEXP runtime, const std::function<void(const Context&)>& job) {
  Monitor monitor;
  run(runtime, monitor, job);
}

void run(SEXP runtime, Monitor& monitor, const std::function<void(const Context&)>& job) {
  SEXP progress = field(runtime, "progress");
  // R's own jump is held as an exception until every thread has been joined.
  monitor.start([progress](int steps) {
    Rcpp::unwindProtect([] {
      R_CheckUserInterrupt();
      return R_NilValue;
    });
    if (!Rf_isNull(progress)) Rcpp::Function{progress}(steps);
  });
  try {
    job({find_ops(field(runtime, "simd")), &monitor, get<int>(runtime, "threads")});
  } catch (const Cancelled&) {
    std::rethrow_exception(monitor.take_reason());
  }
}

}  // namespace gpcv
