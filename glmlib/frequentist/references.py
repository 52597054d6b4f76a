"""The distributions that a fit's tests refer to.

In a plain model, one t distribution serves every coefficient. With groups, or with a spread that
differs between rows, some questions rest on less information than others. So here each question
gets its own degrees of freedom. A question is a row of L, and asks whether L @ beta is 0, where
beta holds the coefficients of the standardized predictors.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from glmlib.design import Rows, fitted_by_group, left_within_groups
from glmlib.equations import as_matrix
from glmlib.families import CASES_PER_COEFFICIENT, Ratio, Tests, Wald
from glmlib.frequentist.maximum import Maximum
from glmlib.spec import Spec

NO_VARIANCE = 1e-6  # of a standardized random effect, on the link's scale


class Usual:
    """The family's own tests, whatever the question."""

    note = ""

    def __init__(self, maximum: Maximum) -> None:
        self.maximum, self.spec = maximum, maximum.likelihood.spec
        self.params = maximum.likelihood.split(maximum.point)[1]

    @cached_property
    def tests(self) -> Tests:
        return self.spec.tests(self.params)

    def wald(self, L: np.ndarray, is_effect: bool = False) -> Wald:
        """For each question by itself. Those run along all but the last axis of L."""
        return self.tests.effects if is_effect else self.tests.coefficients

    def ratio(self, L: np.ndarray) -> Ratio:
        """For all of L's rows together."""
        return self.tests.terms


class Satterthwaite(Usual):
    """Groups and normal errors: the df follow from how well the variances are estimated."""

    note = "The df are Satterthwaite's."

    def wald(self, L: np.ndarray, is_effect: bool = False) -> Wald:
        df = np.full(L.shape[:-1], np.inf)
        for place in np.ndindex(df.shape):
            if L[place].any() and np.isfinite(L[place]).all():
                df[place] = self._df(L[place] / np.abs(L[place]).max())
        return Wald(df=df)

    def _df(self, L: np.ndarray) -> float:
        assert self.maximum.solution is not None
        df = self.maximum.solution.df(L)
        return df if df > 0 else float(ByGroups(self.maximum).wald(L).df)  # if that has failed


class Between(NamedTuple):
    """What one grouping means for a test."""

    n: int  # its groups
    k: int  # the coefficients that are estimated from them
    mimicked: np.ndarray  # the changes of beta that its random effects could make as well
    levels: np.ndarray  # those of them that a random intercept could make
    has_singular_slopes: bool


class ByGroups(Usual):
    """Other mixed models. A question about what differs between groups, or about what has a random
    slope, has as many cases as there are groups. Any other question has the rows."""

    note = (
        "Tests and intervals use t, which is z if df is inf. "
        "The df count the groups for whatever varies between them."
    )

    @cached_property
    def between(self) -> list[Between]:
        """One for each grouping, fewest df first."""
        spec, rows, found = self.spec, self.spec.standard_rows, []
        for term, grouping in zip(spec.equations.random, spec.design.groupings, strict=True):
            Z, codes = rows.Z[:, term.start : term.stop], rows.groups[:, term.number]
            mimicked, levels = _mimicked(rows, Z, codes), _mimicked(rows, Z[:, :1], codes)
            k = int(np.ceil((mimicked.shape[1] + spec.has_thresholds) / Z.shape[1]))
            n = len(grouping)
            smallest_variance = np.linalg.eigvalsh(as_matrix(self.params[term.cov]))[0]
            has_singular_slopes = Z.shape[1] > 1 and smallest_variance < NO_VARIANCE
            found.append(Between(n, min(k, n - 1), mimicked, levels, has_singular_slopes))
        return sorted(found, key=lambda one: one.n - one.k)

    @cached_property
    def tests(self) -> Tests:
        """For questions within the groups. Each random effect has used up a case."""
        spec, k = self.spec, len(self.spec.terms)
        used = sum(len(grouping) * len(grouping.terms) for grouping in spec.design.groupings)
        k_between = max(one.mimicked.shape[1] for one in self.between)
        n = spec.family.independent_cases(spec.rows) - used + k_between
        if n >= CASES_PER_COEFFICIENT * k:
            return Tests()
        return spec.family.small_sample_tests(max(n, k + 2), k, self.params)

    def wald(self, L: np.ndarray, is_effect: bool = False) -> Wald:
        within = super().wald(L, is_effect)
        stretch, df = np.full(L.shape[:-1], within.stretch), np.full(L.shape[:-1], within.df)
        for one in reversed(self.between):
            is_between = _reaches(L, one.mimicked)
            # The likelihood makes the groups' variance too small, unless it has stopped at 0.
            stretch[is_between] = (
                1 if self.maximum.is_singular else np.sqrt(one.n / (one.n - one.k))
            )
            df[is_between] = self._cases(one, L[is_between][:, None]) - one.k
        return Wald(stretch, df)

    def ratio(self, L: np.ndarray) -> Ratio:
        for one in self.between:
            if _reaches(L, one.mimicked).any():
                # A singular fit has not had the freedom to estimate every slope's variance.
                lost = 0 if self.maximum.is_singular else slopes_in(self.spec, L) - 1
                return Ratio(self._cases(one, L[None]).item(), min(one.k + lost, one.n - 1))
        return self.tests.terms

    def _cases(self, one: Between, tests: np.ndarray) -> np.ndarray:
        """The number of groups, or more for slopes that are singular. Each of `tests` is an L.

        The fit cannot make their variance any smaller, and so the groups' df would
        be too cautious. As in Satterthwaite's rule, they count only for the part of a test's
        variance that is due to the groups. The rest follows from the family.
        """
        if not one.has_singular_slopes:
            return np.full(len(tests), one.n)
        k = tests.shape[-1]
        whole = tests @ self.maximum.cov[:k, :k] @ tests.mT
        within = tests @ self._cov_within_groups @ tests.mT
        due_to_groups = 1 - np.linalg.trace(np.linalg.solve(whole, within)) / tests.shape[1]
        fewest = np.sqrt(one.n / self.spec.n)  # there are no more cases than rows
        cases = np.round(one.n / np.clip(due_to_groups, fewest, 1) ** 2)
        return np.where(_reaches(tests, one.levels).any(axis=1), one.n, cases)

    @cached_property
    def _cov_within_groups(self) -> np.ndarray:
        """The covariance that beta would have if the random effects were known."""
        rows, information = self.spec.standard_rows, self.maximum.information_by_row(expected=True)
        return np.linalg.inv((rows.X.T * rows.weights * information) @ rows.X)


