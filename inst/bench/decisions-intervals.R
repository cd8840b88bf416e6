# The part of decisions.R on how often confint() covers the truth.

process <- function(x, lengthscale, rough = FALSE) {
  r <- as.matrix(dist(x)) / lengthscale
  covariance <- if (rough) exp(-r) else exp(-r^2 / 2)
  drop(rnorm(nrow(r)) %*% chol(covariance + diag(1e-8, nrow(r))))
}

# The trend is 2 a - b + z / 2, and 1 more at level v. The covariate z is partly smooth in a and b.
trend_rows <- function(
  n,
  sd = 0,
  lengthscale = 0.25,
  rough = FALSE,
  noise = 0.4,
  copies = 1
) {
  d <- data.frame(a = runif(n), b = runif(n), g = rep_len(c("u", "v", "w"), n))
  d$z <- 0.7 * process(d[1:2], 0.3, TRUE) + rnorm(n, sd = 0.7)
  d$f <- sd * process(d[1:2], lengthscale, rough)
  d <- d[rep(seq_len(n), copies), ]
  d$e <- rnorm(nrow(d), sd = noise)
  d$line <- 2 * d$a - d$b + d$f + d$e
  d$map <- d$z / 2 + d$f + d$e
  d
}

slopes <- c(`mean[a]` = 2, `mean[b]` = -1)
line_case <- function(..., rows = list(), response = line ~ a + b) {
  function(n) {
    list(
      gp_fit(response, do.call(trend_rows, c(n, rows)), mean = "linear", ...),
      slopes
    )
  }
}
map_case <- function(
  ...,
  rows = list(sd = 1, rough = TRUE),
  response = map ~ a + b,
  truth = 0.5
) {
  function(n) {
    list(
      gp_fit(response, do.call(trend_rows, c(n, rows)), mean = ~z, ...),
      c(`mean[z]` = truth)
    )
  }
}
changed <- function(change, ..., truth = 0.5, rows = list(sd = 0.7)) {
  function(n) {
    d <- do.call(trend_rows, c(n, rows))
    d$y <- change(d)
    list(gp_fit(y ~ a + b, d, mean = ~z, ...), c(`mean[z]` = truth))
  }
}
smooth <- list(sd = 1)
cases <- list(
  `plain noise` = list(line_case(), c(20, 60, 200)),
  `smooth residual` = list(line_case(rows = smooth), c(20, 60, 200)),
  `rough residual` = list(
    line_case(rows = list(sd = 1, rough = TRUE)),
    c(20, 60, 200)
  ),
  `weak residual` = list(line_case(rows = list(sd = 0.3)), c(20, 60)),
  `slower residual` = list(line_case(rows = list(sd = 1, lengthscale = 0.5)), c(20, 60)),
  `slowest residual` = list(line_case(rows = list(sd = 1, lengthscale = 1)), c(20, 60)),
  `covariate, rough map` = list(map_case(), c(20, 60, 200)),
  `covariate, smooth map` = list(map_case(rows = smooth), c(20, 60, 200)),
  factor = list(
    function(n) {
      fit <- gp_fit(f + e + (g == "v") ~ a + b, trend_rows(n, 1), mean = ~g)
      list(fit, c(`mean[gv]` = 1, `mean[gw]` = 0))
    },
    c(24, 90)
  ),
  `known noise` = list(map_case(noise_var = 0.16), c(30, 90)),
  replicates = list(map_case(rows = list(sd = 1, copies = 4)), c(15, 40)),
  Vecchia = list(map_case(approximation = "vecchia"), 200),
  log = list(changed(function(d) exp(d$map), outcome_transform = "log"), 50),
  robust = list(
    changed(
      function(d) d$map + 5 * rnorm(nrow(d)) * (runif(nrow(d)) < 0.06),
      noise_model = "robust"
    ),
    60
  ),
  binary = list(
    changed(function(d) d$map > 0, rows = list(sd = 0.7, noise = 1)),
    c(60, 150)
  ),
  `counts, no effect` = list(
    changed(
      function(d) rpois(nrow(d), exp(1 + d$f)),
      family = "count",
      truth = 0
    ),
    60
  ),
  censored = list(
    changed(function(d) ifelse(d$map < -0.5, "<-0.5", d$map)),
    60
  ),
  link = list(
    function(n) {
      d <- trend_rows(n, 0.5, noise = 0.2)
      d$cheap <- 2 * process(d[1:2], 0.15) + rnorm(n, sd = 0.05)
      d$dear <- ifelse(seq_len(n) <= n / 2, 1.5 * d$cheap + d$f + d$e, NA)
      list(
        gp_fit(cbind(cheap, dear) ~ a + b, d, linked = TRUE),
        c(`link[cheap]` = 1.5)
      )
    },
    80
  )
)

covers <- function(fit, truth) {
  limits <- confint(fit, names(truth))
  limits <- if (is.list(limits)) limits[[length(limits)]] else limits
  !is.na(limits[, 1]) & limits[, 1] <= truth & truth <= limits[, 2]
}

parts$intervals <- function() {
  for (name in names(cases)) {
    shares <- vapply(
      cases[[name]][[2]],
      function(n) {
        mean(each_seed(300, function(seed) {
          do.call(covers, suppressMessages(cases[[name]][[1]](n)))
        }))
      },
      1
    )
    shares <- sprintf("%.1f%% of %d rows", 100 * shares, cases[[name]][[2]])
    cat(sprintf(
      "95%% intervals cover, %s: %s\n",
      name,
      toString(sub(" of", " on", shares))
    ))
  }

  truth <- c(
    `lengthscale[a]` = 0.25,
    `lengthscale[b]` = 0.25,
    outputscale = 1,
    noise = 0.16
  )
  for (kernel in c("rbf", "auto", "matern12")) {
    for (n in c(20, 60, 200)) {
      hits <- each_seed(300, function(seed) {
        d <- trend_rows(n, 1, rough = kernel == "matern12")
        covers(gp_fit(f + e ~ a + b, d, kernel = kernel), truth)
      })
      shares <- toString(sprintf("%s %.0f%%", names(truth), 100 * rowMeans(hits)))
      cat(sprintf("Kernel %s, %d rows: %s\n", kernel, n, shares))
    }
  }
}
