"""An exercise that asks for a posterior wants the right priors, and draws that can be trusted."""

import pytest

from glmlib import GLM, datasets, priors
from glmlib.exercises import EXERCISES
from glmlib.exercises.checker.kit import Posterior

KEYS = {name: e.answer for name, e in EXERCISES.items() if isinstance(e.answer, Posterior)}


def with_few_draws(post):
    return post.isel(draw=slice(50))


def with_one_chain(post):
    return post.isel(chain=[0])


def with_a_divergence(post):
    post["sample_stats"]["diverging"][0, 0] = True
    return post


def with_drifting_chains(post):
    post["posterior"]["sigma"].to_numpy().sort(axis=1)
    return post


def without_statistics(post):
    return post.drop_nodes("sample_stats")


@pytest.mark.parametrize("name", KEYS)
@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (with_few_draws, "the ESS is"),
        (with_one_chain, "several chains"),
        (with_a_divergence, "diverged"),
        (with_drifting_chains, "R-hat is"),
        (without_statistics, "NUTS"),
    ],
)
def test_the_right_model_fails_if_its_draws_fail_a_check(name, spoil, named):
    right, _ = KEYS[name].examples()[0]
    assert KEYS[name].judge(right)
    verdict = KEYS[name].judge(spoil(right.copy(deep=True)))
    assert not verdict and named in verdict.message


def judge_iq(chosen):
    drug = datasets.iq().query("group == 'Smart Drug'")
    return KEYS["9.3"].judge(GLM("score ~ 1", drug, priors=chosen).posterior(seed=2))


def test_a_wrong_prior_for_sigma_is_named():
    intercept = {"Intercept": priors.Normal(100, 5)}
    assert judge_iq(intercept | {"sigma": priors.HalfNormal(30)})
    verdict = judge_iq(intercept | {"sigma": priors.HalfNormal(5)})
    assert not verdict and "prior for 'sigma'" in verdict.message


def test_priors_that_were_never_passed_are_called_missing():
    assert "missing" in judge_iq(None).message


def test_a_prior_whose_sd_is_half_the_range():
    chosen = {"air_flow": priors.Normal(0.6, (0.8 - 0.4) / 2)}
    post = GLM("stack_loss ~ air_flow", datasets.stackloss(), priors=chosen).posterior(2)
    assert "too wide" in KEYS["5.5"].judge(post).message
