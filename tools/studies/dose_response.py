"""How often each of chapter 22's 95% intervals holds the true ED50.

The experiments are like that with the flies: five doses, and 140 flies in a batch. A million
fits are needed, so all of them climb at once, here, and not one by one in glmlib.

    python -m tools.studies.dose_response
"""

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import special, stats

STUDIES, RESAMPLES, DRAWS = 1000, 199, 1000
FLIES, SLOPE = 140, 1.5
LOG_DOSES = np.log([100, 200, 300, 400, 500])
X = LOG_DOSES - LOG_DOSES.mean()
TRUTH = np.log(252) - LOG_DOSES.mean()


def fitted(x: np.ndarray, dead: np.ndarray, flies: np.ndarray | int) -> tuple[np.ndarray, ...]:
    """Coefficients, their covariance and mu, by Newton's method. Batches run along axis -1."""
    design = np.column_stack([np.ones(len(x)), x])
    beta = np.broadcast_to([0.0, 1.0], (*dead.shape[:-1], 2))
    for _ in range(6):
        mu = special.expit(beta @ design.T)
        information = np.tensordot(flies * mu * (1 - mu), design[:, :, None] * design[:, None], 1)
        cov = np.linalg.inv(information + 1e-9 * np.eye(2))  # a resample may have one dose only
        beta = beta + np.einsum("...ij,...j->...i", cov, (dead - flies * mu) @ design)
    return beta, cov, special.expit(beta @ design.T)


def log_ed50(beta: np.ndarray) -> np.ndarray:
    return -beta[..., 0] / beta[..., 1]


def percentiles_cover(beta: np.ndarray) -> np.ndarray:
    # Weibull's rule keeps a small number of resamples from shortening the interval.
    low, high = np.quantile(log_ed50(beta), [0.025, 0.975], axis=0, method="weibull")
    return (low < TRUTH) & (high > TRUTH)


def posterior_covers(
    x: np.ndarray, dead: np.ndarray, peak: np.ndarray, cov: np.ndarray, rng: Generator
) -> bool:
    """The beta-binomial under glmlib's default priors, by importance sampling."""
    phi = rng.lognormal(3, 2, size=(DRAWS, 1))  # from its prior, which so leaves the weights
    stretch = np.sqrt((phi + FLIES) / (phi + 1))
    steps = rng.standard_t(4, size=(DRAWS, 2))
    beta = peak + stretch * steps @ np.linalg.cholesky(cov).T
    proposal = stats.t.logpdf(steps, 4).sum(axis=1) - 2 * np.log(stretch[:, 0])

    prior = stats.t.logpdf(beta, 3, scale=[2.5, 2.5 / x.std()]).sum(axis=1)
    mu = special.expit(np.clip(beta[:, :1] + beta[:, 1:] * x, -30, 30))
    a, b = mu * phi, (1 - mu) * phi
    loglik = (special.betaln(dead + a, FLIES - dead + b) - special.betaln(a, b)).sum(axis=1)
    below = special.softmax(loglik + prior - proposal) @ (log_ed50(beta) < TRUTH)
    return bool(0.025 < below < 0.975)


def coverage(batches: int, dispersion: float, rng: Generator) -> dict[str, float]:
    x = np.resize(X, batches)
    chance = np.tile(special.expit(SLOPE * (x - TRUTH)), (STUDIES, 1))
    if dispersion > 1:
        phi = (FLIES - dispersion) / (dispersion - 1)
        chance = rng.beta(chance * phi, (1 - chance) * phi)
    dead = rng.binomial(FLIES, chance)

    beta, cov, mu = fitted(x, dead, FLIES)
    gradient = np.column_stack([np.ones(STUDIES), log_ed50(beta)]) / -beta[:, 1:]
    se = np.sqrt(np.einsum("si,sij,sj->s", gradient, cov, gradient))
    z = np.abs(log_ed50(beta) - TRUTH) / se
    pearson = np.sum((dead - FLIES * mu) ** 2 / (FLIES * mu * (1 - mu)), axis=1)
    reach = stats.t.ppf(0.975, batches - 2) * np.sqrt(pearson / (batches - 2))

    simulated = rng.binomial(FLIES, mu, size=(RESAMPLES, STUDIES, batches))
    copies = rng.multinomial(batches, np.full(batches, 1 / batches), size=(RESAMPLES, STUDIES))
    covered = {
        "delta method, binomial": z < 1.96,
        "with the dispersion and t": z < reach,
        "posterior, beta-binomial": [
            posterior_covers(x, dead[i], beta[i], cov[i], rng) for i in range(STUDIES)
        ],
        "parametric bootstrap, binomial": percentiles_cover(fitted(x, simulated, FLIES)[0]),
        "bootstrap of batches": percentiles_cover(fitted(x, copies * dead, copies * FLIES)[0]),
    }
    return {name: 100 * float(np.mean(hits)) for name, hits in covered.items()}


if __name__ == "__main__":
    generator = np.random.default_rng(22)
    results = {
        f"{batches} batches, dispersion {dispersion}": coverage(batches, dispersion, generator)
        for batches in (5, 30)
        for dispersion in (1, 6)
    }
    print(pd.DataFrame(results).round(1).to_string())
