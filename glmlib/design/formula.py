"""Reading a formula: its outcome, its terms, its groups, and the columns that they use."""

import ast
import re
from typing import NamedTuple

from formulaic.errors import FormulaicError

from glmlib.design.expressions import cannot_work_out
from glmlib.design.names import Names
from glmlib.design.terms import Terms
from glmlib.errors import GLMError


class Side:
    """A sum of terms, as it stands right of a ~ or left of a bar.

    A term is a product of factors. Here a factor is any one column or expression, such as
    `group` or `log(x)`, whether it holds levels or numbers.
    """

    def __init__(self, disguised: str, names: Names) -> None:
        expanded = Terms(disguised, names)
        self.terms, self.slashes = expanded.terms, expanded.slashes
        self.has_intercept = any(term.degree == 0 for term in self.terms)
        self.factors: dict[str, ast.expr] = {}  # by their text with stand-ins
        for term in self.terms:
            for factor in term.factors:
                if term.degree > 0 and factor.expr not in self.factors:
                    self.factors[factor.expr] = names.parse(factor.expr)
        if not self.terms:
            text = names.formula
            raise GLMError(f"{text!r} has no term at all. For an intercept alone, write ~ 1.")


class Bar(NamedTuple):
    """(side | a:b): terms that vary between the groups that these columns make."""

    side: Side
    columns: tuple[str, ...]


class Formula:
    """A model's formulas, taken apart. As in R, the outcome is arithmetic and the rest is terms.

    >>> formula = Formula("y ~ log(`my x`) * C(year)", ["y", "my x", "year", "unused"])
    >>> formula.predictors
    ['my x', 'year']
    >>> formula = Formula(["y ~ (1 | school/pupil)", "sigma ~ x"], ["y", "x", "school", "pupil"])
    >>> [bar.columns for bar in formula.bars], list(formula.of_parameters)
    ([('school',), ('school', 'pupil')], ['sigma'])
    """

    def __init__(self, texts: str | list[str], available: list[str]) -> None:
        if isinstance(texts, str):  # several formulas are shown with semicolons between them
            texts = re.split(r";\s*(?=\w+\s*~)", texts)
        for text in texts if isinstance(texts, list | tuple) and texts else [texts]:
            if not isinstance(text, str) or not all(part.strip() for part in text.partition("~")):
                raise GLMError(f"Write the formula as 'outcome ~ predictors', not as {text!r}.")
        self.texts, self.text = list(texts), "; ".join(texts)
        self.names = Names(self.text, available)
        self.bars: list[Bar] = []
        self.of_parameters: dict[str, Side] = {}
        try:
            self._read(*self.texts)
        except (FormulaicError, SyntaxError, RecursionError) as problem:
            reason = problem.msg if isinstance(problem, SyntaxError) else str(problem)
            raise cannot_work_out(self.text, self.names.restore(reason.splitlines()[0])) from None
        self._check_outcome()

        self.sides = [self.mean, *self.of_parameters.values(), *(bar.side for bar in self.bars)]
        self.factors = {text: tree for side in self.sides for text, tree in side.factors.items()}
        self.columns = list(self.names.columns.values())
        right_side = [name for tree in self.factors.values() for name in _variables(tree)]
        self.predictors = [name for name in dict.fromkeys(right_side) if name in self.columns]
        self.inside_C = {name for bar in self.bars for name in bar.columns}  # or as C(name)
        self.outside_C: set[str] = set()  # the columns that appear in any other way
        for tree in [self.outcome, *self.factors.values()]:
            declared = declared_column(tree)
            if declared is None:
                self.outside_C.update(_variables(tree))
            else:
                self.inside_C.add(declared)

    def columns_in(self, *factors: str) -> set[str]:
        """The columns that these factors use. The intercept uses none."""
        trees = [self.factors[factor] for factor in factors if factor in self.factors]
        return {name for tree in trees for name in _variables(tree)} & set(self.columns)

    @property
    def only_random(self) -> list[str]:
        """The predictors that have a random slope, and no fixed effect."""
        random = self.columns_in(*(factor for bar in self.bars for factor in bar.side.factors))
        return sorted(random - self.columns_in(*self.mean.factors))

    def _read(self, first: str, *others: str) -> None:
        left, _, right = self.names.disguise(first).partition("~")
        self.outcome = self.names.parse(left)
        self.outcome_name = self.names.restore(left.strip())
        fixed, bars = _without_bars(right)
        self.mean = self._side(fixed)
        for bar in bars:
            self._read_bar(bar)
        for text in others:
            parameter, _, right = (part.strip() for part in text.partition("~"))
            fixed, bars = _without_bars(self.names.disguise(right))
            if bars or parameter in self.of_parameters:
                raise self.names.refusal("A parameter takes one formula, without random effects.")
            self.of_parameters[parameter] = self._side(fixed)

    def _side(self, disguised: str) -> Side:
        return Side(disguised if disguised.strip() else "1", self.names)

    def _read_bar(self, text: str) -> None:
        left, bar, right = re.split(r"(\|\|?)(?=[^|]*$)", text, maxsplit=1)
        sides = [self._side(left)]
        if bar == "||":  # as in lme4, each term varies on its own
            terms = [str(term) for term in sides[0].terms]
            sides = [self._side(term if term == "1" else f"0 + {term}") for term in terms]

        # a/b stands for the groups of a, and for those of b within each of them.
        columns: tuple[str, ...] = ()
        for nested in right.split("/"):
            for word in nested.split(":"):
                if word.strip() not in self.names.columns:
                    raise self.names.refusal(
                        "Right of a bar goes a column, without C(), or a:b, or a/b."
                    )
                columns += (self.names.columns[word.strip()],)
            for side in sides:
                earlier = [bar.side for bar in self.bars if set(bar.columns) == set(columns)]
                if any(set(side.terms) & set(other.terms) for other in earlier):
                    raise self.names.refusal("Two brackets give one grouping the same effect.")
                self.bars.append(Bar(side, columns))
        if set(columns) & set(_variables(self.outcome)):
            raise self.names.refusal("Right of a bar goes the groups' column, not the outcome.")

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


def _without_bars(text: str) -> tuple[str, list[str]]:
    """A sum without its random effects, and what stands in the brackets of each of those.

    >>> _without_bars("x + (x | g) + I((a > 1) | (b > 1)) - 1")
    ('x + I((a > 1) | (b > 1)) - 1', ['x | g'])
    """
    # Blank out what lies deeper than one pair of brackets, to search the rest.
    depth, shallow = 0, ""
    for letter in text:
        depth += letter == "("
        shallow += letter if depth < 2 else "_"
        depth -= letter == ")"
    bars: list[str] = []
    pattern = r"(?:^|\+)\s*\(([^()]*\|[^()|]*)\)\s*(?=$|[+-])"
    for found in reversed(list(re.finditer(pattern, shallow))):
        bars.insert(0, text[found.start(1) : found.end(1)])
        text = text[: found.start()] + text[found.end() :]
    return text.strip().removeprefix("+"), bars


def _variables(tree: ast.expr) -> list[str]:
    """The names in an expression, other than those of the functions that it calls."""
    nodes = list(ast.walk(tree))
    functions = [node.func for node in nodes if isinstance(node, ast.Call)]
    return [node.id for node in nodes if isinstance(node, ast.Name) and node not in functions]
