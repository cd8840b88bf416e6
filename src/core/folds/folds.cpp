#include "folds.h"

#include <algorithm>

#include "core/algebra/random.h"

namespace gpcv {

Rows Fold::training_rows(int n) const {
  if (train) return *train;
  std::vector<bool> held(n);
  for (const int i : test) held[i] = true;
  Rows rest;
  rest.reserve(n);
  for (int i = 0; i < n; ++i) {
    if (!held[i]) rest.push_back(i);
  }
  return rest;
}

Rows test_rows(const std::vector<Fold>& folds) {
  Rows rows;
  for (const Fold& fold : folds) rows.insert(rows.end(), fold.test.begin(), fold.test.end());
  return rows;
}

Rows fold_offsets(const std::vector<Fold>& folds) {
  Rows offsets{0};
  for (const Fold& fold : folds) offsets.push_back(offsets.back() + length(fold.test));
  return offsets;
}

// Groups are dealt out stratum by stratum, largest first, each to the fold that has least of
// that stratum and then least in all.
Rows assign_folds(const Rows& group, const Rows& stratum, int k, int seed, int repeat) {
  const int groups = *std::max_element(group.begin(), group.end()) + 1;
  Rows size(groups);
  Rows kind(groups);
  for (int i = 0; i < length(group); ++i) {
    if (size[group[i]]++ == 0) kind[group[i]] = stratum[i];
  }
  Rows order = first_rows(groups);
  Random(seed, repeat).shuffle(order);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
    return std::pair(kind[a], size[b]) < std::pair(kind[b], size[a]);
  });

  std::vector<std::pair<int, int>> load(k);  // rows of the current stratum, and of all
  Rows fold_of(groups);
  for (int i = 0; i < groups; ++i) {
    const int g = order[i];
    if (i > 0 && kind[g] != kind[order[i - 1]]) {
      for (auto& fold : load) fold.first = 0;
    }
    const auto lightest = std::min_element(load.begin(), load.end());
    lightest->first += size[g];
    lightest->second += size[g];
    fold_of[g] = static_cast<int>(lightest - load.begin());
  }
  Rows fold(group.size());
  for (int i = 0; i < length(group); ++i) fold[i] = fold_of[group[i]];
  return fold;
}

}  // namespace gpcv
