"""From a formula and a table to the outcome y and the matrix of predictors X."""

import ast
from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

from glmlib.design import columns, tables
from glmlib.design.cells import EmptyCells
from glmlib.design.estimable import check_estimable, constant
from glmlib.design.expressions import Curve, Evaluator, Levels, Memory, Value, cannot_work_out
from glmlib.design.formula import Formula, Side, declared_column
from glmlib.design.groups import Grouping
from glmlib.design.matrix import Coder, is_boolean
from glmlib.design.standard import standardizer
from glmlib.design.tables import Data
from glmlib.design.terms import not_arithmetic
from glmlib.errors import GLMError, unknown
from glmlib.parameters import Level


class Rows(NamedTuple):
    """All that a prediction needs to know about some rows."""

    X: np.ndarray
    offset: np.ndarray  # log(exposure), or zeros
    trials: np.ndarray  # for a binomial outcome, or ones
    weights: np.ndarray  # how many cases each row stands for, or ones
    W: np.ndarray  # standardized predictors of parameters such as sigma. Mostly there are none
    Z: np.ndarray  # standardized predictors that have random effects
    groups: np.ndarray  # for each grouping, the number of the row's group

    def take(self, chosen: np.ndarray) -> "Rows":
        return Rows(*(part[chosen] for part in self))


class ParameterFormula(NamedTuple):
    """The terms of "sigma ~ x". `standard` turns the intercept and slopes of W into theirs."""

    terms: list[str]
    standard: np.ndarray


