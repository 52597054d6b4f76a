"""Averaging mu, or its slope, over the fitted rows, with some columns set to chosen values."""

import ast
from itertools import batched
from math import prod
from typing import NamedTuple

import numpy as np
import pandas as pd

from glmlib.bayes.draws import NUMBERS_AT_A_TIME
from glmlib.design import Rows
from glmlib.effects.settings import Settings, cases
from glmlib.errors import GLMError, unknown
from glmlib.parameters import POSITIVE, REAL, Level, Params
from glmlib.progress import with_progress
from glmlib.results import Result
from glmlib.spec import Spec

MOST_ROWS = 1_000_000  # once equal weights have put every row at every level


class Population(NamedTuple):
    """The rows to average over, and the proportion of the cases that each stands for."""

    table: pd.DataFrame
    shares: np.ndarray


class Averages(NamedTuple):
    """The axes are the draws, each varied column, and the outcome's levels (or a single mean)."""

    mu: np.ndarray
    eta: np.ndarray


def average(
    spec: Spec, result: Result, settings: Settings, weights: str, slope_of: str | None = None
) -> Averages:
    """The averages of mu and eta, or of their slopes, at each combination of the settings."""
    settled = {*settings.varied, *settings.held}
    rows = population(spec, list(settled), weights)
    if slope_of is None and _only_shift_eta(spec, settled):
        mu, eta = _by_shifting(spec, result, rows, settings)
    else:
        mu, eta = _by_copying(spec, result, rows, settings, slope_of)
    sizes = [len(values) for values in settings.varied.values()]
    return Averages(mu.reshape(len(mu), *sizes, -1), eta.reshape(len(eta), *sizes, -1))


def _only_shift_eta(spec: Spec, settled: set[str]) -> bool:
    """Do these columns add the same to eta in every row? Not if they interact with others."""
    formula = spec.design.formula
    by_term = [formula.columns_in(*(f.expr for f in term.factors)) for term in formula.mean.terms]
    stand_apart = all(used <= settled or not used & settled for used in by_term)
    return stand_apart and spec.is_plain and not (spec.is_nominal or spec.design.empty_cells)


def _by_shifting(spec: Spec, result: Result, cases: Population, settings: Settings) -> Averages:
    """The quick way: code the rows once, and the first row alone at each combination."""
    family, n, combinations = spec.family, len(cases.table), tuple(settings.combinations())
    tables = [_copies(cases.table, combinations[:1]), _copies(cases.table.head(1), combinations)]

    def eta_and_mu(rows: Rows, beta: np.ndarray, params: Params) -> np.ndarray:
        eta = family.linear_predictor(rows, beta)
        eta, shifts = eta[:, :n], eta[:, n:] - eta[:, [n]]
        mean_eta = (eta @ cases.shares)[:, None] + shifts
        if family.link.support is REAL:
            mu = family.mean(mean_eta, params)
        elif family.link.support is POSITIVE:  # under the log link, a shift multiplies every mean
            mu = (family.mean(eta, params) @ cases.shares)[:, None] * np.exp(shifts)
        else:
            means = (family.mean(eta + shift[:, None], params) for shift in shifts.T)
            mu = np.stack([cases.shares @ np.atleast_3d(mean) for mean in means], axis=1)
        return np.dstack([mean_eta, mu])

    found = result.push(eta_and_mu, spec.rows_for(pd.concat(tables, ignore_index=True)))
    return Averages(mu=found[..., 1:], eta=found[..., :1])


def _by_copying(
    spec: Spec, result: Result, cases: Population, settings: Settings, slope_of: str | None
) -> Averages:
    table, shares = cases
    # Coding a table takes about as long for many rows as for few, so we do several at once.
    at_a_time = NUMBERS_AT_A_TIME // (len(table) * len(spec.terms) + 1) + 1
    groups = list(batched(settings.combinations(), at_a_time))
    found = []
    for combinations in with_progress(groups, "Averaging"):
        what_if = _copies(table, combinations)
        row_shares = np.tile(shares, len(combinations))
        if slope_of is None:
            rows = spec.rows_for(what_if, or_nan=True)._replace(weights=row_shares)
        else:
            rows = _rise_over_run(spec, what_if, row_shares, slope_of)
        if settings.is_typical:
            rows = rows._replace(Z=0 * rows.Z)
        # Even a grouping that is also a predictor stands for new groups here.
        rows = rows._replace(groups=rows.groups + len(spec.y))
        found.append(_weighted_sums(spec, result, rows, len(combinations)))
    return Averages(*(np.concatenate(parts, axis=1) for parts in zip(*found, strict=True)))


def _copies(table: pd.DataFrame, combinations: tuple[dict[str, Level], ...]) -> pd.DataFrame:
    """The table once for each combination, with those values in every row."""
    copies = table.iloc[np.tile(np.arange(len(table)), len(combinations))].reset_index(drop=True)
    for name in combinations[0]:
        values = pd.Series([combination[name] for combination in combinations])
        copies[name] = values.repeat(len(table)).array
    return copies


