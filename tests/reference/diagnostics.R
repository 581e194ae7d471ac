# Influence, variance inflation, partial residuals, lowess and refits without some rows.
source("tests/reference/common.R")

plain <- function(x) I(unname(as.numeric(x)))
by_column <- function(table, names) setNames(lapply(seq_along(names), function(j) plain(table[, j])), names)
fit <- function(set, formula, coding = NULL) lm(as.formula(formula), with_coding(data_set(set), coding))

cases <- function(set, formula, coding = NULL) {
  model <- fit(set, formula, coding)
  names <- c("leverage", "standardized", "studentized", "cooks_d", "covratio")
  table <- cbind(hatvalues(model), rstandard(model), rstudent(model), cooks.distance(model), covratio(model))
  changes <- dfbetas(model)
  n <- nobs(model)
  p <- model$rank
  flags <- cbind(
    abs(table[, 3]) > 2, table[, 1] > 2 * p / n, table[, 4] > 4 / (n - p),
    apply(abs(changes), 1, max) > 2 / sqrt(n), abs(table[, 5] - 1) > 3 * p / n
  )
  label <- as.integer(rownames(table)) - 1
  some <- unique(c(1:10, order(-table[, 4])[1:10]))
  list(
    set = set, formula = formula, coding = coding, label = plain(label[some]),
    table = by_column(
      cbind(table, changes)[some, ], c(names, paste0("dfbetas_", coefficient_names(model)[!is.na(coef(model))]))
    ),
    counts = plain(colSums(flags)), flagged = plain(label[order(-table[, 4])][apply(flags, 1, any)[order(-table[, 4])]])
  )
}

inflation <- function(set, formula, coding = NULL) {
  table <- suppressMessages(car::vif(fit(set, formula, coding)))
  if (!is.matrix(table)) table <- cbind(table, 1, sqrt(table))
  list(
    set = set, formula = formula, coding = coding, terms = I(rownames(table)),
    table = by_column(table, c("gvif", "df", "adjusted"))
  )
}

smooth <- function(set, x, y) {
  data <- na.omit(data_set(set)[c(x, y)])
  list(set = set, x = x, y = y, smooth = plain(lowess(data[[x]], data[[y]])$y))
}

fourth <- lm(y ~ x, subset(data_set("anscombe"), dataset == "IV"))
partial <- residuals(fit("conformity", "conformity ~ poly(authoritarianism, 2) + partner_status"), type = "partial")
without <- coef(summary(lm(reported_weight ~ weight * sex, data_set("self_report")[-c(12, 21), ])))
reading <- qqnorm(rstandard(fit("reading", "post1 ~ pre1")), plot.it = FALSE)

write_reference("diagnostics", list(
  influence = list(
    cases("self_report", "reported_weight ~ weight * sex"),
    cases("film_mood", "negative_post ~ film + trait_anxiety", list(film = "sum")),
    cases("reading", "post1 ~ 0 + pre1 + pre2"),
    cases("reading", "post1 ~ pre1 + I(2 * pre1) + method")
  ),
  fourth = by_column(cbind(rstudent(fourth), cooks.distance(fourth)), c("studentized", "cooks_d")),
  vif = list(
    inflation("anxiety_depression", "depression ~ extraversion + sociability + impulsivity"),
    inflation("big_five", "C ~ education + sex + poly(age, 2)"),
    inflation("penguins", "body_mass ~ flipper_length * species + sex"),
    inflation("conformity", "conformity ~ partner_status * auth_group", list(auth_group = "sum"))
  ),
  lowess = list(
    smooth("self_report", "weight", "reported_weight"), smooth("anscombe", "x", "y"),
    smooth("reading", "pre2", "post3"), smooth("course_ratings", "beauty", "rating")
  ),
  partial = list(plain(partial[, 1]), plain(partial[, 2])),
  without = by_column(without[, c(1, 2, 4)], c("estimate_without", "se_without", "p_without")),
  qq = list(x = plain(sort(reading$x)), y = plain(sort(reading$y)))
))
