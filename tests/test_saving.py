"""A saved fit or posterior comes back as it was, or is refused plainly."""

import json
import os
import stat
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal, assert_series_equal

from glmlib import (
    GLM,
    GLMError,
    GLMWarning,
    compare,
    datasets,
    lr_test,
    priors,
    saving,
    summarize,
    with_log_likelihood,
)
from glmlib.saving import load, save
from tests.cases import EVERY_FAMILY, model_of, simulated

STORED = Path(__file__).with_name("stored")
COEFFICIENTS_IN_R = [0.579412, 1.287367, 0.269655]  # of stored_model(), by ordinal::clm
LEVELS = {
    "text": ["z/é", "日本", "NA"],
    "numbers": [3, 1, 2],
    "fractions": [0.1, 0.2, 1 / 3],
    "mixed": [1, "b", 2.5],
    "intervals": pd.IntervalIndex.from_breaks([-np.inf, 0, 1, np.inf]),
    "dates": pd.to_datetime(["2020-01-01", "2020-01-02", "2021-05-05"]),
}


def stored_model():
    formula = "satisfaction ~ influence + contact"
    chosen = {"contact[T.High]": priors.Normal(0, 1)}
    return GLM(formula, datasets.housing(), "ordinal", "logit", chosen, frequencies="count")


def reopened(result, path):
    save(result, path)
    with warnings.catch_warnings(action="error"):
        return load(path)


def assert_same_fit(again, fit):
    assert repr(again) == repr(fit) and repr(again.model) == repr(fit.model)
    assert again.model.signature == fit.model.signature
    assert again.model.levels == fit.model.levels
    assert_frame_equal(again.table, fit.table, check_exact=True)
    assert_frame_equal(again.predict(interval="confidence"), fit.predict(interval="confidence"))
    assert_series_equal(again.simulate(seed=1), fit.simulate(seed=1))


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_a_fit_of_every_family(family, tmp_path):
    model = model_of(family)
    fit = model.max_likelihood()
    again = reopened(fit, tmp_path / "fit.json")
    assert_same_fit(again, fit)
    assert_frame_equal(model.effects(again, "group"), again.model.effects(fit, "group"))


def test_frequencies_missing_values_transforms_and_priors(tmp_path):
    data = simulated("gaussian").assign(count=np.arange(150) % 3, private="not for the file")
    data["is b"] = (data["group"] == "b").astype("boolean")
    data.loc[[1, 5], "x"], data.loc[7, "is b"] = np.nan, None
    right_side, options = "bs(x, df=4) + `is b`", {"frequencies": "count", "priors": "flat"}
    with pytest.warns(GLMWarning, match="Dropped 3"):
        fit = GLM(f"exp(y) ~ {right_side} + C(size, Sum)", data, **options).least_squares()
        smaller = GLM(f"exp(y) ~ {right_side}", data, **options).least_squares()
    again = reopened(fit, tmp_path / "fit.json")
    assert_same_fit(again, fit)
    assert_frame_equal(again.anova(), fit.anova())
    assert_frame_equal(again.profile(), fit.profile())
    assert_series_equal(again.predict(data.iloc[[2, 4]]), fit.predict(data.iloc[[2, 4]]))
    assert (again.params, again.r_squared) == (fit.params, fit.r_squared)
    assert lr_test(smaller, again).p == lr_test(smaller, fit).p
    assert "not for the file" not in (tmp_path / "fit.json").read_text()


def with_levels(levels):
    data = simulated("categorical")
    y = pd.Categorical.from_codes(data["y"], levels, ordered=True)
    return data.assign(y=y, group=pd.Categorical.from_codes(data["size"] % 3, levels))


@pytest.mark.parametrize("kind", LEVELS)
def test_awkward_levels_of_a_fit(kind, tmp_path):
    data = with_levels(LEVELS[kind])
    fit = model_of("categorical", data).max_likelihood()
    again = reopened(fit, tmp_path / "fit.json")
    assert_same_fit(again, fit)
    assert_frame_equal(again.predict(data.head()), fit.predict(data.head()))


@pytest.mark.parametrize("family", ["poisson", "bernoulli", "ordinal"])
def test_a_fit_to_a_new_outcome_does_not_give_the_original_away(family, tmp_path):
    model = model_of(family, simulated(family).assign(count=2), frequencies="count")
    fit = model.with_outcome(model.max_likelihood().simulate(seed=1)).max_likelihood()
    save(fit, tmp_path / "fit.json")
    again = load(tmp_path / "fit.json")
    assert_frame_equal(again.table, fit.table, rtol=1e-6)
    assert list(again.spec.design.outcome) == list(fit.model.y)


def test_a_new_outcome_that_has_no_column_is_refused(tmp_path):
    model = GLM("log(y) ~ x", simulated("gamma"))
    with pytest.raises(GLMError, match="original outcome"):
        save(model.with_outcome(np.sin(range(150))).max_likelihood(), tmp_path / "fit.json")
    assert not list(tmp_path.iterdir())


