"""What glmlib raises when a model cannot be trusted, and how it words a suggestion."""

import warnings
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Real
from pathlib import Path


class GLMError(ValueError):
    """Something is wrong with the data or the model. The message says what, and the way out."""


class GLMWarning(UserWarning):
    """The result stands, but you should know how it came about."""


def warn(message: str) -> None:
    """Warn at the reader's own line of code, not at one of ours."""
    warnings.warn(message, GLMWarning, skip_file_prefixes=(str(Path(__file__).parent),))


def unknown(kind: str, name: object, known: Iterable[object], most: int = 12) -> GLMError:
    """The error for a misspelt name.

    >>> print(unknown("family", "poison", ["gaussian", "poisson"]))
    There is no family 'poison'. Did you mean 'poisson'? Choose from: 'gaussian', 'poisson'.
    """
    names = {str(option).lower(): str(option) for option in known}
    close = get_close_matches(str(name).lower(), names, n=1)
    guess = f" Did you mean {names[close[0]]!r}?" if close else ""
    return GLMError(f"There is no {kind} {name!r}.{guess} Choose from: {listed(known, most=most)}.")


def listed(values: Iterable[object], most: int = 12) -> str:
    """Quote the first few values for a message."""
    quoted = [repr(str(value)) for value in values]
    return ", ".join(quoted[:most]) + (", ..." if len(quoted) > most else "")


def check_level(level: float) -> float:
    """An interval's probability, provided that it is one."""
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise GLMError(f"The level of an interval lies between 0 and 1, such as 0.95. Got {level}.")
    return level
