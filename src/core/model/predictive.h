// The one predictive distribution: a weighted mixture of warped normals. A plain normal is a
// mixture of one. Every diagnostic is written against this.
#pragma once

#include <array>

#include "core/algebra/parallel.h"
#include "warp.h"

namespace gpcv {

// A distribution for each row.
struct Predictive {
  Matrix location, scale, weight;  // rows x members, the first two on the warped scale
  Warp warp;
  // The same for a, b, from, to and the power, if the warp has them. NaN for a member that is not
  // warped.
  std::array<Matrix, 5> shape{};
  // For each row, where in its interval's probability the response is taken to lie. Without these,
  // a response on a bound counts as exact.
  Vector uniform{};
  Vector low{}, high{};  // what each row's response was reported to lie in, if any was censored
  // Rows x members, if these are distributions of the mean of a whole response: the sd of the noise
  // that it is a mean over.
  Matrix blur{};

  int rows() const { return static_cast<int>(location.rows()); }
  int members() const { return static_cast<int>(location.cols()); }

  Warp warp_of(int row, int member) const;
  double response(int row, int member, double z) const;  // at this many of the member's sd
  void set_warp(int member, const Warp& own);            // in every row
  void append_members(Predictive more);
  void normalise();                    // each row's weights, to sum to 1
  void stretch(const Vector& factor);  // each row about its centre, on the warped scale
};

// One row of a Predictive.
class Distribution {
 public:
  void read(const Predictive& all, int row);
  bool is_missing() const { return std::isnan(location_.sum() + scale_.sum()); }

  double centre() const;  // the weighted mean of the members' medians
  double mean() const;
  double variance() const;
  // The mean, but the median under a logarithm, whose mean its far tail decides.
  double point() const { return warps_[0].link == Link::log ? quantile(0) : mean(); }
  double z(double y) const;            // the normal quantile of the CDF at y, randomised at a jump
  double quantile(double z) const;     // its inverse
  double log_density(double y) const;  // or at a jump, the log probability
  double crps(double y) const;         // of a censored response, outside its interval
  Interval z_range(double y) const;    // over which z is randomised

 private:
  Normal member(int k) const { return {location_[k], scale_[k]}; }
  Interval interval_of(double y) const;
  double log_mass(Interval interval) const;
  bool is_blurred() const { return blur_.size() > 0; }
  double own_mean(int k) const;
  double expected(int k, double v) const { return warps_[k].mean({v, blur_[k]}); }
  double blurred_variance(int k, double mean) const;
  double blurred_quantile(double z) const;
  double inner_z(double v) const;  // on the first member's scale
  double inner_quantile(double z) const;
  double integrated_crps(double y) const;

  Vector location_, scale_, weight_, blur_;
  std::vector<Warp> warps_;
  double uniform_ = kNaN;
  Interval reported_{kNaN, kNaN};
  bool learned_ = false;  // so that the warps may differ, and have no closed forms
};

// Asks each row one question, at the matching element of `at`. NaN where either is missing.
using Question = double (*)(const Distribution&, double);
Vector ask(const Context& context, const Predictive& predictive, Question question,
           const Vector& at);

// Each row's mean and variance, as two columns. Under a logarithm, they are those of the log.
Matrix linear_moments(const Context& context, Predictive predictive);

}  // namespace gpcv
