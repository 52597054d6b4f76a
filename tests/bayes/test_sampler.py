"""The kept model, the warnings, and sampling from a script."""

import os
import signal
import subprocess
import sys
import textwrap
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from glmlib import GLM, GLMWarning, draws_table, summarize
from glmlib.bayes import nuts
from glmlib.bayes.summary import warn_if_unreliable
from glmlib.priors import Normal
from tests.cases import model_of, simulated

SCRIPT = """
from glmlib import GLM, datasets, progress, summarize
model = GLM("murder_rate ~ low_income", datasets.murder_rates())
"""


def start(tmp_path, code):
    (tmp_path / "script.py").write_text(code)
    env = {name: value for name, value in os.environ.items() if name != "GLMLIB_PROGRESS"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "script.py"], cwd=tmp_path, env=env, **pipes)


def test_interleaved_fits_share_code_but_no_data_and_no_priors():
    first = model_of("gaussian")
    other = simulated("gaussian", seed=1, n=90).assign(y=lambda d: 50 - 7 * d["y"])
    models = [
        first,
        model_of("gaussian", other),
        model_of("gaussian", priors={"x": Normal(9, 0.001)}),
    ]
    once = [draws_table(first.posterior(3))]
    compiled = nuts.compile_once.cache_info().misses
    once += [draws_table(model.posterior(3)) for model in models[1:]]
    assert nuts.compile_once.cache_info().misses == compiled

    for model, draws in zip(models[:2], once, strict=False):
        fit = model.least_squares()
        assert abs(draws["x"].mean() - fit.coef["x"]) < 0.15 * fit.se["x"]
    assert_allclose(once[2]["x"].mean(), 9, atol=0.001)
    for i in (1, 0, 2, 0):
        assert_array_equal(draws_table(models[i].posterior(3)), once[i])
    assert not np.array_equal(draws_table(first.posterior(4)), once[0])


@pytest.mark.parametrize(
    "settings, words",
    [
        ({"draws": 30}, "ESS is.*as many draws"),
        ({"target_accept": 0.01}, "diverged.*ESS.*target_accept.*draws"),
    ],
)
def test_trouble_gives_one_plain_warning(settings, words):
    with pytest.warns(GLMWarning, match=words) as caught:
        model_of("gaussian").posterior(1, **settings)
    assert len(caught) == 1 and caught[0].filename == __file__


@pytest.mark.parametrize(
    "settings, warm_ups", [({"target_accept": 0.99}, [250, 1000]), ({"tune": 100}, [100])]
)
def test_a_higher_target_keeps_the_careful_second_run(settings, warm_ups, monkeypatch):
    runs, sample = [], nuts.Density.sample

    def recorded(*arguments, **used):
        runs.append(used)
        return sample(*arguments, **used)

    monkeypatch.setattr(nuts.Density, "sample", recorded)
    with pytest.warns(GLMWarning, match="ESS"):
        model_of("gaussian").posterior(1, draws=30, **settings)
    assert [run["tune"] for run in runs] == warm_ups
    assert all(settings.items() <= run.items() for run in runs)


def test_chains_that_disagree_are_named():
    with warnings.catch_warnings(action="error"):
        post = model_of("gaussian").posterior(1)
    post["posterior"]["x"].values[0] += 1
    with pytest.warns(GLMWarning, match="R-hat is .* for 'x'"):
        warn_if_unreliable(post)


def test_summarize_agrees_with_arviz():
    import arviz as az

    post = model_of("categorical").posterior(1)
    theirs = az.summary(post, ci_prob=0.95, ci_kind="hdi", round_to="none")
    columns = ["mean", "sd", "hdi95_lb", "hdi95_ub", "ess_bulk", "r_hat"]
    assert_allclose(summarize(post), theirs[columns].astype(float), 1e-3)


def test_a_saved_posterior_still_works(tmp_path):
    import xarray as xr

    model = model_of("ordinal")
    post = model.posterior(1)
    with warnings.catch_warnings(action="ignore"):  # zarr's, about storing text
        post.to_zarr(tmp_path / "post.zarr")
        again = xr.open_datatree(tmp_path / "post.zarr", engine="zarr")
    assert_allclose(model.mu_draws(again), model.mu_draws(post))


