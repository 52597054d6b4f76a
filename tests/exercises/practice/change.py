"""A second route to the answers of chapter 31's problems, from the printed problem alone."""

import numpy as np
import statsmodels.formula.api as smf
from formulaic import model_matrix
from pandas import DataFrame
from scipy import stats


def baseline_adjusted_difference(q):
    within = np.array([-1, 0, 1])
    patients = DataFrame(
        {
            "treated": np.repeat([0, 1], 3),
            "before": np.add.outer(q.column(1), within).ravel(),
            "after": np.add.outer(q.column(2), q.numbers[-1] * within).ravel(),
        }
    )
    return smf.ols("after ~ treated + before", patients).fit().params["treated"]


def expected_change_untreated(q):
    mean, r, first = q.numbers
    both = stats.multivariate_normal([mean, mean], 100 * np.array([[1, r], [r, 1]]))
    second = np.linspace(mean - 80, mean + 80, 801)
    density = both.pdf(np.column_stack([np.full_like(second, first), second]))
    return np.average(second, weights=density) - first


def difference_at_a_time(q):
    origin, week = q.numbers[-2:]
    X = model_matrix("treated * time", DataFrame({"treated": [0, 1], "time": week - origin}))
    untreated, treated = X[[row[0] for row in q.rows]] @ q.column()
    return treated - untreated


def analysis_under_dropout(q):
    if "lottery" in q:
        return "Both"
    return "Only" if "recorded score" in q else "Neither"
