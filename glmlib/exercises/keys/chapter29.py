"""Keys to the exercises on mixed models for choices, counts and ratings."""

from functools import cache

import numpy as np
from scipy import special

from glmlib import GLM, datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open
from glmlib.exercises.keys.chapter28 import mixed_fit


def gain(deviation: float) -> float:
    """What training adds to the probability of a person with this deviation."""
    return special.expit(1 + deviation + 0.8) - special.expit(1 + deviation)


def mean_count(eta: float, tau: float) -> float:
    return np.exp(eta + tau**2 / 2)


def accuracy_effect(random: str, both_tasks: bool = False) -> list[float]:
    """The coefficient of rare words, and its standard error."""
    trials = datasets.reaction_times()
    trials["rare"] = np.where(trials["frequency"] == "low", 0.5, -0.5)
    rows = trials if both_tasks else trials[trials["task"] == "lexdec"]
    fit = mixed_fit(rows, f"correct ~ rare + {random}", "binomial")
    return [fit.beta[1], fit.se[1]]


@cache
def wine_loglik(predictors: str, judges_vary: bool = True) -> float:
    """The highest log-likelihood of an ordered probit model of the wines' ratings."""
    formula = f"rating ~ {predictors}" + (" + (1 | judge)" if judges_vary else "")
    return GLM(formula, datasets.wine(), "ordinal").max_likelihood().loglik


def contact_test(judges_vary: bool = True) -> np.ndarray:
    """The smaller model's log-likelihood, and the likelihood-ratio statistic."""
    larger = wine_loglik("temperature + contact", judges_vary)
    smaller = wine_loglik("temperature", judges_vary)
    return np.array([smaller, 2 * (larger - smaller)])


EXERCISES = [
    Exercise(
        id="29.1",
        needs="paper",
        answer=Number(
            lambda: [gain(0), gain(1.5)],
            mistakes={
                "Those are probabilities after training. Subtract the ones before it.": lambda: (
                    special.expit([1.8, 3.3])
                ),
                "One standard deviation is tau, not 1.": lambda: [gain(0), gain(1)],
                "The second person is above the average, not below.": lambda: [gain(0), gain(-1.5)],
            },
            within=0.002,
            names=["average typical", "above"],
        ),
        hints=[
            "Each person needs two probabilities, one with training and one without.",
            "Add the person's random intercept to the linear predictor, and then apply `expit`.",
        ],
    ),
    Exercise(
        id="29.2",
        needs="paper",
        answer=Choice(
            "a",
            why_not={
                "b": (
                    "treating the rows as independent spoils the standard error. With this many "
                    "rows, what does the coefficient itself describe?"
                ),
                "c": (
                    "the approximation is good with many rows to a person, as the chapter's "
                    "comparison with quadrature showed."
                ),
                "d": (
                    "everyone was tested equally often in both conditions, so the condition is "
                    "unrelated to who the person is."
                ),
            },
        ),
        hints=[
            "Look again at the chapter's figure with the many curves.",
            "Which of its two thick curves does a regression without people fit?",
        ],
    ),
    Exercise(
        id="29.3",
        needs="page",
        opens_with=["NormalDist"],
        answer=Function(
            mean_count,
            inputs=lambda rng: (rng.uniform(-1, 2), rng.uniform(0.4, 1)),
            mistakes={
                "That is the count of the average group. Apply the inverse link, then average.": (
                    lambda eta, tau: np.exp(eta)
                ),
                "The random intercepts have the standard deviation `tau`, so use `tau * z`.": (
                    lambda eta, tau: mean_count(eta, tau**2)
                ),
                "The values of `z` are not equally common. Weight them.": (
                    lambda eta, tau: np.mean(np.exp(eta + tau * np.linspace(-5, 5, 51)))
                ),
            },
            rtol=1e-3,
        ),
        hints=[
            "Apply the inverse link at each point of the chapter's grid, and then average.",
            "The groups' linear predictors are `eta + tau * z`, and `weights` says how common "
            "each is.",
        ],
    ),
    Exercise(
        id="29.4",
        needs="notebook",
        answer=Number(
            lambda: accuracy_effect("(rare | subject) + (1 | item)"),
            mistakes={
                "Frequency changes within subjects. What does that call for?": lambda: (
                    accuracy_effect("(1 | subject) + (1 | item)")
                ),
                "The words are a sample too.": lambda: accuracy_effect("(rare | subject)"),
                "A word is either rare or common. Can it have a frequency effect of its own?": (
                    lambda: accuracy_effect("(rare | subject) + (rare | item)")
                ),
                "Intercepts by subject are not enough. Which terms does the design call for?": (
                    lambda: accuracy_effect("(1 | subject)")
                ),
                "Leave out the naming task, whose errors are not in the data.": lambda: (
                    accuracy_effect("(rare | subject) + (1 | item)", both_tasks=True)
                ),
            },
            within=0.015,
            names=["estimate coefficient coef contrast difference diff", "se error"],
        ),
        hints=[
            "Keep the errors this time: `correct` is the outcome.",
            "The random effects are those of chapter 28's fit of one task alone. Pass "
            '`"bernoulli"` as the family.',
        ],
    ),
    Exercise(
        id="29.5",
        needs="paper",
        answer=Open(
            [
                "The accent differs between speakers, so the comparison is of three speakers with "
                "three, however many listeners there are.",
                "The simulation left out the speakers' intercepts, and so promised power that "
                "the study will not have.",
                "An analysis without them would raise too many false alarms, and more listeners "
                "would make that worse.",
                "They should record more speakers, even at the cost of fewer listeners, and "
                "simulate again with a guess at the speakers' tau.",
            ]
        ),
        hints=[
            "What are the items here, and how many are in each condition?",
            "Suppose that one of the speakers happens to have an unpleasant voice.",
        ],
    ),
    Exercise(
        id="29.6",
        needs="notebook",
        answer=Number(
            contact_test,
            mistakes={
                "That is the difference of the log-likelihoods. The statistic is twice that.": (
                    lambda: contact_test() / [1, 2]
                ),
                "That is the negative of the log-likelihood, which is below 0.": lambda: (
                    contact_test() * [-1, 1]
                ),
                "Keep the judges' intercepts in both models.": lambda: contact_test(False),
            },
            within=0.03,
            names=["loglik likelihood", "statistic lr chi2"],
        ),
        hints=[
            "Fit the chapter's model of the ratings twice, with and without `contact`.",
            "Each fit has a `loglik`, and `lr_test` takes the two fits.",
        ],
    ),
]
