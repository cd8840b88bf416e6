// Bindings for predictions at new rows, through a handle that may keep the factorisations.
#include "core/links/chain.h"
#include "core/prediction/draws.h"
#include "exports.h"
#include "objects.h"

using namespace gpcv;

namespace {

// Its solvers point to its monitor, which each call sets up afresh.
struct Handle {
  Monitor monitor;
  std::vector<Emulators> components;
  std::optional<Chain> chain;  // the sources of a lone component
};

Handle& to_handle(SEXP pointer) { return *Rcpp::XPtr<Handle>(pointer).checked_get(); }

// The new inputs and their known noise for each component, read in place.
std::vector<Targets> to_targets(const Rcpp::List& rows, const Handle& handle, bool whole) {
  require(length(rows) == length(handle.components));
  std::vector<Targets> out;
  out.reserve(rows.size());
  for (int c = 0; c < length(rows); ++c) {
    SEXP x = field(rows[c], "x");
    const int links = handle.chain ? kLinkColumns * handle.chain->size() : 0;
    require(TYPEOF(x) == REALSXP && Rf_isMatrix(x) &&
            Rf_ncols(x) + links == handle.components[c].inputs());
    const Vector noise = to_vector(field(rows[c], "noise"));
    require(noise.size() == 0 || noise.size() == Rf_nrows(x));
    out.push_back({Eigen::Map<const Matrix>(REAL(x), Rf_nrows(x), Rf_ncols(x)), noise});
    require(out[c].x.rows() == out[0].x.rows());
    require(!whole || (Rf_nrows(x) > 0 && out[c].x.allFinite()));
  }
  return out;
}

// Runs job(context, targets), with the link columns that the handle's chain gives those rows.
template <class Job>
void on_rows(Handle& handle, const Rcpp::List& rows, Request request, SEXP runtime, Job job) {
  const std::vector<Targets> targets = to_targets(rows, handle, request.jointly);
  request.known = to_matrix(field(rows[0], "known"));
  require(request.known.size() == 0 || request.known.rows() == targets[0].x.rows());
  run(runtime, handle.monitor, [&](const Context& context) {
    if (!handle.chain) return job(context, targets);
    const Linked linked = handle.chain->link(targets[0].x, handle.chain->size(), request);
    job(context, {linked.targets(targets[0].noise)});
  });
}

}  // namespace

// It serves only calls with the same threads and instruction set.
SEXP core_emulators(SEXP components, bool keeps, SEXP runtime) {
  const Mixture mixture = to_mixture(components);
  auto handle = std::make_unique<Handle>();
  run(runtime, handle->monitor, [&](const Context& context) {
    for (const Component& one : mixture) {
      if (!one.sources.empty()) handle->chain.emplace(context, one.sources, keeps);
      require(!handle->chain || mixture.size() == 1);
      handle->components.emplace_back(
          context, handle->chain ? handle->chain->filled(one.data) : one.data, one.members, keeps);
    }
  });
  return Rcpp::XPtr<Handle>(handle.release());
}

SEXP core_token() { return R_MakeExternalPtr(nullptr, R_NilValue, R_NilValue); }

// Frees the memory now, rather than at some garbage collection.
void core_release(SEXP pointer) { Rcpp::XPtr<Handle>(pointer).release(); }

Rcpp::List core_predict(SEXP pointer, const Rcpp::List& rows, bool noisy, SEXP runtime) {
  Handle& handle = to_handle(pointer);
  Predictive out;
  on_rows(handle, rows, {noisy}, runtime, [&](const Context&, const std::vector<Targets>& targets) {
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
  const auto weight = [&](int c) {
    const std::vector<Member>& members = handle.components[c].members();
    return members[heaviest(members)].weight;
  };
  int lead = 0;
  for (int c = 1; c < length(handle.components); ++c) lead = weight(c) > weight(lead) ? c : lead;
  Emulators& emulators = handle.components[lead];
  Joint joint;
  on_rows(handle, rows, {noisy, true}, runtime,
          [&](const Context&, const std::vector<Targets>& targets) {
            joint = emulators.jointly(heaviest(emulators.members()), targets[lead], noisy);
          });
  return named_list({{"predictive", from_predictive(joint.marginals)},
                     {"correlation", from_matrix(joint.correlation)}});
}

Rcpp::NumericVector core_simulate_new(SEXP pointer, const Rcpp::List& rows, bool noisy, SEXP count,
                                      int seed, SEXP stream, SEXP normals, SEXP runtime) {
  Handle& handle = to_handle(pointer);
  const int size = to_count(count, 1);
  const int own = to_count(stream, 0);
  const Matrix shared = to_normals(normals, Rf_nrows(field(rows.at(0), "x")), size);
  Matrix draws;
  on_rows(handle, rows, {noisy, true}, runtime,
          [&](const Context& context, const std::vector<Targets>& targets) {
            draws =
                simulate_new(context, handle.components, targets, noisy, size, seed, own, shared);
          });
  return from_matrix(draws);
}

Rcpp::NumericVector core_link_values(SEXP rows) {
  const Data data = to_data(rows);
  return from_vector(link_values(data, data.inputs()));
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
