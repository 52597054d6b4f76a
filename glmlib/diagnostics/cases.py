"""Single cases: those that the model cannot account for, and those that steer it."""

import numpy as np
from scipy import stats

from glmlib.diagnostics import limits
from glmlib.diagnostics.peak import Peak
from glmlib.diagnostics.quantiles import normal_scores
from glmlib.diagnostics.remedies import remedy
from glmlib.diagnostics.report import Finding, Findings, lower_first

LARGE_DISTANCE = 0.5  # Cook's
MOST_NAMED = 3


def check_cases(peak: Peak) -> tuple[Findings, np.ndarray]:
    """The findings, and the few cases that they name as suspect."""
    if peak.n - len(peak.spec.terms) < 2:
        return {}, np.zeros(0, dtype=int)
    p = surprise(peak)
    oddest_first = np.argsort(p, kind="stable")
    outliers = oddest_first[p[oddest_first] < limits.OUTLIERS / peak.n]
    findings = {"outliers": _outliers(peak, outliers)}
    named = outliers[:MOST_NAMED]

    if peak.k and not peak.spec.design.groupings:  # there, it is groups that steer the fit
        findings["influence"], case = _influence(peak, p)
        if findings["influence"].suspect:
            named = np.union1d(named, [case])
    return findings, named


def cooks_distance(peak: Peak) -> np.ndarray:
    """The mean squared move of the coefficients, in standard errors, if a case is left out."""
    moves = peak.pulls / (1 - peak.leverage)
    distance = np.mean(moves**2, axis=0)
    if peak.spec.family.normal_errors:
        distance *= (peak.n - peak.k) / peak.n  # as for the standard errors themselves
    return distance


def surprise(peak: Peak) -> np.ndarray:
    """For each case, the two-sided chance of an outcome so far from its prediction."""
    spec, n, k = peak.spec, peak.n, peak.k
    if spec.is_nominal:
        mu = spec.family.mean(peak.eta, peak.params)
        of_own_level = mu[np.arange(n), spec.y]
        is_no_likelier = mu <= of_own_level[:, None]
        return np.sum(mu * is_no_likelier, axis=1)

    # A whole number has a range of residuals. We take the one nearest to 0.
    lowest = normal_scores(spec, peak.eta, peak.params, position=0)
    highest = normal_scores(spec, peak.eta, peak.params, position=1)
    nearest = np.clip(0, lowest, highest) / np.sqrt(1 - peak.shrinkage)
    z = np.abs(nearest) / np.sqrt(1 - peak.leverage)  # a case draws the fit towards itself
    if not spec.family.continuous:
        return 2 * stats.norm.sf(z)

    # An outlier inflates the spread by which it is judged, so we take the others' spread. The
    # squares of all the residuals add up to about n. If that leaves the others none, z must do.
    df = n - k - 1
    variance_of_others = (n - z**2) / df
    variance_of_others[variance_of_others <= 0] = 1
    return 2 * stats.t.sf(z / np.sqrt(variance_of_others), df)


def _influence(peak: Peak, p: np.ndarray) -> tuple[Finding, int]:
    """The finding, and the case that it is about."""
    distance = cooks_distance(peak)

    # With skewed predictors, some case has a large distance even under the right model. It is
    # suspect only if it also fits badly. The more leverage it has, the less badly it need fit.
    fits_badly = p < limits.INFLUENCE * peak.leverage / peak.k
    suspect = fits_badly & (distance > LARGE_DISTANCE)
    candidates = np.where(suspect, distance, 0) if suspect.any() else distance
    case = int(np.argmax(candidates.round(6)))  # of equals, the first
    if distance[case] <= LARGE_DISTANCE:
        return Finding(False, "No single case steers the fit."), case

    finding = f"Row {peak.spec.index[case]} steers the fit (Cook's distance {distance[case]:.1f})"
    advice = "Fit with and without it, and report both if they differ."
    if suspect[case]:
        return Finding(True, f"{finding}, against the other cases.", advice), case
    return Finding(False, f"{finding}, but may well belong.", advice), case


def _outliers(peak: Peak, cases: np.ndarray) -> Finding:
    if not len(cases):
        return Finding(False, "No case lies further out than chance allows.")
    labels = peak.spec.index[cases].unique()  # a row of a frequency table has several cases
    rows = ", ".join(str(label) for label in labels[:MOST_NAMED])
    if len(labels) > MOST_NAMED:
        rows += f" and {len(labels) - MOST_NAMED} more"
    subject = f"Row {rows} lies" if len(labels) == 1 else f"Rows {rows} lie"
    otherwise = remedy(peak.spec, "tails", "Report the fit with and without such rows.")
    advice = f"Look for a mistake in the data. If there is none, {lower_first(otherwise)}"
    return Finding(True, f"{subject} further out than chance allows.", advice)
