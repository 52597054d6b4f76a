"""Practice problems for chapter 2."""

from math import sqrt

import numpy as np
from numpy.random import Generator

from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.drawing import curves_plot
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import (
    Calculation,
    Claim,
    Problem,
    right_sentence,
    wrong_sentence,
)
from glmlib.exercises.problems.settings import MEASURED

chapter = Chapter("02-least-squares")


@chapter.teaches("Residuals and the mean squared error")
def residual(rng: Generator) -> Problem:
    s = pick(rng, MEASURED)
    intercept, slope, x = whole(rng, 10, 30), decimal(rng, 1.5, 4.5), whole(rng, 3, 12)
    predicted = intercept + slope * x
    y = round(predicted + signed(rng, 2, 9))
    return Calculation(
        [
            f"{s.study} The fitted line has the intercept {intercept} and the slope {slope}.",
            f"One case has `{s.x}` = {x} and `{s.y}` = {y}. What is its residual?",
        ],
        y - predicted,
        [
            (
                predicted - y,
                "You subtracted the wrong way round. A residual is observed minus predicted.",
            ),
            (predicted, "That is the prediction. The residual is what the prediction misses by."),
            (y - slope * x, "Your prediction left out the intercept."),
        ],
        [
            f"The line predicts {intercept} + {slope} × {x} = {predicted:.1f} {s.unit}.",
            f"The residual is observed minus predicted: {y} − {predicted:.1f} = "
            f"{y - predicted:.1f}.",
            f"Its sign says that this case lies {'above' if y > predicted else 'below'} the line.",
        ],
    )


@chapter.teaches("Least squares with an optimizer")
def r_squared(rng: Generator) -> Problem:
    s = pick(rng, MEASURED)
    of_mean = whole(rng, 80, 250)
    of_line = round(of_mean * rng.uniform(0.15, 0.85))
    left = of_line / of_mean
    return Calculation(
        [
            f"{s.study} Guessing the mean for every case gives a mean squared error of {of_mean}. "
            f"The least-squares line gives {of_line}.",
            "What is R², as a proportion?",
        ],
        1 - left,
        [
            (
                left,
                "That is the proportion of the error that is left. R² is the one that the line "
                "removes.",
            ),
            (
                1 - sqrt(left),
                "You compared the roots of the errors. R² compares the squared errors themselves.",
            ),
        ],
        [
            f"The line leaves {of_line} / {of_mean} = {left:.3f} of the mean's squared error.",
            f"R² is the proportion removed: 1 − {left:.3f} = {1 - left:.3f}.",
        ],
    )


@chapter.teaches("Least squares with an optimizer")
def slope_sentence(rng: Generator) -> Problem:
    s, slope = pick(rng, MEASURED), decimal(rng, 1.2, 6.9)
    amount, y, x = f"{slope} {s.unit}", f"`{s.y}`", f"`{s.x}`"
    return right_sentence(
        rng,
        [
            f"{s.study} The cases were only observed, and the fitted slope is {slope}.",
            "Which sentence does that support?",
        ],
        [
            f"The predicted {y} differs by {amount} per {s.step}.",
            f"Cases that differ by one {s.step} in {x} differ by {amount} in {y}, on average.",
            f"Of two cases one {s.step} apart in {x}, we predict a {y} that is {amount} greater "
            "for the case with more.",
        ],
        [
            (
                f"The {y} rises by {slope}% per {s.step}.",
                "A slope is in the outcome's own units. It is no percentage.",
            ),
            (
                f"Where {x} is 0, the line predicts a {y} of {amount}.",
                "That describes the intercept. A slope compares two cases.",
            ),
            (
                f"Giving a case one more {s.step} of {x} would cause its {y} to rise by {amount}, "
                "on average.",
                "That claims a cause. Cases that were only observed may differ in other ways too.",
            ),
            (
                f"Any two cases one {s.step} apart in {x} differ by exactly {amount} in {y}.",
                "The line describes averages. Single cases scatter around it.",
            ),
            (
                f"Cases whose {y} is one unit greater are predicted to have {slope} {s.step}s "
                f"more of {x}, on average.",
                "That swaps the outcome and the predictor.",
            ),
        ],
        [
            f"A slope has the outcome's units for each unit of the predictor: {s.unit} per "
            f"{s.step}.",
            "It compares the predictions for different cases. It does not say what a change to "
            "one case would do, or that every case lies on the line.",
        ],
    )


