# Shared by the scripts beside it. Run each from the top of the project: Rscript tests/reference/linear.R

# A shipped set with the catalogue's level order, or "awkward".
data_set <- function(name) {
  path <- if (name == "awkward") "tests/cases/awkward.csv" else sprintf("labkit/course/data/%s.csv", name)
  data <- read.csv(path, na.strings = "", check.names = FALSE, stringsAsFactors = TRUE)
  lines <- readLines("labkit/course/data/catalogue.toml", encoding = "UTF-8")
  section <- c("", grep("^\\[", lines, value = TRUE))[cumsum(startsWith(lines, "[")) + 1]
  for (line in lines[section == sprintf("[%s]", name) & startsWith(lines, "levels.")]) {
    column <- sub("^levels\\.(\\w+) = .*", "\\1", line)
    data[[column]] <- factor(data[[column]], jsonlite::fromJSON(sub("^[^=]*= ", "", line)))
  }
  data
}

# Does to the data what labkit's coding= and reference= do to a model.
with_coding <- function(data, coding = NULL, reference = NULL) {
  for (column in union(names(coding), names(reference))) {
    levels <- levels(data[[column]])
    is_sum <- identical(coding[[column]], "sum")
    omitted <- c(reference[[column]], if (is_sum) tail(levels, 1) else levels[1])[1]
    coded <- setdiff(levels, omitted)
    data[[column]] <- factor(data[[column]], if (is_sum) c(coded, omitted) else c(omitted, coded))
    if (is_sum) contrasts(data[[column]]) <- `colnames<-`(contr.sum(length(levels)), coded)
  }
  data
}

# R's coefficient names in labkit's spelling: sexmale becomes sex[male].
coefficient_names <- function(model) {
  variables <- names(model.frame(model))
  respell <- function(part) {
    if (part == "(Intercept)") return("Intercept")
    if (part %in% variables) return(part)
    owners <- variables[startsWith(part, variables)]
    owner <- owners[which.max(nchar(owners))]
    sprintf("%s[%s]", owner, sub("^TRUE$", "True", substring(part, nchar(owner) + 1)))
  }
  I(sapply(strsplit(names(coef(model)), ":"), function(parts) paste(sapply(parts, respell), collapse = ":")))
}

# jsonlite stops at 15 significant digits, and it takes 17 to identify a double. I(x) is always an array.
in_full <- function(x) {
  if (is.list(x)) return(lapply(x, in_full))
  if (!is.double(x)) return(x)
  text <- paste(ifelse(is.finite(x), sprintf("%.17g", x), "null"), collapse = ", ")
  structure(if (length(x) == 1 && !inherits(x, "AsIs")) text else sprintf("[%s]", text), class = "json")
}

write_reference <- function(topic, values) {
  jsonlite::write_json(
    in_full(c(list(r_version = R.version.string), values)), sprintf("tests/reference/%s.json", topic),
    json_verbatim = TRUE, auto_unbox = TRUE, na = "null", null = "null", pretty = TRUE
  )
}

# R measures y ~ 0 + group from zero. labkit measures it as R does the same fit written with an intercept.
fit_summary <- function(model) {
  x <- model.matrix(model)
  is_implied <- !attr(terms(model), "intercept") && qr(cbind(x, 1))$rank == model$rank
  summary(if (is_implied) lm(model.response(model.frame(model)) ~ x) else model)
}
