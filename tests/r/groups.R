# Models with groups, or with a formula for a parameter, from lmerTest, emmeans, glmmTMB and clmm.
# From the repository's root: Rscript tests/r/groups.R
suppressMessages({library(lmerTest); library(emmeans); library(glmmTMB); library(ordinal)})
read <- function(name) read.csv(file.path("data", paste0(name, ".csv")), stringsAsFactors = TRUE)
sleep <- read("sleepstudy")[-seq(3, 180, by = 7), ]  # unbalanced
oats <- read("oats")[-c(2, 17, 40), ]
machines <- read("machines")[-c(1, 20), ]
herds <- transform(read("cbpp"), period = factor(period))
wine <- read("wine")
times <- subset(read("reaction_times"), correct == 1 & as.character(item) < "d")
answers <- subset(read("verbal_aggression"), person <= 60)
close <- lmerControl(optimizer = "bobyqa")

spread <- function(blocks) I(as.numeric(unlist(lapply(blocks, function(block) {
  correlations <- if (nrow(block) > 1) attr(block, "correlation") else diag(1)
  c(attr(block, "stddev"), correlations[lower.tri(correlations)])
}))))
common <- function(table, loglik, blocks) {
  list(beta = I(unname(table[, 1])), se = I(unname(table[, 2])), loglik = as.numeric(loglik), random = spread(blocks))
}
linear <- function(formula, data, order = TRUE, ...) {
  fit <- lmer(formula, data, control = close, ...)
  terms <- anova(fit, type = 2)
  c(common(coef(summary(fit)), logLik(fit), VarCorr(fit)[order]), list(
    df = I(unname(coef(summary(fit))[, 3])), f = I(terms$`F value`), df_residual = I(terms$DenDF),
    sigma = sigma(fit), fitted = I(unname(head(fitted(fit)))), aic = AIC(refitML(fit))))
}
tmb <- function(formula, data, family, ...) {
  fit <- glmmTMB(formula, data, family, ...)
  tables <- coef(summary(fit))
  c(common(tables$cond, logLik(fit), VarCorr(fit)$cond),
    list(disp = I(as.numeric(fixef(fit)$disp)), zi = I(as.numeric(fixef(fit)$zi))))
}

cases <- list(
  growth = linear(Reaction ~ Days + (Days | Subject), sleep),
  growth_ml = linear(Reaction ~ Days + (Days | Subject), sleep, REML = FALSE),
  spline = linear(Reaction ~ splines::bs(Days, df = 4) + (Days | Subject), sleep),
  nested = linear(crop_yield ~ variety * factor(nitrogen) + (1 | block / variety), oats, order = 2:1),
  factor_slope = linear(score ~ machine + (machine | worker), machines),
  cell_slopes = linear(score ~ machine + (0 + machine | worker), machines),
  crossed = linear(log(rt) ~ task * frequency + (frequency | subject) + (task | item), times,
    order = c("subject", "item")),
  binomial = tmb(cbind(cases, herd_size - cases) ~ period + (1 | herd), herds, binomial),
  poisson = tmb(cases ~ period + offset(log(herd_size)) + (1 | herd), herds, poisson),
  choices = tmb(aggressive ~ mode + gender + (mode | person) + (1 | item), answers, binomial),
  gamma = tmb(Reaction ~ Days + (1 | Subject), sleep, Gamma("log")),
  negative_binomial = tmb(days ~ sex + (1 | form:ethnicity), read("school_absence"), nbinom2),
  beta = tmb(I(score / 100) ~ machine + (1 | worker), machines, beta_family()),
  one_slope = linear(Reaction ~ Days + (0 + Days | Subject), sleep, REML = FALSE),
  sigma = tmb(Reaction ~ Days, sleep, gaussian, dispformula = ~Days),
  sigma_in_groups = tmb(Reaction ~ Days + (1 | Subject), sleep, gaussian, dispformula = ~Days),
  phi = tmb(accuracy ~ dyslexia * iq, read("reading_skills"), beta_family(), dispformula = ~ dyslexia + iq),
  theta = tmb(days ~ sex + ethnicity, read("school_absence"), nbinom2, dispformula = ~ethnicity),
  zero_share = tmb(articles ~ gender + mentor_articles, read("biochemists"), poisson, ziformula = ~mentor_articles)
)

