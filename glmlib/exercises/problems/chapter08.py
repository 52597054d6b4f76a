"""Practice problems for chapter 8."""

from math import sqrt

import numpy as np
from numpy.random import Generator
from scipy.special import ndtri

from glmlib.exercises.problems.blocks import Printout, Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.drawing import residual_plot
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Claim, Problem, one_of, wrong_sentence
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


@chapter.teaches("Posterior predictive checks")
def failed_check(rng: Generator) -> Problem:
    s, n = pick(rng, MEASURED), whole(rng, 25, 60)
    faults = ["The lowest value", "The largest residual", f"The correlation with `{s.other}`"]
    right = pick(rng, [*faults, "None of them"])
    extreme = pick(rng, [decimal(rng, 0.001, 0.006, 3), decimal(rng, 0.994, 0.999, 3)])
    p = [extreme if fault == right else decimal(rng, 0.14, 0.86, 3) for fault in faults]
    z = -ndtri(p)  # how far the real statistic lies above the replicated ones
    lines = [
        f"Mean value: {rng.uniform(50, 70):.2f}, p = {rng.uniform(0.48, 0.52):.3f}",
        f"Lowest value: {30 + 4 * z[0]:.2f}, p = {p[0]:.3f}",
        f"Largest residual: {12 + 2 * z[1]:.2f}, p = {p[1]:.3f}",
        f"Correlation of residuals with {s.other}: {z[2] / sqrt(n):z.2f}, p = {p[2]:.3f}",
    ]
    options = {
        fault: f"In {value:.0%} of the replicated sets it is at least as large as ours, so ours is "
        "nothing unusual. A p-value need not be near 0.5."
        for fault, value in zip(faults, p, strict=True)
    }
    options["None of them"] = "Look at both ends. A p-value near 1 is as bad as one near 0."
    verdict = (
        f"{right} has p = {extreme}, so the real one is {'above' if extreme < 0.5 else 'below'} "
        "nearly all the replicated ones."
        if right in faults
        else "None is near 0 or 1. So these checks find no fault, though others might."
    )
    return one_of(
        rng,
        [
            f"{s.study} A posterior predictive check of its {n} cases prints four test statistics, "
            "each with its p-value.",
            Printout(lines),
            "Which statistic shows a fault of the model?",
        ],
        right,
        options,
        [
            "Each p is the proportion of replicated data sets whose statistic is at least as "
            "large as the real one. Near 0 or near 1, the model seldom makes data like ours.",
            verdict,
            "The mean could hardly have failed, since the intercept was fitted to match it.",
        ],
    )


@chapter.teaches("Intervals for a mean and for a new case")
def wrong_about_predictions(rng: Generator) -> Problem:
    s, mean = pick(rng, MEASURED), decimal(rng, 40, 70)
    near, far = decimal(rng, 2, 5), decimal(rng, 10, 16)
    narrow, wide = (f"{mean - reach:.1f} to {mean + reach:.1f}" for reach in (near, far))
    rows = {
        "confidence": [mean, mean - near, mean + near],
        "prediction": [mean, mean - far, mean + far],
    }
    misread = "What goes wrong: a confidence band read as a prediction"
    return wrong_sentence(
        rng,
        [
            f"{s.study} At the average `{s.x}`, `predict` gives these two 95% intervals.",
            Table.of(["estimate", "low", "high"], rows, 1),
        ],
        [
            Claim(
                misread,
                f"For one new case here, the 95% interval runs from {wide}.",
                f"For one new case here, the 95% interval runs from {narrow}.",
                "A new case has noise of its own. The prediction interval includes it, and the "
                "confidence interval does not.",
            ),
            Claim(
                "Intervals for a mean and for a new case",
                f"A true mean of {mean + (near + far) / 2:.0f} here is at odds with the data.",
                f"A true mean of {mean + (near + far) / 2:.0f} here is compatible with the data.",
                "A question about the mean takes the confidence interval, and this value lies "
                "outside it.",
            ),
            Claim(
                misread,
                "With a million cases, only the first interval would shrink to almost nothing.",
                "With a million cases, both intervals would shrink to almost nothing.",
                "More data pin down the line. The prediction interval still reaches about 2σ to "
                "each side.",
            ),
            Claim(
                "Confidence and prediction intervals",
                f"At the largest `{s.x}` in the data, both intervals would be wider.",
                f"At the largest `{s.x}` in the data, both intervals would be as wide as here.",
                "An error in the line's tilt matters more the further we go from the middle of "
                "the data.",
            ),
            Claim(
                "Residuals",
                "With a fan in the residuals, prediction intervals are too narrow at one end.",
                "With a fan in the residuals, prediction intervals widen along with the fan.",
                "The model has one σ for all. Under a fan, that is too large at one end and too "
                "small at the other.",
            ),
            Claim(
                "What this model gets wrong",
                "A residual plot with no pattern would leave room for a mild fault.",
                "A residual plot with no pattern would confirm that the model is right.",
                "A check can only fail to find a fault. A mild curve, or dependence between "
                "cases, may not show.",
            ),
        ],
    )