def test_importing_and_maximum_likelihood_do_not_load_pymc(tmp_path):
    code = "import sys\nfrom glmlib import GLM, datasets\nfrom glmlib.exercises import EXERCISES\n"
    code += "list(EXERCISES)\nGLM('vote ~ age', datasets.anes96(), 'bernoulli').max_likelihood()\n"
    out, err = start(
        tmp_path, code + "print({'pymc', 'arviz', 'numba'} & set(sys.modules))"
    ).communicate()
    assert out.strip() == "set()", err


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_an_unguarded_script_samples_shows_progress_and_can_be_interrupted(tmp_path):
    code = "import multiprocessing, signal\nmultiprocessing.set_start_method('spawn')\n"
    code += "signal.signal(signal.SIGINT, signal.default_int_handler)\n" + SCRIPT
    code += """
print(round(summarize(model.posterior(1)).loc["low_income", "mean"]), flush=True)
progress.SILENT_FOR = 0
try:
    model.posterior(1, tune=1_000_000)
except KeyboardInterrupt:
    print("interrupted", summarize(model.posterior(1)).shape)
"""
    process = start(tmp_path, code)
    assert process.stdout.readline() == "3\n"
    assert "Sampling:" in process.stderr.read(12)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=300)[0] == "interrupted (3, 6)\n"


def test_a_very_strong_signal_is_sampled_well():
    x = np.linspace(0, 1000, 50)
    model = GLM("y ~ x", {"x": x, "y": 3 * x + np.random.default_rng(0).normal(0, 0.001, 50)})
    with warnings.catch_warnings(action="error"):
        found, fit = summarize(model.posterior(1)), model.least_squares()
    assert abs(found.loc["x", "mean"] - fit.coef["x"]) < 0.15 * fit.se["x"]


def test_a_first_run_in_threads_and_then_the_same_draws_whatever_the_cache_holds(
    tmp_path, monkeypatch
):
    def run(code, flags=""):
        monkeypatch.setenv("PYTENSOR_FLAGS", f"base_compiledir={tmp_path / 'cache'}{flags}")
        out, err = start(tmp_path, SCRIPT + textwrap.dedent(code)).communicate(timeout=600)
        assert out, err
        return out, err

    out, err = run("""
        from concurrent.futures import ThreadPoolExecutor
        from glmlib import errors

        def work(seed):
            for _ in range(20):
                GLM("vote ~ age + C(educ)", datasets.anes96(), "bernoulli").max_likelihood()
            return summarize(model.posterior(seed))["mean"].tolist()

        with ThreadPoolExecutor(4) as threads:
            together = list(threads.map(work, range(4)))
        print(together == [work(seed) for seed in range(4)])
        print(together[1])
        errors.warn("still heard")
    """)
    agree, cold = out.split("\n", 1)
    assert agree == "True" and "still heard" in err and "NumbaWarning" not in err, err

    draws = "print(summarize(model.posterior(1))['mean'].tolist())\n"
    # From the finished adapter, with nothing compiled, and then from the parts that are cached.
    loading = "from glmlib.bayes import nuts\nreal, nuts._compile = nuts._compile, None\n"
    rebuilding = "nuts._compile, nuts.THIS_FILE = real, 'edited'\nnuts.compile_once.cache_clear()\n"
    assert run(loading + draws + rebuilding + draws, ",floatX=float32")[0] == 2 * cold

    cached = list((tmp_path / "cache").rglob("*.nb[ic]"))
    assert cached
    for file in cached:
        file.write_bytes(b"")
    assert run(draws)[0] == cold


def test_a_readers_open_pymc_model_is_left_alone(monkeypatch):
    import pymc as pm

    def compile_afresh(source, layout, cached=nuts.compile_once):
        nuts._compile(source, layout)
        return cached(source, layout)

    monkeypatch.setattr(nuts, "compile_once", compile_afresh)
    with pm.Model() as theirs:
        pm.Normal("sigma")
        model_of("gaussian").posterior(1)
    assert list(theirs.named_vars) == ["sigma"]
