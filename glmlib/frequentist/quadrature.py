"""The likelihood of a model with one random effect, for any family.

A group's random effect is unknown, so its likelihood is an average over all the values that the
effect may have. Adaptive quadrature takes that average at a few well-chosen values: around the
most likely one, and as far out as the group's own rows allow. Chapter 29 does it by hand.
"""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from glmlib.design import sums_by_group
from glmlib.equations import Random
from glmlib.families import over_all_rows
from glmlib.likelihood import Likelihood
from glmlib.parameters import Params

NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(21)


class Grid(NamedTuple):
    """The values v at which each group's effect is tried, in SDs. Nodes run along axis 0."""

    eta: np.ndarray  # at v = 0
    params: Params
    per_sd: np.ndarray  # how far each row's eta moves with v
    v: np.ndarray
    log_terms: np.ndarray  # their exponentials add up to each group's likelihood


class Integrated(Likelihood):
    """The same landscape, with the random effect averaged out."""

    def height(self, point: np.ndarray) -> float:
        return float(special.logsumexp(self._grid(point).log_terms, axis=0).sum()) - self.pull(
            point
        )

    def derivatives(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each node's own derivatives, averaged by how well the node suits its group."""
        spec, grid, codes = self.spec, self._grid(point), self._codes
        rows, has_variance = spec.standard_rows, self._term.cov not in self.held
        own_columns = self.columns()
        numbers = [*range(len(own_columns)), *[0] * has_variance]  # the variance acts through eta

        gradients, hessian = np.zeros((grid.v.shape[1], len(point))), np.zeros((len(point),) * 2)
        for v, say in zip(grid.v, special.softmax(grid.log_terms, axis=0), strict=True):
            effect = grid.per_sd * v[codes]
            first, second = spec.family.row_derivatives(
                spec.y, grid.eta + effect, grid.params, rows, self.free_by_row
            )
            # A node that a group rules out may have no derivatives, and has no say.
            weights = rows.weights * say[codes]
            first, second = (
                np.nan_to_num(first[numbers]),
                np.nan_to_num(second[numbers][:, numbers]),
            )
            columns = own_columns + [effect[:, None] / 2] * has_variance  # in log(variance)
            hessian += over_all_rows(columns, weights, first, second)[1]
            if has_variance:
                hessian[-1, -1] += (weights * first[0]) @ effect / 4

            by_row = np.hstack(
                [slope[:, None] * A for slope, A in zip(first, columns, strict=True)]
            )
            by_group = self._by_group @ by_row
            gradients += say[:, None] * by_group
            hessian += (by_group.T * say) @ by_group
        return self.with_pull(point, gradients.sum(axis=0), hessian - gradients.T @ gradients)

    def with_random_effects(self, point: np.ndarray) -> "Integrated":
        """The same, holding each group's most likely random effect, for predictions."""
        grid, (_, params) = self._grid(point), self.split(point)
        modes = grid.v[len(NODES) // 2] * np.sqrt(params[self._term.cov])
        return replace(self, held=self.held | {self._term.u: modes[:, None]})

    @property
    def _term(self) -> Random:
        return self.spec.equations.random[0]

    @property
    def _codes(self) -> np.ndarray:
        return self.spec.rows.groups[:, 0]

    @cached_property
    def _by_group(self) -> sparse.csr_array:
        return sums_by_group(self._codes, self.spec.rows.weights)

    def _grid(self, point: np.ndarray) -> Grid:
        spec, (beta, params) = self.spec, self.split(point)
        rows, codes = spec.standard_rows, self._codes
        params.pop(self._term.u, None)
        eta, params = spec.equations.at(rows, beta, params)
        per_sd = rows.Z[:, 0] * np.sqrt(params[self._term.cov])

        def log_joint(v: np.ndarray) -> np.ndarray:
            loglik = spec.family.loglik(spec.y, eta + per_sd * v[codes], params, rows)
            return self._by_group @ loglik - (v**2 + np.log(2 * np.pi)) / 2

        # Newton's method, for all the groups at once.
        mode = np.zeros(self._by_group.shape[0])
        height = log_joint(mode)
        for _ in range(100):
            first, second = spec.family.row_derivatives(
                spec.y, eta + per_sd * mode[codes], params, rows, ()
            )
            bend = 1 + np.maximum(self._by_group @ (-(per_sd**2) * second[0, 0]), 0)
            step = np.nan_to_num((self._by_group @ (per_sd * first[0]) - mode) / bend)
            if np.max(np.abs(step) * np.sqrt(bend)) < 1e-5:
                break
            for _ in range(30):
                new_height = log_joint(mode + step)
                is_downhill = ~(new_height >= height - 1e-9)
                if not is_downhill.any():
                    break
                step[is_downhill] /= 2
            mode, height = mode + step, new_height

        v = mode + NODES[:, None] / np.sqrt(bend)
        log_widths = (np.log(WEIGHTS) + NODES**2 / 2)[:, None] - np.log(bend) / 2
        return Grid(eta, params, per_sd, v, log_widths + [log_joint(node) for node in v])
