#include "draws.h"

#include <algorithm>
#include <cmath>

#include "core/algebra/dense.h"
#include "core/algebra/random.h"
#include "core/fitting/tails.h"

namespace gpcv {
namespace {

struct Source {
  int component, member;
  double weight;
};
using Sources = std::vector<Source>;

void add_sources(Sources& sources, int component, const std::vector<Member>& members) {
  for (int k = 0; k < length(members); ++k) sources.push_back({component, k, members[k].weight});
}

// The source of each draw: in turn if they weigh the same, and otherwise at random.
Rows deal(const Sources& sources, int count, int stream, Random& random) {
  std::vector<double> ends;
  bool equal = true;
  for (const auto& source : sources) {
    ends.push_back(source.weight + (ends.empty() ? 0 : ends.back()));
    equal = equal && source.weight == sources[0].weight;
  }
  Rows out(count);
  for (int j = 0; j < count; ++j) {
    out[j] = equal ? (j + 1 + stream) % length(sources)
                   : static_cast<int>(std::lower_bound(ends.begin(), ends.end() - 1,
                                                       random.uniform() * ends.back()) -
                                      ends.begin());
  }
  return out;
}

// Adds a member's gross errors to draws from its prior.
void add_gross_errors(Matrix& draws, const Member& member, Random& random) {
  const Tails::Shape tails = member.model->tails.at(member.theta);
  if (!(tails.extra > 0)) return;
  draws = draws.unaryExpr([&](double v) {
    return random.uniform() < tails.share ? v + std::sqrt(tails.extra) * random.normal() : v;
  });
}

// Fills each source's columns with draw(the source, those columns).
template <class Draw>
Matrix by_source(const Sources& sources, int rows, int count, int stream, Random& random,
                 Draw draw) {
  Matrix out = Matrix::Constant(rows, count, kNaN);
  const Rows source_of = deal(sources, count, stream, random);
  for (int source = 0; source < length(sources); ++source) {
    Rows columns;
    for (int j = 0; j < count; ++j) {
      if (source_of[j] == source) columns.push_back(j);
    }
    if (columns.empty()) continue;
    const Matrix draws = draw(sources[source], columns);
    for (int j = 0; j < length(columns); ++j) out.col(columns[j]) = draws.col(j);
  }
  return out;
}

Matrix standard_normals(int rows, int count, Random& random) {
  return Matrix::NullaryExpr(rows, count, [&] { return random.normal(); });
}

}  // namespace

Matrix correlated(const Context& context, const Matrix& correlation, const Vector& variance,
                  const Matrix& normals) {
  Cholesky cholesky(context);
  for (int power = -14; power < 0; power += 2) {
    const Vector jitter = std::pow(10, power) * variance.cwiseInverse().cwiseMax(1);
    if (!cholesky.factor(correlation, jitter)) continue;
    return (1 + jitter.array()).rsqrt().matrix().asDiagonal() * cholesky.times(normals);
  }
  throw FitError("the covariance of the new rows cannot be factorised");
}

Matrix simulate(const Context& context, const Mixture& mixture, int count, int seed, int stream,
                bool repeats, const Matrix& normals) {
  const Data& all = mixture.at(0).data;
  Random random(seed, stream);
  const Matrix apart =
      standard_normals(normals.size() > 0 ? 0 : length(measured_rows(all.y)), count, random);
  const auto draw = [&](const Source& source, const Rows& columns) {
    const Component& component = mixture[source.component];
    const Member& member = component.members[source.member];
    const Counted kept = counted(component.data);
    const Data given = component.data.subset(kept.rows);
    const Warp warp = member.warp();
    const Data training = repeats ? conditioning_data(context, given, member) : warp.apply(given);
    const auto solver = conditioned(context, training, member);
    const Matrix own = normals.size() > 0 ? take_rows(take_columns(normals, columns), kept.rows)
                                          : take_columns(apart, columns).topRows(training.rows());
    Matrix draws = repeats ? solver->simulate_repeats(own) : solver->simulate(own);
    if (!repeats) add_gross_errors(draws, member, random);
    return kept.spread(draws.unaryExpr([&](double v) { return warp.inverse(v); }));
  };
  Sources sources;
  for (int c = 0; c < length(mixture); ++c) add_sources(sources, c, mixture[c].members);
  return by_source(sources, all.rows(), count, stream, random, draw);
}

// Gross errors strike row by row. Other tails are doubt about the scale, which all rows share.
Matrix simulate_new(const Context& context, std::vector<Emulators>& components,
                    const std::vector<Targets>& targets, bool noisy, int count, int seed,
                    int stream, const Matrix& normals) {
  const int rows = static_cast<int>(targets.at(0).x.rows());
  Random random(seed, stream);
  const auto draw = [&](const Source& source, const Rows& columns) {
    Emulators& component = components[source.component];
    const Member& member = component.members()[source.member];
    const Joint joint = component.jointly(source.member, targets.at(source.component), noisy);
    const Tails::Shape tails = member.model->tails.at(member.theta);
    Matrix draws = correlated(context, joint.correlation, joint.variance,
                              normals.size() > 0 ? take_columns(normals, columns)
                                                 : standard_normals(rows, length(columns), random));
    for (int j = 0; j < draws.cols(); ++j) {
      for (int i = 0, k = 0; i < rows; ++i) {
        if (i == 0 || (noisy && tails.extra > 0)) k = random.uniform() < tails.share ? 1 : 0;
        draws(i, j) = joint.marginals.response(i, k, draws(i, j));
      }
    }
    return draws;
  };
  Sources sources;
  for (int c = 0; c < length(components); ++c) add_sources(sources, c, components[c].members());
  return by_source(sources, rows, count, stream, random, draw);
}

}  // namespace gpcv
