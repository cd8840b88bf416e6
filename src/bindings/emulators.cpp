// Bindings for predictions at new rows, through a handle that may keep the factorisations.
#include "core/prediction/draws.h"
#include "exports.h"
#include "objects.h"

using namespace gpcv;

namespace {

// Its solvers point to its monitor, which each call sets up afresh.
struct Handle {
  Monitor monitor;
  std::vector<Emulators> components;
};

Handle& to_handle(SEXP pointer) { return *Rcpp::XPtr<Handle>(pointer).checked_get(); }

// The new inputs and their known noise for each component, read in place.
std::vector<Targets> to_targets(const Rcpp::List& rows, const Handle& handle, bool whole) {
  require(length(rows) == length(handle.components));
  std::vector<Targets> out;
  out.reserve(rows.size());
  for (int c = 0; c < length(rows); ++c) {
    SEXP x = field(rows[c], "x");
    require(TYPEOF(x) == REALSXP && Rf_isMatrix(x) && Rf_ncols(x) == handle.components[c].inputs());
    const Vector noise = to_vector(field(rows[c], "noise"));
    require(noise.size() == 0 || noise.size() == Rf_nrows(x));
    out.push_back({Eigen::Map<const Matrix>(REAL(x), Rf_nrows(x), Rf_ncols(x)), noise});
    require(out[c].x.rows() == out[0].x.rows());
    require(!whole || (Rf_nrows(x) > 0 && out[c].x.allFinite()));
  }
  return out;
}

}  // namespace

// It serves only calls with the same threads and instruction set.
SEXP core_emulators(SEXP components, bool keeps, SEXP runtime) {
  const Mixture mixture = to_mixture(components);
  auto handle = std::make_unique<Handle>();
  run(runtime, handle->monitor, [&](const Context& context) {
    for (const Component& one : mixture)
      handle->components.emplace_back(context, one.data, one.members, keeps);
  });
  return Rcpp::XPtr<Handle>(handle.release());
}

SEXP core_token() { return R_MakeExternalPtr(nullptr, R_NilValue, R_NilValue); }

// Frees the memory now, rather than at some garbage collection.
void core_release(SEXP pointer) { Rcpp::XPtr<Handle>(pointer).release(); }

Rcpp::List core_predict(SEXP pointer, const Rcpp::List& rows, bool noisy, SEXP runtime) {
  Handle& handle = to_handle(pointer);
  const std::vector<Targets> targets = to_targets(rows, handle, false);
  Predictive out;
  run(runtime, handle.monitor, [&](const Context&) {
    for (int c = 0; c < length(targets); ++c) {
      out.append_members(handle.components[c].predict(targets[c], noisy, true));
    }
    out.normalise();
  });
  return from_predictive(out);
}

// Of the first of the heaviest members.
Rcpp::List core_predict_jointly(SEXP pointer, const Rcpp::List& rows, bool noisy, SEXP runtime) {
  Handle& handle = to_handle(pointer);
  const std::vector<Targets> targets = to_targets(rows, handle, true);
  const auto weight = [&](int c, int k) { return handle.components[c].members()[k].weight; };
  std::pair<int, int> heaviest{0, 0};
  for (int c = 0; c < length(targets); ++c) {
    for (int k = 0; k < length(handle.components[c].members()); ++k) {
      if (weight(c, k) > weight(heaviest.first, heaviest.second)) heaviest = {c, k};
    }
  }
  Joint joint;
  run(runtime, handle.monitor, [&](const Context&) {
    joint =
        handle.components[heaviest.first].jointly(heaviest.second, targets[heaviest.first], noisy);
  });
  return named_list({{"predictive", from_predictive(joint.marginals)},
                     {"correlation", from_matrix(joint.correlation)}});
}

Rcpp::NumericVector core_simulate_new(SEXP pointer, const Rcpp::List& rows, bool noisy, SEXP count,
                                      int seed, SEXP stream, SEXP normals, SEXP runtime) {
  Handle& handle = to_handle(pointer);
  const std::vector<Targets> targets = to_targets(rows, handle, true);
  const int size = to_count(count, 1);
  const Matrix shared = to_normals(normals, static_cast<int>(targets[0].x.rows()), size);
  Matrix draws;
  run(runtime, handle.monitor, [&](const Context& context) {
    draws = simulate_new(context, handle.components, targets, noisy, size, seed,
                         to_count(stream, 0), shared);
  });
  return from_matrix(draws);
}

// The known noise of the rows nearest to each of x.
Rcpp::NumericVector core_nearby_noise(SEXP rows, SEXP x) {
  const Data data = to_data(rows);
  const Matrix points = to_matrix(x);
  require(!data.infers_noise() && points.cols() == data.inputs());
  const NearbyNoise nearby(data, data.noise);
  return from_vector(
      Vector::NullaryExpr(points.rows(), [&](Eigen::Index i) { return nearby.at(points.row(i)); }));
}
