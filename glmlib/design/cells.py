"""Combinations of levels that no row has. An interaction cannot be estimated there."""

from itertools import islice, product
from math import prod

import numpy as np
import pandas as pd

from glmlib.design.expressions import Levels, Value
from glmlib.design.matrix import Block, is_boolean
from glmlib.errors import warn

MOST_NAMED = 3


class EmptyCells:
    """As R does, we leave out the columns of X that such cells make redundant, and fit the rest.

    It counts as False if there are none.
    """

    def __init__(self, X: np.ndarray, blocks: list[Block], values: dict[str, Value]) -> None:
        self.names: list[str] = []
        self.kept = list(range(X.shape[1]))
        suspects: list[int] = []
        for block in blocks:
            empty = _empty_cells({name: values[name] for name in values if name in block.factors})
            if empty:
                self.names, suspects = self.names or empty, suspects + block.columns
        if not suspects:
            return

        # R's columns have the lengths and the angles of X's, and far fewer rows.
        self._scale = np.linalg.norm(X, axis=0) + ~X.any(axis=0)
        R = np.linalg.qr(X / self._scale, mode="r")
        for j in suspects:
            before = R[:, [i for i in self.kept if i < j]]
            if np.linalg.norm(R[:, j] - before @ np.linalg.lstsq(before, R[:, j])[0]) < 1e-9:
                self.kept.remove(j)
        self._recipe = np.linalg.lstsq(R[:, self.kept], R)[0]  # for all columns, from those kept
        self._dropped = X.shape[1] - len(self.kept)
        if self:
            warn(
                f"{self} The model leaves out {self._dropped} of its coefficients, and gives no "
                "result that would need such a cell. Compare cells with effects(..., by=...)."
            )

    def __bool__(self) -> bool:
        return bool(self.names and self._dropped)

    def __str__(self) -> str:
        more = ", among others" if len(self.names) > MOST_NAMED else ""
        return f"No row has {', nor '.join(self.names[:MOST_NAMED])}{more}."

    def without_them(self, terms: list[str], blocks: list[Block]) -> tuple[list[str], list[Block]]:
        """The terms and the blocks of the columns that are kept."""
        place = {j: new for new, j in enumerate(self.kept)}
        blocks = [b._replace(columns=[place[j] for j in b.columns if j in place]) for b in blocks]
        return [terms[j] for j in self.kept], blocks

    def estimable(self, X: np.ndarray) -> np.ndarray:
        """The columns that are kept. A row is NaN if the others would have had something to add."""
        if not self:
            return X
        scaled = X / self._scale
        added = np.abs(scaled - scaled[:, self.kept] @ self._recipe).max(axis=1)
        is_unknown = added > 1e-6 * np.abs(scaled).max(axis=1)
        return np.where(is_unknown[:, None], np.nan, X[:, self.kept])


def _empty_cells(factors: dict[str, Value]) -> list[str]:
    """The first few combinations of these factors' levels that never occur, in words."""
    columns = {
        name: value.values if isinstance(value, Levels) else pd.Categorical(value)
        for name, value in factors.items()
        if isinstance(value, Levels) or is_boolean(value)
    }
    if len(columns) < 2:
        return []
    shape = [len(column.categories) for column in columns.values()]
    counts = np.bincount(
        np.ravel_multi_index([c.codes for c in columns.values()], shape), minlength=prod(shape)
    )
    cells = product(*(column.categories.tolist() for column in columns.values()))
    empty = (cell for cell, count in zip(cells, counts, strict=True) if not count)
    return [
        " with ".join(f"{name} = {level!r}" for name, level in zip(columns, cell, strict=True))
        for cell in islice(empty, MOST_NAMED + 1)
    ]
