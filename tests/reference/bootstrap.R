# A case bootstrap, with its resamples, so that the same ones can be given to labkit.
source("tests/reference/common.R")

data <- data_set("conformity")
statistic <- function(data, rows) coef(lm(conformity ~ authoritarianism * partner_status, data[rows, ]))
set.seed(1)
run <- boot::boot(data, statistic, R = 399)

# The jackknife, by one refit a row, centred as Efron and Tibshirani define the acceleration.
jackknife <- t(sapply(seq_len(nrow(data)), function(row) statistic(data, -row)))
empirical <- -scale(jackknife, scale = FALSE)

interval <- function(j) {
  draws <- run$t[, j]
  z0 <- qnorm(mean(draws < run$t0[j]))
  a <- sum(empirical[, j]^3) / (6 * sum(empirical[, j]^2)^1.5)
  z <- z0 + qnorm(c(0.025, 0.975))
  from_boot <- suppressWarnings(boot::boot.ci(run, type = "bca", index = j, L = empirical[, j])$bca)
  list(
    se = sd(draws), percentile = unname(quantile(draws, c(0.025, 0.975))),
    bca = unname(quantile(draws, pnorm(z0 + z / (1 - a * z)))), boot_ranks = unname(from_boot[2:3])
  )
}

write_reference("bootstrap", list(
  counts = apply(boot::boot.array(run), 1, paste, collapse = ""), # a digit a case
  first_draws = lapply(1:20, function(draw) run$t[draw, ]),
  intervals = lapply(seq_along(run$t0), interval)
))
