# Censored times with the package survival, for chapter 32.
# Run from the repository's root: Rscript tests/r/events.R
suppressMessages({library(survival); library(jsonlite)})
patients <- subset(read.csv("data/lung.csv"), !is.na(karnofsky))
patients$sex <- factor(patients$sex, c("male", "female"))
patients$condition <- cut(patients$karnofsky, c(0, 70, 80, 100), c("poor", "fair", "good"))
smokers <- read.csv("data/smoking.csv")
smokers$treatment <- factor(smokers$treatment, c("patch", "combination"))

cox <- function(formula, data, ...) {
  fit <- coxph(formula, data, model = TRUE, ...)
  list(coef = as.list(coef(fit)), se = sqrt(diag(vcov(fit))), loglik = fit$loglik[2],
    zph = as.list(cox.zph(fit)$table[, "chisq"]))
}
curves <- survfit(Surv(days, died) ~ sex, patients)
rows <- survSplit(Surv(days, died) ~ ., patients, cut = c(90, 180, 270, 360, 540))
pieces <- glm(died ~ factor(tstart) + sex + age + condition, poisson, rows, offset = log(days - tstart))
months <- survSplit(Surv(days, died) ~ ., patients, cut = seq(30, 1020, 30))
months <- subset(months, died == 1 | days - tstart == 30)
periods <- glm(died ~ splines::bs(tstart, df = 4) + sex + age + condition, binomial("cloglog"), months)

write_json(list(
  medians = summary(curves)$table[, c("median", "0.95LCL", "0.95UCL")],
  one_year = summary(curves, times = 365)[c("surv", "lower", "upper")],
  log_rank = survdiff(Surv(days, died) ~ sex, patients)$chisq,
  poisson = coef(summary(pieces))["sexfemale", 1:2],
  cloglog = coef(summary(periods))["sexfemale", 1:2],
  breslow = cox(Surv(days, died) ~ sex, patients, ties = "breslow"),
  adjusted = cox(Surv(days, died) ~ sex + age + condition, patients),
  smaller = cox(Surv(days, died) ~ sex + age, patients),
  stratified = cox(Surv(days, died) ~ sex + age + strata(condition), patients),
  early = cox(Surv(days, died * (days <= 180)) ~ sex + age + condition, patients),
  late = cox(Surv(days, died) ~ sex + age + condition, subset(patients, days > 180)),
  smoking = cox(Surv(days, relapse) ~ treatment + age + employment, smokers),
  smoking_smaller = cox(Surv(days, relapse) ~ treatment + age, smokers)
), "tests/r/events.json", auto_unbox = TRUE, digits = I(10))
