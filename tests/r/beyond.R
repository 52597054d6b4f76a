# Runs each call in the table "Beyond the lecture" of "From R to Python", as printed, on made-up data.
# From the repository's root: Rscript tests/r/beyond.R
page <- paste(readLines("chapters/appendix/r-to-python.md"), collapse = "\n")
section <- regmatches(page, regexpr("(?s)## Beyond the lecture.*?\n#", page, perl = TRUE))
cells <- regmatches(section, gregexpr("(?<=\n\\| `)[^`]+", section, perl = TRUE))[[1]]
calls <- gsub("\\|", "|", cells, fixed = TRUE)

set.seed(1)
n <- 180
g <- rep(1:12, each = 15)
x <- round(rnorm(n), 2)
a <- factor(sample(c("p", "q", "r"), n, TRUE))
b <- factor(sample(c("s", "t"), n, TRUE, c(0.75, 0.25)))  # unequal cells, so that weights matter
eta <- 0.5 + x + 0.4 * as.numeric(a) * (b == "t") + rnorm(12)[g]
d <- data.frame(g, x, a, b,
  y = round(eta + rnorm(12)[g] * x + rnorm(n, sd = as.numeric(a)), 2),
  hit = rbinom(n, 1, plogis(eta)),
  rating = ordered(findInterval(eta + rlogis(n), c(-1, 0.5, 2)) + 1))
m <- lm(y ~ a * b, d)

result_of <- function(call) {
  value <- eval(parse(text = call))
  if (inherits(value, "emmGrid")) {
    table <- summary(value)
    columns <- list(estimate = table[[2]], se = table$SE, p = table$p.value)
    return(Filter(Negate(is.null), columns))
  }
  # By default glmer's inner loop stops early, which leaves its standard errors 0.3% too small.
  if (inherits(value, "glmerMod")) value <- update(value, control = lme4::glmerControl(tolPwrss = 1e-13))
  table <- coef(summary(value))
  if (inherits(value, "glmmTMB")) table <- table$cond
  if (inherits(value, "clmm")) table <- table[names(value$beta), , drop = FALSE]
  list(estimate = unname(table[, 1]), se = unname(table[, 2]))
}
results <- list(data = as.list(transform(d, rating = as.integer(rating))),
  calls = sapply(calls, result_of, simplify = FALSE))
jsonlite::write_json(results, "tests/r/beyond.json", digits = I(8))
