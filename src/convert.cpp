#include "convert.h"

#include <algorithm>

namespace gpcv {
namespace {

// In the order of each enum.
using Names = std::vector<std::string>;
Names kernel_names() { return {"rbf", "matern52", "matern32", "matern12", "rq"}; }

template <class Enum>
Enum to_enum(const std::string& name, const Names& names) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw std::invalid_argument("unknown setting: " + name);
  return static_cast<Enum>(found - names.begin());
}

SEXP field(const Rcpp::List& list, const char* name) {
  return list.size() > 0 && list.containsElementNamed(name) ? SEXP(list[name]) : R_NilValue;
}

template <class T>
T get(const Rcpp::List& list, const char* name) {
  return Rcpp::as<T>(list[name]);
}

std::optional<Vector> maybe_vector(SEXP value) {
  return Rf_isNull(value) ? std::nullopt : std::optional(to_vector(value));
}

std::optional<double> maybe_number(SEXP value) {
  return Rf_isNull(value) ? std::nullopt : std::optional(Rcpp::as<double>(value));
}

Sampling to_sampling(const Rcpp::List& spec) {
  return {get<int>(spec, "warmup_steps"), get<int>(spec, "num_samples"),
          get<int>(spec, "thinning"),     get<int>(spec, "max_tree_depth"),
          get<int>(spec, "chains"),       get<int>(spec, "seed")};
}

template <class Get>
Matrix table_of(const std::vector<Hyper>& members, Get get) {
  Matrix out(length(members), members.empty() ? 0 : get(members[0]).size());
  for (int k = 0; k < length(members); ++k) out.row(k) = get(members[k]).transpose();
  return out;
}

Rcpp::NumericVector column_of(const std::vector<Hyper>& members, double Hyper::*part) {
  Rcpp::NumericVector out(length(members));
  for (int k = 0; k < length(members); ++k) out[k] = members[k].*part;
  return out;
}

const simd::Ops* find_ops(SEXP name) {
  const std::vector<const simd::Ops*> all = simd::supported_ops();
  if (Rf_isNull(name)) return all.back();
  Names names;
  for (const simd::Ops* ops : all) names.emplace_back(ops->name);
  return all[to_enum<int>(Rcpp::as<std::string>(name), names)];
}

}  // namespace

