# What a model has learned, in words. Several members count by their weights.

# The weighted mean of f(member), which is `none` for a member that lacks the part.
member_mean <- function(members, f, none = 0) {
  weights <- gather(members, "weight", 0)
  Reduce(`+`, Map(function(member, w) w * (f(member) %||% none), members, weights)) / sum(weights)
}

# A bend of c makes the steps at one end of the range count exp(c) times those at the other.
warp_notes <- function(members, data) {
  bend <- member_mean(members, function(member) member$values$input_warp)
  names <- ticked(readable(kernel_inputs(data)))
  note <- function(at, one, several) {
    if (any(at)) paste(listing(names[at]), if (sum(at) == 1) one else several)
  }
  c(
    note(bend > 4, "acts on a log scale.", "act on a log scale."),
    note(
      bend > 1.5 & bend <= 4,
      "matters most where it is low.",
      "matter most where they are low."
    ),
    note(bend < -1.5, "matters most where it is high.", "matter most where they are high.")
  )
}
