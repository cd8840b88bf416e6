// Nearest neighbours, from a k-d tree that also ranks its points from coarse to fine. A search can
// keep to the points before a rank, and knows that the levels of a factor are all equally far
// apart.
#pragma once

#include <climits>

#include "matrix.h"

namespace gpcv {

class Neighbours {
 public:
  // `cap` is each coordinate's greatest squared gap, or 0 for none. The result does not depend on
  // the order of the rows, unless they have the same point and `tie`.
  Neighbours(const Matrix& points, const Vector& cap, const Vector& tie);

  const Rows& order() const { return row_; }  // in which near rows are close together

  // The rows before any rank are spread evenly among them all.
  int rank(int row) const { return rank_[place_[row]]; }

  struct Query {
    int count;
    int before = INT_MAX;            // the rank
    double beyond = -1;              // a squared distance that they must exceed
    double within = kInfinity;       // and one that they must stay under
    const Rows* excluded = nullptr;  // sorted
  };

  // One thread's searches. In many dimensions, a search settles for the nearest of the points that
  // it has seen after some dozens for each one wanted.
  class Search {
   public:
    explicit Search(const Neighbours& tree) : tree_(tree) {}

    // Appends the rows to `out`, and returns the squared distance of the furthest.
    double find(const Vector& point, const Query& query, Rows& out);

   private:
    using Entry = std::pair<double, int>;
    double bound(int node, const Vector& point) const;
    int scan(int leaf, const Vector& point, const Query& query);
    void keep_nearest(int count);

    const Neighbours& tree_;
    std::vector<Entry> pending_, found_;
    double reach_ = 0;
  };

 private:
  static constexpr int kLeaf = 16;
  int start(int leaf) const;
  void split(const Matrix& points, int node, int first_leaf, int count);
  void rank_places();

  Vector cap_;
  int leaves_ = 1;
  Rows row_, place_, rank_;  // the last by place
  Rows earliest_;            // rank, in each node; node k has the children 2 k and 2 k + 1
  Matrix boxes_;             // a column for each node: its least coordinates, and its greatest
  Matrix blocks_;            // kLeaf x coordinates for each leaf, side by side
};

}  // namespace gpcv
