"""Running all the checks, and keeping one fault from passing for several."""

import numpy as np
from scipy import stats

from glmlib.bayes.draws import Tree
from glmlib.bayes.summary import sampling_problems, sampling_remedy
from glmlib.diagnostics import limits
from glmlib.diagnostics.cases import check_cases
from glmlib.diagnostics.grouped import GroupedPeak
from glmlib.diagnostics.groups import check_odd_groups, check_slopes
from glmlib.diagnostics.noise import check_noise
from glmlib.diagnostics.outcome import check_outcome
from glmlib.diagnostics.peak import Peak
from glmlib.diagnostics.remedies import with_a_sound_sandwich
from glmlib.diagnostics.report import COLUMNS, Finding, Findings, Report, lower_first
from glmlib.diagnostics.terms import check_terms
from glmlib.frequentist.mixed import SINGULAR
from glmlib.parameters import Params
from glmlib.results import Fitted, Result, read_result
from glmlib.spec import Spec


def diagnose(spec: Spec, result: Fitted, seed: int | None = None) -> Report:
    """A row for each check that suits the model: is it suspect, what was found, what to try.

    The checks are of the formula and the family, so they are made at the likelihood's peak, for
    a posterior too. A mixed model that has no such peak is checked at the centre of its draws.
    Without a seed they use 0, so that a verdict is the same every time.

    >>> from glmlib import GLM, datasets
    >>> model = GLM("breaks ~ wool * tension", datasets.warpbreaks(), "poisson")
    >>> report = diagnose(model.spec, model.max_likelihood())
    >>> list(report.index[report["suspect"]])
    ['dispersion']
    """
    source = read_result(spec, result)
    with np.errstate(all="ignore"):  # a badly wrong model has chances that round to 0
        if spec.design.groupings:
            findings = _check_mixed_model(spec.by_case(), source, seed or 0)
        else:
            peak = Peak(spec.by_case())
            findings = _check_model(peak, seed or 0)
            if peak.n == peak.k:
                findings["left out"] = Finding(False, "A saturated model fits every row exactly.")
            if source.method == "posterior":
                findings["priors"] = _priors(*_loss(peak, *source.centre()))
    for check, found in findings.items():
        findings[check] = found._replace(advice=with_a_sound_sandwich(spec, found.advice))
    if source.method == "posterior":
        findings["sampler"] = _sampler(result)
    elif getattr(result, "singular", False):  # right models often are, so it is no suspect
        finding, _, advice = SINGULAR.partition(". ")
        findings["singular fit"] = Finding(False, f"{finding}.", advice)
    return Report(list(findings.values()), list(findings), COLUMNS).astype({"suspect": bool})


def _check_mixed_model(spec: Spec, source: Result, seed: int) -> Findings:
    if spec.is_nominal:
        finding = "With groups, a categorical outcome's formula and priors are not checked."
        return {"left out": Finding(False, finding, "Compare with larger models, by compare().")}
    is_fit = source.method not in ("posterior", "prior")
    top = None if is_fit else GroupedPeak.fitted(spec)
    peak = top or GroupedPeak(spec, source.centre())

    findings = _check_model(peak, seed)
    odd_groups = check_odd_groups(peak)
    findings |= (
        _blamed(odd_groups, "the fault above", but=[]) if _suspects(findings) else odd_groups
    )
    if not is_fit and top is None:
        findings["left out"] = Finding(
            False,
            "This model has no fit by likelihood, so the checks are made at the centre of the "
            "draws. No remedy was tried, and no check was repeated with a fault mended.",
        )
    if source.method == "posterior":
        findings["priors"] = _priors(peak.loss_at(source.centre()[0]), peak.k)
    return findings


def _check_formula(peak: Peak) -> tuple[Findings, Peak]:
    """The fixed terms and the random slopes. Each is judged with what the other has missed."""
    if not isinstance(peak, GroupedPeak):
        return check_terms(peak)
    slopes, with_slopes = check_slopes(peak)
    terms, mended = check_terms(with_slopes)
    if _suspects(terms) and isinstance(mended, GroupedPeak):
        slopes, mended = check_slopes(mended.with_only(()))
    return terms | slopes, mended


def _check_model(peak: Peak, seed: int) -> Findings:
    # A missed term would pass for noise, so the noise is judged with that term in the model.
    terms, mended = _check_formula(peak)
    noise = check_noise(mended, seed)
    cases, odd_cases = check_cases(peak)

    # Do a few odd cases cause the other findings? Leave them out, and see which remain.
    rest = peak.without(odd_cases) if len(odd_cases) and _suspects(terms | noise) else None
    if rest is not None:
        terms_of_rest, mended_rest = _check_formula(rest)
        remaining = _suspects(terms_of_rest | check_noise(mended_rest, seed))
        cause = "the outliers" if cases["outliers"].suspect else "one influential case"
        terms = _blamed(terms, cause, but=remaining)
        if not _suspects(terms):
            noise = check_noise(peak, seed)
        # If the noise is faulty without those cases too, they are a symptom and no cause.
        if not set(remaining) & set(_suspects(noise)):
            noise = _blamed(noise, cause, but=[])

    if _suspects(terms) and isinstance(mended, GroupedPeak) and not mended.is_fitted:
        noise = _blamed(noise, "the fault above", but=[])
        cases = _blamed(cases, "the fault above", but=[])
    elif _suspects(terms):
        cases, _ = check_cases(mended)
        for check, found in noise.items():
            noise[check] = found._replace(finding=f"With that mended, {lower_first(found.finding)}")
    if _suspects(noise):
        cases = _blamed(cases, "the fault above", but=[])

    # Ratings and counts are skewed and uneven by nature. With the right family, that goes away.
    outcome = check_outcome(mended)
    if _suspects(outcome):
        noise = _blamed(noise, "the kind of outcome", but=[])
        cases = _blamed(cases, "the kind of outcome", but=[])
    return outcome | terms | noise | cases


def _blamed(findings: Findings, cause: str, but: list[str]) -> Findings:
    return {
        check: found if check in but else found.blamed_on(cause)
        for check, found in findings.items()
    }


def _suspects(findings: Findings) -> list[str]:
    return [check for check, found in findings.items() if found.suspect]


def _loss(peak: Peak, beta: np.ndarray, params: Params) -> tuple[float, int]:
    """Twice the log-likelihood that these values lose against the peak, and their number."""
    loglik = peak.loglik(*peak.spec.equations.at(peak.spec.rows, beta, params)).sum()
    return 2 * (peak.summit.height - loglik), peak.spec.n_parameters


def _priors(loss: float, df: int) -> Finding:
    """Does the posterior's centre lie where the likelihood alone would rule it out?"""
    if stats.chi2.sf(loss, df) >= limits.PRIORS:
        return Finding(False, "The priors do not fight the data.")
    return Finding(
        True,
        "The priors hold the posterior far from where the data point.",
        "Check their units, and compare with wider priors.",
    )


def _sampler(post: Tree) -> Finding:
    problems = sampling_problems(post)
    if not problems:
        return Finding(False, "No divergences, and R-hat and the ESS are in order.")
    return Finding(True, f"Sampling went wrong: {'; '.join(problems)}.", sampling_remedy(post))
