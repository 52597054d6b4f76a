"""Mistakes that learners make, written as they would write them, get feedback that names them."""

import numpy as np
import pytest
from scipy import special, stats

from glmlib import datasets
from glmlib.exercises import EXERCISES


def feedback(exercise_id, answer):
    verdict = EXERCISES[exercise_id].judge(answer)
    assert not verdict
    return verdict.message


def line(beta, x):
    return beta[0] + beta[1] * x


@pytest.mark.parametrize(
    ("exercise_id", "function", "named"),
    [
        ("2.3", lambda b, x, y: np.var(line(b, x)) / np.var(y), "variance of the predictions"),
        ("2.3", lambda b, x, y: 1 - np.var(y - line(b, x)) / np.var(y), "too high or too low"),
        ("2.3", lambda b, x, y: np.var(y - line(b, x)) / np.var(y), "ratio of variances"),
        (
            "2.3",
            lambda b, x, y: sum((line(b, x) - y.mean()) ** 2) / sum((y - y.mean()) ** 2),
            "distances from the mean",
        ),
        ("3.4", lambda b, x, y: -sum(stats.poisson.logpmf(np.exp(line(b, x)), y)), "comes first"),
        ("3.4", lambda b, x, y: sum(stats.poisson.logpmf(np.exp(line(b, x)), y)), "wrong order"),
        ("3.4", lambda b, x, y: sum(np.exp(line(b, x)) - y * line(b, x)), "log y!"),
    ],
)
def test_a_mistaken_function(exercise_id, function, named):
    assert named in feedback(exercise_id, function)


@pytest.mark.parametrize("exercise_id", ["2.3", "3.4"])
def test_an_unknown_mistake_is_not_blamed_on_the_notebook(exercise_id):
    message = feedback(exercise_id, lambda beta, x, y: 0.3)
    assert "small case" in message and "notebook" not in message and "variable" not in message


def test_a_car_that_stops_at_the_wall_counted_as_a_hit():
    cars, grid = datasets.cars(), np.arange(5, 25, 0.1)
    mu = special.expit(0.5 * (cars["speed"].to_numpy() - grid[:, None]))
    likelihood = np.where(cars["distance"] >= 50, mu, 1 - mu).prod(axis=1)
    assert "`>=`" in feedback("1.6", grid[likelihood.argmax()])


def test_a_sigma_that_is_fixed_at_its_priors_scale():
    rng, n = np.random.default_rng(1), 10_000
    mu = rng.normal(40, 10, n) + rng.normal(3, 1, n) * (5 - datasets.cars()["speed"].mean())
    assert "a sigma of 40" in feedback("5.4", np.mean(rng.normal(mu, 40) < 0))
