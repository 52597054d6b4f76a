"""Keys to the exercises on Bayesian regression."""

from typing import Any

import numpy as np
from scipy import stats

from glmlib import GLM, datasets, flat_prior_posterior
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open, Posterior


def murder_slope() -> Any:
    model = GLM("murder_rate ~ low_income", datasets.murder_rates())
    return flat_prior_posterior(model)["low_income"]


def distance_interval(lower_tail: Any) -> np.ndarray:
    """A 95% interval of 10 / slope, which leaves out this much of the slope's lower tail."""
    return 10 / murder_slope().ppf([lower_tail + 0.95, lower_tail])


def distance_hdi() -> np.ndarray:
    low, high = candidates = distance_interval(np.linspace(0.001, 0.049, 481))
    return candidates[:, np.argmin(high - low)]


def some_chains(rng: np.random.Generator) -> tuple[np.ndarray]:
    return (rng.normal(rng.normal(5, 1.5, size=(4, 1)), 2, size=(4, 2000)),)


def spread_ratio(chains: np.ndarray) -> float:
    return chains.std() / chains.std(axis=1).mean()


def exact_cars(formula: str) -> Any:
    """Evenly spaced quantiles of each exact posterior, shuffled to stand in for four chains."""
    import xarray as xr

    exact = flat_prior_posterior(GLM(formula, datasets.cars()))
    *_, slope, sigma = exact.values()
    levels = np.random.default_rng(1).permutation(np.arange(0.5, 4000) / 4000).reshape(4, 1000)
    axes = ("chain", "draw")
    draws = xr.Dataset({"slope": (axes, slope.ppf(levels)), "sigma": (axes, sigma.ppf(levels))})
    statistics = xr.Dataset({"diverging": (axes, np.zeros((4, 1000), dtype=bool))})
    return xr.DataTree.from_dict({"posterior": draws, "sample_stats": statistics})


def mean_slope(prior_sd: float) -> float:
    slopes = np.linspace(-2, 7, 2000)
    weights = murder_slope().pdf(slopes) * stats.norm.pdf(slopes, 1, prior_sd)
    return float(np.average(slopes, weights=weights))


EXERCISES = [
    Exercise(
        id="4.1",
        needs="paper",
        answer=Choice(
            "b",
            why_not={
                "a": (
                    "the HDI describes the posterior. Do the draws appear anywhere in Bayes' rule?"
                ),
                "c": "look at how the ESS enters the formula for the MCSE.",
                "d": "which of the two comes from having few cities, and which from few draws?",
            },
        ),
        hints=[
            "The posterior is fixed by the model and the data before any sampler runs.",
            "With 100 times the draws, the ESS is about 100 times as large.",
        ],
    ),
    Exercise(
        id="4.2",
        needs="page",
        answer=Number(
            distance_hdi,
            mistakes={
                "That is the equal-tailed interval. You also get it by converting the two ends of "
                "the slope's interval. Convert every draw, and then find the shortest range.": (
                    lambda: distance_interval(0.025)
                ),
                "Give the lower end first. And convert every draw, not just the two ends of the "
                "slope's interval.": lambda: distance_interval(0.025)[::-1],
                "That is the HDI of the slope itself. Turn each draw into a distance.": lambda: (
                    murder_slope().interval(0.95)
                ),
            },
            within=[0.14, 0.17],
        ),
        hints=[
            "If the slope were exactly 2, the distance would be 5 points. What is it for any "
            "slope?",
            "Compute the distance for each draw. Then sort, and slide a window as the chapter did.",
        ],
    ),
    Exercise(
        id="4.3",
        needs="page",
        answer=Function(
            spread_ratio,
            inputs=some_chains,
            mistakes={
                "That compares variances. The task asks for standard deviations.": lambda chains: (
                    chains.var() / chains.var(axis=1).mean()
                ),
                "The ratio is upside down. It should grow when the chains disagree.": (
                    lambda chains: 1 / spread_ratio(chains)
                ),
                "You took the spread across chains at each step. Check the axis.": lambda chains: (
                    spread_ratio(chains.T)
                ),
            },
            rtol=2e-3,  # room for dividing by n - 1
        ),
        hints=[
            "Without an `axis`, `np.std` uses every entry of the array.",
            "You need one standard deviation for each row, which `axis=1` gives.",
        ],
    ),
    Exercise(
        id="4.4",
        needs="paper",
        answer=Open(
            [
                "R-hat checks the sampler. Chains can agree perfectly on the posterior of a model "
                "that does not suit the data.",
                "The model has one slope for all cities. The HDI is our uncertainty about that "
                "number. How cities vary around the line is described by sigma.",
                "The likelihood assumes a line with normal noise of one size. A flat prior is an "
                "assumption too: it gives absurd values as much weight as sensible ones.",
            ]
        ),
        hints=[
            "For each number, ask what it describes: the sampler, a parameter, or the cities.",
            "List everything that we had to write down before PyMC could start.",
        ],
    ),
    Exercise(
        id="4.5",
        needs="notebook",
        answer=Posterior(
            lambda: exact_cars("distance ~ speed"),
            mistakes={
                "This predicts speed from distance. Which column is observed?": lambda: exact_cars(
                    "speed ~ distance"
                ),
                "Your line is forced through zero. Give it an intercept.": lambda: exact_cars(
                    "distance ~ 0 + speed"
                ),
            },
            parameters=["slope", "sigma"],
        ),
        hints=[
            "PyMC wants arrays, so use `.to_numpy()` on each column. Centre the predictor.",
            "The chapter's `sample_line` takes any `x` and `y`. Then count the draws whose slope "
            "is 3 or less.",
        ],
    ),
    Exercise(
        id="4.6",
        needs="page",
        opens_with=["murder_rates"],
        answer=Number(
            lambda: mean_slope(0.5),
            mistakes={
                "That is the flat-prior answer. Is the log of your prior part of the sum?": (
                    lambda: murder_slope().mean()
                ),
                "The 0.5 is a standard deviation. You have put its square in its place.": (
                    lambda: mean_slope(0.25)
                ),
                "The 0.5 is a standard deviation already. Do not take its root.": lambda: (
                    mean_slope(0.5**0.5)
                ),
            },
            within=0.06,
        ),
        hints=[
            "Up to a constant, a normal log density is `-((value - mean) / sd) ** 2 / 2 - "
            "np.log(sd)`. You need one for each city, and one for the slope.",
            "Centre `x`, so that you can take steps about as large as each posterior SD. Drop the "
            "warm-up.",
        ],
    ),
]
