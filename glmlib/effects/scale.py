"""What the numbers in a table of means or effects measure, and whether they have a ratio."""

import ast

import numpy as np

from glmlib.effects.contrasts import name_of
from glmlib.errors import GLMError
from glmlib.spec import Spec


def mean_of(spec: Spec) -> str:
    """What mu is, in words.

    >>> from glmlib import GLM, datasets
    >>> mean_of(GLM("vote ~ age", datasets.anes96(), "bernoulli").spec)
    'probability that vote is 1'
    """
    if len(spec.levels) > 2 or spec.is_nominal or spec.has_thresholds:
        return f"probability of each level of {spec.outcome_name}"
    if spec.levels:
        return f"probability that {spec.outcome_name} is {name_of(spec.levels[1])}"
    if spec.design.trials:
        return f"{spec.outcome_name} as a proportion of {spec.design.trials}"
    return f"mean of {spec.outcome_name}"


def log_means(spec: Spec, means: np.ndarray) -> tuple[np.ndarray, str]:
    """The natural logarithms of the means that a ratio compares, and what those means are."""
    outcome = _without_units(spec.design.formula.outcome)
    logarithm = _logarithm(spec.design.formula.outcome)
    if logarithm and not spec.levels:
        # The mean of log(y) is the logarithm of y's geometric mean.
        inner, base = logarithm
        return means * np.log(base), f"geometric mean of {ast.unparse(inner)}"
    if _is_transformed(outcome) and not spec.levels:
        raise GLMError(
            f"A ratio of the means of {spec.outcome_name} is no ratio of the outcome itself. "
            "Model the outcome as it is, or as one logarithm, such as log(y) or log(after / "
            "before). Or leave out ratio=True, to get differences."
        )
    if (means <= 0).any():
        raise GLMError(
            "A ratio needs means that are clearly above 0, and here one is not. "
            "Leave out ratio=True, to get differences."
        )
    return np.log(means), mean_of(spec)


def _logarithm(tree: ast.expr) -> tuple[ast.expr, float] | None:
    """If this is a logarithm: of what, and to which base."""
    match tree:
        case ast.Call(ast.Name("I"), [inner]):
            return _logarithm(inner)
        case ast.Call(ast.Name("log" | "log2" | "log10" as function), [inner], []):
            return inner, {"log": np.e, "log2": 2, "log10": 10}[function]
        case ast.Call(ast.Name("log1p"), [inner]):
            return ast.BinOp(ast.Constant(1), ast.Add(), inner), np.e
        case ast.Call(ast.Name("log"), [inner, *bases], named):
            (base,) = [*bases, *(keyword.value for keyword in named)]
            if isinstance(base, ast.Constant):
                return inner, ast.literal_eval(base)
    return None


def _without_units(tree: ast.expr) -> ast.expr:
    """y, from I(y / 1000) or 100 * y. A change of units leaves a ratio as it is."""
    match tree:
        case ast.Call(ast.Name("I"), [inner]):
            return _without_units(inner)
        case ast.BinOp(inner, ast.Mult() | ast.Div(), ast.Constant()):
            return _without_units(inner)
        case ast.BinOp(ast.Constant(), ast.Mult(), inner):
            return _without_units(inner)
    return tree


def _is_transformed(tree: ast.expr) -> bool:
    """sqrt(y) and 1 / y are. Arithmetic on several columns makes an outcome in its own right."""
    if isinstance(tree, ast.Name):
        return False
    nodes = list(ast.walk(tree))
    columns = {node.id for node in nodes if isinstance(node, ast.Name)}
    return len(columns) == 1 or any(isinstance(node, ast.Call) for node in nodes)
