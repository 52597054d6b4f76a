"""Deciding whether a column holds numbers or levels, and refusing one that is unclear."""

import re
import unicodedata

import numpy as np
import pandas as pd
from pandas.api import types

from glmlib.errors import GLMError, listed

type Dtype = np.dtype | pd.CategoricalDtype  # of a column that has been typed

# Given a type by its name, as in astype("category"), pandas switches warnings off for a moment.
# With several threads at work, that can last.
TEXT, CATEGORY = types.pandas_dtype(str), pd.CategoricalDtype()

LOOKS_NUMERIC = re.compile(r"\s*[-+−<>]?[$€£]?\s*[.,]?\d[\d.,' \xa0]*([eE][-+]?\d+)?\s*[%$€£]?\s*")


def typed(
    column: pd.Series, declared_levels: bool = False, weights: np.ndarray | None = None
) -> pd.Series:
    """The column, free of missing values, as floats or as a Categorical.

    >>> typed(pd.Series(["b", "C", "a"])).cat.categories.tolist()
    ['a', 'b', 'C']
    """
    if column.dtype == object:
        column = column.infer_objects()
    if has_levels(column):
        return column.cat.remove_unused_categories()
    if types.is_any_real_numeric_dtype(column.dtype) or types.is_bool_dtype(column.dtype):
        if declared_levels:
            return as_levels(finite(column))
        return finite(column if column.dtype == float else _like(column, column.to_numpy(float)))
    if not (declared_levels or types.is_object_dtype(column) or types.is_string_dtype(column)):
        raise GLMError(
            f"{column.name!r} holds {column.dtype} values. Turn them into numbers first, "
            "such as days since the start."
        )
    codes, distinct = pd.factorize(column.astype(TEXT))
    levels = distinct.tolist()
    if not declared_levels:
        _refuse_numbers_as_text(column.name, levels, np.bincount(codes, weights))
    _refuse_lookalikes(column.name, levels)
    in_order = sorted(range(len(levels)), key=lambda code: _alphabetical(levels[code]))
    place_of_code = np.argsort(in_order)
    return _like(column, pd.Categorical.from_codes(place_of_code[codes], distinct[in_order]))


def has_levels(column: pd.Series) -> bool:
    """Is the column a Categorical?"""
    return isinstance(column.dtype, pd.CategoricalDtype)


def as_levels(column: pd.Series) -> pd.Series:
    """Numbers as a Categorical, whose levels read 2 and not 2.0 if they are all whole."""
    if has_levels(column):
        return column
    if types.is_float_dtype(column):
        values = column.to_numpy(float)
        if np.all(values % 1 == 0) and np.all(np.abs(values) < 2**53):
            column = _like(column, values.astype(np.int64))
    return column.astype(CATEGORY)


def as_booleans(column: pd.Series) -> pd.Series:
    """True and False, or 1 and 0, as booleans."""
    for value in column.unique().tolist():
        if value not in (False, True):
            raise GLMError(
                f"{column.name!r} was True or False in the fitted data, but here it holds "
                f"{value!r}. Use True and False, or 1 and 0."
            )
    return _like(column, column.to_numpy(bool))


def typed_like(column: pd.Series, dtype: Dtype) -> pd.Series:
    """A column of new data, read the way that the training data's column was."""
    if pd.isna(column.array).any():
        raise missing_in_new_data(column.name)
    if not isinstance(dtype, pd.CategoricalDtype):
        return as_booleans(column) if dtype.kind == "b" else numbers(typed(column))
    codes = codes_like(column, dtype)
    if (codes < 0).any():
        raise GLMError(
            f"{column.name!r} has the level {listed(column[codes < 0].unique())}, which the model "
            f"has never seen. Use one of {listed(dtype.categories)}."
        )
    return _like(column, pd.Categorical.from_codes(codes, dtype=dtype))


