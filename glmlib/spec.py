"""The frozen description of a model and its data. Every way of fitting starts from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import Protocol, TypedDict

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from glmlib.design import Data, Design, Rows, as_table, columns, too_few_rows
from glmlib.equations import Equations
from glmlib.errors import GLMError
from glmlib.extras import equations_of, with_extras
from glmlib.families import CASES_PER_COEFFICIENT, Family, Tests
from glmlib.parameters import Level, Parameter, Params

MOST_CASES = 5_000_000  # for work that needs a table of frequencies written out


class Signature(TypedDict):
    """What tells one model's results from another's, and its data from other data."""

    formula: str
    family: str
    link: str
    outcome: str  # a checksum
    rows_given: int
    rows_kept: str  # another


@dataclass(frozen=True, eq=False)
class Spec:
    """A linear predictor, a family and the data. `describe` makes one."""

    family: Family
    design: Design  # codes new data
    positions: np.ndarray  # where each row stands in the design's table
    outcome_dtype: columns.Dtype
    y: np.ndarray  # the outcome, with levels as 0, 1, 2, ...
    levels: list[Level]
    terms: list[str]  # one for each column of X
    rows: Rows  # X, and each row's offset, trials and weight
    parameters: tuple[Parameter, ...]  # all but the coefficients, such as sigma

    # A climb goes best on predictors that are centred, uncorrelated and of size 1. It gets
    # Z = (X - X_mean) @ T in place of X, so no result depends on the predictors' units.
    X_mean: np.ndarray
    T: np.ndarray
    standard_rows: Rows

    @property
    def formula(self) -> str:
        return self.design.formula.text

    @cached_property
    def equations(self) -> Equations:
        return equations_of(self.design, self.family, self.parameters)

    @cached_property
    def own_parameters(self) -> dict[str, Parameter]:
        """Those that the family has declared, by name."""
        added = {own.slopes for own in self.equations.varying}
        added |= {term.cov for term in self.equations.random}
        return {p.name: p for p in self.parameters if p.name not in added}

    @property
    def is_plain(self) -> bool:
        """Has it neither groups nor a formula for a parameter?"""
        return not (self.equations.random or self.equations.varying)

    @property
    def is_least_squares(self) -> bool:
        """Then t and F are exact."""
        return self.family.normal_errors and self.is_plain

    @property
    def n(self) -> int:
        """The number of cases: a row counts as often as its weight says."""
        return round(self.rows.weights.sum())

    @property
    def has_thresholds(self) -> bool:
        """Do thresholds take the intercept's place?"""
        return any(parameter.replaces_intercept for parameter in self.parameters)

    @property
    def is_small(self) -> bool:
        """Are there so few cases for each coefficient that the tests need a correction?"""
        coefficients = len(self.terms) + self.has_thresholds
        return self.family.independent_cases(self.rows) < CASES_PER_COEFFICIENT * coefficients

    def tests(self, params: Params) -> Tests:
        """How a fit with these parameters is tested."""
        choose = self.family.small_sample_tests if self.is_small else self.family.tests
        return choose(self.family.independent_cases(self.rows), len(self.terms), params)

    @property
    def index(self) -> pd.Index:
        """The label that each row has in the reader's table."""
        return self.design.index[self.positions]

    @cached_property
    def table(self) -> pd.DataFrame:
        """The columns that the model uses, with one row for each row of X."""
        return self.design.table.iloc[self.positions].reset_index(drop=True)

    @property
    def outcome_name(self) -> str:
        return str(self.design.outcome.name)

    @property
    def outcome_description(self) -> str:
        return self.family.describe_outcome(self.outcome_name, self.levels)

    @property
    def eta_labels(self) -> tuple[Level, ...]:
        """A nominal outcome has a linear predictor for each of these levels. Others have one."""
        return self.family.eta_labels(self.levels)

    @property
    def n_etas(self) -> int:
        return len(self.eta_labels) or 1

    @property
    def is_nominal(self) -> bool:
        return bool(self.eta_labels)

    @property
    def beta_shape(self) -> tuple[int, ...]:
        k = len(self.terms)
        return (k, len(self.eta_labels)) if self.eta_labels else (k,)

    @property
    def n_parameters(self) -> int:
        return int(np.prod(self.beta_shape)) + sum(parameter.size for parameter in self.parameters)

    @cached_property
    def coef_names(self) -> list[str]:
        """A coefficient is named after its term. If that name is taken, it gets "b_" in front."""
        taken = {"chain", "draw", "centred_Intercept"}
        if self.eta_labels:
            taken.add("level")
        for parameter in self.parameters:
            taken |= {parameter.name, f"centred_{parameter.name}", parameter.dimension}
        taken |= {f"{kind}_{name}" for name in self.group_names for kind in ("sd", "corr")}
        taken |= {own.coefficients for own in self.equations.varying}
        names = []
        for term in self.terms:
            name = term.replace("/", "÷")  # in a DataTree, a slash separates the parts of a path
            while name in taken or (name != term and name in self.terms):
                name = "b_" + name
            names.append(name)
            taken.add(name)
        return names

    @cached_property
    def group_names(self) -> list[str]:
        """What priors and posteriors call each grouping. A second bracket for one gets a number."""
        names = [grouping.name.replace("/", "÷") for grouping in self.design.groupings]
        repeats = [names[:i].count(name) for i, name in enumerate(names)]
        return [f"{name}_{n + 1}" if n else name for name, n in zip(names, repeats, strict=True)]

    @cached_property
    def coefficient_map(self) -> np.ndarray:
        """The matrix that turns the coefficients of Z into those of X, both read row by row."""
        back = self.T.copy()
        if "Intercept" in self.terms:
            back[0] -= self.X_mean @ self.T  # what centring has added to the intercept
        # A nominal outcome has a coefficient for each term and level, and each level goes alike.
        return np.kron(back, np.eye(self.n_etas))

    @cached_property
    def signature(self) -> Signature:
        outcome = [self.levels[code] for code in self.y] if self.levels else self.y.tolist()
        outcome = [float(value) if isinstance(value, int) else value for value in outcome]
        observed = [outcome, self.rows.trials.tolist(), self.rows.weights.tolist()]
        return {
            "formula": self.formula,
            "family": self.family.name,
            "link": self.family.link_name,
            "outcome": sha256(repr(observed).encode()).hexdigest(),
            "rows_given": len(self.design.kept),
            "rows_kept": sha256(self.design.kept.tobytes()).hexdigest(),
        }

    def rows_for(
        self, new_data: Data | None, with_trials: bool = False, or_nan: bool = False
    ) -> Rows:
        """New data, coded as the fitted rows were. None stands for the fitted rows."""
        if new_data is None:
            return self.rows
        rows = self.design.new_rows(new_data, with_trials)
        if self.design.empty_cells and not or_nan and np.isnan(rows.X).any():
            raise GLMError(f"Some of the new rows cannot be predicted. {self.design.empty_cells}")
        left_out = rows.X.shape[1] - len(self.terms)  # the intercept, if thresholds replace it
        return rows._replace(X=rows.X[:, left_out:])

    def standardized(self, rows: Rows) -> Rows:
        """Other rows, on the scale of `standard_rows`."""
        return rows._replace(X=(rows.X - self.X_mean) @ self.T)

    def has_numbers(self, y: np.ndarray, rows: Rows) -> bool:
        """Are these the model's own data? A saved result may have been rounded differently."""
        for given, own in zip([y, *rows], [self.y, *self.rows], strict=True):
            room = 1e-12 * np.abs(own).max(axis=0)
            if given.shape != own.shape or (np.abs(given - own) > room).any():
                return False
        return True

    def index_for(self, new_data: Data | None) -> pd.Index:
        """The labels of those rows."""
        return self.index if new_data is None else as_table(new_data).index

    def uncentred(self, beta: np.ndarray, params: Params) -> tuple[np.ndarray, Params]:
        """From values for centred predictors to those for X itself. Slopes stay as they are."""
        shift = self.X_mean @ beta  # what the predictors add to eta at their means
        beta, params = beta.copy(), dict(params)
        if "Intercept" in self.terms:
            beta[0] -= shift
        for parameter in self.parameters:
            if parameter.replaces_intercept:
                params[parameter.name] = params[parameter.name] + shift
        return beta, params

    def with_outcome(self, values: ArrayLike) -> "Spec":
        """The same predictors with another outcome, given for each row or for each case."""
        if np.shape(values) not in [(len(self.y),), (self.n,)] or pd.isna(values).any():
            raise GLMError(
                f"The new outcome needs one value for each of the {self.n} cases that the model "
                "uses, in their order, and none missing. For other rows, make a new GLM."
            )
        spec = self if np.size(values) == len(self.y) else self.by_case()
        outcome = pd.Series(values, name=self.outcome_name, copy=True)
        if isinstance(self.outcome_dtype, pd.CategoricalDtype) and outcome.isin(self.levels).all():
            outcome = outcome.astype(object).astype(self.outcome_dtype)  # the model's own order
        outcome = columns.typed(outcome)
        y, levels = spec.family.read_outcome(outcome, spec.standard_rows)
        parameters = with_extras(spec.design, spec.family, y, spec.rows, levels)
        return replace(spec, outcome_dtype=outcome.dtype, y=y, levels=levels, parameters=parameters)

    def with_columns(self, X: np.ndarray, terms: list[str]) -> "Spec":
        """The same outcome with other columns, to fit and compare. It cannot code new data."""
        rows = self.rows._replace(X=X)
        is_slope = np.array([term != "Intercept" for term in terms], dtype=bool)
        X_mean = np.zeros(len(terms))
        if not is_slope.all() or self.has_thresholds:
            X_mean = is_slope * (rows.weights @ X) / rows.weights.sum()
        T, standard_rows = _standardized(rows, X_mean)
        return replace(
            self, terms=terms, rows=rows, X_mean=X_mean, T=T, standard_rows=standard_rows
        )

    def by_case(self) -> "Spec":
        """A table of frequencies written out, with one row for each case."""
        if self.n == len(self.y):
            return self
        row = case_rows(self.rows.weights)
        rows = self.rows.take(row)._replace(weights=np.ones(self.n))
        return replace(
            self,
            positions=self.positions[row],
            y=self.y[row],
            rows=rows,
            standard_rows=rows._replace(X=self.standard_rows.X[row]),
        )


