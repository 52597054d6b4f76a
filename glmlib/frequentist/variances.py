"""How far the random effects' variances may be off, which glmm does not say.

A mean over the population of groups depends on them as well as on the coefficients, and the two
err together: a fit with too large an SD also has too steep a slope, and the mean hardly moves.
Taking their errors as independent would make its interval up to three times too wide.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import SuperLU, splu

from glmlib.climbing import inverse_curvature
from glmlib.delta import Delta
from glmlib.design import Rows
from glmlib.equations import as_matrix
from glmlib.likelihood import FAINT, Likelihood
from glmlib.parameters import Numbers, Params
from glmlib.spec import Spec

NUDGE = 1e-3  # on the link's scale


def joint_covariance(likelihood: Likelihood, point: np.ndarray, of_beta: np.ndarray) -> np.ndarray:
    """The covariance of all the point's entries, given that of the coefficients."""
    spec, (beta, params) = likelihood.spec, likelihood.split(point)
    if spec.family.normal_errors:
        return linalg.block_diag(of_beta, *_as_from_samples(likelihood, params))

    # The curvature tells how the roots err for a given beta, and how they follow beta's error.
    laplace, k = Laplace(spec, beta, params), len(beta)
    hessian = _last_rows_of_hessian(laplace.height, laplace.peak, k)
    given_beta, _ = inverse_curvature(hessian[:, k:] - FAINT * np.eye(len(hessian)))
    follow = np.vstack([np.eye(k), given_beta @ hessian[:, :k]])
    cov = follow @ of_beta @ follow.T + linalg.block_diag(0 * of_beta, given_beta)

    def as_point(values: np.ndarray) -> np.ndarray:
        roots = zip(spec.equations.random, laplace.roots(values), strict=True)
        variances = {term.cov: _triangle(root @ root) for term, root in roots}
        return likelihood.point(values[:k], params | variances)

    delta = Delta(laplace.peak, NUDGE**2 * np.eye(len(cov)))
    slopes = delta.slopes(delta.push(as_point))
    return slopes @ cov @ slopes.T


class Laplace:
    """Laplace's approximation of the log-likelihood, for values close to its peak.

    The values are beta, and then the square root of each grouping's covariance matrix. Unlike a
    variance, a root may be nudged either way from 0. The random effects are the root times v.
    """

    def __init__(self, spec: Spec, beta: np.ndarray, params: Params) -> None:
        self.spec, self.params, self.k = spec, params, len(beta)
        roots = [_symmetric_root(as_matrix(params[term.cov])) for term in spec.equations.random]
        self.peak = np.concatenate([beta, *map(_triangle, roots)])

        effects = zip(spec.equations.random, roots, strict=True)
        v = [np.ravel(params[term.u] @ np.linalg.pinv(root, 1e-4)) for term, root in effects]
        self.v = np.concatenate(v)
        for _ in range(3):  # the fit's own v is not exact enough for a second derivative
            eta, A = self._parts(self.peak)
            self.precision = self._precision(eta + A @ self.v, A)
            self.v = self._most_likely_v(eta, A)

    def height(self, values: np.ndarray) -> float:
        eta, A = self._parts(values)
        v, spec = self._most_likely_v(eta, A), self.spec
        eta = eta + A @ v
        loglik = spec.rows.weights @ spec.family.loglik(spec.y, eta, self.params, spec.rows)
        log_determinant = np.log(np.abs(self._precision(eta, A).U.diagonal())).sum()
        return float(loglik - v @ v / 2 - log_determinant / 2)

    def roots(self, values: np.ndarray) -> list[np.ndarray]:
        sizes = [np.size(self.params[term.cov]) for term in self.spec.equations.random]
        return [as_matrix(part) for part in np.split(values[self.k :], np.cumsum(sizes)[:-1])]

    def _parts(self, values: np.ndarray) -> tuple[np.ndarray, sparse.csr_array]:
        """eta without the random effects, and the matrix by which v adds to it."""
        spec, rows = self.spec, self.spec.standard_rows
        eta = spec.family.linear_predictor(rows, values[: self.k])
        return eta, random_columns(spec, rows, self.roots(values))

    def _precision(self, eta: np.ndarray, A: sparse.csr_array) -> SuperLU:
        spec = self.spec
        information = spec.rows.weights * spec.family.bend(spec.y, eta, self.params, spec.rows)
        precision = A.T @ A.multiply(information[:, None]) + sparse.eye_array(A.shape[1])
        return splu(precision.tocsc(), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0)

    def _most_likely_v(self, eta: np.ndarray, A: sparse.csr_array) -> np.ndarray:
        """Newton's method. So close to the peak, the precision there serves for every step."""
        spec, v = self.spec, self.v
        for _ in range(3):
            first, _ = spec.family.row_derivatives(spec.y, eta + A @ v, self.params, spec.rows, ())
            v = v + self.precision.solve(A.T @ (spec.rows.weights * first[0]) - v)
        return v


