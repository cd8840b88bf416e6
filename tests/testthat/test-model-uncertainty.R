straight <- function(n = 30, seed = 1) {
  withr::local_seed(seed)
  d <- data.frame(a = runif(n), b = runif(n, 10, 50), g = rep_len(c("u", "v", "w"), n))
  d$y <- 1 + 2 * d$a - d$b / 20 + (d$g == "v") + rnorm(n, sd = 0.3)
  d
}

trend_of <- function(fit) call_core(core_trend_posterior, core_component(fit, 1))

trend_block <- function(fit) {
  terms <- startsWith(names(coef(fit)), "mean")
  unname(vcov(fit)[terms, terms])
}

dense_gls <- function(x, y, f, h, noise = h$noise) {
  k <- dense_kernel(x, x, h) + diag(noise, nrow(x))
  covariance <- solve(crossprod(f, solve(k, f)))
  centre <- drop(covariance %*% crossprod(f, solve(k, y)))
  left <- y - f %*% centre
  logs <- determinant(k)$modulus - determinant(covariance)$modulus
  list(centre = centre, covariance = covariance, value = -c(logs + sum(left * solve(k, left))) / 2)
}

test_that("with fixed hyperparameters, the trend is that of generalised least squares", {
  h <- list(lengthscale = c(0.3, 20), outputscale = 0.5, noise = 0.04, kernel = "matern32")
  check <- function(d, ..., y = d$y, noise = h$noise, fixed = h, tolerance = 1e-6) {
    fit <- gp_fit(y ~ a + b, d, mean = ~ b + g, fixed = fixed, ...)
    f <- unname(model.matrix(~ b + g, d))
    expected <- dense_gls(cbind(d$a, d$b), y, f, h, noise)
    expect_equal(trend_block(fit), expected$covariance, tolerance = tolerance)
    limits <- expected$centre + outer(sqrt(diag(expected$covariance)), qnorm(c(0.1, 0.9)))
    expect_equal(unname(confint(fit, 5:8, 0.8)), limits, tolerance = tolerance)
  }
  d <- runs()
  check(d)
  check(d, outcome_transform = "log", y = log(d$y))
  check(d, approximation = "vecchia", control = gp_control(neighbours = 30))
  check(transform(d[rep(1:24, 5), ], y = y + sin(1:120) / 5))
  v <- rep_len(c(0.01, 0.2), 24)
  fit <- gp_fit(y ~ a + b, d, mean = ~b, fixed = h[-3], noise_var = v)
  expect_equal(trend_block(fit), dense_gls(cbind(d$a, d$b), d$y, cbind(1, d$b), h, v)$covariance)
})

test_that("where the rows show no process, the trend's posterior is that of lm()", {
  d <- straight()
  fit <- gp_fit(y ~ a + b + g, d, mean = "linear")
  line <- lm(y ~ a + b + g, d)
  trend <- trend_of(fit)
  expect_close(trend$centre, unname(coef(line)), 1e-5)
  expect_close(trend$covariance, unname(vcov(line)), 1e-3)
  expect_close(trend$freedom, rep(line$df.residual, 5), 0.01)
  # The interval is about the fit's own estimate, and holds 95% of that posterior.
  limits <- confint(fit, paste0("mean[", names(coef(line)), "]"))
  held <- pt((limits - coef(line)) / sqrt(diag(vcov(line))), line$df.residual)
  expect_close(held[, 2] - held[, 1], rep(0.95, 5), 1e-3)
  expect_equal(rowMeans(limits), coef(fit)[rownames(limits)])
  gap <- rowMeans(limits) - coef(line)
  expect_equal(trend_block(fit), unname(vcov(line) + tcrossprod(gap)), tolerance = 1e-3)
})

test_that("the allowances for an estimated hyperparameter agree with dense algebra", {
  d <- noisy(40)
  x <- cbind(d$a, d$b)
  h <- list(lengthscale = c(0.3, 0.6), outputscale = 0.3, kernel = "rbf")
  exactly <- gp_control(tolerance = 1e-10)
  trend <- trend_of(gp_fit(y ~ a + b, d, mean = "linear", fixed = h, control = exactly))
  at <- function(t) dense_gls(x, d$y, cbind(1, x), h, exp(t))
  centre <- log(sigma(lm(y ~ a + b, d))^2)
  density <- function(t) at(t)$value + dnorm(t, centre, 4, log = TRUE)
  mode <- optimize(density, c(-8, 2), maximum = TRUE, tol = 1e-8)$maximum
  variance <- -1 / c(optimHess(mode, density))
  slope <- central_differences(function(t) at(t)$centre, mode)
  growth <- central_differences(function(t) log(diag(at(t)$covariance)), mode)
  expect_close(trend$centre, at(mode)$centre, 1e-4)
  expect_close(diag(trend$covariance - at(mode)$covariance), c(slope)^2 * variance, 0.1)
  expect_close(trend$freedom, 2 / (c(growth)^2 * variance), 0.1)
})

