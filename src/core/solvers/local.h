// Small exact problems, each of one row given its neighbours, solved a register's width at a time.
#pragma once

#include "core/model/factors.h"
#include "core/model/features.h"

namespace gpcv {

// Some rows as a kernel sees them.
struct Cloud {
  std::vector<Features> factors;  // transposed, so that a row's values are together
  int rows = 0;

  Cloud() = default;
  Cloud(const Covariance& covariance, const Vector& theta, const Data& training, const MatrixRef& x,
        bool derivatives);

  // Coordinates (rows x their number) in which near rows are the most correlated, and their caps.
  std::pair<Matrix, Vector> metric(const Covariance& covariance, const Vector& theta) const;
};

// The training rows, and any new ones, which are numbered after those and have the least noise.
struct Scene {
  const Covariance& covariance;
  const Vector& theta;
  const Vector& nugget;
  const Cloud& training;
  const Cloud* fresh;
  bool derivatives;
};

// Vectors here have a row for each lane and a column for each point; a lane's own row comes last.
class Local {
 public:
  Local(const Context& context, const Scene& scene);

  int lanes() const { return length(pending_); }
  bool is_full() const { return lanes() == context_.ops->width; }
  void clear() { pending_.clear(); }
  void add(int row, const int* near, int count);  // negative neighbours are passed over

  // Factorises what was added. A row's own noise counts only if `noisy`.
  void factor(bool noisy);

  int size() const { return static_cast<int>(index_.cols()); }
  int row(int lane, int point) const { return index_(lane, point); }  // -1 for padding

  // c = (-kriging weights, 1), and the variance of c' y.
  const Matrix& contrast() const { return contrast_; }
  const Vector& variance() const { return variance_; }

  // The training rows' values, with 0 for other points.
  Matrix gather(const Eigen::Ref<const Vector>& values) const;

  Matrix solve(Matrix values) const;  // K^-1 values among the neighbours, and 0 for the row itself

  // c' dK g and c' dK h, each lanes x the covariance's parameters. The scale's are left at 0.
  std::pair<Matrix, Matrix> contract(const Matrix& g, const Matrix& h);

 private:
  void gather_points(int f);
  simd::Lanes points(int f, int inputs) const;

  Context context_;
  Scene scene_;
  std::vector<std::pair<int, Rows>> pending_;
  Eigen::MatrixXi index_;
  std::vector<Matrix> points_, partners_;
  Factors factors_;
  Panels packed_;
  Matrix contrast_, sides_;
  Vector variance_;
};

// For each i below `count`, add(local, i) gives a lane. Then done(local, i of its first lane) reads
// each batch. Both run on threads, which get consecutive runs of i.
void for_locals(const Context& context, const Scene& scene, int count, bool noisy,
                Callback<Local&, int> add, Callback<Local&, int> done);

}  // namespace gpcv
