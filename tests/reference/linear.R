# Linear models, their comparison, power and descriptives.
source("tests/reference/common.R")

columns <- function(table, names) setNames(lapply(seq_along(names), function(j) I(unname(table[, j]))), names)

fit <- function(set, formula, coding = NULL, reference = NULL) {
  model <- lm(as.formula(formula), with_coding(data_set(set), coding, reference))
  s <- summary(model)
  whole <- fit_summary(model)
  tests <- coef(s)[match(names(coef(model)), rownames(coef(s))), , drop = FALSE]
  f <- whole$fstatistic
  list(
    set = set, formula = formula, coding = coding, reference = reference, names = coefficient_names(model),
    coefficients = columns(cbind(tests, confint(model)), c("estimate", "se", "statistic", "p", "ci_low", "ci_high")),
    summary = list(
      n = nobs(model), df_residual = model$df.residual, rss = deviance(model), sigma = s$sigma,
      r2 = whole$r.squared, adj_r2 = whole$adj.r.squared, aic = AIC(model), bic = BIC(model)
    ),
    overall = if (!is.null(f)) {
      list(f = f[[1]], df_num = f[[2]], df_den = f[[3]], p = pf(f[[1]], f[[2]], f[[3]], lower.tail = FALSE))
    },
    first_rows = list(
      label = as.integer(head(names(fitted(model)))) - 1,
      fitted = unname(head(fitted(model))), residuals = unname(head(residuals(model)))
    )
  )
}

prediction <- function(set, formula, new, coding = NULL) {
  model <- lm(as.formula(formula), with_coding(data_set(set), coding))
  bounds <- function(interval) columns(predict(model, new, interval = interval), c("fit", "low", "high"))
  list(
    set = set, formula = formula, coding = coding, new = new,
    confidence = bounds("confidence"), prediction = bounds("prediction")
  )
}

# Every model is fitted to the rows that are complete for all of them.
comparison <- function(set, formulas, nested = TRUE) {
  data <- data_set(set)
  data <- data[complete.cases(data[unique(unlist(lapply(formulas, function(f) all.vars(as.formula(f)))))]), ]
  models <- lapply(formulas, function(formula) lm(as.formula(formula), data))
  aic <- sapply(models, AIC)
  bic <- sapply(models, BIC)
  result <- list(set = set, formulas = formulas, n = nrow(data), compare = list(
    df = sapply(models, function(model) attr(logLik(model), "df")),
    aic = aic, delta_aic = aic - min(aic), bic = bic, delta_bic = bic - min(bic)
  ))
  if (!nested) return(result)
  r2 <- sapply(models, function(model) summary(model)$r.squared)
  pair <- anova(models[[1]], models[[2]])[2, ]
  c(result, list(
    anova = columns(cbind(do.call(anova, models), r2), c("df_residual", "rss", "df", "ss", "f", "p", "r2")),
    first_pair = list(
      f = pair$F, df_num = pair$Df, df_den = pair$Res.Df, p = pair$`Pr(>F)`,
      critical = qf(0.95, pair$Df, pair$Res.Df), r2_change = r2[2] - r2[1], f2 = (r2[2] - r2[1]) / (1 - r2[2])
    )
  ))
}

power_of <- function(f2, n, tested, predictors, alpha) {
  df <- n - predictors - 1
  pf(qf(alpha, tested, df, lower.tail = FALSE), tested, df, ncp = f2 * n, lower.tail = FALSE)
}
studies <- merge(
  expand.grid(f2 = c(0.02, 0.15, 0.35), alpha = c(0.05, 0.001)),
  data.frame(tested = c(1, 2, 5), predictors = c(1, 6, 7))
)
powers <- merge(studies, data.frame(n = c(9, 20, 100, 1000)))
powers$power <- do.call(power_of, powers)
sizes <- merge(studies, data.frame(power = c(0.8, 0.95)))
sizes$n <- with(sizes, mapply(function(f2, tested, predictors, alpha, power) {
  n <- (predictors + 2):5000
  n[power_of(f2, n, tested, predictors, alpha) >= power][1]
}, f2, tested, predictors, alpha, power))

