"""Draws in the DataTree that ArviZ takes: putting them in, and taking them out."""

from collections.abc import Iterator
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from glmlib.bayes import extras
from glmlib.blueprint import Blueprint
from glmlib.design import Rows
from glmlib.equations import Equations
from glmlib.errors import GLMError
from glmlib.families import family_called
from glmlib.parameters import ORDERED, Arrays, Level, Params, Seed
from glmlib.spec import Spec

if TYPE_CHECKING:  # elsewhere it is imported where it is needed, since that takes a moment
    from xarray import DataTree

type Tree = DataTree

# People save these trees. A change to their layout needs a new number, and a migration.
FORMAT = 2  # which adds groups and parameters' formulas. A plain model's tree has format 1
NUMBERS_AT_A_TIME = 250_000


def as_tree(
    blueprint: Blueprint,
    values: Arrays,
    roots: list[np.ndarray],
    group: str,
    statistics: Arrays | None = None,
) -> Tree:
    """Undo the centring, name the draws, and keep the data that LOO will need beside them."""
    import xarray as xr

    spec = blueprint.spec
    chains, length = values[blueprint.parameters[0].name].shape[:2]
    coords = {"chain": np.arange(chains), "draw": np.arange(length)}
    shown, further, labels = extras.for_the_tree(blueprint, values, roots)
    variables: extras.Variables = {}
    for parameter, (name, draws) in zip(
        blueprint.fixed, _uncentred(blueprint, values).items(), strict=True
    ):
        if name not in further.get("coded", {}):
            dimensions = [parameter.dimension] if parameter.labels else []
            labels |= dict.fromkeys(dimensions, _storable(parameter.labels))
            variables[name] = (["chain", "draw", *dimensions], draws)

    def dataset(variables: extras.Variables) -> xr.Dataset:
        found = xr.Dataset(variables, coords)
        return found.assign_coords({name: labels[name] for name in labels if name in found.dims})

    about = {**spec.signature, "glmlib_format": 1}
    if not spec.is_plain:
        about |= {"glmlib_format": 2, "equations": spec.equations.as_text()}
    constants: extras.Variables = {"X": (("row", "term"), spec.rows.X)}
    for name, part in spec.rows._asdict().items():
        if name != "X" and part.size:
            constants[name] = (("row", f"{name}_column")[: part.ndim], part)
    groups = {
        "/": xr.Dataset(attrs=about),
        group: dataset(variables | shown),
        **{name: dataset(found) for name, found in further.items()},
        "observed_data": xr.Dataset({"y": ("row", spec.y)}).copy(deep=True),
        "constant_data": xr.Dataset(constants, {"term": spec.coef_names}).copy(deep=True),
    }
    if statistics:
        by_draw = {name: (("chain", "draw"), numbers) for name, numbers in statistics.items()}
        groups["sample_stats"] = xr.Dataset(by_draw, coords)
    return xr.DataTree.from_dict(groups)


def prior(blueprint: Blueprint, seed: Seed, draws: int) -> Tree:
    """Draw the parameters from their priors alone."""
    rng, values = np.random.default_rng(seed), {}
    for parameter in blueprint.fixed:
        found = parameter.prior.scipy().rvs(size=(1, draws, *parameter.shape), random_state=rng)
        values[parameter.name] = np.sort(found) if parameter.support is ORDERED else found
    roots = [extras.root_from_prior(sd, draws, rng) for sd in blueprint.sds]
    for i, (grouping, sd) in enumerate(
        zip(blueprint.spec.design.groupings, blueprint.sds, strict=True)
    ):
        values[f"z_{i}"] = rng.normal(size=(1, draws, len(grouping) * sd.size))
    return as_tree(blueprint, values, roots, "prior")


def stacked(tree: Tree) -> tuple[np.ndarray, Arrays]:
    """beta and the family's own parameters, each with the draws of all chains along axis 0."""
    params = {}
    for group in [draws_group(tree), *([tree["coded"]] if "coded" in tree.children else [])]:
        for name, values in group.data_vars.items():
            by_draw = values.transpose("chain", "draw", ...).to_numpy()
            params[name] = by_draw.reshape(-1, *by_draw.shape[2:])
    n_draws = len(next(iter(params.values())))
    coefficients = [params.pop(name) for name in tree["constant_data"]["term"].to_numpy()]
    beta = np.stack(coefficients, axis=1) if coefficients else np.zeros((n_draws, 0))
    return beta, params


