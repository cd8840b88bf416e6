#include "model.h"

namespace gpcv {

Model::Model(Form choice)
    : form(std::move(choice)),
      covariance(form.kernel, form.warped_inputs, layout),
      noise(form.inferred_noise, form.noise_terms, layout),
      response(form.link, form.whole, layout),
      trend(form.trend, form.integrated_trend, layout),
      tails{layout.add("tails", form.tails ? 4 : 0)} {
  noise.unit = form.link == Link::sign ? 1 : 0;
  const bool spanned = covariance.needs_span() || !form.noise_terms.empty();
  span = covariance.span =
      noise.span = {layout.add("input_range", spanned ? 2 * form.kernel->inputs : 0)};
  response.bounds = layout.add("bounds", form.link == Link::bounded ? 2 : 0);
  noise.least = layout.add("least_noise", form.noise_terms.empty() ? 0 : 1);
  response.range = layout.add("warp_range", response.shape.size);
}

Vector Model::flatten(const Values& values) const {
  Vector theta = Vector::Constant(layout.size(), kNaN);
  for (const Block& block : layout.blocks()) {
    const auto found = values.find(block.name);
    if (found == values.end()) continue;
    if (length(found->second) != block.size) {
      throw std::invalid_argument(std::string("its parts do not fit together, as `") + block.name +
                                  "` needs " + std::to_string(block.size) + " values");
    }
    block.of(theta) = found->second;
  }
  return theta;
}

Values Model::by_name(const Vector& theta) const {
  Values out;
  for (const Block& block : layout.blocks()) out[block.name] = block.of(theta);
  return out;
}

Vector Model::defaults(const Data& data) const {
  Vector theta = Vector::Zero(layout.size());
  covariance.set_defaults(theta);
  span.set(theta, data);
  noise.least.of(theta).setConstant(data.rounding);
  response.shape.of(theta).setOnes();
  if (form.link == Link::asinh) theta[response.shape.start] = 0;
  if (response.range.size > 0) response.range.of(theta) << -kInfinity, kInfinity;
  tails.set(theta, {});
  return theta;
}

Unknowns Model::unknowns(const Data& data, Prior prior, Sharing sharing, const Warp& warp,
                         const Vector& given) const {
  Unknowns out;
  out.reserve(layout.size());
  covariance.add_unknowns(out, data, prior, sharing, given);
  noise.add_unknowns(out, data, prior);
  response.add_unknowns(out, warp, data);
  return out;
}

Vector Model::convert(Vector theta, const Units& units, const Units& warped) const {
  covariance.convert(theta, warped);
  noise.convert(theta, warped);
  trend.convert(theta, warped);
  response.convert(theta, units);
  span.convert(theta, units);
  return theta;
}

}  // namespace gpcv