def _weighted_sums(spec: Spec, result: Result, rows: Rows, copies: int) -> Averages:
    """For each draw, the sum over each copy of the table."""
    weights = rows.weights.reshape(copies, 1, -1)

    def sums(by_row: np.ndarray) -> np.ndarray:
        by_copy = by_row.reshape(len(by_row), copies, weights.shape[-1], -1)
        return (weights @ by_copy)[:, :, 0]

    def eta_and_mu(rows: Rows, beta: np.ndarray, params: Params) -> np.ndarray:
        eta = spec.family.linear_predictor(rows, beta)
        return np.concatenate([sums(eta), sums(spec.equations.mean(rows, beta, params))], axis=-1)

    eta, mu = np.split(result.push(eta_and_mu, rows), [spec.n_etas], axis=-1)
    return Averages(mu, eta)


def population(spec: Spec, settled: list[str], weights: str) -> Population:
    """The columns that are not about to be set. Rows that are alike in them are merged."""
    if weights not in ("observed", "equal"):
        raise unknown("kind of weights", weights, ["observed", "equal"])
    design = spec.design
    needed = dict.fromkeys([*design.predictors, design.exposure])
    free = [name for name in needed if name is not None and name not in settled]
    balanced = {}
    for name in free:
        levels = design.levels_of(name)
        if levels and weights == "equal":
            balanced[name] = levels
    observed = [name for name in free if name not in balanced]

    table, kind = spec.table[observed], np.zeros(len(spec.y), dtype=int)
    if observed:
        kind = table.groupby(observed, observed=True).ngroup().to_numpy()
    _, first_of_kind = np.unique(kind, return_index=True)
    table, counts = table.iloc[first_of_kind], np.bincount(kind, cases(spec))

    if len(table) * prod(map(len, balanced.values())) > max(MOST_ROWS, len(table)):
        raise GLMError(
            f"Equal weights would need more than {MOST_ROWS:,} rows here. Hold some of the other "
            "predictors at one value with at=, or leave weights='observed'."
        )
    for name, levels in balanced.items():
        copies = np.repeat(np.arange(len(table)), len(levels))
        each_level = levels * len(table)
        table, counts = table.iloc[copies].copy(), counts[copies]
        table[name] = each_level
    return Population(table.reset_index(drop=True), counts / counts.sum())


def _rise_over_run(spec: Spec, table: pd.DataFrame, shares: np.ndarray, name: str) -> Rows:
    """Each row a little ahead and a little behind, weighted so that mu sums to the mean slope."""
    rows, slopes = _rows_and_slopes(spec, table, name)
    # A run that moves the standardized predictors by 0.0001 is short enough for mu to be
    # straight, and long enough for its rise to stand clear of rounding error.
    speed = np.linalg.norm(slopes["X"] @ spec.T, axis=1) + np.abs(slopes["offset"])
    run = 1e-4 / np.where(speed > 0, speed, 1 / np.ptp(spec.table[name]))

    row = np.repeat(np.arange(len(table)), 2)
    rows, step = rows.take(row), run[row] * np.tile([1, -1], len(table))
    moved = {part: getattr(rows, part) + (step * slope[row].T).T for part, slope in slopes.items()}
    return rows._replace(weights=shares[row] / (2 * step), **moved)


def _rows_and_slopes(
    spec: Spec, table: pd.DataFrame, name: str
) -> tuple[Rows, dict[str, np.ndarray]]:
    """The coded rows, and how fast each of their parts changes with this predictor."""
    way_out = f"Compare two of its values instead, with at={{{name!r}: [..., ...]}}."
    if any(_can_jump(tree, name) for tree in spec.design.formula.factors.values()):
        raise GLMError(f"The formula cuts {name!r} into steps, which a slope misses. {way_out}")

    # log(x) bends ever more sharply towards 0, so the step shrinks with x.
    x, fitted = table[name].to_numpy(), spec.table[name].to_numpy()
    size = np.where(x == 0, np.abs(fitted[fitted != 0]).min(), np.abs(x))
    step = 1e-5 * np.clip(size, 1e-7 * np.ptp(fitted), np.ptp(fitted))
    thrice = pd.concat([table] * 3, ignore_index=True)
    thrice[name] = np.concatenate([x, x + step, x - step])
    try:
        coded = spec.rows_for(thrice, or_nan=True)
    except GLMError:
        spec.rows_for(table, or_nan=True)  # if the fault is not in the steps, this names it
        raise GLMError(
            f"The formula has no slope at some value of {name!r}, as sqrt(x) has none at 0. "
            + way_out
        ) from None
    thirds = [np.split(part, 3) for part in coded]
    here, ahead, behind = (Rows(*parts) for parts in zip(*thirds, strict=True))
    run = (x + step) - (x - step)  # after rounding
    rises = {
        part: getattr(ahead, part) - getattr(behind, part) for part in ("X", "offset", "W", "Z")
    }
    return here, {part: (rise.T / run).T for part, rise in rises.items()}


def _can_jump(tree: ast.expr, name: str) -> bool:
    """Is the column inside a comparison, a whole-number division, a remainder or C(...)?"""
    for node in ast.walk(tree):
        match node:
            case ast.Compare() | ast.BinOp(op=ast.FloorDiv() | ast.Mod()) | ast.Call(ast.Name("C")):
                if any(isinstance(part, ast.Name) and part.id == name for part in ast.walk(node)):
                    return True
    return False
