"""Keys to the exercises on mixed effects."""

import numpy as np

from glmlib import GLM, datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open


def shrunk(between: float, noise: float) -> float:
    return 60 * between / (between + noise)


def spread(day: float, tau_0: float, tau_1: float, rho: float, sigma: float) -> float:
    return np.sqrt(tau_0**2 + 2 * day * rho * tau_0 * tau_1 + (day * tau_1) ** 2 + sigma**2)


def a_day_and_parameters(rng: np.random.Generator) -> tuple[float, ...]:
    tau_0, tau_1, rho, sigma = rng.uniform([15, 3, -0.8, 15], [35, 9, 0.8, 35])
    return int(rng.integers(2, 10)), tau_0, tau_1, rho, sigma


def paired_se(ddof: int) -> float:
    table = datasets.sleep_drugs().pivot_table("extra_sleep", "patient", "drug", observed=True)
    gain = table[2] - table[1]
    return gain.std(ddof=ddof) / np.sqrt(len(gain))


def mixed_fit(first_day: int, origin: int, ddof: int = 1) -> list[float]:
    """beta_1, tau_0 and rho. With the same days for all, REML (ddof=1) and ML have closed forms."""
    table = datasets.sleepstudy().pivot_table("Reaction", "Days", "Subject", observed=True)
    Y = table.to_numpy()[first_day:]
    X = np.column_stack([np.ones(len(Y)), np.arange(first_day, 10) - origin])
    own, sse, *_ = np.linalg.lstsq(X, Y)
    Sigma = np.cov(own, ddof=ddof) - sse.mean() / (len(Y) - 2) * np.linalg.inv(X.T @ X)
    tau_0, tau_1 = np.sqrt(np.diag(Sigma))
    return [own[1].mean(), tau_0, Sigma[0, 1] / (tau_0 * tau_1)]


EXERCISES = [
    Exercise(
        id="17.1",
        needs="paper",
        answer=Number(
            lambda: shrunk(36**2, 31**2 / 2),
            mistakes={
                "The weight compares variances, not standard deviations.": lambda: shrunk(
                    36, 31 / 2
                ),
                "A mean of two rows is less noisy than one row. Where does n come in?": lambda: (
                    shrunk(36**2, 31**2)
                ),
                "That is for ten rows. This person has fewer.": lambda: shrunk(36**2, 31**2 / 10),
                "That is the weight. Now apply it.": lambda: shrunk(36**2, 31**2 / 2) / 60,
                "That is the part put down to noise. How much is kept?": lambda: shrunk(
                    31**2 / 2, 36**2
                ),
            },
            within=0.15,
        ),
        hints=[
            "The estimate is the 60 ms times a weight between 0 and 1.",
            "The weight is the variance between people, divided by that variance plus the "
            "variance of a mean of two noisy rows.",
        ],
    ),
    Exercise(
        id="17.2",
        needs="paper",
        answer=Choice(
            "b",
            why_not={
                "a": (
                    "each pupil gives one row, so a pupil's deviation cannot be told from the "
                    "noise. Which rows have something in common?"
                ),
                "c": (
                    "a school's own slope is its difference between the two methods. Does any "
                    "school show you one?"
                ),
                "d": (
                    "pupils of one school share teachers and a neighbourhood. Are they as "
                    "different from each other as any two pupils?"
                ),
            },
        ),
        hints=[
            "Compare the study with the chapter's coffee experiment. Who plays the people?",
            "A predictor can have a random slope only if it changes within the groups.",
        ],
    ),
    Exercise(
        id="17.3",
        needs="page",
        opens_with=["sleepstudy"],
        answer=Function(
            spread,
            inputs=a_day_and_parameters,
            mistakes={
                "That is the variance. The task asks for the standard deviation.": (
                    lambda day, tau_0, tau_1, rho, sigma: spread(day, tau_0, tau_1, rho, sigma) ** 2
                ),
                "That is the spread of people's lines. A measurement also has noise.": (
                    lambda day, tau_0, tau_1, rho, sigma: spread(day, tau_0, tau_1, rho, 0)
                ),
                "You have treated intercept and slope as unrelated. Use `rho`.": (
                    lambda day, tau_0, tau_1, rho, sigma: spread(day, tau_0, tau_1, 0, sigma)
                ),
                "The covariance stands in two places in the matrix. Count both.": (
                    lambda day, tau_0, tau_1, rho, sigma: spread(day, tau_0, tau_1, rho / 2, sigma)
                ),
            },
        ),
        hints=[
            "The diagonal of the chapter's matrix V holds the variance of each day.",
            "Build V as `nll` does, from a design matrix with the single row "
            "`[1, day]`. Or use the formula in the fold-out, with both days the same.",
        ],
    ),
    Exercise(
        id="17.4",
        needs="notebook",
        answer=Number(
            lambda: paired_se(ddof=1),
            mistakes={
                "That is from maximum likelihood. The task asks for REML.": lambda: paired_se(0),
                "That is complete pooling. Tell the model which rows share a patient.": lambda: (
                    GLM("extra_sleep ~ drug", datasets.sleep_drugs()).least_squares().se.iloc[1]
                ),
                "That is the intercept's standard error. Take the drug's.": lambda: (
                    GLM("extra_sleep ~ drug", datasets.sleep_drugs()).least_squares().se.iloc[0]
                ),
            },
            within=0.002,
        ),
        hints=[
            'Use `smf.mixedlm` with `groups="patient"`. REML is the default of its `fit`.',
            "The standard errors of the fixed effects are in the fit's `bse_fe`.",
        ],
    ),
    Exercise(
        id="17.5",
        needs="paper",
        answer=Open(
            [
                "The interval is a confidence interval for the average slope, not a range that "
                "holds 95% of people.",
                "Differences between people are described by tau_1, about 6 ms a day. Some people "
                "hardly slow down, and some at twice the average rate.",
                "The evidence about people in general comes from 18 people, not 180 independent "
                "measurements.",
                "Your sentence gives both the average and the variation around it.",
            ]
        ),
        hints=[
            "Which parameter is that interval about? What would a million people do to it?",
            "Compare the two intervals in the section on predicting a new person.",
        ],
    ),
    Exercise(
        id="17.6",
        needs="notebook",
        answer=Number(
            lambda: mixed_fit(first_day=2, origin=2),
            mistakes={
                "The rows are right, but your intercept is still about day 0.": lambda: mixed_fit(
                    2, 0
                ),
                "The intercept is about the right day, but the training days are still in.": (
                    lambda: mixed_fit(0, 2)
                ),
                "Those are from maximum likelihood. The task asks for REML.": lambda: mixed_fit(
                    2, 2, ddof=0
                ),
            },
            within=[0.05, 0.15, 0.01],
            names=["beta beta1 β slope", "tau tau0 τ", "rho ρ correlation"],
        ),
        hints=[
            "An intercept is the prediction where the predictor is 0. Make a column that counts "
            "the nights since the baseline.",
            "Use the new column in the formula and in `re_formula`. The chapter's function "
            "`parameters` turns the variances into standard deviations and a correlation.",
        ],
    ),
]
