"""Do the groups differ as the brackets say? A slope may be missing, or one group may be odd."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from glmlib.design import sums_by_group
from glmlib.design.matrix import Block
from glmlib.diagnostics import limits
from glmlib.diagnostics.grouped import GroupedPeak, GroupScores
from glmlib.diagnostics.remedies import in_formula, terms_of
from glmlib.diagnostics.report import Finding, Findings
from glmlib.diagnostics.terms import predictors_in, varies_within
from glmlib.frequentist import engine
from glmlib.spec import Spec


class Slope(NamedTuple):
    """A random slope that a bracket could get. `terms` ends with it, after any that it needs."""

    grouping: str
    codes: np.ndarray
    terms: list[str]
    columns: np.ndarray  # what is new in it, within each group
    room: int  # how many more random effects the groups' rows allow


def check_slopes(peak: GroupedPeak) -> tuple[Findings, GroupedPeak]:
    """The finding, and the model with the slopes that it missed. The clearest is added first."""
    waiting, missed = _possible_slopes(peak), []
    if not waiting:
        return {}, peak
    limit = limits.RANDOM_SLOPES / len(waiting)
    while waiting:
        tests = [_test_slope(peak, slope) for slope in waiting]
        clearest = tests.index(min(tests))
        (p, sd), slope = tests[clearest], waiting.pop(clearest)
        if p >= limit:
            break
        missed.append(slope)
        added = [(slope.codes, sd * column) for column in slope.columns.T]
        peak = peak.with_only((*peak.added, *added))
        used = sum(one.columns.shape[1] for one in missed if one.grouping == slope.grouping)
        waiting = [one for one in waiting if one.grouping != slope.grouping or one.room >= used]
    if not missed:
        return {"random slopes": Finding(False, "No missed random slope shows.")}, peak

    findings, advice = [], []
    for name in dict.fromkeys(slope.grouping for slope in missed):
        own = [slope for slope in missed if slope.grouping == name]
        effects = " and of ".join(slope.terms[-1] for slope in own)
        findings.append(f"The groups of {name} differ in the effect of {effects}.")
        advice.append(f"Write the bracket of {name} as {_bracket(peak.spec, name, own)}.")
    if not engine.can_fit(peak.spec):  # quadrature takes one random intercept, and no more
        advice.append("Then use posterior().")
    return {"random slopes": Finding(True, " ".join(findings), " ".join(advice))}, peak


def check_odd_groups(peak: GroupedPeak) -> Findings:
    """As for an outlier, each group is judged by the spread of the others."""
    spec, tests = peak.spec, []
    for number, grouping in enumerate(spec.design.groupings):
        for term, (z, _, df) in zip(grouping.terms, scores_of(peak, number), strict=True):
            oddest = int(np.argmax(np.abs(z).round(6)))
            squared = z[oddest] ** 2 / max(1, np.mean(z**2))
            if df >= 3:
                t = np.sqrt(squared * (df - 1) / max(df - squared, 0.01 * df))
                p = 2 * stats.t.sf(t, df - 1) * len(z)
                is_level = grouping.has_constant and term == grouping.terms[0]
                respect = "level" if is_level else f"effect of {term}"
                tests.append((p, f"Group {grouping.labels[oddest]} of {grouping.name}", respect))
    if not tests:
        return {}
    p, group, respect = min(tests)
    if p * len(tests) >= limits.ODD_GROUP:
        return {"odd group": Finding(False, "No group lies further out than chance allows.")}
    finding = f"{group} lies further out than chance allows, in its {respect}."
    advice = "Look for a mistake in its rows. If there is none, report the fit with and without it."
    return {"odd group": Finding(True, finding, advice)}


def scores_of(peak: GroupedPeak, number: int) -> list[GroupScores]:
    """The groups' residuals in one bracket: for their level at the centre, and for each slope."""
    spec, term = peak.spec, peak.spec.equations.random[number]
    Z = spec.rows.Z[:, term.start : term.stop]
    return [peak.group_scores(spec.rows.groups[:, number], column) for column in Z.T]


def _test_slope(peak: GroupedPeak, slope: Slope) -> tuple[float, float]:
    """Do the groups pull for slopes of their own harder than by chance? p, and the slopes' SD."""
    pulls = mean = variance = 0.0
    for column in slope.columns.T:
        z, information, df = peak.group_scores(slope.codes, column)
        pulls += information @ z**2
        mean += information.sum()
        variance += 2 * information @ information * np.count_nonzero(information) / max(df, 1)
    if pulls <= mean:
        return 1.0, 0.0
    ratio, df = pulls / mean / peak.inflation(slope.columns, slope.codes), 2 * mean**2 / variance
    return float(stats.chi2.sf(ratio * df, df)), float(np.sqrt(2 * (pulls - mean) / variance))


