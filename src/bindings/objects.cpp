#include "objects.h"

#include "core/links/chain.h"
#include "forms.h"

namespace gpcv {
namespace {

constexpr double kMostLevels = 1e8;
constexpr std::array<const char*, 5> kShapeFields{"warp_a", "warp_b", "warp_from", "warp_to",
                                                  "warp_power"};

// The covariance is saved as a diagonal and two factors, each with its rows under their
// parameters' names, so that it does not depend on the core's layout.
Uncertainty to_uncertainty(SEXP saved, const Model& model) {
  if (Rf_isNull(saved)) return {};
  Matrix all;
  for (const Block& block : model.layout.blocks()) {
    if (block.start >= model.spread()) continue;
    const Matrix rows = to_matrix(field(field(saved, "covariance"), block.name));
    if (all.size() == 0) all.resize(model.spread(), rows.cols());
    require(rows.rows() == block.size && rows.cols() == all.cols() && rows.cols() % 2 == 1);
    all.middleRows(block.start, block.size) = rows;
  }
  const auto rank = all.cols() / 2;
  return {{all.col(0), all.middleCols(1, rank), all.rightCols(rank)},
          get<double>(saved, "inflation"),
          Rf_asLogical(field(saved, "keeps_mean")) == TRUE};
}

Rcpp::RObject from_uncertainty(const Uncertainty& uncertainty, const Model& model) {
  const LowRank& covariance = uncertainty.covariance;
  if (covariance.size() == 0) return R_NilValue;
  Matrix all = covariance.diagonal;
  append_columns(all, covariance.left);
  append_columns(all, covariance.right);
  Fields rows;
  for (const Block& block : model.layout.blocks()) {
    if (block.start >= model.spread()) continue;
    rows.emplace_back(block.name, from_matrix(all.middleRows(block.start, block.size)));
  }
  return named_list({{"covariance", named_list(rows)},
                     {"inflation", Rcpp::wrap(uncertainty.inflation)},
                     {"keeps_mean", Rcpp::wrap(uncertainty.keeps_mean)}});
}

Member to_member(SEXP member, const Data& data) {
  const auto model = std::make_shared<const Model>(to_form(field(member, "form"), data));
  Vector theta = model->flatten(to_values(field(member, "values")));
  require(!theta.hasNaN() && model->response.at(theta).lower < model->response.at(theta).upper);
  return {model, std::move(theta), to_uncertainty(field(member, "uncertainty"), *model),
          get<double>(member, "weight")};
}

// One that follows so many outputs in a chain.
Component to_output(SEXP component, int sources) {
  Component out{with_link_columns(to_data(field(component, "data")), sources), {}, {}};
  out.spec = to_spec(field(component, "spec"), out.data);
  const auto convert = [&](SEXP member) { return to_member(member, out.data); };
  out.members = with_weight(to_each(field(component, "members"), convert));
  return out;
}

}  // namespace

Data to_data(SEXP data) {
  Data out{to_matrix(field(data, "x")), get<std::vector<bool>>(data, "factor"),
           to_vector(field(data, "y")), to_vector(field(data, "noise"))};
  require(out.rows() > 0 && out.x.rows() == out.rows() && out.x.cols() == out.inputs());
  require(out.x.allFinite() && !out.y.array().isInf().any());
  require(!out.known_noise() ||
          (length(out.noise) == out.rows() && !(out.noise.array() < 0).any()));
  out.low = to_vector(field(data, "low"));
  out.high = to_vector(field(data, "high"));
  out.whole = Rf_asLogical(field(data, "whole")) == TRUE;
  out.stacked = Rf_asLogical(field(data, "stacked")) == TRUE;
  out.batch = to_vector(field(data, "batch"));
  require(!out.has_batches() || (length(out.batch) == out.rows() && out.batch.allFinite()));
  require(out.low.size() == out.high.size() &&
          (out.low.size() == 0 || length(out.low) == out.rows()));
  for (int j = 0; j < out.inputs(); ++j) {
    const auto codes = out.x.col(j);
    require(!out.factor[j] || (codes.minCoeff() >= 0 && codes.maxCoeff() <= kMostLevels));
  }
  return out;
}

Component to_component(SEXP component) {
  SEXP sources = field(component, "sources");
  Component out = to_output(component, Rf_length(sources));
  if (Rf_isNull(sources)) return out;
  int place = 0;
  out.sources = to_each(sources, [&](SEXP source) {
    Component own = to_output(source, place++);
    require(own.data.rows() == out.data.rows() && own.members.empty() == out.members.empty());
    require(own.data.inputs() + kLinkColumns * (Rf_length(sources) - place + 1) ==
            out.data.inputs());
    return own;
  });
  return out;
}

Mixture to_mixture(SEXP components) {
  Mixture out = to_each(components, to_component);
  require(!out.empty());
  for (const Component& component : out) {
    const Vector& y = component.data.y;
    require(!component.members.empty() && y.size() == out[0].data.y.size());
    require((y.array().isNaN() == out[0].data.y.array().isNaN()).all());
  }
  return out;
}

std::vector<Fold> to_folds(SEXP plan, int rows) {
  const auto convert = [&](SEXP numbers) { return to_rows(numbers, rows); };
  const std::vector<Rows> test = to_each(field(plan, "test"), convert);
  SEXP given = field(plan, "train");
  const std::vector<Rows> train = Rf_isNull(given) ? std::vector<Rows>() : to_each(given, convert);
  require(!test.empty() && (train.empty() || train.size() == test.size()));
  std::vector<Fold> out(test.size());
  for (int f = 0; f < length(out); ++f) {
    out[f].test = test[f];
    if (train.empty()) continue;
    // A bootstrap repeats rows, which makes them no more measurements than they were.
    std::vector<bool> seen(rows);
    out[f].train.emplace();
    for (const int row : train[f]) {
      if (!seen[row]) out[f].train->push_back(row);
      seen[row] = true;
    }
  }
  return out;
}

Predictive to_predictive(SEXP predictive) {
  Predictive out{to_matrix(field(predictive, "location")), to_matrix(field(predictive, "scale")),
                 to_matrix(field(predictive, "weight")), to_warp(field(predictive, "warp"))};
  out.uniform = to_vector(field(predictive, "uniform"));
  out.low = to_vector(field(predictive, "low"));
  out.high = to_vector(field(predictive, "high"));
  out.blur = to_matrix(field(predictive, "blur"));
  require(out.members() > 0 && out.low.size() == out.high.size());
  for (const Vector* part : {&out.uniform, &out.low}) {
    require(part->size() == 0 || length(*part) == out.rows());
  }
  require(out.blur.size() == 0 ||
          (out.blur.rows() == out.rows() && out.blur.cols() == out.members()));
  for (int k = 0; out.warp.has_parameters() && k < length(out.shape); ++k) {
    out.shape[k] = to_matrix(field(predictive, kShapeFields[k]));
    require(out.shape[k].rows() == out.rows() && out.shape[k].cols() == out.members());
  }
  for (const Matrix* part : {&out.scale, &out.weight}) {
    require(part->rows() == out.rows() && part->cols() == out.members());
  }
  return out;
}

Rcpp::List from_member(const Member& member) {
  const Model& model = *member.model;
  Fields values;
  for (const Block& block : model.layout.blocks()) {
    values.emplace_back(block.name, from_vector(block.of(member.theta)));
  }
  return named_list({{"form", from_form(model.form)},
                     {"values", named_list(values)},
                     {"uncertainty", from_uncertainty(member.uncertainty, model)},
                     {"weight", Rcpp::wrap(member.weight)}});
}

Rcpp::List from_fit(const Fit& fit) {
  return named_list({{"members", from_each(fit.members, from_member)},
                     {"centre", Rcpp::wrap(fit.centre)},
                     {"scale", Rcpp::wrap(fit.scale)},
                     {"log_posterior", Rcpp::wrap(fit.log_posterior)},
                     {"thinned_to", Rcpp::wrap(length(fit.informative))},
                     {"rounding_step", Rcpp::wrap(fit.step)},
                     {"evaluations", Rcpp::wrap(fit.evaluations)},
                     {"parameters", Rcpp::wrap(fit.parameters)},
                     {"divergences", Rcpp::wrap(fit.divergences)},
                     {"converged", Rcpp::wrap(fit.converged)}});
}

Rcpp::List from_predictive(const Predictive& predictive) {
  Fields fields{{"location", from_matrix(predictive.location)},
                {"scale", from_matrix(predictive.scale)},
                {"weight", from_matrix(predictive.weight)},
                {"warp", from_warp(predictive.warp)}};
  for (int k = 0; predictive.warp.has_parameters() && k < length(predictive.shape); ++k) {
    fields.emplace_back(kShapeFields[k], from_matrix(predictive.shape[k]));
  }
  if (predictive.blur.size() > 0) fields.emplace_back("blur", from_matrix(predictive.blur));
  return named_list(fields);
}

}  // namespace gpcv
