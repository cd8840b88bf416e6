# What the report tells a reader who has never used gpcv.

report_words <- list(
  introduction = paste(
    "This page checks whether a model's predictions and error bars can be trusted.",
    "Each row of the data was predicted without its own measurement (\"held out\"), and the two",
    "were compared. An error divided by its predicted standard deviation (sd) is called z.",
    "If the error bars are right, z has an sd of 1, and 95% of z lie between -2 and 2.",
    "RMSE is the typical size of an error, in the response's units."
  ),
  no_findings = paste(
    "The tests found no fault to repair. Heed any caution above, and use the model only within",
    "the ranges of its data."
  ),
  own = paste(
    "The model is a Gaussian process: a smooth surface through the data, with an error bar at",
    "every point. The kernel says how smooth it is. A length-scale is how far an input must move",
    "to change the response, so a short one marks an input that acts quickly. Noise is the scatter",
    "between repeat measurements."
  ),
  other = "The predictions come from a model that was made outside gpcv.",
  ranges = "Nothing on this page says how the model does outside these ranges.",
  importance = paste(
    "An input's importance is how much worse the held-out predictions get without it.",
    "At 100%, that would be as bad as always predicting the average."
  ),
  effects = paste(
    "Each panel below moves one input, and averages the prediction over the others.",
    "Differences that are small beside the band may not be real."
  ),
  best = paste(
    "These are predictions, each with the sd of a new measurement. The best of many predictions",
    "tends to be too hopeful, so confirm it with a run."
  ),
  trade_offs = "A trade-off cannot be bettered in one goal without a loss in another.",
  overview = paste(
    "In three of these panels, a right model lies along the dashed diagonal: predictions match",
    "measurements, z is spread like a bell curve, and each interval holds the share of rows that",
    "it claims. In the fourth, z should be an even cloud."
  ),
  chances = paste(
    "Where the response is pass or fail, the model gives a chance. Of the rows that get a chance",
    "of 70%, that share should pass, so the first panel too should follow the diagonal."
  ),
  counts = "For counts, the third panel sets how often each one occurs against what is expected.",
  intervals = paste(
    "A count, an outcome or a value beyond a limit stands for a range of z, so its z is drawn at",
    "random from that range."
  ),
  residuals = "A trend or a funnel in any panel below is something that the model has missed.",
  std_error = "The standard error is how much a figure would vary with other rows like these.",
  not_given = "These predictions are from the inputs alone, with no output given.",
  trials = "These figures are for single trials, which vary more than a row's share of passes.",
  status = "The status is a rule of thumb, not a test: with few rows a right model often misses it."
)

finding_words <- c(
  over_confident = "The error bars are too narrow",
  under_confident = "The error bars are too wide",
  biased = "The predictions lean to one side",
  heavy_tails = "A few errors dwarf the rest",
  uneven_spread = "The error bars fit some rows better than others",
  missed_pattern = "The errors follow a pattern",
  no_skill = "The model does no better than a simple guess",
  failed_folds = "Some rows could not be predicted"
)

metric_words <- c(
  rmse = "The typical error, with large ones counting more. Lower is better.",
  mae = "The average size of an error. Lower is better.",
  r2 = "The share of the response's variation that is predicted: 1 is all, and 0 is none.",
  mape = "The average error as a percentage of the measurement. It misleads near zero.",
  mean_z = "Near 0 if the predictions are unbiased; above 0 if they run low.",
  sd_z = "Near 1 if the error bars hold; above 1 if they are too narrow.",
  nlpd = "How surprised the model was by the measurements. Lower is better.",
  msll = "That surprise, less that of ignoring the inputs. Below 0 is good.",
  crps = "Like the average error, but it judges the error bars too. Lower is better.",
  coverage95 = "The share of measurements inside their 95% intervals. It should be near 0.95.",
  spearman = "How well the rows are put in order: 1 is perfectly, and 0 is by chance.",
  brier = "The mean squared gap between the chance and the outcome. Lower is better.",
  auc = "How often a pass gets a higher chance than a failure: 1 is always, and 0.5 is by chance."
)
