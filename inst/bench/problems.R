# Simulators and small problems that the benchmarks share: data frames with a response `y`.

observed <- function(data, response, inputs = setdiff(names(data), response), most = 160) {
  data <- as.data.frame(data)
  table <- stats::na.omit(cbind(data[inputs], y = as.double(data[[response]])))
  table <- table[utils::head(withr::with_seed(1, sample(nrow(table))), most), ]
  plain <- function(v) if (is.factor(v)) factor(as.character(v)) else as.double(v)
  as.data.frame(lapply(table, plain))
}

# A Latin hypercube over the box. `noise` is a share of the function's standard deviation.
simulated <- function(simulator, n, noise, seed) {
  withr::local_seed(seed)
  x <- lapply(simulator$box, function(side) {
    side[1] + diff(side) * (sample(n) - stats::runif(n)) / n
  })
  y <- do.call(simulator$f, x)
  data.frame(
    stats::setNames(x, paste0("x", seq_along(x))),
    y = y + stats::rnorm(n) * noise * stats::sd(y)
  )
}

simulator <- function(f, ...) list(f = f, box = list(...))
cube <- function(f, d, side = c(0, 1)) list(f = f, box = rep(list(side), d))

branin <- simulator(
  function(a, b) {
    (b - 5.1 * (a / (2 * pi))^2 + 5 * a / pi - 6)^2 + (10 - 10 / (8 * pi)) * cos(a) + 10
  },
  c(-5, 10),
  c(0, 15)
)

borehole <- simulator(
  function(well, reach, upper, high, lower, low, depth, conductivity) {
    spread <- log(reach / well)
    2 *
      pi *
      upper *
      (high - low) /
      (spread * (1 + upper / lower) + 2 * depth * upper / (well^2 * conductivity))
  },
  c(0.05, 0.15),
  c(100, 50000),
  c(63070, 115600),
  c(990, 1110),
  c(63.1, 116),
  c(700, 820),
  c(1120, 1680),
  c(9855, 12045)
)

friedman <- function(d) {
  cube(function(a, b, c, d, e, ...) 10 * sin(pi * a * b) + 20 * (c - 0.5)^2 + 10 * d + 5 * e, d)
}

piston <- simulator(
  function(mass, area, volume, spring, pressure, ambient, gas) {
    force <- pressure * area + 19.62 * mass - spring * volume / area
    work <- pressure * volume * ambient / gas
    filled <- area * (sqrt(force^2 + 4 * spring * work) - force) / (2 * spring)
    2 * pi * sqrt(mass / (spring + work * (area / filled)^2))
  },
  c(30, 60),
  c(0.005, 0.02),
  c(0.002, 0.01),
  c(1000, 5000),
  c(90000, 110000),
  c(290, 296),
  c(340, 360)
)

circuit <- simulator(
  function(b1, b2, feedback, c1, c2, gain) {
    load <- gain * (c2 + 9)
    ((12 * b2 / (b1 + b2) + 0.74) * load + 11.35 * feedback + 0.74 * feedback * load / c1) /
      (load + feedback)
  },
  c(50, 150),
  c(25, 70),
  c(0.5, 3),
  c(1.2, 2.5),
  c(0.25, 1.2),
  c(50, 300)
)

ishigami <- cube(function(a, b, c) sin(a) * (1 + 0.1 * c^4) + 7 * sin(b)^2, 3, c(-pi, pi))

kinked <- cube(
  function(a, b, c, d) {
    (abs(4 * a - 2)) * (abs(4 * b - 2) + 1) * (abs(4 * c - 2) + 4.5) * (abs(4 * d - 2) + 9)
  },
  4
)

arm <- list(
  f = function(t1, t2, t3, l1, l2, l3) {
    Mod(l1 * exp(1i * t1) + l2 * exp(1i * (t1 + t2)) + l3 * exp(1i * (t1 + t2 + t3)))
  },
  box = rep(list(c(0, 2 * pi), c(0, 1)), each = 3)
)

wing <- simulator(
  function(area, fuel, aspect, sweep, pressure, taper, thickness, load, gross, paint) {
    slant <- cos(sweep * pi / 180)
    0.036 *
      area^0.758 *
      fuel^0.0035 *
      (aspect / slant^2)^0.6 *
      pressure^0.006 *
      taper^0.04 *
      (100 * thickness / slant)^-0.3 *
      (load * gross)^0.49 +
      area * paint
  },
  c(150, 200),
  c(220, 300),
  c(6, 10),
  c(-10, 10),
  c(16, 45),
  c(0.5, 1),
  c(0.08, 0.18),
  c(2.5, 6),
  c(1700, 2500),
  c(0.025, 0.08)
)

franke <- cube(
  function(a, b) {
    a <- 9 * a
    b <- 9 * b
    0.75 *
      exp(-((a - 2)^2 + (b - 2)^2) / 4) +
      0.75 * exp(-(a + 1)^2 / 49 - (b + 1) / 10) +
      0.5 * exp(-((a - 7)^2 + (b - 3)^2) / 4) -
      0.2 * exp(-(a - 4)^2 - (b - 7)^2)
  },
  2
)

park <- cube(
  function(a, b, c, d) {
    a / 2 * (sqrt(1 + (b + c^2) * d / a^2) - 1) + (a + 3 * d) * exp(1 + sin(c))
  },
  4
)

curved <- cube(
  function(a, b, c) {
    4 * (a - 2 + 8 * b - 8 * b^2)^2 + (3 - 4 * b)^2 + 16 * sqrt(c + 1) * (2 * c - 1)^2
  },
  3
)

beam <- simulator(
  function(width, height, modulus, across, down) {
    4e6 / (modulus * width * height) * sqrt((down / height^2)^2 + (across / width^2)^2)
  },
  c(2, 4),
  c(2, 4),
  c(2.6e7, 3.2e7),
  c(300, 700),
  c(800, 1200)
)

ripple <- cube(function(a) sin(10 * pi * a) / (2 * a) + (a - 1)^4, 1, c(0.5, 2.5))

held_out_problems <- function() {
  tables <- list(
    rock = observed(datasets::rock, "perm"),
    states = observed(datasets::state.x77, "Life Exp"),
    judges = observed(datasets::USJudgeRatings, "RTEN"),
    uptake = observed(datasets::CO2, "uptake", c("Type", "Treatment", "conc")),
    faithful = observed(datasets::faithful, "eruptions", most = 120),
    petrol = observed(MASS::petrol[-1], "Y"),
    cars93 = observed(
      MASS::Cars93,
      "MPG.highway",
      c("EngineSize", "Horsepower", "RPM", "Length", "Width", "Weight", "Origin")
    ),
    cats = observed(MASS::cats, "Hwt")
  )
  c(tables, held_out_simulators(c(80, 50, 40, 60, 60, 80)))
}

# `rows` has a number for each, or one for all.
held_out_simulators <- function(rows) {
  problems <- list(wing = wing, franke = franke, park = park)
  noisy <- list(curved_noisy = curved, beam_noisy = beam, ripple_noisy = ripple)
  Map(simulated, c(problems, noisy), rows, c(0, 0, 0, 0.1, 0.05, 0.05), 31:36)
}

# A column for each seed, on all cores.
each_seed <- function(count, trial) {
  one <- function(seed) {
    withr::local_options(gpcv.threads = 1)
    withr::with_seed(seed, suppressMessages(suppressWarnings(trial(seed))))
  }
  do.call(cbind, parallel::mclapply(seq_len(count), one))
}
