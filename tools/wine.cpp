// The solvers on each instruction set, without R, for tools/wine.sh.
//   wine write <file>   checks them, and saves the baseline's results
//   wine read <file>    checks them, and against those results from another platform too
//   wine time           prints a job's name, seconds, and clock ticks inside the loops
#include <x86intrin.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <string>

#include "core/algebra/random.h"
#include "core/solvers/solver.h"

namespace {
using namespace gpcv;
using simd::Ops;

constexpr int kInputs = 5;
constexpr double kTolerance = 1e-9;  // as a share of a result's norm

// Passes each entry of Ops on to a target's own, and counts the ticks that it takes.
template <auto... entries>
struct Meter {
  static_assert(offsetof(Ops, multiply) + sizeof...(entries) * sizeof(void*) == sizeof(Ops),
                "every entry of Ops must be metered");
  static inline const Ops* target;
  static inline std::array<std::atomic<std::uint64_t>, sizeof...(entries)> ticks;

  struct Lap {
    std::atomic<std::uint64_t>& total;
    std::uint64_t start = __rdtsc();
    ~Lap() { total += __rdtsc() - start; }
  };

  template <auto entry, int index, class Result, class... Arguments>
  static Result pass(Arguments... arguments) {
    const Lap lap{ticks[index]};
    return (target->*entry)(arguments...);
  }

  template <int... index>
  static Ops replace(Ops ops, std::integer_sequence<int, index...>) {
    ((ops.*entries = pass<entries, index>), ...);
    return ops;
  }

  static Ops start(const Ops* ops) {
    target = ops;
    for (auto& total : ticks) total = 0;
    return replace(*ops, std::make_integer_sequence<int, sizeof...(entries)>());
  }
};

using Loops = Meter<&Ops::multiply, &Ops::solve, &Ops::correlate, &Ops::compose,
                    &Ops::contract_matrix, &Ops::contract_vector, &Ops::row_squares,
                    &Ops::lane_correlate, &Ops::lane_factor, &Ops::lane_solve, &Ops::lane_contract>;

// The last input is a factor. Plain arithmetic gives every platform the same rows.
Data make_rows(int count, int stream) {
  Random random(1, stream);
  Data data{Matrix(count, kInputs), std::vector<bool>(kInputs), Vector(count), Vector()};
  data.factor.back() = true;
  for (int i = 0; i < count; ++i) {
    auto x = data.x.row(i);
    for (int j = 0; j < kInputs; ++j) x[j] = random.uniform();
    x[kInputs - 1] = 1 + i % 3;
    data.y[i] = 4 * x[0] * x[1] - x[2] * x[2] + x[3] + x[4] / 4 + random.uniform() / 2;
  }
  return data;
}

Kernel make_kernel(const std::string& name) {
  if (name != "sum") return Kernel::by_name(name, kInputs, {});
  const Factor smooth{Profile::rq, Map::scale, {0, 1, 4}};
  const Factor cycle{Profile::rbf, Map::circle, {2}};
  const Factor line{Profile::rbf, Map::linear, {1, 3}};
  return {name, {{smooth, cycle}, {line}}, kInputs};
}

struct Job {
  std::string kernel;
  int rows, neighbours;

