# afex::aov_ez, and emmeans on its multivariate model.
source("tests/reference/common.R")
suppressMessages({library(afex); library(emmeans)})

# Unequal groups, no sphericity, and two people who lack a score.
set.seed(4)
people <- data.frame(person = 1:31, arm = rep(c("a", "b", "c"), c(7, 10, 14)), site = rep_len(c("x", "y", "y"), 31))
cases <- merge(people, expand.grid(time = c("t1", "t2", "t3"), task = c("p", "q", "r", "s"), stringsAsFactors = FALSE))
step <- as.integer(factor(cases$time))
cases$y <- round(20 + 2 * rnorm(31)[cases$person] + step * (rnorm(31)[cases$person] + (cases$arm == "b")) + rnorm(372, sd = step), 2)
cases$y[c(5, 80)] <- NA

analysis <- function(within, between, factor, by = NULL, tasks = "p") {
  data <- cases[cases$task %in% tasks, ]
  fit <- suppressMessages(suppressWarnings(aov_ez("person", "y", data, between, within, anova_table = list(es = "pes"))))
  table <- fit$anova_table
  grid <- emmeans(fit, factor, by = by, model = "multivariate")
  means <- summary(grid)
  pairs <- summary(pairs(grid), infer = TRUE)
  list(
    formula = paste("y ~", paste(c(between, within), collapse = " * ")), tasks = I(tasks), factor = factor, by = by,
    terms = I(rownames(table)),
    table = list(f = table$F, df_num = table$`num Df`, df_den = table$`den Df`, p = table$`Pr(>F)`, partial_eta2 = table$pes),
    means = list(estimate = means$emmean, se = means$SE, ci_low = means$lower.CL, ci_high = means$upper.CL),
    pairs = list(estimate = pairs$estimate, se = pairs$SE, statistic = pairs$t.ratio),
    tukey = list(p = pairs$p.value, ci_low = pairs$lower.CL, ci_high = pairs$upper.CL),
    holm = summary(pairs(grid), by = NULL, adjust = "holm")$p.value
  )
}

every <- c("p", "q", "r", "s")
write_reference("repeated", list(cases = as.list(cases), analyses = list(
  analysis("time", NULL, "time"),
  analysis("time", "arm", "time", "arm"),
  analysis("time", "arm", "arm", "time"),
  analysis(c("time", "task"), NULL, "task", "time", tasks = c("p", "q")),
  analysis(c("time", "task"), c("arm", "site"), "time", "site", tasks = every),
  analysis(c("time", "task"), c("arm", "site"), "arm", tasks = every)
)))
