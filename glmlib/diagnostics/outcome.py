"""Is an outcome that the family takes for a measurement a choice, a rating or a count?"""

import numpy as np
from scipy import stats

from glmlib.diagnostics import limits
from glmlib.diagnostics.peak import Peak
from glmlib.diagnostics.remedies import is_logarithm, remedy
from glmlib.diagnostics.report import Finding, Findings, lower_first
from glmlib.spec import Spec

MOST_RATINGS = 11  # as on a scale from 0 to 10
SMALL_COUNT = 10
SMALLEST_PILE = 5
FOR_RATINGS = "For ratings, try family='ordinal'."
FOR_COUNTS = "For counts, try family='poisson' or 'negative_binomial'."


def check_outcome(peak: Peak) -> Findings:
    """Rounding alone does no harm. An end of the scale does, if the model predicts beyond it."""
    spec, values = peak.spec, np.unique(peak.spec.y)
    if not spec.family.continuous:
        return {}
    if len(values) == 2:
        finding = "The outcome has only two values."
        return {"outcome": Finding(True, finding, "Try family='bernoulli'.")}

    distribution = spec.family.distribution(peak.eta, peak.params, spec.rows)
    if _has_few_values(spec):
        half_step = np.diff(values).min() / 2
        beyond = distribution.cdf(values[0] - half_step) + distribution.sf(values[-1] + half_step)
        finding = f"The outcome has only {len(values)} values"
        # Under the right model, about one case is expected beyond each end of the sample.
        if stats.gamma.sf(beyond.sum(), 2) >= limits.OUTCOME:
            return {"outcome": Finding(False, f"{finding}.", other_kinds(spec))}
        finding += f", and the model puts {beyond.mean():.0%} of the cases beyond their range."
        return {"outcome": Finding(True, finding, other_kinds(spec))}

    negative = distribution.cdf(-0.5)
    if _could_be_counts(spec) and negative.mean() >= 0.01:
        suspect = stats.poisson.pmf(0, negative.sum()) < limits.OUTCOME
        finding = (
            "The outcome is a whole number that is never negative, and the model puts "
            f"{negative.mean():.0%} of the cases below 0."
        )
        for_amounts = remedy(spec, "skew", "")
        advice = FOR_COUNTS
        if for_amounts:
            advice += f" For amounts, {lower_first(for_amounts)}"
        return {"outcome": Finding(suspect, finding, advice)}
    return {}


def other_kinds(spec: Spec) -> str:
    """The families for ratings and for counts, as far as the outcome's values allow either."""
    advice = []
    if _has_few_values(spec):
        advice.append(FOR_RATINGS)
    if _could_be_counts(spec):
        advice.append(FOR_COUNTS)
    return " ".join(advice) or _for_a_pile(spec)


def _for_a_pile(spec: Spec) -> str:
    """No density has a pile of equal values at one end, as a floor or a ceiling makes."""
    _, counts = np.unique(spec.y, return_counts=True)
    for end, count in {"lowest": counts[0], "highest": counts[-1]}.items():
        if count == counts.max() and count >= max(SMALLEST_PILE, spec.n / 20):
            return (
                f"{count / spec.n:.0%} of the cases have the {end} value. Chapter 26 gives such "
                "cases a model of their own."
            )
    return ""


def _has_few_values(spec: Spec) -> bool:
    """Any small sample has few values, so each must also occur twice on average."""
    return len(np.unique(spec.y)) <= min(MOST_RATINGS, spec.n / 2)


def _could_be_counts(spec: Spec) -> bool:
    """Counts that are all large can be taken for measurements, as whole milliseconds are."""
    comes_near_zero = 0 <= spec.y.min() <= SMALL_COUNT
    is_whole = np.all(spec.y == np.round(spec.y))
    return bool(is_whole and comes_near_zero) and not is_logarithm(spec.outcome_name)