def codes_like(column: pd.Series, dtype: pd.CategoricalDtype) -> np.ndarray:
    """Each value's place among the training data's levels, or -1 if it has none."""
    if types.is_string_dtype(dtype.categories):
        column = column.astype(TEXT)
    # A dict finds the level 2 from 2.0, and the level True from 1.
    code_of = {level: code for code, level in enumerate(dtype.categories.tolist())}
    places, distinct = pd.factorize(column)
    return np.array([code_of.get(value, -1) for value in distinct], dtype=int)[places]


def missing_in_new_data(name: object) -> GLMError:
    return GLMError(f"{name!r} has missing values in the new data. Drop those rows.")


def numbers(column: pd.Series, advice: str = "") -> pd.Series:
    """The column, provided that it holds numbers."""
    if has_levels(column):
        levels = listed(column.cat.categories, most=4)
        raise GLMError(f"{column.name!r} must hold numbers, but has the levels {levels}.{advice}")
    return finite(column)


def finite(column: pd.Series) -> pd.Series:
    """The column, provided that nothing in it is infinite or undefined."""
    check_finite(column.to_numpy(), column.name)
    return column


def check_finite(values: np.ndarray, name: object) -> None:
    """Refuse values that are infinite or undefined."""
    bad = ~np.isfinite(values)
    if bad.any():
        raise GLMError(
            f"{name!r} is infinite or undefined in {bad.sum()} of {len(values)} rows. Look "
            "for a division by zero, or the log of zero or less, and mend or drop those rows."
        )


def whole_numbers(column: pd.Series) -> np.ndarray:
    """The column as counts."""
    values = numbers(column).to_numpy()
    if (values < 0).any():
        raise GLMError(
            f"{column.name!r} must hold counts, but {values.min():g} is negative. "
            "If that is a code for a missing value, replace it with NaN."
        )
    fractional = np.abs(values - values.round()) > 1e-8
    if fractional.any():
        raise GLMError(
            f"{column.name!r} must hold counts, but {values[fractional][0]:g} is not a whole "
            "number. In place of a rate or a proportion, give the count, with exposure= or "
            "trials=."
        )
    return values.round().astype(np.int64)


def _like(column: pd.Series, values: np.ndarray | pd.Categorical) -> pd.Series:
    return pd.Series(values, index=column.index, name=column.name, copy=False)


def _refuse_numbers_as_text(name: object, levels: list[str], cases: np.ndarray) -> None:
    numerals, words, numeric_cases = [], [], 0
    for level, count in zip(levels, cases, strict=True):
        if LOOKS_NUMERIC.fullmatch(level):
            numerals.append(level)
            numeric_cases += count
        else:
            words.append(level)
    advice = f"If the values are meant as levels, write C({name}) or use .astype('category')."
    if numerals and not words:
        unreadable = pd.isna(pd.to_numeric(numerals, errors="coerce"))
        example = numerals[unreadable.argmax()]  # an odd one, if there is any
        raise GLMError(
            f"{name!r} holds numbers as text, such as {example!r}. Remove any units or "
            f"commas, and convert them with pd.to_numeric. {advice}"
        )
    mostly_numbers = len(numerals) >= len(words) or numeric_cases >= cases.sum() / 2
    if len(numerals) >= 2 and mostly_numbers:
        raise GLMError(
            f"{name!r} holds numbers, but also {listed(words, most=5)}. Correct that, or make "
            f"it a missing value with pd.to_numeric(..., errors='coerce'). {advice}"
        )


def _refuse_lookalikes(name: object, levels: list[str]) -> None:
    spellings: dict[str, list[str]] = {}
    for level in levels:
        spellings.setdefault(level.strip().lower(), []).append(level)
    alike = [level for group in spellings.values() if len(group) > 1 for level in group]
    if alike:
        raise GLMError(
            f"{name!r} has levels that differ only in capitals or outer spaces: {listed(alike)}. "
            f"Are they the same? If so, write data[{name!r}] = data[{name!r}].str.strip()"
            f".str.lower(). If not, write data[{name!r}] = data[{name!r}].astype('category')."
        )


def _alphabetical(level: str) -> tuple[str, str]:
    # Like a dictionary, and like R. Python alone would put "Zoo" before "ant".
    return unicodedata.normalize("NFKD", level.casefold()), level.swapcase()
