"""Keys to the exercises on positive and bounded outcomes."""

import numpy as np
from scipy import stats

from glmlib import GLM, Fit, datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Fitted, Function, Number


def some_amounts(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, float]:
    eta, sigma = rng.uniform(4, 9, size=15), rng.uniform(0.4, 0.9)
    return rng.normal(eta, sigma) ** 2, eta, sigma


def loglik_of_roots(y: np.ndarray, eta: np.ndarray, sigma: float) -> float:
    return stats.norm.logpdf(np.sqrt(y), eta, sigma).sum()


def frequency_effect(family: str) -> np.ndarray:
    times = datasets.reaction_times().query("subject == 'L15' and correct == 1")
    table = GLM("rt ~ frequency", times, family).max_likelihood().table
    return table[["estimate", "ci_low", "ci_high"]].to_numpy()[1]


def aggression(family: str, predictors: str = "anger + gender") -> Fit:
    answers = datasets.verbal_aggression().groupby(["person", "anger", "gender"], observed=True)
    people = answers["aggressive"].agg(yes="sum", asked="size").reset_index()
    return GLM(f"yes ~ {predictors}", people, family, trials="asked").max_likelihood()


def aggression_by_answer() -> Fit:
    answers = datasets.verbal_aggression()
    return GLM("aggressive ~ anger + gender", answers, "bernoulli").max_likelihood()


def significant_studies(logged: bool = True, same_scale: bool = False) -> float:
    """Out of 1,000, from a simulation ten times as large."""
    rng, shapes = np.random.default_rng(25), np.array([2, 10])
    costs = rng.gamma(shapes, 100 if same_scale else 100 / shapes, size=(10_000, 50, 2))
    values = np.log(costs) if logged else costs
    return 1000 * np.mean(stats.ttest_ind(values[..., 0], values[..., 1], axis=1).pvalue < 0.05)


EXERCISES = [
    Exercise(
        id="25.1",
        needs="paper",
        answer=Number(
            lambda: np.exp([1.7, 1.7 + 0.9**2 / 2]),
            mistakes={
                "Those are on the log scale. Turn them into days.": lambda: [1.7, 1.7 + 0.9**2 / 2],
                "Those are the stays without surgery.": lambda: np.exp([1.2, 1.2 + 0.9**2 / 2]),
                "The median is right. With a long right tail, the mean lies above it.": lambda: (
                    np.exp([1.7, 1.7])
                ),
                "The median is right. The correction needs the variance, not the standard "
                "deviation.": lambda: np.exp([1.7, 1.7 + 0.9 / 2]),
                "The median is right. The correction is only half of the variance.": lambda: np.exp(
                    [1.7, 1.7 + 0.9**2]
                ),
            },
            names=["median", "mean"],
        ),
        hints=[
            "First find the linear predictor for a patient who had surgery.",
            "Exponentiating it gives one of the two. The other needs `sigma` as well.",
        ],
    ),
    Exercise(
        id="25.2",
        needs="paper",
        answer=Choice(
            "bc",
            why_not={
                "a": "this likelihood is a density of the logarithm. It lacks the Jacobian.",
                "d": "the family is the same, but a density depends on the outcome's units.",
            },
        ),
        hints=[
            "Of which quantity is each likelihood a density?",
            "A density has units. Which part of a formula sets them?",
        ],
    ),
    Exercise(
        id="25.3",
        needs="page",
        opens_with=["air_quality", "NormalDist"],
        answer=Function(
            lambda y, eta, sigma: loglik_of_roots(y, eta, sigma) - np.log(2 * np.sqrt(y)).sum(),
            inputs=some_amounts,
            mistakes={
                "That is the log-likelihood of the roots. Bring in the Jacobian.": loglik_of_roots,
                "You use the logarithm's Jacobian. The square root has its own.": (
                    lambda y, eta, sigma: loglik_of_roots(y, eta, sigma) - np.log(y).sum()
                ),
                "The same probability is spread over more of y, so its density is lower.": (
                    lambda y, eta, sigma: (
                        loglik_of_roots(y, eta, sigma) + np.log(2 * np.sqrt(y)).sum()
                    )
                ),
                "To divide a density by a factor, subtract the factor's logarithm.": (
                    lambda y, eta, sigma: loglik_of_roots(y, eta, sigma) - 2 * np.sqrt(y).sum()
                ),
            },
        ),
        hints=[
            "Start with `stats.norm.logpdf` of the square roots.",
            "Each density must be divided by the factor in the task. What is that on the log "
            "scale? Sum over the rows at the end.",
        ],
    ),
    Exercise(
        id="25.4",
        needs="notebook",
        answer=Number(
            lambda: np.exp(frequency_effect("lognormal")),
            mistakes={
                "That is the gamma's ratio. Compare the three AICs again.": lambda: np.exp(
                    frequency_effect("gamma")
                ),
                "That is low frequency over high. Turn the ratio round.": lambda: np.exp(
                    -frequency_effect("lognormal")[[0, 2, 1]]
                ),
                "Those are on the log scale. Turn them into ratios.": lambda: frequency_effect(
                    "lognormal"
                ),
                "That is the normal model's difference in milliseconds. Compare the three AICs "
                "again.": lambda: frequency_effect("gaussian"),
            },
            within=0.003,
            names=["estimate ratio", "low lower", "high upper"],
        ),
        hints=[
            "Keep `rt` as the outcome in all three models, and pass the fits to `compare`.",
            '`model.effects(fit, "frequency", ratio=True)` gives the ratio with its interval.',
        ],
    ),
    Exercise(
        id="25.5",
        needs="notebook",
        answer=Fitted(
            lambda: aggression("beta_binomial"),
            mistakes={
                "The table is right. Now run `diagnose` on this model.": lambda: aggression(
                    "binomial"
                ),
                "This treats every answer as if another person had given it. Count each person's "
                "answers first.": aggression_by_answer,
                "The family is right. Leave out the interaction.": lambda: aggression(
                    "beta_binomial", "anger * gender"
                ),
                "The family is right, but one of the two predictors is missing.": lambda: (
                    aggression("beta_binomial", "anger")
                ),
            },
        ),
        hints=[
            'Group by `["person", "anger", "gender"]` with `observed=True`, and take the sum and '
            "the size of `aggressive`.",
            "These are successes out of trials. Do people vary more than a binomial allows?",
        ],
    ),
    Exercise(
        id="25.6",
        needs="notebook",
        answer=Number(
            significant_studies,
            mistakes={
                "That is far too few. Test the logarithms of the costs, and give a number of "
                "studies, not a proportion.": lambda: significant_studies(logged=False),
                "Your clinics differ in their means. A gamma's scale is its mean divided by its "
                "shape.": lambda: significant_studies(same_scale=True),
            },
            within=66,  # four standard errors of the difference between the two simulations
        ),
        hints=[
            "`rng.gamma(shape, 100 / shape, size=(1000, 50))` gives one clinic in every study.",
            "`stats.ttest_ind(a, b, axis=1)` tests each row of `a` against that row of `b`.",
        ],
    ),
]
