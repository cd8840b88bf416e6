# Linked outputs and directions, against the same outputs alone.
# Usage: Rscript inst/bench/links.R [folder with cofs.csv, jura.csv and colorado.csv] [part ...]
# The parts are scarce, kriging, curves, directions and findings.

suppressPackageStartupMessages(library(gpcv))
arguments <- commandArgs(TRUE)
real <- function(name) {
  path <- file.path(arguments[1], paste0(name, ".csv"))
  if (file.exists(path)) read.csv(path)
}
quietly <- function(code) suppressMessages(suppressWarnings(code))
geometric <- function(x) exp(mean(log(x)))
uniform <- function(n, d) as.data.frame(matrix(runif(n * d), n))

# A dense and a scarce output ----------------------------------------------------------------------

# Each gives 500 rows with `low` and `high`.
simulator <- function(d, low, high, noise = c(0, 0)) {
  function() {
    x <- uniform(500, d)
    y <- cbind(low = do.call(low, unname(x)), high = do.call(high, unname(x)))
    cbind(x, y + rnorm(1000) * rep(noise * apply(y, 2, sd), each = 500))
  }
}
from_table <- function(table, inputs, low, high) {
  if (!is.null(table)) {
    function() cbind(table[inputs], low = table[[low]], high = table[[high]])[sample(nrow(table)), ]
  }
}

forrester <- function(x) (6 * x - 2)^2 * sin(12 * x - 4)
currin <- function(a, b) {
  (1 - exp(-0.5 / b)) *
    (2300 * a^3 + 1900 * a^2 + 2092 * a + 60) /
    (100 * a^3 + 500 * a^2 + 4 * a + 20)
}
blurred_currin <- function(a, b) {
  corner <- function(da, db) currin(a + da, pmax(b + db, 1e-9))
  (corner(0.05, 0.05) + corner(0.05, -0.05) + corner(-0.05, 0.05) + corner(-0.05, -0.05)) / 4
}
park <- function(a, b, c, d) {
  a / 2 * (sqrt(1 + (b + c^2) * d / a^2) - 1) + (a + 3 * d) * exp(1 + sin(c))
}
rough_park <- function(a, b, c, d) (1 + sin(a) / 10) * park(a, b, c, d) - 2 * a + b^2 + c^2 + 0.5
waves <- function(a, b, c) sin(6 * a) * cos(4 * b) + c^2

related <- function() {
  cofs <- real("cofs")
  problems <- list(
    forrester = simulator(1, function(x) forrester(x) / 2 + 10 * x, forrester),
    currin = simulator(2, blurred_currin, currin),
    park = simulator(4, rough_park, park),
    squared = simulator(3, waves, function(a, b, c) waves(a, b, c) + 0.15 * waves(a, b, c)^2 + a),
    noisy = simulator(3, waves, function(a, b, c) 2 * waves(a, b, c) + a, c(0.2, 0.02)),
    cofs = from_table(cofs, setdiff(names(cofs), c("y_low", "y_high")), "y_low", "y_high"),
    jura = from_table(real("jura"), c("Xloc", "Yloc"), "y_Co", "y_Ni"),
    colorado = from_table(real("colorado"), c("lon", "lat", "elev"), "y_6", "y_9")
  )
  Filter(Negate(is.null), problems)
}

unrelated <- list(
  smooth = simulator(2, function(a, b) sin(7 * a + b), function(a, b) exp(b) * cos(3 * a)),
  rough = simulator(3, waves, function(a, b, c) sin(5 * c) + a * b, c(0.05, 0.1)),
  noise = simulator(2, function(a, b) rnorm(length(a)), currin, c(0, 0.05))
)

# 100 rows have `low`, and 12 have `high`: among those if they are `nested`.
scarce_scores <- function(problem, seed, nested, model) {
  set.seed(seed)
  table <- problem()
  train <- table[seq_len(if (nested) 100 else 112), ]
  train$high[-(1:12)] <- NA
  train$low[if (!nested) 1:12] <- NA
  score <- function(linked, given = NULL) {
    fit <- model(cbind(low, high) ~ ., train, linked = linked)
    new <- predict(fit, table[-(1:112), ], given = given)
    y <- table$high[-(1:112)]
    z <- (y - new$.pred_high) / new$.sd_high
    crps <- new$.sd_high * (z * (2 * pnorm(z) - 1) + 2 * dnorm(z) - 1 / sqrt(pi))
    c(mean(crps), mean(y >= new$.pred_lower_high & y <= new$.pred_upper_high))
  }
  all <- quietly(cbind(alone = score(FALSE), linked = score(TRUE), given = score(TRUE, "low")))
  c(all[1, -1] / all[1, 1], covers = all[2, ])
}

