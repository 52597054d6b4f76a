"""Do the outcomes scatter about their predictions as the family says?"""

import numpy as np
from scipy import stats

from glmlib.diagnostics import limits
from glmlib.diagnostics.counts import check_counts
from glmlib.diagnostics.peak import Peak
from glmlib.diagnostics.report import Finding, Findings
from glmlib.diagnostics.scatter import check_scatter
from glmlib.parameters import Params


def check_noise(peak: Peak, seed: int) -> Findings:
    """The checks that suit this kind of outcome."""
    spec = peak.spec
    if spec.levels:
        has_thresholds = len(spec.levels) > 2 and spec.has_thresholds
        return {"same slopes": _same_slopes(peak)} if has_thresholds and peak.k else {}
    if not spec.family.continuous:
        return check_counts(peak, seed)
    return check_scatter(peak)


def _same_slopes(peak: Peak) -> Finding:
    """A score test of slopes that grow or shrink from the lowest threshold to the highest."""
    spec = peak.spec
    mu = spec.family.mean(peak.eta, peak.params)
    chosen = spec.y[:, None] == np.arange(len(spec.levels))

    def at_most(eta: np.ndarray, params: Params) -> np.ndarray:
        return spec.family.mean(eta, params).cumsum(axis=1)

    # How each level's probability would move if eta moved more at the higher thresholds.
    rate = (at_most(peak.eta + 1e-4, peak.params) - at_most(peak.eta - 1e-4, peak.params)) / 2e-4
    tilt = np.diff(rate * np.arange(len(spec.levels)), axis=1, prepend=0)
    new_moves = spec.standard_rows.X.T[:, :, None] * tilt
    moves = np.concatenate([peak.slopes(spec.family.mean), new_moves])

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
