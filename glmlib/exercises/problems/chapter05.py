"""Practice problems for chapter 5."""

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem
from glmlib.exercises.problems.settings import MEASURED

chapter = Chapter("05-formulas-and-priors")


@chapter.teaches("Formulas and the design matrix")
def design_row(rng: Generator) -> Problem:
    s, x = pick(rng, MEASURED), whole(rng, 3, 9)
    b0, b1, b2 = whole(rng, 5, 20), decimal(rng, 3, 7), decimal(rng, -0.35, -0.1, 2)
    square = f"I({s.x}**2)"
    return Calculation(
        [
            f"{s.study} The formula `{s.y} ~ {s.x} + {square}` gives:",
            Table(["", "estimate"], [["Intercept", b0], [s.x, b1], [square, b2]]),
            f"What is the linear predictor of a case with `{s.x}` = {x}?",
        ],
        b0 + b1 * x + b2 * x**2,
        [
            (
                b1 * x + b2 * x**2,
                "You left out the column of ones, whose coefficient is the intercept.",
            ),
            (
                b0 + (b1 + b2) * x,
                "You multiplied the last coefficient by the predictor. Its column holds the "
                "predictor's square.",
            ),
            (
                b0 + b1 * x + (b2 * x) ** 2,
                "You squared the coefficient too. Only the column is squared.",
            ),
        ],
        [
            f"Each term adds a column to the design matrix, so this case's row is 1, {x}, {x**2}.",
            f"Multiply each entry by its coefficient, and add up: {b0} × 1 + {b1} × {x} + {b2} × "
            f"{x**2}.",
        ],
    )


@chapter.teaches("The code behind the formula")
def centred_intercept(rng: Generator) -> Problem:
    s = pick(rng, MEASURED)
    mean, height, slope = decimal(rng, 4, 9), whole(rng, 45, 80), decimal(rng, 1.5, 4.5)
    return Calculation(
        [
            f"{s.study} The code centres the predictor at its mean, {mean}. In one draw, the "
            f"centred intercept is {height} and the slope is {slope}.",
            f"What is that draw's ordinary intercept, at `{s.x}` = 0?",
        ],
        height - slope * mean,
        [
            (
                height + slope * mean,
                "You went the wrong way along the line. Zero lies below the mean.",
            ),
            (
                height,
                "That is the line's height at the predictor's mean. Centring keeps the slope, "
                "but changes the intercept.",
            ),
            (height - mean, "The distance to zero has to be multiplied by the slope."),
        ],
        [
            f"With centring, the line is {height} + {slope} × (`{s.x}` − {mean}).",
            f"Put in 0: {height} − {slope} × {mean} = {height - slope * mean:.2f}.",
            "The two intercepts are far apart, so a prior that suits one can be badly wrong for "
            "the other.",
        ],
    )
