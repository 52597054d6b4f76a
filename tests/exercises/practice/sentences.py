"""A second route for the kinds that ask for the wrong sentence.

Each function lists what is true, with any number worked out afresh from the printed problem. The
wrong sentence is the one that says none of it.
"""

import re

import numpy as np
from scipy import optimize, special, stats

from glmlib.exercises.problems.blocks import typeset


def none_of(*truths):
    return f"^(?!.*({'|'.join(re.escape(typeset(truth)) for truth in truths)}))"


def wrong_about_likelihood(q):
    right, tries = q.numbers[:2]
    posterior = stats.beta(right + 1, tries - right + 1)
    return none_of(
        f"probability of this score is {stats.binom.pmf(right, tries, 0.5):.3f}",
        f"likelihood peaks at θ = {right / tries:.2f}",
        f"better than a guesser with probability {posterior.sf(0.5):.2f}",
        "posterior must add up",
        "score stays fixed",
        "less sure",
    )


def wrong_about_a_line(q):
    low, high, mse, r_squared = q.numbers
    return none_of(
        f"lies about {round(mse**0.5)} ",
        f"removes {r_squared:.0%}",
        "change the intercept",
        *(f"` = {x}." for x in range(int(low), int(high))),
        "predicted too much",
        f"correlation of {r_squared**0.5:.2f}",
    )


def wrong_about_maximum_likelihood(q):
    n, scale, loglik = q.numbers
    spread = np.sqrt(scale * (n - 2) / n)
    assert abs(stats.norm.logpdf(spread, 0, spread) * n - loglik) < 0.051
    return none_of(
        f"about {scale**0.5:.1f} ",
        "σ below",
        "exactly the least-squares",
        f"{n - 2:.0f} degrees",
        f"{loglik - 4:.1f} would fit these data worse",
        "noise around the line is normal",
    )


def wrong_about_a_posterior(q):
    _, _, low, high, ess = q.row("beta_1")
    return none_of(
        f"5% chance of a slope outside {low:.2f} to {high:.2f}",
        "halve the Monte Carlo",
        f"as {ess:.0f} independent",
        "chains agree",
        "proportion of the draws",
        "shortest",
    )


def wrong_about_priors(q):
    n, slope = q.numbers[:2]
    return none_of(
        "is average",
        f"below the least-squares {slope}",
        "fewer cases",
        f"{n:.0f} rows and two columns",
        "still look fine",
        "knew before",
        "absurd",
    )


def wrong_about_a_summary(q):
    slope, se = q.column(1)[0], q.column(2)[0]
    estimates = stats.t(q.numbers[0] - 2, slope, se)
    tenths = np.arange(np.ceil(10 * estimates.ppf(0.025)), 10 * estimates.ppf(0.975))
    return none_of(
        f"{'below' if 2 * estimates.cdf(0) < 0.05 else 'above'} 0.05",
        f"repeated studies would have an SD of about {se:.2f}",
        "hold the true slope",
        *(f"{tenth / 10:.1f} is compatible" for tenth in tenths),
        "slope's standard error close",
        "too narrow",
    )


def wrong_about_aic(q):
    gain = q.row("curve")[1] - q.row("line")[1]
    assert gain > 0
    return none_of(
        f"expects the {'curve' if gain > 1 else 'line'}",
        "could not have been below",
        "two coefficients and σ",
        f"{2 * abs(gain - 1):.1f} leaves both",
        "say nothing",
        f"charge {'more' if np.log(q.numbers[0]) > 2 else 'less'}",
        "Bayes factor to the line",
    )


def wrong_about_predictions(q):
    (_, _, highest_mean), (_, low, high) = q.row("confidence"), q.row("prediction")
    too_high = range(int(highest_mean) + 1, int(high))
    return none_of(
        f"from {low} to {high}",
        *(f"mean of {mean} here is at odds" for mean in too_high),
        "only the first",
        "would be wider",
        "too narrow at one end",
        "room for a mild fault",
    )


def wrong_about_a_paired_test(q):
    n, mean, sd, t, p = q.numbers
    assert abs(2 * stats.t.sf(t, n - 1) - p) < 0.002
    return none_of(
        "`change ~ 1`",
        f"has {n - 1:.0f} degrees",
        f"is {mean / sd:.2f} standard deviations",
        f"p = {p / 2:.2g}.",
        "t would double",
        "changes of different cases",
        "A Bayes factor",
    )


def wrong_about_three_groups(q):
    a, b, c = np.array([[1, 0, 0], [1, 1, 0], [1, 0, 1]]) @ q.column()
    return none_of(
        f"in group A is {a:.1f}",
        f"{a - b:.1f} below the mean of the first",
        f"{c - b:.1f} above the mean of group B",
        "none of the fitted means",
        f"has 2 and {q.numbers[0] - 3:.0f}",
        "not all equal",
    )


def wrong_about_partial_slopes(q):
    alone, partial, other = [float(cell) for row in q.rows for cell in row[1:] if cell != "NaN"]
    comes_along = (alone - partial) / other
    return none_of(
        f"goes with {partial:.2f}",
        f"by about {q.numbers[0] ** 0.5:.1f}",
        f"tend to have {'more' if comes_along > 0 else 'less'}",
        "hides part",
        "how the world works",
        "less harm",
    )


def wrong_about_a_robust_fit(q):
    _, sigma, nu, _ = q.numbers
    assert stats.t(nu, 0, sigma).std() > 1.3 * sigma
    return none_of(
        f"more than {sigma}",
        "lighter tails",
        "was estimated",
        "stay in the fit",
        "could still carry",
        "lower AIC",
    )


def wrong_about_a_logistic_curve(q):
    intercept, slope = q.column()
    half = optimize.brentq(lambda x: special.expit(intercept + slope * x) - 0.5, 0, 20)
    steepest = special.expit(slope / 2) - special.expit(-slope / 2)
    return none_of(
        *(f"` is {half + rounding:.1f}." for rounding in (-1e-6, 1e-6)),
        f"never adds more than {steepest:.2f}",
        f"would be {-slope:.2f}",
        "much the same curve",
        "can change its slope",
        "perfect predictor",
    )


def wrong_about_overdispersion(q):
    _, se, dispersion = q.numbers
    return none_of(
        f"variance is about {dispersion}",
        f"should be about {(se**2 * dispersion) ** 0.5:.2f}",
        "same estimate",
        "smaller θ",
        "too sure",
        "can stay",
        "missing predictor",
    )


def wrong_about_ratings(q):
    slope, *thresholds = q.column()
    a, b = (np.diff(stats.norm.cdf([-np.inf, *thresholds, np.inf], eta)) for eta in (0, slope))
    assert b[1] < a[1] and b[4] > a[4]
    return none_of(
        f"{slope:.2f} latent standard deviations",
        "the highest rating",
        f"at most 2 is Φ(−{stats.norm.isf(a[:2].sum()):.2f})",
        "equal latent spreads",
        "latent mean of group A",
        "can differ",
    )


def wrong_about_a_mixed_model(q):
    _, groups, _, tau = q.numbers
    return none_of(
        f"have {groups:.0f} independent",
        f"have an SD of about {tau}",
        "The fewer",
        "the same slope",
        "refit by maximum likelihood",
        "the average's interval",
    )
