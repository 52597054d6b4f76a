"""A second route to each choice, from the printed problem alone.

Each function has the name of its kind, and returns a pattern that only the right option matches.
A plot is judged from the pixels that are drawn.
"""

import re

import numpy as np
from scipy import stats


def _type_of(text):
    signs = {
        "whether": "Binary",
        "the number of": "Count",
        " rate ": "Ordinal",
        r" in (cm|kg|minutes|points|euros|words)": "Metric",
    }
    return next((name for sign, name in signs.items() if re.search(sign, text)), "Nominal")


def outcome_type(q):
    return _type_of(q.text)


def link_and_likelihood(q):
    signs = {
        "Metric": "normal",
        "Binary": "Bernoulli",
        "Count": "Poisson",
        "Nominal": "Soft-max",
        "Ordinal": "Thresholds",
    }
    return signs[_type_of(q.text)]


def slope_sentence(q):
    return rf"^(?!.*(cause|exactly|is 0|%)).*(by|is) {q.numbers[0]} {q.find(r'[(]in (.*?)[)]')}"


def trace_fault(q):
    chains = np.array([y for _, y in q.lines()])
    if any(np.mean(np.diff(chain) == 0) > 0.4 for chain in chains):
        return "stuck"
    if stats.f_oneway(*chains).pvalue < 1e-9:
        return "apart"
    return (
        "trend" if stats.pearsonr(np.arange(60), chains.mean(axis=0)).pvalue < 1e-9 else "Nothing"
    )


def sampler_summary(q):
    failed = {
        "disagree": max(q.column(2)) > 1.01,
        "too little": min(q.column(1)) < 400,
        "missed": q.numbers[1] > 0,
    }
    return "|".join(name for name, fails in failed.items() if fails) or "pass"


def p_value_sentence(q):
    return rf"(With no true slope|true slope (were|is) zero[,.]).* {100 * q.numbers[0]:.1f}%"


def bayes_factor_sentence(q):
    top = "line" if "BF₁₀" in q else "null model"
    return f"(favour|times as probable under|odds you gave) the {top}"


def residual_fault(q):
    x, y = q.dots()
    second, furthest = np.sort(np.abs(stats.zscore(y)))[-2:]
    if furthest > 4 and furthest > 1.7 * second:
        return "outlier"
    if abs(stats.pearsonr((x - x.mean()) ** 2, y).statistic) > 0.6:
        return "not a line"
    return "equally wide" if y[-21:].std() > 2 * y[:21].std() else "Nothing"


def third_variable(q):
    z = re.escape(q.find(r"role of (.*)\?"))
    causes = len(re.findall(f"that {z} affects", q.text))
    return ["collider", "mediator", "confounder"][causes]


def rope_decision(q):
    bound, _, low, high = q.numbers
    inside = np.abs(np.linspace(low, high, 200)) < bound
    return "practically zero" if inside.all() else "not decide" if inside.any() else "large enough"


def logistic_sentence(q):
    slope = q.numbers[0]
    return f"adds {slope} to the log odds|multiplies the odds .* by {np.exp(slope):.2f}"


def elpd_verdict(q):
    lead = -np.diff(q.column()).item()
    return "cannot tell" if abs(lead) < max(4, 2 * q.numbers[0]) else f"Model {'AB'[int(lead < 0)]}"


def family_and_formula(q):
    families = {
        "Metric": "gaussian",
        "Binary": "bernoulli",
        "Count": "poisson",
        "Nominal": "categorical",
        "Ordinal": "ordinal",
    }
    sign = "*" if "differs from one region" in q else "+"
    return f"[{sign}] region.*{families[_type_of(q.find('`y` is (.*) You want'))]}"


def quantile_fault(q):
    x, y = q.dots()
    _, ends_y = q.lines()[0]
    expected = stats.norm.ppf((np.arange(len(x)) + 0.5) / len(x))
    z = np.polyval(np.polyfit(ends_y, expected[[0, -1]], 1), y)
    if stats.iqr(z) > 1.5 * stats.iqr(expected):
        return "Overdispersion"
    if abs(stats.skew(z)) > 0.7:
        return "Skew"
    return "Heavy" if stats.kurtosis(z) > 0.8 else "Nothing"


def equivalence(q):
    (low_90, low_95), (high_90, high_95) = q.column(1), q.column(2)
    differs, is_small = low_95 * high_95 > 0, max(-low_90, high_90) < q.numbers[0]
    return [["Neither", "Only.*small"], ["Only.*not zero", "Both"]][int(differs)][int(is_small)]


def family_for_a_bounded_outcome(q):
    if "dispersion" in q:
        return "`beta_binomial`" if "how many of" in q else "`negative_binomial`"
    return "`beta`" if "proportion of" in q else "`gamma`"


def varying_slopes(q):
    x = q.find("To test `(.*?)`")
    by_subject = "1" if "Each subject has a fixed value" in q else x
    by_item = "1" if "Each item has a fixed value" in q else x
    return re.escape(f"({by_subject} | subject) + ({by_item} | item)")


def missing_mechanism(q):
    gappy, cause = q.find("% of `(.*?)`"), q.find("because (.*)")
    if f"where `{gappy}`" in cause:
        return "Missing not at"
    return "Missing at" if "where `" in cause else "completely"
