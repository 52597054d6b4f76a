"""Keys to the exercises on prediction and criticism."""

import numpy as np
from scipy import stats

from glmlib import GLM, datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open


def stopping(interval: str, level: float) -> np.ndarray:
    fit = GLM("distance ~ speed", datasets.cars()).least_squares()
    return fit.predict({"speed": [21]}, interval, level)[["low", "high"]].to_numpy()[0]


def fan(distances: np.ndarray, power: int) -> np.ndarray:
    """For each column of distances, the correlation of speed with the size of the residuals."""
    speed = datasets.cars()["speed"].to_numpy()
    slope, intercept = np.polyfit(speed, distances, 1)
    sizes = np.abs(distances - intercept - slope * speed[:, None]) ** power
    return stats.zscore(speed) @ stats.zscore(sizes) / len(speed)


def fan_check(power: int = 1) -> np.ndarray:
    """The statistic of the real data, and the proportion of replicated sets that reach it."""
    observed = fan(datasets.cars()[["distance"]].to_numpy(), power)[0]
    # The statistic is the same whatever the line and sigma are, so plain noise will do.
    noise = np.random.default_rng(1).normal(size=(len(datasets.cars()), 40_000))
    return np.array([observed, np.mean(fan(noise, power) >= observed)])


def at_15(outcome: str, interval: str) -> np.ndarray:
    fit = GLM(f"{outcome} ~ low_income", datasets.murder_rates()).least_squares()
    return fit.predict({"low_income": [15]}, interval)[["low", "high"]].to_numpy()[0]


EXERCISES = [
    Exercise(
        id="8.1",
        needs="paper",
        answer=Choice(
            "c",
            why_not={
                "a": "would knowing the line exactly tell you where one city lies?",
                "b": "more cities bring more extreme ones, but the interval need hold only 95%.",
                "d": "in the formula for the standard error, n stands under a square root.",
            },
        ),
        hints=[
            "In the standard error of the mean, both terms under the root become 100 times "
            "smaller.",
            "The standard error for a city has two parts. Does `s` shrink with more data?",
        ],
    ),
    Exercise(
        id="8.2",
        needs="page",
        opens_with=["cars", "murder_rates"],
        answer=Number(
            lambda: stopping("prediction", 0.9),
            mistakes={
                "That interval is for the average of many stops. She will make one.": lambda: (
                    stopping("confidence", 0.9)
                ),
                "It is the right kind of interval, but at 95%.": lambda: stopping(
                    "prediction", 0.95
                ),
                "That is a 95% interval for the mean. Check both the kind and the level.": lambda: (
                    stopping("confidence", 0.95)
                ),
            },
            within=0.15,
        ),
        hints=[
            "Is the question about an average, or about a case?",
            "Work out `se_mean` and `se_city` as the chapter does, with `np.polyfit` for the line.",
        ],
    ),
    Exercise(
        id="8.3",
        needs="page",
        answer=Function(
            lambda se_mean, s, m: np.sqrt(se_mean**2 + s**2 / m),
            inputs=lambda rng: (rng.uniform(1, 3), rng.uniform(4, 8), int(rng.integers(2, 30))),
            mistakes={
                "All the cities are predicted from the same line, so its error does not average "
                "out.": lambda se_mean, s, m: np.sqrt((se_mean**2 + s**2) / m),
                "Variances add, and standard errors do not.": lambda se_mean, s, m: (
                    se_mean + s / np.sqrt(m)
                ),
                "Averaging divides the noise's variance by m, not its standard deviation.": (
                    lambda se_mean, s, m: np.sqrt(se_mean**2 + (s / m) ** 2)
                ),
                "That is the variance. One step remains.": lambda se_mean, s, m: (
                    se_mean**2 + s**2 / m
                ),
            },
        ),
        hints=[
            "With `m = 1` you should get the chapter's `se_city`, and with a huge `m` its "
            "`se_mean`.",
            "The average of m independent noises has the variance `s**2 / m`.",
        ],
    ),
    Exercise(
        id="8.4",
        needs="paper",
        answer=Open(
            [
                "The coefficients and sigma were fitted to match the mean and the spread, so these "
                "checks pass for almost any data.",
                "No check shows that a model is correct. It can only fail to find one kind of "
                "fault.",
                "Check what no parameter takes care of: the lowest or highest value, the skew, "
                "negative times, or a curve or fan in the residuals.",
            ]
        ),
        hints=[
            "Imagine data that are far from normal. Would the fitted model get their mean wrong?",
            "What do you know about reaction times that a normal distribution does not?",
        ],
    ),
    Exercise(
        id="8.5",
        needs="page",
        opens_with=["cars", "murder_rates"],
        answer=Number(
            fan_check,
            mistakes={
                "That is the other tail. Count the sets at least as large as the real one.": (
                    lambda: [fan_check()[0], 1 - fan_check()[1]]
                ),
                "That counts both tails. Count only the sets that fan out towards high speeds.": (
                    lambda: fan_check() * [1, 2]
                ),
                "You squared the residuals. The task asks for their absolute values.": lambda: (
                    fan_check(power=2)
                ),
            },
            within=[0.002, 0.01],
            names=["statistic correlation r", "p"],
        ),
        earlier=[Number(lambda: fan_check()[1], within=0.014)],
        hints=[
            "Write a function that takes the cars' distances, fits a line with `np.polyfit`, and "
            "returns the correlation of `np.abs` of the residuals with speed.",
            "Apply it to the real distances, and to each row of "
            "`rng.normal(size=(4000, len(speed)))`.",
        ],
    ),
    Exercise(
        id="8.6",
        needs="page",
        opens_with=["cars", "murder_rates"],
        answer=Number(
            lambda: np.exp(at_15("log(murder_rate)", "prediction")),
            mistakes={
                "Those are logarithms. Take them back to murders per million.": lambda: at_15(
                    "log(murder_rate)", "prediction"
                ),
                "That interval is for the line. The task asks about one city.": lambda: np.exp(
                    at_15("log(murder_rate)", "confidence")
                ),
                "That is the old model, with its negative rates.": lambda: at_15(
                    "murder_rate", "prediction"
                ),
            },
            within=0.06,
        ),
        hints=[
            "Put `np.log` of the rates in place of y, and use the chapter's formulas.",
            "If the logarithm lies between two numbers, the rate lies between `np.exp` of each.",
        ],
    ),
]
