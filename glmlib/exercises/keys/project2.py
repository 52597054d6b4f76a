"""Keys to the project on loans."""

import numpy as np

from glmlib import GLM, datasets
from glmlib.exercises.checker.kit import Defensible, Effect, Exercise, Number, Open
from glmlib.exercises.checker.source import (
    Source,
    imputations_are_unrelated,
    imputations_vary_too_little,
)

LOANS = datasets.loans()
BAD = (LOANS["Status"] == "bad").astype(int)
INCOME = LOANS["Income"]
MISSING = INCOME.isna()
ALIKE = ["Job", "Records", "Amount"]
SOURCE = Source(
    outcomes=[BAD],
    outcome_name="the status of the loan",
    predictors=LOANS.drop(columns="Status"),
    fewest=3800,
    spare=20,
)


def model_with(income: str) -> GLM:
    """A model of the complete cases, with this term for income."""
    table = LOANS.assign(bad=BAD).dropna(subset=["Income", "Job"])
    return GLM(f"bad ~ {income} + Job + Records + Amount", table, "bernoulli")


def fall_in_risk(income: str = "bs(log(Income), df=4)") -> np.ndarray:
    model = model_with(income)
    change = model.effects(model.max_likelihood(), "Income", at={"Income": [80, 160]})
    return -change[["estimate", "high", "low"]].to_numpy()[0]


def fall_in_log_odds() -> np.ndarray:
    slope = model_with("log(Income)").max_likelihood().table.loc["log(Income)"]
    return -np.log(160 / 80) * slope[["estimate", "ci_high", "ci_low"]].to_numpy(float)


EXERCISES = [
    Exercise(
        id="P2.1",
        needs="page",
        opens_with=["loans"],
        answer=Number(
            lambda: [BAD[~MISSING].mean(), BAD[MISSING].mean()],
            mistakes={
                "Those are the proportions of good loans.": lambda: [
                    1 - BAD[~MISSING].mean(),
                    1 - BAD[MISSING].mean(),
                ],
            },
        ),
        hints=[
            'The mean of `loans["Status"] == "bad"` is the proportion of bad loans.',
            'Take that mean where `np.isnan(loans["Income"])` is false, and then where it is true.',
        ],
    ),
    Exercise(
        id="P2.2",
        needs="notebook",
        answer=Defensible(
            SOURCE.difference,
            {
                "The outcome has two values, and this family can predict risks outside 0 to 1. "
                "Choose another.": lambda fit: (
                    fit.family not in ("bernoulli", "binomial", "categorical", "ordinal")
                ),
                "The question is about income, which is not in this model.": lambda fit: (
                    not fit.uses(INCOME)
                ),
                "The lender compares borrowers with the same job, records and amount. Allow for "
                "all three, with a level for each kind of job.": lambda fit: (
                    not all(fit.uses(LOANS[name]) for name in ALIKE)
                ),
                "A straight line, a step or two, or a curve of the wrong shape misses how risk "
                "changes with income. Plot the proportion of bad loans in each tenth of the "
                "incomes.": lambda fit: (
                    not fit.bends_with(INCOME) or fit.step_kept(INCOME, 80, 160) < 0.7
                ),
                "The incomes that you filled in vary much less than the recorded ones of similar "
                "borrowers. A mean or a prediction passes a guess off as a measurement. Draw them "
                "as chapter 30 does, or drop those rows and say so.": lambda fit: (
                    imputations_vary_too_little(fit, INCOME, LOANS.drop(columns="Income"))
                ),
                "The recorded incomes go with the loan's status, job, records and amount, and "
                "those that you filled in hardly do. That flattens the effect of income. Draw them "
                "from a model with all four, or drop those rows and say so.": lambda fit: (
                    imputations_are_unrelated(fit, INCOME, LOANS[["Status", *ALIKE]])
                ),
            },
        ),
        hints=[
            "Start simply, and read what `diagnose` says about income.",
            "Chapter 27 has ways to let an effect bend, and chapter 30 treats missing values.",
        ],
    ),
    Exercise(
        id="P2.3",
        needs="notebook",
        answer=Effect(
            fall_in_risk,
            mistakes={
                "That is less than the data show. A straight line in income gives about that, "
                "because it misses how steeply the risk falls at low incomes.": lambda: (
                    fall_in_risk("Income")
                ),
                "Those look like percentage points. Give proportions.": lambda: (
                    100 * fall_in_risk()
                ),
                "That looks like log odds. Give a difference in probability.": (fall_in_log_odds),
                "That looks like a ratio. Give the difference between two probabilities.": lambda: (
                    np.exp(-fall_in_log_odds())[[0, 2, 1]]
                ),
            },
            estimates=(0.098, 0.22),
            widths=(0.03, 0.14),
            advice="If it does, predict every borrower's risk at each of the two incomes, and "
            "average the differences, as `model.effects` does.",
        ),
        hints=[
            '`model.effects` takes `at={"Income": [80, 160]}`. Mind the sign: if your outcome is '
            "`Status` itself, the model predicts a good loan.",
            "Transform income inside the formula, so that `at` can be given in the original units.",
        ],
    ),
    Exercise(
        id="P2.4",
        needs="notebook",
        answer=Open(
            [
                "Data: it says how many incomes are missing, and that those loans are worse.",
                "Model: it names the family, predictors, curve and method for missing values.",
                "Checks: it says what was checked, what was found, and what was done about it.",
                "Result: it gives a difference in risk, with an interval, and the curve's shape.",
                "Robustness: it gives the answer under another treatment of the missing incomes.",
                "Limits: it claims no cause, and says that incomes may not be missing at random.",
            ]
        ),
        hints=[
            "A lender thinks in percentage points, not in log odds or a spline's coefficients.",
            "Would the same rise in income matter as much to a richer borrower?",
        ],
    ),
]
