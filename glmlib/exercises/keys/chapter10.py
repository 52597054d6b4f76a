"""Keys to the exercises on nominal predictors."""

import numpy as np
from scipy import stats

from glmlib import GLM, datasets
from glmlib.exercises.checker.kit import Exercise, Fitted, Function, Number, Open


def from_plant_means(weights: list[list[int]]) -> np.ndarray:
    """Weighted sums of the means of ctrl, trt1 and trt2."""
    return np.array(weights) @ datasets.plant_growth().groupby("group")["weight"].mean().to_numpy()


def dummies(labels: np.ndarray, levels: list[str]) -> np.ndarray:
    return (np.asarray(labels)[:, None] == np.asarray(levels)).astype(float)


def design_matrix(labels: np.ndarray, levels: list[str]) -> np.ndarray:
    return np.column_stack([np.ones(len(labels)), dummies(labels, levels[1:])])


def labels_and_levels(rng: np.random.Generator) -> tuple[np.ndarray, list[str]]:
    levels = rng.permutation(["oak", "ash", "elm", "fir", "yew"])[: rng.integers(3, 6)].tolist()
    return rng.permutation([*levels, *rng.choice(levels, 5)]), levels


def low_against_rest(formula: str = "breaks ~ wool * tension", wools: str = "AB") -> list[float]:
    """The contrast and its standard error. Every cell has nine looms."""
    looms = datasets.warpbreaks()
    s = GLM(formula, looms).least_squares().params["sigma"]
    means = looms[looms["wool"].isin(list(wools))].groupby("tension")["breaks"].mean()
    weights = np.array([1, -0.5, -0.5])
    return [weights @ means.to_numpy(), s * np.sqrt(weights @ weights / (9 * len(wools)))]


def false_alarms(sd_small: float = 30, sd_large: float = 10) -> list[float]:
    """For the pooled test and Welch's, averaged over a grid of the two sample variances."""
    n, m, quantiles = 10, 50, (np.arange(100) + 0.5) / 100
    u = sd_small**2 * stats.chi2.ppf(quantiles, n - 1)[:, None] / (n - 1)
    v = sd_large**2 * stats.chi2.ppf(quantiles, m - 1) / (m - 1)
    pooled = ((n - 1) * u + (m - 1) * v) / (n + m - 2) * (1 / n + 1 / m)
    welch = u / n + v / m
    welch_df = welch**2 / ((u / n) ** 2 / (n - 1) + (v / m) ** 2 / (m - 1))
    true = sd_small**2 / n + sd_large**2 / m
    return [
        2 * stats.norm.sf(stats.t.ppf(0.975, df) * np.sqrt(variance / true)).mean()
        for variance, df in [(pooled, n + m - 2), (welch, welch_df)]
    ]


