"""The families. Each is one class, which holds all that differs from one model to the next.

Defining such a class is enough to make it known, and every file in this folder is imported.
"""

import pkgutil
from importlib import import_module

from glmlib.errors import GLMError, unknown
from glmlib.families.base import FAMILIES, Family
from glmlib.families.calculus import over_all_rows
from glmlib.families.corrections import CASES_PER_COEFFICIENT, Ratio, Tests, Wald, as_if_normal

__all__ = [
    "CASES_PER_COEFFICIENT",
    "FAMILIES",
    "Family",
    "Ratio",
    "Tests",
    "Wald",
    "as_if_normal",
    "family_called",
    "over_all_rows",
]

for module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")


def family_called(name: str, link: str | None = None) -> Family:
    """Look a family up by its name.

    >>> family_called("poisson").likelihood
    'Poisson(mu)'
    """
    if str(name).lower() == "normal":  # the nearest spelling, lognormal, is another model
        raise GLMError("The normal family goes by R's name for it: write family='gaussian'.")
    if str(name) not in FAMILIES:
        raise unknown("family", name, sorted(FAMILIES), most=len(FAMILIES))
    return FAMILIES[name](link)
