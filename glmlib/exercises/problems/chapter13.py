"""Practice problems for chapter 13."""

from math import exp

from numpy.random import Generator
from scipy.special import expit

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, right_sentence
from glmlib.exercises.problems.settings import BINARY, Event

chapter = Chapter("13-binary-outcomes")


def logistic_study(s: Event) -> str:
    """The opening of a problem."""
    return (
        f"In a made-up study of {s.cases}, a logistic regression predicts whether {s.what} from "
        f"`{s.x}` (in {s.step}s)."
    )


@chapter.teaches("Logistic regression")
def logistic_probability(rng: Generator) -> Problem:
    s, slope, x = pick(rng, BINARY), signed(rng, 0.15, 0.6, 2), whole(rng, 2, 9)
    intercept = round(signed(rng, 0.3, 2) - slope * x, 2) + 0.0
    eta = intercept + slope * x
    return Calculation(
        [
            logistic_study(s),
            Table(["", "estimate"], [["Intercept", f"{intercept:.2f}"], [s.x, f"{slope:.2f}"]]),
            f"What is the probability that {s.what} when `{s.x}` is {x}?",
        ],
        expit(eta),
        [
            (
                eta,
                "Those are the log odds. The inverse link has yet to turn them into a probability.",
            ),
            (exp(eta), "Those are the odds. A probability is odds / (1 + odds)."),
            (
                expit(-eta),
                "That is the probability that it does not happen. Check the sign in your exponent.",
            ),
        ],
        [
            f"The linear predictor gives the log odds: {intercept} + {slope} × {x} = {eta:.2f}.",
            f"The odds are exp({eta:.2f}) = {exp(eta):.3f}.",
            f"The probability is odds / (1 + odds) = {exp(eta):.3f} / {1 + exp(eta):.3f}.",
        ],
    )


@chapter.teaches("Odds ratios")
def odds_ratio_over_steps(rng: Generator) -> Problem:
    s, slope, steps = pick(rng, BINARY), signed(rng, 0.1, 0.5, 2), whole(rng, 2, 6)
    return Calculation(
        [
            f"{logistic_study(s)} The slope is {slope}.",
            f"By what factor are the odds multiplied when `{s.x}` is {steps} {s.step}s greater?",
        ],
        exp(slope * steps),
        [
            (slope * steps, "That is the change in the log odds. Exponentiate it to get a factor."),
            (exp(slope), "That is the odds ratio for a single unit."),
            (
                steps * exp(slope),
                "You added up the odds ratios of the single steps. Ratios multiply.",
            ),
        ],
        [
            f"Log odds add: {steps} {s.step}s change them by {steps} × {slope} = "
            f"{slope * steps:.2f}.",
            "Adding to a logarithm multiplies the number itself, so the odds ratio is "
            f"exp({slope * steps:.2f}).",
            "This factor is the same wherever you start. The change in probability is not.",
        ],
    )


@chapter.teaches("Odds ratios")
def probability_after_odds_ratio(rng: Generator) -> Problem:
    s, before, ratio = pick(rng, BINARY), decimal(rng, 0.15, 0.6, 2), decimal(rng, 1.4, 3.5)
    odds = before / (1 - before)
    after = odds * ratio
    return Calculation(
        [
            f"{logistic_study(s)} At one value of `{s.x}`, the probability is {before}. The odds "
            f"ratio for one {s.step} is {ratio}.",
            f"What is the probability when `{s.x}` is one {s.step} greater?",
        ],
        after / (1 + after),
        [
            (before * ratio, "You multiplied the probability. An odds ratio multiplies the odds."),
            (after, "Those are the new odds. Turn them back into a probability."),
        ],
        [
            f"Go to the odds: {before} / {1 - before:.2f} = {odds:.3f}.",
            f"Multiply them by the odds ratio: {odds:.3f} × {ratio} = {after:.3f}.",
            f"Go back to a probability: {after:.3f} / {1 + after:.3f}.",
        ],
    )


@chapter.teaches("Odds ratios")
def logistic_sentence(rng: Generator) -> Problem:
    s, slope = pick(rng, BINARY), decimal(rng, 0.2, 0.9, 2)
    ratio, each = f"{exp(slope):.2f}", f"Each further {s.step}"
    return right_sentence(
        rng,
        [
            f"{logistic_study(s)} The slope is {slope}, and exp({slope}) = {ratio}.",
            "Which sentence describes the fitted curve?",
        ],
        [
            f"{each} adds {slope} to the log odds.",
            f"{each} multiplies the odds that {s.what} by {ratio}.",
            f"{each} multiplies the odds that {s.what} by {ratio}, whatever they were before.",
        ],
        [
            (
                f"{each} adds {ratio} to the odds.",
                "The exponential of a slope is a factor. It multiplies, and does not add.",
            ),
            (
                f"{each} adds {slope} to the probability.",
                "The slope is in log odds. The change in probability depends on where you start.",
            ),
            (
                f"{each} multiplies the probability that {s.what} by {ratio}.",
                "That reads an odds ratio as a ratio of probabilities. The two are close only "
                "for rare events.",
            ),
            (
                f"{each} multiplies the log odds by {ratio}.",
                "Log odds change by adding. It is the odds that are multiplied.",
            ),
            (
                f"{each} raises the probability that {s.what} by the same amount, whatever it was "
                "before.",
                "The curve is steepest at one half, and flattens towards 0 and 1.",
            ),
        ],
        [
            f"The line is straight on the scale of log odds, where each {s.step} adds {slope}.",
            f"On the scale of odds, the same step multiplies by {ratio}.",
            f"On the scale of probability no one number holds. The step adds at most {slope} / 4 "
            f"= {slope / 4:.3f}.",
        ],
    )
