#include "mixture.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/algebra/random.h"

namespace gpcv {
namespace {

// The noise variances of new measurements that are predicted at `location`.
Vector new_noise(const Context& context, const Member& member, const Data& training,
                 const Targets& targets, const Vector& location) {
  constexpr int kBlock = 1000;
  const Model& model = *member.model;
  const bool given = targets.noise.size() > 0;
  const bool inferred = model.noise.variance.size > 0 && (given || !training.known_noise());
  std::optional<NearbyNoise> nearby;
  if (!inferred && (!given || targets.noise.hasNaN())) {
    nearby.emplace(training, model.noise.by_row(member.theta, training));
  }
  Vector noise = Vector::Constant(location.size(), model.noise.inferred(member.theta));
  const int rows = length(noise);
  parallel_for(context.with_threads(nearby ? context.threads : 1), 1 + rows / kBlock, [&](int b) {
    for (int i = b * kBlock; i < std::min(rows, (b + 1) * kBlock); ++i) {
      if (given && !std::isnan(targets.noise[i])) {
        noise[i] = model.warp().unseen_variance(targets.noise[i], location[i]);
      } else if (nearby) {
        noise[i] = model.warp().held_back(nearby->at(targets.x.row(i).transpose()));
      }
    }
  });
  return noise.cwiseMax(kNoiseFloor * model.scale(member.theta));
}

// One or two levels that happen to agree say little about another. So a level that training never
// saw keeps a latent variance of four times the responses', over the cube of the levels seen.
void widen_new_levels(Vector& variance, const Member& member, const Data& training,
                      const MatrixRef& x) {
  const bool estimated = member.uncertainty.covariance.size() > 0;
  for (int j = 0; j < training.inputs(); ++j) {
    if (!training.factor[j]) continue;
    const int slot = member.model->covariance.lengthscale_of(j);
    const double* codes = training.x.col(j).data();
    const std::set<double> seen(codes, codes + training.rows());
    if (slot >= 0 && std::isinf(member.theta[slot]) ? seen.size() > 1 : !estimated) continue;
    const double least = 4 * std::pow(standard_deviation(training.y), 2) / std::pow(seen.size(), 3);
    for (int i = 0; i < length(variance); ++i) {
      if (seen.count(x(i, j)) == 0) variance[i] = std::max(variance[i], least);
    }
  }
}

Member with_form(Member member, const Form& form) {
  member.model = std::make_shared<const Model>(form);
  return member;
}

}  // namespace

int member_count(const Mixture& mixture) {
  int count = 0;
  for (const Component& component : mixture) count += length(component.members);
  return count;
}

std::vector<Member> with_weight(std::vector<Member> members) {
  const auto weightless = [](const Member& member) { return !(member.weight > 0); };
  members.erase(std::remove_if(members.begin(), members.end(), weightless), members.end());
  return members;
}

std::unique_ptr<Solver> conditioned(const Context& context, const Data& training,
                                    const Member& member, bool derivatives) {
  auto solver = make_solver(context, training, member.model->trend);
  solver->condition(*member.model, member.theta, derivatives);
  return solver;
}

Predictive predict(const Context& context, const Data& data, const std::vector<Member>& members,
                   const Targets& targets, bool noisy, bool report) {
  Predictive out = Predictive::missing(static_cast<int>(targets.x.rows()), length(members));
  out.warp = members.at(0).model->warp();
  const Data training = training_data(data, out.warp);
  for_each_model(context, length(members), training.rows(), [&](int k, const Context& inner) {
    const Member& member = members[k];
    const double inflation = member.uncertainty.inflation;
    const bool uncertain = member.uncertainty.covariance.size() > 0;
    Moments latent = conditioned(inner, training, member, uncertain)
                         ->predict(targets.x, member.uncertainty, report);
    const double shared = training.known_noise() ? 0 : member.model->noise.inferred(member.theta);
    latent.variance = latent.variance.array() * inflation + shared * (inflation - 1);
    widen_new_levels(latent.variance, member, training, targets.x);
    if (noisy) latent.variance += new_noise(inner, member, training, targets, latent.mean.col(0));
    out.location.col(k) = targets.x.rowwise().sum().array().isNaN().select(kNaN, latent.mean);
    out.scale.col(k) = latent.variance.cwiseSqrt();
    out.weight.col(k).setConstant(member.weight);
  });
  return out;
}

Matrix simulate(const Context& context, const Mixture& mixture, int count, int seed, int stream,
                bool repeats) {
  std::vector<std::pair<const Component*, Member>> sources;
  for (const Component& component : mixture) {
    for (const Member& member : component.members) sources.emplace_back(&component, member);
  }
  const int rows = length(measured_rows(mixture.at(0).data.y));
  Random random(seed, stream);
  const Matrix normals =
      Matrix(Matrix::NullaryExpr(rows, count, [&] { return random.normal(); })).transpose();
  Matrix out = Matrix::Constant(mixture[0].data.rows(), count, kNaN);
  for (int first = 0; first < std::min(count, length(sources)); ++first) {
    const auto& [component, member] = sources[(first + 1 + stream) % length(sources)];
    Rows columns;
    for (int j = first; j < count; j += length(sources)) columns.push_back(j);
    const Counted kept = counted(component->data);
    const Data training = member.model->warp().apply(component->data.subset(kept.rows));
    const auto solver = conditioned(context, training, member);
    const Matrix own = take_rows(normals, columns).leftCols(training.rows()).transpose();
    const Matrix draws = repeats ? solver->simulate_repeats(own) : solver->simulate(own);
    for (int j = 0; j < length(columns); ++j) {
      for (int i = 0; i < out.rows(); ++i) {
        if (kept.place[i] >= 0) out(i, columns[j]) = draws(kept.place[i], j);
      }
    }
  }
  return out;
}

double log_likelihood(const Context& context, const Component& component) {
  Form form = component.members.at(0).model->form;
  form.integrated_trend = false;
  const Member member = with_form(component.members[0], form);
  const Data training = training_data(component.data, form.warp);
  const double jacobian =
      training.y.unaryExpr([&](double v) { return form.warp.log_slope(form.warp.inverse(v)); })
          .sum();
  return conditioned(context, training, member)->value(Objective::marginal) + jacobian;
}

Component unwarped(Component component) {
  component.data = component.spec.warp.apply(std::move(component.data));
  component.spec.warp = {};
  for (Member& member : component.members) {
    Form form = member.model->form;
    form.warp = {};
    member = with_form(member, form);
  }
  return component;
}

}  // namespace gpcv
