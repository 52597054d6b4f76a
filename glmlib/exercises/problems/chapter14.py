"""Practice problems for chapter 14."""

from math import exp, log, sqrt

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Claim, Problem, wrong_sentence
from glmlib.exercises.problems.settings import COUNTED

chapter = Chapter("14-counts")


@chapter.teaches("Rate ratios")
def rate_ratio(rng: Generator) -> Problem:
    s, slope = pick(rng, COUNTED), signed(rng, 0.15, 0.7, 2)
    change = 100 * (exp(slope) - 1)
    return Calculation(
        [
            f"In a made-up study of {s.cases}, a Poisson regression predicts the number of "
            f"{s.what} from `{s.x}` (in {s.step}s).",
            Table(
                ["", "estimate"], [["Intercept", f"{rng.uniform(1, 3):.2f}"], [s.x, f"{slope:.2f}"]]
            ),
            f"By how many per cent does the mean count change with each further {s.step}? Give a "
            "fall as a negative number.",
        ],
        change,
        [
            (
                100 * slope,
                "You read the slope itself as a percentage. That is close only for slopes near "
                "zero.",
            ),
            (exp(slope), "That is the rate ratio. How many per cent is it above or below 1?"),
            (
                100 * exp(slope),
                "That is the new mean as a percentage of the old. The question asks for the "
                "change.",
            ),
        ],
        [
            "The slope adds to the logarithm of the mean, so it multiplies the mean by "
            f"exp({slope}) = {exp(slope):.3f}. This is the rate ratio.",
            f"A ratio of 1 is no change, so the change is 100 × ({exp(slope):.3f} − 1) per cent.",
        ],
        within=0.5,
    )


@chapter.teaches("Exposure and offsets")
def count_with_exposure(rng: Generator) -> Problem:
    s = pick(rng, COUNTED)
    intercept, slope, x, days = (
        decimal(rng, -1, 0.8),
        signed(rng, 0.1, 0.3, 2),
        whole(rng, 2, 5),
        whole(rng, 4, 30),
    )
    eta = intercept + slope * x
    return Calculation(
        [
            f"In a made-up study, {s.cases} were watched for different numbers of days. A Poisson "
            f"regression of the {s.what}, with the days as exposure, gives:",
            Table(["", "estimate"], [["Intercept", f"{intercept:.2f}"], [s.x, f"{slope:.2f}"]]),
            f"What count is expected with `{s.x}` = {x}, in {days} days?",
        ],
        days * exp(eta),
        [
            (exp(eta), "That is the rate for one day. The exposure is missing."),
            (
                days * eta,
                "You multiplied the logarithm of the rate by the days. Exponentiate first.",
            ),
            (
                exp(eta) + log(days),
                "The offset is added to the linear predictor, before the inverse link.",
            ),
        ],
        [
            f"The coefficients give the logarithm of the daily rate: {intercept} + {slope} × {x} "
            f"= {eta:.2f}.",
            f"The rate is exp({eta:.2f}) = {exp(eta):.3f} a day.",
            f"Multiply by {days} days. Adding the offset log({days}) before exponentiating does "
            "the same.",
        ],
    )


@chapter.teaches("The negative binomial")
def negative_binomial_sd(rng: Generator) -> Problem:
    s, mu, theta = pick(rng, COUNTED), whole(rng, 6, 30), decimal(rng, 1.5, 8)
    variance = mu + mu**2 / theta
    return Calculation(
        [
            f"In a made-up study of {s.cases}, a negative binomial model gives the number of "
            f"{s.what} a mean of μ = {mu}, with θ = {theta}.",
            "What is the standard deviation of such counts?",
        ],
        sqrt(variance),
        [
            (sqrt(mu), "That is the Poisson's. The negative binomial adds to its variance."),
            (variance, "That is the variance. Take its root."),
            (
                sqrt(mu + mu**2 * theta),
                "You multiplied by θ, as you would by statsmodels' `alpha`, which is 1 / θ.",
            ),
        ],
        [
            f"The variance is the Poisson's, μ, plus μ² / θ: {mu} + {mu**2} / {theta} = "
            f"{variance:.1f}.",
            f"Its root is {sqrt(variance):.2f}, where a Poisson model would claim {sqrt(mu):.2f}.",
        ],
    )


