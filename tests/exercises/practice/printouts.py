"""A second route for the kinds that read a printout or a figure, from what is shown alone."""

import re

import numpy as np
import statsmodels.api as sm
from formulaic import model_matrix
from pandas import DataFrame
from scipy import stats

from glmlib import GLM, priors
from tests.exercises.practice.calculations import LOG, LOGIT, line, noise_beside, sample
from tests.exercises.practice.reading import numbers_in

TWO_SDS = stats.norm.cdf(2)


def which_curve(q):
    right, tries = q.numbers
    curves = [np.maximum(y, 0) for _, y in q.curves()]
    theta = q.curves()[0][0].clip(0, 1)
    binomial = stats.binom.pmf(right, tries, theta)
    likelihood = np.argmax([np.corrcoef(y, binomial)[0, 1] for y in curves])
    one, other = {0, 1, 2} - {likelihood}
    is_product = np.corrcoef(curves[one] * binomial, curves[other])[0, 1] > 0.9
    prior, posterior = (one, other) if is_product else (other, one)
    places = {"prior": prior, "likelihood": likelihood, "posterior": posterior}
    return f"Curve {places[q.find(r'Which is the (.*)[?]')] + 1}"


def intercept_from_a_plot(q):
    [(x, y)] = q.curves()
    return np.polyfit(x, y, 1)[1]


def likelihoods_compared(q):
    _, second, best = np.sort(np.exp(-np.array(numbers_in(q.printout)[2::3])))
    return best / second


def reach_of_a_prior(q):
    """The printout must also be the one that glmlib makes for these priors."""
    centre, spread, _, scale, nu, noise = numbers_in(q.printout)
    x = q.find(r"from `(\w+)`")
    chosen = {
        "centred_Intercept": priors.Normal(centre, spread),
        x: priors.Normal(0, scale),
        "sigma": priors.HalfStudentT(nu, noise),
    }
    model = GLM(f"y ~ {x}", DataFrame({"y": [1.0, 3, 2, 5], x: [1, 2, 3, 4]}), priors=chosen)
    assert all(shown in repr(model) for shown in q.printout.splitlines())
    return model.priors[x].scipy().ppf(TWO_SDS) * q.numbers[0]


def from_the_deviances(q):
    _, null, _, left, df = numbers_in(q.printout)
    X = line(int(df) + 2)
    y = stats.zscore(X[:, 1]) * np.sqrt((null - left) / len(X)) + noise_beside(X, left)
    fit = sm.OLS(y, X).fit()
    return fit.rsquared if "R²" in q else np.sqrt(fit.scale)


def savage_dickey(q):
    prior, posterior = (round(np.interp(0, x, y), 1) for x, y in q.curves())
    return posterior / prior if "BF₀₁" in q else prior / posterior


def failed_check(q):
    for name, p in re.findall(r"(\w+) .*p = (.*)", q.printout):
        if abs(float(p) - 0.5) > 0.45:
            return name.lower()
    return "None"


def t_from_an_intercept(q):
    n, _, usual = q.numbers
    mean, se, _, _ = q.row("Intercept")
    return stats.ttest_1samp(sample(int(n), mean, se * np.sqrt(n)), usual).statistic


def last_level_under_sum_coding(q):
    X = model_matrix("C(group, Sum)", DataFrame({"group": list("ABC")}))
    return X.iloc[2] @ [q.row(name)[0] for name in X.columns]


def bayes_factor_for_adding(q):
    probabilities = dict(zip((row[0] for row in q.rows), q.column() / sum(q.column()), strict=True))
    [both] = [terms for terms in probabilities if "+" in terms]
    return probabilities[both] / probabilities[q.find("that has `(.*?)`")]


def error_rate_from_a_simulation(q):
    power, misses = q.row(q.find("`(gaussian|student_t)`"))
    return 1 - power if "Type II" in q else misses


def odds_ratio_interval(q):
    slope, se = q.column(1)[1], q.column(2)[1]
    end = stats.norm.interval(0.95, slope, se)["upper" in q]
    after = LOGIT.inverse(end)  # one step on from an even chance
    return after / (1 - after)


def count_from_rate_ratios(q):
    return LOG.inverse(LOG(q.column()).sum())


def change_in_high_ratings(q):
    return -q.column()[: int(q.numbers[-1]) - 1].sum()  # what the lower ratings lose


def range_of_slopes(q):
    slopes = stats.norm(q.row("year")[0], q.row("sd(year)")[0])
    return slopes.ppf(TWO_SDS) if "upper" in q else slopes.isf(TWO_SDS)
