#include "inference.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "fit.h"
#include "posterior.h"
#include "search.h"
#include "stages.h"
#include "tails.h"

namespace gpcv {
namespace {

// Of the log of a length-scale, and of the output scale, under the prior for judging a trend.
constexpr double kLengthscaleSd = 1;
constexpr double kScaleSd = 1.5;
// An output scale of this share of the noise is as good as none. Sites need the larger one, as
// their variances are bounded by a multiple of it.
constexpr double kNoScale = 1e-8;
constexpr double kNoScaleWithSites = 1e-4;
constexpr double kLogFlat = 20;  // a length-scale along which nothing changes
constexpr double kStep = 0.05;   // of finite differences, in posterior sd
// Satterthwaite's count rests on a first-order expansion, which exaggerates beyond this.
constexpr double kLeastFreedom = 3;

Matrix dense(const LowRank& matrix) {
  return matrix.times(Matrix::Identity(matrix.size(), matrix.size()));
}

// Holds all but what the fit estimated of the member's covariance and trend.
Spec narrowed(Spec spec, const Member& member) {
  const Model& model = *member.model;
  spec.warp = member.warp();
  for (const Block& block : model.layout.blocks()) {
    const bool estimated = block.start == model.trend.mean.start && spec.estimates_mean();
    if (block.start >= model.spread() && !estimated)
      spec.given[block.name] = block.of(member.theta);
  }
  return spec;
}

// A fit's problem, posed again on the rows that its member is conditioned on. The spec's first
// kernel may be another profile than the member's.
struct Problem {
  Spec spec;
  Scaling scaling;
  Parameters parameters;
  std::unique_ptr<Solver> solver;
  Vector at;  // the free parameters: the member's, until they climb

  Problem(const Context& context, const Data& training, const Spec& given, const Member& member)
      : spec(narrowed(given, member)),
        scaling(training, spec),
        parameters(scaling, spec, 0, spec.sharing) {
    Spec fitted = spec;
    fitted.given = member.model->by_name(member.theta);
    const Vector theta = Scaling(training, fitted).given_in_fit_units(parameters.model());
    const Vector shared = parameters.theta(parameters.free(theta));
    const Block& lengths = member.model->covariance.lengthscale;
    if (((lengths.of(shared).array() / lengths.of(theta).array()).log().abs() > 1e-9).any()) {
      parameters = parameters.with_coordinates_apart(scaling, spec);
    }
    solver = make_solver(context, scaling.data(), parameters.model(), spec.method());
    at = parameters.free(theta).cwiseMax(parameters.lower).cwiseMin(parameters.upper);
  }
};

// The variance of the responses about a least-squares trend; for outcomes, that of their noise.
double variance_about_trend(const Data& data, const Model& model) {
  if (model.noise.unit > 0) return model.noise.unit;
  const Matrix basis = Basis(model.trend, data, true).training();
  const Vector left = data.y - product(basis, cross(basis, data.y)) / data.rows();
  const int freedom = std::max(data.rows() - static_cast<int>(basis.cols()), 1);
  return std::max({left.squaredNorm() / freedom, 1e-28 * data.y.squaredNorm(), 1e-100});
}

// A fit's prior favours a large and slow process. That predicts well, but over the rows it is
// itself a straight line, which leaves the trend undecided. This one expects a process that turns
// within the rows, where searches start, and is as large as what the trend leaves.
void expect_wiggles(Parameters& parameters, const Data& data) {
  const auto believe = [&](int k, double centre, double sd) {
    parameters.centre[k] = centre;
    parameters.precision.diagonal[k] = 1 / (sd * sd);
  };
  const bool rotated = parameters.model().covariance.direction.size > 0;  // axes may then be idle
  for (int k = 0; !rotated && k < parameters.lengthscales(); ++k) {
    believe(k, parameters.start[k], kLengthscaleSd);
  }
  const double left = std::log(variance_about_trend(data, parameters.model()));
  if (const int scale = parameters.scale_at(); scale >= 0) {
    believe(scale, left, kScaleSd);
    parameters.lower[scale] += std::clamp(left, -20.0, 0.0);
  }
  const int noise = parameters.noise_at();
  if (noise >= 0 && !data.known_noise()) parameters.centre[noise] = left;
}

// A process over a factor can take on its levels' effects, and so hide those of the trend. It is
// made flat along such a factor, and what else the levels differ in counts as noise.
void flatten_levels(Problem& problem) {
  Parameters& parameters = problem.parameters;
  const Model& model = parameters.model();
  const bool noisy = parameters.noise_at() >= 0 || model.noise.unit > 0;
  if (problem.spec.sharing.all || parameters.scale_at() < 0 || !noisy) return;
  for (const Column& column : model.trend.columns) {
    const int k = column.level > 0 ? parameters.lengthscale_at(column.input) : -1;
    if (k < 0) continue;
    parameters.lower[k] = parameters.upper[k] = kLogFlat;
    parameters.centre[k] = parameters.start[k] = problem.at[k] = kLogFlat;
  }
}

struct Laplace {
  Matrix root;  // of the free parameters' covariance
  double log_evidence;
};

// Moves the problem to its mode under that prior.
Laplace climb(Problem& problem) {
  const Parameters& parameters = problem.parameters;
  Solver& solver = *problem.solver;
  Posterior posterior(solver, parameters, Objective::marginal);
  if (parameters.size() == 0) return {{}, -posterior.value_at({})};
  expect_wiggles(problem.parameters, problem.scaling.data());
  flatten_levels(problem);
  const auto lengths = problem.at.head(parameters.lengthscales()).array();
  if (lengths.size() > 0 && (lengths == kLogFlat).all()) return {{}, -kInfinity};  // no process
  const Effort effort{problem.spec.close_tolerance(solver.size()), kInfinity,
                      solver.size() <= kManyRows};
  problem.at = search_mode(solver, parameters, problem.spec, problem.at, effort).best.x;
  const double value = posterior.value_at(problem.at);
  if (!std::isfinite(value)) return {{}, -kInfinity};
  const Matrix root = lower_root(dense(posterior.curvature().inverse()));
  const Vector narrowing = root.diagonal().cwiseProduct(parameters.precision.diagonal.cwiseSqrt());
  return {root, narrowing.array().log().sum() - value};
}

// Generalised least squares for the trend, at any values of a problem's free parameters.
class LeastSquares {
 public:
  explicit LeastSquares(const Problem& problem)
      : problem_(problem),
        model_(with_trend_held(problem.parameters.model().form)),
        basis_(model_.trend, problem.scaling.data(), true),
        solver_(make_solver(problem.solver->context(), problem.scaling.data(), model_,
                            problem.spec.method())),
        map_(model_.trend.mean.size, basis_.size()) {
    const Vector origin = coefficients(Vector::Zero(basis_.size()));
    for (int k = 0; k < basis_.size(); ++k) {
      map_.col(k) = coefficients(Vector::Unit(basis_.size(), k)) - origin;
    }
  }