def like_a_posterior(model):
    """Draws that are laid out as a posterior's, without the wait for a sampler."""
    post = model.prior(seed=1, draws=20)
    post["posterior"] = post["prior"].copy()
    del post["prior"]
    return post


def assert_survives(model, folder):
    post = like_a_posterior(model)
    post.to_netcdf(folder / "plain.nc")
    for again in load(folder / "plain.nc"), reopened(post, folder / "post.nc"):
        assert again.identical(post)
        with np.errstate(all="ignore"):  # a prior reaches far
            assert_array_equal(model.mu_draws(again), model.mu_draws(post))
            assert with_log_likelihood(again).identical(with_log_likelihood(post))


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_a_posterior_of_every_family(family, tmp_path):
    assert_survives(model_of(family), tmp_path)


@pytest.mark.parametrize("family", ["categorical", "ordinal"])
@pytest.mark.parametrize("kind", LEVELS)
def test_awkward_levels_of_a_posterior(kind, family, tmp_path):
    assert_survives(model_of(family, with_levels(LEVELS[kind])), tmp_path)


@pytest.mark.parametrize("name", ["row", "term", "chain", "km/h", " größe %", "a.b", "posterior"])
def test_awkward_names_of_a_posterior(name, tmp_path):
    data = simulated("gaussian").rename(columns={"x": name})
    assert_survives(GLM(f"y ~ `{name}`", data), tmp_path)


def test_a_posterior_without_coefficients(tmp_path):
    assert_survives(model_of("ordinal", formula="y ~ 1"), tmp_path)


@pytest.mark.filterwarnings("ignore:Dropped")
@pytest.mark.parametrize("family", ["gaussian", "ordinal", "categorical"])
def test_no_label_and_nothing_unused_is_stored(family, tmp_path):
    data = simulated(family).assign(secret_column="secret value")
    data["group"] = pd.Categorical(data["group"], ["a", "b", "c", "secret 1", "secret 2"])
    data.loc[3, ["x", "group"]] = np.nan, "secret 1"  # a level of a dropped row alone
    if family != "gaussian":
        data["y"] = pd.Categorical(data["y"], ordered=True).add_categories("secret 3")
    data.index = pd.Index([f"secret person {i}" for i in range(150)], name="secret name")
    data.attrs["note"] = "secret note"
    model = model_of(family, data)
    fit = model.max_likelihood()
    again = reopened(fit, tmp_path / "fit.json")
    save(with_log_likelihood(like_a_posterior(model)), tmp_path / "post.nc")
    for name in ["fit.json", "post.nc"]:
        stored = (tmp_path / name).read_bytes()
        assert b"group" in stored and b"secret" not in stored
    assert again.predict().index.tolist() == [0, 1, 2, *range(4, 150)]
    assert_array_equal(again.predict(), fit.predict())
    assert again.predict(data.head(2)).index.equals(data.index[:2])


@pytest.mark.filterwarnings("error")
def test_a_fit_of_format_1_keeps_its_labels_and_its_new_outcome():
    fit = load(STORED / "fit-1-labelled.json")
    assert_allclose(fit.coef, [2.2, 0.6])
    labels = fit.predict().index
    assert labels.names == ["site", "plot"] and list(labels[1:3]) == [("north", 2), ("south", 1)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["fit-1.json", "fit-2.json"])
def test_the_stored_fit_opens(name):
    fit = load(STORED / name)
    assert_allclose(fit.coef, COEFFICIENTS_IN_R, atol=1e-5)
    assert fit.model.levels == ["Low", "Medium", "High"] and fit.n == 1681
    assert fit.model.priors["contact[T.High]"] == priors.Normal(0, 1)
    assert fit.model.signature == stored_model().signature


def test_the_stored_posterior_opens():
    post, model = load(STORED / "posterior-1.nc"), stored_model()
    assert_allclose(summarize(post)["mean"].iloc[:3], COEFFICIENTS_IN_R, atol=0.04)
    fit = model.max_likelihood()
    assert_allclose(model.mu_draws(post).mean(axis=0), fit.predict(), atol=0.01)
    effects = [model.effects(result, "influence")["estimate"] for result in (post, fit)]
    assert_allclose(*effects, atol=0.01)
    assert_allclose(compare(post)["elpd"], -fit.aic / 2, atol=1.5)


@pytest.fixture(params=["fit-1.json", "posterior-1.nc"])
def copy(request, tmp_path):
    path = tmp_path / request.param
    path.write_bytes((STORED / request.param).read_bytes())
    return path


@pytest.mark.parametrize("part", [0, 0.01, 0.5, 0.99])
def test_a_file_that_was_cut_short(copy, part):
    whole = copy.read_bytes()
    copy.write_bytes(whole[: int(part * len(whole))])
    with pytest.raises(GLMError, match="damaged"):
        load(copy)


