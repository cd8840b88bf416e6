# What the user chose for another package's model, as opposed to what it derived from all the rows.

# A setting that the model keeps only in its call, if that has it as a constant. A variable of that
# name may mean something else by now.
call_setting <- function(call, name) {
  tryCatch(
    {
      value <- eval(call[[name]], baseenv())
      if (!is.function(value)) value
    },
    error = function(e) NULL
  )
}

# The same for a setting whose `stored` value the model has too. If the call took it from a
# variable, it is the user's only if it looks typed.
chosen_setting <- function(call, name, stored) {
  call_setting(call, name) %||% if (!is.null(call[[name]]) && looks_typed(stored)) stored
}

looks_typed <- function(values) all(abs(signif(values, 6) - values) <= 1e-14 * abs(values))