void require(bool condition) {
  if (!condition) throw std::invalid_argument("the parts of this object do not fit together");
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

Rows to_rows(SEXP numbers, int limit) {
  Rows rows = Rcpp::as<Rows>(numbers);
  for (int& row : rows) {
    require(row >= 1 && row <= limit);
    --row;
  }
  return rows;
}

Data to_data(const Rcpp::List& task) {
  Data data{to_matrix(task["x"]), get<std::vector<bool>>(task, "factor"), to_vector(task["y"]),
            to_vector(field(task, "noise"))};
  require(data.rows() > 0 && data.x.rows() == data.rows() && data.x.cols() == data.inputs());
  require(!data.known_noise() || length(data.noise) == data.rows());
  return data;
}

Spec to_spec(const Rcpp::List& spec) {
  Spec out;
  if (spec.containsElementNamed("chains")) {
    out.sampling = to_sampling(spec);
    return out;
  }
  for (const auto& name : get<Names>(spec, "kernels")) {
    out.kernels.push_back(to_enum<Kernel>(name, kernel_names()));
  }
  const auto text = [&](const char* name) { return get<std::string>(spec, name); };
  out.ard = get<bool>(spec, "ard");
  out.mean = to_enum<Mean>(text("mean"), {"zero", "constant", "linear"});
  out.input =
      to_enum<InputTransform>(text("input_transform"), {"normalize", "standardize", "none"});
  out.standardize = text("outcome_transform") != "none";
  out.prior = to_enum<Prior>(text("prior"), {"default", "botorch", "none"});
  out.objective = to_enum<Objective>(text("objective"), {"mll", "loo"});
  const Rcpp::List fixed = spec["fixed"];
  out.given = {maybe_vector(field(fixed, "lengthscale")), maybe_vector(field(fixed, "mean")),
               maybe_number(field(fixed, "outputscale")), maybe_number(field(fixed, "noise")),
               maybe_number(field(fixed, "alpha"))};
  const Rcpp::List control = spec["control"];
  out.max_iterations = get<int>(control, "max_iterations");
  out.tolerance = get<double>(control, "tolerance");
  return out;
}

std::vector<Task> to_tasks(const Rcpp::List& tasks) {
  std::vector<Task> out;
  for (const Rcpp::List task : tasks) {
    out.push_back({to_data(task), to_spec(task["spec"])});
    const Given& given = out.back().spec.given;
    require(!given.lengthscale || length(*given.lengthscale) == out.back().data.inputs());
    require(!given.mean || length(*given.mean) == 1 ||
            length(*given.mean) == out.back().data.inputs() + 1);
    require(out.back().data.rows() == out[0].data.rows());
  }
  return out;
}

std::vector<Fold> to_folds(const Rcpp::List& plan, int rows) {
  const Rcpp::List test = plan["test"];
  const Rcpp::List train = field(plan, "train");
  std::vector<Fold> out(test.size());
  for (int f = 0; f < length(out); ++f) {
    out[f].test = to_rows(test[f], rows);
    if (f < train.size()) out[f].train = to_rows(train[f], rows);
  }
  return out;
}

std::vector<Hyper> to_members(const Rcpp::List& table, int inputs) {
  const auto kernel = get<Names>(table, "kernel");
  const Matrix lengthscale = to_matrix(table["lengthscale"]);
  const Matrix mean = to_matrix(table["mean"]);
  const Vector outputscale = to_vector(table["outputscale"]);
  const Vector noise = to_vector(table["noise"]);
  const Vector alpha = to_vector(table["alpha"]);
  const Matrix covariance = to_matrix(field(table, "covariance"));
  require(lengthscale.cols() == inputs && (mean.cols() == 1 || mean.cols() == inputs + 1));
  require(covariance.size() == 0 || covariance.rows() == inputs + kSlots);
  for (const auto size :
       {lengthscale.rows(), mean.rows(), outputscale.size(), noise.size(), alpha.size()}) {
    require(size == length(kernel));
  }
  std::vector<Hyper> out(kernel.size());
  for (int k = 0; k < length(out); ++k) {
    out[k] = {to_enum<Kernel>(kernel[k], kernel_names()),
              lengthscale.row(k).transpose(),
              outputscale[k],
              noise[k],
              alpha[k],
              mean.row(k).transpose(),
              get<bool>(table, "trend_estimated"),
              covariance,
              get<double>(table, "inflation")};
  }
  return out;
}

Rcpp::List from_members(const std::vector<Hyper>& members) {
  const Names names = kernel_names();
  Names kernel;
  for (const Hyper& hyper : members) kernel.push_back(names[static_cast<int>(hyper.kernel)]);
  const Hyper first = members.empty() ? Hyper{} : members[0];
  return named_list({
      {"kernel", Rcpp::wrap(kernel)},
      {"lengthscale", from_matrix(table_of(members, [](const Hyper& h) { return h.lengthscale; }))},
      {"outputscale", column_of(members, &Hyper::outputscale)},
      {"noise", column_of(members, &Hyper::noise)},
      {"alpha", column_of(members, &Hyper::alpha)},
      {"mean", from_matrix(table_of(members, [](const Hyper& h) { return h.mean; }))},
      {"trend_estimated", Rcpp::wrap(first.trend_estimated)},
      {"covariance", from_matrix(first.covariance)},
      {"inflation", Rcpp::wrap(first.inflation)},
  });
}

Rcpp::NumericVector from_vector(const Eigen::Ref<const Vector>& values) {
  Rcpp::NumericVector out(
      Rcpp::unwindProtect([&] { return Rf_allocVector(REALSXP, values.size()); }));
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

Rcpp::List named_list(std::initializer_list<std::pair<const char*, Rcpp::RObject>> fields) {
  Rcpp::List out(length(fields));
  Rcpp::CharacterVector names(length(fields));
  int i = 0;
  for (const auto& [name, value] : fields) {
    names[i] = name;
    out[i++] = value;
  }
  out.names() = names;
  return out;
}

void run(const Rcpp::List& runtime, const std::function<void(const Context&)>& job) {
  SEXP progress = field(runtime, "progress");
  // R's own jump is held as an exception until every thread has been joined.
  Monitor monitor([&](int steps) {
    Rcpp::unwindProtect([] {
      R_CheckUserInterrupt();
      return R_NilValue;
    });
    if (!Rf_isNull(progress)) Rcpp::Function{progress}(steps);
  });
  try {
    job({find_ops(field(runtime, "simd")), &monitor, get<int>(runtime, "threads")});
  } catch (const Cancelled&) {
    std::rethrow_exception(monitor.reason());
  }
}

}  // namespace gpcv