def test_one_changed_number(copy):
    whole = copy.read_bytes()
    if copy.suffix == ".json":
        number, other = b"[21.0, 21.0", b"[21.0, 22.0"
    else:
        number, other = load(copy)["posterior"]["contact[T.High]"].values[0, 9].tobytes(), bytes(8)
    assert number in whole
    copy.write_bytes(whole.replace(number, other))
    with pytest.raises(GLMError, match="damaged"):
        load(copy)


def test_xarray_opens_a_saved_posterior():
    path = STORED / "posterior-1.nc"
    assert xr.load_datatree(path).identical(load(path))


def test_a_changed_label_of_a_posterior(tmp_path):
    whole = (STORED / "posterior-1.nc").read_bytes()
    (tmp_path / "post.nc").write_bytes(whole.replace(b"Low|Medium", b"Lot|Medium"))
    with pytest.raises(GLMError, match="damaged"):
        load(tmp_path / "post.nc")


def test_a_later_format(copy):
    if copy.suffix == ".json":
        copy.write_text('{"glmlib_format": 99, "laid out": "differently"}')
    else:
        xr.DataTree(xr.Dataset(attrs={"glmlib_format": 99})).to_netcdf(copy)
    with pytest.raises(GLMError, match="has format 99.*Update glmlib"):
        load(copy)


def test_a_file_of_another_program(copy):
    if copy.suffix == ".json":
        copy.write_text("[1, 2]")
    else:
        xr.DataTree().to_netcdf(copy)
    with pytest.raises(GLMError, match="not saved by glmlib"):
        load(copy)


def test_a_failed_write_leaves_the_good_file(copy, monkeypatch):
    def fill_the_disk(result, path):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    result, before = load(copy), copy.read_bytes()
    monkeypatch.setattr(saving.fits, "write", fill_the_disk)
    monkeypatch.setattr(saving.posteriors, "write", fill_the_disk)
    with pytest.raises(GLMError, match="No space left"):
        save(result, copy)
    assert copy.read_bytes() == before and list(copy.parent.iterdir()) == [copy]


def test_saving_over_the_file_that_was_opened(copy):
    first = load(copy)
    assert repr(reopened(first, copy)) == repr(first)


@pytest.mark.parametrize(
    "content", [b"", b'{"fit": "notes"}', b"[1]", b"\x89HDF\xff", "other kind"]
)
def test_another_file_is_not_replaced(copy, content):
    result = load(copy)
    if content == "other kind":
        other = "posterior-1.nc" if copy.suffix == ".json" else "fit-1.json"
        content = (STORED / other).read_bytes()
    copy.write_bytes(content)
    with pytest.raises(GLMError, match="left as it is"):
        save(result, copy)
    assert copy.read_bytes() == content


def test_a_read_only_file_is_not_replaced(copy):
    copy.chmod(0o444)
    before = copy.stat().st_ino
    with pytest.raises(GLMError, match="read-only"):
        save(load(copy), copy)
    assert copy.stat().st_ino == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_permissions_and_gets_a_new_date(copy, mode):
    group = 1 if os.geteuid() == 0 else max([os.getegid(), *os.getgroups()])
    os.chown(copy, -1, group)
    copy.chmod(mode)
    os.utime(copy, (0, 0))
    save(load(copy), copy)
    after = copy.stat()
    assert (stat.S_IMODE(after.st_mode), after.st_gid) == (mode, group) and after.st_mtime > 0


def test_other_line_ends_and_indents_do_no_harm(tmp_path):
    text = json.dumps(json.loads((STORED / "fit-1.json").read_text()), indent=2)
    (tmp_path / "fit.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert load(tmp_path / "fit.json").n == 1681


def test_estimates_of_another_version_get_a_warning(tmp_path):
    fit = model_of("poisson").max_likelihood()
    fit.values = (fit.values[0] + 0.01, fit.values[1])
    save(fit, tmp_path / "fit.json")
    with pytest.warns(GLMWarning, match="estimates differ"):
        load(tmp_path / "fit.json")


def test_plain_errors(tmp_path):
    fit = model_of("gaussian").least_squares()
    for attempt, message in [
        (lambda: save(fit.table, tmp_path / "a.json"), "takes a fit or a posterior"),
        (lambda: save(tmp_path / "a.json", fit), "then the file's name"),
        (lambda: save(fit, tmp_path / "data.csv"), "ends in .json"),
        (lambda: save(fit, tmp_path / "no" / "a.json"), "folder that exists"),
        (lambda: load(tmp_path / "a.json"), "There is no file"),
        (lambda: load(tmp_path / "data.csv"), "use read_table"),
    ]:
        with pytest.raises(GLMError, match=message):
            attempt()
    assert not list(tmp_path.iterdir())
