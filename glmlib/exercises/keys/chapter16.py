"""Keys to the exercises on ordinal outcomes."""

import numpy as np
import pandas as pd
from scipy import optimize

from glmlib import GLM, datasets, links
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open


def stars(eta: float) -> np.ndarray:
    return links.ordinal_probabilities(eta, [-1, 0, 1.5])


def a_group_and_a_scale(rng: np.random.Generator) -> tuple[float, float, np.ndarray]:
    return rng.normal(), rng.uniform(0.4, 2.5), np.sort(rng.normal(size=rng.integers(2, 7)))


def mean_rating(eta: float, sigma: float, thresholds: np.ndarray) -> float:
    mu = links.ordinal_probabilities(eta / sigma, thresholds / sigma)
    return float(mu @ np.arange(1, len(mu) + 1))


def news(times: int, family: str = "ordinal", link: str | None = None) -> np.ndarray:
    fit = GLM("TVnews ~ age", datasets.anes96(), family, link=link).max_likelihood()
    return fit.predict(pd.DataFrame({"age": [25, 75]}))[times].to_numpy()


def shift_and_spread(outcome: str) -> np.ndarray:
    anes = datasets.anes96()
    proportions = pd.crosstab(anes["vote"], anes[outcome], normalize=True).to_numpy()

    def nll(theta: np.ndarray) -> float:
        thresholds, sigma = np.cumsum([theta[2], *np.exp(theta[3:])]), np.exp(theta[1])
        first = links.ordinal_probabilities(0, thresholds)
        second = links.ordinal_probabilities(theta[0] / sigma, thresholds / sigma)
        return -np.sum(proportions * np.log([first, second]))

    best = optimize.minimize(nll, np.r_[0, 0, -2, np.full(5, -0.5)]).x
    return np.array([best[0], np.exp(best[1])])


def shift_alone() -> list[float]:
    return [GLM("selfLR ~ vote", datasets.anes96(), "ordinal").max_likelihood().coef["vote"], 1]


EXERCISES = [
    Exercise(
        id="16.1",
        needs="page",
        opens_with=["NormalDist"],
        answer=Number(
            lambda: stars(0.4)[2],
            mistakes={
                "That is the probability of 3 stars or fewer.": lambda: stars(0.4)[:3].sum(),
                "Check the sign of eta. A higher eta should make more stars likelier.": lambda: (
                    stars(-0.4)[2]
                ),
                "That stretch belongs to 2 stars. Below the first threshold lies 1 star.": lambda: (
                    stars(0.4)[1]
                ),
                "That is the answer for eta = 0. Move the curve.": lambda: stars(0)[2],
            },
        ),
        hints=[
            "Draw a line with the three thresholds, and number the four stretches.",
            "The area to the left of a threshold is `stats.norm.cdf(threshold - eta)`. You need "
            "the difference of two such areas.",
        ],
    ),
    Exercise(
        id="16.2",
        needs="paper",
        answer=Choice(
            "b",
            why_not={
                "a": "look at the chapter's `nll`. What does it use a rating for?",
                "c": "the thresholds come from the proportion in each box. Has anyone moved?",
                "d": "the linear model's slope is a difference between two means of the codes.",
            },
        ),
        hints=[
            "Which of the two models does arithmetic with the codes?",
            "The ordinal likelihood asks only which box a person ticked, and which boxes are its "
            "neighbours.",
        ],
    ),
    Exercise(
        id="16.3",
        needs="page",
        opens_with=["NormalDist"],
        answer=Function(
            mean_rating,
            inputs=a_group_and_a_scale,
            mistakes={
                "Your ratings start at 0. Number them from 1.": (
                    lambda eta, sigma, thresholds: mean_rating(eta, sigma, thresholds) - 1
                ),
                "Your function takes sigma to be 1.": (
                    lambda eta, sigma, thresholds: mean_rating(eta, 1, thresholds)
                ),
                "Divide the whole distance from eta to a threshold by sigma, not eta alone.": (
                    lambda eta, sigma, thresholds: mean_rating(eta / sigma, 1, thresholds)
                ),
            },
        ),
        hints=[
            "First get each rating's probability, from the formula in 'A spread for each group'.",
            "A mean is the sum of each value times its probability. There is one more rating than "
            "there are thresholds.",
        ],
    ),
    Exercise(
        id="16.4",
        needs="notebook",
        answer=Number(
            lambda: news(7),
            mistakes={
                "That is the column for 6 times a week. This scale starts at 0.": lambda: news(6),
                "That is the nominal model's answer, which ignores the order.": lambda: news(
                    7, "categorical"
                ),
                "That is the ordered logit's answer. The task asks for the probit.": lambda: news(
                    7, link="logit"
                ),
            },
            within=0.002,
        ),
        hints=[
            'Use `family="ordinal"`. A metric predictor needs nothing new.',
            "Give `predict` a table with the two ages, and take the column labelled 7.",
        ],
    ),
    Exercise(
        id="16.5",
        needs="paper",
        answer=Open(
            [
                "Group B starts near the ceiling: its mean could not have risen by 0.8.",
                "An equal shift on the latent scale gives a smaller change in mean rating there, "
                "so the interaction may come from the scale alone.",
                '"Twice as much" assumes that the steps between ratings are equal.',
                "Look at the counts, fit an ordinal model with the interaction, and check it.",
            ]
        ),
        hints=[
            "What is the largest rise that group B could have shown?",
            "Try your function from exercise 16.3. Give two groups the same latent shift, one in "
            "the middle of the scale and one near the top.",
        ],
    ),
    Exercise(
        id="16.6",
        needs="notebook",
        answer=Number(
            lambda: shift_and_spread("selfLR"),
            mistakes={
                "That is the model with equal spreads. Does sigma reach your likelihood?": (
                    shift_alone
                ),
                "The second number is the logarithm of sigma. Convert it back.": lambda: [
                    shift_and_spread("selfLR")[0],
                    np.log(shift_and_spread("selfLR")[1]),
                ],
                "Those are the results for `ClinLR`. Change the outcome.": lambda: shift_and_spread(
                    "ClinLR"
                ),
            },
            within=0.02,  # posterior means pass too
        ),
        hints=[
            "Add one entry to `theta` for the logarithm of sigma, so that sigma stays positive.",
            "Each person's standard deviation is `sigma**x`. Divide `thresholds - eta[:, None]` by "
            "it, as a column, before you apply the cdf.",
            "If the optimizer wanders off to impossible values, start it from the fit with equal "
            "spreads, or minimize the mean in place of the sum.",
        ],
    ),
]
