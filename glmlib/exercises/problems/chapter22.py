"""Practice problems for chapter 22."""

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem
from glmlib.exercises.problems.settings import BINARY, MEASURED

chapter = Chapter("22-effects")


@chapter.teaches("Marginal means")
def average_marginal_effect(rng: Generator) -> Problem:
    s, percent = pick(rng, BINARY), pick(rng, [20, 25, 30, 70, 75, 80])
    north, south, effect = decimal(rng, -3, -2), decimal(rng, -1, 0), decimal(rng, 0.6, 1.4)
    a, b, c, d = np.round(expit([north, north + effect, south, south + effect]), 2)
    weight = percent / 100
    rows = [
        ["north", f"{a:.2f}", f"{b:.2f}"],
        ["south", f"{c:.2f}", f"{d:.2f}"],
    ]
    return Calculation(
        [
            f"A made-up model gives these probabilities that {s.what}. Of the fitted rows, "
            f"{percent}% are from the north.",
            Table(["region", "group A", "group B"], rows),
            "What is the average marginal effect of the group, B minus A, as a difference in "
            "probability?",
        ],
        weight * (b - a) + (1 - weight) * (d - c),
        [
            (
                (b - a + d - c) / 2,
                "You gave the regions equal weights. The average is over the fitted rows.",
            ),
            ((1 - weight) * (b - a) + weight * (d - c), "You gave each region the other's weight."),
            (
                weight * b + (1 - weight) * d,
                "That is group B's marginal mean. An effect is a difference of two such means.",
            ),
        ],
        [
            f"Put every row in group A, and average: {weight} × {a} + {1 - weight:.2f} × {c} = "
            f"{weight * a + (1 - weight) * c:.4f}.",
            f"Put every row in group B, and average: {weight} × {b} + {1 - weight:.2f} × {d} = "
            f"{weight * b + (1 - weight) * d:.4f}.",
            "The effect is the difference. With another mix of regions, the same model would "
            "give another effect.",
        ],
    )


@chapter.teaches("Multiple comparisons")
def holm(rng: Generator) -> Problem:
    s = pick(rng, MEASURED)
    low, middle, high = sorted(decimal(rng, 0.004, 0.07, 3) for _ in range(3))
    pairs = zip(["B - A", "C - A", "C - B"], rng.permutation([low, middle, high]), strict=True)
    rows = [[pair, f"{p:.3f}"] for pair, p in pairs]
    mistakes = [
        (
            3 * middle,
            "That is Bonferroni's correction. Holm's multiplier falls by one at each step.",
        ),
        (middle, "That is the p-value before any adjustment."),
    ]
    if round(3 * low - 2 * middle, 3) > 0:
        mistakes.append(
            (
                2 * middle,
                "An adjusted p-value may not fall below that of a smaller p-value. Work out the "
                "smallest too.",
            )
        )
    return Calculation(
        [
            f"Three made-up groups of {s.cases} are compared in pairs.",
            Table(["pair", "unadjusted p"], rows),
            f"What is p = {middle} after Holm's adjustment?",
        ],
        max(3 * low, 2 * middle),
        mistakes,
        [
            f"Sort the p-values: {low}, {middle}, {high}.",
            f"Multiply the smallest by 3 and the next by 2, which gives {3 * low:.3f} and "
            f"{2 * middle:.3f}.",
            "They must stay in order, so the second becomes the larger of these two.",
        ],
    )
