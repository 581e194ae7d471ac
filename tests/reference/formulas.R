# Random formulas on random frames. For a larger trial: Rscript tests/reference/formulas.R 600
source("tests/reference/common.R")
invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
count <- as.integer(c(commandArgs(trailingOnly = TRUE), 40)[1])
set.seed(3)

pick <- function(options) options[[sample(length(options), 1)]]

frame <- function(n, gaps) {
  normal <- function() round(rnorm(n), 2)
  data <- data.frame(
    y = round(rexp(n) + 1, 2), pre = normal(), x = normal(), `sleep hrs` = round(runif(n, 3, 9), 1),
    Leaf.Len = normal(), "größe" = sample(150:190, n, TRUE), C = normal(), k = sample(c(1, 2, 10), n, TRUE),
    g = sample(c("ctl", "low", "top"), n, TRUE), `a & b` = sample(c("no", "yes"), n, TRUE),
    tf = runif(n) < 0.5, check.names = FALSE
  )
  for (column in sample(names(data), gaps)) data[sample(n, 2), column] <- NA
  data
}

VARIABLES <- c(
  "x", "x", "`sleep hrs`", "Leaf.Len", "größe", "C", "k", "g", "g", "g", "`a & b`", "`a & b`", "tf", "tf",
  "factor(k)", "scale(x)", "scale(größe, scale = FALSE)", "poly(Leaf.Len, 2)", "poly(C, 3, raw = TRUE)",
  "log(`sleep hrs`)", "log(größe, 2)", "log10(k)", "sqrt(k)", "exp(-x)", "abs(C)", "I(x^2)", "I(-C^2 + x/2)",
  "I(x > 0)", 'I(g == "low")', "I(x > 0 & C < 0.5)", "I(!tf | k == 2)", "I(tf * 2^k^0.5)"
)
OUTCOMES <- c("y", "y", "y", "log(y)", "y - pre", "(y + pre)/2", "scale(y)", "I(y^2)", "1/y", "-y", "y > 1.7")

right_side <- function(variables) {
  if (length(variables) == 1) return(variables)
  first <- seq_len(sample(length(variables) - 1, 1))
  operator <- pick(c(" + ", " + ", " + ", " * ", " * ", ":", "/", " %in% "))
  text <- paste0(right_side(variables[first]), operator, right_side(variables[-first]))
  sprintf(pick(c("%s", "%s", "(%s)", if (operator == " + ") c("(%s)^2", "(%s)^3"))), text)
}

random_formula <- function() {
  variables <- sample(unique(sample(VARIABLES, 6)))
  variables <- head(variables, pick(c(1, 2, 2, 3, 3, 3, 4, 4)))
  right <- right_side(variables)
  if (runif(1) < 0.06) right <- paste(". +", right)
  if (runif(1) < 0.2) right <- paste0(right, " + ", pick(variables), ":", pick(c("pre", "C")))
  terms <- attr(terms(as.formula(paste("y ~", right)), data = frames[[1]]), "term.labels")
  if (length(terms) > 1 && runif(1) < 0.3) right <- paste(right, "-", pick(terms))
  paste(pick(OUTCOMES), "~", sprintf(pick(c(rep("%s", 7), "0 + %s", "%s - 1", "-1 + %s", "%s + 0 + 1")), right))
}

fit <- function(formula, which) {
  data <- frames[[which]]
  # In labkit alone, a column whose terms were all removed drops no rows.
  terms <- terms(as.formula(formula), data = data)
  is_used <- rowSums(attr(terms, "factors")) > 0
  needed <- unlist(lapply(as.list(attr(terms, "variables"))[-1][c(TRUE, is_used[-1])], all.vars))
  for (column in setdiff(names(data), needed)) data[is.na(data[[column]]), column] <- na.omit(data[[column]])[1]
  model <- lm(terms, data)
  if (model$df.residual < 3 || sigma(model) < 1e-8) stop("too little noise")
  new <- new_rows
  for (column in setdiff(names(new), needed)) new[[column]] <- na.omit(new[[column]])[1]
  list(
    formula = formula, frame = which - 1, names = I(names(coef(model))), estimate = I(unname(coef(model))),
    se = I(unname(sqrt(diag(vcov(model))))), n = nobs(model), df_residual = model$df.residual,
    r2 = fit_summary(model)$r.squared,
    predicted = if (!anyNA(coef(model))) I(unname(predict(model, new, interval = "prediction")[, "upr"]))
  )
}

frames <- lapply(seq_len(ceiling(count / 20)), function(i) frame(pick(c(36, 48)), pick(2:5)))
new_rows <- frame(4, 0)
new_rows[4, c("x", "g")] <- NA
cases <- list()
while (length(cases) < count) {
  # R cannot fit some of them: poly() stops at a missing value, for one.
  case <- tryCatch(suppressWarnings(fit(random_formula(), sample(length(frames), 1))), error = function(e) NULL)
  if (!is.null(case)) cases <- c(cases, list(case))
}
write_reference("formulas", list(frames = lapply(frames, as.list), new = as.list(new_rows), cases = cases))
