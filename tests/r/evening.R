# Makes the printouts that "The lecture in one evening" shows, and tries its Stan and JAGS programs.
# Run from the repository's root: Rscript tests/r/evening.R
# It needs rstan, brms, rjags and BayesFactor, and takes minutes while Stan compiles.
# With Debian's packages, first set rstan::rstan_options(boost_lib = "/usr/include").
page <- paste(readLines("chapters/evening.md"), collapse = "\n")
blocks <- function(language) {
  pattern <- paste0("(?s)(?<=```", language, "\n).*?(?=\n```)")
  regmatches(page, gregexpr(pattern, page, perl = TRUE))[[1]]
}
murder <- read.csv("data/murder_rates.csv")
drug <- subset(read.csv("data/iq.csv"), group == "Smart Drug")
x <- murder$low_income
y <- murder$murder_rate

mse <- function(b) mean((y - b[1] - b[2] * x)^2)
nll <- function(b) if (b[3] > 0) -sum(dnorm(y, b[1] + b[2] * x, b[3], log = TRUE)) else Inf
results <- list(
  optim(c(0, 1), mse),
  optim(c(0, 1, 1), nll),
  summary(glm(murder_rate ~ low_income, data = murder)),
  summary(lm(murder_rate ~ low_income, data = murder)),
  BayesFactor::regressionBF(murder_rate ~ low_income, murder),
  t.test(drug$score, mu = 100),
  brms::brm(score ~ 1, data = drug, seed = 1, refresh = 0)
)

for (program in blocks("stan")) stopifnot(rstan::stanc(model_code = program)$status)
chain <- rjags::jags.model(
  textConnection(blocks("jags")), list(y = drug$score, N = nrow(drug)),
  inits = list(.RNG.name = "base::Mersenne-Twister", .RNG.seed = 1), quiet = TRUE
)
b0 <- rjags::coda.samples(chain, "b0", 50000, progress.bar = "none")[[1]]

jsonlite::write_json(list(
  printouts = lapply(results, function(result) capture.output(print(result))),
  stan = I(blocks("stan")),
  jags = I(blocks("jags")),
  jags_hdi = as.vector(coda::HPDinterval(b0))
), "tests/r/evening.json", auto_unbox = TRUE, digits = 10, pretty = TRUE)
