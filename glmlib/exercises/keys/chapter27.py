"""Keys to the exercises on curves."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from glmlib import GLM, Fit, datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Fitted, Function, Number


def summer() -> pd.DataFrame:
    return datasets.air_quality().assign(day_number=range(1, 154)).dropna(subset="ozone")


def ozone(term: str, family: str) -> Fit:
    return GLM(f"ozone ~ {term}", summer(), family).max_likelihood()


def ozone_in_statsmodels() -> Any:
    """The same curve. Its likelihood differs from ours, since it only approximates the shape."""
    import statsmodels.api as sm  # slow to import, and needed by this exercise alone

    family = sm.families.Gamma(link=sm.families.links.Log())
    return sm.GLM.from_formula("ozone ~ bs(day_number, df=4)", summer(), family=family).fit()


def survival_changes(predictors: str) -> np.ndarray:
    males = datasets.titanic().query("sex == 'male'").dropna(subset="age")
    fit = GLM(f"survived ~ {predictors}", males, "bernoulli").max_likelihood()
    return np.diff([fit.predict(males.assign(age=age)).mean() for age in (5, 25, 45)])


def some_curve(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, int]:
    x = np.sort(rng.uniform(0, 1, size=60))
    return x, rng.uniform(2, 5) * np.sin(rng.uniform(6, 12) * x), int(rng.integers(4, 7))


def misses(x: np.ndarray, truth: np.ndarray, df: int) -> np.ndarray:
    fit = GLM(f"truth ~ bs(x, df={df})", pd.DataFrame({"x": x, "truth": truth})).least_squares()
    return truth - fit.predict().to_numpy()


def false_alarms() -> float:
    """From 10,000 simulated studies, whose F tests are all made at once."""
    n, rng = 100, np.random.default_rng(27)
    data = pd.DataFrame({"x": np.arange(n), "y": rng.normal(size=n)})
    noise = rng.normal(size=(n, 10_000))
    total = n * noise.var(axis=0)
    p_values = []
    for term in ["x", *(f"bs(x, df={df})" for df in range(3, 9))]:
        X = GLM(f"y ~ {term}", data).X.to_numpy()
        sse, k = np.linalg.lstsq(X, noise)[1], X.shape[1]
        F = ((total - sse) / (k - 1)) / (sse / (n - k))
        p_values.append(stats.f.sf(F, k - 1, n - k))
    return np.mean(np.min(p_values, axis=0) < 0.05)


EXERCISES = [
    Exercise(
        id="27.1",
        needs="paper",
        answer=Number(
            lambda: [50 + 12 * 13 - 6 * 10 + 2 * 3, 12 - 6 + 2],
            mistakes={
                "The height is right. A hinge's coefficient is a change of slope, not the slope "
                "itself.": lambda: [50 + 12 * 13 - 6 * 10 + 2 * 3, 2],
                "A hinge stays switched on after the next knot. Both count at this age.": lambda: [
                    50 + 12 * 13 + 2 * 3,
                    12 + 2,
                ],
                "The growth is right. A hinge counts the years since its knot, not the whole "
                "age.": lambda: [50 + 8 * 13, 8],
            },
            names=["height", "growth slope"],
        ),
        hints=[
            "At this age, both knots lie behind the child. What is the value of each hinge?",
            "For the growth, see what one more year adds through each of the three terms.",
        ],
    ),
    Exercise(
        id="27.2",
        needs="paper",
        answer=Choice(
            "a",
            why_not={
                "b": "the columns make a curve together. Without one, it has a dent in it.",
                "c": "that asks whether the curve bends. Is that the colleague's claim?",
                "d": "trying until something is significant raises false alarms, and one hump's "
                "coefficient would still mean little.",
            },
        ),
        hints=[
            "The five columns overlap, so test them together.",
            "Which model says exactly what the colleague claims?",
        ],
    ),
    Exercise(
        id="27.3",
        needs="notebook",
        answer=Fitted(
            lambda: ozone("bs(day_number, df=4)", "gamma"),
            also_right=[ozone_in_statsmodels],
            mistakes={
                "The spline is right, but the lognormal is about medians. Use the gamma.": (
                    lambda: ozone("bs(day_number, df=4)", "lognormal")
                ),
                "The spline is right. Now choose the family that the task names.": lambda: ozone(
                    "bs(day_number, df=4)", "gaussian"
                ),
                "That is the straight line to test against. Pass the spline.": lambda: ozone(
                    "day_number", "gamma"
                ),
                "`day` starts again in every month. Use `day_number`.": lambda: ozone(
                    "bs(day, df=4)", "gamma"
                ),
                "That is a polynomial. The task asks for a spline.": lambda: ozone(
                    "poly(day_number, 4)", "gamma"
                ),
            },
        ),
        hints=[
            'The formula is `"ozone ~ bs(day_number, df=4)"`, and the family is the third '
            "argument of `GLM`.",
            "`plots.effects` draws the curve. `lr_test` compares it with a straight line.",
        ],
    ),
    Exercise(
        id="27.4",
        needs="notebook",
        answer=Number(
            lambda: survival_changes("passenger_class + bs(age, df=4)"),
            mistakes={
                "That is what the straight line says. Give the spline's answer.": lambda: (
                    survival_changes("passenger_class + age")
                ),
                "Older passengers travelled in better classes. Put the class in the model.": (
                    lambda: survival_changes("bs(age, df=4)")
                ),
            },
            within=0.002,
        ),
        hints=[
            'The family is `"bernoulli"`. The coefficients are of no use here: ask for means.',
            '`model.means(fit, "age", at={"age": [5, 25, 45]})` gives three probabilities. Take '
            "each from the next.",
        ],
    ),
    Exercise(
        id="27.5",
        needs="notebook",
        answer=Function(
            lambda x, truth, df: np.abs(misses(x, truth, df)).max() / np.ptp(truth),
            inputs=some_curve,
            mistakes={
                "That is the largest miss. Divide it by the range of `truth`.": (
                    lambda x, truth, df: np.abs(misses(x, truth, df)).max()
                ),
                "A miss can go either way. Take absolute values first.": (
                    lambda x, truth, df: misses(x, truth, df).max() / np.ptp(truth)
                ),
                "That is the average miss. The task asks for the largest.": (
                    lambda x, truth, df: np.abs(misses(x, truth, df)).mean() / np.ptp(truth)
                ),
            },
        ),
        hints=[
            'Put the two arrays in a DataFrame. The formula is `f"truth ~ bs(x, df={df})"`.',
            "`np.ptp(truth)` is the range: the largest value minus the smallest.",
        ],
    ),
    Exercise(
        id="27.6",
        needs="notebook",
        answer=Number(
            false_alarms,
            mistakes={
                "That is the rate for one model, fixed beforehand. Take the lowest of each "
                "study's seven p-values.": lambda: 0.05,
                "That is the rate for seven independent tests. Do all seven models get the same "
                "`y`?": lambda: 1 - 0.95**7,
            },
            within=0.046,  # four standard errors of the difference between the two simulations
        ),
        hints=[
            "Make the seven models once. In each study, draw one `y` and give it to them all.",
            '`model.with_outcome(y).least_squares().anova()["p"].item()` is one p-value. The whole '
            "simulation may take a minute.",
        ],
    ),
]
