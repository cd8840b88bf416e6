#include "fit.h"

#include <algorithm>
#include <cmath>

#include "core/model/settings.h"
#include "core/solvers/pooled.h"
#include "directions.h"
#include "mode.h"
#include "posterior.h"
#include "recipe.h"
#include "saas.h"
#include "tails.h"

namespace gpcv {
namespace {

// What a Newton step promises to gain from `free`, where the posterior was last evaluated.
double newton_gain(Posterior& posterior, const Vector& free) {
  const Vector gradient = posterior.gradient();
  const Vector inside = (free - posterior.lower()).cwiseMin(posterior.upper() - free);
  const Vector movable = (inside.array() > 0.1).cast<double>();
  return gradient.dot(posterior.curvature().solve(gradient, movable, 0)) / 2;
}

// How far `free` lies below the mode, beyond the optimiser's tolerance; or infinity once that is
// known to be more than true values would on average. Each step costs about a factorisation.
double gap_at(Posterior& posterior, const Parameters& parameters, Vector free, double tolerance) {
  const double average = (parameters.size() - parameters.basis().size()) / 2.0;
  const double here = posterior.value_at(free);
  if (!std::isfinite(here)) return kInfinity;
  Vector rescaled = free;
  double gap = here - posterior.value(rescaled) - 2 * tolerance;
  if (gap < average) gap += newton_gain(posterior, rescaled);
  if (!(gap < average)) return kInfinity;
  // A plateau, as where every row is far from every other, is no sign of fitting.
  free.head(parameters.lengthscales()).array() -= 1;
  if (posterior.value_at(free) > here + tolerance) return gap;
  return kInfinity;
}

// The ways in which a fit may have shared its length-scales, less those that change nothing here.
std::vector<Parameters> sharings(const Scaling& scaling, const Spec& spec) {
  std::vector<Parameters> out;
  for (const Sharing sharing : {spec.sharing, Sharing{false, true}, Sharing{false, false, false}}) {
    Parameters own(scaling, spec, 0, sharing);
    const auto same = [&](const Parameters& other) {
      return other.size() == own.size() && other.precision.diagonal == own.precision.diagonal;
    };
    if (std::none_of(out.begin(), out.end(), same)) out.push_back(std::move(own));
  }
  return out;
}

// Without noise, every near copy is predicted almost exactly, and rewards any parameters that
// promise as much: no noise for data that have some, or too small a scale for the rest of the
// design. So they are estimated again on thinned rows. The noise can only rise.
void discount_near_copies(const Context& context, const Data& data, const Spec& spec, Fit& fit) {
  Member& member = fit.members.at(0);
  const auto variance = [](const Data& rows) { return std::pow(standard_deviation(rows.y), 2); };
  const Data before = member.warp().apply(data);
  const bool none =
      is_no_noise(member.model->noise.by_row(member.theta, before).maxCoeff(), before.y);
  Rows rows = none ? thinned(before) : fit.at_rounding ? without_repeats(before) : Rows();
  if (rows.empty()) return;
  const double least = member.model->noise.inferred(member.theta) / variance(before);
  const Fit again = fit_mode(context, spec.fixed_warp().apply(data.subset(rows)), spec);
  member = again.members.at(0);
  const Model& model = *member.model;
  const Data after = member.warp().apply(data);
  auto noise = model.noise.variance.of(member.theta);
  if (spec.given.count("noise") == 0) noise = noise.cwiseMax(least * variance(after));
  const auto solver = make_solver(context, after, model);
  solver->condition(model, member.theta, false);
  member.theta = solver->fitted_theta();
  fit.evaluations += again.evaluations;
  fit.converged = again.converged;
  fit.at_rounding = again.at_rounding;
  fit.informative = std::move(rows);
}

// A term that only rows open on one side decide would run off to infinity. Outcomes have a prior.
void check_trend_is_bounded(const Data& data, const Spec& spec) {
  if (!data.has_intervals() || spec.trend.empty() || !spec.estimates_mean()) return;
  if (spec.warp.link == Link::sign) return;
  const Trend trend = spec.model(0, data)->trend;
  for (const Vector* ends : {&data.low, &data.high}) {
    const Rows closed = measured_rows(ends->array().isInf().select(kNaN, *ends));
    if (closed.empty() ||
        Basis(trend, data.subset(closed), true).size() < Basis(trend, data, true).size()) {
      throw FitError(
          "only rows that are 0, censored or on a bound decide a term of the trend, so take that "
          "term out of `mean`");
    }
  }
}

// Of the responses, and of their intervals' ends.
Interval seen_range(const Data& data) {
  Interval out{kInfinity, -kInfinity};
  for (const Vector* values : {&data.y, &data.low, &data.high}) {
    for (int i = 0; i < length(*values); ++i) {
      const double value = (*values)[i];
      if (std::isfinite(value)) out = {std::min(out.low, value), std::max(out.high, value)};
    }
  }
  return out;
}

// `data` are the rows that count, in the response's units.
Fit fit_single(const Context& context, const Data& data, const Spec& spec) {
  check_trend_is_bounded(data, spec);
  const auto fit_rows = [&](const Data& rows) {
    Fit fit = fit_mode(context, spec.fixed_warp().apply(rows), spec);
    if (spec.thins && !data.whole && fit.evaluations > 1)
      discount_near_copies(context, rows, spec, fit);
    return fit;
  };
  Fit fit = spec.robust ? fit_robust(context, data, spec, fit_rows) : fit_rows(data);
  Member& member = fit.members.at(0);
  const Block& range = member.model->response.range;
  if (range.size > 0 && spec.given.count(range.name) == 0) {
    const Interval seen = seen_range(data);
    range.of(member.theta) << (needs_logarithm(data) ? 0 : seen.low), seen.high;
  }
  return fit;
}

}  // namespace

Data rows_to_fit(const Data& data, const Spec& spec) {
  Data rows = counted_data(data);
  // A fold may have lost every censored row.
  if (!(rows.low.array() < rows.high.array()).any()) rows.low = rows.high = Vector();
  if (!spec.sampling && !rows.whole) rows.rounding = std::pow(rounding_step(rows.y), 2) / 12;
  return (spec.recipe.empty() ? spec : spec.recipe[0]).warp.censor(std::move(rows));
}

Fit fit_model(const Context& context, const Data& data, const Spec& spec, bool report) {
  const Data rows = rows_to_fit(data, spec);
  if (spec.sampling) return fit_saas(context, rows, spec, report);
  Fit fit = spec.recipe.empty() ? fit_single(context, rows, spec)
                                : fit_recipe(context, rows, spec.recipe, fit_single);
  if (fit.at_rounding) fit.step = std::sqrt(12 * rows.rounding);
  if (report) context.monitor->step();
  return fit;
}

int estimated_count(const Data& data, const Spec& spec) {
  Rows counts;
  for (const Spec& own : spec.recipe) counts.push_back(estimated_count(data, own));
  std::sort(counts.begin(), counts.end());
  if (!counts.empty()) return counts[counts.size() / 2];
  const Parameters parameters(Scaling(spec.fixed_warp().apply(counted_data(data)), spec), spec, 0,
                              spec.sharing);
  return std::max(parameters.size() - parameters.basis().size(), spec.kernels.size() > 1 ? 1 : 0);
}

double direction_gain(const Context& context, const Data& data, const Spec& spec) {
  constexpr int kMostRows = 200;
  Data rows = rows_to_fit(data, spec);
  rows = rows.subset(evenly(sorted_order(rows.y), kMostRows));
  if (!can_rotate(rows, spec)) return 0;
  try {
    const Fit axes = fit_single(context, rows, spec);
    const Fit turned = fit_single(context, rows, challenger(context, rows, spec, axes));
    return turned.log_posterior - directions_cost(turned.members.at(0)) - axes.log_posterior;
  } catch (const FitError&) {
    return 0;
  }
}

int exact_size(const Data& data, const Spec& spec) {
  int size = 0;
  for (const Spec& own : spec.recipe) size = std::max(size, exact_size(data, own));
  if (size > 0) return size;
  const Data rows = spec.fixed_warp().apply(counted_data(data));
  if (spec.robust || spec.objective != Objective::marginal) return rows.rows();
  const Rows setting = worth_pooling(rows, *spec.model(0, rows));
  return setting.empty() ? rows.rows() : *std::max_element(setting.begin(), setting.end()) + 1;
}

std::pair<double, int> gap_to_mode(const Context& context, const Data& data, Spec spec,
                                   const Member& member) {
  const Model& model = *member.model;
  const Values given = spec.given;
  spec.kernels = {model.form.kernel};
  spec.warp = member.warp();
  // Everything else is held where it is, but for the trend, which a fit integrates out.
  spec.given = model.by_name(member.theta);
  const Data training = member.warp().apply(counted_data(data));
  const Vector scaled = Scaling(training, spec).given_in_fit_units(model);
  spec.given.erase("mean");
  for (const char* name : {"lengthscale", "outputscale", "noise"}) {
    if (given.count(name) > 0) spec.given.erase(name);
  }

  const Scaling scaling(training, spec);
  std::pair<double, int> out{kInfinity, 1};
  for (const Parameters& parameters : sharings(scaling, spec)) {
    if (parameters.lengthscales() == 0) break;
    const Vector free = parameters.free(scaled);
    if ((free - parameters.lower).cwiseMin(parameters.upper - free).minCoeff() < -0.1) continue;
    const auto solver = make_solver(context, scaling.data(), parameters.model(), spec.method());
    Posterior posterior(*solver, parameters, spec.objective);
    const double tolerance = std::min(spec.tolerance_for(*solver), 0.5);
    const double gap = gap_at(posterior, parameters, free, tolerance);
    if (gap < out.first) out = {gap, parameters.size() - parameters.basis().size()};
  }
  return out;
}

}  // namespace gpcv
