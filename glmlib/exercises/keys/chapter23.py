"""Keys to the exercises on checking a model."""

import numpy as np
from scipy import stats

from glmlib import GLM, datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Fitted, Function, Number, Open


def cumulative(v: float, count: int = 2) -> float:
    below, up_to = stats.poisson.cdf([count - 1, count], 4.5)
    return below + v * (up_to - below)


def uneven_data(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    x = rng.uniform(1, 5, size=15)
    return np.column_stack([np.ones(15), x]), rng.normal(2 * x, x)


def sandwich(X: np.ndarray, y: np.ndarray, power: int) -> np.ndarray:
    """The covariance, with each squared residual divided by (1 - leverage) to this power."""
    bread = np.linalg.inv(X.T @ X)
    leverage = np.diag(X @ bread @ X.T)
    squares = (y - X @ bread @ X.T @ y) ** 2 / (1 - leverage) ** power
    return bread @ X.T @ (squares[:, None] * X) @ bread


def errors(X: np.ndarray, y: np.ndarray, power: int) -> np.ndarray:
    return np.sqrt(np.diag(sandwich(X, y, power)))


def herds(family: str, formula: str = "cases ~ period") -> GLM:
    trials = None if family == "negative_binomial" else "herd_size"
    return GLM(formula, datasets.cbpp(), family, trials=trials)


def sleep_error(by: str | None) -> float:
    """The slope's sandwich standard error, with the pulls added up within each value of `by`."""
    sleep = datasets.sleepstudy()
    model = GLM("Reaction ~ Days", sleep)
    pulls = model.X.mul(sleep["Reaction"] - model.least_squares().predict(), axis="index")
    if by is not None:
        pulls = pulls.groupby(sleep[by]).sum()
    bread = np.linalg.inv(model.X.T @ model.X)
    return np.sqrt((bread @ (pulls.T @ pulls).to_numpy() @ bread)[1, 1])


EXERCISES = [
    Exercise(
        id="23.1",
        needs="page",
        opens_with=["NormalDist"],
        answer=Number(
            lambda: stats.norm.ppf(cumulative(0.25)),
            mistakes={
                "That is the probability u. One step remains.": lambda: cumulative(0.25),
                "That is the top of the step. Go only part of the way up it.": lambda: (
                    stats.norm.ppf(cumulative(1))
                ),
                "That is the step of a count of 3. The step of 2 ends at F(2).": lambda: (
                    stats.norm.ppf(cumulative(0.25, count=3))
                ),
                "That is the Pearson residual. Start from the distribution function.": lambda: (
                    (2 - 4.5) / np.sqrt(4.5)
                ),
                "Measure v from the bottom of the step, not from its top.": lambda: stats.norm.ppf(
                    cumulative(0.75)
                ),
            },
        ),
        hints=[
            "The step of a count of 2 runs from F(1) to F(2). `stats.poisson.cdf` gives both.",
            "Go a quarter of the way up the step, and pass that probability to `stats.norm.ppf`.",
        ],
    ),
    Exercise(
        id="23.2",
        needs="paper",
        answer=Choice(
            "b",
            why_not={
                "a": "overdispersion widens the band everywhere. Would it move the band's middle?",
                "c": "a sandwich changes the standard errors. Does it change any prediction?",
                "d": "the Q-Q plot pools all doses, so it cannot vouch for any one of them.",
            },
        ),
        hints=[
            "Is it the middle of the band that is wrong, or its width?",
            "Find this picture in the gallery.",
        ],
    ),
    Exercise(
        id="23.3",
        needs="notebook",
        answer=Fitted(
            lambda: herds("beta_binomial").max_likelihood(),
            mistakes={
                "This is the model to be checked. What does `diagnose` advise?": lambda: herds(
                    "binomial"
                ).max_likelihood(),
                "These are cases out of a known number. Keep the trials.": lambda: herds(
                    "negative_binomial"
                ).max_likelihood(),
            },
        ),
        hints=[
            'Start from `GLM("cases ~ period", herds, "binomial", trials="herd_size")`.',
            "Read the advice in the suspect row. The new family takes the same `trials`.",
        ],
    ),
    Exercise(
        id="23.4",
        needs="page",
        opens_with=["birth_weight"],
        answer=Function(
            lambda X, y: errors(X, y, 2),
            inputs=uneven_data,
            mistakes={
                "That is the plain sandwich, HC0. Enlarge each residual first.": lambda X, y: (
                    errors(X, y, 0)
                ),
                "That is HC2. Divide the residual by 1 - h before you square it.": lambda X, y: (
                    errors(X, y, 1)
                ),
                "Those are variances. Take their roots.": lambda X, y: errors(X, y, 2) ** 2,
            },
        ),
        hints=[
            "The coefficients are `bread @ X.T @ y`, and `h` is `np.diag(X @ bread @ X.T)`.",
            "Build the meat as in `standard_errors`, with `residual / (1 - h)` for `y - mu`.",
        ],
    ),
    Exercise(
        id="23.5",
        needs="paper",
        answer=Open(
            [
                "With so few cases the checks miss most faults, so silence is weak evidence.",
                "Passing shows at most that some faults were not found, not that a model is right.",
                "Patients of one ward may not be independent, and `diagnose` does not check that.",
                "No residual can reveal a confounder, so the checks say nothing about cause.",
            ]
        ),
        hints=[
            "How often did the checks find a planted fault in a small sample?",
            "Which faults leave no mark in these checks at any sample size?",
        ],
    ),
    Exercise(
        id="23.6",
        needs="notebook",
        answer=Number(
            lambda: sleep_error("Subject"),
            mistakes={
                "That takes the rows to be independent. Add up each person's pulls.": lambda: (
                    sleep_error(None)
                ),
                "The clusters are the people, not the days.": lambda: sleep_error("Days"),
            },
            within=0.055,  # room for the small-sample factor that statsmodels applies
        ),
        hints=[
            "A row's pull is its row of X times its residual. Add them up with `groupby`.",
            "With one row of summed pulls for each person in `S`, the meat is `S.T @ S`.",
        ],
    ),
]
