#include "choice.h"

#include <algorithm>
#include <cmath>

#include "core/fitting/fit.h"
#include "core/fitting/tails.h"

namespace gpcv {
namespace {

// The prior log odds against a source's value, and against a coefficient of its own for the
// source's noise.
constexpr double kValueOdds = 0;
constexpr double kNoiseOdds = 1;

struct Candidate {
  int input;
  double unit;  // the sd of the source's values
  double odds;
};
using Candidates = std::vector<Candidate>;

Spec with_links(Spec spec, const Candidates& links) {
  for (Spec& own : spec.recipe) own = with_links(own, links);
  for (const Candidate& link : links) spec.trend.push_back({link.input, 0});
  return spec;
}

// Values go before noises, and the closer to the response the sooner. They may take half the rows.
Candidates candidates(const Data& rows, const Spec& spec, int sources) {
  const int first = rows.inputs() - kLinkColumns * sources;
  Vector distance(sources);
  for (int k = 0; k < sources; ++k) {
    const auto value = rows.x.col(first + kLinkColumns * k).array();
    distance[k] = -std::abs(Vector(value - value.mean()).normalized().dot(rows.y));
  }
  Candidates out;
  for (int part = 0; part < kLinkColumns; ++part) {
    for (const int k : sorted_order(distance)) {
      const int value = first + kLinkColumns * k;
      const double unit = standard_deviation(rows.x.col(value));
      const bool seen =
          rows.varies(value) &&
          !is_no_noise(rows.x.col(value + part).squaredNorm() / rows.rows(), rows.x.col(value));
      if (seen) out.push_back({value + part, unit, part == 0 ? kValueOdds : kNoiseOdds});
    }
  }
  out.resize(std::clamp((rows.rows() - length(spec.trend) - 1) / 2, 0, length(out)));
  return out;
}

struct Coefficients {
  Vector mean;
  Matrix covariance;
};

// In sd of the response for each of the source's. They are the contrasts between one row and the
// same row with each link moved.
Coefficients coefficients(const Context& context, const Data& rows, const Member& member,
                          const Candidates& links) {
  const int count = length(links);
  const Data training = conditioning_data(context, rows, member);
  Matrix x = training.x.topRows(1).replicate(count + 1, 1);
  Matrix contrasts(count + 1, count);
  contrasts << Matrix::Identity(count, count), Matrix::Constant(1, count, -1);
  contrasts /= standard_deviation(training.y);
  for (int k = 0; k < count; ++k) x(k, links[k].input) += links[k].unit;
  const Uncertainty none;
  const auto solver = conditioned(context, training, member);
  const auto predictor = solver->predictor(none);
  return {cross(contrasts, predictor->predict(x, false).mean),
          cross(contrasts, product(predictor->covariance(x), contrasts)) *
              member.uncertainty.inflation};
}

// Each coefficient is 0, or has a standard normal prior. The least likely link goes, and the others
// allow for that, until each is likelier than not.
Candidates borne_out(Coefficients c, Candidates links) {
  Rows left = first_rows(length(links));
  const auto log_odds = [&](int k) {
    const double variance = std::max(c.covariance(k, k), 1e-16);
    const double squared_t = c.mean[k] * c.mean[k] / variance;
    return (squared_t / (1 + variance) - std::log1p(1 / variance)) / 2 - links[k].odds;
  };
  while (!left.empty()) {
    const auto least = std::min_element(left.begin(), left.end(),
                                        [&](int a, int b) { return log_odds(a) < log_odds(b); });
    if (log_odds(*least) > 0) break;
    const Vector along = c.covariance.col(*least);
    if (along[*least] > 1e-16) {
      c.mean -= along * (c.mean[*least] / along[*least]);
      c.covariance -= along * along.transpose() / along[*least];
    }
    left.erase(least);
  }
  Candidates out;
  for (const int k : left) out.push_back(links[k]);
  return out;
}

// The noise columns of the sources that were measured at none of these rows.
Candidates unseen_noises(const Data& rows, const Candidates& links, int sources) {
  Candidates out;
  for (const Candidate& link : links) {
    const bool value = (link.input - rows.inputs() + kLinkColumns * sources) % kLinkColumns == 0;
    if (value && rows.x.col(link.input + 1).isZero(0)) out.push_back({link.input + 1, 0, 0});
  }
  return out;
}

// The trend was learned on those sources' smooth predictions, so it takes their noise out again.
void cancel_noises(Member& member, const Candidates& noises) {
  const Trend& trend = member.model->trend;
  const auto coefficient = [&](int input) -> double& {
    const auto is_it = [&](const Column& column) { return column.input == input; };
    const auto at = std::find_if(trend.columns.begin(), trend.columns.end(), is_it);
    return member.theta[trend.mean.start + 1 + (at - trend.columns.begin())];
  };
  for (const Candidate& noise : noises) coefficient(noise.input) = -coefficient(noise.input - 1);
}

Fit fit_chosen(const Context& context, const Data& data, const Spec& spec, const Spec& judge,
               int sources) {
  const Data rows = counted_data(data);
  const Candidates all = candidates(rows, judge, sources);
  if (all.empty()) return fit_model(context, data, spec);
  Fit fit = fit_model(context, data, with_links(judge, all));
  const Candidates links = borne_out(coefficients(context, rows, fit.members.at(0), all), all);
  const Candidates noises = unseen_noises(rows, links, sources);
  if (links.size() < all.size() || !noises.empty() || !spec.recipe.empty()) {
    fit = fit_model(context, data, with_links(with_links(spec, links), noises));
  }
  // Whether to keep a link is one more thing that the rows have decided.
  const double freedom = rows.rows() - length(judge.trend) - length(links) - 1;
  for (Member& member : fit.members) {
    cancel_noises(member, noises);
    if (!links.empty()) member.uncertainty.inflation += 2 * length(all) / freedom;
  }
  return fit;
}

}  // namespace

// A recipe leaves the choice to its first member that takes the inputs as they are.
Fit fit_link(const Context& context, const Data& data, const Spec& spec, int sources) {
  const auto is_plain = [](const Spec& own) { return !own.warped_inputs; };
  const auto plain = std::find_if(spec.recipe.begin(), spec.recipe.end(), is_plain);
  const Spec& judge = plain == spec.recipe.end() ? spec : *plain;
  if (sources == 0 || !judge.estimates_mean()) return fit_model(context, data, spec);
  try {
    return fit_chosen(context, data, spec, judge, sources);
  } catch (const FitError&) {
    return fit_model(context, data, spec);  // a link may be one term more than the rows can decide
  }
}

std::vector<const Component*> outputs_of(const Component& last) {
  std::vector<const Component*> out;
  out.reserve(last.sources.size() + 1);
  for (const Component& source : last.sources) out.push_back(&source);
  out.push_back(&last);
  return out;
}

std::vector<Fit> fit_chain(const Context& context, const Component& last) {
  Chain chain(context, {}, false);
  std::vector<Fit> out;
  for (const Component* output : outputs_of(last)) {
    const Data data = chain.filled(output->data);
    out.push_back(fit_link(context, data, output->spec, chain.size()));
    chain.add(data, out.back().members);
    context.monitor->step();
  }
  return out;
}

}  // namespace gpcv
