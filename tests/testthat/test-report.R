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
