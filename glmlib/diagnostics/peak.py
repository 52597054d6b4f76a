"""A model at the top of its likelihood, with what the checks need to know about each case."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import linalg

from glmlib.delta import NUDGE
from glmlib.errors import GLMError
from glmlib.frequentist.maximum import Start, highest
from glmlib.parameters import Params
from glmlib.spec import Spec


class Peak:
    """`spec` has one row for each case. For separated data, this is a point far up the slope."""

    def __init__(self, spec: Spec, starts: list[Start] | None = None) -> None:
        self.spec = spec
        self.likelihood, self.summit = highest(spec, starts)
        self.eta, self.params = self._at(self.summit.point)
        self.n, self.k = spec.n, self.likelihood.n_coefficients

    @property
    def is_fitted(self) -> bool:
        """Are eta and the parameters the best ones for all that the model has?"""
        return self.summit.arrived

    def of(self, spec: Spec) -> "Peak | None":
        """The peak of a related model, if it has one."""
        return Peak(spec)

    @cached_property
    def predictors(self) -> dict[str, np.ndarray]:
        """Each predictor by itself: one centred column for a number, or indicators for levels."""
        table, coded = self.spec.table, {}
        for name in self.spec.design.predictors:
            if self.spec.design.levels_of(name) is None:
                columns = table[[name]].to_numpy(dtype=float)
            else:
                columns = pd.get_dummies(table[name], drop_first=True).to_numpy(dtype=float)
            coded[name] = columns - columns.mean(axis=0)
        return coded

    @property
    def own_columns(self) -> np.ndarray:
        """The standardized predictors, with a constant where thresholds stand for one."""
        X = self.spec.standard_rows.X
        return np.column_stack([np.ones(self.n), X]) if self.spec.has_thresholds else X

    def new_part(self, columns: np.ndarray) -> np.ndarray:
        """What these columns can make and the model's own cannot, as uncorrelated columns."""
        own = self.own_columns
        columns = columns / (np.linalg.norm(columns, axis=0) + 1e-300)
        left_over = columns - own @ (own.T @ columns) / self.n  # `own` is standardized
        directions, sizes, _ = np.linalg.svd(left_over, full_matrices=False)
        return directions[:, sizes > 1e-6]

    def with_columns(self, columns: np.ndarray) -> "Peak":
        """The model refitted with more columns, which come from `new_part`."""
        spec, larger = self.spec, self._larger(columns)

        # Start where this model ended. A parameter at its limit gets its usual first guess.
        beta, params = self.likelihood.split(self.summit.point)
        beta = larger.standard_rows.X.T @ (spec.standard_rows.X @ beta) / self.n
        free = {parameter.name: params[parameter.name] for parameter in self.likelihood.free}
        return Peak(larger, [(beta, free)])

    def _larger(self, columns: np.ndarray) -> Spec:
        spec = self.spec
        names = [f"column {len(spec.terms) + j}" for j in range(columns.shape[1])]
        return spec.with_columns(np.hstack([spec.rows.X, columns]), [*spec.terms, *names])

    def without(self, cases: np.ndarray) -> "Peak | None":
        """The model refitted without some cases, unless it cannot be fitted without them."""
        spec, kept = self.spec, np.delete(np.arange(self.n), cases)
        lost_a_level = len(np.unique(spec.y[kept])) < len(spec.levels)
        if lost_a_level or np.linalg.matrix_rank(spec.standard_rows.X[kept]) < len(spec.terms):
            return None
        rows = spec.rows.take(kept)
        fewer = replace(spec, positions=spec.positions[kept], y=spec.y[kept], rows=rows)
        fewer = fewer.with_columns(rows.X, spec.terms)
        if not spec.levels:
            try:
                spec.family.read_outcome(pd.Series(fewer.y), fewer.standard_rows)
            except GLMError:  # the other cases are fitted perfectly
                return None
        return self.of(fewer)

    def loglik(self, eta: np.ndarray, params: Params) -> np.ndarray:
        """Each case's log-likelihood."""
        return self.spec.family.loglik(self.spec.y, eta, params, self.spec.rows)

    def expected(self, quantity: Callable[..., np.ndarray]) -> np.ndarray:
        """Each case's `quantity(eta, params)`, averaged over what its groups' effects may be."""
        return quantity(self.eta, self.params)

    def followed(self, quantity: Callable[..., np.ndarray]) -> float:
        """The variance that the estimates' errors give to the quantity's sum over the cases."""
        up, down = self._nudged(quantity, len(self.summit.point))
        return float(np.sum(((up - down).sum(axis=1) / (2 * NUDGE)) ** 2))

    @cached_property
    def shrinkage(self) -> np.ndarray:
        """The part of each residual's variance that is lost, as random effects follow the case."""
        return np.zeros(self.n)

    @cached_property
    def pulls(self) -> np.ndarray:
        """How many standard errors each case (column) pulls the coefficients, in k directions.

        The last rows belong to the last coefficients, with the earlier ones allowed for.
        """
        up, down = self._nudged(self.loglik, self.k)
        return (up - down) / (2 * NUDGE)

    @cached_property
    def leverage(self) -> np.ndarray:
        """Each case's part of the information. In least squares, its hat value."""
        if self.spec.levels:
            up, down = self._nudged(self.loglik, self.k)
            bend = 2 * self.loglik(self.eta, self.params) - up - down
            parts = bend.sum(axis=0) / NUDGE**2
        else:
            weighted = self.spec.standard_rows.X * np.sqrt(self._information())[:, None]
            directions, _ = np.linalg.qr(weighted)
            parts = np.sum(directions**2, axis=1)
        return np.clip(parts, 0, 0.999)

    def _information(self) -> np.ndarray:
        """How sharply each case's log-likelihood would bend in eta, at its expected outcome.

        At the observed one, a large gamma outcome would count twice: as residual and as leverage.
        """
        family, rows = self.spec.family, self.spec.rows
        expected = family.mean(self.eta, self.params) * rows.trials
        if family.parameters_move_the_mean and not family.continuous:
            # A zero stays, since it tells next to nothing where there are extra zeros.
            expected = np.where(self.spec.y == 0, 0, np.ceil(expected))
        return np.fmax(family.bend(expected, self.eta, self.params, rows), 1e-300)

    def _nudged(self, quantity: Callable[..., np.ndarray], m: int) -> tuple[np.ndarray, np.ndarray]:
        """The quantity after small steps up and down in the point's first m entries."""
        # On the plateau of separated data a standard error is endless, so we set a limit to it.
        _, scale = self.spec.family.eta_scale(self.spec.y, self.spec.rows)
        curvatures, axes = np.linalg.eigh(-self.summit.hessian[:m, :m])
        information = (axes * np.maximum(curvatures, (100 * scale) ** -2)) @ axes.T
        steps = np.zeros((m, len(self.summit.point)))
        steps[:, :m] = NUDGE * linalg.inv(np.linalg.cholesky(information)) if m else 0

        shape = (m, *quantity(self.eta, self.params).shape)
        up = [quantity(*self._at(self.summit.point + step)) for step in steps]
        down = [quantity(*self._at(self.summit.point - step)) for step in steps]
        return np.reshape(up, shape), np.reshape(down, shape)

    def _at(self, point: np.ndarray) -> tuple[np.ndarray, Params]:
        return self.spec.equations.at(self.spec.standard_rows, *self.likelihood.split(point))