class Design:
    """The complete rows of a table, coded as numbers, and the recipe for coding new ones.

    `exposure`, `trials` and `frequencies` each name a column. A frequency of 3 makes three cases.

    >>> data = {"y": [1, 3, 2, 5], "x": [1, 2, 3, 4], "group": ["a", "a", "b", "b"]}
    >>> design = Design("y ~ center(x) + group", data)
    >>> design.terms
    ['Intercept', 'center(x)', 'group[T.b]']
    >>> design.new_rows({"x": [10], "group": ["b"]}).X
    array([[1. , 7.5, 1. ]])
    """

    def __init__(
        self,
        formula: str | list[str],
        data: Data,
        exposure: str | None = None,
        trials: str | None = None,
        frequencies: str | None = None,
    ) -> None:
        data = tables.as_table(data)
        self.formula = Formula(formula, [str(name) for name in data.columns.tolist()])
        self.predictors = self.formula.predictors
        self.has_intercept = self.formula.mean.has_intercept
        self.exposure, self.trials, self.frequencies = exposure, trials, frequencies

        # Keep the rows that can be used, and decide what each column holds.
        table = tables.select(data, [*self.formula.columns, *self._sizes])
        cases = np.ones(len(data))
        if frequencies is not None:
            cases = tables.read_frequencies(table[frequencies])
        self.kept = tables.complete_rows(table, cases)
        self.index, cases = data.index[self.kept], cases[self.kept]
        self.n = len(cases)
        self._columns = {name: self._typed(column, cases) for name, column in table.items()}

        # Work out both sides of the formula. The memory keeps means, knots and levels.
        self._memory: Memory = {}
        self._refuse_constant_predictors()
        self.outcome = self._outcome(cases)
        values = self._factors(self._columns, cases)
        labels = {factor: self.formula.names.restore(factor) for factor in values}
        self._check_factors(values, labels)

        # Code the terms of each side of the formulas as the columns of a matrix.
        self._coders = {side: Coder(side.terms, values, labels) for side in self.formula.sides}
        matrices = self._matrices(values, self.n)
        X, mean = matrices[self.formula.mean], self.formula.mean
        self.terms, self.blocks = self._terms_of(mean), self._coders[mean].blocks
        self._refuse_names_used_twice()
        self.empty_cells = EmptyCells(X, self.blocks, {labels[f]: v for f, v in values.items()})
        if self.empty_cells:
            self.terms, self.blocks = self.empty_cells.without_them(self.terms, self.blocks)
        X = self.empty_cells.estimable(X)
        self.X_mean = self._checked(mean, X, cases)

        self.of_parameters: dict[str, ParameterFormula] = {}
        for name, side in self.formula.of_parameters.items():
            self._checked(side, matrices[side], cases)
            standard, has_constant = standardizer(matrices[side], cases)
            if not has_constant:
                raise self.formula.names.refusal(f"The formula of {name} needs its intercept.")
            self.of_parameters[name] = ParameterFormula(self._terms_of(side), standard)
        self.groupings: list[Grouping] = []
        for side, names in self.formula.bars:
            self._checked(side, matrices[side], cases)
            keys = {name: self._columns[name] for name in names}
            self.groupings.append(Grouping(keys, self._terms_of(side), X, matrices[side], cases))
        codes = [grouping.codes for grouping in self.groupings]
        self.rows = self._rows(matrices, codes, self._columns, cases, with_trials=True)

    def new_rows(self, data: Data, with_trials: bool = False) -> Rows:
        """Code new data with the levels, the centring and the knots of the training data.

        In a row of an empty cell, X is NaN.
        """
        data = tables.as_table(data)
        needed = [*self.predictors, self.exposure, self.trials if with_trials else None]
        table = tables.select(data, [name for name in needed if name is not None])
        for name, column in table.items():
            table[name] = columns.typed_like(column, self._columns[name].dtype)
        ones, given = np.ones(len(data)), [str(name) for name in data.columns]
        matrices = self._matrices(self._factors(table, ones), len(data))
        codes = []
        for grouping in self.groupings:
            keys = tables.select(data, [name for name in grouping.columns if name in given])
            codes.append(grouping.codes_for(keys, len(data)))
        return self._rows(matrices, codes, table, ones, with_trials)

    def centred(self, X: np.ndarray) -> np.ndarray:
        """X, with each predictor measured from its mean in the training data."""
        return X - self.X_mean

    @cached_property
    def table(self) -> pd.DataFrame:
        """The kept rows of every column that is used, as floats, booleans or Categoricals."""
        return pd.DataFrame(self._columns)

    def levels_of(self, column: str) -> list[Level] | None:
        """The levels of a column that the model treats as having levels, or else None."""
        if column not in self._columns:
            raise unknown("column in the model called", column, self._columns)
        values = self._columns[column]
        if values.dtype == bool:
            return [False, True]
        if columns.has_levels(values) or column in self.formula.inside_C:
            return columns.as_levels(values).cat.categories.tolist()
        return None

    @property
    def _sizes(self) -> list[str]:
        """The columns that hold the exposure, the trials and the frequencies."""
        arguments = {
            "exposure": self.exposure,
            "trials": self.trials,
            "frequencies": self.frequencies,
        }
        for argument, name in arguments.items():
            if not isinstance(name, str | None):
                raise GLMError(f"{argument}= takes the name of a column, not the values.")
        return [name for name in arguments.values() if name is not None]

    def _typed(self, column: pd.Series, cases: np.ndarray) -> pd.Series:
        """The kept rows of a column, as floats, booleans or a Categorical."""
        if self.n < len(column):
            column = column[self.kept].reset_index(drop=True)
        if column.dtype == object:
            column = column.infer_objects()
        if column.dtype.kind == "b":
            return columns.as_booleans(column)
        declared = column.name in self.formula.inside_C
        # In C(year) + x:year, the second year is still a number.
        if column.name in self.formula.outside_C or column.name in self._sizes:
            declared = declared and not types.is_numeric_dtype(column.dtype)
        return columns.typed(column, declared, cases)

    def _outcome(self, cases: np.ndarray) -> pd.Series:
        """The left side, as floats or a Categorical. True and False read as 1 and 0."""
        tree = self.formula.outcome
        value = Evaluator(self._columns, cases, self._memory).value(tree)
        name = tree.id if isinstance(tree, ast.Name) else self.formula.outcome_name
        if isinstance(value, Curve):
            raise cannot_work_out(name, "left of ~ goes one column, and this makes several")
        if isinstance(value, Levels):
            return pd.Series(value.values, name=declared_column(tree) or name)
        return columns.finite(pd.Series(value.astype(float), name=name))

    def _factors(self, table: dict[str, pd.Series], cases: np.ndarray) -> dict[str, Value]:
        """The value of each column and each expression on the right side."""
        evaluator = Evaluator(table, cases, self._memory)
        return {factor: evaluator.value(tree) for factor, tree in self.formula.factors.items()}

    def _terms_of(self, side: Side) -> list[str]:
        return [self.formula.names.restore(name) for name in self._coders[side].names]

    def _matrices(self, values: dict[str, Value], n: int) -> dict[Side, np.ndarray]:
        matrices = {side: coder.matrix(values, n) for side, coder in self._coders.items()}
        for side, matrix in matrices.items():
            for term, column in zip(self._terms_of(side), matrix.T, strict=True):
                columns.check_finite(column, term)
        return matrices

    def _checked(self, side: Side, matrix: np.ndarray, cases: np.ndarray) -> np.ndarray:
        """What centring subtracts from each column, provided that they can be told apart."""
        means = np.zeros(matrix.shape[1])
        if side.has_intercept:  # nothing else can make up for centring
            means[1:] = np.average(matrix[:, 1:], axis=0, weights=cases)
        terms = self.terms if side is self.formula.mean else self._terms_of(side)
        check_estimable(matrix, means, cases, terms)
        return means

    def _rows(
        self,
        matrices: dict[Side, np.ndarray],
        codes: list[np.ndarray],
        table: dict[str, pd.Series],
        cases: np.ndarray,
        with_trials: bool,
    ) -> Rows:
        X = self.empty_cells.estimable(matrices[self.formula.mean])
        none = np.zeros((len(X), 0), dtype=int)
        W = [
            matrices[side] @ self.of_parameters[name].standard[:, 1:]
            for name, side in self.formula.of_parameters.items()
        ]
        bars = zip(self.formula.bars, self.groupings, strict=True)
        Z = [matrices[bar.side] @ grouping.standard for bar, grouping in bars]
        offset, trials = np.zeros(len(X)), np.ones(len(X), dtype=np.int64)
        if self.exposure is not None:
            offset = np.log(_positive(table[self.exposure]).to_numpy())
        if self.trials is not None and with_trials:
            trials = columns.whole_numbers(_positive(table[self.trials]))
        W_Z_and_groups = (np.column_stack([none, *parts]) for parts in (W, Z, codes))
        return Rows(X, offset, trials, cases, *W_Z_and_groups)

    def _refuse_constant_predictors(self) -> None:
        for name in self.predictors:
            column = self._columns[name]
            values = column.array.codes if columns.has_levels(column) else column.to_numpy()
            if np.all(values == values[0]):
                raise constant(name)

    def _check_factors(self, values: dict[str, Value], labels: dict[str, str]) -> None:
        with_levels = set()
        for factor, value in values.items():
            if isinstance(value, Levels) or is_boolean(value):
                with_levels.add(factor)
                codes = value.values.codes if isinstance(value, Levels) else value
                if np.all(codes == codes[0]):
                    raise constant(labels[factor])
        slashes = [item for side in self.formula.sides for item in side.slashes.items()]
        for text, factors in slashes:
            if not factors & with_levels:
                advice = " To nest within numbers that stand for groups, write C(group) / x."
                raise not_arithmetic(text, advice)

    def _refuse_names_used_twice(self) -> None:
        names = self.terms if self.has_intercept else ["Intercept", *self.terms]
        name, count = Counter(names).most_common(1)[0]
        if count > 1:
            raise GLMError(f"The name {name!r} is taken by another term. Rename that column.")


def _positive(column: pd.Series) -> pd.Series:
    size = columns.numbers(columns.typed(column))
    not_above = np.sum(size.to_numpy() <= 0)
    if not_above:
        raise GLMError(
            f"{column.name!r} must be above 0, but is 0 or less in {not_above} of {len(size)} "
            "rows. Leave those out."
        )
    return size
