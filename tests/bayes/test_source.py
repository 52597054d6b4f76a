"""The text of pymc_source() stands alone, and is the model that is sampled."""

import ast
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from glmlib import GLM, datasets, priors
from glmlib.bayes.sampler import log_density
from tests.cases import EVERY_FAMILY, model_of, simulated

MIXED = {"x": priors.StudentT(3, 1, 2), "sigma": priors.Flat()}
CASES = {family: lambda family=family: model_of(family) for family in EVERY_FAMILY} | {
    "probit": lambda: model_of("bernoulli", link="probit"),
    "ordered logit": lambda: model_of("ordinal", link="logit"),
    "mixed priors": lambda: model_of("gaussian", priors=MIXED | {"Intercept": priors.Normal(1, 2)}),
    "repeated rows": lambda: model_of("bernoulli", formula="y ~ group + size"),
    "weights": lambda: model_of("gaussian", frequencies="size"),
    "ordinal weights": lambda: model_of("ordinal", frequencies="size"),
    "no intercept": lambda: model_of("gaussian", formula="y ~ 0 + group"),
    "thresholds alone": lambda: model_of("ordinal", formula="y ~ 1"),
    "intercepts alone": lambda: model_of("categorical", formula="y ~ 1"),
}


@pytest.mark.parametrize("case", CASES)
def test_same_log_density_as_the_sampled_model(case):
    model, names = CASES[case](), {}
    exec(model.pymc_source(), names)
    logp = names["model"].compile_logp(mode="FAST_COMPILE")
    density = log_density(model.blueprint)
    sampled = density.along(np.zeros(density.size), np.eye(density.size))
    for z in np.random.default_rng(0).normal(0, 0.3, size=(3, density.size)):
        flat, point = iter(z), {}
        for variable in names["model"].free_RVs:
            shape = variable.type.shape
            values = np.fromiter(flat, float, int(np.prod(shape))).reshape(shape)
            point[names["model"].rvs_to_values[variable].name] = values
        assert_allclose(sampled(z)[0], logp(point), 1e-10)


def test_it_runs_and_samples_without_glmlib(tmp_path):
    source = GLM("murder_rate ~ low_income", datasets.murder_rates(), priors="flat").pymc_source()
    ending = "\npost = pm.sample(model=model, chains=4, quiet=True)\n"
    ending += "print(float(post.posterior['Intercept'].mean()))"
    script = tmp_path / "model.py"
    script.write_text("import sys; sys.modules['glmlib'] = None\n" + source + ending)
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, cwd=tmp_path)
    assert float(done.stdout) == pytest.approx(-29.90, abs=1.0), done.stderr  # the SD is 8.5


def test_names_and_levels_stay_text():
    name, level = 'x"); print("hi', "b\nprint('hi')  # <b>"
    data = simulated("gaussian").rename(columns={"x": name, "y": "y\nimport os"})
    model = GLM(f"`y\nimport os` ~ `{name}` + group", data.replace({"group": {"b": level}}))
    plain = model_of("gaussian").pymc_source()
    assert ast.dump(ast.parse(model.pymc_source())) == ast.dump(ast.parse(plain))
    assert "<b>" not in model.max_likelihood().table._repr_html_()


@pytest.mark.parametrize(
    "prior",
    [
        priors.Normal(1, 2),
        priors.StudentT(3, 1, 2),
        priors.HalfNormal(2),
        priors.HalfStudentT(3, 2),
        priors.Gamma(2, 0.5),
        priors.LogNormal(1, 2),
        priors.Beta(2, 3),
    ],
    ids=repr,
)
def test_each_prior_is_the_same_in_scipy_and_pymc(prior):
    import pymc as pm

    at = np.array([0.3, 0.8, 4.0])
    theirs = pm.logp(getattr(pm, type(prior).__name__).dist(**vars(prior)), at)
    assert_allclose(prior.scipy().logpdf(at), theirs.eval(mode="FAST_COMPILE"), 1e-6)
    assert_allclose(prior.scipy().cdf(prior.scipy().ppf([0.2, 0.9])), [0.2, 0.9], 1e-6)
