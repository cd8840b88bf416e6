#include "tails.h"

#include <algorithm>
#include <cmath>

#include "core/algebra/normal.h"
#include "sample.h"

namespace gpcv {
namespace {

// Before the data are seen, gross errors are as if kPriorRows had shown them to be this share of
// the rows, and one had shown them to be twice the responses' spread, or kPriorSize sd.
constexpr double kPriorShare = 0.03;
constexpr double kPriorRows = 15;
constexpr double kPriorSize = 4;

// Among many rows some always waver, so one in this many may.
constexpr int kRowsPerUnsettled = 1000;

constexpr int kSampleRows = 750;

struct Errors {
  Vector extra;   // noise
  Vector chance;  // that each row is a gross error
  Loo loo;        // with each row's own extra noise taken off its variance
};

Loo clean_loo(Solver& solver, const Member& member) {
  solver.condition(*member.model, member.theta, false);
  Loo loo = solver.loo();
  const Vector& extra = solver.data().extra;
  if (extra.size() > 0) loo.variance = (loo.variance - extra).cwiseMax(1e-12 * loo.variance);
  return loo;
}

Loo clean_loo(const Context& context, const Data& data, const Member& member) {
  return clean_loo(*make_solver(context, data, *member.model), member);
}

// A gross error spoils its neighbours' residuals too, so only the worst rows gain noise in each
// round. A row's precision is the mean of those that it has as either kind.
Errors find_errors(const Context& context, Data data, const Member& member) {
  const Tails::Shape tails = member.model->tails.at(member.theta);
  const int n = data.rows();
  Errors out{Vector::Zero(n), Vector::Zero(n), {}};
  data.extra = out.extra;
  const auto solver = make_solver(context, data, *member.model);
  for (int round = 0; round < 40; ++round) {
    data.extra = out.extra;
    solver->respond({data.y, Vector::Ones(n), data.low, data.high});
    out.loo = clean_loo(*solver, member);
    const Vector z = out.loo.z().cwiseAbs();
    const double worst = (out.chance.array() < 0.5).select(z, 0).maxCoeff();
    int moved = 0;
    for (int i = 0; i < n; ++i) {
      const double clean = out.loo.variance[i];
      if (std::isinf(clean) || (out.chance[i] < 0.5 && worst > 4 && z[i] < 0.7 * worst)) continue;
      const double ratio = clean / (clean + tails.extra);
      const double odds = std::log(tails.share / (1 - tails.share)) +
                          (std::log(ratio) + z[i] * z[i] * (1 - ratio)) / 2;
      out.chance[i] = 1 / (1 + std::exp(-odds));
      const double extra =
          out.chance[i] * tails.extra * ratio / (1 - out.chance[i] + out.chance[i] * ratio);
      moved += std::abs(std::log((clean + extra) / (clean + out.extra[i]))) >= 0.05 ? 1 : 0;
      out.extra[i] = extra;
    }
    if (moved <= n / kRowsPerUnsettled && (worst <= 4 || moved == 0)) break;
  }
  return out;
}

Tails::Shape estimate_errors(const Errors& errors, double spread) {
  const double count = errors.chance.sum();
  const double least = kPriorSize * kPriorSize * median(errors.loo.variance);
  const double squares = errors.chance.dot(errors.loo.residual.cwiseAbs2());
  return {std::min(0.3, (count + kPriorShare * kPriorRows) / (length(errors.chance) + kPriorRows)),
          1, 1, std::max(least, (squares + std::max(least, 4 * spread * spread)) / (count + 1))};
}

// Gross errors inflate a plain fit's noise, so at first they are judged by the median residual.
Errors first_errors(const Context& context, const Data& data, const Member& member) {
  Errors out{{}, {}, clean_loo(context, data, member)};
  const Vector z = out.loo.z().cwiseAbs();
  const double spread = median(z) / normal_quantile(0.75);
  out.loo.variance *= std::max(spread * spread, 1e-6);
  out.chance = (z.array() > 3 * spread).cast<double>();
  out.extra = out.chance.cwiseProduct(out.loo.residual.cwiseAbs2());
  return out;
}

using Fitter = std::function<Fit(const Data&)>;

// One round: a fit with extra noise on the `errors` that the last one found, and their tails.
void fit_around(const Errors& errors, const Data& data, const Spec& spec, const Fitter& fit,
                Fit& out) {
  const double spread = standard_deviation(out.members[0].warp().apply(data).y);
  Data weighted = data;
  weighted.extra = errors.extra;
  if (spread > 0) weighted.extra *= std::pow(standard_deviation(data.y) / spread, 2);
  const int evaluations = out.evaluations;
  out = fit(weighted);
  out.evaluations += evaluations;
  Member& member = out.members[0];
  Tails::Shape shape = estimate_errors(errors, spread);
  shape.extra *= std::pow(standard_deviation(member.warp().apply(data).y) / spread, 2);
  if (spec.given.count("tails") == 0 && shape.extra > 0 && std::isfinite(shape.extra)) {
    member.model->tails.set(member.theta, shape);
  }
}

// Nothing may vary within a fold.
bool has_tails(const Member& member) { return member.model->tails.at(member.theta).extra > 0; }

Fit settled(const Context& context, const Data& data, const Spec& spec, const Fitter& fit) {
  Fit out = fit(data);
  Errors errors = first_errors(context, out.members[0].warp().apply(data), out.members[0]);
  for (int round = 0; round < 5; ++round) {
    fit_around(errors, data, spec, fit, out);
    if (!has_tails(out.members[0])) return out;
    const Vector chance = errors.chance;
    errors = find_errors(context, out.members[0].warp().apply(data), out.members[0]);
    const auto moved = ((errors.chance - chance).array().abs() >= 0.1).count();
    if (round > 0 && moved <= data.rows() / kRowsPerUnsettled) break;
  }
  Member& member = out.members[0];
  Data final = member.warp().apply(data);
  final.extra = errors.extra;
  const auto solver = make_solver(context, final, *member.model);
  solver->condition(*member.model, member.theta, false);
  member.theta = solver->fitted_theta();
  return out;
}

// A sample settles what a gross error is, and all the rows then take one round.
std::optional<Fit> from_sample(const Context& context, const Data& data, const Spec& spec,
                               const Fitter& fit) {
  try {
    Fit out = settled(context, sample_of_pairs(data, kSampleRows), spec, fit);
    const Member& member = out.members[0];
    if (!has_tails(member)) return std::nullopt;
    fit_around(find_errors(context, member.warp().apply(data), member), data, spec, fit, out);
    return out;
  } catch (const FitError&) {  // the sample may lack what the trend needs
    return std::nullopt;
  }
}

}  // namespace

Data conditioning_data(const Context& context, const Data& counted_rows, const Member& member) {
  Data data = member.warp().apply(counted_rows);
  if (has_tails(member)) {
    data.extra = find_errors(context, data, member).extra;
  }
  return data;
}

Fit fit_robust(const Context& context, const Data& data, const Spec& spec, const Fitter& fit) {
  const auto quick =
      data.rows() < 2 * kSampleRows ? std::nullopt : from_sample(context, data, spec, fit);
  return quick ? *quick : settled(context, data, spec, fit);
}

// The wider normal takes a fixed share, and the two keep a variance of 1. Their ratio is the mean
// over a grid, by posterior weight.
void fit_tails(const Context& context, const Data& data, Member& member) {
  constexpr double kShare = 0.12;
  Vector squares = clean_loo(context, member.warp().apply(data), member).z().cwiseAbs2();
  squares /= std::max(squares.mean(), 1e-100);
  const Eigen::ArrayXd grid = Eigen::ArrayXd::LinSpaced(9, 0, 4);
  const auto shape = [](double log_ratio) {
    const double narrow = 1 / (1 + kShare * std::expm1(log_ratio));
    return Tails::Shape{kShare, narrow, narrow * std::exp(log_ratio), 0};
  };
  const Eigen::ArrayXd fits = grid.unaryExpr([&](double log_ratio) {
    const Tails::Shape s = shape(log_ratio);
    const auto density = [&](double v) {
      return (squares.array() / (-2 * v)).exp() / std::sqrt(v);
    };
    return ((1 - kShare) * density(s.narrow) + kShare * density(s.wide) + 1e-300).log().sum();
  });
  const Eigen::ArrayXd weights = (fits - fits.maxCoeff()).exp();
  member.model->tails.set(member.theta, shape((weights * grid).sum() / weights.sum()));
}

}  // namespace gpcv
