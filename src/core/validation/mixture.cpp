#include "mixture.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/fitting/tails.h"

namespace gpcv {
namespace {

// The inferred noise at new rows. Where it varies, this is its mean over the uncertainty in how.
Vector inferred_noise(const Member& member, const Data& training, const MatrixRef& x) {
  const Noise& noise = member.model->noise;
  Vector out = noise.at(member.theta, training, x);
  const LowRank& all = member.uncertainty.covariance;
  if (noise.shape.size == 0 || all.size() == 0) return out;
  const int first = noise.variance.start;
  const int count = 1 + noise.shape.size;
  const LowRank own{all.diagonal.segment(first, count), all.left.middleRows(first, count),
                    all.right.middleRows(first, count)};
  Matrix slopes = Matrix::Ones(x.rows(), 1);
  append_columns(slopes, noise.basis(member.theta, training, x));
  return out.array() * (own.quadratic(slopes).array() / kSensitivityWeight / 2).min(1).exp();
}

// The noise variances of new measurements that are predicted at `location`.
Vector new_noise(const Context& context, const Member& member, const Data& training,
                 const Targets& targets, const Vector& location, Vector noise) {
  constexpr int kBlock = 1000;
  const Model& model = *member.model;
  const bool given = targets.noise.size() > 0;
  const bool inferred = model.noise.variance.size > 0 && (given || !training.known_noise());
  std::optional<NearbyNoise> nearby;
  if (!inferred && (!given || targets.noise.hasNaN())) {
    Data plain = training;
    plain.extra = {};
    nearby.emplace(training, model.noise.by_row(member.theta, plain));
  }
  const Warp warp = member.warp();
  const int rows = length(noise);
  parallel_for(context.with_threads(nearby ? context.threads : 1), 1 + rows / kBlock, [&](int b) {
    for (int i = b * kBlock; i < std::min(rows, (b + 1) * kBlock); ++i) {
      if (given && !std::isnan(targets.noise[i])) {
        noise[i] = warp.unseen_variance(targets.noise[i], location[i]);
      } else if (nearby) {
        noise[i] = warp.held_back(nearby->at(targets.x.row(i).transpose()));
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

// One member, conditioned on its rows.
class Forecaster {
 public:
  Forecaster(const Context& context, const Data& counted_rows, const Member& member)
      : context_(context),
        member_(member),
        training_(conditioning_data(context, counted_rows, member)),
        solver_(conditioned(context, training_, member, member.uncertainty.covariance.size() > 0)) {
  }

  Predictive marginals(const Targets& targets, bool noisy, bool report) {
    const double inflation = member_.uncertainty.inflation;
    Moments latent = solver_->predict(targets.x, member_.uncertainty, report);
    const Vector mean = targets.x.rowwise().sum().array().isNaN().select(kNaN, latent.mean);
    Vector noise = inferred_noise(member_, training_, targets.x);
    latent.variance *= inflation;
    if (!training_.known_noise()) latent.variance += noise * (inflation - 1);
    widen_new_levels(latent.variance, member_, training_, targets.x);
    noise =
        noisy ? new_noise(context_, member_, training_, targets, mean, std::move(noise)) : Vector();
    variance_ = noisy ? latent.variance + noise : latent.variance;
    return finish(member_, training_.y, mean, latent.variance, noise);
  }

  // What the marginals add to a measurement's variance is independent from row to row. The latent
  // function stays as smooth as it is.
  Joint jointly(const Targets& targets, bool noisy) {
    Joint out{
        marginals(targets, noisy, false), solver_->covariance(targets.x, member_.uncertainty), {}};
    const double scale = member_.model->scale(member_.theta);
    const Vector variance = noisy ? Vector(variance_ / member_.uncertainty.inflation)
                                  : out.correlation.diagonal().cwiseMax(kVarianceFloor * scale);
    const Vector inverse = variance.cwiseSqrt().cwiseInverse();
    out.correlation = inverse.asDiagonal() * out.correlation * inverse.asDiagonal();
    out.correlation.diagonal().setOnes();
    out.variance = variance / scale;
    out.marginals.normalise();
    return out;
  }

 private:
  Context context_;
  const Member& member_;
  Data training_;
  std::unique_ptr<Solver> solver_;
  Vector variance_;  // of the last marginals, before tails and warp
};

Member with_form(Member member, const Form& form) {
  Values values;
  for (const Block& block : member.model->layout.blocks())
    values[block.name] = block.of(member.theta);
  member.model = std::make_shared<const Model>(form);
  member.theta = member.model->flatten(values);
  return member;
}

}  // namespace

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

Predictive finish(const Member& member, const Vector& seen, const Vector& mean,
                  const Vector& latent, const Vector& noise) {
  const Tails& tails = member.model->tails;
  const Tails::Shape shape = tails.at(member.theta);
  const Vector variance = noise.size() > 0 ? latent + noise : latent;
  Predictive out{mean.replicate(1, tails.normals()),
                 variance.replicate(1, tails.normals()),
                 Matrix::Constant(mean.size(), tails.normals(), member.weight),
                 {}};
  if (tails.normals() == 2) {
    out.scale.col(0) *= shape.narrow;
    out.scale.col(1) = variance.array() * shape.wide + (noise.size() > 0 ? shape.extra : 0);
    out.weight.col(0) *= 1 - shape.share;
    out.weight.col(1) *= shape.share;
  }
  member.warp().rein_in(out.location, out.scale, seen);
  out.scale = out.scale.cwiseSqrt();
  for (int k = 0; k < out.members(); ++k) out.set_warp(k, member.warp());
  return out;
}

Predictive joined(std::vector<Predictive> members) {
  Predictive out = std::move(members.at(0));
  for (int k = 1; k < length(members); ++k) out.append_members(std::move(members[k]));
  return out;
}

Predictive predict(const Context& context, const Data& data, const std::vector<Member>& members,
                   const Targets& targets, bool noisy, bool report) {
  const Data rows = counted_data(data);
  std::vector<Predictive> out(members.size());
  for_each_model(context, length(members), rows.rows(), [&](int k, const Context& inner) {
    out[k] = Forecaster(inner, rows, members[k]).marginals(targets, noisy, report);
  });
  return joined(std::move(out));
}

Joint predict_jointly(const Context& context, const Data& data, const Member& member,
                      const Targets& targets, bool noisy) {
  return Forecaster(context, counted_data(data), member).jointly(targets, noisy);
}

double log_likelihood(const Context& context, const Component& component) {
  Form form = component.members.at(0).model->form;
  form.integrated_trend = false;
  const Member member = with_form(component.members[0], form);
  const Data rows = counted_data(component.data);
  const Warp warp = member.warp();
  const Data training = conditioning_data(context, rows, member);
  const double jacobian = rows.y.unaryExpr([&](double y) { return std::log(warp.slope(y)); }).sum();
  return conditioned(context, training, member)->value(Objective::marginal) + jacobian;
}

Component unwarped(Component component) {
  const auto lighter = [](const Member& a, const Member& b) { return a.weight < b.weight; };
  std::vector<Member>& members = component.members;
  const auto at = std::max_element(members.begin(), members.end(), lighter);
  const Member heaviest = *at;
  if (!component.spec.recipe.empty()) {
    component.spec = Spec(component.spec.recipe.at(at - members.begin()));
  }
  if (heaviest.weight != members.back().weight || heaviest.weight != members[0].weight) {
    members = {heaviest};
  }
  component.data = heaviest.warp().apply(std::move(component.data));
  component.spec = component.spec.unwarped();
  for (Member& member : members) {
    Form form = member.model->form;
    form.link = Link::identity;
    member = with_form(member, form);
  }
  return component;
}

Component plainest(Component component) {
  component = unwarped(std::move(component));
  Form form = component.members.at(0).model->form;
  form.tails = false;
  component.members = {with_form(component.members[0], form)};
  return component;
}

}  // namespace gpcv
