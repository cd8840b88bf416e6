// Whether errors agree with those nearby: along an input, in space, or in the order of the runs.
#pragma once

#include "core/model/data.h"

namespace gpcv {

struct Pattern {
  double score = kNaN;  // the largest normal score, over every direction and width
  double share = 0;     // of the variance of z that it explains, beyond chance
  int along = -1;       // an input; then the order of the runs; then space
};

// What to look along, besides each input.
struct Directions {
  Vector order;  // of the runs, or empty
  Rows space;    // the inputs that make it up, or none
};

class PatternSearch {
 public:
  PatternSearch(const Data& data, const Directions& directions);
  Pattern strongest(const Vector& standardised) const;
  Pattern drift(const Vector& standardised) const;  // a steady one, along the order of the runs

 private:
  // Rows fall in cells. Unless those are levels, each pair of cells makes one of the next width.
  struct Cells {
    int along;
    Rows cell;
    Vector rows;
    bool nested, in_line;
  };
  void add(int along, Rows cell, int count, bool nested, bool in_line);

  std::vector<Cells> all_;
  int inputs_;
  Vector turn_;  // of each run, centred and of length 1; or empty
};

}  // namespace gpcv
