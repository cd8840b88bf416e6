# The peers, each behind one interface. A peer that is not installed gives NULL.
# GPCV_PYTHON names a Python that has scikit-learn and BoTorch.

bench_file <- function(name) system.file("bench", name, package = "gpcv", mustWork = TRUE)

# Peers take numbers only: each factor becomes indicator columns.
as_numbers <- function(data) {
  factors <- Filter(is.factor, data)
  full <- lapply(factors, function(f) stats::contrasts(f, nlevels(f) == 2))
  x <- stats::model.matrix(y ~ ., data, if (length(full) > 0) full)[, -1, drop = FALSE]
  cbind(x, y = data$y)
}

# Returns, for each table, list(seconds, numbers).
run_python <- function(peer, job, kernel, folds, tables) {
  files <- vapply(tables, function(table) tempfile(fileext = ".csv"), "")
  Map(utils::write.csv, tables, files, row.names = FALSE)
  status <- suppressWarnings(system2(
    Sys.getenv("GPCV_PYTHON", "python3"),
    shQuote(c(bench_file("peers.py"), peer, job, kernel, folds, files)),
    stdout = FALSE,
    stderr = FALSE
  ))
  if (status != 0) {
    return(NULL)
  }
  lapply(paste0(files, ".out"), function(file) {
    values <- scan(file, quiet = TRUE)
    list(seconds = values[1], numbers = values[-1])
  })
}

# Each fits x and y, and returns a function of new rows that gives cbind(mean, sd).
r_peers <- list(
  RobustGaSP = function(x, y, kernel) {
    utils::capture.output(model <- RobustGaSP::rgasp(x, y, nugget.est = TRUE))
    function(new) {
      p <- RobustGaSP::predict(model, new)
      cbind(p$mean, p$sd)
    }
  },
  rlibkriging = function(x, y, kernel) {
    name <- if (kernel == "rbf") "gauss" else "matern5_2"
    model <- rlibkriging::Kriging(y, x, name, noise = "nugget")
    function(new) {
      p <- stats::predict(model, new + 1e-9)
      cbind(p$mean, p$stdev)
    }
  },
  hetGP = function(x, y, kernel) {
    model <- hetGP::mleHomGP(x, y, covtype = if (kernel == "rbf") "Gaussian" else "Matern5_2")
    function(new) {
      p <- stats::predict(model, new)
      cbind(p$mean, sqrt(p$sd2 + p$nugs))
    }
  },
  DiceKriging = function(x, y, kernel) {
    model <- DiceKriging::km(
      design = data.frame(x),
      response = y,
      covtype = if (kernel == "rbf") "gauss" else "matern5_2",
      nugget.estim = TRUE,
      control = list(trace = FALSE)
    )
    function(new) {
      # A new row that equals a training row would be given that row's response.
      p <- stats::predict(
        model,
        data.frame(new + 1e-9),
        "UK",
        checkNames = FALSE,
        light.return = TRUE
      )
      cbind(p$mean, p$sd)
    }
  },
  gpboost = function(x, y, kernel) {
    ones <- function(rows) matrix(1, nrow(rows))
    model <- gpboost::fitGPModel(
      gp_coords = x,
      cov_function = if (kernel == "rbf") "gaussian_ard" else "matern_ard",
      cov_fct_shape = 2.5,
      y = y,
      X = ones(x)
    )
    function(new) {
      p <- stats::predict(model, gp_coords_pred = new, X_pred = ones(new), predict_var = TRUE)
      cbind(p$mu, sqrt(p$var))
    }
  }
)

# Each gives the quantiles of new measurements: a row for each of `new`, a column for each `probs`.
tree_peers <- list(
  dbarts = function(x, y, new, probs) {
    model <- dbarts::bart(x, y, new, verbose = FALSE)
    means <- model$yhat.test
    draws <- means + model$sigma * stats::rnorm(length(means))
    t(apply(draws, 2, stats::quantile, probs))
  },
  ranger = function(x, y, new, probs) {
    model <- ranger::ranger(x = x, y = y, quantreg = TRUE, num.threads = 1)
    stats::predict(model, new, type = "quantiles", quantiles = probs)$predictions
  }
)

# The same from any R peer. It sees inputs that span 0 to 1 in `train`, and a standardised response.
peer_quantiles <- function(peer, train, test, probs) {
  old <- seq_len(nrow(train))
  x <- as_numbers(rbind(train, test))
  ends <- apply(x[old, ], 2, range)
  x <- scale(x, ends[1, ], ends[2, ] - ends[1, ])
  x <- x[, ends[2, ] > ends[1, ] & colnames(x) != "y", drop = FALSE]
  colnames(x) <- paste0("x", seq_len(ncol(x)))
  y <- c(scale(train$y))
  new <- x[-old, , drop = FALSE]
  x <- x[old, , drop = FALSE]
  standard <- if (peer %in% names(tree_peers)) {
    tree_peers[[peer]](x, y, new, probs)
  } else {
    moments <- r_peers[[peer]](x, y, "matern52")(new)
    moments[, 1] + outer(moments[, 2], stats::qnorm(probs))
  }
  mean(train$y) + stats::sd(train$y) * standard
}

run_r <- function(peer, job, kernel, folds, tables) {
  if (!requireNamespace(peer, quietly = TRUE)) {
    return(NULL)
  }
  lapply(tables, function(table) {
    x <- apply(table[, -ncol(table), drop = FALSE], 2, function(v) (v - min(v)) / diff(range(v)))
    y <- table[, ncol(table)]
    predict_rows <- function(held) {
      r_peers[[peer]](x[!held, , drop = FALSE], y[!held], kernel)(x[held, , drop = FALSE])
    }
    set.seed(1)
    seconds <- system.time(
      if (job == "refit") {
        out <- matrix(0, length(y), 2)
        fold <- rep_len(seq_len(folds), length(y))
        for (f in seq_len(folds)) {
          out[fold == f, ] <- predict_rows(fold == f)
        }
      } else {
        out <- predict_rows(seq_along(y) > folds)
      }
    )[["elapsed"]]
    list(seconds = seconds, numbers = c(out))
  })
}

run_peer <- function(peer, ...) (if (peer %in% names(r_peers)) run_r else run_python)(peer, ...)

# CRPS and coverage of means followed by standard deviations.
score_numbers <- function(y, numbers) {
  moments <- matrix(numbers, ncol = 2)
  scores(as_cv_results(y, moments[, 1], pmax(moments[, 2], 1e-12)))
}

scores <- function(cv) {
  metrics <- cv_metrics(cv)
  stats::setNames(metrics$estimate, metrics$metric)[c("rmse", "crps", "nlpd", "coverage95")]
}
