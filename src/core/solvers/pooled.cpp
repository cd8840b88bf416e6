#include "pooled.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>

#include "core/model/settings.h"

namespace gpcv {
namespace {

constexpr int kLeastRows = 100;
constexpr double kMostShare = 0.75;  // of the rows that may be distinct

int count_of(const Rows& labels) { return *std::max_element(labels.begin(), labels.end()) + 1; }

// From 0, in the order in which they first appear.
template <class Labels>
Rows numbered(const Labels& labels) {
  std::map<typename Labels::value_type, int> numbers;
  Rows out(labels.size());
  for (int i = 0; i < length(out); ++i) {
    out[i] = numbers.emplace(labels[i], length(numbers)).first->second;
  }
  return out;
}

Matrix stacked(const Matrix& top, const Matrix& bottom) {
  Matrix out(top.rows() + bottom.rows(), top.cols());
  out << top, bottom;
  return out;
}

}  // namespace

Rows worth_pooling(const Data& data, const Model& model) {
  if (data.has_batches()) return numbered(data.batch);
  if (data.rows() < kLeastRows || (data.extra.size() > 0 && !data.has_intervals())) return {};
  if (data.known_noise() && !data.has_intervals()) {
    // A variance that the floor may raise would change its row's weight.
    const double least = 1e4 * kNoiseFloor * std::pow(standard_deviation(data.y), 2);
    if (model.response.shape.size > 0 || !(data.noise.array() > least).all()) return {};
  }
  Rows setting = same_inputs(data.x);
  const int count = count_of(setting);
  const bool needed = data.rows() > kMostExactRows && count <= kMostExactRows;
  return needed || count <= kMostShare * data.rows() ? setting : Rows();
}

Pooled::Pooled(const Data& data, Rows setting, Maker make)
    : given_(data), data_(data), setting_(std::move(setting)), make_(std::move(make)) {
  Rows example(count_of(setting_));
  for (int i = 0; i < data.rows(); ++i) example[setting_[i]] = i;
  means_ = data.subset(example);
  sizes_ = sums(Vector::Ones(data.rows()));
  if (reweighs()) {
    means_.noise = means_.batch = {};
    inner_ = make_(means_);
    return;
  }
  weight_ = data.known_noise() ? Vector(data.noise.cwiseInverse()) : Vector::Ones(data.rows());
  const Vector totals = sums(weight_);
  weight_.array() /= take_rows(totals, setting_).array();
  (data.known_noise() ? means_.noise : means_.repeats) =
      data.known_noise() ? totals.cwiseInverse() : totals;
  means_.y = means(data.y);
  inner_ = make_(means_);
}

Matrix Pooled::sums(const Matrix& columns) const {
  Matrix out = Matrix::Zero(means_.rows(), columns.cols());
  for (int c = 0; c < columns.cols(); ++c) {
    for (int i = 0; i < length(setting_); ++i) out(setting_[i], c) += columns(i, c);
  }
  return out;
}

Matrix Pooled::within(const Matrix& columns) const {
  return noise_.array().rsqrt().matrix().asDiagonal() *
         (columns - take_rows(means(columns), setting_));
}

bool Pooled::try_condition(const Model& model, const Vector& theta, bool derivatives) {
  model_ = &model;
  theta_ = theta;
  noise_ = model.noise.by_row(theta, data_).cwiseMax(kNoiseFloor * model.scale(theta));
  shared_ = model.noise.shared(theta, data_);
  noise_.array() -= shared_;
  if (reweighs()) weigh(model.noise.at(theta, data_, means_.x));
  return inner_->try_condition(model, theta, derivatives);
}

// Where rows have extra noise, their weights move with the parameters. A mean's noise is then a
// share of the `inferred` one, as its derivative says, and an extra that makes up the rest.
// What a batch shares is not averaged away.
void Pooled::weigh(const Vector& inferred) {
  const Vector pooled = Vector(sums(noise_.cwiseInverse())).cwiseInverse();
  weight_ = take_rows(pooled, setting_).cwiseQuotient(noise_);
  Vector squares = weight_.cwiseAbs2();
  if (data_.known_noise()) squares = data_.noise.array().isNaN().select(squares, 0);
  if (data_.has_batches()) {
    means_.extra = pooled.array() + shared_ - inferred.array();
  } else {
    const Vector share = sums(squares);
    means_.repeats = share.cwiseInverse();
    means_.extra = (pooled - share.cwiseProduct(inferred)).cwiseMax(0);
  }
  inner_->respond({means(data_.y), Vector::Ones(means_.rows()), {}, {}});
}

void Pooled::rescale(double factor) {
  model_->covariance.scale.of(theta_) *= factor;
  model_->noise.variance.of(theta_) *= factor;
  noise_ *= factor;
  inner_->rescale(factor);
}

void Pooled::respond(const Responses& responses) {
  data_.take(given_, responses.y, responses.slope);
  if (!reweighs()) inner_->respond({means(data_.y), Vector::Ones(means_.rows()), {}, {}});
}

Vector Pooled::shares() const {
  const Vector each = take_rows(Vector(inner_->shares()), setting_);
  if ((each.array() > 0).all())
    return Vector::Constant(data_.rows(), 1.0 * freedom() / data_.rows());
  return 1 - weight_.array() * (1 - each.array());
}

// A restricted likelihood has log |F' F| / 2, which is over the rows here and the settings there.
double Pooled::value(Objective objective) {
  if (std::isnan(trend_constant_)) {
    const Matrix f = Basis(model_->trend, means_, model_->trend.integrated).training();
    const Matrix gram = cross(f, sizes_.asDiagonal() * f) / means_.rows();
    trend_constant_ = lower_root(gram).diagonal().array().log().sum();
  }
  const Vector pooled = means(weight_.cwiseProduct(noise_));
  const double spread = noise_.array().log().sum() - pooled.array().log().sum() +
                        (data_.rows() - means_.rows()) * kLogTwoPi;
  return inner_->value(objective) + trend_constant_ - (within(data_.y).squaredNorm() + spread) / 2;
}

Adjoint Pooled::gradient(Objective objective) {
  Adjoint out = inner_->gradient(objective);
  const Eigen::ArrayXd z = within(data_.y);
  const Eigen::ArrayXd w = weight_;
  const Eigen::ArrayXd by_mean = w * take_rows(out.response_by_row, setting_).array();
  const Eigen::ArrayXd of_mean = w * take_rows(out.noise_by_row, setting_).array();
  if (data_.has_batches()) {  // only the shared part has a parameter
    out.noise_by_row = of_mean * (noise_.array() + shared_) / (w * noise_.array() + shared_);
  } else {
    out.noise_by_row = of_mean + (z.square() - 1 + w) / 2 - by_mean * z * noise_.array().sqrt();
  }
  out.response_by_row = by_mean - z * noise_.array().rsqrt();
  return out;
}

Matrix Pooled::information() {
  const Matrix slopes = model_->noise.slopes(theta_, data_);
  Matrix own = Matrix::Zero(data_.rows(), model_->spread());
  if (!data_.has_batches()) {
    own.rightCols(slopes.cols()) = Vector(within(data_.y) * std::sqrt(0.5)).asDiagonal() * slopes;
  }
  return stacked(inner_->information(), own);
}

Matrix Pooled::whiten(const Matrix& columns) {
  return stacked(inner_->whiten(means(columns)), within(columns));
}

// From each setting given the others to each row given the others, by the precision's diagonal.
Moments Pooled::each_row(const Moments& settings, const Matrix& responses) const {
  const Matrix centres = means(responses);
  Moments out{responses, Vector(data_.rows())};
  for (int i = 0; i < data_.rows(); ++i) {
    const int g = setting_[i];
    const double w = weight_[i];
    const double spread = settings.variance[g] + w * noise_[i];
    const double between = std::isfinite(spread) ? w / spread : 0;
    const double precision = (1 - w) / noise_[i] + w * between;
    out.mean.row(i) -= (responses.row(i) - centres.row(g)) / (noise_[i] * precision);
    if (between > 0)
      out.mean.row(i) -= (centres.row(g) - settings.mean.row(g)) * (between / precision);
    out.variance[i] = precision > 0 ? std::max(1 / precision - noise_[i], 0.0) : kNaN;
  }
  return out;
}

Loo Pooled::loo() {
  const Loo each = inner_->loo();
  const Vector pooled = means(weight_.cwiseProduct(noise_));
  const Moments rows = each_row({means(data_.y) - each.residual, each.variance - pooled}, data_.y);
  const auto undefined = rows.variance.array().isNaN();
  return {undefined.select(0, data_.y - rows.mean),
          undefined.select(kInfinity, rows.variance + noise_)};
}

// Each fold has all of a setting's rows or none, and so has those that stay.
Moments Pooled::whole_settings(const std::vector<Held>& folds, int places,
                               const Matrix& responses) {
  std::vector<Held> own(folds.size());
  for (int f = 0; f < length(folds); ++f) {
    std::map<int, int> position;
    for (int i = 0; i < length(folds[f].rows); ++i) {
      const int g = setting_[folds[f].rows[i]];
      if (!position.emplace(g, length(position)).second) continue;
      own[f].rows.push_back(g);
      own[f].staying += i >= length(folds[f].rows) - folds[f].staying ? 1 : 0;
    }
    for (const auto [i, place] : folds[f].places) {
      own[f].places.push_back({position[setting_[folds[f].rows[i]]], place});
    }
  }
  return inner_->held_out(own, places, means(responses));
}

Moments Pooled::held_out(const std::vector<Held>& folds, int places, const Matrix& responses) {
  const auto is_single = [](const Held& fold) {
    return fold.rows.size() <= 1 && fold.staying == 0;
  };
  if (std::all_of(folds.begin(), folds.end(), is_single)) {
    std::vector<Held> each(means_.rows());
    for (int g = 0; g < length(each); ++g) each[g] = {{g}, 0, {{0, g}}};
    const Moments rows =
        each_row(inner_->held_out(each, length(each), means(responses)), responses);
    Moments out{Matrix::Constant(places, responses.cols(), kNaN), Vector::Constant(places, kNaN)};
    for (const Held& fold : folds) {
      for (const auto [i, place] : fold.places) {
        out.mean.row(place) = rows.mean.row(fold.rows[i]);
        out.variance[place] = rows.variance[fold.rows[i]];
      }
    }
    return out;
  }
  // A setting that the folds split becomes several.
  std::vector<std::int64_t> label(setting_.begin(), setting_.end());
  std::int64_t next = means_.rows();
  for (const Held& fold : folds) {
    std::map<std::pair<std::int64_t, bool>, std::int64_t> renamed;
    for (int i = 0; i < length(fold.rows); ++i) {
      const bool stays = i >= length(fold.rows) - fold.staying;
      label[fold.rows[i]] = renamed.try_emplace({label[fold.rows[i]], stays}, next++).first->second;
    }
  }
  Rows finer = numbered(label);
  if (count_of(finer) == means_.rows()) return whole_settings(folds, places, responses);
  Pooled split(data_, std::move(finer), make_);
  split.condition(*model_, theta_, false);
  return split.whole_settings(folds, places, responses);
}

// The normals are turned so that one of them draws each setting's mean.
Matrix Pooled::draw(const Matrix& normals, Matrix (Solver::*of_means)(const Matrix&)) {
  const Vector root = weight_.cwiseSqrt();
  const Matrix joint = sums(root.asDiagonal() * normals);
  const Matrix rest = normals - root.asDiagonal() * take_rows(joint, setting_);
  return take_rows(((*inner_).*of_means)(joint), setting_) + noise_.cwiseSqrt().asDiagonal() * rest;
}

}  // namespace gpcv
