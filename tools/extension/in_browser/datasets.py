"""`glmlib.datasets` for the page, which has no pandas: `datasets.cars()` is a dict of arrays."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from tools.extension.in_browser.integers import widened

_TABLES = json.loads(Path(__file__).with_name("tables.json").read_text("utf-8"))


def __getattr__(name: str) -> Callable[[], dict[str, np.ndarray]]:
    if name not in _TABLES:
        raise AttributeError(f"There is no data set {name!r}. There are {', '.join(_TABLES)}.")
    return lambda: {column: widened(np.array(values)) for column, values in _TABLES[name].items()}
