"""Working out an expression of a formula, such as log(x), I(a / b) or C(group), as R would."""

import ast
import operator
from collections.abc import Callable
from typing import NamedTuple, TypeGuard

import numpy as np
import pandas as pd
from formulaic.transforms import contrasts

from glmlib.design import columns, transforms
from glmlib.errors import GLMError, listed
from glmlib.parameters import Level

type Coding = contrasts.Contrasts | list[object] | dict[object, object] | None  # None: treatment
type Memory = dict[str, transforms.Scaling | transforms.Basis | pd.CategoricalDtype]


class Levels(NamedTuple):
    """A factor with levels, and the coding that turns them into columns."""

    values: pd.Categorical
    coding: Coding = None


class Curve(NamedTuple):
    """What poly and bs give. The columns, basis(x), are made once they are known to fit."""

    x: np.ndarray
    basis: transforms.Basis


Value = np.ndarray | Levels | Curve  # an array holds numbers, or True and False


def _log(x: np.ndarray, base: np.ndarray | None = None) -> np.ndarray:
    return np.log(x) if base is None else np.log(x) / np.log(base)


def _treatment(reference: Level = None) -> contrasts.Contrasts:
    if reference is None:
        return contrasts.TreatmentContrasts()
    return contrasts.TreatmentContrasts(base=reference)


# Each function works row by row, or remembers the training data. `x - x.mean()` would do
# neither: at prediction time it would quietly use the mean of the new rows.
ROW_BY_ROW = ["exp", "sqrt", "abs", "log2", "log10", "log1p", "sin", "cos"]
REMEMBERING = ["center", "scale", "poly", "bs"]
CODINGS: dict[str, Callable[..., contrasts.Contrasts]] = {
    "Treatment": _treatment,
    "Sum": contrasts.SumContrasts,
    "Helmert": contrasts.HelmertContrasts,
    "Diff": contrasts.DiffContrasts,
    "Poly": contrasts.PolyContrasts,
}
FUNCTIONS = ["I", "C", *REMEMBERING, "log", *ROW_BY_ROW, *CODINGS, "c"]
CONSTANTS = ["pi", *CODINGS]