  std::string name() const { return (neighbours > 0 ? "vecchia/" : "exact/") + kernel; }
};

using Results = std::vector<Vector>;
constexpr std::array kResults{"value", "gradient",  "noise gradient",
                              "means", "variances", "allowances"};

Results run(const Job& job, const Ops& ops, int threads) {
  const Data data = make_rows(job.rows, 0);
  Form form;
  form.kernel = std::make_shared<Kernel>(make_kernel(job.kernel));
  form.neighbours = job.neighbours;
  form.integrated_trend = true;
  const Model model(form);
  Vector theta = model.defaults(data);
  model.covariance.lengthscale.of(theta).setLinSpaced(0.6, 1.4);
  model.covariance.share.of(theta).setConstant(0.7);
  model.noise.variance.of(theta).setConstant(0.05);

  Monitor monitor;
  const auto solver = make_solver({&ops, &monitor, threads}, data, model);
  solver->condition(model, theta, true);
  const double value = solver->value(Objective::marginal);
  const Adjoint gradient = solver->gradient(Objective::marginal);
  const Matrix none = Matrix::Zero(model.spread(), 1);
  const Uncertainty uncertainty{{Vector::Ones(model.spread()), none, none}};
  const Moments at = solver->predictor(uncertainty)->predict(make_rows(301, 1).x, false);
  return {Vector::Constant(1, value),
          gradient.covariance,
          gradient.noise_by_row,
          at.mean.col(0),
          at.variance,
          at.allowance};
}

int failures = 0;

// Returns the largest gap. One that is NaN fails, and so does a result that is all zeros.
double expect_near(const Results& got, const Results& wanted, double tolerance,
                   const std::string& what) {
  double worst = 0;
  for (std::size_t k = 0; k < kResults.size(); ++k) {
    const double gap = (got[k] - wanted[k]).norm() / wanted[k].norm();
    worst = std::max(worst, gap);
    if (gap <= tolerance) continue;
    std::printf("FAILED %s: %s off by %.1e\n", what.c_str(), kResults[k], gap);
    ++failures;
  }
  return worst;
}

// The sizes fill neither a tile nor a register.
std::vector<Job> small_jobs() {
  std::vector<std::string> kernels{"anova", "sum"};
  for (const ProfileFacts& profile : kProfiles) kernels.emplace_back(profile.name);
  std::vector<Job> jobs;
  for (const std::string& kernel : kernels) {
    jobs.push_back({kernel, 403, 0});
    jobs.push_back({kernel, 1501, 17});
  }
  return jobs;
}

void check(const char* path, bool writes) {
  const std::vector<Job> jobs = small_jobs();
  std::vector<Results> baseline;
  std::fstream file(path, std::ios::binary | (writes ? std::ios::out : std::ios::in));
  file.exceptions(std::ios::failbit | std::ios::badbit);
  for (const Job& job : jobs) {
    Results saved = baseline.emplace_back(run(job, simd::baseline_ops(), 1));
    for (Vector& result : saved) {
      char* bytes = reinterpret_cast<char*>(result.data());
      const auto count = static_cast<std::streamsize>(result.size() * sizeof(double));
      writes ? void(file.write(bytes, count)) : void(file.read(bytes, count));
    }
    expect_near(baseline.back(), saved, kTolerance, job.name() + " against the other platform");
  }

  for (const Ops* target : simd::supported_ops()) {
    const Ops ops = Loops::start(target);
    double worst = 0;
    for (std::size_t j = 0; j < jobs.size(); ++j) {
      const std::string what = jobs[j].name() + " on " + ops.name;
      const Results alone = run(jobs[j], ops, 1);
      worst = std::max(worst, expect_near(alone, baseline[j], kTolerance, what));
      for (const int threads : {2, 5}) {
        expect_near(run(jobs[j], ops, threads), alone, 0,
                    what + " with " + std::to_string(threads) + " threads");
      }
    }
    for (std::size_t entry = 0; entry < Loops::ticks.size(); ++entry) {
      if (Loops::ticks[entry] > 0) continue;
      std::printf("FAILED %s: loop %d of Ops never ran\n", ops.name, static_cast<int>(entry + 1));
      ++failures;
    }
    std::printf("%s is within %.1e of the baseline\n", ops.name, worst);
  }
}

// The best of a few runs.
void time_job(const Job& job, const Ops* target, int threads) {
  using Clock = std::chrono::steady_clock;
  double seconds = kInfinity;
  double ticks = kInfinity;
  for (int repeat = 0; repeat < 5; ++repeat) {
    const auto start = Clock::now();
    run(job, Loops::start(target), threads);
    seconds = std::min(seconds, std::chrono::duration<double>(Clock::now() - start).count());
    double inside = 0;
    for (const auto& total : Loops::ticks) inside += static_cast<double>(total);
    ticks = std::min(ticks, inside);
  }
  std::printf("%s %s %d %.6f %.0f\n", target->name, job.name().c_str(), threads, seconds, ticks);
}

}  // namespace

int main(int count, char** arguments) {
  const std::string mode = count > 1 ? arguments[1] : "";
  if (mode == "time") {
    for (const Job& job : {Job{"matern52", 2000, 0}, Job{"sum", 1200, 0},
                           Job{"matern52", 20000, 30}, Job{"sum", 8000, 30}}) {
      for (const Ops* target : simd::supported_ops()) {
        for (const int threads : {1, 2}) time_job(job, target, threads);
      }
    }
    return 0;
  }
  if (count != 3 || (mode != "write" && mode != "read")) {
    std::puts("Usage: wine write <file> | read <file> | time");
    return 2;
  }
  check(arguments[2], mode == "write");
  return failures > 0;
}
