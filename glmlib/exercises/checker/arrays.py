"""Turning whatever a learner hands in into numbers.

This file, `exercise.py` and `functions.py` also run in the web page, which has NumPy alone.
"""

import numpy as np


def as_numbers(answer: object) -> np.ndarray | None:
    """Any kind of scalar or array as a flat array of floats. None if it is something else.

    >>> as_numbers([1, np.array([2, 3])])
    array([1., 2., 3.])
    """
    if isinstance(answer, dict):
        answer = list(answer.values())
    try:
        if isinstance(answer, list | tuple):
            answer = np.hstack([np.ravel(part) for part in answer])
        values = np.ravel(np.asarray(answer))
        if np.iscomplexobj(values):
            return None
        if values.dtype == object:
            values = np.array([np.nan if _is_pandas_na(value) else value for value in values])
        return values.astype(float).ravel()
    except (TypeError, ValueError, OverflowError):
        return None


def _is_pandas_na(value: object) -> bool:
    """pandas has a missing value of its own, which is no float."""
    return type(value).__name__ == "NAType"