description <- function(set, by = NULL) {
  data <- data_set(set)
  groups <- if (is.null(by)) list(data) else split(data, data[rev(by)], drop = TRUE)
  numeric <- names(data)[sapply(data, is.numeric)]
  rows <- do.call(rbind, lapply(numeric, function(column) t(sapply(groups, function(group) {
    x <- na.omit(group[[column]])
    c(length(x), nrow(group) - length(x), mean(x), sd(x), min(x), median(x), max(x))
  }))))
  counts <- lapply(setdiff(names(data), c(numeric, by)), function(column) {
    lapply(groups, function(group) table(group[[column]], useNA = "ifany"))
  })
  list(
    set = set, by = by, counts = unname(unlist(counts)),
    table = columns(rows, c("n", "missing", "mean", "sd", "min", "median", "max"))
  )
}

covariates <- "health ~ age + sex"
personality <- "health ~ age + sex + O + C + E + A + N"

write_reference("linear", list(
  fits = c(
    lapply(c(covariates, personality, "health ~ education + log(age) * sex", "health ~ factor(exercise) + N"),
           fit, set = "big_five"),
    lapply(c(
      "body_mass ~ species * sex * flipper_length", "log(body_mass) ~ log(flipper_length) + species",
      "body_mass ~ species * island", "body_mass ~ 0 + species", "body_mass ~ bill_depth + species + sex - 1"
    ), fit, set = "penguins"),
    lapply(c(
      "y ~ 1", "y ~ x", "y ~ 0 + x", "y ~ x * z", "y ~ x + I(x^2)", "y ~ I(x + z)", "y ~ factor(k)",
      "y ~ wna + vna", "y ~ x + x2 + z", "y ~ g * h", "y ~ x:g", "y ~ g / x", "y ~ g:h", "y ~ 0 + g:h",
      "y ~ 0 + x:g + x:h", "y ~ 0 + x + x:g", "y ~ x:z + g:x + h", "y ~ (x + z + g)^2", "y ~ I(wna > 0)",
      "y ~ scale(x) + wna", "y ~ poly(x, 3)", "y ~ poly(x, 2, raw = TRUE) * h", "sqrt(y) ~ log10(inc)"
    ), fit, set = "awkward"),
    list(
      fit("film_mood", "tension_post ~ tension_pre + film", reference = list(film = "nature")),
      fit("film_mood", "tension_post ~ tension_pre * film", coding = list(film = "sum")),
      fit("film_mood", "tension_post ~ film * study", list(film = "sum"), list(film = "horror", study = "maps")),
      fit("conformity", "conformity ~ partner_status * auth_group", list(partner_status = "sum", auth_group = "sum"))
    )
  ),
  predictions = list(
    prediction("big_five", "health ~ age * sex", data.frame(age = c(20, NA, 70), sex = c("male", "male", "female"))),
    prediction("film_mood", "tension_post ~ tension_pre + film",
               data.frame(tension_pre = c(5, 20), film = c("sad", "horror")), list(film = "sum")),
    prediction("penguins", "log(body_mass) ~ 0 + species + log(bill_length)",
               data.frame(species = "Gentoo", bill_length = c(40, 55))),
    prediction("awkward", "y ~ factor(k) + x + I(x^2)", data.frame(k = c(10, 2), x = c(0, 12))),
    prediction("awkward", "y ~ poly(x, 2) + scale(z) + wna", data.frame(x = c(1, 11), z = c(0, 2), wna = 1))
  ),
  comparisons = list(
    comparison("big_five", c(covariates, personality)),
    comparison("big_five", c(covariates, personality, paste(personality, "+ exercise + education"))),
    comparison("big_five", c("health ~ N + C", "health ~ exercise", "health ~ education"), nested = FALSE),
    comparison("penguins", c("body_mass ~ 1", "body_mass ~ species", "body_mass ~ species * sex")),
    comparison("penguins", c("body_mass ~ species + island", "body_mass ~ species * island + bill_depth")),
    comparison("awkward", c("y ~ x", "y ~ x + z", "y ~ x + z + g")),
    comparison("awkward", c("y ~ x + vna", "y ~ x + vna + wna")),
    comparison("awkward", c("y ~ x + vna", "y ~ x + z + wna"), nested = FALSE),
    comparison("awkward", c("y ~ x + x2", "y ~ poly(x, 3)")),
    comparison("awkward", c("y ~ 0 + x", "y ~ 0 + x + z"))
  ),
  power = powers,
  sample_size = sizes,
  descriptions = list(
    description("big_five"), description("big_five", "education"), description("penguins", c("species", "sex"))
  )
))
