# What a learning curve says in words.

# A row for each size, and a column for each metric.
curve_wide <- function(rows) {
  metrics <- split(rows$estimate, factor(rows$metric, unique(rows$metric)))
  new_table(c(list(n = unique(rows$n)), metrics))
}

# R2 is 1 - (RMSE / spread)^2. It has fallen through the spread alone if the last RMSE would have
# kept it up at the earlier spread.
spread_note <- function(wide) {
  last <- wide[nrow(wide), ]
  kept <- 1 - (1 - last$r2) * (last$sd_observed / wide$sd_observed)^2
  fall <- wide$r2 - last$r2
  explained <- which(
    fall > 0.02 & last$sd_observed < 0.9 * wide$sd_observed & wide$r2 - kept < fall / 4
  )
  if (length(explained) > 0) {
    before <- wide[explained[which.max(fall[explained])], ]
    paste0(
      paste("R2 fell from", number(before$r2, 2), "at", before$n, "rows to", number(last$r2, 2)),
      " only because the response's spread shrank (sd ",
      paste(number(before$sd_observed), "to", number(last$sd_observed)),
      paste("). RMSE went from", number(before$rmse), "to", number(last$rmse)),
      "."
    )
  }
}

# The slope of log RMSE on log rows over the last three quarters, and its standard error. The sizes
# share rows, so that is the error of a difference between the ends rather than the regression's.
curve_slope <- function(rows) {
  rmse <- rows[rows$metric == "rmse" & rows$estimate > 0, ]
  rmse <- rmse[rmse$n >= min(max(rmse$n, 0) / 4, rmse$n[nrow(rmse) - 1]), ]
  if (nrow(rmse) < 2) {
    return(NULL)
  }
  size <- log(rmse$n)
  list(
    estimate = stats::cov(size, log(rmse$estimate)) / stats::var(size),
    std_error = root_mean_square(rmse$std_error / rmse$estimate) / diff(range(size)),
    from = rmse$n[1]
  )
}

more_runs_answer <- function(rows, wide, noise) {
  last <- wide[nrow(wide), ]
  slope <- curve_slope(rows)
  floor <- min(c(noise, 0)[1], last$rmse)
  if (!isTRUE(last$r2 > 1 - better_share^2) && is.null(spread_note(wide))) {
    "There is no telling: the model has learned nothing yet. Other inputs may help more."
  } else if (last$rmse < near_noise * floor) {
    paste0(
      paste0("Hardly: RMSE is ", number(last$rmse), ", and the noise alone gives ", number(noise)),
      ". That takes better measurements, or an input that the model lacks."
    )
  } else if (is.null(slope)) {
    "One size cannot tell."
  } else if (isTRUE(slope$estimate < -slope$std_error)) {
    # Only the part above the noise can fall.
    above <- last$rmse^2 - floor^2
    hope <- sqrt(
      floor^2 + above * 4^max(slope$estimate * last$rmse^2 / above, min(slope$estimate, -0.5))
    )
    paste0(
      paste("Yes: RMSE is still falling. At this rate,", count_of(2 * last$n, "row")),
      paste0(" would take it from ", number(last$rmse), " to about ", number(hope, 2), ".")
    )
  } else {
    paste0(
      paste("That does not show: RMSE has not clearly fallen since", count_of(slope$from, "row")),
      if (length(noise) > 0) ". Try another model first, with cv_improve()." else "."
    )
  }
}

#' @export
print.gpcv_learning_curve <- function(x, ...) {
  shown <- c("rmse", "mae", "r2", "sd_z", "coverage95", "sd_observed")
  if (!all(c("n", "output", "estimate") %in% names(x)) || !all(shown %in% x$metric)) {
    return(NextMethod())
  }
  writeLines(cli::style_bold("Learning curve: refit cross-validation on the first n rows"))
  print_outputs(x, function(rows) {
    wide <- curve_wide(rows)
    print(wide[c("n", shown)], digits = 3, row.names = FALSE)
    answer <- more_runs_answer(rows, wide, attr(x, "noise")[rows$output[1]])
    say_each(c(paste("Would more runs help?", answer), spread_note(wide)))
  })
  say_each(attr(x, "notes"))
  invisible(x)
}

# RMSE within this factor of the noise's sd leaves more runs little to gain. By judgement.
near_noise <- 1.12
