"""Marginal means, and the effects that are their differences, ratios or slopes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from glmlib.bayes.draws import NUMBERS_AT_A_TIME
from glmlib.effects import scale, testing
from glmlib.effects.averages import Averages, average
from glmlib.effects.contrasts import holm, name_of, pair_labels, pairs
from glmlib.effects.settings import At, By, Settings, choose, is_continuous
from glmlib.errors import GLMError, check_level
from glmlib.families import Wald
from glmlib.frequentist.fit import Fit
from glmlib.parameters import POSITIVE, REAL, UNIT, Level
from glmlib.results import Columns, Fitted, Result, read_result
from glmlib.spec import Spec
from glmlib.tables import with_note

PREDICTOR, FIRST_OF_BY = -2, 1  # axes of the averages. The draws come first, and y's levels last


def means(
    spec: Spec,
    result: Fitted,
    predictor: str,
    by: By = None,
    at: At | None = None,
    weights: str = "observed",
    groups: str = "population",
    level: float = 0.95,
) -> pd.DataFrame:
    """Give every fitted row one value of the predictor, average mu, and repeat for each value.

    >>> from glmlib import GLM, datasets
    >>> model = GLM("breaks ~ wool + tension", datasets.warpbreaks(), "poisson")
    >>> means(model.spec, model.max_likelihood(), "wool").round(1).reset_index()
      wool  estimate   se   low  high
    0    A      31.0  1.1  29.0  33.2
    1    B      25.3  1.0  23.4  27.2
    Scale: mean of breaks.
    """
    check_level(level)
    source, settings = read_result(spec, result), choose(spec, predictor, by, at, groups)
    values = average(spec, source, settings, weights).mu
    table = _table(spec, source.summarize(values, spec.family.link.support, level), settings.varied)
    return with_note(table, _scale(spec, settings, scale.mean_of(spec)), source.note)


def effects(
    spec: Spec,
    result: Fitted,
    predictor: str,
    by: By = None,
    at: At | None = None,
    ratio: bool = False,
    interaction: bool = False,
    weights: str = "observed",
    groups: str = "population",
    level: float = 0.95,
) -> pd.DataFrame:
    """The difference between each two marginal means or, for a number, the average slope.

    >>> from glmlib import GLM, datasets
    >>> model = GLM("breaks ~ wool + tension", datasets.warpbreaks(), "poisson")
    >>> effects(model.spec, model.max_likelihood(), "wool", ratio=True).round(2).reset_index()
        wool  estimate    se   low  high    p
    0  B / A      0.81  0.04  0.74   0.9  0.0
    Scale: mean of breaks, as a ratio. Tested on the link's scale, by z.
    """
    check_level(level)
    source, settings = read_result(spec, result), choose(spec, predictor, by, at, groups)
    chosen = settings.varied[predictor] if predictor in (at or {}) else []
    is_slope = is_continuous(spec, predictor) and len(chosen) < 2
    _check_comparison(settings, is_slope, ratio, interaction)
    question = Question(spec, settings, weights, is_slope, len(chosen) == 1, ratio, interaction)

    averages, what = question.averages(source), scale.mean_of(spec)
    # A ratio is a difference of logarithms. It is summed up on that scale, so that A / B and
    # B / A tell the same story.
    compared = averages.mu
    if ratio:
        compared, what = scale.log_means(spec, averages.mu)

    parts, correction = [], ""
    for some in question.in_parts(compared):
        if isinstance(result, Fit):  # only a fit has p-values
            part, correction = _tested(some, result, compared, averages, level)
        else:
            part = source.summarize(some.differences(compared), REAL, level)
        parts.append(part)
    columns = {name: np.concatenate([part[name] for part in parts], PREDICTOR) for name in parts[0]}
    if "p" in columns:
        columns["p"] = _adjusted(columns["p"], interaction)
    if ratio:
        columns |= {name: np.exp(columns[name]) for name in ("estimate", "low", "high")}
        columns["se"] = columns["estimate"] * columns["se"]
    elif spec.family.link.support is UNIT and not is_slope:
        limit = 2 if interaction else 1  # two probabilities differ by 1 at most
        columns |= {end: columns[end].clip(-limit, limit) for end in ("low", "high")}

    labels, sign = dict(settings.varied), "/" if ratio else "-"
    labels[predictor] = ["slope"] if is_slope else pair_labels(labels[predictor], sign)
    kind = "ratio" if ratio else "slope" if is_slope else "difference"
    if interaction:
        across = next(iter(labels))
        labels[across] = pair_labels(labels[across], sign)
        kind = "ratio of ratios" if ratio else f"difference of {kind}s"
    what += f", as a {kind} per unit of {predictor}" if is_slope else f", as a {kind}"
    return with_note(_table(spec, columns, labels), _scale(spec, settings, what), correction)


class Question(NamedTuple):
    """Which averages an effect needs, and what is then taken from what."""

    spec: Spec
    settings: Settings
    weights: str
    is_slope: bool
    is_held: bool  # is the slope wanted at one value, or does each row keep its own?
    is_ratio: bool
    is_interaction: bool
    later: np.ndarray = np.zeros(0)  # the places of each pair's values among the predictor's
    earlier: np.ndarray = np.zeros(0)

    def averages(self, source: Result) -> Averages:
        spec, settings, weights = self.spec, self.settings, self.weights
        *by, predictor = settings.varied
        if not self.is_slope:
            return average(spec, source, settings, weights)
        if self.is_held:
            return average(spec, source, settings, weights, slope_of=predictor)
        others = settings._replace(varied={name: settings.varied[name] for name in by})
        slopes = average(spec, source, others, weights, slope_of=predictor)
        return Averages(*(np.expand_dims(part, PREDICTOR) for part in slopes))

    def in_parts(self, averages: np.ndarray) -> Iterator["Question"]:
        """A few pairs at a time: 300 levels make 45,000, and each has a value for every draw."""
        if self.is_slope:
            yield self
            return
        count = averages.shape[PREDICTOR]
        later, earlier = pairs(np.arange(count), axis=0)
        size = NUMBERS_AT_A_TIME * count // averages.size + 1
        for start in range(0, len(later), size):
            some = slice(start, start + size)
            yield self._replace(later=later[some], earlier=earlier[some])

    def differences(self, averages: np.ndarray) -> np.ndarray:
        if not self.is_slope:
            averages = averages.take(self.later, PREDICTOR) - averages.take(self.earlier, PREDICTOR)
        return _differences_across_by(averages) if self.is_interaction else averages


def _tested(
    question: Question, fit: Fit, compared: np.ndarray, averages: Averages, level: float
) -> tuple[Columns, str]:
    """A fit's columns, and a sentence on how they were tested."""
    spec, values = question.spec, question.differences(compared)
    se, wald = fit.for_testing(values, is_effect=not question.is_ratio)
    is_bent = spec.family.link.support is not REAL and not question.is_interaction
    if is_bent and (spec.is_small or not spec.is_plain):
        test, note = _on_a_straighter_scale(question, fit, averages, level)
    else:
        test, note = testing.test_of(values[0], se, wald, level), fit.describe(wald)
    low, high = testing.interval(values[0], se, test)
    if fit.cov_for_tests is not fit.maximum.cov:
        se = fit.delta.standard_error(values)
    df = {"df": test.df} if fit.reference.note else {}
    columns = {"estimate": values[0].copy(), "se": se, **df, "low": low, "high": high, "p": test.p}
    return columns, note


