#include "directions.h"

#include <cmath>

#include "core/algebra/axes.h"

namespace gpcv {
namespace {

constexpr int kSlopeRows = 40;
constexpr double kStep = 1e-3;  // of an input's range

double range_of(const Data& data, int input) {
  return data.factor[input] ? 0 : data.x.col(input).maxCoeff() - data.x.col(input).minCoeff();
}

int numeric_inputs(const Data& data, const Spec& spec) {
  int count = 0;
  for (int j = 0; j < spec.kernels.at(0)->inputs; ++j) count += range_of(data, j) > 0 ? 1 : 0;
  return count;
}

// Of the mean at some rows, over the range of each of the kernel's inputs.
Matrix mean_slopes(const Context& context, const Data& data, const Member& member) {
  const Data training = member.model->response.shape.size > 0 ? member.warp().apply(data) : data;
  const Matrix x = take_rows(data.x, evenly(sorted_order(data.y), kSlopeRows));
  const auto solver = make_solver(context, training, *member.model);
  solver->condition(*member.model, member.theta, false);
  const Uncertainty none;
  const auto predictor = solver->predictor(none);
  const Basis trend(member.model->trend, training, false);
  const auto mean = [&](const Matrix& at) {
    return Vector(predictor->predict(at, false).mean - trend.mean_at(member.theta, at));
  };
  const Vector here = mean(x);
  Matrix out = Matrix::Zero(x.rows(), member.model->form.kernel->inputs);
  for (int j = 0; j < out.cols(); ++j) {
    Matrix moved = x;
    moved.col(j).array() += kStep * range_of(data, j);
    if (range_of(data, j) > 0) out.col(j) = (mean(moved) - here) / kStep;
  }
  return out;
}

}  // namespace

bool has_directions(const Spec& spec) {
  for (const auto& term : spec.kernels.at(0)->terms) {
    for (const Factor& factor : term) {
      if (factor.rank > 0) return true;
    }
  }
  return false;
}

Spec with_rank(Spec spec, int rank) {
  for (auto& kernel : spec.kernels)
    kernel = std::make_shared<const Kernel>(kernel->with_rank(rank));
  if (!spec.model(0, Data{})->covariance.needs_span() && spec.noise_terms.empty()) {
    spec.given.erase("input_range");
  }
  return spec;
}

// The directions share out the curvature that the axes had, and those keep a quarter of it.
Spec started(const Context& context, const Data& data, Spec spec, const Fit& axes) {
  const Member& member = axes.members.at(0);
  const Matrix slopes = mean_slopes(context, data, member).transpose();
  const auto model = spec.model(0, data);
  const Covariance& covariance = model->covariance;
  Vector theta = model->flatten(axes.mode.theta);
  for (const Placed& placed : covariance.factors) {
    const Rows& inputs = placed.factor->inputs;
    if (placed.factor->rank == 0) continue;
    double curvature = 0;
    for (int k = 0; k < length(inputs); ++k) {
      const double range = range_of(data, inputs[k]);
      curvature += std::pow(range / member.theta[placed.lengthscale[k]], 2);
      if (range > 0) theta[placed.lengthscale[k]] *= 2;
    }
    const Axes steepest = principal_axes(take_rows(slopes, inputs).transpose());
    for (int r = 0; r < std::min(placed.factor->rank, length(steepest.squares)); ++r) {
      theta.segment(placed.direction + r * length(inputs), length(inputs)) =
          steepest.directions.col(r);
      theta[placed.direction_scale + r] =
          std::sqrt(steepest.squares.sum() / (0.75 * curvature * steepest.squares[r]));
    }
  }
  spec.start.theta = model->by_name(theta);
  return spec;
}

bool can_rotate(const Data& data, const Spec& spec) {
  const Kernel& kernel = *spec.kernels.at(0);
  return kernel.named && kernel.terms[0].size() == 1 && !kernel.terms[0][0].optional &&
         !has_directions(spec) && numeric_inputs(data, spec) > 1;
}

// No weight costs less than a log unit.
Spec challenger(const Context& context, const Data& data, Spec spec, const Fit& axes) {
  spec.kernels = {axes.members.at(0).model->form.kernel};
  Spec out = started(context, spec.fixed_warp().apply(data), with_rank(spec, 1), axes);
  out.start.value = axes.mode.value - numeric_inputs(data, spec);
  return out;
}

double directions_cost(const Member& member) {
  const Covariance& covariance = member.model->covariance;
  const LowRank& all = member.uncertainty.covariance;
  if (all.size() == 0) return kInfinity;
  Vector sd =
      Vector::Constant(covariance.direction.size + covariance.direction_scale.size, kDirectionSd);
  sd.tail(covariance.direction_scale.size).setConstant(kDirectionScaleSd);
  Matrix picks = Matrix::Zero(all.size(), sd.size());
  picks.middleRows(covariance.direction.start, sd.size()) = sd.cwiseInverse().asDiagonal();
  Matrix ratio = cross(picks, all.times(picks)) / kSensitivityWeight;
  ratio.diagonal() = (ratio.diagonal().array() == 0).select(1, ratio.diagonal());  // not estimated
  const double cost = -lower_root(ratio).diagonal().array().log().sum();
  if (std::isnan(cost)) return kInfinity;
  return cost;
}

}  // namespace gpcv
