# Runs each call in the tables under "Beyond the lecture" in "From R to Python", as printed, on made-up data.
# From the repository's root: Rscript tests/r/beyond.R
page <- paste(readLines("chapters/appendix/r-to-python.md"), collapse = "\n")
calls_under <- function(heading) {
  section <- regmatches(page, regexpr(paste0("(?s)## ", heading, ".*?\n#"), page, perl = TRUE))
  first_column <- regmatches(section, gregexpr("(?<=\n\\| `)[^`]+", section, perl = TRUE))[[1]]
  gsub("\\|", "|", first_column, fixed = TRUE)
}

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
d$time <- ceiling(10 * rexp(n, exp(0.5 * x)))  # with many ties
d$event <- rbinom(n, 1, 0.7)
m <- lm(y ~ a * b, d)
logit <- glm(hit ~ x, binomial, d)
cells <- as.data.frame(xtabs(~ a + b + hit, d), responseName = "count")
library(survival)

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
numbers_of <- function(call) {
  value <- eval(parse(text = call))
  I(as.vector(switch(class(value)[1],
    htest = value$p.value,
    loglm = value$lrt,
    geeglm = c(coef(value), sqrt(diag(vcov(value)))),
    coxph = c(coef(value), sqrt(diag(vcov(value)))),
    survfit = summary(value)$surv,
    survdiff = value$chisq,
    value)))
}
results <- list(data = as.list(transform(d, rating = as.integer(rating))),
  calls = sapply(calls_under("Beyond the lecture"), result_of, simplify = FALSE),
  designs = sapply(calls_under("Tables, doses"), numbers_of, simplify = FALSE))
jsonlite::write_json(results, "tests/r/beyond.json", digits = I(8))