def _on_a_straighter_scale(
    question: Question, fit: Fit, averages: Averages, level: float
) -> tuple[testing.Test, str]:
    """One test for a difference and its ratio alike: on eta's scale, if that asks the same."""
    spec, has_levels = question.spec, averages.mu.shape[-1] > 2

    def test_of(averages: np.ndarray, is_effect: bool) -> tuple[testing.Test, Wald]:
        values = question.differences(averages)
        se, wald = fit.for_testing(values, is_effect)
        return testing.test_of(values[0], se, wald, level), wald

    averages_a_slope = question.is_slope and not question.is_held
    if not testing.moves_every_row_alike(spec, question.settings, averages_a_slope):
        is_positive = spec.family.link.support is POSITIVE and not question.is_slope
        values = question.differences(np.log(averages.mu) if is_positive else averages.mu)
        se, wald = fit.for_testing(values, is_effect=True)
        if spec.design.groupings:
            # mu leans a little on the intercept, and so on every grouping. eta has the right df.
            _, wald = fit.for_testing(question.differences(averages.eta), is_effect=True)
        return testing.test_of(values[0], se, wald, level), fit.describe(wald)

    test, wald = test_of(averages.eta, is_effect=False)
    test = testing.Test(*(np.repeat(part, averages.mu.shape[-1], axis=-1) for part in test))
    if has_levels:  # those in the middle can gain or lose as eta rises
        for whole, part in zip(test, test_of(averages.mu, is_effect=True)[0], strict=True):
            whole[..., 1:-1] = part[..., 1:-1]
    if fit.reference.note:
        return test, f"Tested on the link's scale. {fit.reference.note}"
    return test, f"Tested on the link's scale, by {wald}."


