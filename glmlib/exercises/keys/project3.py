"""Keys to the project on deep-sea fish."""

import numpy as np
from scipy import stats

from glmlib import GLM, datasets
from glmlib.exercises.checker.analysis import Analysis
from glmlib.exercises.checker.kit import Defensible, Effect, Exercise, Number, Open
from glmlib.exercises.checker.source import Source

HAULS = datasets.trawls()
CATCH, AREA = HAULS["totabund"], HAULS["sweptarea"]
SOURCE = Source(
    outcomes=[CATCH, HAULS["density"], CATCH / AREA],
    outcome_name="the catch, or its density",
    predictors=HAULS[["meandepth", "year", "sweptarea"]],
    fewest=140,
    spare=3,
)


def explains_density(fit: Analysis) -> bool:
    return fit.explains(HAULS["density"]) or fit.explains(CATCH / AREA)


def allows_for_area(fit: Analysis) -> bool:
    return explains_density(fit) or fit.has_exposure(AREA) or fit.uses(AREA)


def suits_the_outcome(fit: Analysis) -> bool:
    if fit.family in ("gaussian", "student_t"):
        return abs(stats.skew(fit.y)) < 1  # true of the logarithms, and not of the raw values
    return fit.family not in ("categorical", "ordinal")


def ratio() -> np.ndarray:
    model = GLM("totabund ~ period + meandepth", HAULS, "negative_binomial", exposure="sweptarea")
    table = model.effects(model.max_likelihood(), "period", ratio=True)
    return table[["estimate", "low", "high"]].to_numpy()[0]


EXERCISES = [
    Exercise(
        id="P3.1",
        needs="page",
        opens_with=["trawls"],
        answer=Number(
            lambda: AREA.max() / AREA.min(),
            mistakes={
                "That compares the catches, not the areas.": lambda: CATCH.max() / CATCH.min()
            },
        ),
        hints=[
            "A column's `min()` and `max()` give its smallest and its largest value.",
            "Divide the largest `sweptarea` by the smallest.",
        ],
    ),
    Exercise(
        id="P3.2",
        needs="notebook",
        answer=Defensible(
            SOURCE.difference,
            {
                "The density is computed from the catch, so neither can predict the other.": (
                    lambda fit: fit.uses(HAULS["density"]) or fit.uses(CATCH)
                ),
                "The question compares two periods, and this model does not.": lambda fit: (
                    not fit.uses(HAULS["period"])
                ),
                "The year all but fixes the period. With a slope for the year beside it, the "
                "period's coefficient no longer compares the two periods. Leave the "
                "year out.": lambda fit: fit.has_slope_for(HAULS["year"]),
                "A density is no proportion. It lies below 1 only because of its unit, so the "
                "beta family does not suit it.": lambda fit: fit.family == "beta",
                "The outcome is a skewed amount whose spread grows with its mean. This family does "
                "not suit it.": lambda fit: not suits_the_outcome(fit),
                "A net that sweeps more ground catches more fish. Allow for the area, on the "
                "logarithmic scale if it is an offset.": lambda fit: not allows_for_area(fit),
                "A density is divided by the area already. An exposure does that a second time.": (
                    lambda fit: explains_density(fit) and fit.has_exposure(AREA)
                ),
                "The question compares hauls at the same depth, which is not in this model.": (
                    lambda fit: not fit.uses(HAULS["meandepth"])
                ),
                "The catches vary far more than a Poisson allows, so these intervals are much too "
                "narrow. Check the dispersion.": lambda fit: (
                    fit.family in ("poisson", "zero_inflated_poisson")
                    and not fit.robust
                    and fit.groups < fit.n  # a random effect for each haul is a remedy too
                ),
            },
        ),
        hints=[
            "What kind of number is the outcome, and did every haul have the same chance to catch?",
            "Fit the simplest model for such numbers, and let `diagnose` criticize it.",
        ],
    ),
    Exercise(
        id="P3.3",
        needs="notebook",
        answer=Effect(
            ratio,
            mistakes={
                "A ratio cannot be negative. If that is a logarithm, exponentiate it.": lambda: (
                    np.log(ratio())
                ),
                "That looks like the earlier density over the later. Turn it round.": lambda: (
                    1 / ratio()[[0, 2, 1]]
                ),
                "That looks like the proportion that was lost. Give what is left.": lambda: (
                    1 - ratio()[[0, 2, 1]]
                ),
                "Those look like percentages. Give a ratio, where 1 means no change.": lambda: (
                    100 * ratio()
                ),
            },
            estimates=(0.47, 0.78),
            widths=(0.22, 0.6),
            advice="If it does, mind any interaction: with one, the coefficient of period is its "
            "effect at a depth of 0.",
        ),
        hints=[
            "With a log link, the exponential of a coefficient is a ratio.",
            "`model.effects` gives it with `ratio=True`, even if your model has an interaction, "
            "or its formula takes the logarithm of the outcome.",
        ],
    ),
    Exercise(
        id="P3.4",
        needs="notebook",
        answer=Open(
            [
                "Data: it gives the number of hauls in each period, and the range of depths.",
                "Model: it names the family and the predictors, and says how the area enters.",
                "Checks: it reports the overdispersion, and the checks of the final model.",
                "Result: it gives the ratio or the percentage lost, with an interval.",
                "Robustness: it says whether the fall varies with depth, or with the model chosen.",
                "Limits: it says that comparing two periods cannot show that fishing is the cause.",
            ]
        ),
        hints=[
            "Would a reader learn from your report by what percentage the fish have declined?",
            "What else may have changed between the periods?",
        ],
    ),
]
