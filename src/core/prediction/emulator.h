// What a fitted model predicts at new rows.
#pragma once

#include "mixture.h"

namespace gpcv {

// One independent source of error in the last columns of some new rows, where those were predicted.
struct Doubt {
  Matrix loadings;       // rows x those columns: how far one sd of it moves each
  Matrix correlation{};  // between the rows; empty if they have none, or it is not needed

  Vector effect(const Member& member, int inputs) const;  // on the member's trend
};

// New rows for one component.
struct Targets {
  MatrixRef x;
  Vector noise;  // known variances in the response's units: NaN, or empty, where there are none
  std::vector<Doubt> doubts{};
};

// One member's predictions, and the correlation of their normal scores.
struct Joint {
  Predictive marginals;
  Matrix correlation;
  Vector variance;  // that the correlation is relative to, as a share of the output scale
};

class Emulator;

// One component's members, each conditioned on its rows when it is first needed. They are kept for
// later calls if it `keeps` them; otherwise only as many exist at a time as there are threads.
class Emulators {
 public:
  Emulators(const Context& context, const Data& data, std::vector<Member> members, bool keeps);

  const std::vector<Member>& members() const { return members_; }
  int inputs() const { return rows_.inputs(); }

  // Of new measurements if `noisy`, or else of the latent function. Weights are not normalised.
  // With `report`, each row of each member is one step of the monitor.
  Predictive predict(const Targets& targets, bool noisy, bool report = false);
  Joint jointly(int member, const Targets& targets, bool noisy);

 private:
  std::shared_ptr<Emulator> emulator(const Context& context, int member);

  Context context_;
  Data rows_;  // that count
  std::vector<Member> members_;
  std::vector<std::shared_ptr<Emulator>> kept_;
  bool keeps_;
};

}  // namespace gpcv
