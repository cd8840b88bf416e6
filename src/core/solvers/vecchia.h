// Vecchia's approximation: each row is conditioned on its nearest rows among those ranked before
// it, in the kernel's own metric (Katzfuss, Guinness and Lawrence 2022). That makes L^-1 sparse.
//
// The neighbours are chosen at the first conditioning, and then kept so that the likelihood is
// smooth. Of very many rows, a sample gives the likelihood's terms, each with neighbours from all.
#pragma once

#include <optional>

#include "core/algebra/neighbours.h"
#include "local.h"
#include "whitening.h"

namespace gpcv {

// Some rows of L^-1: a column of `near` (padded with -1) and of kriging `weights` for each.
struct Conditionals {
  Rows rows;
  Eigen::MatrixXi near;
  Matrix weights;
  Vector variance;

  Matrix times(const Matrix& columns) const;
  Matrix transposed_times(const Matrix& white, int all_rows) const;
};

// How many rows a prediction takes.
int predictor_count(int neighbours);

class Vecchia final : public Whitening {
 public:
  Vecchia(const Context& context, const Data& data, const Trend& trend, const Method& method)
      : Whitening(context, data, trend), method_(method) {}

  // vecchia.cpp. Only the marginal objective is served.
  Vector shares() const override;
  double value(Objective objective) override;
  Adjoint gradient(Objective objective) override { return derivatives(objective).adjoint; }
  Matrix information() override { return derivatives(Objective::marginal).information; }
  Vector residuals() override;
  Loo loo() override;
  Matrix simulate(const Matrix& normals) override;
  Matrix simulate_repeats(const Matrix& normals) override;

  // vecchia_predict.cpp
  std::unique_ptr<Predictor> predictor(const Uncertainty& uncertainty) override;
  Moments held_out(const std::vector<Held>& folds, int places, const Matrix& responses) override;

 private:
  struct Derivatives {
    Adjoint adjoint;
    Matrix information;
  };
  class Kriging;
  class FoldTrends;

  bool factorise(bool derivatives) override;
  Matrix solve(const Matrix& columns) override { return terms_.times(columns); }
  int terms() const override { return std::min(data_.rows(), method_.terms); }
  void forget() override { derivatives_.reset(); }

  Scene scene(const Cloud* fresh = nullptr, bool derivatives = false) const;
  Rows sampled_rows() const;
  Conditionals with_neighbours(Rows rows) const;
  bool condition_each(const Context& context, Conditionals& each) const;
  const Conditionals& whole();  // of every row
  const Derivatives& derivatives(Objective objective);
  Matrix noise_terms(const Local& local, const Matrix& side, const Matrix& slopes) const;

  // The rows that predict a point, other than any that are `excluded`.
  Rows predictors(const Vector& point, const Rows* excluded) const;

  Method method_;
  Cloud cloud_;
  Matrix metric_;
  std::optional<Neighbours> tree_;
  Conditionals terms_, whole_;
  std::optional<Derivatives> derivatives_;
};

}  // namespace gpcv
