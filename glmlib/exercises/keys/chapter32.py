"""Keys to the exercises on times to an event."""

from functools import cache

import numpy as np

from glmlib import datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open

WEEKS = np.array([2, 3, 5, 5, 7, 8, 11, 12, 12, 12])
RELAPSED = np.array([1, 0, 1, 1, 0, 1, 1, 0, 0, 0])


def steps(time: np.ndarray, event: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The different times, and the Kaplan-Meier estimate just after each."""
    times = np.unique(time)
    through = [1 - event[time == t].sum() / np.sum(time >= t) for t in times]
    return times, np.cumprod(through)


def beyond_ten_weeks(time: np.ndarray, event: np.ndarray) -> float:
    times, survival = steps(time, event)
    return survival[times <= 10][-1]


def restricted_mean(time: np.ndarray, event: np.ndarray, horizon: float) -> float:
    times, survival = steps(time, event)
    edges = np.minimum([0, *times, horizon], horizon)
    return np.diff(edges) @ [1, *survival]


def with_late_heights(time: np.ndarray, event: np.ndarray, horizon: float) -> float:
    """The area if each stretch took the height that the curve has after it."""
    times, survival = steps(time, event)
    return np.diff(np.minimum([0, *times], horizon)) @ survival


def some_times(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, float]:
    """Whole numbers with ties, and a horizon that falls between two of them."""
    time = rng.integers(1, 20, size=25).astype(float)
    return time, rng.binomial(1, 0.7, size=25), np.median(time) + 2.5


@cache
def cox_results(ties: str = "efron", zeros: bool = True, censoring: bool = True) -> np.ndarray:
    """The hazard ratio of the combination, and the likelihood-ratio statistic of employment."""
    from statsmodels.formula.api import phreg  # slow to import, and only needed here

    smokers = datasets.smoking()
    rows = smokers if zeros else smokers[smokers["days"] > 0]
    status = "relapse" if censoring else None
    larger, smaller = (
        phreg(f"days ~ treatment + age{more}", rows, status=status, ties=ties).fit()
        for more in [" + employment", ""]
    )
    return np.array([np.exp(larger.params[0]), 2 * (larger.llf - smaller.llf)])


def abstinent(cuts: list[int], zeros: bool = True) -> np.ndarray:
    """Survival to day 182 on each treatment, if each has its own hazard in each period."""
    smokers = datasets.smoking()
    smokers = smokers if zeros else smokers[smokers["days"] > 0]
    edges, survival = np.array([0, *cuts, 182]), []
    for _, group in smokers.groupby("treatment"):
        time = np.maximum(group["days"].to_numpy(), 0.5)
        at_risk = np.diff(np.minimum(time[:, None], edges)).sum(axis=0)
        events_by_then = group["relapse"].to_numpy() @ (time[:, None] <= edges)
        hazards = np.diff(events_by_then) / at_risk
        survival.append(np.exp(-hazards @ np.diff(edges)))
    return np.array(survival)


EXERCISES = [
    Exercise(
        id="32.1",
        needs="paper",
        answer=Number(
            lambda: beyond_ten_weeks(WEEKS, RELAPSED),
            mistakes={
                "That counts each censored time as a relapse.": lambda: np.mean(WEEKS > 10),
                "That keeps the censored people at risk after they have left.": lambda: (
                    1 - np.mean(RELAPSED * (WEEKS <= 10))
                ),
                "That drops the censored people. They are at risk until they leave.": lambda: (
                    np.mean(WEEKS[RELAPSED == 1] > 10)
                ),
                "That includes the last relapse, which comes after week 10.": lambda: steps(
                    WEEKS, RELAPSED
                )[1][-1],
                "Five in ten is too rough. Go through the risk sets, and give three decimals.": (
                    lambda: 1 - RELAPSED.mean()
                ),
                "That is the probability of a relapse by then.": lambda: (
                    1 - beyond_ten_weeks(WEEKS, RELAPSED)
                ),
            },
            within=0.001,
        ),
        hints=[
            "Only the weeks with a relapse make a step. How many people are at risk in each?",
            "In week 5, eight people are at risk, and two of them relapse.",
        ],
    ),
    Exercise(
        id="32.2",
        needs="paper",
        answer=Choice(
            "cd",
            why_not={
                "a": "are those who stop answering as likely to be abstinent as those who go on?",
                "b": "they leave because they are doing well. Can those who stay speak for them?",
            },
        ),
        hints=[
            "Ask of each story: do those who leave have the same prospects as those who stay?",
            "The assumption need only hold among people with the same predictors.",
        ],
    ),
    Exercise(
        id="32.3",
        needs="notebook",
        answer=Number(
            cox_results,
            mistakes={
                "That is Breslow's method for ties. Ask for Efron's.": lambda: cox_results(
                    ties="breslow"
                ),
                "Keep the times of 0: those people relapsed on the first day.": lambda: cox_results(
                    zeros=False
                ),
                "That counts the censored times as relapses. Pass `status`.": lambda: cox_results(
                    censoring=False
                ),
                "The statistic is twice the difference of the log-likelihoods.": lambda: (
                    cox_results() / [1, 2]
                ),
                "That is the ratio of the patch to the combination. Turn it round.": lambda: (
                    cox_results() ** [-1, 1]
                ),
                "That is the coefficient. Its exponential is the hazard ratio.": lambda: [
                    np.log(cox_results()[0]),
                    cox_results()[1],
                ],
            },
            within=[0.002, 0.02],
            names=["hazard hr treatment combination", "statistic lr chi2 employment"],
        ),
        hints=[
            "Begin with `prepare`, whose arguments name the columns of the time and the event.",
            "Call `cox` with and without `employment`. Each fit has its log-likelihood in `llf`.",
        ],
    ),
    Exercise(
        id="32.4",
        needs="notebook",
        answer=Number(
            lambda: abstinent([7, 30, 90]),
            mistakes={
                "Those are the probabilities of a relapse by then.": lambda: (
                    1 - abstinent([7, 30, 90])
                ),
                "That takes one hazard for the whole time. Give each period its own.": lambda: (
                    abstinent([])
                ),
                "Keep the times of 0: those people relapsed on the first day.": lambda: abstinent(
                    [7, 30, 90], zeros=False
                ),
            },
            within=0.002,
            names=["patch", "combination"],
        ),
        hints=[
            "In each period and group, the hazard is the events divided by the time at risk.",
            "Multiply each hazard by its period's length, and add them up to get H.",
        ],
    ),
    Exercise(
        id="32.5",
        needs="paper",
        answer=Open(
            [
                "To finish the course, a patient had to survive for six months.",
                "So every early death falls among the others, even if the course does nothing.",
                "A predictor must be known at the time from which survival is counted.",
                "Start the clock at six months, with only those who were then alive and followed.",
                "Even then the groups were not randomized: the fit may finish more often.",
            ]
        ),
        hints=[
            "In which group is a patient who died in the second month?",
            "What would the finishers' survival curve look like over the first six months?",
        ],
    ),
    Exercise(
        id="32.6",
        needs="page",
        answer=Function(
            restricted_mean,
            inputs=some_times,
            mistakes={
                "That counts each censored time as an event. Use the Kaplan–Meier curve.": (
                    lambda time, event, horizon: np.minimum(time, horizon).mean()
                ),
                "Stop the area at the horizon.": (
                    lambda time, event, horizon: restricted_mean(time, event, time.max())
                ),
                "Each stretch has the height from before the step that ends it. The first has 1.": (
                    with_late_heights
                ),
            },
        ),
        hints=[
            "The area is a sum of rectangles. The first starts at 0, and has a height of 1.",
            "Put 0 before the times and the horizon after them, cap them all at the horizon, and "
            "take `np.diff` for the widths.",
        ],
    ),
]
