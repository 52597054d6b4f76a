"""Does the linear predictor miss something? We add it, refit, and see what that gains."""

import ast
import json
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import stats

from glmlib.design import sums_by_group
from glmlib.design.matrix import Block
from glmlib.diagnostics import limits
from glmlib.diagnostics.grouped import GroupedPeak
from glmlib.diagnostics.peak import Peak
from glmlib.diagnostics.remedies import in_formula, is_logarithm, link_remedy
from glmlib.diagnostics.report import Finding, Findings
from glmlib.diagnostics.scatter import trends_in_size
from glmlib.spec import Spec

MOST_PAIRED = 10  # predictors, which make 45 pairs


class Addition(NamedTuple):
    """Columns that the model might need, and what to say if it does."""

    check: str
    columns: np.ndarray
    limit: float
    alarm: Finding


def check_terms(peak: Peak) -> tuple[Findings, Peak]:
    """The findings, and the model with all that it missed.

    One missed term makes others look needed. So we add the clearest, and test the rest again.
    One that has already passed its strict limit is then dropped only if no hint of it remains.
    """
    curves = _shared(peak, _curves(peak))
    interactions = _shared(peak, _interactions(peak))
    group_means = _shared(peak, _group_means(peak))
    link = _shared(peak, _link(peak))

    findings = {curve.check: Finding(False, "No missed curve shows.") for curve in curves}
    if interactions:
        too_many = len(peak.spec.design.predictors) > MOST_PAIRED
        among = f" among the first {MOST_PAIRED} predictors" if too_many else ""
        findings["interactions"] = Finding(False, f"No missed interaction shows{among}.")
    if group_means:
        findings["within and between"] = Finding(
            False, "No predictor's effect differs within and between groups."
        )
    if link:
        findings["link"] = Finding(False, "No bend shows along the prediction.")

    for waiting in (curves + interactions + group_means, link):
        while waiting:
            p = np.array([p_of_adding(peak, each.columns) for each in waiting])
            ratios = p / [each.limit for each in waiting]
            if ratios.min() >= 1:
                break
            clearest = waiting[ratios.argmin()]
            if not findings[clearest.check].suspect:
                findings[clearest.check] = clearest.alarm
            peak = peak.with_columns(peak.new_part(clearest.columns))
            waiting = [
                each._replace(limit=limits.HINT) if ratio < 1 else each
                for each, ratio in zip(waiting, ratios, strict=True)
                if each is not clearest
            ]
    if link and findings["link"].suspect:
        findings["link"] = findings["link"]._replace(advice=link_remedy(peak.spec))
    return findings, peak


def p_of_adding(peak: Peak, columns: np.ndarray) -> float:
    """A likelihood-ratio test, toned down where the data are noisier than the model allows."""
    columns = peak.new_part(columns)
    if not _has_room(peak, columns):
        return 1.0
    if isinstance(peak, GroupedPeak):
        return peak.p_of_adding(columns)
    larger = peak.with_columns(columns)
    if peak.spec.family.continuous and not larger.summit.arrived:
        return 1.0  # a density can climb without end on a few cases
    df = larger.k - peak.k
    statistic = 2 * (larger.summit.height - peak.summit.height)

    # The statistic runs high in small samples. This factor all but turns it into the F test.
    statistic *= (peak.n - len(peak.spec.terms) - columns.shape[1] / 2 - 1) / peak.n

    p = float(stats.chi2.sf(statistic, df))
    if p >= limits.HINT or _has_even_normal_noise(larger):
        return p  # it raises no alarm anyway, or it is exact

    # Sandwich variances, as multiples of the model's own. Without them, overdispersion or an
    # uneven spread would pass for a missed term.
    inflation = np.sum(larger.pulls**2 / (1 - larger.leverage), axis=1)
    statistic /= max(1, inflation.mean(), inflation[-df:].mean())
    return float(stats.chi2.sf(statistic, df))


def _has_even_normal_noise(peak: Peak) -> bool:
    return peak.spec.is_least_squares and trends_in_size(peak)[0].p > limits.HINT_OF_SPREAD


def _of_the_mean(peak: Peak) -> dict[str, np.ndarray]:
    """The predictors, without those that stand only in a bracket or in a parameter's formula."""
    formula = peak.spec.design.formula
    used = formula.columns_in(*formula.mean.factors)
    return {name: x for name, x in peak.predictors.items() if name in used}


def _curves(peak: Peak) -> list[Addition]:
    spec, additions = peak.spec, []
    for name, x in _of_the_mean(peak).items():
        if spec.design.levels_of(name) is None and len(np.unique(x)) > 2:
            finding = f"The data bend away from the model along {name}."
            alarm = Finding(True, finding, _curve_advice(spec, name))
            additions.append(Addition(f"curve in {name}", _spline(x[:, 0]), limits.CURVES, alarm))
    return additions


