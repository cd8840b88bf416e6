#include "stages.h"

#include <algorithm>
#include <cmath>

#include "posterior.h"
#include "sample.h"
#include "search.h"

namespace gpcv {
namespace {

constexpr int kRowsToSubsample = 360;
constexpr int kPilotRows = 300;
constexpr Method kScout{30, 4000, Objective::marginal, 1e-2};
constexpr double kRoughTolerance = 0.1;
constexpr double kLongerIfRougher = 0.3;  // in the log of a length-scale, for each step

// Beyond so many rows, only one kernel climbs. A scout takes no more. Sweeps for intervals go over
// all the rows several times in each evaluation.
struct Sizes {
  int exact, scout;
};
constexpr Sizes kPlain{kManyRows, 120000};
constexpr Sizes kWithSweeps{kManyRows / 4, kScout.terms};

// A kernel stays in the race if it starts a stage within so many log units of the best.
constexpr double kCloseBehind = 4;
constexpr double kClearLoss = 0.5;

// Which kernels climb: all, those close behind, or only the one that starts best, with no restarts.
enum class Field { all, close, best };

// The sizes of the exact fits that go first, smallest first. A third of the rows costs a
// twenty-seventh.
Rows pilot_sizes(const Solver& solver, const Parameters& parameters, const Spec& spec) {
  const int enough = kRowsPerParameter * parameters.size();
  if (spec.neighbours > 0) {
    const int rows = std::max(kPilotRows, enough);
    return rows <= std::min(solver.size(), kManyRows) / 2 ? Rows{rows} : Rows();
  }
  Rows out;
  for (int rows = solver.size(); rows >= kRowsToSubsample && rows / 3 >= enough; rows /= 3) {
    out.insert(out.begin(), rows / 3);
  }
  return spec.prior == Prior::botorch ? Rows() : out;
}

// The first wins a tie.
bool is_ahead(const Mode& a, const Mode& b) { return a.at.value < b.at.value - 1e-9; }

void leader_first(std::vector<Mode>& modes) {
  const auto leader = std::min_element(modes.begin(), modes.end(), is_ahead);
  std::rotate(modes.begin(), leader, leader + 1);
}

class Race {
 public:
  Race(const std::vector<Parameters>& kernels, const Spec& spec) : spec_(spec) {
    for (const Parameters& own : kernels) modes_.push_back({&own, {own.start, kInfinity, false}});
  }

  // All kernels run in the first stage.
  void run(Solver& solver, Field field, double tolerance, double rival = kInfinity) {
    const bool first = !std::isfinite(leader().at.value);
    if (first) field = Field::all;
    const int count = field == Field::all ? length(modes_)
                                          : close(solver, field == Field::close ? kCloseBehind : 0);
    Effort effort{tolerance, rival, field != Field::best && std::isinf(spec_.start.value)};
    for (int k = 0; k < length(modes_); ++k) {
      Minimum& at = modes_[k].at;
      at.value = kInfinity;
      if (k >= count && std::isfinite(effort.rival)) continue;
      if (const Mode* between = beaten_between(k)) {
        at.x = between->at.x;
        continue;
      }
      const bool follows =
          first && spec_.is_benign(solver.data()) && follow_leader(solver.data(), k);
      const Effort own{effort.tolerance, effort.rival, effort.restarts && !follows};
      const Found found = search_mode(solver, *modes_[k].parameters, spec_, at.x, own);
      at = found.best;
      evaluations += found.evaluations;
      effort.rival = std::min(effort.rival, at.value);
    }
    leader_first(modes_);
  }

  void drop_behind(double margin) {
    const double limit = leader().at.value + margin;
    const auto is_behind = [&](const Mode& mode) { return mode.at.value > limit; };
    modes_.erase(std::remove_if(modes_.begin(), modes_.end(), is_behind), modes_.end());
  }

  // Only the two leaders go on.
  void meet(const Race& other) { modes_ = {leader(), other.leader()}; }

  const Mode& leader() const { return modes_[0]; }
  int evaluations = 0;

