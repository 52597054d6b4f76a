# Before and after, growth curves and estimating equations, for chapter 31 and project 4.
# Run from the repository's root: Rscript tests/r/change.R
# It also needs the packages pbkrtest and geepack.
suppressMessages({library(lmerTest); library(emmeans); library(geepack); library(jsonlite)})
emm_options(lmer.df = "satterthwaite")

differences <- function(means) {
  table <- confint(pairs(means, reverse = TRUE, adjust = "none"))
  unname(as.matrix(table[sapply(table, is.numeric)]))  # estimate, SE, df and the interval
}
last_test <- function(fit, ...) unlist(tail(anova(fit, ...), 1)[c("F value", "NumDF", "DenDF", "Pr(>F)")])

patients <- read.csv("data/anorexia.csv")
patients$treatment <- factor(patients$treatment, c("control", "CBT", "family"))
ancova <- lm(after ~ treatment + before, patients)
own_slopes <- lm(after ~ treatment * before, patients)

chicks <- transform(read.csv("data/chick_weight.csv"), diet = factor(diet))
curve <- lmer(log(weight) ~ diet * poly(day, 2) + (poly(day, 2) | chick), chicks)
by_day <- lmer(log(weight) ~ diet * factor(day) + (poly(day, 2) | chick), chicks)
chicks$weeks <- (chicks$day - 21) / 7
gee <- geeglm(log(weight) ~ diet * (weeks + I(weeks^2)), data = chicks, id = chick)

blood <- lmer(phosphate ~ group * factor(hours) + (hours | subject), read.csv("data/phosphate.csv"))

scores <- reshape(read.csv("data/depression.csv"), direction = "long", idvar = "patient",
  varying = c("bdi.2m", "bdi.4m", "bdi.6m", "bdi.8m"), v.names = "score",
  timevar = "month", times = c(2, 4, 6, 8))
scores <- transform(na.omit(scores), treatment = factor(treatment, c("TAU", "BtheB")), visit = factor(month))
trial <- lmer(score ~ (treatment + bdi.pre) * visit + (month | patient), scores)

write_json(list(
  ancova = differences(emmeans(ancova, "treatment")),
  own_slopes = differences(emmeans(own_slopes, "treatment")),
  curve = differences(emmeans(curve, "diet", at = list(day = 21))),
  curve_test = last_test(curve),
  curve_test_kenward_roger = last_test(curve, ddf = "Kenward-Roger"),
  by_day = differences(emmeans(by_day, "diet", at = list(day = 21))),
  by_day_test = last_test(by_day),
  by_day_test_kenward_roger = last_test(by_day, ddf = "Kenward-Roger"),
  gee = unlist(summary(gee)$coefficients["diet3", 1:2]),
  phosphate = differences(emmeans(blood, "group", at = list(hours = 2))),
  phosphate_test = last_test(blood),
  depression = differences(emmeans(trial, "treatment"))
), "tests/r/change.json", digits = I(7))
