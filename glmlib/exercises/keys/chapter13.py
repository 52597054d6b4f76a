"""Keys to the exercises on binary outcomes."""

from functools import cache

import numpy as np
from scipy import special, stats

from glmlib import GLM, Fit, datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Fitted, Function, Number, Open


def some_people(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    return rng.normal([-2, 0.8], 0.2) * rng.choice([-1, 1]), rng.uniform(0, 7, size=15)


def step(beta: np.ndarray, x: np.ndarray) -> np.ndarray:
    return special.expit(beta[0] + beta[1] * (x + 1)) - special.expit(beta[0] + beta[1] * x)


def mean_slope(beta: np.ndarray, x: np.ndarray) -> float:
    mu = special.expit(beta[0] + beta[1] * x)
    return np.mean(beta[1] * mu * (1 - mu))


def nearer_candidate(predictor: str, link: str = "logit", family: str = "bernoulli") -> Fit:
    anes = datasets.anes96()
    to_clinton, to_dole = anes["selfLR"] - anes["ClinLR"], anes["selfLR"] - anes["DoleLR"]
    anes = anes.assign(
        nearer=to_clinton.abs() - to_dole.abs(),
        signed=to_clinton - to_dole,
        to_clinton=to_clinton.abs(),
        to_dole=to_dole.abs(),
    )
    return GLM(f"vote ~ {predictor}", anes, family, link).max_likelihood()


@cache
def overrun_grid() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Intercepts and slopes on a grid, with their posterior weights under the default priors."""
    cars = datasets.cars()
    cars["overran"] = cars["distance"] > 50
    centred_prior, slope_prior = GLM("overran ~ speed", cars, "bernoulli").priors.values()
    # Evenly spread points, of which no row lines up with a boundary that we ask about.
    points = stats.qmc.Sobol(2, scramble=False).random_base2(14)
    centred, slope = stats.qmc.scale(points, [-5, 0.01], [1.5, 1.5]).T
    intercept = centred - slope * cars["speed"].mean()
    eta = intercept[:, None] + slope[:, None] * cars["speed"].to_numpy()
    loglik = special.log_expit(np.where(cars["overran"], eta, -eta)).sum(axis=1)
    prior = centred_prior.scipy().logpdf(centred) + slope_prior.scipy().logpdf(slope)
    return intercept, slope, special.softmax(loglik + prior)


def speed_limit(eta: float) -> list[float]:
    intercept, slope, weight = overrun_grid()
    speed = (eta - intercept) / slope
    order = np.argsort(speed)
    median = speed[order][np.searchsorted(weight[order].cumsum(), 0.5)]
    return [median, weight[speed > 14].sum()]


EXERCISES = [
    Exercise(
        id="13.1",
        needs="paper",
        answer=Number(
            lambda: special.expit(special.logit(0.15) + np.log(3)),
            mistakes={
                "You multiplied the probability. An odds ratio multiplies the odds.": lambda: (
                    3 * 0.15
                ),
                "Those are the new odds. Turn them back into a probability.": lambda: (
                    3 * 0.15 / 0.85
                ),
                "An odds ratio is already exponentiated. It is not a step in log odds.": lambda: (
                    special.expit(special.logit(0.15) + 3)
                ),
                "The 15% is a probability. Turn it into odds before you multiply.": lambda: (
                    0.45 / (1 + 0.45)
                ),
            },
        ),
        earlier=[Number(lambda: special.expit(special.logit(0.2) + np.log(4)))],
        hints=[
            "Go from probability to odds, apply the ratio, and go back.",
            "The odds are `mu / (1 - mu)`, and the probability is `odds / (1 + odds)`.",
        ],
    ),
    Exercise(
        id="13.2",
        needs="paper",
        answer=Choice(
            "bd",
            why_not={
                "a": (
                    "try to cut the doses so that all the successes are on one side. What happens "
                    "to doses 3 and 4 under a very steep curve?"
                ),
                "c": (
                    "the pattern is perfect, but it takes two cuts. How many can one S-shaped "
                    "curve make?"
                ),
            },
        ),
        hints=[
            "Ask whether making a coefficient ever larger, or ever more negative, hurts any row.",
            "With two groups, the model can match both proportions. What are the log odds of each?",
        ],
    ),
    Exercise(
        id="13.3",
        needs="page",
        opens_with=["anes96"],
        answer=Function(
            lambda beta, x: step(beta, x).mean(),
            inputs=some_people,
            mistakes={
                "That is the step of one person with the average x. On a curve, this differs from "
                "the average of the steps.": lambda beta, x: step(beta, x.mean()),
                "That is the steepest that the curve ever gets. Most people are elsewhere.": (
                    lambda beta, x: beta[1] / 4
                ),
                "That is the step in log odds. Apply the inverse link before you subtract.": (
                    lambda beta, x: beta[1]
                ),
                "That is the mean slope of the curve. The task asks for a whole step.": mean_slope,
                "Keep the sign of each change. With a negative slope, the probability falls.": (
                    lambda beta, x: np.abs(step(beta, x)).mean()
                ),
            },
        ),
        hints=[
            "Predict twice for everybody: once as they are, and once at `x + 1`.",
            "Apply `logistic` to both linear predictors, subtract, and take the mean last.",
        ],
    ),
    Exercise(
        id="13.4",
        needs="notebook",
        answer=Fitted(
            lambda: nearer_candidate("nearer"),
            mistakes={
                "A distance is never negative. Without `abs`, the voter's own position cancels "
                "out.": lambda: nearer_candidate("signed"),
                "This gives each distance its own slope. The theory has only their difference.": (
                    lambda: nearer_candidate("to_clinton + to_dole")
                ),
                "The predictor is right, but the link is the probit.": lambda: nearer_candidate(
                    "nearer", "probit"
                ),
                "The predictor is right, but this is a normal regression. Name the family.": (
                    lambda: nearer_candidate("nearer", "identity", "gaussian")
                ),
            },
        ),
        hints=[
            'The distance to Clinton is `(anes["selfLR"] - anes["ClinLR"]).abs()`.',
            'Put the difference of the distances in a new column, and use `family="bernoulli"`.',
        ],
    ),
    Exercise(
        id="13.5",
        needs="paper",
        answer=Open(
            [
                "exp(1.8) is about 6, but it is a ratio of odds. The ratio of probabilities is "
                "smaller.",
                'Answering "no cough" for everybody is also right 90% of the time.',
                "The proportion classified correctly does not test the probabilities. A "
                "calibration plot does.",
                "A huge coefficient with a larger SE is the mark of separation: probably everyone "
                "with asthma had a cough. The p-value means nothing.",
                "Asthma should stay in the model, with a proper prior that is reported.",
            ]
        ),
        hints=[
            "What exactly does exp(coefficient) multiply? How often is the laziest guess right?",
            "Where in the chapter did you see a standard error in the thousands?",
        ],
    ),
    Exercise(
        id="13.6",
        needs="notebook",
        answer=Number(
            lambda: speed_limit(special.logit(0.2)),
            mistakes={
                "You took the logarithm of the risk. Turn the risk into odds first.": lambda: (
                    speed_limit(np.log(0.2))
                ),
                "You set `eta` itself to 0.2. Which log odds go with a risk of 20%?": lambda: (
                    speed_limit(0.2)
                ),
                "At that speed 80% overrun. Check the sign of the log odds, and which level is "
                "the success.": lambda: speed_limit(special.logit(0.8)),
                "The median is right. Your probability is that of a limit below that "
                "speed.": lambda: np.abs(np.array([0, 1]) - speed_limit(special.logit(0.2))),
            },
            within=[0.2, 0.05],
            names=["median limit", "probability p"],
        ),
        hints=[
            "Turn 20% into log odds, and solve `beta_0 + beta_1 * speed = log odds` for the speed.",
            "Import `draws_table` from `glmlib`, and do that for every row of `draws_table(post)`. "
            "The results are draws of the limit.",
        ],
    ),
]
