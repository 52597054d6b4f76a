"""Practice problems for chapter 23."""

from math import sqrt

import numpy as np
from numpy.random import Generator
from scipy.special import ndtri, pdtr

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.drawing import quantile_plot
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, one_of
from glmlib.exercises.problems.settings import COUNTED

chapter = Chapter("23-checking")

SHAPES = {
    "Nothing stands out": (
        "Under a right model the points follow the dashed line, with a little raggedness at the "
        "ends."
    ),
    "Heavy tails": (
        "With heavy tails, the middle is no steeper than the line, and the ends curl away in "
        "opposite directions."
    ),
    "Overdispersion": (
        "With overdispersion, the points lie straight but too steeply, in the middle too."
    ),
    "Skew": "With skew, both ends curl the same way, so that the points form a bow.",
}


@chapter.teaches("A gallery of faults")
def quantile_fault(rng: Generator) -> Problem:
    _, heavy, spread_out, skew = SHAPES
    right = pick(rng, list(SHAPES))
    expected = ndtri((np.arange(61) + 0.5) / 61)
    z = expected.copy()
    if right == heavy:
        z = 0.6 * z + rng.uniform(0.17, 0.22) * z**3
    elif right == spread_out:
        z *= rng.uniform(1.8, 2.4)
    elif right == skew:
        z += rng.uniform(0.2, 0.25) * (z**2 - 1)
    z += rng.normal(0, 0.08 + 0.03 * expected**2)  # a sample is most ragged at its ends
    return one_of(
        rng,
        [
            "These are the quantile residuals of a model for some made-up "
            f"{pick(rng, COUNTED).cases}, sorted and set against the values that a right model "
            "would give.",
            quantile_plot(expected, np.sort(z)),
            "What do they show?",
        ],
        right,
        {name: f"{look} Is that what you see?" for name, look in SHAPES.items()},
        [
            "Under a right model, quantile residuals are standard normal in any family.",
            "First compare the slope of the middle with the dashed line. Then see which way each "
            "end turns.",
            f"{SHAPES[right]} So it is here.",
        ],
    )


@chapter.teaches("Quantile residuals")
def share_below(rng: Generator) -> Problem:
    s, y, v = pick(rng, COUNTED), whole(rng, 2, 7), decimal(rng, 0.2, 0.8)
    mu = y + rng.uniform(-1, 2)
    below, upto, above = np.round(pdtr([y - 1, y, y + 1], mu), 3)
    rows = [
        [y - 1, f"{below:.3f}"],
        [y, f"{upto:.3f}"],
        [y + 1, f"{above:.3f}"],
    ]
    u = below + v * (upto - below)
    return Calculation(
        [
            f"In a made-up study of {s.cases}, one case has {y} {s.what}. Its fitted distribution "
            "gives the probability F of each count or fewer.",
            Table(["count", "F"], rows),
            f"Its quantile residual needs a random point on its step of F, and a uniform draw "
            f"gives {v}. What is the cumulative probability u at that point?",
        ],
        u,
        [
            (
                upto,
                "That is the top of the step. A count takes up the whole step, and we pick a "
                "point on it.",
            ),
            (
                upto + v * (above - upto),
                "You used the step of the next count. This count's step ends at its own F.",
            ),
            (
                v * (upto - below),
                "That is the way up the step. Add the height at which the step starts.",
            ),
        ],
        [
            f"A count of {y} takes up the step from F({y - 1}) = {below} to F({y}) = {upto}.",
            f"Go {v} of the way up: {below} + {v} × {upto - below:.3f} = {u:.3f}.",
            "The residual is the point with that proportion of a standard normal below it, "
            f"{ndtri(u):.2f}.",
        ],
    )


@chapter.teaches("Quasi-likelihood and sandwich standard errors")
def quasi_standard_error(rng: Generator) -> Problem:
    s, se, df = pick(rng, COUNTED), decimal(rng, 0.03, 0.15, 3), whole(rng, 40, 120)
    pearson = round(df * rng.uniform(1.8, 6))
    phi = pearson / df
    return Calculation(
        [
            f"A Poisson regression of the {s.what} at some made-up {s.cases} gives the slope of "
            f"`{s.x}` a standard error of {se}. The squared Pearson residuals add up to "
            f"{pearson}, on {df} degrees of freedom.",
            "What is the quasi-Poisson standard error?",
        ],
        se * sqrt(phi),
        [
            (
                se * phi,
                "The dispersion multiplies the variance. A standard error grows by its root.",
            ),
            (
                se / sqrt(phi),
                "You made the error smaller. Noisier counts leave the slope less certain.",
            ),
            (phi, "That is the dispersion statistic. Use it to mend the standard error."),
        ],
        [
            f"The dispersion is {pearson} / {df} = {phi:.3f}, where a Poisson model assumes 1.",
            f"Variances grow by that factor, so the standard error becomes {se} × √{phi:.3f}.",
            "The slope itself stays as it was.",
        ],
    )
