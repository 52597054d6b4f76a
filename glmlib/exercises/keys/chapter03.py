"""Keys to the exercises on maximum likelihood."""

import numpy as np
from scipy import special, stats

from glmlib import datasets, links
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open


def variance_over(divisor: int) -> float:
    return np.sum(np.square([2, -1, -3, 1, 4, -3])) / divisor


def murder_sigma(lost: int = 0) -> float:
    murder = datasets.murder_rates()
    x, y = murder["low_income"], murder["murder_rate"]
    return np.sqrt(np.sum((y - np.polyval(np.polyfit(x, y, 1), x)) ** 2) / (len(y) - lost))


def food_intercept() -> float:
    engel = datasets.engel()
    return np.polyfit(engel["income"], engel["food"], 1, w=1 / engel["income"])[1]


def food_slope(power: float) -> float:
    """The best slope if sigma is proportional to income ** power: weighted least squares."""
    engel = datasets.engel()
    return np.polyfit(engel["income"], engel["food"], 1, w=engel["income"] ** -float(power))[0]


def a_line_and_counts(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    x = rng.uniform(0, 5, size=12)
    return rng.uniform(0.2, 0.5, size=2), x, rng.poisson(np.exp(0.3 + 0.3 * x))


def log_probabilities(beta: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return stats.poisson.logpmf(y, links.exp(beta[0] + beta[1] * x))


EXERCISES = [
    Exercise(
        id="3.1",
        needs="paper",
        answer=Number(
            lambda: np.sqrt(variance_over(4)),
            mistakes={
                "You divided by n, which gives the maximum likelihood estimate. How many degrees "
                "of freedom are left?": lambda: np.sqrt(variance_over(6)),
                "You divided by n - 1, as for a mean. How many coefficients has a line?": lambda: (
                    np.sqrt(variance_over(5))
                ),
                "That is a variance. The answer should be in the units of y.": lambda: (
                    variance_over(4)
                ),
                "That is a variance, and it divides by n. Look at the formula for s.": lambda: (
                    variance_over(6)
                ),
            },
        ),
        hints=[
            "Start with the SSE: square the residuals and add them up.",
            "Divide by the number of points less the number of coefficients. One step remains.",
        ],
    ),
    Exercise(
        id="3.2",
        needs="paper",
        answer=Choice(
            "d",
            why_not={
                "a": (
                    "the fit is as good as before. But a density is probability per unit of y, "
                    "and the unit has changed."
                ),
                "b": "a bell keeps its area of 1. If sigma shrinks, what happens to its height?",
                "c": "the residuals are smaller, but has any prediction become better?",
            },
        ),
        hints=[
            "What happens to the residuals, and so to the estimate of sigma?",
            "In the formula for the negative log-likelihood, which of the three terms change?",
        ],
    ),
    Exercise(
        id="3.3",
        needs="paper",
        answer=Number(
            lambda: np.sqrt(murder_sigma()),
            mistakes={
                "That is what the correct function gives. Which expression must equal it now?": (
                    murder_sigma
                ),
                "That is the variance. Their code squares `sigma` before SciPy sees it, and SciPy "
                "takes the result for a standard deviation.": lambda: murder_sigma() ** 2,
                "Right idea, but an optimizer finds the estimate that divides by n.": lambda: (
                    np.sqrt(murder_sigma(lost=2))
                ),
            },
        ),
        hints=[
            "SciPy treats its third argument as a standard deviation, whatever you meant by it.",
            "The best bell curve is as wide as before. Which expression sets its width now?",
        ],
    ),
    Exercise(
        id="3.4",
        needs="page",
        answer=Function(
            lambda beta, x, y: -log_probabilities(beta, x, y).sum(),
            inputs=a_line_and_counts,
            mistakes={
                "That is the log-likelihood itself. An optimizer would find the worst fit.": (
                    lambda beta, x, y: log_probabilities(beta, x, y).sum()
                ),
                "You used the line itself as the mean. A count needs an inverse link.": (
                    lambda beta, x, y: -stats.poisson.logpmf(y, beta[0] + beta[1] * x).sum()
                ),
                "You averaged over the rows. A log-likelihood is their sum.": (
                    lambda beta, x, y: -log_probabilities(beta, x, y).mean()
                ),
                "You left out log y!. It moves no peak, but it is part of the likelihood.": (
                    lambda beta, x, y: (
                        -np.sum(log_probabilities(beta, x, y) + special.gammaln(y + 1))
                    )
                ),
                "Your result is infinite. In `logpmf`, the count comes first and then mu.": (
                    lambda beta, x, y: (
                        -stats.poisson.logpmf(links.exp(beta[0] + beta[1] * x), y).sum()
                    )
                ),
                "You added probabilities. Only their logarithms may be added.": (
                    lambda beta, x, y: -np.exp(log_probabilities(beta, x, y)).sum()
                ),
            },
        ),
        hints=[
            "Look up the inverse link for a count. Is there a sigma?",
            "Compute eta, then mu, then the log probability of each row.",
        ],
    ),
    Exercise(
        id="3.5",
        needs="paper",
        answer=Open(
            [
                "The likelihood is about the data given the line. A probability for the line "
                "would need a prior.",
                "A product of many densities is tiny even for the true model, and depends on the "
                "units. Only comparisons on the same data mean something.",
                "Both methods found the same line with the same residuals, so neither fits better.",
                "The two values differ only in dividing the SSE by n or by n - 2, and the smaller "
                "one tends to understate the noise.",
            ]
        ),
        hints=[
            "What log-likelihood would the true parameters get, on data simulated from them?",
            "Compare the residuals of the two fits. Where do 5.23 and 5.51 come from?",
        ],
    ),
    Exercise(
        id="3.6",
        needs="page",
        opens_with=["engel"],
        answer=Number(
            lambda: food_slope(1),
            mistakes={
                "That is the slope with one sigma for all. Give each household its own.": lambda: (
                    food_slope(0)
                ),
                "You made the variance proportional to income. It should be the standard "
                "deviation.": lambda: food_slope(0.5),
                "That is the intercept. Dividing by x makes the two swap places.": food_intercept,
            },
        ),
        hints=[
            "Each residual is divided by its own sigma before it is squared. Does c affect which "
            "line is best?",
            "Divide the whole line by x. That leaves a least-squares problem, with `y / x` as the "
            "outcome and `1 / x` as the predictor. Which coefficient is which?",
        ],
    ),
]
