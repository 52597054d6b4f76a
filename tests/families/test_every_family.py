"""What each family says about itself must fit together."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.tools.numdiff import approx_fprime, approx_hess

from glmlib import GLM, GLMError
from glmlib.likelihood import Likelihood
from tests.cases import EVERY_FAMILY, model_of, simulated

EVERY_LINK = [(family, None) for family in EVERY_FAMILY]
EVERY_LINK += [("bernoulli", "probit"), ("ordinal", "logit")]
WITH_AN_ORDER = [family for family in EVERY_FAMILY if family != "categorical"]


@pytest.mark.parametrize("family, link", EVERY_LINK)
def test_derivatives_are_those_of_the_log_likelihood(family, link):
    fit = model_of(family, link=link, frequencies="size").max_likelihood()
    likelihood, peak = Likelihood(fit.spec), fit.maximum.point
    aside = peak + np.random.default_rng(0).normal(0, 0.2, len(peak))
    gradient, _ = likelihood.derivatives(aside)
    assert_allclose(gradient, approx_fprime(aside, likelihood.height, centered=True), 1e-4, 1e-4)
    assert_allclose(
        likelihood.derivatives(peak)[1], approx_hess(peak, likelihood.height), 1e-3, 0.01
    )


@pytest.mark.parametrize("family", WITH_AN_ORDER)
def test_likelihood_mean_and_draws_agree_with_the_distribution(family):
    fit = model_of(family).max_likelihood()
    kind, rows, y, (beta, params) = fit.spec.family, fit.spec.rows, fit.spec.y, fit.values
    eta = kind.linear_predictor(rows, beta)
    each = kind.distribution(eta, params, rows)
    step = 1e-7 if kind.continuous else 1
    found = np.exp(kind.loglik(y, eta, params, rows))
    assert_allclose(found, (each.cdf(y) - each.cdf(y - step)) / step, 1e-3)

    draws = kind.draw(np.tile(eta, (400, 1)), params, rows, np.random.default_rng(0))
    mean = fit.predict().to_numpy()
    expected = mean @ np.arange(3) if mean.ndim == 2 else mean * rows.trials
    assert abs(stats.ttest_1samp((draws - expected).ravel(), 0).statistic) < 4


def test_a_lognormal_likelihood_is_of_y_itself():
    data = simulated("lognormal")
    of_y, of_logs = model_of("lognormal", data), GLM("log(y) ~ x + group", data)
    wanted = of_logs.max_likelihood().loglik - np.log(data["y"]).sum()
    assert_allclose(of_y.max_likelihood().loglik, wanted)
    found, logs = (m.least_squares().predict(data, "prediction") for m in (of_y, of_logs))
    assert_allclose(found[["low", "high"]], np.exp(logs[["low", "high"]]))


@pytest.mark.parametrize(
    "family, value, message",
    [("gamma", 0, "above 0"), ("lognormal", -99, "above 0"), ("beta", 1, "strictly between")],
)
def test_an_outcome_out_of_range_is_named(family, value, message):
    data = simulated(family)
    data.loc[3, "y"] = value
    with pytest.raises(GLMError, match=message):
        model_of(family, data)


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_a_predictor_may_have_the_name_of_a_parameter(family):
    plain = model_of(family)
    for parameter in plain.spec.parameters:
        data = simulated(family).rename(columns={"x": parameter.name})
        model = model_of(family, data, f"y ~ {parameter.name} + group")
        assert list(model.priors.values()) == list(plain.priors.values())
        assert f"b_{parameter.name}" in model.priors


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_a_remedy_is_never_a_special_case_of_the_family_that_failed(family):
    spec = model_of(family).spec
    simpler = {parameter.limit.family for parameter in spec.parameters if parameter.limit}
    for fault, names in spec.family.remedies.items():
        assert set(names) <= set(EVERY_FAMILY) - simpler - {family}, fault


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_a_copied_or_pickled_model_is_the_same_model(family):
    model = model_of(family)
    wanted = model.pymc_source(), model.mu_draws(model.prior(1, draws=20))
    for twin in (copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        assert twin.pymc_source() == wanted[0]
        assert_allclose(twin.mu_draws(twin.prior(1, draws=20)), wanted[1])
