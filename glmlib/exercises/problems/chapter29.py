"""Practice problems for chapter 29."""

from math import exp

from numpy.random import Generator
from scipy.special import expit

from glmlib.exercises.problems.chance import decimal, pick, signed
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem
from glmlib.exercises.problems.settings import COUNTED

chapter = Chapter("29-mixed-choices-and-counts")


@chapter.teaches("What goes wrong: a conditional effect read as marginal")
def population_probability(rng: Generator) -> Problem:
    answer = pick(
        rng,
        [
            "recalls a word",
            "accepts a gamble",
            "spots a target",
            "agrees with a statement",
            "solves a puzzle",
        ],
    )
    eta, u = signed(rng, 0.8, 2.2), decimal(rng, 1.2, 2.6)
    low, high = expit(eta - u), expit(eta + u)
    return Calculation(
        [
            f"In a made-up logistic mixed model of whether a person {answer}, the fixed effects "
            f"give η = {eta}. To keep it simple, half of the people have a random intercept of "
            f"−{u}, and the other half of {u}.",
            "What is the probability in the whole population?",
        ],
        (low + high) / 2,
        [
            (
                expit(eta),
                "That is the conditional probability, for a person whose random intercept is 0. "
                "Apply the inverse link first, and average afterwards.",
            ),
            (eta, "Those are the average log odds, and no probability."),
        ],
        [
            f"The two halves have the log odds {eta - u:.1f} and {eta + u:.1f}.",
            f"The logistic function turns them into {low:.3f} and {high:.3f}. Their average is "
            "the marginal probability.",
            f"It lies nearer to one half than the average person's {expit(eta):.3f}, because the "
            "curve flattens towards its ends.",
        ],
    )


@chapter.teaches("Counts in groups")
def rate_of_a_group(rng: Generator) -> Problem:
    s, eta, tau = pick(rng, COUNTED), decimal(rng, 0.8, 2.5), decimal(rng, 0.3, 0.8, 2)
    side, z = pick(rng, [("above", 1), ("below", -1)])
    return Calculation(
        [
            f"The {s.what} at some made-up {s.cases} are counted on many days, so that the rows "
            f"from each form a group. A Poisson mixed model has the intercept {eta}, and the "
            f"random intercepts have the standard deviation τ = {tau}.",
            f"What is the mean count of a group whose intercept is one standard deviation {side} "
            "the average?",
        ],
        exp(eta + z * tau),
        [
            (
                exp(eta) + z * tau,
                "You added the random intercept to the count. It belongs in the linear "
                "predictor, before the inverse link.",
            ),
            (exp(eta), "That is for a group whose random intercept is 0."),
            (eta + z * tau, "That is the logarithm of the mean count."),
        ],
        [
            f"A random effect is part of the linear predictor: η = {eta} + {z * tau} = "
            f"{eta + z * tau:.2f}.",
            f"The inverse link gives exp({eta + z * tau:.2f}).",
            f"So random effects multiply the count. One standard deviation is a factor of "
            f"exp({tau}) = {exp(tau):.2f}.",
        ],
    )
