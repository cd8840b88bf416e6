# By counting the cells between the points' coordinates.
exact_volume <- function(points) {
  edges <- lapply(asplit(pmax(points, 0), 2), function(values) sort(unique(c(0, values))))
  corners <- as.matrix(expand.grid(lapply(edges, `[`, -1)))
  sizes <- Reduce(`*`, expand.grid(lapply(edges, diff)))
  sum(sizes[apply(corners, 1, function(corner) any(colSums(t(points) >= corner) == ncol(points)))])
}

test_that("the front and the margins are those of brute force", {
  withr::local_seed(1)
  for (goals in 1:4) {
    points <- matrix(sample(5, 60 * goals, TRUE) + 0, 60)
    beaten <- apply(points, 1, function(p) {
      any(colSums(t(points) >= p) == goals & colSums(t(points) > p) > 0)
    })
    front <- call_core(core_pareto_front, points)
    expect_setequal(front, which(!beaten & !duplicated(points)))
    new <- matrix(runif(1200 * goals, 0, 6), 1200)
    expected <- apply(new, 1, function(p) min(apply(p - t(points), 2, max)))
    expect_equal(call_core(core_margins, new, points[front, , drop = FALSE]), expected)
  }
  expect_identical(call_core(core_margins, new[1:2, ], new[0, ]), c(Inf, Inf))
})

test_that("a batch's gains add up to the exact gain in hypervolume", {
  withr::local_seed(2)
  for (goals in 1:4) {
    points <- rbind(matrix(runif(4 * goals, 0.3, 1.2), 4), -1, matrix(runif(3 * goals), 3))
    outcomes <- lapply(asplit(points, 2), matrix, 8, 2000)
    batch <- call_core(core_pick_batch, outcomes, rep(1, 5), 5)
    volume <- function(rows) exact_volume(points[c(rows, 6:8), , drop = FALSE])
    expected <- vapply(0:5, function(k) volume(batch$rows[seq_len(k)]), 1)
    expect_lt(max(abs(batch$gains - diff(expected))), 0.01)
    expect_identical(batch$rows[1], which.max(vapply(1:5, volume, 1)))
    expect_equal(batch$left, sum(batch$gains))
    expect_identical(batch$gains[batch$rows == 5], 0)
  }
})

test_that("for one goal, the batch is the greedy one in expected improvement", {
  withr::local_seed(3)
  draws <- matrix(runif(30 * 50), 30)
  priority <- runif(28)
  best <- pmax(draws[29, ], draws[30, ])
  batch <- call_core(core_pick_batch, list(draws), priority, 6)
  for (k in 1:6) {
    gains <- colMeans(pmax(t(draws[1:28, ]) - best, 0))
    expect_identical(batch$rows[k], which.max(gains * priority))
    expect_equal(batch$gains[k], gains[batch$rows[k]])
    best <- pmax(best, draws[batch$rows[k], ])
  }
})