class Model(Protocol):
    """All that the package's functions ask of a GLM."""

    spec: Spec
    has_default_priors: bool


def describe(design: Design, family: Family) -> Spec:
    """Put a design and a family together."""
    rows, terms, X_mean = design.rows, design.terms, design.X_mean
    if rows.weights.sum() == len(terms) and not family.can_be_saturated:
        raise too_few_rows(len(terms), terms)
    y, levels = family.read_outcome(design.outcome, rows._replace(X=_scaled(rows.X - X_mean)))
    parameters = with_extras(design, family, y, rows, levels)
    if any(parameter.replaces_intercept for parameter in parameters):
        if not design.has_intercept:
            raise GLMError("The thresholds are an ordinal model's intercepts. Remove '0' or '- 1'.")
        rows, terms, X_mean = rows._replace(X=rows.X[:, 1:]), terms[1:], X_mean[1:]
    T, standard_rows = _standardized(rows, X_mean)
    return Spec(
        family=family,
        design=design,
        positions=np.arange(len(y)),
        outcome_dtype=design.outcome.dtype,
        y=y,
        levels=levels,
        terms=terms,
        rows=rows,
        parameters=parameters,
        X_mean=X_mean,
        T=T,
        standard_rows=standard_rows,
    )


def case_rows(weights: np.ndarray) -> np.ndarray:
    """For each case in a table of frequencies, the row that stands for it.

    >>> case_rows(np.array([2, 1]))
    array([0, 0, 1])
    """
    if weights.sum() > max(MOST_CASES, len(weights)):
        raise GLMError(
            f"This needs one row for each case, and the limit is {MOST_CASES:,} cases. The "
            f"frequencies add up to {weights.sum():,.0f}. For this step, use a random sample."
        )
    return np.repeat(np.arange(len(weights)), weights.astype(int))


def _scaled(X: np.ndarray) -> np.ndarray:
    return X / np.linalg.norm(X, axis=0)


def _standardized(rows: Rows, X_mean: np.ndarray) -> tuple[np.ndarray, Rows]:
    centred = rows.X - X_mean
    proportion = rows.weights / rows.weights.sum()
    # QR splits a matrix into uncorrelated columns of length 1, times R. So undoing R leaves those.
    T = np.linalg.inv(np.linalg.qr(centred * np.sqrt(proportion)[:, None], mode="r"))
    return T, rows._replace(X=centred @ T)
