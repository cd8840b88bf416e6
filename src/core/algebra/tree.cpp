#include "tree.h"

namespace gpcv {

Rows renumbered(Rows labels) {
  Rows number(labels.size(), -1);
  int count = 0;
  for (int& label : labels) {
    if (number[label] < 0) number[label] = count++;
    label = number[label];
  }
  return labels;
}

Tree::Tree(const Matrix& points)
    : order(first_rows(static_cast<int>(points.cols()))),
      parent(order.size()),
      link(Vector::Constant(points.cols(), kInfinity)) {
  const Matrix by_input = points.transpose();
  Matrix rest = by_input;  // row i is that of order[i]
  for (int done = 1, n = length(order); done < n; ++done) {
    const int last = order[done - 1];
    Vector gaps = Vector::Zero(n - done);
    for (int j = 0; j < rest.cols(); ++j) {
      gaps.array() =
          gaps.array().max((rest.col(j).tail(n - done).array() - by_input(last, j)).abs());
    }
    int next = done;
    for (int i = done; i < n; ++i) {
      if (gaps[i - done] < link[i]) {
        link[i] = gaps[i - done];
        parent[order[i]] = last;
      }
      if (link[i] < link[next]) next = i;
    }
    std::swap(order[done], order[next]);
    std::swap(link[done], link[next]);
    rest.row(done).swap(rest.row(next));
  }
}

Rows Tree::clusters(double step) const {
  Rows label(order.size());
  for (int i = 0; i < length(order); ++i) {
    label[order[i]] = link[i] <= step ? label[parent[order[i]]] : i;
  }
  return renumbered(label);
}

}  // namespace gpcv