def _possible_slopes(peak: GroupedPeak) -> list[Slope]:
    """For each grouping, each fixed term whose predictors all vary within its groups."""
    spec, design, slopes = peak.spec, peak.spec.design, []
    X = design.rows.X[spec.positions]
    for name, grouping in {grouping.name: grouping for grouping in design.groupings}.items():
        codes, Z = grouping.codes[spec.positions], np.zeros((peak.n, 0))
        for term, other in zip(spec.equations.random, design.groupings, strict=True):
            if other.name == name:
                Z = np.hstack([Z, spec.rows.Z[:, term.start : term.stop]])
        varying = {key for key, x in peak.predictors.items() if varies_within(x, codes)}

        for block in design.blocks:
            used = predictors_in(spec, block)
            if not used or not used <= varying:
                continue
            if len(used) > 1 and design.empty_cells:
                continue  # a bracket cannot have an empty cell
            lower = [one for one in design.blocks if set() < set(one.factors) < set(block.factors)]
            before = np.hstack([Z, *(X[:, one.columns] for one in lower)])
            choices = {_written(spec, block): X[:, block.columns]}
            first = min(used)
            if len(used) == 1 and len(block.columns) > 1 and design.levels_of(first) is None:
                # Under a spline, a line for each group comes before a whole curve for each.
                choices = {in_formula(first): spec.table[[first]].to_numpy(dtype=float)} | choices
            for term_name, columns in choices.items():
                new = _new_within(columns, before, codes, peak.information)
                room = grouping.sizes.max() - 1 - np.linalg.matrix_rank(np.hstack([before, new]))
                if new.size and room >= 0:
                    terms = [*(_written(spec, one) for one in lower), term_name]
                    new = _along_own_axes(new, codes, peak.information)
                    slopes.append(Slope(name, codes, terms, new, room))
                    break
    return slopes


def _new_within(
    columns: np.ndarray, before: np.ndarray, codes: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """What is left of the columns once each group has fitted `before`: uncorrelated, of size 1."""
    done: list[np.ndarray] = []
    new: list[np.ndarray] = []
    for j, column in enumerate(np.hstack([before, columns]).T):
        left = column
        for other in done:
            slopes = np.bincount(codes, weights * other * left)
            slopes /= np.bincount(codes, weights * other**2) + 1e-300
            left = left - slopes[codes] * other
        left = np.where(np.abs(left) > 1e-10 * np.abs(column).max(), left, 0)  # not by rounding
        if left.any():
            (done if j < before.shape[1] else new).append(left / np.linalg.norm(left))
    left_over = np.reshape(new, (len(new), len(codes))).T
    directions, sizes, _ = np.linalg.svd(left_over, full_matrices=False)
    return directions[:, sizes > 1e-6] * np.sqrt(len(codes))


def _along_own_axes(columns: np.ndarray, codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each group's rows, turned so that the columns are uncorrelated within it too.

    Taking the columns one after the other would make the test depend on the order of the levels.
    """
    by_group = sums_by_group(codes, weights)
    products = np.stack([by_group @ (column[:, None] * columns) for column in columns.T], axis=1)
    sizes, axes = np.linalg.eigh(products)
    turned = sum(column[:, None] * axes[codes, j] for j, column in enumerate(columns.T))
    return np.where(sizes[codes] > 1e-12 * sizes.max(), turned, 0)  # a group may lack a level


def _written(spec: Spec, block: Block) -> str:
    """A term's name, with the back-quotes that a formula needs."""
    terms = terms_of(spec, spec.design.formula.mean)
    return next((term for term in terms if term.replace("`", "") == block.name), block.name)


def _bracket(spec: Spec, name: str, missed: list[Slope]) -> str:
    """The grouping's bracket, with these slopes added."""
    formula = spec.design.formula
    bars = [bar for bar in formula.bars if ":".join(bar.columns) == name]
    uses = {}  # each term of the bracket, and the columns from which it is made
    for bar in bars:
        slopes = [term for term in bar.side.terms if term.degree]
        for written, term in zip(terms_of(spec, bar.side), slopes, strict=True):
            uses[written] = formula.columns_in(*(factor.expr for factor in term.factors))
    terms = [*uses, *(term for slope in missed for term in slope.terms)]
    for block in spec.design.blocks:
        used, written = predictors_in(spec, block), _written(spec, block)
        if written in terms and len(used) == 1 and len(block.columns) > 1:
            # A spline takes the place of a line or a parabola, which it includes.
            simpler = {in_formula(min(used)), *(term for term in uses if uses[term] == used)}
            terms = [term for term in terms if term == written or term not in simpler]
    if not any(bar.side.has_intercept for bar in bars):
        terms.insert(0, "0")
    return f"({' + '.join(dict.fromkeys(terms))} | {':'.join(map(in_formula, bars[0].columns))})"