EXERCISES = [
    Exercise(
        id="10.1",
        needs="paper",
        answer=Number(
            lambda: from_plant_means([[0, 0, 1], [1, 0, -1], [0, 1, -1]]),
            mistakes={
                "Those are the three means. Only the intercept is a mean.": lambda: (
                    from_plant_means([[0, 0, 1], [1, 0, 0], [0, 1, 0]])
                ),
                "A coefficient is its level minus the reference, in that order.": lambda: (
                    from_plant_means([[0, 0, 1], [-1, 0, 1], [0, -1, 1]])
                ),
                "Your last coefficient still compares trt1 with the control.": lambda: (
                    from_plant_means([[0, 0, 1], [1, 0, -1], [-1, 1, 0]])
                ),
            },
            within=0.011,
            names=["intercept", "ctrl control", "trt1"],
        ),
        hints=[
            "The model still has to give each group its own mean.",
            "The intercept is the reference level's mean. What must be added to it to reach each "
            "of the others?",
        ],
    ),
    Exercise(
        id="10.2",
        needs="paper",
        answer=Open(
            [
                "Each test compares one group with 100. Neither compares the groups with each "
                "other.",
                "A large p-value does not show that the placebo mean is 100. That mean is "
                "uncertain too.",
                "The claim needs the difference and its interval, from score ~ group. That "
                "interval includes 0.",
            ]
        ),
        hints=[
            "What is the null hypothesis of each test? Is either the one that the claim is about?",
            "Work out a rough confidence interval for the placebo mean, from the chapter's first "
            "table.",
        ],
    ),
    Exercise(
        id="10.3",
        needs="page",
        opens_with=["iq", "plant_growth", "warpbreaks"],
        answer=Function(
            design_matrix,
            inputs=labels_and_levels,
            mistakes={
                "You have a dummy variable for every level. One is redundant.": (
                    lambda labels, levels: design_matrix(labels, ["", *levels])
                ),
                "The intercept's column is missing.": lambda labels, levels: dummies(
                    labels, levels[1:]
                ),
                "Your first column marks the reference level. What does the intercept multiply?": (
                    dummies
                ),
                "You have sorted the levels. Keep the order that `levels` gives.": (
                    lambda labels, levels: design_matrix(labels, sorted(levels))
                ),
                "Your rows and columns are swapped.": lambda labels, levels: (
                    design_matrix(labels, levels).T
                ),
            },
        ),
        hints=[
            "`labels == level` is one dummy variable, as True and False.",
            "Make a list of columns that starts with `np.ones(len(labels))`, and join them with "
            "`np.column_stack`.",
        ],
    ),
    Exercise(
        id="10.4",
        needs="notebook",
        answer=Fitted(
            lambda: GLM("age ~ C(PID)", datasets.anes96()).least_squares(),
            mistakes={
                "Count your coefficients. Can seven groups each have a mean of their own?": (
                    lambda: GLM("age ~ PID", datasets.anes96()).least_squares()
                ),
                "The outcome, whose means we compare, goes on the left of the tilde.": lambda: GLM(
                    "PID ~ age", datasets.anes96()
                ).least_squares(),
            },
        ),
        hints=[
            "Look at how `PID` is stored. What will a formula take it for?",
            "`C(...)` tells a formula that numbers are labels.",
        ],
    ),
    Exercise(
        id="10.5",
        needs="notebook",
        answer=Number(
            low_against_rest,
            mistakes={
                "That is the contrast for wool A alone. Wool B's means involve the interaction "
                "coefficients too.": lambda: low_against_rest(wools="A"),
                "That is the contrast for wool B alone. Each wool should count half.": lambda: (
                    low_against_rest(wools="B")
                ),
                "The task subtracts the other way round.": lambda: np.multiply(
                    low_against_rest(), [-1, 1]
                ),
                "The estimate is right, but the standard error is the additive model's.": lambda: (
                    low_against_rest("breaks ~ wool + tension")
                ),
            },
            within=[0.05, 0.02],
            names=["estimate coefficient coef contrast difference diff", "se error"],
        ),
        hints=[
            "Write each of the six cell means as a sum of coefficients. `crossed.params` shows "
            "their order.",
            "Average the two low cells, subtract the average of the other four, and collect the "
            "weight of each coefficient. Give those six weights to `crossed.t_test`.",
        ],
    ),
    Exercise(
        id="10.6",
        needs="notebook",
        answer=Number(
            false_alarms,
            mistakes={
                "The task asks for the pooled test first.": lambda: false_alarms()[::-1],
                "Both of your tests pool. What is SciPy's default?": lambda: (
                    [false_alarms()[0]] * 2
                ),
                "You have given the larger spread to the larger group.": lambda: false_alarms(
                    10, 30
                ),
            },
            within=[0.025, 0.013],
            names=["pooled student", "welch"],
        ),
        hints=[
            "Draw two arrays with one row for each study, and use `stats.ttest_ind` with `axis=1`.",
            "Run it with `equal_var=True` and with `equal_var=False`, and average `pvalue < 0.05`.",
        ],
    ),
]
