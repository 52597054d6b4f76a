"""Keys to the exercises on counts and amounts with many zeros."""

import numpy as np
from scipy import stats

from glmlib import GLM, Fit, datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Fitted, Function, Number, Open


def empty_bucket(pi: float = 0.4, mu: float = 1.5) -> list[float]:
    none = pi + (1 - pi) * np.exp(-mu)
    return [none, pi / none]


def some_counts(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    q, mu = rng.uniform(0.2, 0.9, size=25), rng.uniform(0.5, 4, size=25)
    return rng.binomial(1, q) * (1 + rng.poisson(mu)), q, mu


def truncated(y: np.ndarray, mu: np.ndarray) -> np.ndarray:
    return stats.poisson.pmf(y, mu) / (1 - np.exp(-mu))


def hurdle(y: np.ndarray, q: np.ndarray, as_a_count: np.ndarray) -> float:
    return np.log(np.where(y == 0, 1 - q, q * as_a_count)).sum()


def absence(family: str) -> Fit:
    formula = "days ~ ethnicity + sex + form + learner"
    return GLM(formula, datasets.school_absence(), family).max_likelihood()


def logged_difference(added: float) -> float:
    """The voucher's coefficient for log(spent + added), in the chapter's shop."""
    rng, voucher = np.random.default_rng(1), np.repeat([0, 1], 300)
    bought = rng.binomial(1, np.where(voucher, 0.6, 0.3))
    logs = np.log(bought * rng.gamma(3, np.where(voucher, 40, 50) / 3) + added)
    return logs[voucher == 1].mean() - logs[voucher == 0].mean()


EXERCISES = [
    Exercise(
        id="26.1",
        needs="paper",
        answer=Number(
            empty_bucket,
            mistakes={
                "The proportion in the task is that of the extra zeros, not of those who fish.": (
                    lambda: empty_bucket(pi=0.6)
                ),
                "Only those who fish can be unlucky. Weight the Poisson's zero accordingly.": (
                    lambda: [0.4 + np.exp(-1.5), 0.4 / (0.4 + np.exp(-1.5))]
                ),
                "The first is right. The second is a proportion of those who have no fish, not "
                "of all visitors.": lambda: [empty_bucket()[0], 0.4],
                "The first is right. Your second is the proportion who fished in vain.": (
                    lambda: [empty_bucket()[0], 1 - empty_bucket()[1]]
                ),
            },
            within=0.002,
        ),
        hints=[
            "There are two ways to leave with no fish. Find the probability of each.",
            "The first answer is their sum. The second is one of them, divided by that sum.",
        ],
    ),
    Exercise(
        id="26.2",
        needs="paper",
        answer=Choice(
            "b",
            why_not={
                "a": "that is how statsmodels would mean it. Which event is Bambi's `psi` about?",
                "c": "how many they smoke is the business of the other formula.",
                "d": "that would hold in a hurdle model. Here, a zero has two sources.",
            },
        ),
        hints=[
            "Look at the chapter's table of what each library's logistic part predicts.",
            "In a zero-inflated model, can someone who is no extra zero still have a count of 0?",
        ],
    ),
    Exercise(
        id="26.3",
        needs="notebook",
        answer=Function(
            lambda y, q, mu: hurdle(y, q, truncated(y, mu)),
            inputs=some_counts,
            mistakes={
                "Your Poisson is not truncated. Scale it up for the zero that it has lost.": (
                    lambda y, q, mu: hurdle(y, q, stats.poisson.pmf(y, mu))
                ),
                "That is the negative log-likelihood. Leave out the minus sign.": (
                    lambda y, q, mu: -hurdle(y, q, truncated(y, mu))
                ),
                "`q` is the probability of a count above zero, not of a zero.": (
                    lambda y, q, mu: hurdle(y, 1 - q, truncated(y, mu))
                ),
                "A count above zero must first clear the hurdle. Multiply by `q`.": (
                    lambda y, q, mu: hurdle(y, q, truncated(y, mu) / q)
                ),
                "That is the zero-inflated model. In a hurdle model, a zero has one source.": (
                    lambda y, q, mu: np.log((1 - q) * (y == 0) + q * stats.poisson.pmf(y, mu)).sum()
                ),
            },
        ),
        hints=[
            "Take the chapter's two lines for the hurdle model, with `stats.poisson.pmf` for NB.",
            "`np.where(y == 0, ..., ...)` picks each row's line. Then take logarithms, and sum.",
        ],
    ),
    Exercise(
        id="26.4",
        needs="notebook",
        answer=Fitted(
            lambda: absence("negative_binomial"),
            also_right=[lambda: absence("zero_inflated_negative_binomial")],
            mistakes={
                "This model has the zeros right. What about the rest? Compare the AICs.": (
                    lambda: absence("zero_inflated_poisson")
                ),
                "This model misses both the zeros and the spread. Try the other three.": (
                    lambda: absence("poisson")
                ),
            },
        ),
        hints=[
            "For the zeros, average `np.sum(fit.simulate(seed=seed) == 0)` over many seeds.",
            "The right number of zeros is not enough. Use `compare`, and then `diagnose`.",
        ],
    ),
    Exercise(
        id="26.5",
        needs="notebook",
        answer=Number(
            # Adding one cent is adding a hundredth of a euro.
            lambda: np.exp([logged_difference(1), logged_difference(0.01)]),
            mistakes={
                "Those are the coefficients. Exponentiate them.": lambda: [
                    logged_difference(1),
                    logged_difference(0.01),
                ],
                "The first is right. Change to cents before you add the 1.": lambda: np.exp(
                    [logged_difference(1)] * 2
                ),
                "The first is right. An amount in cents is a larger number than in euros.": (
                    lambda: np.exp([logged_difference(1), logged_difference(100)])
                ),
            },
            names=["euros euro", "cents cent"],
        ),
        hints=[
            'Fit `smf.ols("np.log(spent + 1) ~ voucher", shop)`.',
            "For cents, the outcome is `np.log(100 * spent + 1)`.",
        ],
    ),
    Exercise(
        id="26.6",
        needs="notebook",
        answer=Open(
            [
                "With the large mean, the test finds the extra zeros nearly every time. With the "
                "small mean, it misses them more often than not.",
                "When the mean is large, the count part makes few zeros, so extra ones stand out.",
                "When it is small, zeros are common anyway. A lower mean and a lower theta then "
                "imitate the extra ones almost perfectly.",
                "So a test that finds nothing does not show that there are none. Report that the "
                "negative binomial described the data, and give an upper limit for the proportion.",
            ]
        ),
        hints=[
            "Draw `rng.negative_binomial(theta, theta / (theta + mu), size=200)`, and multiply by "
            "`rng.random(200) > 0.15`.",
            "For each mean, what proportion of the counts would be 0 without any extra zeros?",
        ],
    ),
]
