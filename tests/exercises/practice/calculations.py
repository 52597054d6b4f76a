"""A second route to each numerical answer, from the printed problem alone.

Each function has the name of its kind. Where it can, it builds data or a distribution that fit the
description, and asks statsmodels or SciPy. None uses the code that made the problem.
"""

from unittest import mock

import numpy as np
import statsmodels.api as sm
from formulaic import model_matrix
from pandas import DataFrame
from scipy import integrate, linalg, optimize, spatial, special, stats
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import DescrStatsW
from statsmodels.tools.eval_measures import aic

from tests.exercises.practice.reading import numbers_in

LOGIT, LOG = sm.families.links.Logit(), sm.families.links.Log()


def sample(n, mean, sd):
    """n values with exactly this mean and standard deviation."""
    return mean + sd * stats.zscore(np.arange(n) ** 2, ddof=1)


def noise_beside(X, sse):
    """Residuals with this sum of squares, which no column of X can fit."""
    return linalg.null_space(X.T)[:, 0] * np.sqrt(sse)


def line(n):
    return sm.add_constant(np.arange(n, dtype=float))


def fit_with(n, slope, se):
    """A regression on n rows that has this slope and standard error."""
    X = line(n)
    noise = noise_beside(X, 1)
    return sm.OLS(slope * X[:, 1] + noise * se / sm.OLS(noise, X).fit().bse[1], X).fit()


def columns(formula, **levels):
    """How many independent columns a formula makes on a full grid."""
    grid = np.meshgrid(*levels.values())
    data = DataFrame({name: values.ravel() for name, values in zip(levels, grid, strict=True)})
    return np.linalg.matrix_rank(model_matrix(formula, data).to_numpy(float))


def inverse_link(q):
    intercept, slope, x = numbers_in(q.text.replace("− ", "−"))
    return LOG.inverse(np.polyval([slope, intercept], x))


def bayes_rule(q):
    tries, guessing, skill, prior = q.numbers
    joint = stats.binom.pmf(tries, tries, [skill, guessing]) * [prior, 1 - prior]
    return joint[0] / joint.sum()


def residual(q):
    intercept, slope, x, y = q.numbers
    return y - np.polyval([slope, intercept], x)


def r_squared(q):
    of_mean, of_line = q.numbers
    X = line(10)
    y = stats.zscore(X[:, 1]) * np.sqrt(of_mean - of_line) + noise_beside(X, 10 * of_line)
    return sm.OLS(y, X).fit().rsquared


def log_likelihood(q):
    return np.log(np.prod(q.numbers))


def residual_standard_error(q):
    X = line(int(q.numbers[0]))
    return np.sqrt(sm.OLS(noise_beside(X, q.numbers[1]), X).fit().scale)


def monte_carlo_error(q):
    _, sd, ess = q.numbers
    return stats.sem(sample(ess, 0, sd))


def design_row(q):
    X = model_matrix(q.find(r"~ (.*?)`"), DataFrame({q.rows[1][0]: [q.numbers[-1]]}))
    return (X.to_numpy() @ q.column()).item()


def centred_intercept(q):
    mean, height, slope, _ = q.numbers
    return stats.linregress([mean, mean + 1], [height, height + slope]).intercept


def t_from_a_table(q):
    return fit_with(12, q.column(1)[1], q.column(2)[1]).tvalues[1]


def confidence_limit(q):
    fit = fit_with(int(q.numbers[0]), q.column(1)[1], q.column(2)[1])
    return fit.conf_int()[1, int("upper end" in q)]


def aic_difference(q):
    smaller, larger = aic(q.column(1), None, q.column(2))
    return larger - smaller


def posterior_from_bayes_factor(q):
    factor, prior = q.numbers
    return special.softmax(np.log([factor * prior, 1 - prior]))[0]


def prediction_margin(q):
    se, s, _, t = q.numbers
    errors = np.random.default_rng(1).normal(0, [se, s], size=(200_000, 2))
    return t * errors.sum(axis=1).std()


def one_sample_t(q):
    n, mean, sd, null = q.numbers
    return stats.ttest_1samp(sample(n, mean, sd), null).statistic


