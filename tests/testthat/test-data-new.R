# New rows whose columns have changed class on the way, as they do in a file.

through_csv <- function(data, ...) {
  file <- withr::local_tempfile()
  utils::write.csv(data, file, row.names = FALSE)
  utils::read.csv(file, ...)
}

test_that("classes that are numbers keep their meaning when they come back as numbers", {
  d <- noisy(70)
  for (classes in list(c(1, 0), c(1, 2), c(2, 1))) {
    d$ok <- factor(classes[1 + (d$y > 0.8)], classes)
    fit <- quiet_fit(ok ~ a + b, d[1:45, ])
    new <- `rownames<-`(d[46:70, ], NULL)
    expect_equal(cv_metrics(cv_holdout(fit, through_csv(new))), cv_metrics(cv_holdout(fit, new)))
  }
  expect_refused(cv_holdout(fit, transform(new, ok = 0)), "neither \"2\" nor \"1\"")
  fit <- quiet_fit(ok ~ a + b, transform(d[1:45, ], ok = ifelse(y > 0.8, "yes", "no")))
  coded <- cv_holdout(fit, transform(new, ok = as.numeric(y > 0.8)))
  expect_equal(coded$series[[1]]$observed, as.numeric(new$y > 0.8))
})

test_that("levels that a reader makes into numbers or logicals are still known", {
  d <- noisy(30)
  for (levels in list(c("01", "02"), c("0.50", "1.00"), c("F", "M"))) {
    d$g <- factor(levels[1 + (d$b > 0.5)])
    fit <- gp_fit(y ~ a + g, d)
    new <- d[d$b <= 0.5, ]
    expect_equal(expect_silent(predict(fit, through_csv(new)))$.pred, predict(fit, new)$.pred)
  }
  fit <- gp_fit(y ~ a + g, transform(d, g = factor(c("1.1", "1.10", "1.2"))))
  new <- data.frame(a = 0, g = c(1.2, 1.1))
  expect_refused(predict(fit, new), "row 2, which could be \"1.1\" or \"1.10\"")
})
