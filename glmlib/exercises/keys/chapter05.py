"""Keys to the exercises on formulas and priors."""

from typing import Any

import numpy as np
from scipy import stats

from glmlib import GLM, datasets, priors
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Posterior


def chance_negative(*, noise: bool = True, centred: bool = True, fixed: bool = False) -> float:
    """The prior predictive probability of a negative stopping distance at 5 mph."""
    speed = 5 - datasets.cars()["speed"].mean() * centred
    sigma = stats.halfnorm(scale=40).ppf(np.linspace(0.0005, 0.9995, 1000)) * noise
    if fixed:
        sigma = np.array(40)
    return stats.norm.cdf(0, 40 + 3 * speed, np.sqrt(10**2 + speed**2 + sigma**2)).mean()


def stack_posterior(prior: priors.Prior | None) -> Any:
    chosen = {"air_flow": prior} if prior else None
    return GLM("stack_loss ~ air_flow", datasets.stackloss(), priors=chosen).posterior(1)


def mean_slope(prior: priors.Prior) -> float:
    """The murder slope's posterior mean, on a grid, with the other priors at their defaults."""
    model = GLM("murder_rate ~ low_income", datasets.murder_rates())
    x, y = model.X["low_income"].to_numpy(), model.y
    x = x - x.mean()
    slope, sigma = np.linspace(-2, 6, 400)[:, None], np.linspace(2, 30, 200)
    sse = np.sum((y - y.mean() - slope * x) ** 2, axis=1, keepdims=True)
    # The centred intercept is normal given sigma, and has been integrated out.
    spread = np.hypot(model.priors["centred_Intercept"].scipy().std(), sigma / np.sqrt(len(y)))
    weights = sigma ** (1.0 - len(y)) * np.exp(-sse / (2 * sigma**2)) / spread
    weights *= prior.scipy().pdf(slope) * model.priors["sigma"].scipy().pdf(sigma)
    return float(np.sum(weights * slope) / np.sum(weights))


def two_sceptics() -> list[float]:
    return [mean_slope(priors.Normal(0, 0.5)), mean_slope(priors.StudentT(3, 0, 0.5))]


EXERCISES = [
    Exercise(
        id="5.1",
        needs="paper",
        answer=Number(
            lambda: np.dot([1, 22, 22**2], [2.5, 0.9, 0.1]),
            mistakes={
                "The matrix has a column that the formula does not mention.": lambda: np.dot(
                    [22, 22**2], [0.9, 0.1]
                ),
                "The predictor is squared, and its coefficient is not.": lambda: (
                    2.5 + 0.9 * 22 + (0.1 * 22) ** 2
                ),
            },
        ),
        earlier=[Number(lambda: np.dot([1, 12, 12**2], [2.5, 0.9, 0.1]))],
        hints=[
            "There are three coefficients, so the row has three entries. The first is always 1.",
            "Multiply each entry by its coefficient, and add up the three products.",
        ],
    ),
    Exercise(
        id="5.2",
        needs="paper",
        answer=Choice(
            "d",
            why_not={
                "a": (
                    "that is what least squares would give. How probable is such a slope under "
                    "her prior?"
                ),
                "b": "with x in other units, the same number would be a different line.",
                "c": (
                    "the sampler's checks do not know what she meant, and her posterior is a "
                    "perfectly proper one."
                ),
            },
        ),
        hints=[
            "What would the least-squares slope be in her units? Exercise 2.2 asked the same.",
            "How many prior SDs from zero is that? And what must explain the differences between "
            "cities, if the slope cannot?",
        ],
    ),
    Exercise(
        id="5.3",
        needs="page",
        opens_with=["murder_rates"],
        answer=Function(
            lambda a, b, x_mean, x_sd: (a - b / x_sd * x_mean, b / x_sd),
            inputs=lambda rng: tuple(rng.uniform(2, 20, size=4)),
            mistakes={
                "Both are right, but the intercept comes first.": (
                    lambda a, b, x_mean, x_sd: (b / x_sd, a - b / x_sd * x_mean)
                ),
                "The slope is right. The intercept needs the new slope, not b.": (
                    lambda a, b, x_mean, x_sd: (a - b * x_mean, b / x_sd)
                ),
                "The slope is right. But a is the height at the mean of x, not at zero.": (
                    lambda a, b, x_mean, x_sd: (a, b / x_sd)
                ),
                "b is the rise over a whole SD of x. How much of it falls on one unit?": (
                    lambda a, b, x_mean, x_sd: (a - b * x_sd * x_mean, b * x_sd)
                ),
            },
        ),
        hints=[
            "Put the definition of z into `a + b * z`, and multiply out the bracket.",
            "Whatever multiplies x is the slope. All the rest is the intercept.",
        ],
    ),
    Exercise(
        id="5.4",
        needs="page",
        opens_with=["cars"],
        answer=Number(
            chance_negative,
            mistakes={
                "That is the chance that the line is below zero. A car also has noise.": lambda: (
                    chance_negative(noise=False)
                ),
                "The intercept's prior is about a car of average speed, not one at rest.": lambda: (
                    chance_negative(centred=False)
                ),
                "You may have given every car a sigma of 40. That is the scale of sigma's prior, "
                "from which each car draws its own.": lambda: chance_negative(fixed=True),
            },
            within=0.02,
        ),
        hints=[
            "Give each car its own three parameters. A half-normal draw is the absolute value of "
            "a normal one.",
            "The line is centred on the mean speed. Draw a distance around each line, and take "
            "the mean of `... < 0`.",
        ],
    ),
    Exercise(
        id="5.5",
        needs="notebook",
        answer=Posterior(
            lambda: stack_posterior(priors.Normal(0.6, 0.1)),
            mistakes={
                "Your prior is too wide. Her range reaches about two SDs to each side.": lambda: (
                    stack_posterior(priors.Normal(0.6, 0.2))
                ),
                "Your prior is too narrow. `Normal` takes a standard deviation, not a variance.": (
                    lambda: stack_posterior(priors.Normal(0.6, 0.01))
                ),
                "Your prior is too narrow. Her whole range is about four SDs long.": lambda: (
                    stack_posterior(priors.Normal(0.6, 0.05))
                ),
                "Your SD is her whole range. That range is about four SDs long.": lambda: (
                    stack_posterior(priors.Normal(0.6, 0.4))
                ),
                "This is close to the default posterior. Is her prior in it, with the right SD?": (
                    lambda: stack_posterior(None)
                ),
            },
            parameters=["air_flow", "sigma"],
        ),
        hints=[
            "A normal distribution has about 95% of its area within two SDs of its centre.",
            'Pass `priors={"air_flow": priors.Normal(..., ...)}`. Then compare the posterior '
            "with the least-squares slope.",
        ],
    ),
    Exercise(
        id="5.6",
        needs="page",
        opens_with=["murder_rates", "stackloss"],
        answer=Number(
            two_sceptics,
            mistakes={
                "Give the normal prior's result first.": lambda: two_sceptics()[::-1],
                "The first is right. In the second, check the order: nu, mu, sigma.": lambda: [
                    two_sceptics()[0],
                    mean_slope(priors.StudentT(0.5, 0, 3)),
                ],
            },
            within=0.05,
        ),
        hints=[
            "Lay a grid of slopes from -2 to 6, and use Bayes' rule as in chapter 1.",
            "With `z = slope / 0.5`, the two priors are proportional to `np.exp(-z**2 / 2)` and "
            "`(1 + z**2 / 3) ** -2`.",
        ],
    ),
]