@chapter.teaches("Rate ratios")
def count_from_rate_ratios(rng: Generator) -> Problem:
    s, base = pick(rng, COUNTED), decimal(rng, 8, 40, 2)
    group, site = decimal(rng, 0.45, 0.85, 2), decimal(rng, 1.3, 2.2, 2)
    rows = {
        name: [value, value / spread, value * spread]
        for name, value, spread in [
            ("Intercept", base, 1.12),
            ("group[T.B]", group, 1.15),
            ("site[T.south]", site, 1.15),
        ]
    }
    return Calculation(
        [
            f"In a made-up study, {s.cases} are in group A or B, at a north or a south site. A "
            f"Poisson regression predicts the number of {s.what}. Exponentiated, its table is:",
            Table.of(["estimate", "ci_low", "ci_high"], rows, 2),
            "What count is expected for group B in the south?",
        ],
        base * group * site,
        [
            (base + group + site, "You added the rows. Once exponentiated, they multiply."),
            (
                base * (group + site - 1),
                "You added the two changes, as if both were percentages of the first count. The "
                "second acts on the result of the first.",
            ),
            (group * site, "That is the rate ratio of both changes together. Of which count?"),
        ],
        [
            f"The first row is a count: {base} for the reference levels, group A in the north.",
            "Each other row is a rate ratio, the factor by which the expected count changes.",
            f"For both changes together, multiply: {base} × {group} × {site}.",
        ],
    )


@chapter.teaches("What goes wrong: overdispersion")
def wrong_about_overdispersion(rng: Generator) -> Problem:
    s, slope = pick(rng, COUNTED), signed(rng, 0.1, 0.4, 2)
    se, dispersion = decimal(rng, 0.03, 0.08, 3), decimal(rng, 2.5, 6)
    overdispersion = "What goes wrong: overdispersion"
    return wrong_sentence(
        rng,
        [
            f"In a made-up study of {s.cases}, a Poisson regression predicts the number of "
            f"{s.what} from `{s.x}`. The slope is {slope}, with a standard error of {se}. The "
            f"dispersion statistic is {dispersion}."
        ],
        [
            Claim(
                overdispersion,
                f"The counts' variance is about {dispersion} times what the model assumes.",
                f"The counts' SD is about {dispersion} times what the model assumes.",
                "The dispersion statistic averages squared Pearson residuals, so it is a ratio of "
                "variances.",
            ),
            Claim(
                overdispersion,
                f"The slope's standard error should be about {se * sqrt(dispersion):.2f}.",
                f"The slope's standard error should be about {se * dispersion:.2f}.",
                "A standard error grows with the square root of the dispersion statistic.",
            ),
            Claim(
                "The negative binomial",
                "A negative binomial model would give much the same estimate.",
                "A negative binomial model would give much the same interval.",
                "Overdispersion does little to the estimates. It is the Poisson's intervals that "
                "are too narrow.",
            ),
            Claim(
                "The negative binomial",
                "In a negative binomial model, a smaller θ means more overdispersion.",
                "In a negative binomial model, a larger θ means more overdispersion.",
                "The variance is μ + μ² / θ. As θ grows, we return to the Poisson.",
            ),
            Claim(
                overdispersion,
                "A posterior for this Poisson model would be too sure of the slope.",
                "A posterior for this Poisson model would allow for the extra spread.",
                "The fault is in the likelihood, which a posterior uses too.",
            ),
            Claim(
                "Poisson regression",
                "Rows with a count of zero can stay, although the link is the log.",
                "Rows with a count of zero need 1 added, since the link is the log.",
                "The link takes the logarithm of the mean, and never that of a count.",
            ),
            Claim(
                "Exposure and offsets",
                "A missing predictor or exposure could be behind this dispersion.",
                "A dispersion this high shows that the likelihood is at fault.",
                "What the linear predictor leaves out looks like noise. Look there first, and "
                "then at the likelihood.",
            ),
        ],
    )
