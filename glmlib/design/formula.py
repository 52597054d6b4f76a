"""Reading a formula: its outcome, its terms, and the columns that they use."""

import ast

from formulaic.errors import FormulaicError

from glmlib.design.expressions import cannot_work_out
from glmlib.design.names import Names
from glmlib.design.terms import Terms
from glmlib.errors import GLMError


class Formula:
    """A formula, taken apart. As in R, the left side is arithmetic and the right side is terms.

    A term is a product of factors. Here a factor is any one column or expression, such as
    `group` or `log(x)`, whether it holds levels or numbers.

    >>> formula = Formula("y ~ log(`my x`) * C(year)", ["y", "my x", "year", "unused"])
    >>> formula.predictors
    ['my x', 'year']
    >>> [ast.unparse(tree) for tree in formula.factors.values()]
    ['log(my x)', 'C(year)']
    """

    def __init__(self, text: str, available: list[str]) -> None:
        if not isinstance(text, str) or "~" not in text:
            raise _two_sides(text)
        self.names = Names(text, available)
        try:
            self._read(text)
        except (FormulaicError, SyntaxError, RecursionError) as problem:
            reason = problem.msg if isinstance(problem, SyntaxError) else str(problem)
            raise cannot_work_out(text, self.names.restore(reason.splitlines()[0])) from None
        self._check_outcome()

        self.columns = list(self.names.columns.values())
        right_side = [name for tree in self.factors.values() for name in _variables(tree)]
        self.predictors = [name for name in dict.fromkeys(right_side) if name in self.columns]
        self.inside_C: set[str] = set()  # the columns that appear as C(name)
        self.outside_C: set[str] = set()  # and those that appear in any other way
        for tree in [self.outcome, *self.factors.values()]:
            declared = declared_column(tree)
            if declared is None:
                self.outside_C.update(_variables(tree))
            else:
                self.inside_C.add(declared)

    def columns_in(self, factor: str) -> set[str]:
        """The columns that a factor uses. The intercept uses none."""
        if factor not in self.factors:
            return set()
        return set(_variables(self.factors[factor])) & set(self.columns)

    def _read(self, text: str) -> None:
        left, _, right = self.names.disguised.partition("~")
        if not left.strip() or not right.strip():
            raise _two_sides(text)
        self.outcome = self.names.parse(left)
        self.outcome_name = self.names.restore(left.strip())
        expanded = Terms(right, self.names)
        self.terms, self.slashes = expanded.terms, expanded.slashes
        self.has_intercept = any(term.degree == 0 for term in self.terms)
        self.factors: dict[str, ast.expr] = {}  # by their text with stand-ins
        for term in self.terms:
            for factor in term.factors:
                if term.degree > 0 and factor.expr not in self.factors:
                    self.factors[factor.expr] = self.names.parse(factor.expr)
        if not self.terms:
            raise GLMError(f"{text!r} has no term at all. For an intercept alone, write ~ 1.")

    def _check_outcome(self) -> None:
        # R would add the two, but statsmodels reads successes + failures as two outcomes.
        match self.outcome:
            case ast.BinOp(ast.Name(), ast.Add(), right) if _variables(right):
                raise GLMError(
                    f"Left of ~ goes one column or one calculation, but {self.outcome_name!r} may "
                    "mean two outcomes. For their sum, put it inside I(...). For successes and "
                    "failures, put the successes alone there, and name the total with trials=."
                )


def declared_column(tree: ast.expr) -> str | None:
    """The name in C(name, ...), if that is what this expression is."""
    match tree:
        case ast.Call(ast.Name("C"), [ast.Name(name), *_]):
            return name
    return None


def _variables(tree: ast.expr) -> list[str]:
    """The names in an expression, other than those of the functions that it calls."""
    nodes = list(ast.walk(tree))
    functions = [node.func for node in nodes if isinstance(node, ast.Call)]
    return [node.id for node in nodes if isinstance(node, ast.Name) and node not in functions]


def _two_sides(text: object) -> GLMError:
    return GLMError(f"Write the formula as 'outcome ~ predictors', not as {text!r}.")
