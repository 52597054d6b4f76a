"""A second route to the problems on nominal outcomes, tables, doses and the bootstrap."""

import numpy as np
from scipy import optimize, special, stats

from glmlib.exercises.problems.settings import NOMINAL


def wrong_sentence_about_levels(q):
    """Trace the curves, and match any sentence that they contradict."""
    levels = [q.find(r"with (\w+) as the reference"), *(row[0] for row in q.rows)]
    mu = special.softmax(np.outer(np.linspace(-10, 10, 41), [0, *q.column()]), axis=1)
    false = []
    for level, curve in zip(levels, mu.T, strict=True):
        steps = np.diff(curve)
        if steps.min() < 0:
            false += [f"probability of {level} always rises", f"higher the probability of {level}"]
        if steps.max() > 0:
            false.append(f"lower the probability of {level}")
        if np.ptp(curve) > 0:
            false.append(f"probability of {level} is the same")
        for other, rival in zip(levels, mu.T, strict=True):
            odds = f"odds of {level} against {other}"
            false.append(
                f"lower the {odds}" if np.diff(curve / rival).min() > 0 else f"{odds} rise"
            )
    return "|".join(false)


def expected_count(q):
    expected = stats.chi2_contingency([q.column(place) for place in (1, 2, 3)]).expected_freq
    level = q.find(r"expect for (\w+)")
    column = next(levels.index(level) for *_, levels in NOMINAL if level in levels)
    return expected[column, [row[0] for row in q.rows].index(q.find(r"in the (\w+)\?"))]


def log_linear_printout(q):
    deviance, df = q.column(1), q.column(2)
    if stats.chi2.sf(deviance[1], df[1]) < 0.05:
        return "differs"
    return "same way" if stats.chi2.sf(-np.diff(deviance), -np.diff(df)) < 0.05 else "no associ"


def effective_dose(q):
    def percent_dead(dose):
        return 100 * special.expit(q.column() @ [1, np.log(dose)])

    return optimize.brentq(lambda dose: percent_dead(dose) - q.numbers[0], 0.01, 1e5)


def what_to_resample(q):
    rows, _, size = q.numbers
    return f"^Draw {rows / size:.0f} {q.find(r'in [0-9]+ ([a-z]+)')} with replacement"