def random_columns(spec: Spec, rows: Rows, roots: list[np.ndarray]) -> sparse.csr_array:
    """A column for each random effect of each known group, scaled to a variance of 1."""
    values, places, start = [], [], 0
    for term, grouping, root in zip(
        spec.equations.random, spec.design.groupings, roots, strict=True
    ):
        codes, q = rows.groups[:, [term.number]], len(grouping.terms)
        is_known = codes < len(grouping)
        values.append(rows.Z[:, term.start : term.stop] @ root * is_known)
        places.append(start + codes * is_known * q + np.arange(q))
        start += len(grouping) * q
    row_starts = np.arange(len(rows.Z) + 1) * rows.Z.shape[1]
    entries = np.hstack(values).ravel(), np.hstack(places).ravel(), row_starts
    return sparse.csr_array(entries, shape=(len(rows.Z), start))


def _last_rows_of_hessian(
    height: Callable[[np.ndarray], float], point: np.ndarray, first: int
) -> np.ndarray:
    """By nudging. The rows before `first` are left out, to save the time that they would take."""
    nudges, here = NUDGE * np.eye(len(point)), height(point)

    def bend(step: np.ndarray) -> float:
        return (height(point + step) + height(point - step) - 2 * here) / NUDGE**2

    alone = [bend(nudge) for nudge in nudges]
    hessian = np.diag(alone)
    for a, b in combinations(range(len(point)), 2):
        if b >= first:
            hessian[a, b] = hessian[b, a] = (bend(nudges[a] + nudges[b]) - alone[a] - alone[b]) / 2
    return hessian[first:]


def _as_from_samples(likelihood: Likelihood, params: Params) -> list[np.ndarray]:
    """With normal errors the variances are independent of beta, and we take each as a sample's."""
    spec, blocks = likelihood.spec, []
    groups = {term.cov: spec.design.groupings[term.number] for term in spec.equations.random}
    for parameter in likelihood.free:
        if parameter.name in groups:
            blocks.append(_as_from_a_sample(params[parameter.name], len(groups[parameter.name])))
        else:
            blocks.append(np.eye(1) / (2 * spec.n))  # log(sigma), from the rows
    return blocks


def _as_from_a_sample(triangle: Numbers, n: int) -> np.ndarray:
    """How the entries of a covariance matrix err, if it is that of n observed cases."""
    if np.size(triangle) == 1:
        return np.array([[2 / (n - 1)]])  # a single variance is climbed by its logarithm
    cov = as_matrix(triangle)
    a, b = np.tril_indices(len(cov))
    return (cov[a][:, a] * cov[b][:, b] + cov[a][:, b] * cov[b][:, a]) / (n - 1)


def _symmetric_root(cov: np.ndarray) -> np.ndarray:
    variances, directions = np.linalg.eigh(cov)
    return directions * np.sqrt(np.maximum(variances, 0)) @ directions.T


def _triangle(matrix: np.ndarray) -> np.ndarray:
    return matrix[np.tril_indices(len(matrix))]