def d_from_t(q):
    n, t = q.numbers
    return optimize.brentq(lambda d: DescrStatsW(sample(n, d, 1)).ttest_mean()[0] - t, 0, 9)


def precision_to_sd(q):
    def density(x):  # as JAGS defines it
        return np.sqrt(q.numbers[1] / (2 * np.pi)) * np.exp(-q.numbers[1] * x**2 / 2)

    return np.sqrt(integrate.quad(lambda x: x**2 * density(x), -200, 200, points=[0])[0])


def _southern_means(q):
    cells = DataFrame({"group": list("ABAB"), "site": ["south"] * 2 + ["north"] * 2})
    X = model_matrix(q.find(r"~ (.*?)`"), cells)
    return X[[row[0] for row in q.rows]].to_numpy()[:2] @ q.column()


def cell_mean(q):
    return _southern_means(q)[1]


def difference_at_a_level(q):
    return np.diff(_southern_means(q)).item()


def f_statistic(q):
    n, groups, total, _, left = q.numbers
    each = n / groups
    means = sample(groups, 0, np.sqrt((total - left) / each / (groups - 1)))
    sd = np.sqrt(left / groups / (each - 1))
    return stats.f_oneway(*(sample(each, mean, sd) for mean in means)).statistic


def two_cases_compared(q):
    higher, lower = q.numbers
    a, b = np.array([[1, 7 + higher, 9 - lower], [1, 7, 9]]) @ q.column()
    return a - b


def scale_to_sd(q):
    return stats.t.std(q.numbers[1], scale=q.numbers[0])


def logistic_probability(q):
    return LOGIT.inverse(q.column() @ [1, q.numbers[0]])


def odds_ratio_over_steps(q):
    slope, gap = q.numbers
    p = LOGIT.inverse(0.3 + slope * np.array([gap, 0]))
    return sm.stats.Table2x2(np.column_stack([p, 1 - p])).oddsratio


def probability_after_odds_ratio(q):
    before, ratio = q.numbers
    return LOGIT.inverse(LOGIT(before) + np.log(ratio))


def rate_ratio(q):
    before, after = LOG.inverse(np.array([[1, 3], [1, 4]]) @ q.column())
    return 100 * (after - before) / before


def count_with_exposure(q):
    x, days = q.numbers
    model = sm.GLM(np.ones(3), line(3), sm.families.Poisson())
    return model.predict(q.column(), [[1, x]], exposure=[days]).item()


def negative_binomial_sd(q):
    mu, theta = q.numbers
    return stats.nbinom.std(theta, theta / (theta + mu))


def soft_max(q):
    return special.softmax([0, *q.numbers])[1]


def another_reference(q):
    younger, older = (special.softmax([0, *(age * q.column())]) for age in (1, 2))
    return np.log(older[2] / older[1]) - np.log(younger[2] / younger[1])


def rating_probability(q):
    lower, upper, eta = q.numbers[3:6]
    return integrate.quad(lambda x: np.exp(-((x - eta) ** 2) / 2), lower, upper)[0] / np.sqrt(
        2 * np.pi
    )


def threshold_from_gaps(q):
    model = OrderedModel(np.arange(8) % 4, np.arange(8.0)[:, None])
    return model.transform_threshold_params(np.r_[0, q.column()])[3]


def intraclass_correlation(q):
    tau, sigma = q.numbers
    loadings = np.array([[tau, sigma, 0], [tau, 0, sigma]])
    return 1 - spatial.distance.cosine(*loadings)


def shrinkage(q):
    tau, sigma, n, gap = q.numbers
    covariance = tau**2 + sigma**2 * np.eye(int(n))
    return tau**2 * np.linalg.solve(covariance, np.full(int(n), gap)).sum()


def elpd_by_hand(q):
    return stats.bernoulli.logpmf([int(row[2] == "yes") for row in q.rows], q.column()).sum()


def exemplar_similarity(q):
    first, second, w, c = q.numbers
    return np.exp(-spatial.distance.cityblock([0, 0], [first, second], w=[w, 1 - w])) ** c


def exemplar_choice(q):
    return np.average([1, 1, 0, 0], weights=q.numbers)


