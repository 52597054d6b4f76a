"""Why a file cannot be opened."""

from pathlib import Path

from glmlib.errors import GLMError


def damaged(path: Path) -> GLMError:
    return GLMError(
        f"{path.name!r} cannot be read: it is damaged, or was changed after it was saved. "
        "Use another copy, or fit the model and save it under a new name."
    )


def check_format(path: Path, found: int | None, latest: int) -> None:
    if found is None:
        raise GLMError(
            f"{path.name!r} was not saved by glmlib. Open PyMC's or Bambi's posterior with "
            "xarray.open_datatree, and a table with pandas."
        )
    if found > latest:
        raise GLMError(
            f"{path.name!r} has format {found}, and this glmlib reads formats up to {latest}. "
            "Update glmlib to open it."
        )
