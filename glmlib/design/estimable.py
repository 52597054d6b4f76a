"""Refusing a matrix of predictors whose coefficients the data cannot determine."""

import numpy as np

from glmlib.errors import GLMError, listed


def check_estimable(
    X: np.ndarray, X_mean: np.ndarray, weights: np.ndarray, terms: list[str]
) -> None:
    """Refuse too few cases, a constant column, and a column that the others add up to."""
    cases = int(weights.sum())
    if cases < len(terms):
        raise too_few_rows(cases, terms)

    # With this scaling, a sum of squares is that of the table with each row repeated.
    root_weights = np.sqrt(weights)[:, None]
    raw_lengths = np.linalg.norm(X * root_weights, axis=0)
    centred = (X - X_mean) * root_weights
    lengths = np.linalg.norm(centred, axis=0)
    for term, length, raw_length in zip(terms, lengths, raw_lengths, strict=True):
        if length <= 1e-13 * raw_length:
            raise constant(term)

    # R[j, j] is the part of column j that the columns before it leave unexplained. A table of
    # frequencies may have fewer rows than columns, and then nothing is left of the last ones.
    R = np.linalg.qr(centred / lengths, mode="r")
    unexplained = np.zeros(len(terms))
    unexplained[: len(R)] = np.abs(np.diag(R))
    redundant = np.flatnonzero(unexplained < 1e-7)
    if len(redundant) > 0:
        j = redundant[0]
        parts_of_it = np.linalg.solve(R[:j, :j], R[:j, j])
        parts = [terms[i] for i in np.flatnonzero(np.abs(parts_of_it) > 1e-6)]
        raise GLMError(
            f"{terms[j]!r} is redundant: it can be computed from {listed(parts)}, so "
            "their effects cannot be told apart. Remove one of them from the formula."
        )


def too_few_rows(cases: int, terms: list[str]) -> GLMError:
    return GLMError(
        f"Too few rows: {cases} for {len(terms)} coefficients ({listed(terms)})."
        " Use more rows than coefficients, or fewer predictors and levels."
    )


def constant(term: str) -> GLMError:
    """The error for a predictor that does not vary."""
    return GLMError(
        f"{term!r} is constant: it has the same value in every row that is used, so it can "
        "explain nothing. Remove it from the formula."
    )
