#include "parameters.h"

#include <cmath>

namespace gpcv {
namespace {

int mean_coefficients(const Data& data, const Spec& spec) {
  return spec.mean == Mean::linear ? data.inputs() + 1 : 1;
}

bool estimates_mean(const Spec& spec) { return spec.mean != Mean::zero && !spec.given.mean; }

void append(Vector& to, double value) {
  to.conservativeResize(to.size() + 1);
  to[to.size() - 1] = value;
}

}  // namespace

Parameters::Parameters(const Scaling& scaling, const Spec& spec, Kernel kernel)
    : trend_(scaling.data(), estimates_mean(spec) && spec.prior == Prior::botorch
                                 ? mean_coefficients(scaling.data(), spec)
                                 : 0) {
  const Data& data = scaling.data();
  const Given given = scaling.given_in_fit_units();
  const bool botorch = spec.prior == Prior::botorch;
  base_.kernel = kernel;
  base_.lengthscale = given.lengthscale.value_or(Vector::Constant(data.inputs(), kInfinity));
  base_.outputscale = given.outputscale.value_or(1);
  base_.noise = given.noise.value_or(0);
  base_.alpha = given.alpha.value_or(1);
  base_.mean = given.mean.value_or(Vector::Zero(mean_coefficients(data, spec)));
  base_.trend_estimated = estimates_mean(spec) && !botorch;

  // A log-normal density on the natural scale peaks where a normal one with mean mu - sd^2 does.
  const Belief noise =
      botorch ? Belief{-5, 1, 1e-4, 1e100, std::exp(-5)} : Belief{-3, 4, 1e-10, 10, 0.1};
  add_lengthscales(scaling, spec);
  place_.push_back(given.outputscale || botorch ? -1 : add({2, 3, 1e-4, 1e6, 1}));
  place_.push_back(given.noise || data.known_noise() ? -1 : add(noise));
  place_.push_back(given.alpha || kernel != Kernel::rq ? -1 : add({0.5, 1.5, 0.01, 1e4, 2}));
  for (int j = 0; j < trend_.size(); ++j) add({0, kInfinity, 0, kInfinity, 1});
  if (spec.prior == Prior::none) precision.setZero();
}

int Parameters::add(const Belief& belief) {
  append(lower, std::log(belief.lower));
  append(upper, std::log(belief.upper));
  append(start, std::log(belief.start));
  append(centre, belief.centre);
  precision.conservativeResizeLike(Matrix::Zero(size(), size()));
  precision(size() - 1, size() - 1) = 1 / (belief.sd * belief.sd);
  return size() - 1;
}

void Parameters::add_lengthscales(const Scaling& scaling, const Spec& spec) {
  const Data& data = scaling.data();
  place_.assign(data.inputs(), -1);
  Rows varying;
  for (int j = 0; j < data.inputs(); ++j) {
    if (scaling.varies(j)) varying.push_back(j);
  }
  if (spec.given.lengthscale || varying.empty()) return;
  varying_ = length(varying);
  const double typical = std::sqrt(2) + std::log(varying_) / 2;
  const Belief belief = spec.prior == Prior::botorch
                            ? Belief{typical - 3, std::sqrt(3), 0.025, 1e100, std::exp(typical - 3)}
                            : Belief{typical, std::sqrt(3), std::min(0.025, 0.5 / data.rows()), 1e4,
                                     std::sqrt(varying_) * 0.25};
  for (const int j : varying) place_[j] = spec.ard || size() == 0 ? add(belief) : 0;
  lengthscales_ = size();
}

Vector Parameters::wiggly_start(int rows) const {
  Vector theta = start;
  const double spacing = std::log(1.5) - std::log(rows) / varying_;
  theta.head(lengthscales_).setConstant(std::min(start[0] - std::log(2), spacing));
  if (at(kNoiseSlot) >= 0) theta[at(kNoiseSlot)] = -7;
  return theta.cwiseMax(lower);
}

Hyper Parameters::hyper(const Vector& theta) const {
  Hyper out = base_;
  for (int j = 0; j < length(out.lengthscale); ++j) {
    if (place_[j] >= 0) out.lengthscale[j] = std::exp(theta[place_[j]]);
  }
  if (at(kScaleSlot) >= 0) out.outputscale = std::exp(theta[at(kScaleSlot)]);
  // Adding the floor, with room for rounding, keeps the objective smooth down to it.
  if (at(kNoiseSlot) >= 0) {
    out.noise = std::exp(theta[at(kNoiseSlot)]) + kNoiseFloor * (1 + 1e-9) * out.outputscale;
  }
  if (at(kAlphaSlot) >= 0) out.alpha = std::exp(theta[at(kAlphaSlot)]);
  if (trend_.size() > 0) out.mean = trend_.coefficients(theta.tail(trend_.size()));
  return out;
}

Matrix Parameters::jacobian(const Hyper& hyper) const {
  Matrix out = Matrix::Zero(length(place_), size());
  for (int slot = 0; slot < length(place_); ++slot) {
    if (place_[slot] >= 0) out(slot, place_[slot]) = 1;
  }
  if (at(kNoiseSlot) < 0) return out;
  const int noise = length(hyper.lengthscale) + kNoiseSlot;
  const double floor_share = kNoiseFloor * hyper.outputscale / hyper.noise;
  out(noise, at(kNoiseSlot)) = 1 - floor_share;
  if (at(kScaleSlot) >= 0) out(noise, at(kScaleSlot)) = floor_share;
  return out;
}

Vector Parameters::prior_gradient(const Vector& theta) const {
  return product(precision, centre - theta);
}

double Parameters::log_prior(const Vector& theta) const {
  return (theta - centre).dot(prior_gradient(theta)) / 2;
}

}  // namespace gpcv
