"""Two checks for counts, of events or of successes: their dispersion, and their zeros."""

from collections.abc import Callable

import numpy as np
from scipy import optimize, special, stats

from glmlib.diagnostics import limits
from glmlib.diagnostics.peak import Peak
from glmlib.diagnostics.quantiles import normal_scores, random_positions
from glmlib.diagnostics.remedies import LAST_RESORT, OR_SANDWICH, TOO_WIDE, remedy
from glmlib.diagnostics.report import Finding, Findings
from glmlib.parameters import Params

ROWS_FOR_A_REMEDY = 3  # for each coefficient. With fewer, the noise cannot be told from the terms


def check_counts(peak: Peak, seed: int) -> Findings:
    """Either fault looks like the other, so only the better explanation is called suspect."""
    spec = peak.spec
    single_trials = spec.family.size_argument == "trials" and spec.rows.trials.max() == 1
    if single_trials or peak.n <= peak.k:
        return {}
    (dispersion, sd), (zeros, surplus) = _dispersion(peak, seed), _zeros(peak)
    if dispersion.suspect and zeros.suspect:
        if sd < 1 and surplus < 0:
            if np.any(spec.y == 0):
                zeros = zeros.blamed_on("the underdispersion")
        elif sd > 1 and surplus > 0:
            if _zeros_explain_more(peak):
                dispersion = dispersion.blamed_on("the extra zeros")
            else:
                zeros = zeros.blamed_on("the overdispersion")
    return {"dispersion": dispersion, "zeros": zeros}


def _dispersion(peak: Peak, seed: int) -> tuple[Finding, float]:
    """Is the quantile residuals' variance 1? Many sets of them average their randomness away."""
    spec, n = peak.spec, peak.n
    sets = int(np.clip(200_000 // n, 2, 200))
    position = random_positions(seed, (sets, n))
    z = normal_scores(spec, peak.eta, peak.params, position)

    # Fitting shrinks only the part of a residual that comes from the data. And z squared has a
    # variance of 2, less the part that we have averaged away.
    used = peak.k + peak.shrinkage.sum()
    left = n - used * (1 - z.var(axis=0, ddof=1).mean())
    variance = np.mean(z**2, axis=0).sum() / left
    df = 2 * left / max(2 - np.var(z**2, axis=0).mean(), 0.2)
    sd = float(np.sqrt(variance))

    if stats.chi2.sf(variance * df, df) < limits.OVERDISPERSION:
        if n < ROWS_FOR_A_REMEDY * peak.k:
            advice = "In a table of counts, that points to a missed interaction."
        else:
            advice = remedy(spec, "overdispersion", LAST_RESORT, OR_SANDWICH)
        return Finding(True, f"Overdispersion: the residuals' SD is {sd:.1f}, not 1.", advice), sd
    if stats.chi2.cdf(variance * df, df) < limits.UNDERDISPERSION:
        advice = TOO_WIDE
        return Finding(True, f"Underdispersion: the residuals' SD is {sd:.1f}, not 1.", advice), sd
    return Finding(False, f"The residuals' SD is {sd:.1f}, within chance of 1."), sd


def _zeros(peak: Peak) -> tuple[Finding, float]:
    """Count the zeros, and compare them with the sum of each case's chance of one."""
    spec = peak.spec

    def chances(eta: np.ndarray, params: Params) -> np.ndarray:
        return np.exp(spec.family.loglik(0 * spec.y, eta, params, spec.rows))

    p = peak.expected(chances)
    observed, expected = np.sum(spec.y == 0), p.sum()
    variance = np.sum(p * (1 - p)) + 1e-12
    skew = np.sum(p * (1 - p) * (1 - 2 * p)) / variance**1.5

    # The fit has moved towards the zeros, so the two numbers differ less than that variance says.
    followed = peak.followed(chances)
    chance = stats.pearson3(skew, expected, np.sqrt(max(variance - followed, variance / 10)))

    counted = f"{observed} zero" + ("" if observed == 1 else "s")
    finding = f"{counted}, where the model expects {expected:.0f}."
    # One zero is a matter for the check on outliers.
    if observed > max(expected, 1) and chance.sf(observed - 0.5) < limits.MANY_ZEROS:
        otherwise = "Give the zeros a model with predictors of its own, as in chapter 26."
        advice = remedy(spec, "zeros", otherwise)
        return Finding(True, finding, advice), observed - expected
    if observed < expected - 3 and chance.cdf(observed + 0.5) < limits.FEW_ZEROS:
        advice = "Ask whether zeros could be recorded. If not, the counts are truncated."
        return Finding(True, finding, advice), observed - expected
    return Finding(False, finding), observed - expected


def _zeros_explain_more(peak: Peak) -> bool:
    """Which raises the likelihood more: extra zeros, or normal noise added to eta?"""
    is_zero = peak.spec.y == 0
    noises, weights = special.roots_hermitenorm(21)  # these stand in for a normal distribution

    def with_zeros(shift: float, extra: float) -> float:
        usual = np.log1p(-extra) + peak.loglik(peak.eta + shift, peak.params)
        return np.where(is_zero, np.logaddexp(usual, np.log(extra)), usual).sum()

    def with_noise(shift: float, size: float) -> float:
        logliks = peak.loglik(peak.eta + shift + 3 * size * noises[:, None], peak.params)
        return special.logsumexp(logliks, axis=0, b=weights[:, None] / weights.sum()).sum()

    def best(loglik: Callable[[float, float], float]) -> float:
        bounds = [(-5, 5), (0.001, 0.999)]
        return -optimize.minimize(lambda x: -loglik(*x) / peak.n, [0, 0.2], bounds=bounds).fun

    return best(with_zeros) > best(with_noise)
