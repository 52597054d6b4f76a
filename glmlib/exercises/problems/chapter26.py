"""Practice problems for chapter 26."""

from math import exp

from numpy.random import Generator
from scipy.special import expit

from glmlib.exercises.problems.chance import decimal, pick, signed
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem
from glmlib.exercises.problems.settings import COUNTED

chapter = Chapter("26-too-many-zeros")


@chapter.teaches("The zero-inflated model")
def probability_of_a_zero(rng: Generator) -> Problem:
    s, pi, mu = pick(rng, COUNTED), decimal(rng, 0.1, 0.45, 2), decimal(rng, 0.6, 2.2)
    chance = exp(-mu)
    return Calculation(
        [
            f"A zero-inflated Poisson model describes the number of {s.what} at some made-up "
            f"{s.cases}. The proportion of extra zeros is π = {pi}, and the Poisson part has μ = "
            f"{mu}.",
            "What is the probability of a zero? A Poisson count is zero with probability exp(−μ).",
        ],
        pi + (1 - pi) * chance,
        [
            (pi, "Those are the extra zeros alone. The Poisson part makes zeros too."),
            (chance, "Those are the Poisson's zeros alone."),
            (
                pi + chance,
                "Only the cases that are not extra zeros get a Poisson count, so weight its "
                "zeros by 1 − π.",
            ),
        ],
        [
            f"There are two ways to a zero. A proportion of {pi} always give one.",
            f"The other {1 - pi:.2f} give one with probability exp(−{mu}) = {chance:.3f}.",
            f"Add the two ways: {pi} + {1 - pi:.2f} × {chance:.3f}.",
        ],
    )


@chapter.teaches("Two-part models for amounts")
def mean_of_two_parts(rng: Generator) -> Problem:
    cases, amount = pick(
        rng,
        [
            ("days", "rainfall"),
            ("visitors to a shop", "spending"),
            ("fishing trips", "catch"),
            ("households", "giving to charity"),
            ("cars", "yearly repair cost"),
        ],
    )
    log_odds, log_mean = signed(rng, 0.3, 1.5), decimal(rng, 1.5, 4)
    q, mean = expit(log_odds), exp(log_mean)
    return Calculation(
        [
            f"Among some made-up {cases}, the {amount} is often zero. A logistic regression for "
            f"an amount above zero gives one case η = {log_odds}. A gamma regression with a log "
            f"link, fitted to the amounts above zero, gives it η = {log_mean}.",
            "What is the mean amount for such cases, zeros included?",
        ],
        q * mean,
        [
            (mean, "That is the mean among the amounts above zero. The zeros pull it down."),
            (
                (1 - q) * mean,
                "You weighted by the probability of a zero. This logistic part predicts an "
                "amount above zero.",
            ),
            (exp(log_odds) * mean, "You multiplied by the odds. The weight is a probability."),
        ],
        [
            "Whether: the probability of an amount above zero is the logistic function of "
            f"{log_odds}, which is {q:.3f}.",
            f"How much: those amounts have the mean exp({log_mean}) = {mean:.2f}.",
            f"The zeros add nothing, so the mean of all is {q:.3f} × {mean:.2f}.",
        ],
    )