class BySpread(Usual):
    """A spread with a formula. A question has as many cases as went into the spread of the rows
    that it rests on. For two groups, this is all but Welch's test."""

    note = "Tests and intervals use t, with df that allow for the unequal spread."

    def wald(self, L: np.ndarray, is_effect: bool = False) -> Wald:
        n, k = np.full(L.shape[:-1], np.inf), np.zeros(L.shape[:-1])
        for place in np.ndindex(n.shape):
            if L[place].any() and np.isfinite(L[place]).all():
                n[place], k[place], _ = self.ratio(L[place][None])
        return Wald(1 / np.sqrt(1 - k / n), n - k)

    def ratio(self, L: np.ndarray) -> Ratio:
        cov, by_spread, leverage_by_spread = self._parts
        # Each direction in which the spread is estimated moves the questions' covariance so much.
        questions = np.linalg.solve(np.linalg.cholesky(L @ cov @ L.T), L @ cov)
        moves = questions @ by_spread @ questions.T
        n = len(L) / np.sum(moves**2)
        k = n * (np.trace(moves, axis1=1, axis2=2) @ leverage_by_spread) / len(L)
        k = float(np.clip(k, 0, 0.9 * n))
        return Ratio(float(n), k)

    @cached_property
    def _parts(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        spec, rows = self.spec, self.spec.standard_rows
        # A row's information is about the inverse of its variance, on the link's scale.
        information = self.maximum.information_by_row(expected=True)
        cov = np.linalg.inv((rows.X.T * rows.weights * information) @ rows.X)
        leverage = information * np.sum((rows.X @ cov) * rows.X, axis=1)

        spreads = [own for own in spec.equations.varying if not own.is_proportion]
        W = np.hstack([np.ones((len(spec.y), 1)), *(rows.W[:, s.start : s.stop] for s in spreads)])
        sizes, directions = np.linalg.eigh((W.T * rows.weights) @ W)
        is_real = sizes > 1e-9 * sizes.max()  # two parameters may have the same formula
        W = W @ directions[:, is_real] / np.sqrt(sizes[is_real])
        by_spread = np.array([(rows.X.T * rows.weights * information * w) @ rows.X for w in W.T])
        return cov, by_spread, (rows.weights * leverage) @ W


def reference_for(maximum: Maximum) -> Usual:
    spec = maximum.likelihood.spec
    if maximum.solution is not None and maximum.solution.has_f_test:
        return Satterthwaite(maximum)
    if spec.design.groupings:
        return ByGroups(maximum)
    if any(not own.is_proportion for own in spec.equations.varying):
        return BySpread(maximum)
    return Usual(maximum)


def slopes_in(spec: Spec, L: np.ndarray) -> int:
    """How many random slopes stand behind these questions, or 1 if none does.

    Their covariance has been estimated from the groups, and each beyond the first costs the joint
    test a degree of freedom, as in Hotelling's test.
    """
    rows, counts = spec.standard_rows, [1]
    for term in spec.equations.random:
        if len(L) > 1 and term.stop - term.start > 2:
            Z, codes = rows.Z[:, term.start : term.stop], rows.groups[:, term.number]
            coefficients, _ = fitted_by_group(rows.X @ L.T, Z, codes, rows.weights)
            sizes = np.linalg.eigvalsh(np.mean(coefficients @ coefficients.mT, axis=0))
            counts.append(min(int(np.sum(sizes > 0.5)), len(L)))
    return max(counts)


def _mimicked(rows: Rows, Z: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The changes of beta that random effects of these columns could all but make instead."""
    left_over, directions = np.linalg.eigh(left_within_groups(rows.X, Z, codes, rows.weights))
    return directions[:, left_over < 0.1]


def _reaches(L: np.ndarray, directions: np.ndarray) -> np.ndarray:
    return np.sum((L @ directions) ** 2, axis=-1) > 1e-4 * np.sum(L**2, axis=-1)
