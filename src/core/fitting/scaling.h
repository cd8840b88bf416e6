// The units in which a fit works, learned from its own training rows.
#pragma once

#include "spec.h"

namespace gpcv {

class Scaling {
 public:
  Scaling(const Data& data, const Spec& spec);  // `spec` must outlive this

  const Data& data() const { return scaled_; }

  // The given values, with NaN for the others.
  Vector given_in_fit_units(const Model& model) const;

  // The given ones come back exactly. If the fit learned a warp, `warped` is the result of that.
  Vector to_data_units(const Model& model, const Vector& theta,
                       const Warped* warped = nullptr) const;

  // A Fit that has only the outcome transform filled in.
  Fit empty_fit() const;

  // What to add to a log density of the scaled responses to get that of the responses.
  double log_jacobian(double rows) const { return -rows * std::log(units_.scale); }

 private:
  void learn_inputs(const Data& data);
  void learn_response(const Data& data);

  const Spec& spec_;
  Units units_;  // from the fit's to the data's
  Data scaled_;
};

}  // namespace gpcv
