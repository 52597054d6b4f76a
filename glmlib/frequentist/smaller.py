"""Smaller models inside a model: making one, and telling whether another is one."""

import numpy as np
from scipy import linalg

from glmlib.spec import Spec


def with_only(spec: Spec, columns: list[int], constant: bool) -> Spec:
    """The model with these columns of its design, and perhaps a constant. None is redundant."""
    X = _all_columns(spec)[:, columns]
    basis = basis_of(X - X.mean(axis=0) if constant else X)
    terms = [f"column {j}" for j in range(basis.shape[1])]
    if constant and not spec.has_thresholds:
        basis, terms = np.column_stack([np.ones(len(X)), basis]), ["Intercept", *terms]
    return spec.with_columns(basis, terms)


def basis_of(X: np.ndarray) -> np.ndarray:
    """Uncorrelated columns of length 1 that can make all that X's columns can."""
    lengths = np.linalg.norm(X, axis=0)
    return linalg.orth(X[:, lengths > 0] / lengths[lengths > 0], rcond=1e-9)


def spans_constant(spec: Spec) -> bool:
    """`0 + group` has no intercept, and yet it can add the same number to every row."""
    return spec.design.has_intercept or _can_make(_all_columns(spec), np.ones((len(spec.y), 1)))


def lies_within(small: Spec, large: Spec) -> bool:
    """Can the larger model make every eta, every spread and every random effect of the smaller?"""
    if small.family.link_name != large.family.link_name or small.levels != large.levels:
        return False
    offset = small.rows.offset - large.rows.offset  # an exposure is a slope that is fixed at 1
    X = np.column_stack([small.design.centred(_all_columns(small)), offset])
    if not _can_make(large.design.centred(_all_columns(large)), X):
        return False
    W = {own.name: large.rows.W[:, own.start : own.stop] for own in large.equations.varying}
    for own in small.equations.varying:
        if own.name not in W or not _can_make(W[own.name], small.rows.W[:, own.start : own.stop]):
            return False
    return all(
        any(
            np.array_equal(codes, theirs) and _can_make(their_Z, Z)
            for theirs, their_Z in _bars(large)
        )
        for codes, Z in _bars(small)
    )


def _bars(spec: Spec) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each grouping, the first row of each row's group, and its standardized Z."""
    found = []
    for term in spec.equations.random:
        codes = spec.rows.groups[:, term.number]
        _, first_row = np.unique(codes, return_index=True)
        found.append((first_row[codes], spec.rows.Z[:, term.start : term.stop]))
    return found


def _all_columns(spec: Spec) -> np.ndarray:
    """X as the formula makes it, with an intercept even where thresholds take its place."""
    return spec.design.rows.X[spec.positions]


def _can_make(own: np.ndarray, columns: np.ndarray) -> bool:
    """Is each of these columns a combination of the own ones?"""
    basis = basis_of(own)
    left_over = columns - basis @ (basis.T @ columns)
    room = 1e-6 * columns.std(axis=0) * np.sqrt(len(columns)) + 1e-10 * np.linalg.norm(
        columns, axis=0
    )
    return bool(np.all(np.linalg.norm(left_over, axis=0) <= room))