scarce_table <- function(problems, nested = TRUE, model = gp_fit, seeds = 1:20) {
  table <- t(vapply(problems, FUN.VALUE = numeric(5), function(problem) {
    scores <- vapply(
      seeds,
      scarce_scores,
      numeric(5),
      problem = problem,
      nested = nested,
      model = model
    )
    c(apply(scores[1:2, ], 1, geometric), rowMeans(scores[3:5, ]))
  }))
  print(signif(rbind(table, all = apply(table, 2, geometric)), 3))
}

parts <- list(scarce = function() {
  cat("CRPS over that of the scarce output alone, and coverage\n")
  scarce_table(related())
  cat("Rows that do not nest\n")
  scarce_table(related(), nested = FALSE)
  cat("Unrelated outputs\n")
  scarce_table(unrelated, seeds = 1:60)
  cat("gp_auto()\n")
  scarce_table(related(), model = gp_auto, seeds = 1:10)
})

# Co-kriging ---------------------------------------------------------------------------------------

co_kriging <- function(train, test) {
  metals <- c("y_Cd", "y_Ni", "y_Zn")
  with_rows <- function(model, rows) {
    for (metal in metals) {
      model <- gstat::gstat(
        model,
        metal,
        reformulate("1", metal),
        locations = ~ Xloc + Yloc,
        data = rows[[metal]],
        model = model$model[[metal]]
      )
    }
    model
  }
  model <- with_rows(NULL, list(y_Cd = train, y_Ni = train, y_Zn = train))
  shape <- gstat::vgm(1, "Sph", 1.3, add.to = gstat::vgm(1, "Sph", 0.2, 1))
  model <- gstat::fit.lmc(
    gstat::variogram(model, cutoff = 2),
    model,
    shape,
    correct.diagonal = 1.01
  )
  model <- with_rows(
    model,
    list(y_Cd = train, y_Ni = rbind(train, test), y_Zn = rbind(train, test))
  )
  predict(model, test, debug.level = 0)[c("y_Cd.pred", "y_Cd.var")]
}

parts$kriging <- function() {
  jura <- real("jura")
  set.seed(1)
  folds <- sample(rep_len(1:10, nrow(jura)))
  peer <- unsplit(
    lapply(1:10, function(f) co_kriging(jura[folds != f, ], jura[folds == f, ])),
    folds
  )
  ours <- function(model) {
    fit <- model(cbind(y_Cd, y_Ni, y_Zn) ~ Xloc + Yloc, jura, linked = TRUE)
    cross_validate(fit, folds, given = c("y_Ni", "y_Zn"))
  }
  results <- list(
    gstat = as_cv_results(jura$y_Cd, peer[[1]], sqrt(peer[[2]])),
    gp_fit = ours(gp_fit),
    gp_auto = ours(gp_auto)
  )
  print(signif(
    sapply(results, function(cv) {
      table <- cv_metrics(cv)
      setNames(table$estimate, table$metric)[c("rmse", "mae", "crps", "coverage95")]
    }),
    3
  ))
}

# Curves -------------------------------------------------------------------------------------------

curve_of <- function(d, f, noise = 0) {
  function() {
    x <- uniform(400, d)
    y <- t(apply(x, 1, f, seq(0.02, 1, length.out = 200)))
    list(x = x, y = y + rnorm(length(y), sd = noise * sd(y)))
  }
}
damped <- function(x, t) (1 + x[3]) * exp(-(1 + 2 * x[1]) * t) * cos((4 + 4 * x[2]) * t)
kinetics <- function(x, t) {
  (1 + x[3]) * (exp(-(0.5 + 2 * x[1]) * t) - exp(-(4 + 8 * x[2]) * t)) + x[4] * t / 5
}
peak <- function(x, t) (1 + x[3]) * exp(-((t - 0.3 - 0.4 * x[1]) / (0.1 + 0.1 * x[2]))^2)

curve_problems <- function() {
  stations <- real("colorado")
  problems <- list(
    damped = curve_of(3, damped),
    noisy_damped = curve_of(3, damped, 0.05),
    kinetics = curve_of(4, kinetics),
    noisy_kinetics = curve_of(4, kinetics, 0.05),
    peak = curve_of(3, peak),
    noisy_peak = curve_of(3, peak, 0.05),
    colorado = if (!is.null(stations)) {
      function() list(x = stations[1:3], y = as.matrix(stations[-(1:3)]))
    }
  )
  Filter(Negate(is.null), problems)
}

curve_scores <- function(problem, rows, linked) {
  set.seed(1)
  d <- problem()
  train <- sample(nrow(d$x), rows)
  y <- d$y[-train, ]
  seconds <- function(code) system.time(code)[["elapsed"]]
  fitting <- seconds(fit <- quietly(gp_fit(d$x[train, ], d$y[train, ], linked = linked)))
  new <- predict(fit, d$x[-train, ], long = TRUE)
  totals <- Reduce(`+`, lapply(simulate(fit, 200, 1, d$x[-train, ]), as.matrix))
  limits <- apply(totals, 1, quantile, c(0.025, 0.975))
  c(
    rmse = sqrt(mean((new$.pred - c(y))^2)),
    fit = fitting,
    refits = seconds(cross_validate(fit, 5, seed = 1)),
    covers = mean(c(y) >= new$.pred_lower & c(y) <= new$.pred_upper),
    sum_covers = mean(rowSums(y) >= limits[1, ] & rowSums(y) <= limits[2, ])
  )
}

