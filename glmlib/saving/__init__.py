"""Keeping a result for another day: a fit as JSON, and a posterior as netCDF.

Neither file holds code, as a pickle does, so opening one runs nothing of its author's.
"""

import os
import shutil
import stat
from pathlib import Path
from tempfile import TemporaryDirectory

from glmlib.errors import GLMError
from glmlib.frequentist.fit import Fit
from glmlib.results import Fitted
from glmlib.saving import fits, posteriors
from glmlib.saving.refusals import damaged

FILES = {".json": fits, ".nc": posteriors}


def save(result: Fitted, path: str | Path) -> None:
    """Write a fit to a .json file, or a posterior to a .nc file. `load` opens it again.

    Either file holds the data that the model uses, so share it only as you would share those.
    It holds no other column, and none of the rows' labels, which could be people's names.
    A result of the same kind that was saved under that name is replaced, once the new file is
    complete, and its permissions stay. Any other file is left alone.

    >>> from glmlib import GLM, datasets
    >>> fit = GLM("murder_rate ~ low_income", datasets.murder_rates()).least_squares()
    >>> with TemporaryDirectory() as folder:
    ...     save(fit, Path(folder, "murder.json"))
    ...     again = load(Path(folder, "murder.json"))
    >>> again.table.equals(fit.table)
    True
    """
    if isinstance(result, Fit):
        kind, suffix = "fit", ".json"
    elif hasattr(result, "children") and "glmlib_format" in result.attrs:
        kind, suffix = "posterior", ".nc"
    else:
        raise GLMError(
            "save takes a fit or a posterior from glmlib, and then the file's name. For a table, "
            "use its to_csv. For PyMC's or Bambi's posterior, use its to_netcdf."
        )
    path = Path(path).expanduser()
    if path.suffix.lower() != suffix:
        raise GLMError(f"The file of a {kind} ends in {suffix}, as in '{kind}{suffix}'.")
    try:
        if path.exists():
            _check_replaceable(path, kind)
        # Renaming within one disk happens whole or not at all.
        with TemporaryDirectory(dir=path.resolve().parent) as folder:
            draft = Path(folder, "draft")
            FILES[suffix].write(result, draft)
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if path.exists():
                _copy_permissions(path, draft)
            draft.replace(path.resolve())
    except OSError as problem:
        raise GLMError(
            f"Cannot write {str(path)!r}: {problem.strerror or problem}. Choose a folder that "
            "exists, has room and may be written to."
        ) from None


def load(path: str | Path) -> Fitted:
    """Open what `save` wrote: a fit from a .json file, or a posterior from a .nc file.

    A fit brings its model along, as `fit.model`. A posterior goes with that, or with the same
    `GLM(...)` made anew. Files from a posterior's own `to_netcdf` open too.

    The rows are numbered by their places in the table that the model was given, from 0. For
    predictions under your table's own labels, pass the table: `fit.predict(data)`.
    """
    path = Path(path).expanduser()
    if path.suffix.lower() not in FILES:
        raise GLMError("load opens a fit (.json) or a posterior (.nc). For data, use read_table.")
    if not path.is_file():
        raise GLMError(f"There is no file {str(path)!r}. Check its name and its folder.")
    try:
        return FILES[path.suffix.lower()].read(path)
    except GLMError:
        raise
    except (OSError, ValueError, KeyError, TypeError, RuntimeError) as problem:
        raise damaged(path) from problem


def _check_replaceable(path: Path, kind: str) -> None:
    if not path.is_file() or not FILES[path.suffix.lower()].was_saved(path):
        raise GLMError(
            f"{path.name!r} exists, and is no {kind} that `save` wrote. It was left as it is. "
            "Choose another name, or delete that file first."
        )
    # Renaming asks only the folder's permission, so we must ask the file's.
    if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise GLMError(f"{path.name!r} is read-only, and was left as it is. Choose another name.")


def _copy_permissions(old: Path, new: Path) -> None:
    group = old.stat().st_gid
    if new.stat().st_gid != group:  # or else the group's rights would pass to other people
        shutil.chown(new, group=group)
    shutil.copystat(old, new)  # with any list of who may read it, and with the old date
    new.touch()
