"""Practice problems for chapter 16."""

from math import exp

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Claim, Problem, wrong_sentence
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


@chapter.teaches("Reading the fit")
def change_in_high_ratings(rng: Generator) -> Problem:
    slope, lowest = signed(rng, 0.5, 1.1, 2), pick(rng, [3, 4])
    thresholds = np.array([-1.3, -0.5, 0.3, 1.2]) + rng.uniform(-0.2, 0.2, 4) + slope / 2
    # Rounded before the differences are taken, so that the printed rows add up to zero
    at_most = np.round(ndtr(thresholds - slope) - ndtr(thresholds), 2)
    changes = np.diff(at_most, prepend=0, append=0)
    margins = 0.01 + 0.25 * np.abs(changes)
    rows = {
        str(rating): [change, change - margin, change + margin]
        for rating, (change, margin) in enumerate(zip(changes, margins, strict=True), start=1)
    }
    table = Table.of(["estimate", "low", "high"], rows, 2)
    high = changes[lowest - 1 :]
    return Calculation(
        [
            f"In a made-up study, {pick(rng, RATINGS)} from 1 to 5. For an ordered probit model, "
            "`effects` compares two groups, as B − A, in the probability of each rating.",
            Table(["rating", *table.header[1:]], table.rows),
            f"What is B's probability of a rating of {lowest} or more, minus A's?",
        ],
        high.sum(),
        [
            (high[0], f"That is for a rating of exactly {lowest}. The higher ones count too."),
            (
                high.mean(),
                "You averaged the rows. A person gives one rating, so the probabilities add.",
            ),
            (-high.sum(), f"That is A minus B, or the difference for ratings below {lowest}."),
        ],
        [
            "Each row is a difference in the probability of exactly that rating. What some "
            "ratings gain, the others lose.",
            f"Add the rows from {lowest} up: {' + '.join(f'{change:z.2f}' for change in high)}.",
            "The ends of the intervals cannot be added like this.",
        ],
        within=0.004,
    )


@chapter.teaches("Reading the fit")
def wrong_about_ratings(rng: Generator) -> Problem:
    slope = decimal(rng, 0.4, 1.1, 2)
    thresholds = np.round(np.array([-0.9, -0.2, 0.8, 1.6]) + rng.uniform(-0.15, 0.15, 4), 2)
    rows = {f"{k}|{k + 1}": [value] for k, value in enumerate(thresholds, start=1)}
    latent = "The latent variable and its thresholds"
    return wrong_sentence(
        rng,
        [
            f"In a made-up study, {pick(rng, RATINGS)} from 1 to 5. An ordered probit model "
            "compares group B with group A, and has these four thresholds.",
            Table.of(["estimate"], {"group[T.B]": [slope], **rows}, 2),
        ],
        [
            Claim(
                "Reading the fit",
                f"On average, group B lies {slope:.2f} latent standard deviations above A.",
                f"On average, group B lies {slope:.2f} points of the rating scale above A.",
                "The slope's unit is the spread of the latent variable within a group. It is no "
                "number of rating points.",
            ),
            Claim(
                "Reading the fit",
                "Group B is more likely than group A to give the highest rating.",
                "Group B is more likely than group A to give each rating above 1.",
                "A positive slope moves probability towards the high end. A rating in between may "
                "gain or lose, and here 2 loses.",
            ),
            Claim(
                latent,
                f"In group A, the probability of a rating of at most 2 is Φ({thresholds[1]:.2f}).",
                f"In group A, the probability of a rating of exactly 2 is Φ({thresholds[1]:.2f}).",
                "The area to the left of a threshold holds all the ratings below it. One rating "
                "has the area between two thresholds.",
            ),
            Claim(
                "When equal spread fails",
                "The model assumes that the two groups have equal latent spreads.",
                "The model assumes that the steps between the ratings are equal.",
                "The model estimates the steps, as thresholds. What it fixes is σ, at 1 in both "
                "groups.",
            ),
            Claim(
                latent,
                "The zero of the latent scale is the latent mean of group A.",
                "The zero of the latent scale is the middle of the rating 3.",
                "The model has no intercept, which puts zero at the mean of the reference level. "
                "The thresholds fall where they may.",
            ),
            Claim(
                "What goes wrong: averaging ratings",
                "Groups with the same latent mean can differ in their mean rating.",
                "Groups with the same latent mean must have the same mean rating.",
                "Near an end of the scale, ratings pile up. A difference in spread then turns "
                "into a difference in mean rating.",
            ),
        ],
    )
