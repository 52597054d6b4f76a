"""Practice problems for chapter 8."""

from math import sqrt

import numpy as np
from numpy.random import Generator
from scipy.special import ndtri

from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.drawing import residual_plot
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, one_of
from glmlib.exercises.problems.settings import MEASURED

chapter = Chapter("08-prediction")

PATTERNS = {
    "Nothing stands out": (
        "Sound residuals form a level band of even width, with no case far outside it."
    ),
    "The mean is not a line": (
        "A curve shows as residuals of one sign at both ends, and of the other in the middle."
    ),
    "The noise is not equally wide": (
        "Uneven noise shows as a fan, narrow at one end and wide at the other."
    ),
    "There is an outlier": "An outlier is a single case far from an otherwise even band.",
}
REMEDIES = [
    "Some raggedness is to be expected from chance, and needs no remedy.",
    "Try a term such as `I(x**2)` or `log(x)`.",
    "Try the logarithm of the outcome, or another likelihood.",
    "Check that case's record, and then try a likelihood with heavier tails.",
]


@chapter.teaches("Residuals")
def residual_fault(rng: Generator) -> Problem:
    s = pick(rng, MEASURED)
    _, curve, fan, outlier = PATTERNS
    right, remedy = pick(rng, list(zip(PATTERNS, REMEDIES, strict=True)))
    x = np.linspace(-1, 1, 70) + rng.uniform(-0.02, 0.02, 70)
    # Each run of seven cases is spread like a normal sample, so that chance draws no second fault.
    typical = ndtri((np.arange(7) + 0.5) / 7)
    noise = rng.permuted(np.tile(typical, (10, 1)), axis=1).ravel() + rng.normal(0, 0.25, 70)
    if right == curve:
        noise += signed(rng, 5, 7) * x**2
    elif right == fan:
        noise *= 1.15 + x
    elif right == outlier:
        noise[whole(rng, 10, 60)] = signed(rng, 7, 10)
    residuals = noise - np.polyval(np.polyfit(x, noise, 1), x)
    return one_of(
        rng,
        [
            f"{s.study} These are the residuals of a straight line.",
            residual_plot(x, residuals * rng.uniform(2, 4)),
            "What do they show?",
        ],
        right,
        {name: f"{look} Is that what you see?" for name, look in PATTERNS.items()},
        [
            "Go from left to right. Watch the middle of the band, then its width, and then look "
            "for strays.",
            f"{PATTERNS[right]} So it is here.",
            remedy,
        ],
    )


@chapter.teaches("Confidence and prediction intervals")
def prediction_margin(rng: Generator) -> Problem:
    s, se, noise = pick(rng, MEASURED), decimal(rng, 1.5, 3.5), decimal(rng, 4, 8)
    both = sqrt(se**2 + noise**2)
    return Calculation(
        [
            f"{s.study} At one value of `{s.x}`, the fitted mean has a standard error of {se}. "
            f"The residual standard error is {noise}.",
            "How far to each side of the fitted mean does the 95% interval for a new case reach? "
            "Take the critical t to be 2.",
        ],
        2 * both,
        [
            (
                2 * se,
                "That is the interval for the mean. A new case also scatters around the mean.",
            ),
            (2 * noise, "That is the noise alone. The line is uncertain too."),
            (
                2 * (se + noise),
                "You added standard deviations. Independent errors add as variances.",
            ),
        ],
        [
            "A new case misses the fitted mean for two independent reasons: the line is "
            "uncertain, and the case has noise of its own.",
            f"Their variances add: {se}² + {noise}² = {both**2:.2f}, whose root is {both:.3f}.",
            f"The interval reaches 2 × {both:.3f} to each side. More data would shrink only the "
            "first part.",
        ],
    )
