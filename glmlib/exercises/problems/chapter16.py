"""Practice problems for chapter 16."""

from math import exp

from numpy.random import Generator
from scipy.special import ndtr

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem
from glmlib.exercises.problems.settings import RATINGS

chapter = Chapter("16-ordinal-outcomes")


@chapter.teaches("The latent variable and its thresholds")
def rating_probability(rng: Generator) -> Problem:
    lower = whole(rng, -3, 1) / 2
    upper, eta = lower + whole(rng, 1, 3) / 2, pick(rng, [-1.0, -0.5, 0.5, 1.0])
    top, bottom = ndtr(upper - eta), ndtr(lower - eta)
    areas = ", ".join(f"Φ({z / 2:g}) = {ndtr(z / 2):.4f}" for z in range(7))
    rating = whole(rng, 2, 4)
    return Calculation(
        [
            f"In a made-up study, {pick(rng, RATINGS)} from 1 to 5. In an ordered probit model, a "
            f"rating of {rating} lies between the thresholds {lower} and {upper}. One person has "
            f"η = {eta}.",
            f"What is the probability that this person gives a {rating}?",
            f"You may use {areas}, and Φ(−z) = 1 − Φ(z).",
        ],
        top - bottom,
        [
            (
                top,
                "That is the probability of this rating or a lower one. Take away the lower ones.",
            ),
            (
                ndtr(upper + eta) - ndtr(lower + eta),
                "You added η to the thresholds. It is subtracted, since the curve is centred on η.",
            ),
            (
                ndtr(upper) - ndtr(lower),
                "You left out η, which moves the curve along the latent scale.",
            ),
        ],
        [
            f"Measure the thresholds from the centre of this person's curve: {lower} − {eta} = "
            f"{lower - eta}, and {upper} − {eta} = {upper - eta}.",
            f"The areas to their left are {bottom:.4f} and {top:.4f}.",
            "The rating's probability is the area between them, which is the difference.",
        ],
        within=0.002,
    )


@chapter.teaches("The likelihood by hand")
def threshold_from_gaps(rng: Generator) -> Problem:
    first, log_1, log_2 = (
        decimal(rng, -1.8, -0.3, 2),
        signed(rng, 0.1, 0.6, 2),
        signed(rng, 0.1, 0.6, 2),
    )
    second = first + exp(log_1)
    rows = [
        ["1/2", f"{first:.2f}"],
        ["2/3", f"{log_1:.2f}"],
        ["3/4", f"{log_2:.2f}"],
    ]
    return Calculation(
        [
            f"In a made-up study, {pick(rng, RATINGS)} from 1 to 4. For the thresholds, "
            "statsmodels' `OrderedModel` prints:",
            Table(["", "coef"], rows),
            "Where on the latent scale is the threshold between ratings 3 and 4?",
        ],
        second + exp(log_2),
        [
            (log_2, "Only the first row is a threshold. The others are log differences."),
            (
                first + log_1 + log_2,
                "You added the logarithms of the differences. Exponentiate each one first.",
            ),
            (
                first + exp(log_2),
                "You skipped the middle threshold. Each difference is from the one before.",
            ),
        ],
        [
            "Thresholds must stay in order, so statsmodels fits the first, and then the "
            "logarithm of each difference between neighbours.",
            f"The second threshold is {first} + exp({log_1}) = {second:.3f}.",
            f"The third is {second:.3f} + exp({log_2}).",
        ],
        within=0.015,
    )
