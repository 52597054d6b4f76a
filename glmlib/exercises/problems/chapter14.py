"""Practice problems for chapter 14."""

from math import exp, log, sqrt

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem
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
