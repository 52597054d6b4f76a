"""Does a parameter such as sigma need a formula? One is advised if it mends the fault."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import stats

from glmlib.design import Design
from glmlib.diagnostics.peak import Peak
from glmlib.diagnostics.remedies import in_formula, terms_of
from glmlib.errors import GLMError
from glmlib.spec import Spec, describe

MOST_STEPS = 4
CASES_PER_SLOPE = 5


class Trend(NamedTuple):
    """How clearly something changes along a predictor. `p` allows for having looked at several."""

    p: float
    place: str
    slope: float


class Mended(NamedTuple):
    """What to write, and the model that has it."""

    advice: str
    peak: Peak


def mend(
    peak: Peak, parameter: str, trends_in: Callable[[Peak], list[Trend]], limit: float
) -> Mended | None:
    """Add the clearest predictor to the parameter's formula, until no trend is left."""
    spec, trends = peak.spec, trends_in(peak)
    terms = _present_terms(spec, parameter)
    for _ in range(MOST_STEPS):
        # A trend along the prediction is one along predictors, so those come first.
        longer = [_with_term(spec, terms, t.place) for t in trends if t.place in peak.predictors]
        terms = next((one for one in longer if one), [])
        larger = _with_formula(peak, parameter, terms) if terms else None
        if larger is None:
            return None
        trends = trends_in(larger)
        if not trends or trends[0].p >= limit:
            return Mended(_advice_for(spec, parameter, terms), larger)
    return None


def untried_advice(peak: Peak, parameter: str, trends: list[Trend]) -> str:
    """For a model with groups: the clearest predictor that the formula lacks, if there is one."""
    spec, formula = peak.spec, peak.spec.design.formula
    side = formula.of_parameters.get(parameter)
    used = formula.columns_in(*side.factors) if side else set()
    for trend in trends:
        if trend.place in peak.predictors and trend.place not in used:
            advice = _advice_for(spec, parameter, _with_term(spec, [], trend.place))
            return f"{advice} With these groups, that may need posterior()."
    return ""


def _advice_for(spec: Spec, parameter: str, terms: list[str]) -> str:
    """The sentence that gives the parameter's formula these further terms."""
    present = _present_terms(spec, parameter)
    verb = "Change its formula to" if parameter in spec.design.of_parameters else "Add the formula"
    kept = [term for term in present if f"bs({term}, df=4)" not in terms]
    return f'{verb} "{parameter} ~ {" + ".join(dict.fromkeys(kept + terms))}".'


def trends_by_refitting(peak: Peak, parameter: str) -> list[Trend]:
    """A likelihood-ratio test for each predictor that the formula could get, the clearest first."""
    present, trends = _present_terms(peak.spec, parameter), []
    for name in peak.predictors:
        larger = _with_formula(peak, parameter, [*present, in_formula(name)])
        df = larger.spec.n_parameters - peak.spec.n_parameters if larger else 0
        if larger and df > 0:
            statistic = 2 * (larger.summit.height - peak.summit.height)
            statistic *= 1 - larger.spec.n_parameters / peak.n  # it runs high in small samples
            slope = np.ravel(larger.params[f"{parameter}_slopes"])[-1]
            trends.append(Trend(stats.chi2.sf(statistic, df), name, slope))
    return sorted(trend._replace(p=trend.p * len(trends)) for trend in trends)


def _present_terms(spec: Spec, parameter: str) -> list[str]:
    side = spec.design.formula.of_parameters.get(parameter)
    return terms_of(spec, side) if side else []


def _with_term(spec: Spec, terms: list[str], name: str) -> list[str]:
    """The terms with this predictor, or with a spline if they have it already, or else none."""
    line, spline = in_formula(name), f"bs({in_formula(name)}, df=4)"
    if spec.design.levels_of(name) is not None:
        line = f"C({line})" if name in spec.design.formula.inside_C else line
        return [] if line in terms else [*terms, line]
    if line not in terms:
        return [] if spline in terms else [*terms, line]
    return [spline if term == line else term for term in terms]


def _with_formula(peak: Peak, parameter: str, terms: list[str]) -> Peak | None:
    """The model refitted with this formula for the parameter, if it can be."""
    spec, old = peak.spec, peak.spec.design
    first, *others = map(str, old.formula.texts)
    others = [text for text in others if text.partition("~")[0].strip() != parameter]
    texts = [first, *others, f"{parameter} ~ {' + '.join(terms)}"]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the reader has had these, for the model itself
            design = Design(texts, spec.table.set_axis(spec.index), old.exposure, old.trials)
            larger = describe(design, spec.family).with_columns(spec.rows.X, spec.terms)
    except GLMError:
        return None
    if larger.rows.W.shape[1] > spec.n / CASES_PER_SLOPE:
        return None
    refitted = peak.of(larger)
    return refitted if refitted and refitted.is_fitted else None