ARITHMETIC: dict[type, Callable[..., np.ndarray]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
LOGIC: dict[type, Callable[..., np.ndarray]] = {
    ast.BitAnd: np.logical_and,
    ast.BitOr: np.logical_or,
    ast.Invert: np.logical_not,
}
SIGNS = ARITHMETIC | LOGIC
COMPARISONS: dict[type, Callable[..., np.ndarray]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Evaluator:
    """Works out expressions on one table.

    What a function learns goes into `memory`. Given that memory again, it learns nothing new.

    >>> tree, memory = ast.parse("center(x) + (x > 2)", mode="eval").body, {}
    >>> Evaluator({"x": pd.Series([1.0, 3.0])}, np.ones(2), memory).value(tree)
    array([-1.,  2.])
    >>> Evaluator({"x": pd.Series([10.0])}, np.ones(1), memory).value(tree)
    array([9.])
    """

    def __init__(self, table: dict[str, pd.Series], weights: np.ndarray, memory: Memory) -> None:
        self.table, self.weights, self.memory = table, weights, memory

    def value(self, tree: ast.expr) -> Value:
        """The expression's value in every row."""
        try:
            with np.errstate(all="ignore"):  # `finite` says it better
                value = self._evaluate(tree)
            if isinstance(value, pd.Categorical):
                return Levels(value)
            if isinstance(value, Levels | Curve) or _is_column(value):
                return value
            raise ValueError("it is no column. A column's name goes in back-quotes, or in none")
        except GLMError:
            raise
        except (ValueError, TypeError, OverflowError) as problem:
            raise cannot_work_out(ast.unparse(tree), str(problem)) from None

    def _evaluate(self, node: ast.expr) -> object:
        match node:
            case ast.Name(name) if name in self.table:
                column = self.table[name]
                return column.array if columns.has_levels(column) else column.to_numpy()
            case ast.Name("pi"):
                return np.pi
            case ast.Name(name) if name in CODINGS:
                return CODINGS[name]()
            case ast.Constant(bool() | int() | float() | str() as constant):
                return constant
            case ast.List(items) | ast.Tuple(items) | ast.Call(ast.Name("c"), items, []):
                return [self._setting(item) for item in items]
            case ast.Dict(keys, items):
                pairs = zip(keys, items, strict=True)
                return {self._setting(key): self._setting(item) for key, item in pairs if key}
            case ast.BinOp(ast.Constant(), ast.BitOr()):
                raise ValueError("random effects go in brackets of their own, as in (1 | group)")
            case ast.BinOp(left, sign, right) if type(sign) in SIGNS:
                return SIGNS[type(sign)](self._numbers(left), self._numbers(right))
            case ast.UnaryOp(sign, operand) if type(sign) in SIGNS:
                return SIGNS[type(sign)](self._numbers(operand))
            case ast.Compare():
                return self._compare(node)
            case ast.Call(ast.Name(name)) if name in FUNCTIONS:
                return self._call(name, node)
        raise ValueError("a formula works row by row. Make that a column first")

    def _numbers(self, node: ast.expr) -> np.ndarray:
        """A value to calculate with. True counts as 1, so that True + True is 2."""
        value = self._evaluate(node)
        if isinstance(value, pd.Categorical | Levels):
            raise ValueError(f"{ast.unparse(node)!r} holds levels, where numbers are needed")
        if not isinstance(value, np.ndarray | np.generic | int | float):
            raise ValueError(f"{ast.unparse(node)} is neither a number nor one column of them")
        numbers = np.asarray(value, dtype=float)
        if np.isnan(numbers).any():  # a comparison would turn it into False, and hide it
            columns.check_finite(np.atleast_1d(numbers), ast.unparse(node))
        return numbers

    def _setting(self, node: ast.expr) -> object:
        """A value that is the same for all rows, such as a degree or a reference level."""
        value = self._evaluate(node)
        if isinstance(value, pd.Categorical | Levels | Curve) or _is_column(value):
            raise ValueError(f"{ast.unparse(node)!r} is a column, where a fixed value is needed")
        return value

    def _compare(self, node: ast.Compare) -> np.ndarray:
        sides, sign = [node.left, *node.comparators], type(node.ops[0])
        # Python reads x > 1 & z > 2 as x > (1 & z) > 2, which R does not.
        tangled = any(type(getattr(side, "op", None)) in LOGIC for side in sides)
        if tangled or len(sides) > 2 or sign not in COMPARISONS:
            raise ValueError("give each comparison its own brackets, as in I((x > 1) & (x < 3))")
        left, right = (self._evaluate(side) for side in sides)
        if isinstance(left, pd.Categorical) and isinstance(right, pd.Categorical):
            if sign in (ast.Eq, ast.NotEq):  # which makes sense even if their levels differ
                return COMPARISONS[sign](np.asarray(left), np.asarray(right))
        for one, other in [(left, right), (right, left)]:
            if isinstance(one, pd.Categorical):
                if np.asarray(other).ndim == 0 and other not in one.categories:
                    raise ValueError(f"{other!r} is none of the levels {listed(one.categories)}")
                return COMPARISONS[sign](left, right)
        return COMPARISONS[sign](self._numbers(sides[0]), self._numbers(sides[1]))

    def _call(self, name: str, node: ast.Call) -> object:
        if name in CODINGS:
            settings = [self._setting(argument) for argument in node.args]
            return CODINGS[name](*settings, **self._options(node))
        if not node.args:
            raise ValueError(f"{name} needs a column first, as in {name}(x)")
        first, *rest = node.args
        if name == "log":
            bases = [self._numbers(argument) for argument in rest]
            options = {str(option.arg): self._numbers(option.value) for option in node.keywords}
            if len(bases) + len(options) > 1 or set(options) - {"base"}:
                raise ValueError("log takes a value and perhaps a base, as in log(x, 2)")
            return _log(self._numbers(first), *bases, **options)
        if name == "C" or name in REMEMBERING:
            settings = [self._setting(argument) for argument in rest]
            if name == "C":
                return self.C(first, *settings, **self._options(node))
            return self._transform(name, node, settings)
        if rest or node.keywords:
            raise ValueError(f"{name} takes one value, as in {name}(x)")
        if name == "I":
            return self._evaluate(first)
        return getattr(np, name)(self._numbers(first))

    def _options(self, node: ast.Call) -> dict[str, object]:
        return {str(option.arg): self._setting(option.value) for option in node.keywords}

    def _transform(self, name: str, node: ast.Call, settings: list[object]) -> np.ndarray | Curve:
        x = self._numbers(node.args[0])
        if not _is_column(x):
            raise ValueError(f"{name} needs a column first, as in {name}(x)")
        columns.check_finite(x, ast.unparse(node.args[0]))
        key = ast.dump(node)
        if key not in self.memory:
            learn = getattr(transforms, name)
            self.memory[key] = learn(x, self.weights, *settings, **self._options(node))
        learnt = self.memory[key]
        return learnt(x) if isinstance(learnt, transforms.Scaling) else Curve(x, learnt)

    def C(self, node: ast.expr, /, contrasts: object = None, *, levels: object = None) -> Levels:
        """Treat the values as levels, in the order of `levels` and with the coding given."""
        value = self._evaluate(node)
        if not (isinstance(value, pd.Categorical) or _is_column(value)):
            raise ValueError("C needs a column first, as in C(group)")
        if _is_column(value):
            columns.check_finite(value, ast.unparse(node))
        column, key = pd.Series(value, name=ast.unparse(node)), ast.dump(node)
        if key not in self.memory:
            # A column's levels read 2 if it holds whole numbers. Those of a calculation read 2.0.
            named = columns.as_levels(column) if isinstance(node, ast.Name) else column
            self.memory[key] = named.astype(columns.CATEGORY).dtype
        values = columns.typed_like(column, self.memory[key]).array
        if levels is not None:
            values = _in_order(values, levels)
        return Levels(values, _checked_coding(contrasts, values.categories.tolist()))


def cannot_work_out(text: str, reason: str) -> GLMError:
    """The error for a formula, or a part of one, that has no value."""
    return GLMError(f"{text!r} cannot be worked out: {reason.rstrip('.')}.")


def _is_column(value: object) -> TypeGuard[np.ndarray]:
    return isinstance(value, np.ndarray) and value.ndim == 1


def _in_order(values: pd.Categorical, levels: object) -> pd.Categorical:
    """The levels in the order given, without those that no training row has."""
    found = values.categories.tolist()
    if not isinstance(levels, list) or any(levels.count(level) != 1 for level in found):
        raise ValueError(f"levels= must list each of {listed(found)} once")
    return values.reorder_categories(sorted(found, key=levels.index))


def _checked_coding(coding: object, levels: list[Level]) -> Coding:
    if isinstance(coding, list | dict):
        matrix = np.asarray(contrasts.CustomContrasts(coding).contrasts, dtype=float)
        if matrix.ndim != 2 or len(matrix) != len(levels):
            raise ValueError(f"a coding of your own needs a row for each of {listed(levels)}")
    elif isinstance(coding, contrasts.TreatmentContrasts):
        if coding != contrasts.TreatmentContrasts() and coding.base not in levels:
            raise ValueError(f"{coding.base!r} is none of the levels {listed(levels)}")
    elif isinstance(coding, contrasts.PolyContrasts):
        if coding.scores is not None and len(set(map(float, coding.scores))) != len(levels):
            raise ValueError(f"Poly needs a different score for each of {listed(levels)}")
    elif coding is not None and not isinstance(coding, contrasts.Contrasts):
        raise ValueError(
            f"the coding is one of {listed(CODINGS)}. To choose the reference level, write "
            f"Treatment({levels[-1]!r})"
        )
    return coding
