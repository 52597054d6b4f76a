"""Advice on another family or link. Each is tried first, so that the advice leads somewhere."""

import re

import numpy as np

from glmlib.design.formula import Side
from glmlib.errors import GLMError
from glmlib.families import Family, family_called
from glmlib.frequentist import engine
from glmlib.frequentist.maximum import highest_loglik
from glmlib.parameters import POSITIVE
from glmlib.spec import Spec, describe

OR_SANDWICH = ", or sandwich standard errors"
LAST_RESORT = "Look for a missed predictor, or use sandwich standard errors."
TOO_WIDE = "The intervals are too wide. Use sandwich standard errors."
SANDWICH = "Use sandwich standard errors."
WITH_GROUPS = {
    OR_SANDWICH: "",
    LAST_RESORT: "Look for a missed predictor, or a missed random effect.",
    TOO_WIDE: "The intervals are too wide, which errs on the safe side.",
}
CLEARLY_BETTER = 2  # points of AIC


def remedy(
    spec: Spec, fault: str, otherwise: str, or_else: str = "", to_beat: Spec | None = None
) -> str:
    """The advice to try those of the family's remedies for this fault that fit better."""
    rivals = [family_called(name) for name in spec.family.remedies.get(fault, [])]
    if is_logarithm(spec.outcome_name):
        rivals = [rival for rival in rivals if not _takes_a_logarithm(rival)]
    better = _better(spec, rivals, to_beat)
    if not better:
        untried = [rival for rival in rivals if _is_left_to_the_reader(spec, rival)]
        if untried and fault != "spread":
            how = ", by posterior()" if spec.rows.Z.shape[1] > 1 else ""
            return f"Compare with family={untried[0].name!r}{_with_link(spec, untried[0])}{how}."
        return otherwise
    names = " or ".join(repr(rival.name) for rival in better)
    return f"Try family={names}{_with_link(spec, better[0])}{or_else}."


def _with_link(spec: Spec, rival: Family) -> str:
    """Whoever chose a link would keep it, and the other family may not have it."""
    chose_a_link = spec.family.link_name != next(iter(spec.family.links))
    return f" and link={rival.link_name!r}" if chose_a_link else ""


def with_a_sound_sandwich(spec: Spec, advice: str) -> str:
    """The sandwich takes all rows to be independent, and cannot mend a biased estimate."""
    if spec.design.groupings:
        for usual, instead in WITH_GROUPS.items():
            advice = advice.replace(usual, instead)
    elif spec.family.under_a_sandwich:
        advice = advice.replace("sandwich", f"{spec.family.under_a_sandwich} with sandwich")
    return advice


def link_remedy(spec: Spec) -> str:
    """Another link of this family, or a family with another link, if one fits better."""
    others = [name for name in spec.family.links if name != spec.family.link_name]
    better = _better(spec, [family_called(spec.family.name, name) for name in others])
    if better:
        return f"Try link={better[0].link_name!r}, or interactions."
    otherwise = "Try interactions, or curves in the predictors."
    return remedy(spec, "link", otherwise, ", or interactions")


def is_logarithm(name: str) -> bool:
    """Does this expression take a logarithm, or does this column's name say that it holds one?

    >>> [is_logarithm(name) for name in ["log10(rt + 1)", "log_rt", "logins"]]
    [True, True, False]
    """
    return bool(re.search(r"(?<![A-Za-z])([Ll]og|LOG|[Ll]n)(?![a-z])", name))


def in_formula(name: str) -> str:
    """A column's name, as a formula must have it."""
    return name if name.isidentifier() else f"`{name}`"


def terms_of(spec: Spec, side: Side) -> list[str]:
    """The terms of one side of a formula, as they must be written."""
    return [spec.design.formula.names.as_typed(str(term)) for term in side.terms if term.degree]


def _is_left_to_the_reader(spec: Spec, rival: Family) -> bool:
    """With groups, only glmm fits quickly enough to try a family that accepts the data."""
    if not spec.design.groupings:
        return False
    try:
        return not (engine.can_fit(describe(spec.design, rival)) and engine.can_fit(spec))
    except GLMError:
        return False


def _takes_a_logarithm(family: Family) -> bool:
    return family.continuous and family.link.support is POSITIVE


def _better(spec: Spec, rivals: list[Family], to_beat: Spec | None = None) -> list[Family]:
    """Those that lower the AIC, best first. It falls at each step, so no advice leads back."""
    rivals = [rival for rival in rivals if not _is_left_to_the_reader(spec, rival)]
    if not rivals:
        return []
    needed = _aic(to_beat or spec, spec.family) - CLEARLY_BETTER
    aic = {rival: _aic(spec, rival) for rival in rivals}
    return [rival for rival in sorted(aic, key=aic.__getitem__) if aic[rival] < needed]


def _aic(spec: Spec, family: Family) -> float:
    """Of the reader's own formula and rows under this family. Infinite if it refuses them."""
    try:
        model = describe(spec.design, family)
        loglik = highest_loglik(model)
    except GLMError:
        return np.inf
    return 2 * model.n_parameters - 2 * loglik
