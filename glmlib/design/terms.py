"""The signs right of ~, which combine terms. One that looks like arithmetic is refused."""

from formulaic.parser import DefaultFormulaParser
from formulaic.parser.types import ASTNode, OrderedSet, Term, Token

from glmlib.design.matrix import MOST_COEFFICIENTS
from glmlib.design.names import RANDOM_EFFECTS, Names
from glmlib.errors import GLMError

type Node = ASTNode | Token  # formulaic's tree: a sign with its operands, or a single word
PARSER = DefaultFormulaParser()


class Terms:
    """The terms that the right side of a formula stands for, as formulaic expands them.

    >>> names = Names("a * b - a", ["a", "b"])
    >>> [names.restore(str(term)) for term in Terms(names.disguise(names.formula), names).terms]
    ['1', 'b', 'a:b']
    """

    def __init__(self, text: str, names: Names) -> None:
        self._names = names
        # Whether a / b nests b in a, or is a mistaken ratio, depends on what the columns hold.
        self.slashes: dict[str, set[str]] = {}  # from such a text to the factors in it
        for token in PARSER.get_tokens(text):
            if token.kind is Token.Kind.OPERATOR:
                self._check_sign(token.token)
        terms = self._sum(PARSER.get_ast(text), outermost=True)
        self.terms: list[Term] = sorted(terms, key=lambda term: term.degree)

    def _check_sign(self, sign: str) -> None:
        if "|" in sign:
            raise self._names.refusal(RANDOM_EFFECTS)
        if sign == ".":
            raise self._names.refusal("Name each predictor in place of the dot.")
        if "~" in sign:
            raise self._names.refusal("A formula has one ~, between outcome and predictors.")
        if set(sign) & set("<>=&"):
            raise self._names.refusal("A comparison goes inside I(...), as in I(x > 3).")

    def _sum(self, node: Node, outermost: bool = False) -> OrderedSet[Term]:
        """The terms of a + b - c, from left to right. Only the outermost sum has an intercept."""
        parts = _parts_of_sum(node)
        terms: dict[Term, None] = {}  # a set that keeps its order
        for position, (sign, part) in enumerate(parts):
            # The sum's text for a message, without the 1 that formulaic puts in front.
            nearby = parts[max(position - 1, int(outermost)) : position + 1]
            if _is_number(part) and not (outermost and str(part) == "1"):
                raise self._misplaced_number(nearby)
            found = part.to_terms() if _is_number(part) else self._product(part)
            if sign == "+":
                terms.update(dict.fromkeys(found))
            else:
                for term in found:
                    if term.degree == 1 and term not in terms:
                        raise not_arithmetic(self._names.as_typed(_spelled_sum(nearby)))
                    terms.pop(term, None)
            _check_count(len(terms))
        return OrderedSet(terms)

    def _product(self, node: Node) -> OrderedSet[Term]:
        """The terms of a word, or of a * b, a : b, a / b or (a + b) ** 2."""
        if isinstance(node, Token):
            return node.to_terms()
        sign, operands = node.operator.symbol, list(node.args)
        if len(operands) == 1:
            raise self._misplaced_number([(sign, operands[0])])
        if sign in "+-":
            return self._sum(node)
        if sign == "**":
            return self._power(node)
        if any(_is_number(operand) for operand in operands):
            raise self._not_arithmetic(node)
        left, right = (self._product(operand) for operand in operands)
        if not left or not right or (len(left) == 1 and left == right):  # x * x would be just x
            raise self._not_arithmetic(node)
        _check_count(len(right) if sign == "/" else len(left) * len(right), overlapping=True)
        if sign == "/":
            factors = {factor.expr for term in [*left, *right] for factor in term.factors}
            self.slashes[self._names.as_typed(_spelled(node))] = factors
        return node.operator.to_terms(left, right)

    def _power(self, node: ASTNode) -> OrderedSet[Term]:
        base, exponent = node.args
        if _is_number(base) or not (_is_number(exponent) and str(exponent).isdecimal()):
            raise self._not_arithmetic(node)
        terms = self._product(base)
        if len(terms) < 2:  # x ** 2 would be x crossed with itself, which is just x
            raise self._not_arithmetic(node)
        # One crossing at a time, so that too many terms are noticed before they are all listed.
        crossed = terms
        for _ in range(min(int(str(exponent)), len(terms)) - 1):
            _check_count(len(crossed) * len(terms), overlapping=True)
            crossed = OrderedSet(term * other for term in crossed for other in terms)
        return crossed

    def _not_arithmetic(self, node: Node) -> GLMError:
        return not_arithmetic(self._names.as_typed(_spelled(node)))

    def _misplaced_number(self, parts: list[tuple[str, Node]]) -> GLMError:
        text = self._names.as_typed(_spelled_sum(parts))
        if str(parts[-1][1]) != "1":  # formulaic spells 0 as - 1
            return not_arithmetic(text)
        return self._names.refusal(
            "A 0 or a 1 stands for the intercept, and goes outside any brackets, as in y ~ 0 + x. "
            "For arithmetic, write I(x - 1)."
        )


def not_arithmetic(text: str, advice: str = "") -> GLMError:
    """The error for a sign that would combine terms where it seems meant to calculate."""
    return GLMError(f"In a formula, {text} is not arithmetic. For that, write I({text}).{advice}")


def _check_count(terms: int, overlapping: bool = False) -> None:
    # A crossing lists the same term many times over, so it gets more room.
    if terms > MOST_COEFFICIENTS * (20 if overlapping else 1):
        raise GLMError(
            f"The formula has too many terms: the limit is {MOST_COEFFICIENTS:,}. Keep only the "
            "interactions that you need, such as a:b + a:c."
        )


def _is_number(node: Node) -> bool:
    return isinstance(node, Token) and node.kind is Token.Kind.VALUE


def _parts_of_sum(node: Node) -> list[tuple[str, Node]]:
    """(a + b) - c, as [("+", a), ("+", b), ("-", c)]."""
    parts = []
    while isinstance(node, ASTNode) and node.operator.symbol in "+-" and node.operator.arity == 2:
        left, right = node.args
        parts.append((node.operator.symbol, right))
        node = left
    parts.append(("+", node))
    return parts[::-1]


def _spelled_sum(parts: list[tuple[str, Node]]) -> str:
    text = " ".join(f"{sign} {_spelled(part)}" for sign, part in parts)
    return text.removeprefix("+ ")


def _spelled(node: Node, inner: bool = False) -> str:
    """A tree as text again, to go inside I(...)."""
    if isinstance(node, Token):
        return node.token
    sign = node.operator.symbol.replace(":", "*")  # the nearest that arithmetic has
    operands = [_spelled(operand, inner=True) for operand in node.args]
    if len(operands) == 1:
        return sign + operands[0]
    text = (sign if sign == "**" else f" {sign} ").join(operands)
    return f"({text})" if inner else text
