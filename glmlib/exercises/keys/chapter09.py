"""Keys to the exercises on the t-test as a regression."""

from typing import Any

import numpy as np
from scipy import stats

from glmlib import GLM, datasets, priors
from glmlib.exercises.checker.kit import Choice, Exercise, Number, Open, Posterior


def posterior_with(sd: float) -> Any:
    chosen = {"Intercept": priors.Normal(100, sd), "sigma": priors.HalfNormal(30)}
    drug = datasets.iq().query("group == 'Smart Drug'")
    return GLM("score ~ 1", drug, priors=chosen).posterior(seed=1, draws=4000)


def paired_row() -> Any:
    wide = datasets.sleep_drugs().pivot(index="patient", columns="drug", values="extra_sleep")
    return GLM("gain ~ 1", {"gain": wide[2] - wide[1]}).least_squares().table.iloc[0]


def too_narrow() -> Any:
    """The paired interval, from a standard deviation that divides by n."""
    row, n = paired_row(), 10
    return stats.t.interval(0.95, n - 1, row["estimate"], row["se"] * np.sqrt((n - 1) / n))


def unpaired_row() -> Any:
    return GLM("extra_sleep ~ drug", datasets.sleep_drugs()).least_squares().table.iloc[1]


def replications(sides: int = 2, only_significant: bool = True) -> list[float]:
    """The proportion of significant studies and the mean estimate of d, from t's distribution."""
    n, t = 63, np.linspace(-2.5, 8, 2001)
    weights = stats.nct.pdf(t, n - 1, 0.3 * np.sqrt(n))
    significant = (np.abs(t) if sides == 2 else t) > stats.t.isf(0.05 / sides, n - 1)
    counted = weights * significant if only_significant else weights
    return [np.average(significant, weights=weights), np.average(t, weights=counted) / np.sqrt(n)]


EXERCISES = [
    Exercise(
        id="9.1",
        needs="paper",
        answer=Number(
            lambda: [6 / (16 / np.sqrt(25)), 6 / 16],
            mistakes={
                "You have compared the mean with 0.": lambda: [106 / (16 / np.sqrt(25)), 106 / 16],
                "Swap them. Which of the two divides by the standard error?": lambda: [
                    6 / 16,
                    6 / (16 / np.sqrt(25)),
                ],
                "The standard error divides by the root of n, not by n.": lambda: [
                    6 / (16 / 25),
                    6 / 16,
                ],
                "The n - 1 is already inside the standard deviation. Use n here.": lambda: [
                    6 / (16 / np.sqrt(24)),
                    6 / 16,
                ],
            },
            within=0.006,
            names=["t", "d"],
        ),
        hints=[
            "Both are the same difference, divided by different things.",
            "`t` divides by the standard error of the mean, and `d` by the standard deviation.",
        ],
    ),
    Exercise(
        id="9.2",
        needs="paper",
        answer=Choice(
            "d",
            why_not={
                "a": "look at the formula for d. Where does n come in?",
                "b": "how does the standard error depend on n?",
                "c": (
                    "a Bayes factor measures evidence. Is the same gain as easy to put down to "
                    "luck in a larger study?"
                ),
            },
        ),
        hints=[
            "Which of these numbers describe the effect, and which describe the evidence for it?",
            "Look at where n stands in the formulas for t and for d.",
        ],
    ),
    Exercise(
        id="9.3",
        needs="notebook",
        answer=Posterior(
            lambda: posterior_with(5),
            mistakes={
                "Your posterior is the prior. In JAGS, the second number is not a standard "
                "deviation.": lambda: posterior_with(0.04),
                "You have read the second number as a variance. JAGS uses a third convention.": (
                    lambda: posterior_with(0.2)
                ),
                "Your posterior follows the data alone, so the intercept's prior is missing or far "
                "too wide. Have you passed it to the model? If so, remember that one over the "
                "precision is still a variance.": lambda: posterior_with(25),
            },
            parameters=["Intercept", "sigma"],
        ),
        hints=[
            "JAGS describes a normal distribution by its mean and its precision.",
            "The standard deviation is `1 / np.sqrt(precision)`. Give that to `priors.Normal`.",
        ],
    ),
    Exercise(
        id="9.4",
        needs="page",
        opens_with=["sleep_drugs"],
        answer=Number(
            lambda: paired_row()[["ci_low", "ci_high"]],
            mistakes={
                "That treats each row as a different person. Use the pairing.": lambda: (
                    unpaired_row()[["ci_low", "ci_high"]]
                ),
                "You have subtracted drug 2 from drug 1. Turn it round.": lambda: (
                    -paired_row()[["ci_high", "ci_low"]]
                ),
                "With ten patients, the normal's multiplier is too small. Use the t's.": lambda: (
                    stats.norm.interval(0.95, *paired_row()[["estimate", "se"]])
                ),
                "Your standard deviation divides by n. NumPy needs `ddof=1`.": too_narrow,
            },
            within=0.01,
            names=["low lower", "high upper"],
        ),
        hints=[
            "For each patient, take the difference between the two drugs.",
            '`np.array(sleep["extra_sleep"])[sleep["drug"] == 1]` gives drug 1\'s hours. The '
            "patients come in the same order for both drugs.",
        ],
    ),
    Exercise(
        id="9.5",
        needs="paper",
        answer=Open(
            [
                "The 99% comes from a wide prior that gives no probability to exactly no effect. "
                "Against that hypothesis, the Bayes factor is only about 2, or 4 if one-sided.",
                "The gain is uncertain: its interval runs from 1.4 to 14.2 points, and a "
                "sceptical prior halves the estimate.",
                "The 8 points compare a group's mean with 100. Nobody's gain was measured, and "
                "individual scores vary far more than that.",
                "Without the placebo group, we cannot tell the drug's effect from who volunteered.",
            ]
        ),
        hints=[
            "Which two possibilities does the 99% weigh against each other? Which is left out?",
            "What was the group compared with, and was anyone measured before taking the drug?",
        ],
    ),
    Exercise(
        id="9.6",
        needs="page",
        answer=Number(
            replications,
            mistakes={
                "Your second number averages over all studies. Keep the significant ones.": (
                    lambda: replications(only_significant=False)
                ),
                "Those are the results of a one-sided test.": lambda: replications(sides=1),
            },
            within=[0.03, 0.012],
            names=["proportion power", "d estimate"],
        ),
        hints=[
            "Draw an array with one row for each study, and take `mean` and `std` with `axis=1`.",
            "Estimate `d` and `t` in every row. A study is significant if its `t` is further from "
            "zero than t*.",
        ],
    ),
]
