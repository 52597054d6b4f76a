"""A posterior's file: the draws and the coded data as netCDF, and then a checksum."""

from hashlib import sha256
from pathlib import Path

from glmlib.bayes import draws
from glmlib.saving.refusals import check_format, damaged

BEFORE_CHECKSUM = b"\nglmlib sha256:"


def write(post: draws.Tree, path: Path) -> None:
    post.to_netcdf(path, engine="h5netcdf")
    # Given a damaged file, the netCDF reader may hang, or return other numbers without a word. So
    # a checksum goes after the end, where that reader does not look, and we test it first.
    checksum = sha256(path.read_bytes()).digest()
    with path.open("ab") as file:
        file.write(BEFORE_CHECKSUM + checksum)


def read(path: Path) -> draws.Tree:
    import xarray as xr

    body, mark, checksum = path.read_bytes().rpartition(BEFORE_CHECKSUM)
    if mark and checksum != sha256(body).digest():  # a file from to_netcdf has no mark
        raise damaged(path)
    # Read it whole and close it, so that the file may then be moved or replaced.
    post = xr.load_datatree(path, engine="h5netcdf")
    check_format(path, post.attrs.get("glmlib_format"), draws.FORMAT)
    return post


def was_saved(path: Path) -> bool:
    return BEFORE_CHECKSUM in path.read_bytes()
