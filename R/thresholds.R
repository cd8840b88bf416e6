# The verdict's constants, each with how it was set. inst/bench/verdicts.R measures their effect.

# Promised in the help: the chance that a right model gets any finding, or that clean data get a
# suspect. The first is shared equally among the tests and the outputs.
false_alarm_rate <- 0.05
tested_findings <- c(
  "over_confident",
  "under_confident",
  "biased",
  "heavy_tails",
  "uneven_spread",
  "missed_pattern"
)

# The fewest rows for which the kurtosis test is defined.
least_tested_rows <- 5

# The most that are set against the reference, whose draws would otherwise fill the memory.
most_tested_rows <- 50000

# The sizes below which a fault would not matter. By judgement: an sd(z) of 1.25 takes a 95%
# interval down to 88%, and the others are about as mild.
least_sizes <- list(
  sd = 1.25,
  rms = 0.8,
  mean = 0.2,
  kurtosis = 4.5,
  largest = 3,
  ratio = 1.5,
  share = 0.1
)

# RMSE as a share of the mean's: above the first there is no skill, and above the second little.
# By judgement; these are not tests.
no_skill_share <- 0.95
little_skill_share <- 0.8

# A linear model is called better below this share of the RMSE, if cv_compare()'s test agrees. By
# judgement.
linear_share <- 0.95

# Without a finding, rms(z) outside this range is still remarked on. By judgement.
remarked_rms <- c(0.75, 1.15)

# Limits lie this many times as far out as a normal tail would put them: the scores' tails are
# longer, and more so if the hyperparameters are estimated. Set so that right models keep the rate
# in the benchmark.
widening <- list(fixed = 1.15, refit = setNames(c(1.4, 1.4, 1.3, 1.5, 1.35, 1.2), tested_findings))

# The reference has from `least` to `most` draws, and between them this many `values` in all. By
# judgement: a limit is then within a tenth of its distance from the median, or errs outwards.
reference_size <- list(least = 40, most = 400, values = 4e5)

# Errors are too alike to clear the model if half-width bars would be caught less often than this.
# By convention.
least_power <- 0.8

# A simulator's fit is cleared only if it is under `most` times as bold as its folds, less an
# allowance of `doubt` over the root of the rows on the log scale. Set on the development problems.
boldness_rule <- list(most = 2.35, doubt = 4)

# A target is said to be out of the folds' reach if this share of it is. By judgement.
most_out_of_reach <- 0.1

# Folds are said to be too far off if their mean distance is this many times the target's.
most_excess_distance <- 1.25

# A refit on few rows is over-confident even when it is right. For each estimated parameter per
# row, up to `most`, the kurtosis limit rises by `tails` and the largest |z| by a share `largest`.
# Set in the same way.
refit_allowance <- list(most = 0.5, tails = 2, largest = 3)

# With more rows than this for each parameter, refitting hardly changes z. From the same benchmark.
settled_rows <- 20

# What the refits of all outputs may cost, and one output's reference. From the half minute that the
# help promises.
most_simulated_seconds <- 20
most_reference_seconds <- 5

# A simulation stops early once it has `draws` and the score leads them all by `lead` sd. By
# judgement: a normal tail there is under 1e-5. With too few draws to reach the level, a t tail with
# `freedom` stands in.
early_stop <- list(draws = 30, lead = 4.5, freedom = 10)

# Suspects: at most `most` rows or a `share` of the data are named, and `candidates` rows are
# refitted in each search, all by judgement. A score under `screen` times the limit for known
# hyperparameters is not simulated. Simulating from a fit that lacks its worst row is a little
# liberal, so the level is multiplied by `level`, set to keep the rate in the benchmark.
suspect_rules <- list(most = 10, share = 0.25, candidates = 3, screen = 0.8, level = 0.7)

# A refit's largest z is too erratic for print() to name its row short of this many times the limit.
# By judgement.
sure_margin <- 2

# A skew score above `named` is mentioned in the evidence. Above `allowed`, among the other rows, a
# row in the long tail must stand further out to be a suspect. By judgement: about 1% and 2%.
skew_rules <- list(named = 2.33, allowed = 2)

# How many times the rest's range a value must leap to be absurd. By judgement: beyond a tenfold
# ladder of doses for an input. A response needs less, as its prediction must agree.
far_leap <- list(input = 20, response = 3)

# A fitted noise sd under this share of the response's is taken for a simulator's. By judgement.
simulator_noise <- 0.005

# A row is said to drive a calibration if it raises the factor by this much. By judgement.
driving_ratio <- 1.5

# The Pareto k above which importance weights from this many draws are unreliable, as in loo.
pareto_limit <- function(draws) min(1 - 1 / log10(draws), 0.7)

# A remedy that saves less of the CRPS than this is not worth a more complex model. By judgement.
least_gain <- 0.02

# Responses pile up if this `share` of them, and so many `rows`, lie within `width` of their range
# from a limit. Evenly spread ones put 3% there.
pile_up <- list(share = 0.2, rows = 6, width = 0.03)

# An input is wide if two in five of its values are this many times below the largest: for values
# spread evenly in the log, from about three decades on.
wide_ratio <- 50

# RMSE within this factor of the noise's sd leaves more runs little to gain. By judgement.
near_noise <- 1.12

# Given values were fitted to these rows if true ones would lie so near their mode this seldom.
near_mode_chance <- 0.01

# Inputs reproduce a response if a straight line in them leaves under this share of its sd.
reproduced_share <- 0.01
