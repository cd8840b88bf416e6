# The verdict's constants, each with how it was set. inst/bench/verdicts.R measures their effect.

# The test ----------------------------------------------------------------------------------------

# The chance that a right model gets any finding, or that clean data get a suspect. By convention.
false_alarm_rate <- 0.05

# The fewest rows that are tested. By judgement.
least_tested_rows <- 5

# The sizes below which a fault would not matter. By judgement: a spread of 1.25 takes a 95%
# interval down to 88%, and the others are about as mild.
least_sizes <- list(
  spread = 1.25,
  mean = 0.2,
  kurtosis = 4.5,
  largest = 3,
  ratio = 1.5,
  share = 0.1
)

# The allowance for estimation, with two rows or fewer for each parameter. Set so that right models
# keep the rate, on data sets like the benchmark's.
most_allowance <- 0.42

# Doubts without a finding ------------------------------------------------------------------------

# Error bars are not cleared from this rms(z) on. By judgement: a 95% interval then covers 91%.
doubted_rms <- 1.15

# Nor if half-width bars would be caught less often than this. By convention.
least_power <- 0.8

# Nor if a simulator's fit is over `most` times as sharp as its folds, less an allowance of `doubt`
# over the root of the rows on the log scale. Set on the development problems.
sharpness_rule <- list(most = 2.35, doubt = 4)

# Nor if so many `rows`, and this `share`, tie at one end of a response that is taken as exact, and
# so many `times` as often as on any value inside. By judgement.
pile_rule <- list(rows = 6, share = 0.1, times = 3)

# Given values were fitted to these rows if true ones would lie so near their mode this seldom.
near_mode_chance <- 0.01

# The predictions ---------------------------------------------------------------------------------

# An RMSE is better than another below the first share of it, and more than a little better below
# the second. By judgement; these are not tests.
better_share <- 0.95
little_skill_share <- 0.8

# Inputs reproduce a response if a straight line in them leaves under this share of its sd.
reproduced_share <- 0.01

# Rows that stand out -----------------------------------------------------------------------------

# A refit's largest z is too erratic for print() to name its row short of this many times the limit.
# By judgement.
sure_margin <- 2

# Above this skew score among the other rows, a row in the long tail must stand further out. By
# judgement: about 2%.
skew_score <- 2

# How many times the rest's range a value must leap to be absurd. By judgement: beyond a tenfold
# ladder of doses for an input. A response needs less, as its prediction must agree.
far_leap <- list(input = 20, response = 3)

# No more than this share of the rows stand out. By judgement.
most_suspect_share <- 0.25

# Limits on time and memory, which leave the error rates as they are ------------------------------

# The reference has from `least` to `most` draws, and between them this many `values` in all.
reference_size <- list(least = 99, most = 999, values = 2e5)
most_reference_seconds <- 5
most_tested_rows <- 50000