parts$curves <- function() {
  cat("RMSE over that of separate outputs; how many times as fast; coverage, linked and not\n")
  for (rows in c(40, 120)) {
    print(signif(
      t(sapply(curve_problems(), function(problem) {
        both <- sapply(c(TRUE, FALSE), curve_scores, problem = problem, rows = rows)
        c(
          rows = rows,
          both[1, 1] / both[1, 2],
          both[2:3, 2] / both[2:3, 1],
          covers = both[4, ],
          sum = both[5, ]
        )
      })),
      3
    ))
  }
}

# Directions ---------------------------------------------------------------------------------------

rmse_at <- function(fit, x, y) sqrt(mean((predict(fit, x)$.pred - y)^2))

# RMSE on new measurements, over that of a fit to the coordinates `by_hand`.
against_hand <- function(x, by_hand, y, rows) {
  train <- seq_len(rows)
  rmse <- function(x, model, ...) {
    rmse_at(
      quietly(model(x[train, , drop = FALSE], y[train], ...)),
      x[-train, , drop = FALSE],
      y[-train]
    )
  }
  ours <- c(
    plain = rmse(x, gp_fit),
    rotated = rmse(x, gp_fit, kernel = "rotated"),
    auto = rmse(x, gp_auto)
  )
  ours / rmse(by_hand, gp_fit)
}

ridge_ratios <- function(seed, shape, noise) {
  set.seed(seed)
  x <- matrix(runif(6000, -0.5, 0.5), 600)
  along <- x %*% proportions(runif(10, 0.2, 1)) * 5
  against_hand(x, along, shape(c(along)) + rnorm(600, sd = noise), 100)
}

map_ratios <- function(seed, noise) {
  set.seed(seed)
  x <- matrix(runif(1000), 500)
  axes <- x %*% matrix(c(cospi(1 / 6), sinpi(1 / 6), -sinpi(1 / 6), cospi(1 / 6)), 2)
  against_hand(x, axes, gp_sample(axes %*% diag(c(1, 6)), 0.6) + rnorm(500, sd = noise), 150)
}

parts$directions <- function() {
  shapes <- list(sine = function(u) sin(3 * u), step = function(u) plogis(8 * u), kink = abs)
  over_seeds <- function(...) signif(apply(sapply(1:10, ...), 1, geometric), 3)
  for (noise in c(0, 0.05)) {
    cat("Noise sd", noise, "\n")
    ridges <- sapply(shapes, function(shape) over_seeds(ridge_ratios, shape, noise))
    print(cbind(ridges, map = over_seeds(map_ratios, noise)))
  }
}

# Findings about a right model ---------------------------------------------------------------------

gp_sample <- function(x, lengthscale) {
  r <- sqrt(5) * as.matrix(dist(x)) / lengthscale
  drop(rnorm(nrow(x)) %*% chol((1 + r + r^2 / 3) * exp(-r) + diag(1e-9, nrow(x))))
}

# The second output follows the first one's signal, and takes on this `share` of its noise.
right_findings <- function(seed, scarce, share, given, folds) {
  set.seed(seed)
  d <- uniform(80, 2)
  signal <- gp_sample(d, 0.4)
  noise <- rnorm(80, sd = 0.2)
  d$high <- signal + share * noise + 0.3 * gp_sample(d, 0.8) + rnorm(80, sd = 0.1)
  d$low <- signal + noise
  d$high[-seq_len(scarce)] <- NA
  fit <- quietly(gp_fit(cbind(low, high) ~ ., d, linked = TRUE))
  blocks <- if (folds == "blocks") ceiling(5 * d$V1) else 10
  cv <- quietly(cross_validate(fit, blocks, seed = 1, given = if (given) "low"))
  c(glance(cv)$verdict == "fails", glance(cv)$sd_z_high)
}

parts$findings <- function() {
  cases <- expand.grid(
    scarce = c(20, 80),
    share = 0:1,
    given = c(FALSE, TRUE),
    folds = c("shuffled", "blocks")
  )
  rates <- t(sapply(seq_len(nrow(cases)), function(i) {
    rowMeans(do.call(
      cbind,
      parallel::mclapply(1:100, function(seed) {
        withr::local_options(gpcv.threads = 1)
        do.call(right_findings, c(1000 * i + seed, as.list(cases[i, ])))
      })
    ))
  }))
  print(cbind(cases, findings = rates[, 1], sd_z = round(rates[, 2], 2)))
  cat("In all:", mean(rates[, 1]), "\n")
}

for (part in if (length(arguments) > 1) arguments[-1] else names(parts)) {
  parts[[part]]()
}
