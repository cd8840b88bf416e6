#include "mixture.h"

#include <algorithm>
#include <cmath>

#include "core/fitting/likelihood.h"

namespace gpcv {
namespace {

Member with_form(Member member, const Form& form) {
  const Values values = member.model->by_name(member.theta);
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

int heaviest(const std::vector<Member>& members) {
  require(!members.empty());
  const auto lighter = [](const Member& a, const Member& b) { return a.weight < b.weight; };
  return static_cast<int>(std::max_element(members.begin(), members.end(), lighter) -
                          members.begin());
}

std::unique_ptr<Solver> conditioned(const Context& context, const Data& training,
                                    const Member& member, bool derivatives) {
  auto solver = make_solver(context, training, *member.model);
  solver->condition(*member.model, member.theta, derivatives);
  return solver;
}

Predictive finish(const Member& member, const Vector& mean, const Vector& latent,
                  const Vector& noise, bool noisy) {
  const Tails& tails = member.model->tails;
  const Tails::Shape shape = tails.at(member.theta);
  const auto scales = [&](const Vector& variance, double extra) {
    Matrix out = variance.replicate(1, tails.normals());
    out.col(0) *= shape.narrow;
    if (tails.normals() == 2) out.col(1) = variance.array() * shape.wide + extra;
    return Matrix(out.cwiseSqrt());
  };
  Predictive out{mean.replicate(1, tails.normals()),
                 noisy ? scales(latent + noise, shape.extra) : scales(latent, 0),
                 Matrix::Constant(mean.size(), tails.normals(), member.weight),
                 {}};
  if (!noisy && member.model->form.whole) out.blur = scales(noise, shape.extra);
  out.weight.col(0) *= 1 - shape.share;
  if (tails.normals() == 2) out.weight.col(1) *= shape.share;
  for (int k = 0; k < out.members(); ++k) out.set_warp(k, member.warp());
  return out;
}

Predictive joined(std::vector<Predictive> members) {
  Predictive out = std::move(members.at(0));
  for (int k = 1; k < length(members); ++k) out.append_members(std::move(members[k]));
  return out;
}

double log_likelihood(const Context& context, const Component& component) {
  Form form = component.members.at(0).model->form;
  form.integrated_trend = false;
  return log_likelihood(context, counted_data(component.data),
                        with_form(component.members[0], form));
}

Component unwarped(Component component) {
  std::vector<Member>& members = component.members;
  const int at = heaviest(members);
  const Member leader = members[at];
  if (!component.spec.recipe.empty()) {
    component.spec = Spec(component.spec.recipe.at(at));
  }
  if (leader.weight != members.back().weight || leader.weight != members[0].weight) {
    members = {leader};
  }
  component.data = leader.warp().apply(std::move(component.data));
  component.data.low = component.data.high = {};
  if (const Noise& noise = leader.model->noise; noise.unit > 0) {
    component.data.noise.setConstant(component.data.rows(), noise.inferred(leader.theta));
  }
  component.spec = component.spec.unwarped();
  for (Member& member : members) {
    Form form = member.model->form;
    form.link = Link::identity;
    form.whole = false;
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