def _curve_advice(spec: Spec, name: str) -> str:
    """Only curves that the predictor allows, and that go beyond what the formula has."""
    x = spec.table[name]
    written = in_formula(name)
    own = [block for block in spec.design.blocks if predictors_in(spec, block) == {name}]
    columns = sum(len(block.columns) for block in own)
    is_plain = all(block.name in (name, written) for block in own)

    df = max(4, columns + 2)
    if x.nunique() <= df + 1:
        levels = f"give each value its own level with C({written})."
        return f"Try a square, or {levels}" if is_plain else f"Instead, {levels}"
    spline = f"a spline such as bs({written}, df={df})"
    if not is_plain:
        return f"Try {spline} instead."
    if x.min() > 0 and not is_logarithm(name):
        return f"Try log({written}), a square, or {spline}."
    return f"Try a square, or {spline}."


def predictors_in(spec: Spec, block: Block) -> set[str]:
    """The predictors from which a term of the formula is made."""
    formula = spec.design.formula
    names = set()
    for text, tree in formula.factors.items():
        if formula.names.restore(text) in block.factors:
            names |= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    return names & set(formula.predictors)


def _spline(x: np.ndarray) -> np.ndarray:
    """A natural cubic spline with four knots: a line, and two ways to bend."""
    x = x / x.std()
    knots = np.quantile(np.unique(x), [0.05, 0.35, 0.65, 0.95])
    cubes = np.maximum(x[:, None] - knots, 0) ** 3
    pieces = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    return np.column_stack([x, pieces[:, :-1] - pieces[:, -1:]])


def _interactions(peak: Peak) -> list[Addition]:
    spec, coded, additions = peak.spec, _of_the_mean(peak), []
    terms = [predictors_in(spec, block) for block in spec.design.blocks]
    for a, b in combinations(list(coded)[:MOST_PAIRED], 2):
        if any({a, b} <= term for term in terms):
            continue  # the formula has their interaction, perhaps of a log or a spline
        if coded[a].shape[1] * coded[b].shape[1] > min(spec.n / 4, 100):
            continue  # too many combinations of levels to learn anything about them
        products = (coded[a][:, :, None] * coded[b][:, None, :]).reshape(spec.n, -1)
        alarm = Finding(
            True,
            f"The effect of {a} depends on {b}.",
            "Try their interaction, with * in place of + between them.",
        )
        additions.append(Addition("interactions", products, limits.INTERACTIONS, alarm))
    return additions


def varies_within(x: np.ndarray, codes: np.ndarray) -> bool:
    """Does this centred predictor take several values in some group?"""
    return bool(np.abs(x - _means_by(x, codes)).max() > 1e-9 * np.abs(x).max())


def _means_by(x: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return (sums_by_group(codes, 1 / np.bincount(codes)[codes]) @ x)[codes]


def _group_means(peak: Peak) -> list[Addition]:
    """A group's mean of x has an effect of its own if that of x differs within and between."""
    spec, additions = peak.spec, []
    for grouping in {grouping.name: grouping for grouping in spec.design.groupings}.values():
        codes = grouping.codes[spec.positions]
        for name, x in _of_the_mean(peak).items():
            means = _means_by(x, codes)
            if varies_within(x, codes) and means.std() > 1e-6 * x.std():
                finding = f"The effect of {name} differs within and between the groups of "
                advice = _group_mean_advice(spec, name, grouping.columns)
                alarm = Finding(True, f"{finding}{grouping.name}.", advice)
                limit = limits.WITHIN_AND_BETWEEN
                additions.append(Addition("within and between", means, limit, alarm))
    return additions


def _group_mean_advice(spec: Spec, name: str, keys: list[str]) -> str:
    levels = spec.design.levels_of(name)
    mean = '"mean"' if levels is None else f"lambda x: x.eq({levels[1]!r}).mean()"
    by = json.dumps(keys if len(keys) > 1 else keys[0], ensure_ascii=False)
    line = f'data["{name}_mean"] = data.groupby({by})["{name}"].transform({mean})'
    for_levels = ", and likewise for each later level" if levels and len(levels) > 2 else ""
    return f"Add each group's mean as a further predictor{for_levels}: {line}"


def _link(peak: Peak) -> list[Addition]:
    """Pregibon's test: under the right link, the square of eta has nothing to add."""
    spec = peak.spec
    if spec.is_nominal or spec.design.groupings or len(_of_the_mean(peak)) < 2:
        return []  # with one predictor, a wrong link is a curve in it
    eta = peak.eta - spec.rows.offset
    alarm = Finding(True, "The data bend away from the model along the prediction.")
    return [Addition("link", (eta[:, None] - eta.mean()) ** 2, limits.LINK, alarm)]


def _shared(peak: Peak, additions: list[Addition]) -> list[Addition]:
    """Those that can be tested, each with its part of the limit."""
    testable = [each for each in additions if _has_room(peak, peak.new_part(each.columns))]
    return [each._replace(limit=each.limit / len(testable)) for each in testable]


def _has_room(peak: Peak, columns: np.ndarray) -> bool:
    """Is there something to add, and would some cases be left to judge it by?"""
    return 0 < columns.shape[1] <= peak.n - len(peak.spec.terms) - 2
