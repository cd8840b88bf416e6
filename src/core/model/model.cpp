#include "model.h"

namespace gpcv {

Model::Model(const Form& choice, const std::vector<bool>& factor)
    : form(choice),
      covariance(form.profile, length(factor), layout),
      noise(form.inferred_noise, layout),
      trend(form.linear_trend, form.integrated_trend, factor, layout) {}

Vector Model::flatten(const Values& values) const {
  Vector theta = Vector::Constant(layout.size(), kNaN);
  for (const Block& block : layout.blocks()) {
    const auto found = values.find(block.name);
    if (found == values.end()) continue;
    require(length(found->second) == block.size);
    block.of(theta) = found->second;
  }
  return theta;
}

Vector Model::defaults() const {
  Vector theta = Vector::Zero(layout.size());
  covariance.set_defaults(theta);
  return theta;
}

Unknowns Model::unknowns(const Data& data, Prior prior, Sharing sharing) const {
  Unknowns out;
  out.reserve(layout.size());
  covariance.add_unknowns(out, data, prior, sharing);
  noise.add_unknowns(out, data, prior);
  return out;
}

Vector Model::convert(Vector theta, const Units& units) const {
  covariance.convert(theta, units);
  noise.convert(theta, units);
  trend.convert(theta, units);
  return theta;
}

}  // namespace gpcv
