# emmeans::eff_size, with the model's residual SD.
source("tests/reference/common.R")
suppressMessages(library(emmeans))

set.seed(7)
cases <- data.frame(a = sample(c("p", "q", "r"), 50, TRUE), b = sample(c("u", "v"), 50, TRUE), x = round(rnorm(50), 2))
cases$y <- round(cases$x + (cases$a == "q") + (cases$b == "v") + rnorm(50), 2)
sizes <- function(formula, by = NULL) {
  model <- lm(as.formula(formula), cases)
  d <- eff_size(emmeans(model, "a", by = by), sigma(model), df.residual(model))
  list(formula = formula, by = if (is.null(by)) NA else by, d = summary(d)$effect.size)
}
write_reference("cohens_d", list(cases = as.list(cases), sizes = list(
  sizes("y ~ a"), sizes("y ~ a + x"), sizes("y ~ a * b + x", "b")
)))
