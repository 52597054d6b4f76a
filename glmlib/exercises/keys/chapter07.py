"""Keys to the exercises on comparing models."""

import numpy as np
from scipy import linalg, stats

from glmlib import GLM, bayes_factor, datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open


def cars_aic(n_parameters: int, price: float = 2) -> float:
    fit = GLM("distance ~ speed + I(speed**2)", datasets.cars()).max_likelihood()
    return -2 * fit.loglik + price * n_parameters


def news_bf(r: float = 2**0.5 / 4) -> float:
    return bayes_factor(GLM("TVnews ~ selfLR", datasets.anes96()), r=r).value


def updated(bf_10: float, prior: float) -> float:
    return bf_10 * prior / (bf_10 * prior + 1 - prior)


def just_significant(quantile: float = 0.975, normal: bool = False) -> np.ndarray:
    """BF10 for 20 and for 1,000 rows, from data made to have exactly the critical t."""
    values = []
    for n in (20, 1000):
        x, noise = linalg.helmert(3, full=False) @ np.eye(3, n)  # centred, orthogonal, of length 1
        t = stats.norm.ppf(quantile) if normal else stats.t.ppf(quantile, n - 2)
        data = {"x": x, "y": t * x + np.sqrt(n - 2) * noise}
        values.append(bayes_factor(GLM("y ~ x", data)).value)
    return np.array(values)


EXERCISES = [
    Exercise(
        id="7.1",
        needs="paper",
        answer=Number(
            lambda: cars_aic(4),
            mistakes={
                "You are one parameter short. What does a normal likelihood estimate besides the "
                "coefficients?": lambda: cars_aic(3),
                "You have counted only what the formula names. What else is estimated?": lambda: (
                    cars_aic(2)
                ),
                "The penalty makes a model look worse, and a worse AIC is a higher one.": lambda: (
                    cars_aic(4, price=-2)
                ),
                "Check your signs. The log-likelihood is negative, and so is its multiplier.": (
                    lambda: -cars_aic(4, price=-2)
                ),
                "That is the BIC. AIC's price does not depend on n.": lambda: cars_aic(
                    4, price=np.log(50)
                ),
            },
            within=0.06,
        ),
        hints=[
            "Write out the linear predictor and the likelihood, and list every unknown in them.",
            "A formula includes an intercept without saying so. Then use `-2 * loglik + 2 * K`.",
        ],
    ),
    Exercise(
        id="7.2",
        needs="paper",
        answer=Choice(
            "bd",
            why_not={
                "a": (
                    "whatever the new units do to one model's log-likelihood, do they do it to "
                    "the other's too?"
                ),
                "c": "the JZS prior is on the standardized slope. Does that have units?",
            },
        ),
        hints=[
            "A density has an area of 1. What happens to its height if you squeeze it into a tenth "
            "of the width?",
            "Every city's density changes by the same factor, under either model.",
        ],
    ),
    Exercise(
        id="7.3",
        needs="notebook",
        answer=Number(
            lambda: 1 / news_bf(),
            mistakes={
                "That Bayes factor is upside down. Which model does the task put on top?": news_bf,
                "That is the logarithm of the Bayes factor.": lambda: -np.log(news_bf()),
            },
            within=0.3,  # room for turning over a rounded BF10
        ),
        hints=[
            "`bayes_factor` takes the model, and the number is in the result's `value`.",
            "It puts the model with the slope on top. You want BF01.",
        ],
    ),
    Exercise(
        id="7.4",
        needs="page",
        answer=Function(
            updated,
            inputs=lambda rng: (rng.uniform(0.2, 12), rng.uniform(0.05, 0.9)),
            mistakes={
                "Those are the posterior odds. Turn them into a probability.": (
                    lambda bf_10, prior: bf_10 * prior / (1 - prior)
                ),
                "The Bayes factor multiplies odds, not probabilities.": (
                    lambda bf_10, prior: bf_10 * prior
                ),
                "Turn the prior probability into odds before you multiply.": (
                    lambda bf_10, prior: bf_10 * prior / (1 + bf_10 * prior)
                ),
                "That holds only if the models start out equally probable. Use `prior`.": (
                    lambda bf_10, prior: updated(bf_10, 0.5)
                ),
                "Your Bayes factor is upside down: a large one should help M1.": (
                    lambda bf_10, prior: updated(1 / bf_10, prior)
                ),
            },
        ),
        hints=[
            "Go from probability to odds, update the odds, and go back.",
            "A probability p has odds `p / (1 - p)`. Odds of 3 to 1 are a probability of 3/4.",
        ],
    ),
    Exercise(
        id="7.5",
        needs="paper",
        answer=Open(
            [
                "The models have different outcomes, food and its logarithm, so their AICs cannot "
                "be compared as they stand.",
                "Taking logarithms squeezes the outcome into a narrow range. That raises every "
                "density, whether or not the model is better.",
                "Even a fair comparison only ranks the models that entered. The winner may still "
                "fit badly, so look at it against the data.",
            ]
        ),
        hints=[
            "Is each likelihood a density of the same quantity, in the same units?",
            "Think of exercise 7.2. Then ask what an AIC would say if both models were poor.",
        ],
    ),
    Exercise(
        id="7.6",
        needs="page",
        answer=Number(
            just_significant,
            mistakes={
                "Those are upside down. BF10 has the model with the slope on top.": lambda: (
                    1 / just_significant()
                ),
                "Your t belongs to a one-sided test. How much lies in each tail?": lambda: (
                    just_significant(0.95)
                ),
                "You have used the normal's critical value. With 20 rows, the t's is larger.": (
                    lambda: just_significant(normal=True)
                ),
                "Give the small study's first.": lambda: just_significant()[::-1],
            },
            within=[0.02, 0.01],
            names=["small", "large big"],
        ),
        hints=[
            "Go from t to R², and from R² to the Bayes factor.",
            "Leave `r` at its default, and do not round R².",
        ],
    ),
]
