"""Coding a formula's terms as the columns of X, which formulaic does once we know that X fits."""

from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
import pandas as pd
from formulaic import FactorValues, ModelSpec, SimpleFormula
from formulaic.parser.types import Factor, Term
from formulaic.transforms import C

from glmlib.design.expressions import Curve, Levels, Value
from glmlib.errors import GLMError

MOST_COEFFICIENTS = 2_000
MOST_CELLS = 50_000_000  # 400 MB, of which a fit makes several copies


class Block(NamedTuple):
    """One term of the formula, and the columns of X that code it."""

    name: str
    columns: list[int]
    factors: frozenset[str]


class Coder:
    """Turns the values of a formula's factors into X, in the same way for any rows.

    `values` and `labels` give each factor's value in the training data, and its readable text.
    """

    def __init__(self, terms: list[Term], values: dict[str, Value], labels: dict[str, str]) -> None:
        self._labels = labels
        used = {factor.expr for term in terms for factor in term.factors}
        values = {factor: value for factor, value in values.items() if factor in used}
        self._terms = [[f.expr for f in term.factors if f.expr in values] for term in terms]
        self._widths = {factor: _width(value) for factor, value in values.items()}
        self._with_levels = {f for f, value in values.items() if isinstance(value, Levels)}
        booleans = [factor for factor, value in values.items() if is_boolean(value)]
        self._with_levels.update(booleans)
        self._size = self._count_columns()

        # As in R, a boolean has the levels False and True. Where one column of 0 and 1 makes the
        # same model, it gets that, and its coefficient is plain `b` and not `b[T.True]`.
        for factor in booleans:
            self._with_levels.remove(factor)
            self._widths[factor] = 1
            if self._count_columns() < self._size:
                self._with_levels.add(factor)
                self._widths[factor] = 2

        # The values are worked out already, so formulaic has only to look each one up.
        looked_up = [
            Term(Factor(factor, eval_method="lookup") for factor in factors) if factors else term
            for term, factors in zip(terms, self._terms, strict=True)
        ]
        self._spec = ModelSpec(SimpleFormula(looked_up), output="numpy", na_action="ignore")

    def matrix(self, values: dict[str, Value], n: int) -> np.ndarray:
        """X for these n rows."""
        if n * self._size > MOST_CELLS:
            raise GLMError(
                f"Too large: {n:,} rows by {self._size:,} coefficients are more than the limit "
                f"of {MOST_CELLS:,} numbers. Use fewer rows or fewer terms, or merge identical "
                "rows and count them with frequencies=."
            )
        context = {factor: self._for_formulaic(factor, values[factor]) for factor in self._widths}
        with np.errstate(all="ignore"):  # `finite` says it better
            X = self._spec.get_model_matrix(pd.DataFrame(index=range(n)), context=context)
        if self._spec.structure is None:
            self._spec = X.model_spec
        return np.ascontiguousarray(X, dtype=float)

    @property
    def names(self) -> list[str]:
        """The name of each column of X, with stand-ins."""
        return list(self._spec.column_names)

    @property
    def blocks(self) -> list[Block]:
        """Each term but the intercept."""
        blocks = []
        for factors, indices in zip(self._terms, self._spec.term_indices.values(), strict=True):
            if factors:
                labels = [self._labels[factor] for factor in factors]
                blocks.append(Block(":".join(labels), list(indices), frozenset(labels)))
        return blocks

    def _count_columns(self) -> int:
        """How many columns X will have, provided that this is within the limit."""
        # A term holds one piece for each way of leaving out factors with levels: g:h holds g:h, g,
        # h and the intercept. In a piece, k levels take k - 1 columns. No piece is coded twice.
        pieces = {}
        for term in self._terms:
            if self._full_width(term) > MOST_COEFFICIENTS:
                raise self._too_many(self._full_width(term))
            choices = [(f, None) if f in self._with_levels else (f,) for f in term]
            for choice in product(*choices):
                piece = frozenset(factor for factor in choice if factor)
                pieces[piece] = prod(self._reduced_width(factor) for factor in piece)
        count = sum(pieces.values())
        if count > MOST_COEFFICIENTS:
            raise self._too_many(count)
        return count

    def _full_width(self, term: list[str]) -> int:
        return prod(self._widths[factor] for factor in term)

    def _reduced_width(self, factor: str) -> int:
        return self._widths[factor] - 1 if factor in self._with_levels else self._widths[factor]

    def _too_many(self, count: int) -> GLMError:
        widest = max(self._terms, key=self._full_width)
        name = ":".join(self._labels[factor] for factor in widest)
        return GLMError(
            f"Too large: the model has {count:,} coefficients or more, and the limit is "
            f"{MOST_COEFFICIENTS:,}. Its widest term is {name!r}, with {self._full_width(widest):,}"
            ". Leave out a column that only labels the rows, and use fewer levels or "
            "interactions. For many groups, use a random effect, such as (1 | group)."
        )

    def _for_formulaic(self, factor: str, value: Value) -> FactorValues | np.ndarray:
        if isinstance(value, Levels):
            return C(value.values, value.coding, levels=value.values.categories.tolist())
        if isinstance(value, Curve):
            labels = tuple(str(label) for label in value.basis.labels)
            with np.errstate(all="ignore"):
                return FactorValues(value.basis(value.x), column_names=labels)
        if factor in self._with_levels:
            return C(value, levels=[False, True])
        return value.astype(float, copy=False)


def is_boolean(value: Value) -> bool:
    """Is this a column of True and False?"""
    return isinstance(value, np.ndarray) and value.dtype == bool


def _width(value: Value) -> int:
    if isinstance(value, Levels):
        return len(value.values.categories)
    if isinstance(value, Curve):
        return len(value.basis.labels)
    return 2 if is_boolean(value) else 1
