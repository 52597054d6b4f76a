"""A second route to each answer about times to an event, from the printed problem alone."""

import numpy as np
import statsmodels.api as sm
from scipy import stats


def censored_times(q):
    return stats.CensoredData.right_censored(q.column(0), [row[1] == "censored" for row in q.rows])


def kaplan_meier_estimate(q):
    return stats.ecdf(censored_times(q)).sf.evaluate(q.numbers[-1])


def constant_hazard(q):
    _, mean = stats.expon.fit(censored_times(q), floc=0)
    return 1 / mean


def survival_from_a_hazard_ratio(q):
    survival, beta = q.numbers
    year = stats.expon.isf(survival)  # in units of group A's mean time
    return stats.expon.sf(year, scale=np.exp(-beta))


def event_in_a_period(q):
    return sm.families.links.CLogLog().inverse(sum(q.numbers))


def remedy_for_hazards(q):
    group_fails, site_fails = q.column() < 0.05
    if group_fails:
        return "early and a late"
    return "by `site`" if site_fails else "Keep"
