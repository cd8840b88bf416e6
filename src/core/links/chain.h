// Outputs that lean on those before them. Each earlier output, or source, gives a later one's trend
// two columns, which are the last of its inputs:
//   its value, measured where it is known and predicted elsewhere;
//   the part of that value which is the source's own noise, or 0 where it is predicted.
// The error of a predicted value is carried along.
#pragma once

#include <climits>

#include "core/prediction/emulator.h"

namespace gpcv {

constexpr int kLinkColumns = 2;

// The same rows, with zeros in the columns of so many sources.
Data with_link_columns(Data data, int sources);

// A source's responses as a later output takes them: NaN where they are censored or missing. If the
// outputs are stacked, another's row takes the mean of those at the same inputs, provided that they
// are no more than `most`. `inputs` counts those that are no links.
Vector link_values(const Data& data, int inputs, int most = INT_MAX);

// New rows, with their link columns.
struct Linked {
  Matrix x;
  std::vector<Doubt> doubts;

  Targets targets(Vector noise = {}) const { return {x, std::move(noise), doubts}; }
};

// What is wanted of new rows.
struct Request {
  bool noisy;
  bool jointly = false;
  Matrix known{};  // rows x the first so many sources: their responses, or NaN
};

class Chain {
 public:
  // Emulators are kept as `keeps` says, or if they are small.
  Chain(const Context& context, const std::vector<Component>& sources, bool keeps);

  int size() const { return length(links_); }

  // The next output's rows, which are the sources' too, with their link columns filled in.
  Data filled(Data data);
  void add(const Data& rows, std::vector<Member> members);  // `rows` are from filled()

  // For the output that follows the first `count`. `x` has no link columns.
  Linked link(const MatrixRef& x, int count, const Request& request);
  Predictive predict(int output, const MatrixRef& x, const Vector& noise, const Request& request);

 private:
  struct Source {
    Emulators emulators;
    Vector values;       // at the training rows
    Matrix sample;       // of those rows
    double blur = kNaN;  // once it has been needed
  };
  double blur(int source);
  void extend(Linked& rows, int source, const Request& request, bool trained);

  Context context_;
  bool keeps_;
  std::vector<Source> links_;
};

// The component as a model of its own, whose sources are known wherever they were measured.
Component conditional(const Context& context, Component component);

}  // namespace gpcv
