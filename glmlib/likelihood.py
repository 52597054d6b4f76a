"""A model's log-likelihood as a landscape to climb.

A point in it is one vector: the coefficients of the standardized predictors, and then the free
values of the family's own parameters.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from glmlib.climbing import Summit, climb
from glmlib.families import over_all_rows
from glmlib.parameters import Parameter, Params, free_vector, values_from
from glmlib.spec import Spec

FAINT = 1e-4  # as much as a normal prior with an SD of 100


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The log-likelihood of a model. Any of the family's parameters may be `held` at a value."""

    spec: Spec
    held: Params = field(default_factory=dict)

    @classmethod
    def without_groups(cls, spec: Spec) -> "Likelihood":
        """As if all the random effects were 0, which is good enough for a first guess."""
        return cls(spec, {term.cov: np.zeros(1) for term in spec.equations.random})

    @cached_property
    def free(self) -> tuple[Parameter, ...]:
        return tuple(p for p in self.spec.parameters if p.name not in self.held)

    @cached_property
    def n_coefficients(self) -> int:
        return int(np.prod(self.spec.beta_shape))

    def point(self, beta: np.ndarray, params: Params) -> np.ndarray:
        """Values as one vector. A parameter that is not given takes its declared start."""
        declared = {parameter.name: parameter.start for parameter in self.free}
        return np.concatenate([beta.ravel(), free_vector(self.free, declared | params)])

    def split(self, point: np.ndarray) -> tuple[np.ndarray, Params]:
        """The way back from `point`."""
        beta = point[: self.n_coefficients].reshape(self.spec.beta_shape)
        return beta, self.held | values_from(self.free, point[self.n_coefficients :])

    def values(self, point: np.ndarray) -> tuple[np.ndarray, Params]:
        """The coefficients of X itself, and the parameters that go with them."""
        beta, params = self.split(point)
        return self.spec.uncentred(self.spec.T @ beta, params)

    def height(self, point: np.ndarray) -> float:
        """The log-likelihood of all the rows."""
        spec, rows = self.spec, self.spec.standard_rows
        loglik = spec.equations.loglik(spec.y, rows, *self.split(point))
        return float(rows.weights @ loglik) - self.pull(point)

    def derivatives(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its gradient and its Hessian."""
        spec, rows, (beta, params) = self.spec, self.spec.standard_rows, self.split(point)
        if not spec.equations.varying:
            return spec.family.derivatives(spec.y, rows, beta, params, self.free)
        eta, params = spec.equations.at(rows, beta, params)
        first, second = spec.family.row_derivatives(spec.y, eta, params, rows, self.free_by_row)
        return self.with_pull(point, *over_all_rows(self.columns(), rows.weights, first, second))

    # For parameters that have a formula

    @cached_property
    def free_by_row(self) -> tuple[Parameter, ...]:
        """Those of the free parameters that the family itself knows."""
        return tuple(p for p in self.free if p.name in self.spec.own_parameters)

    def columns(self) -> list[np.ndarray]:
        """For eta and for each of their free values, how it moves in each row with the point."""
        rows = self.spec.standard_rows
        W = {own.name: rows.W[:, own.start : own.stop] for own in self.spec.equations.varying}
        columns, ones = [rows.X], np.ones((len(rows.X), 1))
        for parameter in self.free_by_row:
            columns += [np.hstack([ones, W.get(parameter.name, ones[:, :0])])] * parameter.size
        return columns

    def pull(self, point: np.ndarray) -> float:
        """In some rows theta, say, may head for its limit. A faint pull stops it on the way."""
        return float(self._pulled @ point**2 / 2)

    def with_pull(
        self, point: np.ndarray, gradient: np.ndarray, hessian: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        return gradient - self._pulled * point, hessian - np.diag(self._pulled)

    @cached_property
    def _pulled(self) -> np.ndarray:
        spec, names = self.spec, set()
        for own in spec.equations.varying:
            if own.has_limit:
                names |= {own.name, own.slopes}
        strengths = [np.full(p.size, FAINT * (p.name in names)) for p in self.free]
        return np.concatenate([np.zeros(self.n_coefficients), *strengths])

    @property
    def longest_step(self) -> np.ndarray:
        """One leap in log(theta) can land on the plateau beyond the peak, so those stay short."""
        n_free = sum(parameter.size for parameter in self.free)
        return np.concatenate([np.full(self.n_coefficients, np.inf), np.full(n_free, 1.5)])

    def climb_from(self, start: np.ndarray) -> Summit:
        return climb(self.height, self.derivatives, start, self.longest_step)
