# Pairwise comparisons, corrections, simple slopes and Johnson-Neyman bounds, from emmeans and car.
source("tests/reference/common.R")
suppressMessages({library(emmeans); library(car)})
emm_options(msg.interaction = FALSE)

estimates <- function(grid, ...) {
  table <- as.data.frame(suppressMessages(summary(grid, infer = TRUE, ...)))
  names(table)[grepl("^emmean$|\\.trend$", names(table))] <- "estimate"
  wanted <- c(estimate = "estimate", se = "SE", ci_low = "lower.CL", ci_high = "upper.CL", statistic = "t.ratio", p = "p.value")
  lapply(wanted, function(column) I(table[[column]]))
}
center <- function(x) x - mean(x)
fit <- function(set, formula) do.call(lm, list(as.formula(formula), data_set(set)))
# labkit's default for a numeric moderator.
values_of <- function(model, set, by, at) {
  seen <- if (length(by) == 1) data_set(set)[rownames(model.frame(model)), by]
  if (is.null(at) && is.numeric(seen)) setNames(list(mean(seen) + c(-1, 0, 1) * sd(seen)), by) else as.list(at)
}

compared <- function(set, formula, factor, by = NULL, family = "by", at = NULL,
                     methods = c("none", "bonferroni", "holm", "tukey")) lapply(methods, function(adjust) {
  model <- fit(set, formula)
  grid <- emmeans(model, rev(factor), by = by, at = values_of(model, set, by, at), nesting = NULL)
  table <- if (family == "all") estimates(pairs(grid), by = NULL, adjust = adjust) else estimates(pairs(grid), adjust = adjust)
  joint <- test(pairs(grid), joint = TRUE)
  list(set = set, formula = formula, factor = I(factor), by = by, at = at, family = family, adjust = adjust,
       table = table, joint = list(df_num = I(joint$df1), p = I(joint$p.value)))
})

# emtrends takes a forward difference: exact on a straight line. On a curve, two central ones are combined.
trend <- function(set, formula, x, by, at = NULL, curved = FALSE, equal = formula) {
  model <- fit(set, equal)
  values <- values_of(model, set, by, at)
  along <- function(step) emtrends(model, by, var = x, at = values, delta.var = step, nesting = NULL)
  grid <- along(if (curved) 0.002 else 1)
  if (curved) grid@linfct <- (4 * (grid@linfct + along(-0.002)@linfct) - along(0.004)@linfct - along(-0.004)@linfct) / 6
  list(set = set, formula = formula, x = x, by = by, at = at, table = estimates(grid),
       differences = estimates(pairs(grid), adjust = "none"), tukey = estimates(pairs(grid)))
}

# A bound is where car's test of the simple slope has p = .05, found by search and not by the quadratic.
bounds <- function(set, formula, x, z) {
  model <- fit(set, formula)
  excess <- function(value) {
    weights <- (names(coef(model)) == x) + value * (names(coef(model)) == paste0(x, ":", z))
    linearHypothesis(model, weights)$F[2] - qf(0.95, 1, df.residual(model))
  }
  seen <- model.frame(model)[[z]]
  steps <- mean(seen) + sd(seen) * sinh(seq(-7, 7, 0.05))
  crossed <- which(diff(sign(sapply(steps, excess))) != 0)
  roots <- vapply(crossed, function(i) uniroot(excess, steps[i + 0:1], tol = 1e-13)$root, 0)
  list(set = set, formula = formula, x = x, by = z, bounds = I(roots), significant = sum(sapply(seen, excess) > 0))
}

two_way <- "conformity ~ partner_status * auth_group"
moderated <- "depression ~ state_anxiety * neuroticism"
cells <- emmeans(fit("conformity", two_way), c("partner_status", "auth_group"))
films <- emmeans(fit("film_mood", "tension_post ~ film * study"), "film", by = "study")
planned <- contrast(films, list(a = c(-1, 0.5, 0, 0.5), b = c(0, -1, 0, 1)))
gentoo <- emmeans(fit("penguins", "body_mass ~ species * island"), "island", by = "species", nesting = NULL)
ps <- c(0.04, 0.001, NA, 0.03, 0.03, 0.6, 1, 0)

write_reference("interactions", list(
  pairwise = c(
    compared("conformity", two_way, "partner_status", "auth_group"),
    compared("conformity", two_way, "partner_status", "auth_group", "all"),
    compared("conformity", two_way, "auth_group", "partner_status"),
    compared("conformity", two_way, "auth_group", "partner_status", "all"),
    compared("conformity", two_way, c("partner_status", "auth_group"), methods = "tukey"),
    compared("film_mood", "tension_post ~ film * study + tension_pre", "film", methods = c("tukey", "sidak")),
    compared("film_mood", "tension_post ~ film * tension_pre", "film", "tension_pre", methods = "holm"),
    compared("film_mood", "tension_post ~ film * tension_pre", "film", "tension_pre", at = list(tension_pre = c(5, 20)), methods = "holm")
  ),
  # Only the Adelie penguins live on all three islands.
  empty_cells = estimates(pairs(gentoo), adjust = "tukey"),
  empty_cells_together = estimates(pairs(gentoo), by = NULL, adjust = "bonferroni"),
  crossed = estimates(contrast(cells, interaction = list(list(a = c(1, -1)), list(b = c(1, 0, -1))))),
  crossed_levels = lapply(cells@levels, I),
  planned = list(levels = I(films@levels$film), by = estimates(planned, adjust = "holm"),
                 all = estimates(planned, by = NULL, adjust = "bonferroni")),
  slopes = list(
    trend("conformity", "conformity ~ authoritarianism * partner_status", "authoritarianism", "partner_status"),
    trend("penguins", "body_mass ~ flipper_length * species * sex", "flipper_length", "species"),
    trend("anxiety_depression", moderated, "state_anxiety", "neuroticism"),
    trend("anxiety_depression", moderated, "state_anxiety", "neuroticism", list(neuroticism = c(0, 40))),
    trend("anxiety_depression", "depression ~ center(state_anxiety) * scale(neuroticism)", "state_anxiety", "neuroticism", equal = moderated),
    trend("anxiety_depression", "depression ~ neuroticism * log(trait_anxiety)", "neuroticism", "trait_anxiety"),
    trend("anxiety_depression", "depression ~ state_anxiety * (neuroticism + I(neuroticism^2))", "state_anxiety", "neuroticism"),
    trend("anxiety_depression", "depression ~ log(trait_anxiety) * neuroticism", "trait_anxiety", "neuroticism", curved = TRUE),
    trend("film_mood", "tension_post ~ poly(tension_pre, 3) * film", "tension_pre", "film", curved = TRUE),
    trend("film_mood", "tension_post ~ tension_pre + I(tension_pre^2)", "tension_pre", "tension_pre", curved = TRUE)
  ),
  bounds = list(
    bounds("anxiety_depression", moderated, "state_anxiety", "neuroticism"),
    bounds("anxiety_depression", "depression ~ extraversion * trait_anxiety + impulsivity", "extraversion", "trait_anxiety"),
    bounds("anxiety_depression", "depression ~ impulsivity * sociability + trait_anxiety", "impulsivity", "sociability"),
    bounds("penguins", "body_mass ~ bill_depth * flipper_length", "bill_depth", "flipper_length"),
    bounds("film_mood", "tension_post ~ extraversion * energy_pre", "extraversion", "energy_pre")
  ),
  p = list(given = I(ps), holm = I(p.adjust(ps, "holm")), bonferroni = I(p.adjust(ps, "bonferroni")))
))
