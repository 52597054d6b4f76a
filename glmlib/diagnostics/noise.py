"""Do the outcomes scatter about their predictions as the family says?"""

from functools import partial

import numpy as np
from scipy import stats

from glmlib.diagnostics import limits
from glmlib.diagnostics.counts import check_counts
from glmlib.diagnostics.formulas import mend, trends_by_refitting
from glmlib.diagnostics.peak import Peak
from glmlib.diagnostics.remedies import LAST_RESORT
from glmlib.diagnostics.report import Finding, Findings
from glmlib.diagnostics.scatter import check_scatter
from glmlib.parameters import UNIT, Params

ABOUT_SPREAD = "spread", "the overdispersion"
ABOUT_ZEROS = "extra zeros", "the proportion of extra zeros"


def check_noise(peak: Peak, seed: int) -> Findings:
    """The checks that suit this kind of outcome."""
    spec = peak.spec
    if spec.levels:
        has_thresholds = len(spec.levels) > 2 and spec.has_thresholds
        return {"same slopes": _same_slopes(peak)} if has_thresholds and peak.k else {}
    if not spec.family.continuous:
        return _check_counts_and_parameters(peak, seed)
    return check_scatter(peak)


def _check_counts_and_parameters(peak: Peak, seed: int) -> Findings:
    """Where counts have a spread or extra zeros of their own, does a predictor change those?"""
    spec, findings = peak.spec, check_counts(peak, seed)
    if not findings or not peak.predictors or spec.design.groupings:
        return findings
    limit, trends = limits.SPREAD / max(len(spec.own_parameters), 1), {}
    for name, parameter in spec.own_parameters.items():
        check, subject = ABOUT_ZEROS if parameter.support is UNIT else ABOUT_SPREAD
        findings[check] = Finding(False, f"No change in {subject} shows along a predictor.")
        if name not in peak.likelihood.held:  # at its limit, there is nothing to change
            trends[name] = trends_by_refitting(peak, name)
    clear = [(found[0], name) for name, found in trends.items() if found and found[0].p < limit]
    if not clear:
        return findings

    # A formula for one parameter can stand in for the other's, so we take the clearer.
    trend, name = min(clear)
    check, subject = ABOUT_ZEROS if spec.own_parameters[name].support is UNIT else ABOUT_SPREAD
    mended = mend(peak, name, partial(trends_by_refitting, parameter=name), limit)
    if mended:
        for other, found in check_counts(mended.peak, seed).items():
            if not found.suspect:
                findings[other] = findings[other].blamed_on("the fault below")
    finding = f"{subject.capitalize()} changes with {trend.place}."
    findings[check] = Finding(True, finding, mended.advice if mended else LAST_RESORT)
    return findings


def _same_slopes(peak: Peak) -> Finding:
    """A score test of slopes that grow or shrink from the lowest threshold to the highest."""
    spec = peak.spec
    mu = spec.family.mean(peak.eta, peak.params)
    chosen = spec.y[:, None] == np.arange(len(spec.levels))

    def at_most(eta: np.ndarray, params: Params) -> np.ndarray:
        return spec.family.mean(eta, params).cumsum(axis=1)

    # How each level's probability would move with one threshold, with a slope, and with a slope
    # that grows at the higher thresholds.
    rate = (at_most(peak.eta + 1e-4, peak.params) - at_most(peak.eta - 1e-4, peak.params)) / 2e-4
    X, places = spec.standard_rows.X.T[:, :, None], np.arange(len(spec.levels))
    shifts = [*np.eye(len(places))[:-1], *X, *(X * places)]
    moves = np.array([np.diff(rate * shift, axis=1, prepend=0) for shift in shifts])

    # The statistic is the part of the Pearson residuals that such moves can explain. The floor
    # keeps one very unlikely answer from deciding it.
    root = np.sqrt(np.maximum(mu, 1 / peak.n))
    A, pearson = (moves / root).reshape(len(moves), -1).T, ((chosen - mu) / root).ravel()
    explained = [np.sum((B @ np.linalg.lstsq(B, pearson)[0]) ** 2) for B in (A[:, : -peak.k], A)]
    if stats.chi2.sf(explained[1] - explained[0], peak.k) >= limits.SAME_SLOPES:
        return Finding(False, "One set of slopes serves all the thresholds.")
    return Finding(
        True,
        "The slopes differ from one threshold to another.",
        "Compare with family='categorical', which gives each level its own slopes.",
    )
