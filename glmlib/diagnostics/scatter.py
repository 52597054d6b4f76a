"""The residuals of a measured outcome: their spread, and their shape."""

import numpy as np
from scipy import stats

from glmlib.diagnostics import limits
from glmlib.diagnostics.formulas import Trend, mend, untried_advice
from glmlib.diagnostics.outcome import other_kinds
from glmlib.diagnostics.peak import Peak
from glmlib.diagnostics.quantiles import normal_scores
from glmlib.diagnostics.remedies import LAST_RESORT, OR_SANDWICH, SANDWICH, remedy
from glmlib.diagnostics.report import Finding, Findings
from glmlib.spec import Spec

FEWEST_LEFT = 5  # cases beyond the number of coefficients
GOLDEN = (np.sqrt(5) - 1) / 2  # the fractions of its multiples spread evenly from 0 to 1


def check_scatter(peak: Peak) -> Findings:
    """Either fault can look like the other, so only one is blamed for both."""
    if peak.n - peak.k < FEWEST_LEFT:
        return {}
    z = unrounded_scores(peak)
    shape = _shape(peak, z[peak.leverage < 0.99])  # a case alone in its group is always fitted
    if not peak.spec.design.predictors:
        return {"shape": shape}

    # Strong skew makes the test of spread too eager, and an uneven spread makes heavy tails.
    is_skewed = shape.suspect and abs(stats.skew(z)) >= 1
    spread = _spread(peak, limits.SPREAD / 20 if is_skewed else limits.SPREAD)
    if spread.suspect and not is_skewed:
        shape = shape.blamed_on("the uneven spread")
    return {"spread": spread, "shape": shape}


def unrounded_scores(peak: Peak) -> np.ndarray:
    """Quantile residuals, with tied outcomes spread over the stretch that rounds to them."""
    y = peak.spec.y
    values, which, counts = np.unique(y, return_inverse=True, return_counts=True)
    steps = np.diff(values, prepend=-np.inf, append=np.inf)
    to_nearest = np.minimum(steps[:-1], steps[1:])
    rounding = np.where(counts > 1, to_nearest / 2, 0)

    # Random positions would make the verdict depend on the order of the rows.
    position = np.empty(peak.n)
    position[np.lexsort([peak.eta, y])] = np.arange(1, peak.n + 1) * GOLDEN % 1
    z = normal_scores(peak.spec, peak.eta, peak.params, position, rounding[which])
    return z / np.sqrt(1 - peak.shrinkage)


def trends_in_size(peak: Peak) -> list[Trend]:
    """Does the residuals' size follow the prediction, or a predictor? Ranks tame any outlier."""
    z = unrounded_scores(peak)
    ranks = stats.rankdata(np.round(np.abs(z) / np.sqrt(1 - peak.leverage), 6))
    # Fligner and Killeen's scores: the size that each rank would have among normal residuals.
    # Plain ranks make too little of the largest ones, and so miss more.
    sizes = stats.halfnorm.ppf(ranks / (peak.n + 1))
    sizes = sizes - sizes.mean()
    places = dict(peak.predictors)
    if len(places) > 1 or peak.spec.design.groupings:
        places["the prediction"] = peak.eta[:, None] - peak.eta.mean()

    trends = []
    for name, columns in places.items():
        slopes, _, df, _ = np.linalg.lstsq(columns, sizes)
        explained = np.sum((columns @ slopes) ** 2) / (np.mean(sizes**2) + 1e-300)
        explained *= 1 - peak.shrinkage.mean()  # a group's residuals partly mirror each other
        if df:
            trends.append(Trend(stats.chi2.sf(explained, df), name, slopes[0]))
    return sorted(trend._replace(p=trend.p * len(trends)) for trend in trends)


def _spread(peak: Peak, limit: float) -> Finding:
    spec, (p, name, slope) = peak.spec, trends_in_size(peak)[0]
    if p >= limit:
        return Finding(False, "No uneven spread shows.")

    if name in spec.design.predictors and spec.design.levels_of(name) is not None:
        finding = f"The residuals' spread differs between the levels of {name}."
    else:
        finding = f"The residuals' spread {'grows' if slope > 0 else 'shrinks'} with {name}."
    return _alarm(spec, finding, _spread_advice(peak))


def _spread_advice(peak: Peak) -> str:
    """A formula that evens the spread out, unless another family does better still."""
    spec, otherwise = peak.spec, SANDWICH
    parameter = next(iter(spec.own_parameters), None)  # a family names its spread first
    mended = mend(peak, parameter, trends_in_size, limits.SPREAD) if parameter else None
    if mended:
        return remedy(spec, "spread", mended.advice, to_beat=mended.peak.spec)
    if spec.design.groupings:
        untried = untried_advice(peak, parameter, trends_in_size(peak)) if parameter else ""
        otherwise = untried or LAST_RESORT
    return remedy(spec, "spread", otherwise, OR_SANDWICH)


def _shape(peak: Peak, z: np.ndarray) -> Finding:
    """Shapiro and Wilk's test. Its p-value holds up to 5,000 cases, so more are thinned evenly."""
    spec, step = peak.spec, len(z) // 5000 + 1
    thinned = np.sort(z)[step // 2 :: step]
    if spec.design.groupings:  # as many as the random effects leave free
        free = max(round(len(thinned) * (1 - peak.shrinkage.mean())), 3)
        thinned = np.quantile(z, (np.arange(free) + 0.5) / free, method="hazen")
    if np.ptp(thinned) == 0 or stats.shapiro(thinned).pvalue >= limits.SHAPE:
        return Finding(False, "No skew or unusual tails show.")

    skew, kurtosis = stats.skew(z), stats.kurtosis(z)
    low, middle, high = np.quantile(z, [0.1, 0.5, 0.9])
    lopsided = (high + low - 2 * middle) / (high - low + 1e-300)  # one far case cannot sway this
    if abs(skew) > 0.3 and lopsided * np.sign(skew) > 0.1:
        finding = f"The residuals are skewed to the {'right' if skew > 0 else 'left'}."
        return _alarm(spec, finding, remedy(spec, "skew", LAST_RESORT))
    if kurtosis > 0:
        finding = "The residuals have heavier tails than the model allows."
        return _alarm(spec, finding, remedy(spec, "tails", LAST_RESORT))
    finding = "The residuals have lighter tails than the model allows, or lie in clumps."
    return _alarm(spec, finding, "Look for a missed group, or for bounds on the outcome.")


def _alarm(spec: Spec, finding: str, advice: str) -> Finding:
    return Finding(True, finding, f"{advice} {other_kinds(spec)}".strip())
