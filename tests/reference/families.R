# One design, fitted by each family and put through each verb.
source("tests/reference/common.R")
suppressMessages({library(car); library(emmeans)})
emm_options(msg.interaction = FALSE)

set.seed(12)
cases <- data.frame(x = round(rnorm(90), 2), w = round(rnorm(90), 2), g = factor(rep(c("a", "b", "c"), 30)))
linear <- with(cases, 0.4 * x + 0.3 * x * w + 0.5 * (g == "c"))
cases$score <- round(linear + rnorm(90), 2)
cases$passed <- rbinom(90, 1, plogis(linear))
cases$visits <- rpois(90, exp(1 + linear))

described <- function(outcome, family) {
  is_linear <- family == "gaussian"
  fit <- function(predictors, data = cases) {
    formula <- reformulate(predictors, outcome)
    if (is_linear) return(do.call(lm, list(formula, data)))
    settings <- list(formula, family, data, control = glm.control(epsilon = 1e-14, maxit = 200))
    # glm takes its standard errors from its last step but one, so it is started again from its answer.
    do.call(glm, c(settings, list(start = coef(do.call(glm, settings)))))
  }
  full <- fit("g + x * w")
  reduced <- fit("x + w")
  step <- anova(reduced, full, test = if (is_linear) "F" else "Chisq")
  terms <- head(Anova(full), 4)
  tested <- function(grid) {
    table <- summary(grid, infer = c(FALSE, TRUE))
    list(estimate = table[[attr(table, "estName")]], se = table$SE, p = table$p.value)
  }
  groups <- emmeans(full, "g")
  first <- predict(full, head(cases, 3), se.fit = TRUE)
  critical <- qt(0.975, if (is_linear) df.residual(full) else Inf)
  inverse <- family(full)$linkinv
  # Where the slope of x is just significant: a quadratic in w.
  b <- coef(full)[c("x", "x:w")]
  gap <- outer(b, b) - critical^2 * vcov(full)[names(b), names(b)]
  ends <- suppressMessages(confint(full))
  list(
    coefficients = list(estimate = coef(full), se = sqrt(diag(vcov(full)))),
    intervals = list(ci_low = ends[, 1], ci_high = ends[, 2]),
    misfit = deviance(full), null_misfit = deviance(fit("1")), residuals = residuals(full),
    predict = with(first, list(
      fit = inverse(fit), low = inverse(fit - critical * se.fit), high = inverse(fit + critical * se.fit)
    )),
    step_p = step[2, ncol(step)], terms_p = terms[[ncol(terms)]],
    compare = list(aic = c(AIC(reduced), AIC(full)), bic = c(BIC(reduced), BIC(full))),
    means = tested(groups)[1:2], means_on_mean_scale = tested(regrid(groups))[1:2],
    pairwise = tested(pairs(groups)), pairwise_on_mean_scale = tested(pairs(regrid(groups))),
    contrast = lapply(tested(contrast(groups, list(first = c(1, -0.5, -0.5)))), I),
    slopes = tested(emtrends(full, "w", "x", at = list(w = c(-1, 1)))),
    bounds = sort(Re(polyroot(c(gap[1, 1], 2 * gap[1, 2], gap[2, 2])))),
    influence = list(leverage = hatvalues(full), cooks_d = cooks.distance(full), studentized = rstudent(full)),
    without_first_two = coef(fit("g + x * w", cases[-(1:2), ])),
    vif = vif(reduced),
    standardised = coef(reduced)[-1] * c(sd(cases$x), sd(cases$w)) / sd(cases[[outcome]]),
    bootstrap_se = apply(replicate(4000, coef(fit("x + w", cases[sample(90, replace = TRUE), ]))), 1, sd)
  )
}

write_reference("families", list(
  cases = as.list(transform(cases, g = as.character(g))),
  linear = described("score", "gaussian"),
  logistic = described("passed", "binomial"),
  Poisson = described("visits", "poisson")
))