# For a term with several df, lmerTest's df depend on the coding, and a spline's coding is far from
# even. So we ask the same question in orthonormal columns, as glmlib does.
fit <- lmer(Reaction ~ splines::bs(Days, df = 4) + (Days | Subject), sleep, control = close)
cases$spline$df_residual <- I(contest(fit, qr.R(qr(model.matrix(fit)))[-1, ])$DenDF)

ratings <- function(formula) clmm(formula, data = wine, nAGQ = 25)
fit <- ratings(factor(rating) ~ temperature + contact + (1 | judge))
cases$ordinal <- common(coef(summary(fit))[5:6, ], logLik(fit), VarCorr(fit))
cases$ordinal$gain <- 2 * as.numeric(logLik(fit) - logLik(ratings(factor(rating) ~ temperature + (1 | judge))))

# Likelihood-ratio tests that take a fixed effect away, and leave its random slope.
gain <- function(small, large) 2 * as.numeric(logLik(large) - logLik(small))
plain <- function(formula) lmer(formula, sleep, REML = FALSE, control = close)
choices <- function(formula) glmmTMB(formula, answers, binomial)
cases$gains <- list(
  days = gain(plain(Reaction ~ 1 + (Days | Subject)), plain(Reaction ~ Days + (Days | Subject))),
  slope = gain(plain(Reaction ~ Days + (1 | Subject)), plain(Reaction ~ Days + (Days | Subject))),
  mode = gain(choices(aggressive ~ gender + (mode | person) + (1 | item)),
    choices(aggressive ~ mode + gender + (mode | person) + (1 | item))))

fit <- lmer(crop_yield ~ variety * factor(nitrogen) + (1 | block / variety), oats, control = close)
grid <- suppressMessages(emmeans(fit, ~variety, lmer.df = "satterthwaite"))
pairs <- contrast(grid, "revpairwise")
cases$emmeans <- list(means = unname(as.matrix(confint(grid)[c(2, 3, 5, 6)])),
  effects = unname(cbind(as.matrix(confint(pairs, adjust = "none")[2:6]), test(pairs, adjust = "holm")$p.value)))
fit <- glmmTMB(cbind(cases, herd_size - cases) ~ period + (1 | herd), herds, binomial)
cases$emmeans$typical <- unname(as.matrix(confint(emmeans(fit, ~period, type = "response"))[2:3]))

# Means over the population of people, by the delta method with glmmTMB's covariance of all the
# parameters. Its theta holds the log SDs, and then the correlation as r / sqrt(1 - r^2).
population <- function(formula, data, family) {
  fit <- glmmTMB(formula, data, family)
  mean_at <- function(p, x) {
    sd <- exp(p[3:4])
    variance <- if (length(p) == 3) sd[1]^2 else sum((sd * c(1, x))^2) + 2 * x * prod(sd) * p[5] / sqrt(1 + p[5]^2)
    integrate(function(z) family$linkinv(p[1] + p[2] * x + sqrt(variance) * z) * dnorm(z), -8, 8, rel.tol = 1e-10)$value
  }
  wanted <- function(p) c(mean_at(p, 0), mean_at(p, 1), mean_at(p, 1) - mean_at(p, 0))
  slopes <- numDeriv::jacobian(wanted, fit$fit$par)
  cbind(wanted(fit$fit$par), sqrt(diag(slopes %*% vcov(fit, full = TRUE) %*% t(slopes))))
}
shouts <- transform(subset(read("verbal_aggression"), behaviour == "shout"), do = as.numeric(mode == "do"))
cases$population <- list(
  slopes = population(aggressive ~ do + (do | person), shouts, binomial()),
  intercepts = population(aggressive ~ do + (1 | person), shouts, binomial()),
  counts = population(cases ~ late + (1 | herd), transform(herds, late = as.numeric(period != 1)), poisson()))
jsonlite::write_json(cases, "tests/r/groups.json", auto_unbox = TRUE, digits = I(8))
