# What the other inputs say about each one, and values for it that agree with them.

# Inputs stand in for one if they explain this share of its variance.
stand_in_share <- 0.75

# Columns of mean 0: a factor's levels; or a number, its square and its rank.
input_basis <- function(values, factor) {
  if (factor) {
    levels <- utils::head(names(sort(-table(values))), 30)
    return(scale(outer(values, as.double(levels), "=="), scale = FALSE))
  }
  u <- (values - mean(values)) / max(stats::sd(values), smallest_spread)
  scale(cbind(u, u^2, rank(values)), scale = FALSE)
}

# For each input: the inputs that it depends `on`, the `share` that they explain, and the `fitted`
# values of its `target`, which for a factor has a column for each level. The inputs that are
# `apart` from it are left out.
dependences <- function(x, factor, apart) {
  bases <- lapply(seq_len(ncol(x)), function(j) input_basis(x[, j], factor[j]))
  unit <- function(basis) basis / rep(pmax(sqrt(colSums(basis^2)), 1e-100), each = nrow(basis))
  all <- do.call(cbind, lapply(bases, unit))
  owner <- rep(seq_along(bases), vapply(bases, ncol, 1))
  lapply(seq_along(bases), function(j) {
    target <- if (factor[j]) outer(x[, j], unique(x[, j]), "==") + 0 else x[, j, drop = FALSE]
    closeness <- apply(abs(crossprod(all, unit(bases[[j]]))), 1, max)
    near <- utils::head(setdiff(owner[order(-closeness)], c(j, apart[[j]])), 20)
    c(forward_fit(target, bases, near, 0.01 / length(bases)), list(target = target))
  })
}

# Adds the best of the inputs `near`, one at a time, for as long as an F test at `level` asks.
forward_fit <- function(target, bases, near, level) {
  fit_on <- function(on) {
    fit <- stats::.lm.fit(do.call(cbind, c(list(rep(1, nrow(target))), bases[on])), target)
    list(on = on, residuals = fit$residuals, left = sum(fit$residuals^2), rank = fit$rank)
  }
  now <- empty <- fit_on(integer())
  while (length(near) > 0 && now$left > 1e-12 * empty$left) {
    tried <- lapply(near, function(k) fit_on(c(now$on, k)))
    used <- gather(tried, "rank", 0) - now$rank
    spare <- nrow(target) - now$rank - used
    f <- (now$left / gather(tried, "left", 0) - 1) * spare / used
    chance <- stats::pf(f, pmax(used, 1), pmax(spare, 1), lower.tail = FALSE, log.p = TRUE)
    best <- which.min(replace(chance, used < 1 | spare < 3 | is.na(chance), 0))
    if (!isTRUE(chance[best] < log(level) && used[best] >= 1 && spare[best] >= 3)) {
      break
    }
    now <- tried[[best]]
    near <- near[-best]
  }
  share <- if (length(now$on) > 0) 1 - now$left / empty$left else 0
  list(on = now$on, share = share, fitted = target - now$residuals)
}

# The sets of inputs that can stand in for each other.
stand_ins <- function(dependences) {
  set <- seq_along(dependences)
  for (j in which(gather(dependences, "share", 0) >= stand_in_share)) {
    set[set %in% set[dependences[[j]]$on]] <- set[j]
  }
  unname(Filter(function(inputs) length(inputs) > 1, split(seq_along(set), set)))
}

# For each of the `rows`, a row whose value of the input is the quantile `u` of what it might have
# been, given the row's other inputs.
donor_rows <- function(dependence, rows, u) {
  target <- dependence$target
  if (ncol(target) > 1) {
    chances <- pmax(dependence$fitted[rows, , drop = FALSE], 0)
    ends <- chances %*% upper.tri(diag(ncol(target)), diag = TRUE) / rowSums(chances)
    return(apply(target, 2, which.max)[pmin(1 + rowSums(ends < u), ncol(target))])
  }
  residuals <- sort(target - dependence$fitted)
  wanted <- dependence$fitted[rows] + residuals[ceiling(u * length(residuals))]
  nearest_value(wanted, target)
}