def _scale(spec: Spec, settings: Settings, what: str) -> str:
    exposure = spec.design.exposure
    if exposure in settings.held:
        what += f", where {exposure} is {name_of(settings.held[exposure])}"
    elif exposure and exposure not in settings.varied:
        what += f", at each row's own {exposure}"
    if spec.design.groupings and spec.family.link.support is not REAL:
        what += ", in a typical group" if settings.is_typical else ", over the population of groups"
    if spec.design.empty_cells:
        return f"Scale: {what}. {spec.design.empty_cells} What would need one is NaN."
    return f"Scale: {what}."


def _check_comparison(settings: Settings, is_slope: bool, ratio: bool, interaction: bool) -> None:
    *by, predictor = settings.varied
    if is_slope and ratio:
        raise GLMError(
            f"A ratio compares two values, and {predictor!r} is a number. "
            f"Choose them with at={{{predictor!r}: [..., ...]}}."
        )
    if interaction and not by:
        raise GLMError(
            "interaction=True compares effects across another predictor. Name it in by=."
        )
    compared = [] if is_slope else [predictor]
    if interaction:
        compared.append(by[0])
    for name in compared:
        if len(settings.varied[name]) < 2:
            raise GLMError(f"A comparison needs two values of {name!r}, and at= gives only one.")


def _differences_across_by(values: np.ndarray) -> np.ndarray:
    later, earlier = pairs(values, FIRST_OF_BY)
    # If the formula makes two effects equal, only rounding error is left, which must not be tested.
    are_equal = np.ptp(later - earlier, axis=0) <= 1e-5 * np.ptp(later, axis=0)
    return np.where(are_equal, 0, later - earlier)


def _adjusted(p: np.ndarray, interaction: bool) -> np.ndarray:
    """Holm's adjustment among the pairs, for each value of `by` and level of y on its own."""
    if not interaction:
        return np.apply_along_axis(holm, PREDICTOR, p)
    # Here the pairs of `by` are comparisons too.
    together = np.moveaxis(p, [0, PREDICTOR], [0, 1])
    flat = together.reshape(-1, *together.shape[2:])
    adjusted = np.apply_along_axis(holm, 0, flat).reshape(together.shape)
    return np.moveaxis(adjusted, [0, 1], [0, PREDICTOR])


def _table(spec: Spec, columns: Columns, labels: dict[str, list[Level]]) -> pd.DataFrame:
    names, values = list(labels), list(labels.values())
    if columns["estimate"].shape[-1] > 1:
        names, values = [*names, spec.outcome_name], [*values, spec.levels]
    index: pd.Index = pd.Index(values[0], name=names[0])
    if len(names) > 1:
        # from_product would sort the labels, and unstack would then show "high" before "low".
        codes = np.indices([len(part) for part in values]).reshape(len(names), -1)
        index = pd.MultiIndex(values, codes.tolist(), names=names)
    return pd.DataFrame({name: column.ravel() for name, column in columns.items()}, index)
