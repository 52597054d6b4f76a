# One regression for each of these data sets, on the copy that R has.
# Run from the repository's root: Rscript tests/r/datasets.R
births <- transform(MASS::birthwt, race = factor(race))
answers <- lme4::VerbAgg
machines <- transform(nlme::Machines, Worker = factor(as.character(Worker)))
oats <- transform(nlme::Oats, Block = factor(as.character(Block)))
adler <- transform(carData::Adler, expectation = relevel(expectation, "low"))
fits <- list(
  expectations = lm(rating ~ expectation * instruction, adler),
  tooth_growth = lm(len ~ supp + dose, ToothGrowth),
  birth_weight = lm(bwt ~ race + smoke + ht + ui + low + age + lwt + ptl + ftv, births),
  school_absence = lm(Days ~ Eth + Sex + Age + Lrn, MASS::quine),
  housing = lm(Freq ~ factor(Sat, ordered = FALSE) + Infl + Type + Cont, MASS::housing),
  titanic = lm((survived == "yes") ~ sex + passengerClass + age, carData::TitanicSurvival),
  prestige = lm(prestige ~ type + education + income + women, carData::Prestige),
  air_quality = lm(Ozone ~ Solar.R + Wind + Temp + Month + Day, airquality),
  cbpp = lm(incidence ~ herd + period + size, lme4::cbpp),
  biochemists = lm(art ~ fem + mar + kid5 + phd + ment, pscl::bioChemists),
  motorcycle = lm(accel ~ times, MASS::mcycle),
  machines = lm(score ~ Machine + Worker, machines),
  oats = lm(yield ~ Variety + Block + nitro, oats),
  penicillin = lm(diameter ~ plate + sample, lme4::Penicillin),
  verbal_aggression = lm((r2 == "Y") ~ Gender + btype + situ + mode + Anger, answers),
  wine = lm(response ~ factor(rating, ordered = FALSE) + temp + contact + judge, ordinal::wine),
  admissions = lm(Freq ~ relevel(Admit, "Rejected") + Gender + Dept, as.data.frame(UCBAdmissions)),
  anorexia = lm(Postwt ~ relevel(Treat, "Cont") + Prewt, MASS::anorexia),
  chick_weight = lm(weight ~ Diet + Time, ChickWeight),
  lung = lm(time ~ factor(sex) + (status == 2) + age + ph.ecog + ph.karno + wt.loss, survival::lung)
)
coefficients <- lapply(fits, function(fit) unname(coef(fit)))
jsonlite::write_json(coefficients, "tests/r/datasets.json", digits = 10, pretty = TRUE)
