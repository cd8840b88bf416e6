# What the user chose for another package's model, as opposed to what it derived from all the rows.

# An option that the model keeps only in its call, if that has it as a constant. A variable of that
# name may mean something else by now.
call_option <- function(call, name) {
  tryCatch(
    {
      value <- eval(call[[name]], baseenv())
      if (!is.function(value)) value
    },
    error = function(e) NULL
  )
}

# The same for an option whose `stored` value the model has too. It is the user's unless it is the
# `default` for these rows.
chosen_option <- function(call, name, stored, default) {
  call_option(call, name) %||% if (!is.null(call[[name]]) && !same_values(stored, default)) stored
}

model_with_data <- function(model, data) {
  if (!is.null(data) && !inherits(model, c("homGP", "hetGP"))) {
    fail("This model has its own data.", "Leave `data` out, or give new rows to cv_holdout().")
  }
  as_model(model, data)
}

check_own_order <- function(data) {
  if (isTRUE(data$regrouped)) {
    fail(
      "hetGP has regrouped the replicates, and has not kept the order of your rows.",
      "Give the inputs that it was fitted to, as `data`."
    )
  }
}
