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

from glmlib.design import Rows, sums_by_group
from glmlib.equations import Random
from glmlib.families import over_all_rows
from glmlib.likelihood import Likelihood
from glmlib.parameters import Params

NODES = np.polynomial.hermite_e.hermegauss(21)  # and their weights
ONE_NODE = np.polynomial.hermite_e.hermegauss(1)  # is exact if the groups do not vary
ROWS_AT_A_TIME = 10_000

type Stack = tuple[np.ndarray, np.ndarray, Params, Rows]  # y, eta, and the rest that a family asks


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
        by_group = special.logsumexp(self._grid(point).log_terms, axis=0)
        return float(by_group.sum()) - self.pull(point)

    def derivatives(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each node's own derivatives, averaged by how well the node suits its group."""
        grid, weights = self._grid(point), self.spec.rows.weights
        say = special.softmax(grid.log_terms, axis=0)
        columns = self.columns() + [np.ones((len(weights), 1))] * self._has_variance

        gradients = np.zeros((say.shape[1], len(point)))  # one for each group
        hessian = np.zeros((len(point), len(point)))
        for nodes in self._batches(len(say)):
            first, second = self._row_derivatives(grid, nodes)
            say_by_row = say[nodes][:, self._codes]
            averages = (np.einsum("...ji,ji->...i", each, say_by_row) for each in (first, second))
            hessian += over_all_rows(columns, weights, *averages)[1]

            # Where a group's nodes disagree about the gradient, the peak is flatter by as much.
            for own_first, own_say in zip(first.swapaxes(0, 1), say[nodes], strict=True):
                by_row = [slope[:, None] * A for slope, A in zip(own_first, columns, strict=True)]
                by_group = self._by_group @ np.hstack(by_row)
                gradients += own_say[:, None] * by_group
                hessian += (by_group.T * own_say) @ by_group
        return self.with_pull(point, gradients.sum(axis=0), hessian - gradients.T @ gradients)

    def with_random_effects(self, point: np.ndarray) -> "Integrated":
        """The same, holding each group's most likely random effect, for predictions."""
        grid, (_, params) = self._grid(point), self.split(point)
        modes = grid.v[len(grid.v) // 2] * np.sqrt(params[self._term.cov])
        return replace(self, held=self.held | {self._term.u: modes[:, None]})

    @property
    def _term(self) -> Random:
        return self.spec.equations.random[0]

    @property
    def _codes(self) -> np.ndarray:
        return self.spec.rows.groups[:, 0]

    @property
    def _has_variance(self) -> bool:
        return self._term.cov not in self.held

    @cached_property
    def _by_group(self) -> sparse.csr_array:
        return sums_by_group(self._codes, self.spec.rows.weights)

    def _batches(self, nodes: int) -> list[slice]:
        size = max(ROWS_AT_A_TIME // len(self._codes), 1)
        return [slice(start, start + size) for start in range(0, nodes, size)]

    def _stacked(self, eta: np.ndarray, params: Params) -> Stack:
        """Several nodes' etas as one long table, for which the family needs only one call."""
        spec, row = self.spec, np.tile(np.arange(eta.shape[1]), len(eta))
        by_row = {own.name: np.take(params[own.name], row) for own in spec.equations.varying}
        return spec.y[row], eta.ravel(), params | by_row, spec.standard_rows.take(row)

    def _row_derivatives(self, grid: Grid, nodes: slice) -> tuple[np.ndarray, np.ndarray]:
        """The family's, and last those in log(variance). The last two axes are nodes and rows."""
        effect = grid.per_sd * grid.v[nodes][:, self._codes]
        stack = self._stacked(grid.eta + effect, grid.params)
        first, second = self.spec.family.row_derivatives(*stack, self.free_by_row)

        numbers = [*range(len(self.columns())), *[0] * self._has_variance]
        first, second = first[numbers], second[np.ix_(numbers, numbers)]
        if self._has_variance:  # it acts through eta, which moves by half the effect
            moves = effect.ravel() / 2
            first[-1] *= moves
            second[-1] *= moves
            second[:, -1] *= moves
            second[-1, -1] += first[-1] / 2

        # A node that a group rules out may have no derivatives, and has no say.
        first[~np.isfinite(first)], second[~np.isfinite(second)] = 0, 0
        return first.reshape(-1, *effect.shape), second.reshape(len(first), -1, *effect.shape)

    def _grid(self, point: np.ndarray) -> Grid:
        spec, (beta, params) = self.spec, self.split(point)
        rows, codes = spec.standard_rows, self._codes
        params.pop(self._term.u, None)
        eta, params = spec.equations.at(rows, beta, params)
        per_sd = rows.Z[:, 0] * np.sqrt(params[self._term.cov])

        def log_joint(v: np.ndarray) -> np.ndarray:
            if v.ndim == 1:
                loglik = spec.family.loglik(spec.y, eta + per_sd * v[codes], params, rows)
            else:
                stack = self._stacked(eta + per_sd * v[:, codes], params)
                loglik = spec.family.loglik(*stack).reshape(len(v), -1)
            return (self._by_group @ loglik.T).T - (v**2 + np.log(2 * np.pi)) / 2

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

        nodes, weights = NODES if self._has_variance else ONE_NODE
        v = mode + nodes[:, None] / np.sqrt(bend)
        log_widths = (np.log(weights) + nodes**2 / 2)[:, None] - np.log(bend) / 2
        heights = np.vstack([log_joint(v[batch]) for batch in self._batches(len(v))])
        return Grid(eta, params, per_sd, v, log_widths + heights)
