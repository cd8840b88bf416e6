#include "mode.h"

#include <algorithm>
#include <cmath>

#include "directions.h"
#include "posterior.h"
#include "stages.h"

namespace gpcv {
namespace {

// Log units for each length-scale, at nothing explained. Set with the pooled prior
// (covariance.cpp).
constexpr double kGainToFree = 8;
// Log units. Real maps are not quite Gaussian processes, so chance gains more on them than it
// should.
constexpr double kGainToStretch = 8;

Member to_member(const Scaling& scaling, const Parameters& parameters, const Vector& theta,
                 const Warped* warped = nullptr) {
  return {
      parameters.shared_model(), scaling.to_data_units(parameters.model(), theta, warped), {}, 1};
}

void check_given(const Values& given, const Layout& layout) {
  for (const auto& entry : given) {
    const auto is_it = [&](const Block& block) { return entry.first == block.name; };
    if (std::none_of(layout.blocks().begin(), layout.blocks().end(), is_it)) {
      throw std::invalid_argument("it has no parameter `" + entry.first + "` to fix");
    }
  }
}

// The search for the best mode among the kernels, under one prior.
class Candidates {
 public:
  Candidates(const Scaling& scaling, const Spec& spec, Sharing sharing) : spec_(spec) {
    all_.reserve(spec.kernels.size());
    for (int k = 0; k < length(spec.kernels); ++k) all_.emplace_back(scaling, spec, k, sharing);
  }

  const Parameters& first() const { return all_.at(0); }
  const Parameters& like(const Mode& mode, const Candidates& others) const {
    return all_[mode.parameters - others.all_.data()];
  }

  Mode search(Solver& solver, int& evaluations) const {
    return best_mode(solver, all_, spec_, evaluations);
  }

