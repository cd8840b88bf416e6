#include "forms.h"

#include <climits>
#include <tuple>

namespace gpcv {
namespace {

using Names = std::vector<const char*>;

// In the order of each enum.
Names link_names() { return {"identity", "log", "asinh", "bounded", "sign"}; }
Names map_names() { return {"scale", "circle", "sphere", "linear"}; }

Names profile_names() {
  Names names;
  names.reserve(kProfiles.size());
  for (const ProfileFacts& profile : kProfiles) names.push_back(profile.name);
  return names;
}

template <class Enum>
Enum to_enum(SEXP list, const char* name, const Names& names) {
  return static_cast<Enum>(to_choice(field(list, name), names));
}

// An option that is absent is off.
bool is_on(SEXP list, const char* name) {
  return !Rf_isNull(field(list, name)) && get<bool>(list, name);
}

int to_neighbours(SEXP owner) {
  SEXP count = field(owner, "neighbours");
  return Rf_isNull(count) ? 0 : to_count(count, 1, 500);
}

int to_rank(SEXP owner) {
  SEXP count = field(owner, "rank");
  return Rf_isNull(count) ? 0 : to_count(count, 0, 100);
}

Factor to_factor(SEXP factor, int inputs) {
  Factor out{to_enum<Profile>(factor, "profile", profile_names()),
             to_enum<Map>(factor, "map", map_names()), to_rows(field(factor, "inputs"), inputs),
             is_on(factor, "optional"), to_rank(factor)};
  require(out.rank == 0 || out.map == Map::scale);
  const int count = length(out.inputs);
  require(out.map == Map::circle ? count == 1 : out.map == Map::sphere ? count == 2 : count > 0);
  return out;
}

Place to_place(SEXP owner, int inputs) {
  if (Rf_isNull(field(owner, "place"))) return {};
  const Rows both = to_rows(field(owner, "place"), inputs);
  require(both.size() == 2 && both[0] != both[1]);
  return {both[0], both[1], is_on(owner, "globe")};
}

// A kernel is a name, or has `terms` beside it. `inputs` is absent if it is all of them.
std::shared_ptr<const Kernel> to_kernel(SEXP name, SEXP owner, const Data& data) {
  SEXP terms = field(owner, "terms");
  SEXP count = field(owner, "inputs");
  const int inputs = Rf_isNull(count) ? data.inputs() : to_count(count, 1, data.inputs());
  const auto to_term = [&](SEXP term) {
    return to_each(term, [&](SEXP factor) { return to_factor(factor, inputs); });
  };
  const Place place = to_place(owner, inputs);
  const auto text = Rcpp::as<std::string>(name);
  Kernel out = Rf_isNull(terms) ? Kernel::by_name(text, inputs, place).with_rank(to_rank(owner))
                                : Kernel{text, to_each(terms, to_term), inputs, false, place};
  require(inputs > 0 && !out.terms.empty());
  for (const auto& term : out.terms) require(!term.empty() && length(term) <= simd::kMostFactors);
  return std::make_shared<const Kernel>(std::move(out));
}

Rcpp::List from_term(const std::vector<Factor>& term) {
  return from_each(term, [](const Factor& factor) {
    return named_list({{"profile", Rcpp::wrap(facts(factor.profile).name)},
                       {"map", Rcpp::wrap(map_names()[static_cast<int>(factor.map)])},
                       {"inputs", from_rows(factor.inputs)},
                       {"optional", Rcpp::wrap(factor.optional)},
                       {"rank", Rcpp::wrap(factor.rank)}});
  });
}

// A row for each column: its input, and its level or 0.
std::vector<Column> to_trend(SEXP trend, const Data& data) {
  const Matrix table = to_matrix(trend);
  require(table.rows() == 0 || (table.cols() == 2 && table.allFinite() && table.minCoeff() >= 0));
  std::vector<Column> out;
  for (int k = 0; k < table.rows(); ++k) {
    require(table(k, 0) >= 1 && table(k, 0) <= data.inputs() && table(k, 1) < INT_MAX);
    out.push_back({static_cast<int>(table(k, 0)) - 1, static_cast<int>(table(k, 1))});
  }
  return out;
}

template <class Pair>
Rcpp::NumericVector from_pairs(const std::vector<Pair>& pairs) {
  Matrix table(length(pairs), 2);
  for (int k = 0; k < table.rows(); ++k) {
    const auto [input, second] = pairs[k];
    table.row(k) << input + 1, second;
  }
  return from_matrix(table);
}

// The same layout, with an order or a level in the second column.
std::vector<NoiseTerm> to_noise_terms(SEXP owner, const Data& data, const Kernel& kernel) {
  std::vector<NoiseTerm> out;
  for (const Column& column : to_trend(field(owner, "noise_terms"), data)) {
    require(column.input < kernel.inputs && column.level > 0);
    out.push_back({column.input, column.level});
  }
  return out;
}

Sampling to_sampling(SEXP spec) {
  const auto count = [&](const char* name, int least, int most) {
    return to_count(field(spec, name), least, most);
  };
  return {count("warmup_steps", 0, 1000000), count("num_samples", 1, 1000000),
          count("thinning", 1, 1000000),     count("max_tree_depth", 1, 15),
          count("chains", 1, 256),           count("seed", -INT_MAX, INT_MAX)};
}

}  // namespace

Values to_values(SEXP list) {
  const std::vector<Vector> values = to_each(list, to_vector);
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  Values out;
  for (int i = 0; i < Rf_length(names); ++i) out[CHAR(STRING_ELT(names, i))] = values[i];
  return out;
}

Warp to_warp(SEXP warp) {
  Warp out = Warp::of(to_enum<Link>(warp, "link", link_names()));
  out.whole = out.whole || is_on(warp, "whole");
  const Vector bounds = to_vector(field(warp, "bounds"));
  const Vector shape = to_vector(field(warp, "shape"));
  if (bounds.size() == 2) std::tie(out.lower, out.upper) = std::pair(bounds[0], bounds[1]);
  if (shape.size() == 2) std::tie(out.a, out.b) = std::pair(shape[0], shape[1]);
  const Vector range = to_vector(field(warp, "range"));
  if (range.size() == 2) std::tie(out.from, out.to) = std::pair(range[0], range[1]);
  out.power = to_vector(field(warp, "power")).sum();
  require(out.lower < out.upper && out.from <= out.to);
  return out;
}

Rcpp::List from_warp(const Warp& warp) {
  Fields fields{{"link", Rcpp::wrap(link_names()[static_cast<int>(warp.link)])}};
  if (std::isfinite(warp.lower) || std::isfinite(warp.upper)) {
    fields.emplace_back("bounds", from_vector(Eigen::Vector2d(warp.lower, warp.upper)));
  }
  if (warp.whole) fields.emplace_back("whole", Rcpp::wrap(true));
  return named_list(fields);
}

Form to_form(SEXP form, const Data& data) {
  const auto kernel = to_kernel(field(form, "kernel"), form, data);
  const Warp warp = to_warp(field(form, "warp"));
  Form out{kernel,
           is_on(form, "warped_inputs"),
           to_trend(field(form, "trend"), data),
           get<bool>(form, "integrated_trend"),
           get<bool>(form, "inferred_noise"),
           warp.link,
           warp.whole,
           to_noise_terms(form, data, *kernel),
           is_on(form, "tails"),
           to_neighbours(form)};
  require(out.inferred_noise || out.noise_terms.empty());
  return out;
}

Rcpp::List from_form(const Form& form) {
  Warp warp{form.link};
  warp.whole = form.whole;
  Fields fields{{"kernel", Rcpp::wrap(Rcpp::String(form.kernel->name, CE_UTF8))},
                {"inputs", Rcpp::wrap(form.kernel->inputs)},
                {"integrated_trend", Rcpp::wrap(form.integrated_trend)},
                {"inferred_noise", Rcpp::wrap(form.inferred_noise)},
                {"warp", from_warp(warp)}};
  if (!form.kernel->named) fields.emplace_back("terms", from_each(form.kernel->terms, from_term));
  if (const int rank = form.kernel->terms[0][0].rank; form.kernel->named && rank > 0) {
    fields.emplace_back("rank", Rcpp::wrap(rank));
  }
  if (const Place& place = form.kernel->place; place.east >= 0) {
    fields.emplace_back("place", from_rows({place.east, place.north}));
    fields.emplace_back("globe", Rcpp::wrap(place.globe));
  }
  if (!form.trend.empty()) fields.emplace_back("trend", from_pairs(form.trend));
  if (!form.noise_terms.empty()) fields.emplace_back("noise_terms", from_pairs(form.noise_terms));
  if (form.tails) fields.emplace_back("tails", Rcpp::wrap(true));
  if (form.neighbours > 0) fields.emplace_back("neighbours", Rcpp::wrap(form.neighbours));
  if (form.warped_inputs) fields.emplace_back("warped_inputs", Rcpp::wrap(true));
  return named_list(fields);
}

Spec to_spec(SEXP spec, const Data& data) {
  Spec out;
  if (!Rf_isNull(field(spec, "recipe"))) {
    out.recipe = to_each(field(spec, "recipe"), [&](SEXP own) { return to_spec(own, data); });
    require(!out.recipe.empty());
    for (Spec& own : out.recipe) own.tails = own.warp.link != Link::sign;
    return out;
  }
  if (!Rf_isNull(field(spec, "chains"))) {
    out.kernels = {to_kernel(Rcpp::CharacterVector::create("matern52"), spec, data)};
    out.sampling = to_sampling(spec);
    return out;
  }
  out.kernels =
      to_each(field(spec, "kernels"), [&](SEXP name) { return to_kernel(name, spec, data); });
  require(!out.kernels.empty());
  out.sharing.all = !get<bool>(spec, "ard");
  out.zero_mean = is_on(spec, "zero_mean");
  out.trend = to_trend(field(spec, "trend"), data);
  const int input =
      to_choice(field(spec, "input_transform"), {"normalize", "standardize", "none", "warp"});
  out.warped_inputs = input == 3;
  out.input = static_cast<InputTransform>(input % 3);
  out.standardize = is_on(spec, "standardize");
  out.warp = to_warp(field(spec, "warp"));
  out.noise_terms = to_noise_terms(spec, data, *out.kernels[0]);
  out.robust = is_on(spec, "robust");
  require(out.noise_terms.empty() || !data.known_noise());
  out.prior = to_enum<Prior>(spec, "prior", {"default", "botorch", "none"});
  out.objective = to_enum<Objective>(spec, "objective", {"mll", "loo"});
  out.thins = out.prior != Prior::botorch;
  out.given = to_values(field(spec, "given"));
  out.max_iterations = to_count(field(field(spec, "control"), "max_iterations"), 1);
  out.tolerance = to_vector(field(field(spec, "control"), "tolerance")).sum();
  out.neighbours = to_neighbours(spec);
  return out;
}

}  // namespace gpcv
