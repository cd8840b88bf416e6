// The free parameters of a model as one vector, with their bounds, start and normal prior.
//
// The vector holds each unknown that the user did not give, on its own scale and with length-scales
// first, and then the weights of a trend that is estimated but not integrated out.
#pragma once

#include "scaling.h"

namespace gpcv {

class Parameters {
 public:
  Parameters(const Scaling& scaling, const Spec& spec, int kernel, Sharing sharing);

  Parameters with_coordinates_apart(const Scaling& scaling, const Spec& spec) const {
    return {scaling, spec, kernel_, {sharing_.all, sharing_.discrete, false}};
  }

  int size() const { return length(start); }
  const Model& model() const { return *model_; }
  const std::shared_ptr<const Model>& shared_model() const { return model_; }
  Vector theta(const Vector& free) const;
  Vector free(const Vector& theta) const;  // its inverse, but for the noise floor

  // A second start: length-scales near the spacing of the rows, and little noise.
  Vector wiggly_start(int rows) const;
  int lengthscales() const { return lengthscales_; }

  // Where a parameter is in the vector, or -1 if it is not estimated.
  int lengthscale_at(int input) const {
    const int slot = model_->covariance.lengthscale_of(input);
    return slot < 0 ? -1 : place_[slot];
  }
  int scale_at() const { return place_[model_->covariance.scale.start]; }
  int period_at(int k) const { return place_[model_->covariance.period.start + k]; }
  int noise_at() const;
  bool learns_warp() const { return learns_warp_; }

  // J' m and J m, with J = d(Model::spread()) / d(free) at theta. The first also takes rows for
  // the parameters of the warp.
  Matrix to_free(const MatrixRef& m, const Vector& theta) const;
  Matrix to_model(const MatrixRef& m, const Vector& theta) const;

  // For the trailing trend weights; it has no columns if there are none.
  const Basis& basis() const { return basis_; }

  double log_prior(const Vector& free) const;
  Vector prior_gradient(const Vector& free) const;

  Vector lower, upper, start, centre;
  LowRank precision;

 private:
  void set_beliefs(const std::vector<Belief>& beliefs, Prior prior);
  double floor_share(const Vector& theta) const;

  int kernel_;
  Sharing sharing_;
  std::shared_ptr<const Model> model_;
  Basis basis_;
  Vector base_;  // the values that are not estimated
  Rows place_;
  bool learns_warp_;
  std::vector<Coordinate> coordinates_;
  int lengthscales_ = 0;
  int varying_ = 0;  // inputs whose length-scale is estimated
};

}  // namespace gpcv
