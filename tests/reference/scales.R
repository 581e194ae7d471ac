# Scale scores, Cronbach's alpha and correlations. Run from the top of the project: Rscript tests/reference/scales.R
source("tests/reference/common.R")
answers <- data_set("personality_items")

one_scale <- function(items, reverse) {
  keyed <- answers[items]
  keyed[reverse] <- 7 - keyed[reverse]
  complete <- na.omit(keyed)
  fit <- suppressWarnings(psych::alpha(complete, warnings = FALSE))
  limits <- psych::alpha.ci(fit$total$raw_alpha, nrow(complete), length(items), digits = 15)
  some <- ifelse(rowSums(!is.na(keyed)) >= 3, rowMeans(keyed, na.rm = TRUE), NA)
  list(items = items, reverse = I(reverse), n = nrow(complete), alpha = fit$total$raw_alpha,
       ci = c(limits$lower.ci, limits$upper.ci),
       table = list(item_rest_r = fit$item.stats$r.drop, alpha_if_dropped = fit$alpha.drop$raw_alpha),
       all_needed = unname(rowMeans(keyed))[1:80], three_needed = unname(some)[1:80])
}

pairs <- function(method) {
  rows <- na.omit(data_set("big_five")[1:120, c("health", "age", "N", "E")])
  fit <- psych::corr.test(rows, method = method, adjust = "none")$ci
  list(r = fit$r, p = fit$p, ci_low = fit$lower, ci_high = fit$upper)
}

writeLines(jsonlite::toJSON(list(
  scales = list(one_scale(paste0("A", 1:5), "A1"), one_scale(paste0("C", 1:5), c("C4", "C5")),
                one_scale(paste0("A", 1:5), character())),
  correlations = list(pearson = pairs("pearson"), spearman = pairs("spearman"))
), digits = I(15), auto_unbox = TRUE, na = "null"), "tests/reference/scales.json")