 private:
  int roughness(int k) const {
    return facts(modes_[k].parameters->model().covariance.factors[0].factor->profile).roughness;
  }

  // Kernels agree on which inputs matter, so kernel k starts from the best mode before it, and
  // needs no other start. Without noise, modes are too narrow for that.
  bool follow_leader(const Data& data, int k) {
    const auto best = std::min_element(modes_.begin(), modes_.begin() + k, is_ahead);
    if (k == 0 || !std::isfinite(best->at.value)) return false;
    const Parameters& own = *best->parameters;
    const double noise = own.model().noise.by_row(own.theta(best->at.x), data).mean();
    if (is_no_noise(noise, data.y)) return false;
    const int rougher = roughness(k) - roughness(static_cast<int>(best - modes_.begin()));
    modes_[k].at.x = best->at.x;
    modes_[k].at.x.head(own.lengthscales()).array() += kLongerIfRougher * rougher;
    return true;
  }

  // The fit falls away on both sides of the best smoothness. So kernel k cannot win if one that
  // lies between it and a better one has clearly lost.
  const Mode* beaten_between(int k) const {
    for (int best = 0; best < k; ++best) {
      for (int j = 0; j < k; ++j) {
        const bool between = (roughness(k) - roughness(j)) * (roughness(j) - roughness(best)) > 0;
        const double gap = modes_[j].at.value - modes_[best].at.value;
        if (between && gap > kClearLoss && std::isfinite(gap)) return &modes_[j];
      }
    }
    return nullptr;
  }

  // Puts first those that start close to the best, and counts them. The leader is tried last, so
  // that its factorisation serves again.
  int close(Solver& solver, double margin) {
    if (modes_.size() == 1) return 1;
    for (auto mode = modes_.rbegin(); mode != modes_.rend(); ++mode) {
      mode->at.value = Posterior(solver, *mode->parameters, spec_.objective).value(mode->at.x);
      ++evaluations;
    }
    leader_first(modes_);
    const double limit = modes_[0].at.value + margin;
    const auto is_close = [&](const Mode& mode) { return mode.at.value <= limit; };
    return static_cast<int>(std::stable_partition(modes_.begin(), modes_.end(), is_close) -
                            modes_.begin());
  }

  const Spec& spec_;
  std::vector<Mode> modes_;
};

}  // namespace

Mode best_mode(Solver& solver, const std::vector<Parameters>& kernels, const Spec& spec,
               int& evaluations) {
  const Data& data = solver.data();
  const bool exact = spec.neighbours == 0;
  const Sizes& sizes = data.has_intervals() ? kWithSweeps : kPlain;
  const auto stage = [&](Race& race, int rows, const Method& method, Field field) {
    const Data part = rows < data.rows() ? data.subset(spread_rows(data, rows)) : data;
    race.run(*make_solver(solver.context(), part, kernels[0].model(), method), field,
             kRoughTolerance);
  };
  const auto field_for = [&](int rows) {
    return rows > (exact ? sizes.exact : sizes.scout) ? Field::best : Field::close;
  };
  Race race(kernels, spec);
  if (kernels.at(0).lengthscales() > 0) {
    for (const int rows : pilot_sizes(solver, kernels[0], spec)) {
      stage(race, rows, {0, 0, spec.objective, kScout.tolerance}, field_for(rows));
    }
    if (!exact) {
      stage(race, std::min(data.rows(), sizes.scout), kScout, Field::all);
      race.drop_behind(kCloseBehind);
    }
    // A sample misses what only close rows show, and neighbours what only all the rows do.
    if (exact && solver.size() > kManyRows && spec.objective == Objective::marginal) {
      Race scout = race;
      stage(scout, data.rows(), kScout, Field::all);
      race.meet(scout);
    }
  }
  race.evaluations = 0;
  race.run(solver, field_for(solver.size()), spec.tolerance_for(solver), spec.start.value);
  evaluations += race.evaluations;
  return race.leader();
}

}  // namespace gpcv
