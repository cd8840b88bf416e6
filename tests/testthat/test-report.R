test_that("the report is one self-contained page in which names stay text", {
  skip_if_not(capabilities("png"))
  data <- setNames(runs(20)[1:4], c("<b>&", "b", "g", "<script>y"))
  data[[4]][3] <- 12
  file <- withr::local_tempfile(fileext = ".html")
  cv <- cross_validate(gp_fit(`<script>y` ~ ., data, kernel = "rbf"), 4, seed = 1)
  expect_identical(cv_report(cv, file, title = "</title><i>"), file)
  page <- paste(readLines(file), collapse = "\n")
  expect_no_match(page, "<b>|<script|<i>|href=|src=\"(?!data:image/png)", perl = TRUE)
  for (text in c(
    "&lt;b&gt;&amp;",
    "&lt;script&gt;y",
    "measure row 3 again",
    "crps",
    "data:image/png"
  )) {
    expect_match(page, text, fixed = TRUE)
  }
})

test_that("a report that cannot be written is refused before any work", {
  cv <- loo_cv(known_fit())
  expect_refused(cv_report(cv), "`file` is missing")
  expect_refused(cv_report(cv, tempdir()), "path of a file")
  expect_refused(cv_report(cv, file.path(tempfile(), "x.html")), "Cannot write")
})

test_that("with a goal it names the best settings, and with two it plots the trade-off", {
  skip_if_not(capabilities("png"))
  fit <- gp_fit(cbind(mpg, qsec) ~ wt + hp, `rownames<-`(mtcars, paste("<i>", rownames(mtcars))))
  cv <- loo_cv(fit)
  file <- withr::local_tempfile(fileext = ".html")
  goal <- c(mpg = "max", qsec = "min")
  best <- gp_best(fit, goal = goal)
  page <- paste(readLines(cv_report(cv, file, goal = goal)), collapse = "\n")
  expect_no_match(page, "<i>")
  for (text in c(sub("<i>", "&lt;i&gt;", rownames(best)), "trade-off between", "beat chance")) {
    expect_match(page, text, fixed = TRUE)
  }
  plot <- plot_trade_off(best_rows(fit, NULL, goal, NULL, emptyenv()), fit$data)
  expect_identical(plot$data$y, best$.pred_qsec)

  plan <- data.frame(wt = c(3, 1.753125), hp = 80)
  one <- format(htmltools::tagList(report_decision(cv, c(mpg = "max"), NULL, plan, emptyenv())))
  expect_match(one, ">1.753125<")
  expect_no_match(one, "<img")
  expect_refused(cv_report(cv, file, limits = list(mpg = c(0, 1))), "need a `goal`")
  expect_refused(cv_report(as_cv_results(y12, x12, 1), file, goal = "max"), "a gpcv model")
})

page_of <- function(cv) {
  paste(readLines(cv_report(cv, withr::local_tempfile())), collapse = " ")
}

test_that("a censored value keeps its sign", {
  d <- kinds(30)
  d$cell[which.max(d$f)] <- "<-0.75"
  expect_match(
    page_of(cross_validate(quiet_fit(cell ~ a + b, d), 5, seed = 1)),
    "<td>&lt;-0.75</td>"
  )
})

test_that("a curve's page has its curves, and the inputs that matter", {
  data <- curves(40)
  fit <- gp_fit(data$x[1:28, ], data$y[1:28, ], linked = TRUE)
  new <- cbind(data$x, data$y)[29:40, ]
  for (cv in list(cross_validate(fit, 4, seed = 1), cv_holdout(fit, new))) {
    expect_match(page_of(cv), "Which inputs matter.*Held-out curves")
  }
})
