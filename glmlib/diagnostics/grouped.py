"""A mixed model at its estimates, with what the checks need to know about each case.

Near its estimates, any mixed model acts like weighted least squares in which the random effects
are further coefficients, each drawn towards 0. That picture tells how far the fit has followed
each case, and what a further term would gain, without fitting it.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy import sparse, special, stats

from glmlib.diagnostics.peak import Peak
from glmlib.equations import as_matrix, square_root
from glmlib.errors import GLMError
from glmlib.frequentist.maximum import Start, maximize
from glmlib.spec import Spec

QUANTILES = (np.arange(15) + 0.5) / 15  # of each case's outcome, to average its information over

type Effect = tuple[np.ndarray, np.ndarray]  # each case's group, and how one SD moves its eta


class GroupScores(NamedTuple):
    """How far each group departs from the model in one respect. z is N(0, 1) if none is odd."""

    z: np.ndarray
    information: np.ndarray
    df: float  # the number of groups, less what the fixed effects use up


class GroupedPeak(Peak):
    """`values` are beta and the other parameters, with each group's random effects.

    `added` are random slopes that the formula lacks. The tests allow for them, but eta does not.
    """

    def __init__(self, spec: Spec, values: Start, added: tuple[Effect, ...] = ()) -> None:
        self.spec, self.values, self.added = spec, values, added
        self.eta, self.params = spec.equations.at(spec.rows, *values)
        self.n, self.k = spec.n, values[0].size
        self.has_all_columns = True  # in eta, and not only in the tests

    @classmethod
    def fitted(cls, spec: Spec, added: tuple[Effect, ...] = ()) -> "GroupedPeak | None":
        """At the top of the likelihood, if the model has a fit."""
        try:
            maximum = maximize(spec, reml=spec.family.normal_errors)
        except GLMError:
            return None
        return cls(spec, maximum.likelihood.values(maximum.point), added)

    def of(self, spec: Spec) -> "GroupedPeak | None":
        is_a_group_lost = any(not np.bincount(codes).all() for codes in spec.rows.groups.T)
        if is_a_group_lost or np.any(spec.rows.groups.max(0) < self.spec.rows.groups.max(0)):
            return None
        return self.fitted(spec)

    def with_columns(self, columns: np.ndarray) -> "GroupedPeak":
        larger = self._larger(columns)
        peak = self.fitted(larger, self.added)
        if peak is None:  # the tests can still allow for the columns
            beta, params = self.values
            peak = GroupedPeak(larger, (np.pad(beta, (0, columns.shape[1])), params), self.added)
            peak.has_all_columns = False
        return peak

    def with_only(self, added: tuple[Effect, ...]) -> "GroupedPeak":
        """The same, with these added random slopes."""
        peak = GroupedPeak(self.spec, self.values, added)
        peak.has_all_columns = self.has_all_columns
        return peak

    @property
    def is_fitted(self) -> bool:
        return self.has_all_columns and not self.added

    # Single cases

    @cached_property
    def shrinkage(self) -> np.ndarray:
        return np.clip(self._random.power(2).sum(axis=1), 0, 0.999)

    @cached_property
    def leverage(self) -> np.ndarray:
        """The part that the fixed effects take, of what the random effects leave."""
        return np.clip(np.sum(self._fixed**2, axis=1) / (1 - self.shrinkage), 0, 0.999)

    def possible_eta(self, normal: np.ndarray) -> np.ndarray:
        """The eta that lies so many SDs from its mean, given what is known of the case's groups."""
        mean = self.spec.rows.offset + (self._target - self._residuals) / self._root
        return mean + normal * self._eta_sd

    def expected(self, quantity: Callable[..., np.ndarray]) -> np.ndarray:
        nodes, weights = special.roots_hermitenorm(7)
        values = [quantity(self.possible_eta(node), self.params) for node in nodes]
        return np.average(values, axis=0, weights=weights)

    def followed(self, quantity: Callable[..., np.ndarray]) -> float:
        step = 0.001 / np.maximum(self._root, 1)
        rise = quantity(self.eta + step, self.params) - quantity(self.eta - step, self.params)
        moves = rise / (2 * step) / self._root
        return float(moves @ (moves - self._left_of(moves)))

    # Tests

    def p_of_adding(self, columns: np.ndarray) -> float:
        """A score test. It takes the variances from the smaller model, so few groups do no harm."""
        weighted = columns * self._root[:, None]
        left = self._left_of(weighted)
        score = weighted.T @ self._residuals
        statistic = score @ np.linalg.pinv(weighted.T @ left, hermitian=True) @ score
        return float(
            stats.chi2.sf(statistic / self.inflation(left / self._root[:, None]), len(score))
        )

    def inflation(self, columns: np.ndarray, codes: np.ndarray | None = None) -> float:
        """How much noisier the cases are than the model allows, where these columns are large.

        With `codes`, each group first gets its own slope for each column, which is no noise.
        """
        weighted, residuals = columns * self._root[:, None], self._residuals
        variance = (1 - self.shrinkage) * (1 - self.leverage)
        if codes is not None:
            for column in weighted.T:
                unit = column / np.sqrt(np.bincount(codes, column**2) + 1e-300)[codes]
                residuals = residuals - unit * np.bincount(codes, unit * residuals)[codes]
                variance = np.maximum(variance - unit**2, 0.01)
        say = np.sum(weighted**2, axis=1)
        return max(1, say @ residuals**2 / (say @ variance))

    def group_scores(self, codes: np.ndarray, column: np.ndarray) -> GroupScores:
        """How hard each group pulls for a coefficient of its own for this column."""
        own = self._by_group((codes, column))
        whole = own.power(2).sum(axis=0)
        beyond_random = np.maximum(whole - (self._random.T @ own).power(2).sum(axis=0), 1e-300)
        information = beyond_random - np.sum((own.T @ self._fixed) ** 2, axis=1)
        information[information < 1e-9 * whole] = 0
        z = np.where(information > 0, own.T @ self._residuals, 0) / np.sqrt(information + 1e-300)
        return GroupScores(z, information, np.sum(information / beyond_random))

    def loss_at(self, beta: np.ndarray) -> float:
        """Twice the log-likelihood that these coefficients lose against the best ones."""
        missed = self._target - self._root * (self.spec.rows.X @ beta)
        return float(np.sum((self._fixed.T @ missed)[int(self.spec.has_thresholds) :] ** 2))

    # The weighted least squares

    @cached_property
    def information(self) -> np.ndarray:
        """Each case's weight: how sharply its log-likelihood bends in eta, on average."""
        family, rows = self.spec.family, self.spec.rows
        distribution = family.distribution(self.eta, self.params, rows)
        bend_at = partial(family.bend, eta=self.eta, params=self.params, rows=rows)
        average = bend_at(distribution.median())
        if not np.allclose(average, bend_at(self.spec.y), atol=0):  # for some links, y has no say
            average = np.mean([bend_at(distribution.ppf(below)) for below in QUANTILES], axis=0)
        return np.maximum(average, 0.001 * np.median(np.abs(average)))

    @property
    def _root(self) -> np.ndarray:
        return np.sqrt(self.information)

    @property
    def _eta_sd(self) -> np.ndarray:
        return np.sqrt(self.shrinkage) / self._root

    @cached_property
    def _target(self) -> np.ndarray:
        """What takes the outcome's place: eta, moved by the case's pull on it, and weighted."""
        spec = self.spec
        # The pull at the most likely eta alone would be biased where groups are small.
        pulls = [
            spec.family.row_derivatives(spec.y, eta, self.params, spec.rows, ())[0][0]
            for eta in (self.eta - self._eta_sd, self.eta + self._eta_sd)
        ]
        return self._root * (self.eta - spec.rows.offset) + np.mean(pulls, axis=0) / self._root

    @cached_property
    def _residuals(self) -> np.ndarray:
        return self._left_of(self._target)

    def _left_of(self, weighted: np.ndarray) -> np.ndarray:
        """What the fixed and the random effects would leave unexplained."""
        by_groups = self._random @ (self._random.T @ weighted)
        return weighted - by_groups - self._fixed @ (self._fixed.T @ weighted)

    @cached_property
    def _random(self) -> sparse.csr_array:
        """Directions D, such that the random effects alone would fit D @ D.T @ y to any y."""
        spec, effects = self.spec, list(self.added)
        for term in spec.equations.random:
            root = square_root(as_matrix(self.params[term.cov]))
            per_sd = spec.rows.Z[:, term.start : term.stop] @ root
            effects += [(spec.rows.groups[:, term.number], column) for column in per_sd.T]

        # Each effect adds what is new in it. With the finest groups first, most entries stay 0.
        found = sparse.csr_array((self.n, 0))
        for effect in sorted(effects, key=lambda effect: -effect[0].max()):
            columns = self._by_group(effect)
            new = columns - found @ (found.T @ columns)
            precision = columns.T @ new + sparse.eye_array(columns.shape[1])  # 1 is the prior's
            if precision.nnz == columns.shape[1]:
                new = new @ sparse.diags_array(precision.diagonal() ** -0.5)
            else:  # crossed groups share cases
                new = sparse.csr_array(new.toarray() @ _inverse_root(precision.toarray()))
            found = sparse.hstack([found, new], format="csr")
        return found

    @cached_property
    def _fixed(self) -> np.ndarray:
        """The directions that the fixed effects add to those."""
        columns = self.own_columns * self._root[:, None]
        new = columns - self._random @ (self._random.T @ columns)
        return new @ _inverse_root(columns.T @ new)

    def _by_group(self, effect: Effect) -> sparse.csr_array:
        """A weighted column for each group, which is 0 outside it."""
        codes, column = effect
        return sparse.csr_array((column * self._root, (np.arange(self.n), codes)))


def _inverse_root(precision: np.ndarray) -> np.ndarray:
    return np.linalg.inv(np.linalg.cholesky(precision)).T
