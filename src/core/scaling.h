// The units in which a fit works, learned from its own training rows.
#pragma once

#include "spec.h"

namespace gpcv {

class Scaling {
 public:
  Scaling(const Data& data, const Spec& spec);

  const Data& data() const { return scaled_; }
  bool varies(int input) const { return varies_[input]; }

  Given given_in_fit_units() const;
  Hyper to_data_units(Hyper hyper) const;  // given values come back exactly

  // A Fit that has only the outcome transform filled in.
  Fit empty_fit() const;

  // What to add to a log density of the scaled responses to get that of the responses.
  double log_jacobian(int rows) const { return -rows * std::log(scale_); }

 private:
  void learn_inputs(const Data& data, const Spec& spec);
  void learn_response(const Vector& y, const Spec& spec);

  Vector origin_, unit_;
  std::vector<bool> varies_;
  double centre_ = 0;
  double scale_ = 1;
  bool standardize_;
  Given given_;
  Data scaled_;
};

}  // namespace gpcv
