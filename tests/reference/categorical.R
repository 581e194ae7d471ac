# Coding, estimated marginal means, contrasts and tests of terms, from emmeans and car.
source("tests/reference/common.R")
suppressMessages({library(emmeans); library(car)})
emm_options(msg.interaction = FALSE)

columns <- function(table, names) setNames(lapply(names, function(j) I(unname(table[[j]]))), names(names))
estimates <- function(grid) {
  table <- as.data.frame(summary(grid, infer = TRUE, adjust = "none"))
  names(table)[names(table) == "emmean"] <- "estimate"
  columns(table, c(estimate = "estimate", se = "SE", ci_low = "lower.CL", ci_high = "upper.CL",
                   statistic = "t.ratio", p = "p.value"))
}
fit <- function(set, formula, coding = NULL, reference = NULL) {
  do.call(lm, list(as.formula(formula), with_coding(data_set(set), coding, reference)))
}
# In emmeans the first factor changes fastest, and in labkit the last.
grid_of <- function(set, formula, factor, by, at) {
  emmeans(fit(set, formula), rev(factor), by = by, at = as.list(at), nesting = NULL)
}

marginal <- function(set, formula, factor, by = NULL, at = NULL) {
  grid <- grid_of(set, formula, factor, by, at)
  cells <- unname(as.list(lapply(as.data.frame(grid)[c(by, factor)], function(x) I(as.character(x)))))
  list(set = set, formula = formula, factor = I(factor), by = by, at = at, cells = cells, table = estimates(grid)[1:4])
}

# Each contrast is a list of weights named by level, with | between the levels of a cell.
planned <- function(set, formula, factor, weights, by = NULL) {
  grid <- grid_of(set, formula, factor, by, NULL)
  cells <- unique(do.call(paste, c(as.data.frame(grid)[factor], sep = "|")))
  method <- lapply(weights, function(given) sapply(cells, function(cell) c(given[[cell]], 0)[1]))
  result <- contrast(grid, method)
  list(set = set, formula = formula, factor = I(factor), by = by, weights = weights, table = estimates(result),
       correlation = if (is.null(by) && length(weights) == 2 && !anyNA(predict(result))) cov2cor(vcov(result))[1, 2])
}

# A level with no column under one sum coding has a column under another.
omitted <- function(set, formula, coding, reference, other) {
  table <- function(reference) {
    model <- fit(set, formula, coding, reference)
    values <- as.data.frame(cbind(coef(summary(model)), confint(model)))
    list(names = coefficient_names(model),
         table = columns(values, c(estimate = 1, se = 2, statistic = 3, p = 4, ci_low = 5, ci_high = 6)))
  }
  list(set = set, formula = formula, coding = coding, reference = reference, own = table(reference), other = table(other))
}

terms_of <- function(set, formula, types = 1:3) lapply(types, function(type) {
  if (type == 3) {
    saved <- options(contrasts = c("contr.sum", "contr.poly"))
    on.exit(options(saved))
  }
  model <- fit(set, formula)
  table <- if (type == 1) anova(model) else suppressMessages(Anova(model, type = type))
  table <- table[rownames(table) != "(Intercept)", ]
  list(set = set, formula = formula, type = type, terms = I(rownames(table)),
       table = columns(table, c(ss = "Sum Sq", df = "Df", f = "F value", p = "Pr(>F)")))
})

two_way <- "conformity ~ partner_status * auth_group"
negative <- list(sad = 0.5, horror = 0.5, comedy = -1)

write_reference("categorical", list(
  means = list(
    marginal("film_mood", "tension_post ~ film", "film"),
    marginal("film_mood", "tension_post ~ 0 + film + tension_pre", "film"),
    marginal("film_mood", "tension_post ~ film * study * tension_pre", "film"),
    marginal("film_mood", "tension_post ~ film * tension_pre", "film", "tension_pre", list(tension_pre = c(5, 20))),
    marginal("film_mood", "tension_post ~ film * study", "study", at = list(film = c("sad", "horror"))),
    marginal("conformity", two_way, "partner_status", "auth_group"),
    marginal("conformity", two_way, c("partner_status", "auth_group")),
    marginal("big_five", "health ~ education * sex + log(age) + factor(exercise) + scale(N)", "education"),
    marginal("big_five", "health ~ factor(exercise) * sex + poly(age, 2) * sex", "exercise", "sex"),
    marginal("penguins", "body_mass ~ species * island + sex", "species", "island"),
    marginal("penguins", "body_mass ~ species * island", "species"),
    marginal("penguins", "body_mass ~ species + island", "species", "island"),
    marginal("awkward", "y ~ g * x + I(x^2) + I(x * z) + wna", "g"),
    marginal("awkward", "y ~ g * b + tf", "g"),
    marginal("awkward", "y ~ g + x + x2", "g"),
    marginal("awkward", "y ~ g + x + I(x > 5)", "g"),
    marginal("awkward", "y ~ h + g + x:g", "h", "g")
  ),
  contrasts = list(
    planned("film_mood", "tension_post ~ film", "film", list(negative = negative, kind = list(sad = 1, horror = -1))),
    planned("film_mood", "tension_post ~ film * study + tension_pre", "film",
            list(negative = negative, rest = list(nature = 3, sad = -1, horror = -1, comedy = -1)), "study"),
    planned("conformity", two_way, c("partner_status", "auth_group"),
            list(change = list("low|low" = 1, "high|low" = -1, "low|high" = -1, "high|high" = 1))),
    planned("penguins", "body_mass ~ species * island", "species", list(size = list(Gentoo = 1, Adelie = -1)), "island"),
    planned("big_five", "health ~ factor(exercise) + log(age)", "exercise", list(ends = list("6" = 1, "1" = -1)))
  ),
  omitted = list(
    omitted("film_mood", "tension_post ~ film", list(film = "sum"), NULL, list(film = "horror")),
    omitted("film_mood", "tension_post ~ poly(tension_pre, 2) * film + film * study", list(film = "sum"),
            list(film = "nature", study = "maps"), list(film = "sad", study = "maps")),
    omitted("conformity", two_way, list(partner_status = "sum", auth_group = "sum"),
            list(partner_status = "low", auth_group = "medium"), list(partner_status = "high", auth_group = "low"))
  ),
  anova = c(
    terms_of("conformity", two_way),
    terms_of("conformity", "conformity ~ authoritarianism * partner_status"),
    terms_of("film_mood", "tension_post ~ film * study * tension_pre"),
    terms_of("big_five", "health ~ education * sex + poly(age, 2) + factor(exercise)"),
    terms_of("awkward", "y ~ g / x"),
    terms_of("awkward", "y ~ 0 + x + z"),
    terms_of("penguins", "body_mass ~ species * island + sex", 1:2),
    terms_of("awkward", "y ~ x + x2 + g", 1:2)
  )
))
