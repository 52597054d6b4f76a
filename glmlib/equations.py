"""From the parameters to each row's eta, mean and distribution.

In a plain model, eta is X beta, and the family does the rest. This file adds the two things that
a formula can ask for beyond that:

    groups      eta also holds Z u, where u is the random effects of the row's group
    parameters  one such as sigma differs from row to row: its free value also holds W slopes
"""

import json
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import special

from glmlib.design import Rows
from glmlib.families import Family
from glmlib.parameters import POSITIVE, REAL, UNIT, Numbers, Params


class Varying(NamedTuple):
    """A parameter with a formula. Under its own name goes its value at the predictors' means."""

    name: str
    is_proportion: bool
    has_limit: bool
    start: int  # its columns of W
    stop: int

    @property
    def slopes(self) -> str:
        return f"{self.name}_slopes"

    @property
    def coefficients(self) -> str:
        """What results call the coefficients of its formula."""
        return f"{'logit' if self.is_proportion else 'log'}_{self.name}"


class Random(NamedTuple):
    """The random effects of one grouping."""

    number: int
    start: int  # its columns of Z
    stop: int

    @property
    def u(self) -> str:
        """The parameter with a row for each group. Without it, all groups count as new."""
        return f"u_{self.number + 1}"

    @property
    def cov(self) -> str:
        """The parameter that holds the lower triangle of their covariance matrix."""
        return f"cov_{self.number + 1}"


@dataclass(frozen=True)
class Equations:
    """beta and the parameters may hold one value each, or have an axis of draws in front."""

    family: Family
    varying: tuple[Varying, ...] = ()
    random: tuple[Random, ...] = ()

    def as_text(self) -> str:
        """All but the family, to be stored with a posterior."""
        return json.dumps([self.varying, self.random])

    @classmethod
    def from_text(cls, family: Family, text: str) -> "Equations":
        varying, random = json.loads(text)
        return cls(
            family, tuple(Varying(*own) for own in varying), tuple(Random(*term) for term in random)
        )

    def at(self, rows: Rows, beta: np.ndarray, params: Params) -> tuple[np.ndarray, Params]:
        """Each row's eta and parameters. In a new group, the random effects are taken as 0."""
        eta, by_row = self.family.linear_predictor(rows, beta), dict(params)
        for term in self.random:
            if term.u in params:
                eta = eta + _added(rows, term, params[term.u]).reshape(eta.shape)
        for own in self.varying:
            support = UNIT if own.is_proportion else POSITIVE
            shift = np.sum(rows.W[:, own.start : own.stop] * params[own.slopes], axis=-1)
            by_row[own.name] = support.from_free(support.to_free(params[own.name]) + shift)
        return eta, by_row

    def for_new_groups(self, params: Params) -> Params:
        """The parameters without the fitted groups' own random effects."""
        known = [term.u for term in self.random]
        return {name: value for name, value in params.items() if name not in known}

    def loglik(self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params) -> np.ndarray:
        """Each row's log-likelihood, given its group's random effects."""
        return self.family.loglik(y, *self.at(rows, beta, params), rows)

    def mean(self, rows: Rows, beta: np.ndarray, params: Params) -> np.ndarray:
        """The mean of y. For a row of a new group, it is averaged over the population of groups."""
        family, (eta, by_row) = self.family, self.at(rows, beta, params)
        if not self.random or family.link.support is REAL:
            return family.mean(eta, by_row)
        cov = self.unknown_part(rows, params)
        if not cov.any():
            return family.mean(eta, by_row)
        if family.link.support is POSITIVE:  # under the log link, the average is known
            return family.mean(eta + cov.reshape(eta.shape) / 2, by_row)
        root, mean = square_root(cov), 0.0
        for node, weight in zip(*_normal_nodes(cov.shape[-1]), strict=True):
            mean = mean + weight * family.mean(eta + (root @ node).reshape(eta.shape), by_row)
        return np.asarray(mean)

    def unknown_part(self, rows: Rows, params: Params) -> np.ndarray:
        """The variance that new groups add to eta, by draw and row.

        It is a matrix, because a nominal outcome has several etas. Otherwise it is 1 by 1.
        """
        total = np.zeros((1, len(rows.X), 1, 1))
        for term in self.random:
            Z = rows.Z[:, term.start : term.stop]
            if term.u in params:
                Z = Z * (rows.groups[:, [term.number]] >= np.shape(params[term.u])[-2])
            cov = as_matrix(params[term.cov])
            q, etas = Z.shape[1], cov.shape[-1] // Z.shape[1]
            cov = cov.reshape(-1, q, etas, q, etas)
            total = total + np.einsum(
                "npq,dpaqb->dnab", Z[:, :, None] * Z[:, None], cov, optimize=True
            )
        return total

    def draw(
        self, rows: Rows, beta: np.ndarray, params: Params, rng: np.random.Generator
    ) -> np.ndarray:
        """Simulate y. Each new group first draws its random effects."""
        eta, by_row = self.at(rows, beta, params)
        for term in self.random:
            root = square_root(as_matrix(params[term.cov]))
            root = root.reshape(-1, *root.shape[-2:])
            size = (len(root), rows.groups[:, term.number].max() + 1, root.shape[-1])
            u = rng.normal(size=size) @ root.mT
            if term.u in params:
                u[:, : np.shape(params[term.u])[-2]] = 0  # those groups have their own
            eta = eta + _added(rows, term, u).reshape(eta.shape)
        return self.family.draw(eta, by_row, rows, rng)


def as_matrix(triangle: Numbers) -> np.ndarray:
    """A symmetric matrix from its lower triangle, which runs row by row along the last axis.

    >>> as_matrix(np.array([4, 1, 9]))
    array([[4., 1.],
           [1., 9.]])
    """
    *by_draw, length = np.shape(triangle)
    size = int(np.sqrt(2 * length))
    row, column = np.tril_indices(size)
    matrix = np.zeros((*by_draw, size, size))
    matrix[..., row, column] = matrix[..., column, row] = triangle
    return matrix


def square_root(cov: np.ndarray) -> np.ndarray:
    """R such that R @ R.T is the covariance matrix, which may be singular."""
    sd = np.sqrt(np.maximum(np.diagonal(cov, axis1=-2, axis2=-1), 1e-300))[..., None]
    if cov.shape[-1] == 1:
        return sd
    variances, directions = np.linalg.eigh(cov / sd / sd.mT)
    return sd * (directions * np.sqrt(np.maximum(variances, 0))[..., None, :]) @ directions.mT


def _added(rows: Rows, term: Random, u: Numbers) -> np.ndarray:
    """Z u, by draw, row and eta. A group that u does not reach gets 0."""
    u, codes, Z = np.asarray(u), rows.groups[:, term.number], rows.Z[:, term.start : term.stop]
    is_known = codes < u.shape[-2]
    u = u.reshape(-1, u.shape[-2], Z.shape[1], u.shape[-1] // Z.shape[1])
    return np.einsum("nq,dnqa->dna", Z * is_known[:, None], u[:, codes * is_known])


@cache
def _normal_nodes(dimensions: int) -> tuple[np.ndarray, np.ndarray]:
    """Points and weights that stand in for a standard normal distribution."""
    if dimensions == 1:
        # An even grid copes with the steep logistic curves of large SDs better than Gauss's rule.
        nodes = np.linspace(-5, 5, 41)
        return nodes[:, None], special.softmax(-(nodes**2) / 2)
    from scipy.stats import qmc

    nodes = special.ndtri(qmc.Sobol(dimensions, scramble=False).random(128) + 1 / 256)
    return np.vstack([nodes, -nodes]), np.full(256, 1 / 256)
