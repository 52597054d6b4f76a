"""Whole numbers with 64 bits, as in a notebook.

In a browser, NumPy gives them 32, so that the square of 50,000 comes out wrong without a word.
The learner's `import numpy` therefore gets a NumPy whose everyday functions work with 64.
"""

import builtins
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

# The results of these are widened, and for the second list their arguments too.
MAKERS = """
    array asarray arange full zeros ones empty eye linspace fromiter repeat tile concatenate append
    stack hstack vstack column_stack where sort unique diff bincount histogram argsort flatnonzero
""".split()
ARITHMETIC = "sum prod cumsum cumprod add subtract multiply square power dot matmul outer".split()


def widened(value: Any) -> Any:
    """The value, with 64 bits for each of its 32-bit integers."""
    if type(value) is tuple:
        return tuple(widened(part) for part in value)
    if isinstance(value, np.ndarray | np.generic) and value.dtype == np.int32:
        return value.astype(np.int64)
    return value


class WithWideIntegers:
    """One of NumPy's functions. It keeps the function's own methods, such as `multiply.outer`."""

    def __init__(self, function: Callable[..., Any], does_arithmetic: bool) -> None:
        self.function, self.does_arithmetic = function, does_arithmetic

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if self.does_arithmetic and arguments:
            first, *others = arguments
            if isinstance(first, int | list | tuple | range):
                arguments = (widened(np.asarray(first)), *others)
        result = self.function(*arguments, **options)
        asked_for_32 = any(given is np.int32 for given in [*arguments, *options.values()])
        return result if asked_for_32 else widened(result)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.function, name)


def _wide_numpy() -> ModuleType:
    """A copy of the module, since NumPy's own code expects its own functions."""
    copy = ModuleType("numpy")
    vars(copy).update(vars(np))
    for name in MAKERS + ARITHMETIC:
        setattr(copy, name, WithWideIntegers(getattr(np, name), name in ARITHMETIC))
    return copy


WIDE_NUMPY = _wide_numpy()


def _import(*arguments: Any, **options: Any) -> ModuleType:
    module = builtins.__import__(*arguments, **options)
    return WIDE_NUMPY if module is np else module


LEARNERS_BUILTINS = vars(builtins) | {"__import__": _import}