  TrendPosterior at(const Vector& free) {
    const Vector theta = problem_.parameters.theta(free);
    problem_.solver->condition(problem_.parameters.model(), theta, false);
    const Vector fitted = problem_.solver->fitted_theta();
    solver_->condition(model_, fitted, false);
    const Matrix white = solver_->whiten(basis_.training());
    return {in_data_units(fitted),
            product(map_, solve_positive(cross(white, white), map_.transpose())),
            {}};
  }

 private:
  // Whitening takes an integrated trend's own columns out.
  static Form with_trend_held(Form form) {
    form.integrated_trend = false;
    return form;
  }

  Vector in_data_units(const Vector& theta) const {
    const Vector all = problem_.scaling.to_data_units(model_, theta);
    return model_.trend.mean.of(all);
  }

  Vector coefficients(const Vector& weights) const {
    Vector theta = Vector::Ones(model_.layout.size());
    model_.trend.mean.of(theta) = basis_.coefficients(weights);
    return in_data_units(theta);
  }

  const Problem& problem_;
  Model model_;
  Basis basis_;
  std::unique_ptr<Solver> solver_;
  Matrix map_;  // from the basis's weights to the coefficients
};

// The estimate moves with the hyperparameters, which adds to its covariance (Kackar and Harville).
// So does its variance, which leaves it only so many degrees of freedom (Satterthwaite).
TrendPosterior trend_at_mode(const Problem& problem, const Laplace& laplace) {
  LeastSquares squares(problem);
  TrendPosterior out = squares.at(problem.at);
  const Eigen::ArrayXd variance = out.covariance.diagonal();
  Eigen::ArrayXd doubt = 0 * variance;  // the variance of its logarithm
  for (int k = 0; k < laplace.root.cols(); ++k) {
    problem.solver->context().monitor->check();
    const TrendPosterior moved = squares.at(problem.at + kStep * laplace.root.col(k));
    const Vector slope = (moved.centre - out.centre) / kStep;
    out.covariance += product(slope, slope.transpose());
    doubt += ((moved.covariance.diagonal().array() / variance).log() / kStep).square();
  }
  out.freedom = (doubt > 0).select((2 / doubt).max(kLeastFreedom), kInfinity);
  for (int k = 0; k < length(variance); ++k) {
    if (variance[k] > 0) continue;
    out.covariance.row(k).setConstant(kNaN);
    out.covariance.col(k).setConstant(kNaN);
  }
  return out;
}

// The trend and the noise alone. The rows are then independent, so one neighbour is exact.
Spec without_process(Spec spec, const Data& training, const Member& member) {
  const Model& model = *member.model;
  for (const Block& block : model.layout.blocks()) {
    if (block.start < model.covariance.size()) spec.given[block.name] = block.of(member.theta);
  }
  const double share = training.has_intervals() ? kNoScaleWithSites : kNoScale;
  spec.given["outputscale"].setConstant(share * variance_about_trend(training, model));
  spec.neighbours = 1;
  return spec;
}

Spec with_kernel(Spec spec, std::shared_ptr<const Kernel> kernel) {
  spec.kernels = {std::move(kernel)};
  return spec;
}

// The member's kernel, no process, and any other kernels that the fit chose among. The roughest
// joins those: a smoother one passes for it in prediction, but makes too little of its long waves.
std::vector<Spec> accounts(Spec spec, const Data& training, const Member& member) {
  spec.prior = Prior::standard;
  spec.objective = Objective::marginal;
  const Kernel& own = *member.model->form.kernel;
  std::vector<Spec> out{with_kernel(spec, member.model->form.kernel)};
  if (spec.given.count("outputscale") == 0)
    out.push_back(without_process(out[0], training, member));
  if (spec.kernels.size() == 1) return out;
  const Kernel roughest = Kernel::by_name("matern12", own.inputs, own.place);
  spec.kernels.push_back(std::make_shared<const Kernel>(roughest.with_rank(own.terms[0][0].rank)));
  std::set<std::string> tried{own.name};
  for (const auto& kernel : spec.kernels) {
    if (tried.insert(kernel->name).second) out.push_back(with_kernel(spec, kernel));
  }
  return out;
}

Data training_rows(const Context& context, const Data& data, const Spec& spec,
                   const Member& member) {
  return conditioning_data(context, rows_to_fit(data, spec), member);
}

// For a fit that has kept none.
LowRank laplace_covariance(const Context& context, const Data& data, const Spec& spec,
                           const Member& member) {
  const Problem problem(context, training_rows(context, data, spec, member),
                        with_kernel(spec, member.model->form.kernel), member);
  const int size = member.model->spread();
  if (problem.parameters.size() == problem.parameters.basis().size()) {
    return {Vector::Zero(size), Matrix(size, 0), Matrix(size, 0)};
  }
  Posterior posterior(*problem.solver, problem.parameters, spec.objective);
  posterior.settle(problem.at);
  return posterior.uncertainty().covariance;
}

}  // namespace

// The account of the rows that has the most evidence decides.
TrendPosterior trend_posterior(const Context& context, const Data& data, const Spec& spec,
                               const Member& member) {
  if (!spec.estimates_mean()) {
    const Block& mean = member.model->trend.mean;
    return {mean.of(member.theta), Matrix::Zero(mean.size, mean.size),
            Vector::Constant(mean.size, kInfinity)};
  }
  const Data training = training_rows(context, data, spec, member);
  std::unique_ptr<Problem> best;
  Laplace at_best{{}, -kInfinity};
  for (const Spec& account : accounts(spec, training, member)) {
    auto problem = std::make_unique<Problem>(context, training, account, member);
    const Laplace laplace = climb(*problem);
    if (!(laplace.log_evidence > at_best.log_evidence)) continue;
    best = std::move(problem);
    at_best = laplace;
  }
  if (!best) throw FitError("the likelihood is not finite near these hyperparameters");
  return trend_at_mode(*best, at_best);
}

SpreadPosterior spread_posterior(const Context& context, const Data& data, const Spec& spec,
                                 const Member& member) {
  const Model& model = *member.model;
  const LowRank& kept = member.uncertainty.covariance;
  const LowRank covariance =
      kept.size() > 0 ? kept : laplace_covariance(context, data, spec, member);
  SpreadPosterior out{Matrix::Constant(model.spread(), model.spread(), kNaN),
                      std::vector(model.spread(), Coordinate::log)};
  if (covariance.size() > 0) out.covariance = dense(covariance) / kSensitivityWeight;
  const auto mark = [&](const Block& block, Coordinate coordinate) {
    std::fill_n(out.coordinates.begin() + block.start, block.size, coordinate);
  };
  mark(model.covariance.share, Coordinate::logit);
  mark(model.covariance.direction, Coordinate::plain);
  mark(model.covariance.curvature, Coordinate::curvature);
  mark(model.noise.shape, Coordinate::plain);
  return out;
}

}  // namespace gpcv
