# Logistic models, their tests, diagnostics, means and slopes.
source("tests/reference/common.R")
suppressMessages({library(car); library(emmeans)})
emm_options(msg.interaction = FALSE)
tight <- glm.control(epsilon = 1e-14, maxit = 200)

# glm takes its standard errors from the weights of its last step but one, so it is started again from its answer.
fit <- function(formula, data) {
  model <- do.call(glm, list(as.formula(formula), binomial, data, control = tight))
  start <- replace(coef(model), is.na(coef(model)), 0)
  do.call(glm, list(as.formula(formula), binomial, data, control = tight, start = start))
}

# confint interpolates along the profile. This finds its ends exactly, holding a coefficient with an offset.
profiled <- function(model, j, side) {
  x <- model.matrix(model)
  rise <- function(b) suppressWarnings(glm.fit(
    x[, -j, drop = FALSE], model$y, offset = b * x[, j], family = binomial(), control = tight
  ))$deviance - deviance(model) - qchisq(0.95, 1)
  se <- sqrt(vcov(model)[j, j])
  uniroot(rise, sort(coef(model)[j] + side * se * c(1, 3.2)), tol = 1e-12 * se)$root
}

described <- function(set, formula, coding = NULL) {
  model <- fit(formula, with_coding(data_set(set), coding))
  table <- coef(summary(model))
  rough <- matrix(suppressMessages(confint(model)), ncol = 2)
  first <- predict(model, se.fit = TRUE)
  first <- data.frame(fit = head(first$fit, 8), margin = qnorm(0.975) * head(first$se.fit, 8))
  ends <- function(side) I(sapply(seq_along(coef(model)), profiled, model = model, side = side))
  list(
    data = set, formula = formula, coding = coding, names = coefficient_names(model),
    coefficients = list(
      estimate = I(table[, 1]), se = I(table[, 2]), statistic = I(table[, 3]), p = I(table[, 4]),
      ci_low = ends(-1), ci_high = ends(1)
    ),
    confint = list(ci_low = I(rough[, 1]), ci_high = I(rough[, 2])),
    fit = list(
      n = nobs(model), df_residual = df.residual(model), deviance = deviance(model),
      null_deviance = model$null.deviance, aic = AIC(model), bic = BIC(model)
    ),
    residuals = head(resid(model), 8),
    predictions = with(first, list(fit = plogis(fit), low = plogis(fit - margin), high = plogis(fit + margin)))
  )
}

titanic <- na.omit(data_set("titanic"))
formula <- "survived ~ sex * ticket_class + age"
cells <- fit(formula, titanic)
summed <- fit(formula, with_coding(titanic, list(sex = "sum", ticket_class = "sum")))
tests <- function(table) list(chi2 = table[["LR Chisq"]], df = table$Df, p = table[["Pr(>Chisq)"]])
steps <- function(table) list(chi2 = table$Deviance[-1], df = table$Df[-1], p = table[["Pr(>Chi)"]][-1])

estimates <- function(grid, tested = TRUE, ...) {
  table <- as.data.frame(summary(grid, infer = TRUE, ...))
  values <- list(estimate = I(table[[match("SE", names(table)) - 1]]), se = I(table$SE))
  values <- c(values, list(ci_low = I(table$asymp.LCL), ci_high = I(table$asymp.UCL)))
  if (tested) c(values, list(statistic = I(table$z.ratio), p = I(table$p.value))) else values
}
means <- emmeans(cells, "ticket_class", by = "sex")
crossed <- emmeans(cells, c("sex", "ticket_class"))
gaps <- list(gap = c(1, -1, 0, 0, -1, 1))

volunteering <- data_set("volunteering")
lines <- fit("volunteer ~ extraversion * neuroticism", volunteering)
at <- list(neuroticism = c(5, 12, 20))
trends <- emtrends(lines, "neuroticism", var = "extraversion", at = at)
# emtrends steps forwards; a central difference of probabilities is exact to more digits.
step <- 1e-3
either_side <- c(at, list(extraversion = mean(volunteering$extraversion) + c(-step, step)))
steepness <- contrast(
  regrid(emmeans(lines, "extraversion", by = "neuroticism", at = either_side)), list(slope = c(-1, 1) / (2 * step))
)
p_at <- function(z) test(emtrends(lines, "neuroticism", var = "extraversion", at = list(neuroticism = z)))$p.value

awkward <- data_set("awkward")
small <- fit("b ~ x + z", awkward)
inflation <- vif(fit("survived ~ sex + ticket_class + age", titanic))

write_reference("logistic", list(
  models = list(
    described("awkward", "yn ~ x"), described("awkward", "b ~ x + wna"), described("awkward", "b ~ 0 + z + w"),
    described("wells", "switched ~ log(arsenic) + distance + education + association"),
    described("titanic", formula), described("titanic", "survived ~ ticket_class", list(ticket_class = "sum")),
    described("volunteering", "volunteer ~ sex + extraversion * neuroticism"),
    described("job_search", "employed ~ group + education + age + I(age^2)")
  ),
  types = list(
    steps(anova(cells, test = "Chisq")), tests(Anova(cells, type = 2)), tests(Anova(summed, type = 3))
  ),
  sequence = steps(anova(
    fit("survived ~ age", titanic), fit("survived ~ age + sex", titanic), cells, test = "Chisq"
  )),
  means = list(
    log_odds = estimates(means, FALSE), probability = estimates(means, FALSE, type = "response"),
    averaged = estimates(emmeans(cells, "sex"), FALSE, type = "response")
  ),
  pairs = list(
    log_odds = estimates(pairs(means), adjust = "bonferroni"),
    odds = estimates(pairs(means), adjust = "bonferroni", type = "response"),
    probability = estimates(pairs(regrid(means)), adjust = "bonferroni")
  ),
  tukey = estimates(pairs(means)),
  gaps = list(log_odds = estimates(contrast(crossed, gaps)), probability = estimates(contrast(regrid(crossed), gaps))),
  slopes = list(log_odds = estimates(trends), probability = estimates(steepness)),
  slope_differences = estimates(pairs(update(steepness, by = NULL)), adjust = "bonferroni"),
  bound = uniroot(function(z) p_at(z) - 0.05, c(10, 20), tol = 1e-12)$root,
  influence = list(
    leverage = hatvalues(small), standardized = rstandard(small), studentized = rstudent(small),
    cooks_d = cooks.distance(small), covratio = covratio(small), dfbetas_x = dfbetas(small)[, "x"]
  ),
  vif = list(gvif = inflation[, 1], adjusted = inflation[, 3]),
  without = coef(fit("b ~ x + z", awkward[-c(4, 20), ]))
))
