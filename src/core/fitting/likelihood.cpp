#include "likelihood.h"

#include <climits>
#include <cmath>

#include "tails.h"

namespace gpcv {

double log_likelihood(const Context& context, const Data& counted_rows, const Member& member) {
  const Data training = conditioning_data(context, counted_rows, member);
  const Model& model = *member.model;
  Method method = method_for(model, training);
  method.terms = INT_MAX;
  const auto solver = make_solver(context, training, model, method);
  solver->condition(model, member.theta, false);
  const Warp warp = member.warp();
  const Vector log_slopes =
      counted_rows.y.unaryExpr([&](double y) { return std::log(warp.slope(y)); });
  const Vector shares = solver->shares();
  return solver->value(Objective::marginal) +
         (shares.array() > 0).select(shares.cwiseProduct(log_slopes), 0).sum();
}

}  // namespace gpcv
