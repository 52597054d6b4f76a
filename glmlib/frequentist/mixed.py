"""What a fit says about its groups: how they vary, and how well each one's own eta is known."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import splu

from glmlib.design import Rows
from glmlib.equations import as_matrix, square_root
from glmlib.frequentist.maximum import Maximum
from glmlib.frequentist.variances import random_columns
from glmlib.parameters import Params
from glmlib.spec import Spec

SINGULAR = (
    "Singular fit: a random effect is estimated to have an SD of 0, or to follow exactly from the "
    "others. These data cannot show every way in which the groups differ. The fixed effects can "
    "still be reported: keep the model and say so, or use posterior()."
)
ROWS_AT_A_TIME = 500


def sds_and_correlations(spec: Spec, params: Params) -> pd.DataFrame:
    """A row for each SD and each correlation of the random effects."""
    found = {}
    for term, grouping in zip(spec.equations.random, spec.design.groupings, strict=True):
        B, names = grouping.standard, grouping.terms
        cov = B @ as_matrix(params[term.cov]) @ B.T
        sd = np.sqrt(np.maximum(np.diag(cov), 0))
        for name, value in zip(names, sd, strict=True):
            found[grouping.name, f"sd({name})"] = value
        for a, b in zip(*np.triu_indices(len(names), k=1), strict=True):
            correlation = cov[a, b] / (sd[a] * sd[b]) if sd[a] * sd[b] > 0 else np.nan
            found[grouping.name, f"corr({names[a]}, {names[b]})"] = correlation
    index = pd.MultiIndex.from_arrays(np.reshape(list(found), (-1, 2)).T, names=["group", "term"])
    return pd.DataFrame({"estimate": list(found.values())}, index)


def random_effects(spec: Spec, params: Params) -> dict[str, pd.DataFrame]:
    """For each grouping, a row for each group."""
    return {
        grouping.name: pd.DataFrame(
            params[term.u] @ grouping.standard.T, grouping.labels, grouping.terms
        )
        for term, grouping in zip(spec.equations.random, spec.design.groupings, strict=True)
    }


def variance_from_known_groups(maximum: Maximum, rows: Rows) -> np.ndarray:
    """What the error in these rows' random effects adds to the variance of their eta.

    It can be negative, since a group's own rows may pin its eta down better than the intercept
    is known. We treat the random effects as further coefficients, each with its normal prior.
    """
    spec, (_, params) = maximum.likelihood.spec, maximum.likelihood.split(maximum.point)
    sizes = [len(grouping) for grouping in spec.design.groupings]
    if not (rows.groups < sizes).any():
        return np.zeros(len(rows.X))

    fixed, random = _as_columns(spec, spec.standard_rows, params)
    both = sparse.hstack([fixed, random], format="csr")
    information = spec.rows.weights * maximum.information_by_row()
    prior = np.concatenate([np.zeros(fixed.shape[1]), np.ones(random.shape[1])])
    precision = both.T @ sparse.diags_array(information) @ both + sparse.diags_array(prior)
    solve = splu(precision.tocsc(), permc_spec="MMD_AT_PLUS_A").solve

    fixed, random = _as_columns(spec, spec.standardized(rows), params)
    added = []
    for start in range(0, len(rows.X), ROWS_AT_A_TIME):
        x, z = (part[start : start + ROWS_AT_A_TIME].toarray() for part in (fixed, random))
        # The variance of x beta + z v, less that of x beta.
        added.append(np.sum(np.hstack([2 * x, z]).T * solve(np.hstack([0 * x, z]).T), axis=0))
    return np.concatenate(added)


def _as_columns(
    spec: Spec, rows: Rows, params: Params
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """X, and the columns of the random effects."""
    roots = [square_root(as_matrix(params[term.cov])) for term in spec.equations.random]
    X = np.column_stack([np.ones(len(rows.X)), rows.X]) if spec.has_thresholds else rows.X
    return sparse.csr_array(X), random_columns(spec, rows, roots)