test_that("a rough residual is judged by a rough kernel, though the fit chose a smoother one", {
  withr::local_seed(1)
  x <- cbind(runif(150))
  h <- list(lengthscale = 0.15, outputscale = 1, kernel = "matern12")
  y <- drop(rnorm(150) %*% chol(dense_kernel(x, x, h) + diag(0.01, 150)))
  fit <- gp_fit(x, y, mean = "linear")
  rough <- trend_of(update(fit, kernel = "matern12"))
  expect_false(hyperparameters(fit)$kernel == "matern12")
  expect_close(trend_of(fit)$covariance, rough$covariance, 0.05)
})

test_that("without a process, outcomes and censored rows have their textbook errors", {
  d <- straight(200)
  d$pass <- d$y + withr::with_seed(2, rnorm(200)) > 1
  probit <- glm(pass ~ a + b, binomial("probit"), d)
  trend <- trend_of(gp_fit(pass ~ a + b, d, mean = "linear", family = "binary"))
  expect_close(diag(trend$covariance), unname(diag(vcov(probit))), 0.1)
  skip_if_not_installed("survival")
  d$seen <- survival::Surv(pmax(d$y, 0.3), d$y > 0.3, type = "left")
  tobit <- survival::survreg(seen ~ a + b + g, d, dist = "gaussian")
  trend <- trend_of(gp_fit(seen ~ a + b + g, d, mean = "linear"))
  expect_close(diag(trend$covariance), unname(diag(vcov(tobit)))[1:5], 0.1)
})

test_that("the trend's uncertainty follows the data's units", {
  d <- runs(30)
  errors <- function(d) tidy(gp_fit(y ~ a + b, d, mean = ~b, kernel = "rbf"))$std.error[-5]
  units <- c(1, 1e3, 1e-8, 1e-8, 1e-7)
  expect_close(errors(transform(d, b = 1e3 * b + 1e6, y = 1e-4 * y + 7)), errors(d) * units, 1e-3)
})

test_that("the hyperparameters' covariance is the log posterior's inverse curvature", {
  d <- withr::with_seed(1, gp_draw(150))
  for (prior in c("default", "botorch")) {
    fit <- gp_fit(d$x, d$y, kernel = "rbf", prior = prior)
    at <- log_posterior_of(fit)
    down <- list(function(t) -at(t)$value, function(t) -at(t)$gradient)
    mode <- optim(at()$theta, down[[1]], down[[2]], method = "BFGS")$par
    sd <- sqrt(diag(solve(optimHess(mode, down[[1]], down[[2]]))))
    terms <- if (prior == "default") 1:4 else c(1, 2, 4)
    table <- tidy(fit, conf.int = TRUE)[terms, ]
    relative <- table$std.error / table$estimate
    # The average information stands in for the observed one.
    expect_close(relative, sd[seq_along(terms)], 0.25)
    expect_equal(log(table$conf.high / table$estimate), qnorm(0.975) * relative)
    expect_equal(table$conf.low * table$conf.high, table$estimate^2)
  }
})

test_that("vcov(), confint() and tidy() match coef() and each other", {
  d <- runs()
  fit <- gp_fit(y ~ a + b, d, mean = ~g)
  terms <- names(coef(fit))
  expect_identical(dimnames(vcov(fit)), list(terms, terms))
  expect_identical(vcov(fit), t(vcov(fit)))
  expect_identical(dimnames(confint(fit)), list(terms, c("2.5 %", "97.5 %")))
  expect_identical(colnames(confint(fit, level = 0.999)), c("0.05 %", "99.95 %"))
  table <- tidy(fit, conf.int = TRUE, conf.level = 0.8)
  expect_named(table, c("output", "term", "estimate", "std.error", "conf.low", "conf.high"))
  expect_identical(table[1:4], tidy(fit))
  expect_equal(table$std.error^2, unname(diag(vcov(fit))))
  expect_equal(cbind(table$conf.low, table$conf.high), unname(confint(fit, level = 0.8)))
  expect_identical(confint(fit, "noise"), confint(fit)["noise", , drop = FALSE])
  expect_identical(confint(fit, -(1:5)), confint(fit, 6:7))
  expect_match(printed(summary(fit, conf.int = TRUE)), "std.error conf.low conf.high")
  two <- gp_fit(cbind(y, w) ~ a + b, d, mean = ~g)
  expect_named(vcov(two), c("y", "w"))
  expect_equal(vcov(two)$y, vcov(fit))
  expect_equal(confint(two)$y, confint(fit))
  expect_refused(confint(fit, "nois"), "Did you mean `noise`")
  expect_refused(confint(fit, 8), "from 1 to 7")
  expect_refused(confint(fit, c(1, -2)), "from 1 to 7")
  expect_refused(confint(fit, level = 95), "between 0 and 1")
  expect_refused(tidy(fit, conf.int = "yes"), "TRUE or FALSE")
})

