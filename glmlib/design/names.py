"""The words of a formula: columns, functions and quoted text."""

import ast
import re
from collections.abc import Iterable

from glmlib.design.expressions import CONSTANTS, FUNCTIONS
from glmlib.errors import GLMError, unknown

# This finds single words. How they fit together is for formulaic's and Python's parsers to say.
WORD = re.compile(
    r"""`(?P<quoted>[^`]+)`
    | (?P<text>'[^']*' | "[^"]*")
    | (?<![\w.]) (?P<bare>[^\W\d][\w.]*) (?: \s*(?P<call>\() | \s*(?P<option>=)(?!=) )?""",
    re.VERBOSE,
)
STAND_IN = re.compile(r"__word\d+__")

FROM_R = {"factor": "C", "as.factor": "C"}
TRUTHS = {"True": True, "TRUE": True, "T": True, "False": False, "FALSE": False, "F": False}
RANDOM_EFFECTS = "Random effects go in brackets of their own, as in y ~ x + (1 + x | group)."
IN_PLACE_OF = {
    "offset": "Name the column with exposure='...' in place of offset().",
    "cbind": "Put the successes left of ~, and name the number of trials with trials='...'.",
    "trials": "Put the successes left of ~, and name the number of trials with trials='...'.",
    "Error": RANDOM_EFFECTS,
    "relevel": "To choose the reference level, write C(group, Treatment('level')).",
    "mean": "To measure a column from its mean, write center(x).",
    "ns": "For a spline, write bs(x, df=5).",
    "s": "For a spline, write bs(x, df=5).",
    "in": "For b within a, write a/b. For one of two values, write I((g == 'u') | (g == 'v')).",
    "and": "In place of 'and', write I((x > 1) & (z > 2)).",
    "or": "In place of 'or', write I((x > 1) | (z > 2)).",
}


class Names:
    """Gives each column and each quoted text in a formula a harmless stand-in name.

    That lets a column be called `C`, `lambda` or `income (€)`, and it keeps a name that is no
    column from being looked up anywhere else.

    >>> names = Names("y ~ log(`my x`)", ["y", "my x"])
    >>> names.disguise(names.formula)
    '__word0__ ~ log(__word1__)'
    >>> names.restore("log(__word1__)")
    'log(my x)'
    """

    def __init__(self, formula: str, available: Iterable[object]) -> None:
        self.formula = formula
        self._available = [str(name) for name in available]
        self.columns: dict[str, str] = {}  # from a stand-in to the column's name
        self.texts: dict[str, str] = {}  # from a stand-in to the text between the quotes

    def disguise(self, text: str) -> str:
        """A part of the formula, with stand-ins."""
        # R's power sign would be Python's exclusive or.
        return WORD.sub(self._replace, text).replace("^", "**")

    def restore(self, text: str) -> str:
        """Put the real words back."""
        words = self.columns | {stand_in: repr(value) for stand_in, value in self.texts.items()}
        return STAND_IN.sub(lambda found: words.get(found[0], found[0]), text)

    def as_typed(self, text: str) -> str:
        """Put the real words back, with the back-quotes that a formula needs."""
        for stand_in, name in self.columns.items():
            if not name.isidentifier():
                text = text.replace(stand_in, f"`{name}`")
        return self.restore(text)

    def parse(self, text: str) -> ast.expr:
        """Python's syntax tree of an expression, with the real words in it."""
        tree = ast.parse(text.strip(), mode="eval").body
        for node in ast.walk(tree):
            if isinstance(node, ast.Name):
                node.id = self.columns.get(node.id, node.id)
        return _PutTextsBack(self.texts).visit(tree)

    def refusal(self, advice: str) -> GLMError:
        """The error for a formula of a kind that is not supported."""
        return GLMError(f"glmlib cannot fit {self.formula!r}. {advice}")

    def _replace(self, word: re.Match[str]) -> str:
        if word["text"]:
            return self._stand_in(word["text"][1:-1], self.texts)
        if word["option"]:
            return word[0]
        name = word["quoted"] or word["bare"]
        if name in self._available and not word["call"]:
            return self._stand_in(name, self.columns)
        if word["bare"] in IN_PLACE_OF and (word["call"] or name in ("in", "and", "or")):
            raise self.refusal(IN_PLACE_OF[name])
        plain = name.removeprefix("np.")
        if word["call"]:
            function = FROM_R.get(plain, plain)
            if function not in FUNCTIONS:
                raise unknown("formula function", name, FUNCTIONS)
            return function + "("
        if word["bare"] in TRUTHS:
            return str(TRUTHS[name])
        if word["bare"] and plain in CONSTANTS:
            return plain
        raise GLMError(
            f"{unknown('column', name, self._available)} "
            "A name with spaces or signs goes in back-quotes: `like this`."
        )

    def _stand_in(self, word: str, known: dict[str, str]) -> str:
        for stand_in, other in known.items():
            if other == word:
                return stand_in
        stand_in = f"__word{len(self.columns) + len(self.texts)}__"
        known[stand_in] = word
        return stand_in


class _PutTextsBack(ast.NodeTransformer):
    def __init__(self, texts: dict[str, str]) -> None:
        self.texts = texts

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(self.texts[node.id]) if node.id in self.texts else node
