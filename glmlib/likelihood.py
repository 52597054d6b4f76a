"""A model's log-likelihood as a landscape to climb.

A point in it is one vector: the coefficients of the standardized predictors, and then the free
values of the family's own parameters.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from glmlib.climbing import Summit, climb
from glmlib.parameters import Parameter, Params, free_vector, values_from
from glmlib.spec import Spec


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The log-likelihood of a model. Any of the family's parameters may be `held` at a value."""

    spec: Spec
    held: Params = field(default_factory=dict)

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
        family, rows = self.spec.family, self.spec.standard_rows
        beta, params = self.split(point)
        eta = family.linear_predictor(rows, beta)
        return float(rows.weights @ family.loglik(self.spec.y, eta, params, rows))

    def derivatives(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its gradient and its Hessian."""
        spec = self.spec
        return spec.family.derivatives(spec.y, spec.standard_rows, *self.split(point), self.free)

    @property
    def longest_step(self) -> np.ndarray:
        """One leap in log(theta) can land on the plateau beyond the peak, so those stay short."""
        n_free = sum(parameter.size for parameter in self.free)
        return np.concatenate([np.full(self.n_coefficients, np.inf), np.full(n_free, 1.5)])

    def climb_from(self, start: np.ndarray) -> Summit:
        return climb(self.height, self.derivatives, start, self.longest_step)