test_that("fixed values have no uncertainty, and what is not estimated has NA", {
  expect_true(all(vcov(known_fit()) == 0))
  expect_equal(unname(confint(known_fit())), unname(cbind(coef(known_fit()), coef(known_fit()))))
  errors <- function(...) sqrt(diag(vcov(gp_fit(y ~ a + b, transform(runs(), c = 2 * a), ...))))
  certain <- function(...) names(which(errors(...) == 0))
  expect_identical(certain(fixed = list(noise = 0.01)), "noise")
  expect_identical(certain(mean = "zero"), "mean")
  expect_identical(certain(prior = "botorch"), "outputscale")
  missed <- function(...) names(which(is.na(errors(...))))
  expect_identical(missed(mean = ~ a + c), "mean[c]")
  expect_identical(missed(outcome_transform = "warp"), c("warp[1]", "warp[2]"))
})

test_that("each parameter's interval stays within its range", {
  fit <- gp_fit(y ~ a + b, runs(), kernel = "anova", input_transform = "warp")
  limits <- confint(fit)
  expect_true(all(limits[, 1] < coef(fit) & coef(fit) < limits[, 2]))
  logits <- qlogis(limits[c("share[a]", "share[b]"), ])
  expect_equal(plogis(rowMeans(logits)), coef(fit)[rownames(logits)])
})

test_that("a link is a trend coefficient", {
  d <- noisy(40, sd = 0.02)
  d$other <- withr::with_seed(2, rnorm(40))
  d$dear <- 2 * d$y + withr::with_seed(3, rnorm(40, sd = 0.1))
  fit <- gp_fit(cbind(y, other, dear) ~ a + b, d, linked = TRUE)
  limits <- confint(fit)
  expect_identical(rownames(limits$y), rownames(coef(fit)))
  expect_true(all(is.na(c(limits$y["link[y]", ], limits$dear["link[other]", ]))))
  expect_close(limits$dear["link[y]", ], confint(lm(dear ~ y, d))["y", ], 0.02)
})

test_that("draws give a SAAS model's uncertainty, and other mixtures are refused", {
  fit <- quick_saas(x12, y12)
  draws <- saas_draws(fit, 1)[, 1, ]
  expect_equal(vcov(fit), cov(draws))
  expect_equal(unname(confint(fit, "noise", 0.5)[1, ]), unname(quantile(draws[, "noise"])[c(2, 4)]))
  expect_equal(tidy(fit, conf.int = TRUE)[1:4], tidy(fit))
  auto <- gp_auto(x12, y12)
  expect_named(tidy(auto), c("output", "term", "estimate"))
  expect_refused(vcov(auto), "with gp_fit")
  expect_refused(tidy(auto, conf.int = TRUE), "with gp_fit")
  expect_refused(confint(gp_ensemble(list(known_fit()))), "each fit")
})

test_that("a curve has the uncertainty of its components", {
  d <- curves(20)
  fit <- gp_fit(d$x, d$y, linked = TRUE)
  expect_named(vcov(fit), colnames(coef(fit)))
  expect_identical(confint(fit)[[1]]["noise", ], confint(fit, "noise")[[1]][1, ])
})

test_that("a large model's table leaves the slow standard errors until they are asked for", {
  fit <- gp_fit(y ~ a + b, noisy(1001), kernel = "rbf", approximation = "vecchia")
  expect_identical(is.na(tidy(fit)$std.error), tidy(fit)$term == "mean")
  expect_match(printed(summary(fit)), "Ask with conf.int = TRUE")
  expect_false(anyNA(tidy(fit, conf.int = TRUE)))
})

test_that("models of earlier releases have intervals", {
  models <- readRDS(test_path("fixtures", "format-1-all.rds"))$models
  fresh <- saved_models()
  for (name in setdiff(names(models), c("ensemble", "log_ensemble"))) {
    table <- tidy(models[[name]], conf.int = TRUE)
    expect_true(all(table$conf.low <= table$estimate & table$estimate <= table$conf.high), name)
    now <- tidy(fresh[[name]])
    expect_identical(table$std.error == 0, table$term %in% now$term[now$std.error == 0], name)
  }
})

test_that("a factor that the kernel sees too has about the intervals of lm()", {
  cases <- list(
    list(count ~ spray, InsectSprays, "sprayC"),
    list(breaks ~ wool + tension, transform(warpbreaks, tension = paste(tension)), "tensionL"),
    list(len ~ supp + dose, ToothGrowth, "suppVC")
  )
  for (case in cases) {
    ours <- confint(gp_fit(case[[1]], case[[2]], mean = "linear"), paste0("mean[", case[[3]], "]"))
    theirs <- confint(lm(case[[1]], case[[2]]), case[[3]])
    expect_lt(diff(c(ours)), 1.6 * diff(c(theirs)))
    expect_true(ours[1] < mean(theirs) && mean(theirs) < ours[2])
  }
  sprays <- confint(gp_fit(count ~ spray, InsectSprays, mean = "linear"))[-(1:3), ]
  expect_lt(max(abs(sprays - confint(lm(count ~ spray, InsectSprays)))), 0.05)
})