 private:
  const Spec& spec_;
  std::vector<Parameters> all_;
};

// How many length-scales the default prior would draw together.
int pooled_count(const Data& data, const Spec& spec) {
  if (spec.prior != Prior::standard || spec.sharing.all) return 0;
  if (data.rows() >= kManyRows) return 0;
  int count = 0;
  for (int j = 0; j < spec.kernels.at(0)->inputs; ++j) count += data.is_discrete(j) ? 1 : 0;
  return count > 1 && spec.given.count("lengthscale") == 0 ? count : 0;
}

// A few rows say little about each level of a discrete input, and often make one look inert by
// chance. So their length-scales stay together unless setting them free gains clearly: the more
// of the standardised response is left unexplained, the more chance could gain.
Mode pooled_or_free(Solver& solver, const Candidates& pooled, const Candidates& free,
                    const Spec& spec, int count, int& evaluations) {
  Mode together = pooled.search(solver, evaluations);
  if (!std::isfinite(together.at.value)) return together;
  const double unexplained = std::exp(2 * together.at.value / solver.freedom() - kLogTwoPi - 1);
  const double needed = together.at.value - count * std::clamp(kGainToFree * unexplained, 1.0, 5.0);
  Posterior posterior(solver, free.like(together, pooled), spec.objective);
  const Minimum apart = minimise(posterior, together.at.x, {spec.max_iterations, 0.05, needed, {}});
  evaluations += posterior.evaluations();
  return apart.value < needed ? free.search(solver, evaluations) : together;
}

bool has_free_place(const Spec& spec) {
  return !has_directions(spec) && spec.kernels.at(0)->place.east >= 0 && !spec.sharing.all &&
         spec.given.count("lengthscale") == 0;
}

// A map is alike in all directions, unless a length-scale for each coordinate gains clearly.
Mode isotropic_or_not(Solver& solver, const Mode& isotropic, const Parameters& stretched,
                      const Spec& spec, int& evaluations) {
  Posterior posterior(solver, stretched, spec.objective);
  const Vector start = stretched.free(isotropic.parameters->theta(isotropic.at.x));
  const double needed = posterior.value_at(start) - kGainToStretch;
  const Minimum apart =
      minimise(posterior, start, {spec.max_iterations, spec.tolerance_for(solver), needed, {}});
  evaluations += posterior.evaluations();
  // A direction that hardly matters is more often chance than a grain along an axis.
  const Place& place = spec.kernels[0]->place;
  const int east = stretched.lengthscale_at(place.east);
  const int north = stretched.lengthscale_at(place.north);
  const double log_ratio = std::min(east, north) < 0 ? 0 : apart.x[east] - apart.x[north];
  return apart.value + log_ratio * log_ratio / 2 < needed ? Mode{&stretched, apart} : isotropic;
}

// Without noise, the mode is too narrow for a race from afar. So the first kernel finds the
// directions, and the others start there.
Fit fit_rotated(const Context& context, const Data& data, Spec spec) {
  Spec first = spec;
  first.kernels.resize(1);
  const Fit axes = fit_mode(context, data, with_rank(first, 0));
  Fit fit = fit_mode(context, data, started(context, data, first, axes));
  if (spec.kernels.size() == 1) return fit;
  spec.start.theta = fit.mode.theta;
  return fit_mode(context, data, spec);
}

}  // namespace

Fit fit_mode(const Context& context, const Data& data, const Spec& spec) {
  if (has_directions(spec) && spec.start.theta.empty() && spec.given.count("direction") == 0) {
    return fit_rotated(context, data, spec);
  }
  const Scaling scaling(data, spec);
  const Candidates free(scaling, spec, spec.sharing);
  const Parameters& first = free.first();
  const auto solver = make_solver(context, scaling.data(), first.model(), spec.method());
  const int integrated =
      Basis(first.model().trend, scaling.data(), first.model().trend.integrated).size();
  const int trend = integrated + first.basis().size();
  check_given(spec.given, first.model().layout);
  Fit fit = scaling.empty_fit();
  fit.parameters = first.size() + integrated;
  if (fit.parameters == 0 && spec.kernels.size() == 1) {
    fit.members = {to_member(scaling, first, first.theta({}))};
    return fit;
  }
  if (first.size() > 0 && data.rows() <= std::max(trend, 1)) {
    throw FitError(trend > 1 ? "the trend has as many terms as there are rows"
                             : "one row is too few to estimate hyperparameters");
  }

  const int count = pooled_count(scaling.data(), spec);
  std::optional<Candidates> pooled;
  if (count > 0) pooled.emplace(scaling, spec, Sharing{false, true});
  Mode best = pooled ? pooled_or_free(*solver, *pooled, free, spec, count, fit.evaluations)
                     : free.search(*solver, fit.evaluations);
  if (!std::isfinite(best.at.value)) {
    throw FitError(
        spec.objective == Objective::leave_one_out && trend > 1
            ? "one row alone decides a term of the trend, so it cannot be left out"
            : "the likelihood is not finite; check the fixed values and the known noise");
  }

  std::optional<Parameters> stretched;
  if (has_free_place(spec)) {
    stretched.emplace(best.parameters->with_coordinates_apart(scaling, spec));
    best = isotropic_or_not(*solver, best, *stretched, spec, fit.evaluations);
  }
  Posterior posterior(*solver, *best.parameters, spec.objective);
  const Vector theta = posterior.settle(best.at.x);
  fit.members = {to_member(scaling, *best.parameters, theta, posterior.warped())};
  if (spec.prior != Prior::botorch) fit.members[0].uncertainty = posterior.uncertainty();
  fit.determined = (fit.members[0].uncertainty.inflation - 1) * solver->freedom() / 2;
  const int noise = best.parameters->noise_at();
  const Vector noises = best.parameters->model().noise.at(theta, data, scaling.data().x);
  fit.at_rounding = noise >= 0 && spec.prior != Prior::botorch &&
                    noises.minCoeff() < 1.01 * scaling.data().rounding;
  fit.mode = {best.parameters->model().by_name(theta), best.at.value};
  fit.converged = best.at.converged;
  const double rows = spec.objective == Objective::marginal ? solver->shares().sum() : data.rows();
  fit.log_posterior = scaling.log_jacobian(rows) - best.at.value;
  return fit;
}

}  // namespace gpcv
