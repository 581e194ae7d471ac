# HC3 standard errors, and everything that is made from them.
source("tests/reference/common.R")
library(emmeans)

data <- as.data.frame(jsonlite::fromJSON("tests/reference/families.json")$cases, stringsAsFactors = TRUE)
hc3 <- function(model, ...) sandwich::vcovHC(model, "HC3")
first <- lm(score ~ x, data)
small <- lm(score ~ x + w, data)
full <- lm(score ~ g + x * w, data)
crossed <- lm(score ~ g * x, data, contrasts = list(g = "contr.sum"))
groups <- emmeans(full, "g", vcov. = hc3(full))
tests <- lmtest::coeftest(full, hc3)
steps <- lmtest::waldtest(first, small, full, vcov = hc3)
rows <- model.matrix(full)[1:3, ]
v <- hc3(full)[c("x", "x:w"), c("x", "x:w")]
b <- coef(full)[c("x", "x:w")]
q <- outer(b, b) - qt(0.975, df.residual(full))^2 * v
standard <- lm(scale(score) ~ scale(x) + scale(w), data)

write_reference("robust", list(
  model = list(se = tests[, 2], p = tests[, 4], ci_low = lmtest::coefci(full, vcov. = hc3)[, 1]),
  overall = lmtest::waldtest(full, vcov = hc3)$F[2],
  anova = head(car::Anova(full, white.adjust = "hc3")$F, -1),
  type_3 = car::Anova(crossed, type = 3, white.adjust = "hc3")$F[2:4],
  anova_sequence = list(f = steps$F, p = steps$`Pr(>F)`),
  margin = qt(0.975, df.residual(full)) * sqrt(diag(rows %*% hc3(full) %*% t(rows))),
  means = list(se = summary(groups)$SE),
  pairwise = list(se = summary(pairs(groups))$SE),
  contrast = list(se = summary(contrast(groups, list(c(1, -0.5, -0.5))))$SE),
  slopes = list(se = summary(emtrends(full, "w", "x", at = list(w = c(-1, 1)), vcov. = hc3(full)))$SE),
  bounds = sort(Re(polyroot(c(q[1, 1], 2 * q[1, 2], q[2, 2])))),
  standardise = list(se = sqrt(diag(hc3(standard)))[-1]),
  without_first_two = lmtest::coeftest(update(full, data = data[-(1:2), ]), hc3)[, 4]
))
