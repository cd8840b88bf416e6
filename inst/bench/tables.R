# Real regression tables that did not shape gpcv, by package. The list was fixed before gpcv saw any
# of them: drop none for its result, and tune nothing on them. Responses are as recorded.

table_formulas <- list(
  agridat = list(
    cleveland.soil = resistivity ~ easting + northing,
    holshouser.splitstrip = yield ~ cultivar + spacing + pop + block,
    ilri.sheep = weanwt ~ year + sex + gen + birthwt + weanage + damage,
    lasrosas.corn = yield ~ factor(year) + lat + long + nitro + topo + bv,
    reid.grasses = drymatter ~ nitro + year + gen,
    streibig.competition = bdwt ~ bseeds + sseeds + block,
    thompson.cornsoy = corn ~ state +
      year +
      rain0 +
      temp5 +
      rain6 +
      temp6 +
      rain7 +
      temp7 +
      rain8 +
      temp8,
    waynick.soil = nitro ~ field + x + y
  ),
  alr4 = list(
    BGSall = HT18 ~ Sex + WT2 + HT2 + WT9 + HT9 + LG9 + ST9,
    domedata1 = Dist ~ Date + Cond + Angle + Velocity + BallWt + BallDia,
    lakes = Species ~ MaxDepth + MeanDepth + Elev + Lat + Long + Dist + NLakes + Area,
    sniffer = Y ~ TankTemp + GasTemp + TankPres + GasPres,
    ufc = Height ~ Dbh + Species,
    walleye = length ~ age + factor(period),
    wblake = Length ~ Age + Scale,
    wm2 = CSpd ~ RSpd + RDir
  ),
  carData = list(
    Prestige = prestige ~ education + income + women + type,
    Wong = piq ~ days + duration + sex + age
  ),
  DAAG = list(
    biomass = wood ~ dbh + species,
    codling = pobs ~ dose + ct + Cultivar + year,
    dewpoint = dewpt ~ maxtemp + mintemp,
    hurricNamed = deaths ~ LF.WindsMPH + LF.PressureMB + NDAM2014 + mf,
    leaftemp = tempDiff ~ CO2level + vapPress,
    rice = ShootDryMass ~ fert + variety + factor(Block),
    tinting = it ~ age + sex + tint + target
  ),
  daewr = list(eptaxr = y ~ .),
  faraway = list(
    choccake = breakang ~ recipe + temp,
    fat = brozek ~ age +
      weight +
      height +
      neck +
      chest +
      abdom +
      hip +
      thigh +
      knee +
      ankle +
      biceps +
      forearm +
      wrist,
    fruitfly = longevity ~ thorax + activity,
    globwarm = nhtemp ~ wusa +
      jasper +
      westgreen +
      chesapeake +
      tornetrask +
      urals +
      mongolia +
      tasman,
    pipeline = Lab ~ Field + Batch,
    prostate = lpsa ~ lcavol + lweight + age + lbph + svi + lcp + gleason + pgg45
  ),
  GLMsData = list(
    AIS = LBM ~ Sex + Ht + Wt + RBC,
    breakdown = Strength ~ Time + Temperature,
    energy = Energy ~ Fat + NonFat,
    fineroot = RLD ~ Rstock + Spacing + Zone,
    flathead = Biomass ~ Lon + Lat + Depth + Distance + Area,
    lime = Foliage ~ DBH + Age + Origin,
    lungcap = FEV ~ Age + Ht + Gender + Smoke
  ),
  modeldata = list(biomass = HHV ~ carbon + hydrogen + oxygen + nitrogen + sulfur),
  robustbase = list(
    NOxEmissions = LNOx ~ LNOxEm + sqrtWS,
    pulpfiber = Y1 ~ X1 + X2 + X3 + X4
  ),
  Sleuth3 = list(
    case0902 = Brain ~ Body + Gestation + Litter,
    case1301 = Cover ~ Block + Treat,
    ex0826 = Life ~ Mass + Metab,
    ex1031 = ClutchVolume ~ BodyMass + Group,
    ex1124 = MaxDist ~ BodyMass + Type,
    ex2414 = Percent ~ Treatment + Location
  )
)

# The complete rows of a table, with its response first and named `y`.
read_table <- function(package, name) {
  found <- new.env()
  utils::data(list = name, package = package, envir = found)
  rows <- stats::model.frame(table_formulas[[package]][[name]], found[[name]])
  columns <- lapply(rows, function(v) if (is.numeric(v)) v else factor(v))
  stats::setNames(data.frame(columns), make.names(c("y", names(rows)[-1]), unique = TRUE))
}

real_tables <- function() {
  packages <- rep(names(table_formulas), lengths(table_formulas))
  items <- unlist(lapply(table_formulas, names))
  stats::setNames(Map(read_table, packages, items), paste0(packages, "::", items))
}
