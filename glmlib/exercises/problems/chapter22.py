"""Practice problems for chapter 22."""

import numpy as np
from numpy.random import Generator
from scipy.special import expit, logit

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, right_sentence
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


@chapter.teaches("The ED50")
def effective_dose(rng: Generator) -> Problem:
    intercept, slope = decimal(rng, -6, -2), decimal(rng, 1.2, 2.6)
    percent = pick(rng, [50, 50, 80, 90])
    eta = logit(percent / 100)
    log_dose = (eta - intercept) / slope
    mistakes = [
        (log_dose, "That is the logarithm of the dose. Exponentiate it."),
        (
            np.exp((percent / 100 - intercept) / slope),
            "You set the linear predictor to the proportion. Set it to the proportion's log odds.",
        ),
    ]
    if percent != 50:
        mistakes.append((np.exp(-intercept / slope), "That is the ED50, where the log odds are 0."))
    return Calculation(
        [
            "In a made-up experiment, a logistic regression predicts whether a weed dies from the "
            "natural logarithm of the dose of a spray.",
            Table(["term", "estimate"], [["Intercept", intercept], ["log(dose)", slope]]),
            f"At what dose do {percent}% of the weeds die?",
        ],
        np.exp(log_dose),
        mistakes,
        [
            f"A proportion of {percent / 100} has log odds of {eta:.3f}.",
            f"Solve for the log dose: ({eta:.3f} − {intercept}) / {slope} = {log_dose:.3f}.",
            "The dose is the exponential of that.",
        ],
    )


@chapter.teaches("The bootstrap")
def what_to_resample(rng: Generator) -> Problem:
    groups, members = pick(
        rng, [("classes", "pupils"), ("litters", "piglets"), ("trays", "seedlings")]
    )
    count, size = whole(rng, 40, 90), whole(rng, 6, 12)
    rows = count * size
    return right_sentence(
        rng,
        [
            f"A made-up study measures {rows} {members}, in {count} {groups} of {size}. Those in "
            "one group resemble each other. You want a bootstrap interval for a ratio of two "
            "coefficients.",
            "How do you make each new data set?",
        ],
        [
            f"Draw {count} {groups} with replacement.",
            f"Draw {count} {groups} with replacement, with all their rows.",
            f"Draw {count} {groups} with replacement, and keep all the {members} of each one.",
        ],
        [
            (
                f"Draw {rows} {members} with replacement.",
                "That treats every row as independent. Are they?",
            ),
            (
                f"Draw {count} {groups} without replacement.",
                "That gives the same data every time, in another order.",
            ),
            (
                f"Draw {rows} {groups} with replacement, with all their rows.",
                "That imitates a much larger study than yours, so the interval is too short.",
            ),
            (
                f"Keep all the {groups}, and draw {size} {members} with replacement within each.",
                "A new study would have other groups, and this leaves out how much they differ.",
            ),
        ],
        [
            f"The independent units are the {groups}, and not the {members}.",
            "Draw whole units, as many as the study has, with replacement.",
        ],
    )