def in_batches(tree: Tree, n_rows: int) -> Iterator[tuple[np.ndarray, Params]]:
    """The tree's draws, as `batches` gives them."""
    return batches(*stacked(tree), n_rows)


def batches(beta: np.ndarray, params: Arrays, n_rows: int) -> Iterator[tuple[np.ndarray, Params]]:
    """beta and params for a few draws at a time, shaped for a family to apply them to n_rows.

    All draws at once, for every row and level, can fill gigabytes.
    """
    size = NUMBERS_AT_A_TIME // max(n_rows, 1) + 1
    for start in range(0, len(beta), size):
        batch = slice(start, start + size)
        yield beta[batch], {name: values[batch, None] for name, values in params.items()}


def stored_rows(tree: Tree) -> Rows:
    """The rows that the draws were fitted to."""
    stored = tree["constant_data"]
    none = np.zeros((stored.sizes["row"], 0), dtype=int)  # a plain model stores no W, Z or groups
    return Rows(*(stored[name].to_numpy() if name in stored else none for name in Rows._fields))


def stored_equations(tree: Tree) -> Equations:
    """How the draws give each row its eta and its parameters."""
    family = family_called(tree.attrs["family"], tree.attrs["link"])
    if "equations" not in tree.attrs:
        return Equations(family)
    return Equations.from_text(family, tree.attrs["equations"])


def require_own(spec: Spec, tree: Tree) -> None:
    """Refuse the draws of another model: its coefficients would mean something else."""
    if not _is_own(spec, tree):
        raise GLMError("These draws are not this model's. Pass what its posterior() returned.")


def draws_table(post: Tree) -> pd.DataFrame:
    """One row for each draw, and one column for each parameter. PyMC's and Bambi's work too."""
    group, columns = draws_group(post), {}
    for name, values in group.data_vars.items():
        values = values.transpose("chain", "draw", ...)
        axes = [values[dimension].to_numpy() for dimension in values.dims[2:]]
        for place in np.ndindex(values.shape[2:]):
            labels = ", ".join(str(axis[i]) for axis, i in zip(axes, place, strict=True))
            column = f"{name}[{labels}]" if place else name
            columns[column] = values.to_numpy()[:, :, *place].ravel()
    counts = [range(group.sizes["chain"]), range(group.sizes["draw"])]
    return pd.DataFrame(columns, pd.MultiIndex.from_product(counts, names=["chain", "draw"]))


def draws_group(tree: Tree) -> Tree:
    """The part of the tree that holds the parameters."""
    for name in ("posterior", "prior"):
        if name in getattr(tree, "children", ()):
            return tree[name]
    raise GLMError(f"Expected draws, as model.posterior() returns, not a {type(tree).__name__}.")


def _uncentred(blueprint: Blueprint, values: Arrays) -> Arrays:
    spec = blueprint.spec
    slopes = zip(spec.coef_names, spec.X_mean, strict=True)
    shift = np.asarray(sum(mean * values[name] for name, mean in slopes if name != "Intercept"))
    named = {}
    for parameter in blueprint.fixed:
        draws = values[parameter.name]
        if parameter.name == "centred_Intercept":
            named["Intercept"] = draws - shift
        elif parameter.replaces_intercept:
            named[parameter.name.removeprefix("centred_")] = draws + shift[..., None]
        else:
            named[parameter.name] = draws
    return named


def _storable(labels: tuple[Level, ...]) -> list[Level]:
    """A netCDF file holds numbers or text, and not the intervals that pd.cut makes."""
    if all(isinstance(label, Real) for label in labels):
        return list(labels)
    return [str(label) for label in labels]


def _is_own(spec: Spec, tree: Tree) -> bool:
    theirs = getattr(tree, "attrs", {})
    if (theirs.get("family"), theirs.get("link")) != (spec.family.name, spec.family.link_name):
        return False
    if list(tree["constant_data"]["term"].to_numpy()) != spec.coef_names:
        return False
    if stored_equations(tree).as_text() != spec.equations.as_text():
        return False
    labels = {"level": spec.eta_labels} | {
        p.dimension: p.labels for p in spec.own_parameters.values()
    }
    for dimension, ours in labels.items():
        if ours and list(draws_group(tree)[dimension].to_numpy()) != _storable(ours):
            return False
    return spec.has_numbers(tree["observed_data"]["y"].to_numpy(), stored_rows(tree))
