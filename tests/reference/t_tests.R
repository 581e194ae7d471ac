# t-tests with Cohen's d, and the paths of a mediation.
source("tests/reference/common.R")

notes <- data_set("note_taking")
# effectsize stops its search early, so its interval is also found again to full precision.
described <- function(test, size, unit, df) {
  t <- size$Cohens_d / unit
  end <- function(below) uniroot(function(ncp) pt(t, df, ncp) - below, t + c(-4, 4), tol = 1e-13)$root * unit
  list(
    t = unname(test$statistic), df = unname(test$parameter), p = test$p.value, d = size$Cohens_d,
    ci_low = test$conf.int[1], ci_high = test$conf.int[2],
    d_interval = c(end(0.975), end(0.025)), effectsize = c(size$CI_low, size$CI_high)
  )
}
n <- nrow(notes)
two <- function(...) described(
  t.test(conceptual ~ notes, notes, ...), effectsize::cohens_d(conceptual ~ notes, data = notes),
  sqrt(sum(1 / table(notes$notes))), n - 2
)

media <- data_set("media_influence")
media$influence[1:3] <- NA
media$intention[4] <- NA
media <- na.omit(media)
path <- function(formula, row) {
  model <- lm(formula, media)
  unname(c(coef(model)[row], confint(model)[row, ]))
}

write_reference("t_tests", list(
  welch = two(), student = two(var.equal = TRUE),
  paired = with(notes, described(
    t.test(conceptual, factual, paired = TRUE), effectsize::cohens_d(conceptual, factual, paired = TRUE), 1 / sqrt(n), n - 1
  )),
  one = with(notes, described(t.test(factual - 50), effectsize::cohens_d(factual, mu = 50), 1 / sqrt(n), n - 1)),
  paths = list(
    a = path(influence ~ page + age, 2), b = path(intention ~ page + age + influence, 4),
    direct = path(intention ~ page + age + influence, 2), total = path(intention ~ page + age, 2)
  )
))
