#include "chain.h"

#include <cmath>

namespace gpcv {
namespace {

constexpr int kFewRows = 2000;
constexpr int kSampledRows = 50;
constexpr int kTellingRows = 10;
constexpr int kDoubts = 3;  // of each source: its signal, its blur and its noise

// How much wider the response's distribution is than the member's on its own warped scale.
Vector stretch_of(const Predictive& latent, const std::vector<Member>& members, int member,
                  const Vector& variance) {
  int first = 0;
  for (int k = 0; k < member; ++k) first += members[k].model->tails.normals();
  const int count = members[member].model->tails.normals();
  const auto weight = latent.weight.middleCols(first, count).array();
  const Vector own =
      (weight * latent.scale.middleCols(first, count).array().square()).rowwise().sum() /
      weight.rowwise().sum();
  return variance.cwiseQuotient(own.cwiseMax(1e-300)).cwiseSqrt();
}

void append_loadings(Doubt& doubt, const Vector& value, const Vector& noise) {
  append_columns(doubt.loadings, value);
  append_columns(doubt.loadings, noise);
}

// A known source also says how the unknown ones before it erred. `inherited` has a column for each
// doubt, with its effect on the source; `residual` is 0 and `variance` infinite where that is not
// known. This is Potter's square-root form of the Kalman update, row by row.
void learn_from(const Vector& residual, const Vector& variance, const Matrix& inherited,
                Linked& rows) {
  if (rows.doubts.empty()) return;
  const Vector explained = inherited.rowwise().squaredNorm();
  const Vector total = variance.cwiseMax(explained).cwiseMax(1e-300);
  const auto columns = rows.doubts[0].loadings.cols();
  Matrix gain = Matrix::Zero(length(residual), columns);
  for (int d = 0; d < length(rows.doubts); ++d) {
    gain += inherited.col(d).cwiseQuotient(total).asDiagonal() * rows.doubts[d].loadings;
  }
  rows.x.rightCols(columns) += residual.asDiagonal() * gain;
  const Vector damping = 1 / (1 + (1 - explained.array() / total.array()).sqrt());
  for (int d = 0; d < length(rows.doubts); ++d) {
    rows.doubts[d].loadings -= inherited.col(d).cwiseProduct(damping).asDiagonal() * gain;
  }
}

}  // namespace

Data with_link_columns(Data data, int sources) {
  append_columns(data.x, Matrix::Zero(data.rows(), Eigen::Index{kLinkColumns} * sources));
  data.factor.resize(data.x.cols(), false);
  return data;
}

Vector link_values(const Data& data, int inputs, int most) {
  Vector out = data.y;
  for (int i = 0; i < data.rows(); ++i) out[i] = data.is_interval(i) ? kNaN : out[i];
  if (!data.stacked) return out;
  const Rows setting = same_inputs(data.x.leftCols(inputs));
  Matrix totals = Matrix::Zero(data.rows(), 2);
  for (const int i : measured_rows(out)) totals.row(setting[i]) += Eigen::RowVector2d(out[i], 1);
  for (int i = 0; i < data.rows(); ++i) {
    if (std::isnan(data.y[i]) && totals(setting[i], 1) <= most)
      out[i] = totals(setting[i], 0) / totals(setting[i], 1);
  }
  return out;
}

Chain::Chain(const Context& context, const std::vector<Component>& sources, bool keeps)
    : context_(context), keeps_(keeps) {
  for (const Component& source : sources) add(filled(source.data), source.members);
}

void Chain::add(const Data& rows, std::vector<Member> members) {
  const bool keeps = keeps_ || length(measured_rows(rows.y)) <= kFewRows;
  // Among replicates, there is no telling which rows were one run.
  Vector values = link_values(rows, rows.inputs() - kLinkColumns * size(), 1);
  Matrix sample = take_rows(rows.x, evenly(measured(rows.y, sorted_order(rows.y)), kSampledRows));
  links_.push_back(
      {{context_, rows, std::move(members), keeps}, std::move(values), std::move(sample)});
}

Data Chain::filled(Data data) {
  const Rows rows = measured_rows(data.y);
  if (size() == 0 || rows.empty()) return data;
  Linked own{take_rows(data.x, rows).leftCols(data.inputs() - kLinkColumns * size()), {}};
  Request request{true, false, Matrix(length(rows), 0)};
  for (int k = 0; k < size(); ++k) {
    // Few rows that have both cannot show whether the noise is shared, and would pass it on.
    Vector known = take_rows(links_[k].values, rows);
    const int both = length(measured_rows(known));
    if (both < kTellingRows && 2 * both <= length(rows)) known.setConstant(kNaN);
    append_columns(request.known, known);
    extend(own, k, request, true);
  }
  for (int i = 0; i < length(rows); ++i) data.x.row(rows[i]) = own.x.row(i);
  return data;
}

// Among its own rows a source cannot quite tell its signal from its noise. This is the latent
// variance that is usual there, with the row's own response left out as far as it has noise.
double Chain::blur(int source) {
  Source& own = links_[source];
  if (!std::isnan(own.blur)) return own.blur;
  const auto variance = [&](bool noisy) {
    return linear_moments(context_, own.emulators.predict({own.sample, {}}, noisy)).col(1).mean();
  };
  const double latent = variance(false);
  const double leverage = latent / std::max(variance(true) - latent, 2 * latent);
  return own.blur = latent > 0 ? latent / (1 - leverage) : 0;
}

// A source's error is what it inherits from those before it, a latent error of its own, and its
// noise. Later outputs have met the blur in their training, where it passed for noise, so only the
// rest of the latent error counts as signal. A known value is split between the two, unless the
// source was `trained` on it and has done that already.
void Chain::extend(Linked& rows, int source, const Request& request, bool trained) {
  Emulators& emulators = links_[source].emulators;
  const int lead = heaviest(emulators.members());
  const Member& member = emulators.members()[lead];
  const Predictive smooth = emulators.predict(rows.targets(), false);
  const Vector latent = linear_moments(context_, smooth).col(1);
  const Matrix whole = linear_moments(context_, emulators.predict(rows.targets(), true));
  const Vector none = Vector::Zero(length(latent));
  Vector value = source < request.known.cols() ? Vector(request.known.col(source)) : none * kNaN;
  if (member.warp().link == Link::log) value = value.array().log();
  const auto unknown = value.array().isNaN().eval();

  const Vector stretch = stretch_of(smooth, emulators.members(), lead, latent);
  Matrix inherited(length(latent), 0);
  for (const Doubt& doubt : rows.doubts) {
    append_columns(inherited, doubt.effect(member, emulators.inputs()).cwiseProduct(stretch));
  }
  const Vector own = latent - inherited.rowwise().squaredNorm();
  const auto root = [](const Vector& variance) { return Vector(variance.cwiseMax(0).cwiseSqrt()); };
  const Vector blurred = own.cwiseMax(0).cwiseMin(blur(source));
  const Vector signal = latent - blurred;
  const Vector share = trained ? none : Vector(signal.cwiseQuotient(whole.col(1).cwiseMax(1e-300)));
  const Matrix among =
      request.jointly ? emulators.jointly(lead, {rows.x, {}}, false).correlation : Matrix();
  const Vector residual = unknown.select(0, value - whole.col(0));
  learn_from(residual, unknown.select(kInfinity, whole.col(1)), inherited, rows);
  for (int d = 0; d < length(rows.doubts); ++d) {
    append_loadings(rows.doubts[d], unknown.select(inherited.col(d), 0), none);
  }
  const auto add_doubt = [&](const Vector& in_value, const Vector& in_noise,
                             const Matrix& correlation) {
    const Matrix before = Matrix::Zero(length(latent), Eigen::Index{kLinkColumns} * source);
    append_loadings(rows.doubts.emplace_back(Doubt{before, correlation}), in_value, in_noise);
  };
  add_doubt(unknown.select(root(own - blurred), 0),
            unknown.select(0, root(signal - signal.cwiseProduct(share))), among);
  const Vector blur_sd = unknown.select(root(blurred), 0);
  add_doubt(blur_sd, blur_sd, among);
  const Vector noise_sd = unknown.select(root(whole.col(1) - latent), 0);
  add_doubt(noise_sd, noise_sd, {});

  append_columns(rows.x, Vector(unknown.select(whole.col(0), value)));
  append_columns(rows.x, Vector(residual - residual.cwiseProduct(share)));
}

Linked Chain::link(const MatrixRef& x, int count, const Request& request) {
  Linked out{x, {}};
  for (int k = 0; k < count; ++k) extend(out, k, request, false);
  // The sources' noise is needed until here, to weigh the values that are known.
  for (int k = request.noisy ? 0 : count; k > 0; --k) {
    out.doubts.erase(out.doubts.begin() + std::ptrdiff_t{kDoubts} * k - 1);
  }
  return out;
}

Predictive Chain::predict(int output, const MatrixRef& x, const Vector& noise,
                          const Request& request) {
  const Linked rows = link(x, output, request);
  Predictive out = links_.at(output).emulators.predict(rows.targets(noise), request.noisy);
  out.normalise();
  return out;
}

Component conditional(const Context& context, Component component) {
  component.data = Chain(context, component.sources, false).filled(std::move(component.data));
  component.sources.clear();
  if (component.members.empty()) return component;
  const std::vector<Column>& trend = component.members[0].model->form.trend;
  component.spec.trend = trend;
  for (Spec& own : component.spec.recipe) own.trend = trend;
  return component;
}

}  // namespace gpcv