def missing_value_code(q):
    n, mean, coded, code = q.numbers

    def mean_of_file(value):
        return np.mean([code] * int(coded) + [value] * int(n - coded))

    return optimize.brentq(lambda value: mean_of_file(value) - mean, 0, 500)


def standard_error_from_curvature(q):
    step, left, right = q.numbers

    def mismatch(se):  # a normal log-density is a parabola whose SD is the standard error
        low, top = stats.norm.logpdf([step, 0], scale=se)
        return 2 * (top - low) - left - right

    return optimize.brentq(mismatch, 0.01, 5, xtol=1e-5)


def likelihood_ratio(q):
    smaller, larger = np.exp(q.column())
    return -2 * np.log(smaller / larger)


def degrees_of_freedom_of_a_term(q):
    levels = {
        "site": list("abcdefg")[: int(q.numbers[1])],
        "season": list("abcd")[: int(q.numbers[2])],
    }
    return columns("site * season", **levels) - columns("site + season", **levels)


def average_marginal_effect(q):
    north = int(q.numbers[0])
    return np.repeat(q.column(2) - q.column(1), [north, 100 - north]).mean()


def holm(q):
    with mock.patch("gc.collect"):  # which statsmodels calls each time, at some length
        adjusted = multipletests(q.column(), method="holm")[1]
    return adjusted[list(q.column()).index(q.numbers[0])]


def share_below(q):
    y, v = q.numbers
    below, upto = np.interp([y - 1, y], q.column(0), q.column(1))
    return stats.uniform.ppf(v, below, upto - below)


def quasi_standard_error(q):
    se, pearson, df = q.numbers
    y = sample(df + 1, 1000, np.sqrt(1000 * pearson / df))
    plain, quasi = (
        sm.GLM(y, np.ones(len(y)), sm.families.Poisson()).fit(scale=scale) for scale in (1.0, "X2")
    )
    return se * quasi.bse[0] / plain.bse[0]


def size_for_a_margin(q):
    n, margin, aim = q.numbers
    sd = margin / 2 / np.sqrt(2 / n)
    return optimize.brentq(lambda size: 2 * sd * np.sqrt(2 / size) - aim, 1, 10_000)


def error_of_a_power(q):
    _, studies, hits = q.numbers
    return stats.binom.std(studies, hits / studies) / studies


def lognormal_mean(q):
    return stats.lognorm.mean(q.numbers[1], scale=np.exp(q.numbers[0]))


def probability_of_a_zero(q):
    return sm.distributions.zipoisson.pmf(0, q.numbers[1], q.numbers[0])


def mean_of_two_parts(q):
    whether, how_much = q.numbers
    return stats.bernoulli.mean(LOGIT.inverse(whether)) * LOG.inverse(how_much)


def hinge_prediction(q):
    intercept, *changes = q.column()
    corners = [0, *(numbers_in(row[0])[0] for row in q.rows[2:]), 30]
    heights = np.cumsum([intercept, *(np.cumsum(changes) * np.diff(corners))])
    return np.interp(q.numbers[0], corners, heights)


def degrees_of_freedom_of_a_curve(q):
    x = np.arange(30.0)
    smaller = "x" if "straight line" in q else "1"
    return columns(f"bs(x, df={q.numbers[1]:.0f})", x=x) - columns(smaller, x=x)


def correlation_of_two_rows(q):
    subject, item, noise = q.column()
    first = [subject, 0, item, 0, noise, 0]
    second = (
        [subject, 0, 0, item, 0, noise] if "same subject" in q else [0, subject, item, 0, 0, noise]
    )
    return 1 - spatial.distance.cosine(first, second)


def population_probability(q):
    eta, *deviations = q.numbers
    return LOGIT.inverse(eta + np.array(deviations)).mean()


def rate_of_a_group(q):
    return stats.lognorm.ppf(
        stats.norm.cdf(1 if "above" in q else -1), q.numbers[1], scale=np.exp(q.numbers[0])
    )


def pooled_standard_error(q):
    m, se, spread = q.numbers
    slopes = sample(m, 2, spread)
    return np.sqrt(se**2 + np.var(slopes, ddof=1) + stats.sem(slopes) ** 2)