@chapter.teaches("The regression line")
def intercept_from_a_plot(rng: Generator) -> Problem:
    s, first, length = pick(rng, MEASURED), 2 * whole(rng, 2, 6), pick(rng, [8, 10])
    start, rise = 10 * whole(rng, 3, 6), 10 * whole(rng, 2, 4)
    slope, last = rise / length, first + length
    plot = curves_plot(
        np.array([first, last]),
        {"the fitted line": np.array([start, start + rise])},
        np.arange(first, last + 1, 2),
        np.arange(start - 10, start + rise + 11, 10),
        (s.x, s.y),
    )
    return Calculation(
        [s.study, plot, "What is the line's intercept?"],
        start - slope * first,
        [
            (
                start,
                "That is the line's height at the left edge of the plot. Where does the "
                "horizontal axis start?",
            ),
            (
                start + slope * first,
                "You went the wrong way along the line. It rises, so it is lower further left.",
            ),
            (
                start - 2 * slope * first,
                "You took the rise between two grid lines for the slope. They are two units apart.",
            ),
        ],
        [
            f"From {first} to {last}, the line rises from {start} to {start + rise}. So its slope "
            f"is {rise} / {length} = {slope:g}.",
            f"The intercept is the prediction at 0, which is {first} units left of the plot: "
            f"{start} − {slope:g} × {first}.",
            "If no case lies near 0, that is an extrapolation, and need not make sense.",
        ],
        within=1,
    )


@chapter.teaches("Least squares with an optimizer")
def wrong_about_a_line(rng: Generator) -> Problem:
    s, low, high = pick(rng, MEASURED), whole(rng, 3, 6), whole(rng, 12, 16)
    mse, percent = whole(rng, 20, 90), whole(rng, 30, 75)
    return wrong_sentence(
        rng,
        [
            f"{s.study} The values of `{s.x}` run from {low} to {high}. The least-squares line "
            f"rises, with a mean squared error of {mse} and R² = {percent / 100:.2f}."
        ],
        [
            Claim(
                "Least squares with an optimizer",
                f"A typical case lies about {sqrt(mse):.0f} {s.unit} from the line.",
                f"A typical case lies about {mse} {s.unit} from the line.",
                "The MSE is in squared units. Its root is back in the units of the outcome.",
            ),
            Claim(
                "Least squares with an optimizer",
                f"The line removes {percent}% of the mean's squared error.",
                f"The line predicts {percent}% of the cases correctly.",
                "R² compares two squared errors. It counts no hits, and nearly every case misses "
                "the line.",
            ),
            Claim(
                "What goes wrong: extrapolation",
                f"Centring `{s.x}` would change the intercept, and not the slope.",
                f"Centring `{s.x}` would change the slope, and not the intercept.",
                "Centring leaves the line as it is. It moves zero, where the intercept is read, to "
                "the average case.",
            ),
            Claim(
                "What goes wrong: extrapolation",
                f"The data back up the line's prediction at `{s.x}` = {high - 3}.",
                f"The data back up the line's prediction at `{s.x}` = {2 * high}.",
                f"The data run from {low} to {high}. A prediction outside that range is an "
                "extrapolation, however well the line fits.",
            ),
            Claim(
                "Residuals and the mean squared error",
                "Where a residual is negative, the line predicted too much.",
                "Where a residual is negative, the line predicted too little.",
                "A residual is observed minus predicted, so a negative one lies below the line.",
            ),
            Claim(
                "Least squares with an optimizer",
                f"The two variables have a correlation of {sqrt(percent / 100):.2f}.",
                f"The two variables have a correlation of {percent / 100:.2f}.",
                "With one predictor, R² is the square of the correlation.",
            ),
        ],
    )
