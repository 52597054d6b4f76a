"""Practice problems for chapter 15."""

from math import exp

from numpy.random import Generator
from scipy.special import expit

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import pick, signed
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem
from glmlib.exercises.problems.settings import NOMINAL

chapter = Chapter("15-nominal-outcomes")


@chapter.teaches("The soft-max and multinomial regression")
def soft_max(rng: Generator) -> Problem:
    cases, what, (reference, wanted, other) = pick(rng, NOMINAL)
    score, rival = signed(rng, 0.2, 1.5), signed(rng, 0.2, 1.5)
    total = 1 + exp(score) + exp(rival)
    return Calculation(
        [
            f"A made-up model predicts the {what} of {cases}: {reference} (the reference level), "
            f"{wanted} or {other}. For one case, the score of {wanted} is {score} and that of "
            f"{other} is {rival}.",
            f"What is the probability of {wanted}?",
        ],
        exp(score) / total,
        [
            (
                exp(score) / (total - 1),
                "You left the reference level out of the sum. Its score is 0, and exp(0) is 1.",
            ),
            (expit(score), "That is the logistic function, which ignores the third level."),
            (
                exp(score),
                "Those are the odds against the reference level. Divide by the sum over all "
                "levels.",
            ),
        ],
        [
            "The reference level's score is 0. Exponentiate all three scores: 1, "
            f"{exp(score):.3f} and {exp(rival):.3f}.",
            f"The soft-max divides each of them by their sum: {exp(score):.3f} / {total:.3f}.",
        ],
    )


@chapter.teaches("Reading the coefficients")
def another_reference(rng: Generator) -> Problem:
    cases, what, (reference, second, third) = pick(rng, NOMINAL)
    one, other = signed(rng, 0.1, 0.9, 2), signed(rng, 0.1, 0.9, 2)
    return Calculation(
        [
            f"A made-up model predicts the {what} of {cases} from their age, with {reference} as "
            "the reference level.",
            Table(["level", "slope of age"], [[second, f"{one:.2f}"], [third, f"{other:.2f}"]]),
            f"What would the slope of {third} be with {second} as the reference level?",
        ],
        other - one,
        [
            (
                other,
                f"That compares {third} with {reference}. A coefficient changes with the "
                "reference level.",
            ),
            (one - other, f"That is the slope of {second} against {third}, the other way round."),
            (
                other + one,
                "You added the slopes. Log odds between two levels are a difference of scores.",
            ),
        ],
        [
            "Only differences between scores matter, so we may subtract the same from every "
            "level's slope.",
            f"To make the slope of {second} 0, subtract its {one} from each. For {third}, that "
            f"leaves {other} − {one}.",
            "The fitted probabilities stay exactly as they were.",
        ],
    )
