"""A fit's file holds the model and its data. Opening it fits again, and compares the estimates."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from glmlib import priors
from glmlib.defaults import Priors
from glmlib.design import columns
from glmlib.errors import GLMError, warn
from glmlib.frequentist.fit import Fit
from glmlib.frequentist.prediction import as_outcome
from glmlib.model import GLM
from glmlib.parameters import Level
from glmlib.saving.refusals import check_format, damaged
from glmlib.spec import Spec, describe

type Json = Any  # what the json module reads and writes, for which it has no type

FORMAT = 2  # a change to the file's layout needs a new number, and a way to read the old one
OPTIONS = {"exposure": "exposure", "trials": "trials", "frequencies": "weights"}  # and their keys
PRIORS = {
    name: kind
    for name, kind in vars(priors).items()
    if isinstance(kind, type) and issubclass(kind, priors.Prior)
}


def write(fit: Fit, path: Path) -> None:
    spec, design = fit.spec, fit.spec.design
    table = _table_of(spec)
    content = {
        "method": fit.method,
        "formula": spec.formula if len(design.formula.texts) == 1 else design.formula.texts,
        "family": spec.family.name,
        "link": spec.family.link_name,
        "options": {key: getattr(design, name) for name, key in OPTIONS.items()},
        "priors": _plain_priors(fit.model._chosen_priors),
        "terms": spec.terms,
        "coefficients": fit.values[0].tolist(),
        "loglik": float(fit.loglik),
        "rows_dropped": np.flatnonzero(~design.kept).tolist() if len(table) == design.n else [],
        "data": {name: _plain_column(column) for name, column in table.items()},
    }
    file = {"glmlib_format": FORMAT, "sha256": _checksum(content), "fit": content}
    path.write_text(json.dumps(file, allow_nan=False) + "\n", encoding="utf-8")


def read(path: Path) -> Fit:
    file = json.loads(path.read_bytes())
    check_format(path, file.get("glmlib_format") if isinstance(file, dict) else None, FORMAT)
    content = file["fit"]
    if file["sha256"] != _checksum(content):
        raise damaged(path)

    model = _model_from(content)
    if content["method"] == "Least squares":
        fit = model.least_squares()
    else:
        fit = model.max_likelihood(reml=content["method"] == "REML")
    # Another computer rounds differently, but by far less than a thousandth of a standard error.
    stored, room = np.array(content["coefficients"]), 1e-3 * fit.se.to_numpy()
    if stored.shape != room.shape or (np.abs(fit.values[0] - stored) > room).any():
        warn(
            f"The estimates differ from those in {path.name!r}, which another version of glmlib "
            "may have saved. These are this version's. The file lists its own as 'coefficients'."
        )
    return fit


def was_saved(path: Path) -> bool:
    try:
        file = json.loads(path.read_bytes())
    except ValueError:
        return False
    return isinstance(file, dict) and {"glmlib_format", "fit"} <= file.keys()


def _table_of(spec: Spec) -> pd.DataFrame:
    """The model's data. An outcome from `with_outcome` replaces the original, which is private."""
    design, name = spec.design, spec.outcome_name
    as_first_made = describe(design, spec.family)
    if (as_first_made.signature, as_first_made.levels) == (spec.signature, spec.levels):
        return design.table
    if name not in design.table or name in design.predictors:
        raise GLMError(
            "This fit comes from with_outcome, and its file would give the original outcome away. "
            "Put the new outcome in a table, and fit and save a GLM of that table."
        )
    table = spec.table.copy()
    table[name] = as_outcome(spec, spec.y)
    if design.frequencies:
        table[design.frequencies] = spec.rows.weights
    return table


def _model_from(content: dict[str, Json]) -> GLM:
    data = pd.DataFrame({name: _column_from(stored) for name, stored in content["data"].items()})
    # The dropped rows are not in the file, but `compare` asks which they were.
    kept = np.ones(len(data) + len(content["rows_dropped"]), dtype=bool)
    kept[content["rows_dropped"]] = False
    data.index = pd.RangeIndex(len(kept))[kept]
    if "index" in content:  # format 1 has the rows' labels, and may have a second outcome
        index = pd.Index([_value_from(label) for label in content["index"]])
        data.index = index.set_names([_value_from(name) for name in content["index_names"]])
    chosen = _priors_from(content["priors"])
    options = {name: content["options"][key] for name, key in OPTIONS.items()}
    model = GLM(content["formula"], data, content["family"], content["link"], chosen, **options)
    model.spec.design.kept = kept
    if content.get("new_outcome"):
        return model.with_outcome(_column_from(content["new_outcome"]))
    return model


def _checksum(content: dict[str, Json]) -> str:
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _plain_priors(chosen: Priors) -> Json:
    if not isinstance(chosen, dict):
        return chosen
    return {
        name: [type(prior).__name__, {key: float(value) for key, value in vars(prior).items()}]
        for name, prior in chosen.items()
    }


def _priors_from(stored: Json) -> Priors:
    if not isinstance(stored, dict):
        return stored
    return {name: PRIORS[kind](**arguments) for name, (kind, arguments) in stored.items()}


def _plain_column(column: pd.Series) -> dict[str, Json]:
    if not columns.has_levels(column):
        return {"values": column.tolist()}
    levels = [_plain(level) for level in column.cat.categories]
    return {"levels": levels, "ordered": column.cat.ordered, "codes": column.cat.codes.tolist()}


def _column_from(stored: dict[str, Json]) -> np.ndarray | pd.Categorical:
    if "values" in stored:
        return np.array(stored["values"])
    levels = pd.Index([_value_from(level) for level in stored["levels"]], tupleize_cols=False)
    return pd.Categorical.from_codes(stored["codes"], levels, stored["ordered"])


def _plain(value: Level) -> Json:
    """A level, as JSON can hold it. One of a rarer type becomes its text."""
    match value:
        case np.number() | np.bool():
            return _plain(value.item())
        case float() if not np.isfinite(value):
            return {"float": str(value)}
        case None | bool() | int() | float() | str():
            return value
        case tuple():
            return [_plain(part) for part in value]
        case pd.Interval():  # what pd.cut makes
            return {"interval": [_plain(value.left), _plain(value.right), value.closed]}
        case pd.Timestamp():
            return {"time": value.isoformat()}
    return str(value)


def _value_from(stored: Json) -> Level:
    match stored:
        case {"float": text}:
            return float(text)
        case list():
            return tuple(_value_from(part) for part in stored)
        case {"interval": [left, right, closed]}:
            return pd.Interval(_value_from(left), _value_from(right), closed)
        case {"time": text}:
            return pd.Timestamp(text)
    return stored
