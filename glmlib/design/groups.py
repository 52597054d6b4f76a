"""The groups that a bar in the formula makes, and whether their random effects can be estimated."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from glmlib.design import columns
from glmlib.design.estimable import constant
from glmlib.design.standard import standardizer
from glmlib.errors import GLMError, warn

FEW_GROUPS = 5


class Grouping:
    """One (terms | group) of a formula.

    Attributes:
        name: such as "subject", or "school:pupil".
        labels: what each group is called. A row's code is its group's place here.
        terms: what varies between the groups, such as "Intercept".
        standard: turns the terms' columns into those of `Rows.Z`, which are uncorrelated and of
            size 1. It also turns random effects of those into random effects of the terms.
    """

    def __init__(
        self,
        table: dict[str, pd.Series],
        terms: list[str],
        X: np.ndarray,
        Z: np.ndarray,
        cases: np.ndarray,
    ) -> None:
        self.name, self.terms = ":".join(table), terms
        table = {name: columns.as_levels(column) for name, column in table.items()}
        self._dtypes = {name: column.dtype for name, column in table.items()}
        keys = np.column_stack([column.cat.codes for column in table.values()])
        # One number for each combination of levels, in the order of those levels.
        self._shape = [len(dtype.categories) for dtype in self._dtypes.values()]
        self._keys, self.codes = np.unique(
            np.ravel_multi_index(keys.T, self._shape), return_inverse=True
        )
        self.sizes = np.bincount(self.codes, cases)
        self.standard, self.has_constant = standardizer(Z, cases)
        self._refuse_if_fixed(X, cases)
        self._check(Z, cases)

    def __len__(self) -> int:
        return len(self._keys)

    @cached_property
    def labels(self) -> pd.Index:
        places = np.unravel_index(self._keys, self._shape)
        parts = [
            dtype.categories[i] for dtype, i in zip(self._dtypes.values(), places, strict=True)
        ]
        if len(parts) == 1:
            return parts[0].rename(self.name)
        return pd.Index(
            [":".join(map(str, label)) for label in zip(*parts, strict=True)], name=self.name
        )

    @property
    def columns(self) -> list[str]:
        return list(self._dtypes)

    def codes_for(self, table: dict[str, pd.Series], n: int) -> np.ndarray:
        """Each new row's group. New groups get the next numbers, and so does a row without one."""
        if not set(self._dtypes) <= set(table):
            return len(self) + np.arange(n)
        given = pd.DataFrame({name: table[name] for name in self._dtypes})
        if given.isna().any(axis=None):
            raise columns.missing_in_new_data(self.name)
        keys = [_codes(given[name], dtype) for name, dtype in self._dtypes.items()]
        key = np.ravel_multi_index(keys, self._shape, mode="clip")
        is_known = (np.min(keys, axis=0) >= 0) & np.isin(key, self._keys)
        new = given.groupby(self.columns, observed=True, sort=False).ngroup().to_numpy()
        return np.where(is_known, np.searchsorted(self._keys, key), len(self) + new)

    def _refuse_if_fixed(self, X: np.ndarray, cases: np.ndarray) -> None:
        if not self.has_constant or not 1 < len(self) <= X.shape[1]:
            return
        X = X @ standardizer(X, cases)[0]
        within = left_within_groups(X, np.ones((len(X), 1)), self.codes, cases)
        if np.sum(np.linalg.eigvalsh(within) < 1e-9) >= len(self):
            raise GLMError(
                f"The fixed effects already give each group of {self.name!r} its own mean, so it "
                "cannot have a random intercept too. Keep one of the two. For people within a "
                "treatment, write treatment + (1 | treatment:person), with : in place of /."
            )

    def _check(self, Z: np.ndarray, cases: np.ndarray) -> None:
        if len(self) == 1:
            raise constant(self.name)
        if len(self) < 3:
            raise GLMError(
                f"Too few groups: {self.name!r} has {len(self)}, which cannot show how they vary. "
                f"Make it an ordinary predictor, C({self.columns[-1]}), in place of its bracket."
            )
        if len(self) < FEW_GROUPS:
            warn(
                f"{self.name!r} has only {len(self)} groups, so their SD is barely estimated. If "
                "these very groups are what you ask about, make it an ordinary predictor. If they "
                "stand for others, use posterior(), with a prior for the SD."
            )
        if self.has_constant and len(self.terms) > 1:
            slopes = (Z @ self.standard)[:, 1:]
            within = left_within_groups(slopes, np.ones((len(Z), 1)), self.codes, cases)
            for j in range(len(within)):
                if np.linalg.eigvalsh(within[: j + 1, : j + 1]).min() < 1e-9:
                    raise GLMError(
                        f"{self.terms[j + 1]!r} does not vary within any group of {self.name!r}, "
                        "so no group has a slope of its own for it. Remove it from that bracket. "
                        "It can stay among the fixed effects."
                    )


def _codes(column: pd.Series, dtype: pd.CategoricalDtype) -> np.ndarray:
    """The group 13 is also "13" and 13.0. If we missed that, it would pass for a new group."""
    codes = columns.codes_like(column, dtype)
    as_text = pd.CategoricalDtype(dtype.categories.astype(columns.TEXT))
    return np.where(codes >= 0, codes, columns.codes_like(columns.as_levels(column), as_text))


def sums_by_group(codes: np.ndarray, weights: np.ndarray) -> sparse.csr_array:
    """A matrix that turns a value for each row into a weighted sum for each group.

    >>> sums_by_group(np.array([0, 1, 0]), np.ones(3)) @ np.array([1, 2, 3])
    array([4., 2.])
    """
    return sparse.csr_array((weights, (codes, np.arange(len(codes)))))


def fitted_by_group(
    X: np.ndarray, Z: np.ndarray, codes: np.ndarray, cases: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Let each group fit Z to X's columns: the coefficients, and the covariance left over."""
    by_group = sums_by_group(codes, cases)
    ZZ = np.stack([by_group @ (z[:, None] * Z) for z in Z.T], axis=1)
    ZX = np.stack([by_group @ (z[:, None] * X) for z in Z.T], axis=1)
    coefficients = np.linalg.pinv(ZZ, 1e-10, hermitian=True) @ ZX
    explained = np.tensordot(ZX, coefficients, axes=([0, 1], [0, 1]))
    return coefficients, ((X.T * cases) @ X - explained) / cases.sum()


def left_within_groups(
    X: np.ndarray, Z: np.ndarray, codes: np.ndarray, cases: np.ndarray
) -> np.ndarray:
    """The second of those alone."""
    return fitted_by_group(X, Z, codes, cases)[1]
