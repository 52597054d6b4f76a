"""Posteriors with groups, or with a formula for a parameter."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from glmlib import GLM, GLMError, compare, datasets, draws_table, load, priors, save, summarize
from glmlib.bayes.sampler import log_density
from tests.cases import EVERY_FAMILY
from tests.groups.cases import model_of, study

SLEEP = datasets.sleepstudy()
GROWTH = "Reaction ~ Days + (Days | Subject)"


@pytest.mark.parametrize(
    "family, formula",
    [(family, "y ~ time + (time | subject)") for family in EVERY_FAMILY]
    + [
        ("categorical", "y ~ 1 + (1 | subject)"),
        ("poisson", "y ~ time + (time || subject) + (1 | time)"),
        ("zero_inflated_poisson", ["y ~ time + (1 | subject)", "zero_share ~ arm"]),
        ("student_t", ["y ~ time", "sigma ~ arm * time", "nu ~ arm"]),
    ],
    ids=str,
)
def test_the_program_has_the_likelihood_that_all_else_uses(family, formula):
    """PyMC's density of y at a draw, against ours from that draw's tree. No sampler is compiled."""
    from glmlib.bayes import draws, extras
    from glmlib.bayes.pointwise import with_log_likelihood
    from glmlib.parameters import values_from

    model, names = model_of(family, study(family, subjects=6, rows=6), formula), {}
    exec(model.pymc_source(), names)
    program, rng = names["model"], np.random.default_rng(0)
    point = {
        value.name: rng.normal(0, 0.2, tuple(variable.shape.eval(mode="FAST_COMPILE")))
        for variable, value in program.rvs_to_values.items()
        if variable in program.free_RVs
    }
    of_y = program.observed_RVs + program.potentials
    theirs = program.compile_logp(of_y, mode="FAST_COMPILE")(point)

    free = np.concatenate([np.ravel(point[value.name]) for value in program.value_vars])
    values = values_from(extras.sampled_parameters(model.blueprint), free[None, None])
    roots = extras.roots_from_sampler(model.blueprint, values)
    tree = with_log_likelihood(draws.as_tree(model.blueprint, values, roots, "posterior"))
    assert_allclose(tree["log_likelihood"]["y"].sum(), theirs, 1e-6)
    assert model.mu_draws(tree, {"time": [25], "arm": ["a"]}).shape[:2] == (1, 1)
    assert model.posterior_predictive(model.prior(seed=1, draws=3), seed=1).shape == (3, 36)


def test_the_sampler_has_the_programs_density():
    model, names = GLM(GROWTH, SLEEP), {}
    exec(model.pymc_source(), names)
    program, density = names["model"], log_density(model.blueprint)
    z = np.random.default_rng(0).normal(0, 0.3, density.size)
    parts = np.split(z, np.cumsum([1, 1, 1, 3]))
    shapes = [(), (1,), (), (3,), (18, 2)]
    point = {
        v.name: p.reshape(s) for v, p, s in zip(program.value_vars, parts, shapes, strict=True)
    }
    sampled, _ = density.along(np.zeros(density.size), np.eye(density.size, 6))(z)
    assert_allclose(sampled, program.compile_logp(mode="FAST_COMPILE")(point), 1e-10)


@pytest.mark.filterwarnings("ignore:The Pareto k")
def test_a_growth_curve_from_the_posterior_to_the_file(tmp_path):
    model = GLM(GROWTH, SLEEP)
    post = model.posterior(seed=1)
    summary = summarize(post)
    # lme4 gives 251.4 and 10.47, with SEs of 6.8 and 1.55, and SDs of 24.7 and 5.9.
    assert_allclose(summary.loc[["Intercept", "Days"], "mean"], [251.4, 10.47], 0.04)
    assert 1.5 < summary.loc["Days", "sd"] < 2
    for name, reml in {"sd_Subject[Intercept]": 24.7, "sd_Subject[Days]": 5.9}.items():
        assert summary.loc[name, "hdi_low"] < reml < summary.loc[name, "hdi_high"]

    own = post["random_effects"]["Subject"].sel(Subject_group="308").to_numpy().reshape(-1, 2)
    by_hand = (draws_table(post)[["Intercept", "Days"]] + own) @ [1, 9]
    assert_allclose(model.mu_draws(post, {"Days": [9], "Subject": [308]})[:, 0], by_hand)
    new = model.posterior_predictive(post, {"Days": [9, 9, 9], "Subject": [1, 1, 2]}, seed=1)
    same, other = np.corrcoef(new.T)[0, 1:]
    assert same > 0.75 and other < 0.2

    save(post, tmp_path / "post.nc")
    again = load(tmp_path / "post.nc")
    assert_allclose(model.effects(again, "Days"), model.effects(post, "Days"))
    assert_allclose(compare(again)["elpd"], compare(post)["elpd"])
    with pytest.raises(GLMError, match="not this model's"):
        GLM("Reaction ~ Days", SLEEP).means(post, "Days")


def test_a_posterior_does_not_depend_on_where_time_is_zero():
    found = []
    for data, day_9 in (SLEEP, 9), (SLEEP.assign(Days=24 * SLEEP["Days"] - 1000), -784):
        model = GLM(GROWTH, data)
        found.append(model.means(model.posterior(seed=2), "Days", at={"Days": day_9}).iloc[0])
    # Each run has an ESS over 400, so two differ by 0.07 SDs at most, on average.
    assert_allclose(
        found[0][["estimate", "se"]], found[1][["estimate", "se"]], atol=0.3 * found[0]["se"]
    )


@pytest.mark.filterwarnings("error::glmlib.GLMWarning")
def test_groups_that_are_measured_precisely_do_not_slow_the_sampler():
    precise = SLEEP.assign(Reaction=GLM(GROWTH, SLEEP).max_likelihood().predict())
    precise["Reaction"] += np.random.default_rng(0).normal(0, 8, 180)
    assert summarize(GLM(GROWTH, precise).posterior(seed=1)).loc["Days", "ess"] > 600


@pytest.mark.filterwarnings("ignore:Do not trust")  # one divergence is no failure here
def test_no_chain_gets_lost_among_large_counts_in_nested_groups():
    rng, nest = np.random.default_rng(0), np.repeat(np.arange(60), 3)
    eta = 2 + rng.normal(0, 0.5, 30)[nest // 2] + rng.normal(0, 0.9, 60)[nest]
    data = {"y": rng.poisson(np.exp(eta)), "site": nest // 2, "nest": nest}
    summary = summarize(GLM("y ~ 1 + (1 | site/nest)", data, "poisson").posterior(seed=0))
    assert summary["r_hat"].max() < 1.03 and summary["ess"].min() > 200
    assert abs(summary.loc["Intercept", "mean"] - eta.mean()) < summary.loc["Intercept", "sd"]


def test_the_prior_of_the_random_effects():
    chosen = {"sd_Subject": priors.HalfNormal(30)}
    model = GLM(GROWTH, SLEEP.assign(Days=stats.zscore(SLEEP["Days"])), priors=chosen)
    draws = draws_table(model.prior(seed=1, draws=2000))
    assert stats.kstest(draws["sd_Subject[Days]"], stats.halfnorm(0, 30).cdf).pvalue > 0.001
    assert (
        stats.kstest(draws["corr_Subject[Intercept, Days]"], stats.uniform(-1, 2).cdf).pvalue
        > 0.001
    )
