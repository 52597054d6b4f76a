"""Picking from a table the columns that a model uses, and the rows that it can use."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from glmlib.design import columns
from glmlib.errors import GLMError, unknown, warn

type Data = pd.DataFrame | Mapping[str, ArrayLike]  # or a table that has to_pandas()


def as_table(data: Data) -> pd.DataFrame:
    """A pandas DataFrame, from that, a polars one, or a dict of lists."""
    if isinstance(data, pd.DataFrame):
        return data
    try:
        return pd.DataFrame(data.to_pandas() if hasattr(data, "to_pandas") else data)
    except (ValueError, TypeError):
        raise GLMError(
            "The data must be a DataFrame, or a dict of equally long lists such as {'x': [20]}. "
            "To read a file, use read_table(path)."
        ) from None


def select(data: pd.DataFrame, names: Iterable[str]) -> dict[str, pd.Series]:
    """Copies of these columns, numbered from 0, in which blank text counts as missing."""
    labels = data.columns.tolist()
    available = [str(label) for label in labels]
    table = {}
    for name in dict.fromkeys(names):
        if name not in available:
            raise unknown("column", name, available)
        if available.count(name) > 1:
            raise GLMError(f"Several columns are called {name!r}. Rename all but one.")
        values = data[labels[available.index(name)]].array
        table[name] = _without_blanks(pd.Series(values, name=name, copy=True))
    return table


def read_frequencies(column: pd.Series) -> np.ndarray:
    """How many cases each row stands for, or NaN where that is missing."""
    weights = np.full(len(column), np.nan)
    given = column.notna().to_numpy()
    if given.any():
        weights[given] = columns.numbers(columns.typed(column[given])).to_numpy()
    wrong = (weights < 0) | (np.abs(weights - weights.round()) > 1e-8)
    if wrong.any():
        raise GLMError(
            f"{column.name!r} holds {weights[wrong][0]:g}, but frequencies count the cases that a "
            "row stands for: 0, 1, 2 and so on. Give the counts themselves. For survey weights or "
            "precisions, use statsmodels."
        )
    if given.any() and np.nansum(weights.round()) == 0:
        raise GLMError(f"Every frequency in {column.name!r} is 0, so there are no cases to fit.")
    return weights.round()


def complete_rows(table: dict[str, pd.Series], weights: np.ndarray) -> np.ndarray:
    """Which rows have cases and no missing value. One warning counts the incomplete ones."""
    counted = weights != 0
    complete = counted.copy()
    counts = []
    for name, column in table.items():
        missing = pd.isna(column.array) & counted
        if missing.any():
            complete &= ~missing
            counts.append(f"{missing.sum()} in {name!r}")
    where, kept, total = ", ".join(counts), complete.sum(), counted.sum()
    if weights[complete].sum() < 2:
        raise GLMError(
            f"Too few rows: {kept} of {total} are complete (missing values: "
            f"{where or 'none'}). Use more rows, or leave out the column that lacks most values."
        )
    if where:
        warn(
            f"Dropped {total - kept} of {total} rows with missing values "
            f"({where}). The model uses the other {kept}."
        )
    return complete


def drop_incomplete(table: pd.DataFrame) -> pd.DataFrame:
    """The rows without a missing value. One warning counts the others."""
    return table[complete_rows(dict(table.items()), np.ones(len(table)))]


def _without_blanks(column: pd.Series) -> pd.Series:
    if column.dtype.kind != "O":  # numbers, booleans and dates hold no text
        return column
    try:
        values = column.unique().tolist()
    except (TypeError, NotImplementedError):
        raise GLMError(
            f"{column.name!r} has several values in one cell. Give each its own row or column."
        ) from None
    blanks = [value for value in values if isinstance(value, str) and not value.strip()]
    return column.mask(column.isin(blanks)) if blanks else column
