"""Handing a mixed model to the library glmm, and taking its answer back. Only this file knows glmm.

It gets plain standardized columns, so that it can fit any X and Z that our formulas make. It has
one demand: each random slope must be a column of the fixed effects too. So we give it other
columns than X's, which make the same model, and turn its coefficients back into ours.
"""

import warnings
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from glmlib.errors import GLMError
from glmlib.parameters import Params
from glmlib.spec import Spec

if TYPE_CHECKING:
    import glmm

type TheirFit = glmm.Fit

# Our families that it has, by its own names. The lognormal is the Gaussian of log(y).
FAMILIES = {
    "gaussian": "gaussian",
    "lognormal": "gaussian",
    "bernoulli": "binomial",
    "binomial": "binomial",
    "poisson": "poisson",
    "negative_binomial": "negativebinomial",
    "gamma": "gamma",
}
SYMMETRIC_LINKS = ["identity", "logit", "probit"]
APPROXIMATIONS = {"laplace": "Laplace's approximation", "agq": "adaptive quadrature"}
IS_INSTALLED = find_spec("glmm") is not None
FEW_TRIALS = 5  # in a group. With fewer, Laplace's approximation makes the SD much too small


class SlopeWithoutFixedEffect(GLMError):
    """A model that glmm cannot fit, but which a test of a term may ask for."""


@dataclass(frozen=True)
class Solution:
    """A mixed model's maximum. beta and its covariance are for the standardized predictors."""

    beta: np.ndarray
    cov: np.ndarray
    params: Params  # with each grouping's covariance and random effects
    loglik: float
    is_reml: bool
    has_f_test: bool
    theirs: TheirFit
    from_theirs: np.ndarray  # turns its coefficients into beta

    @property
    def approximation(self) -> str:
        return APPROXIMATIONS.get(self.theirs.objective, "")

    def df(self, L: np.ndarray) -> float:
        """With normal errors: Satterthwaite's degrees of freedom for the test of L @ beta = 0."""
        return float(self.theirs.contrast_test(L @ self.from_theirs)["DenDF"][0])


def can_fit(spec: Spec) -> bool:
    """It needs an intercept in each bracket, and each grouping once."""
    groupings = spec.design.groupings
    are_usual = all(grouping.has_constant for grouping in groupings)
    are_distinct = len({grouping.name for grouping in groupings}) == len(groupings)
    is_its_kind = spec.family.name in FAMILIES and not spec.equations.varying
    return IS_INSTALLED and bool(groupings) and is_its_kind and are_usual and are_distinct


def solve(spec: Spec, reml: bool = False, with_errors: bool = True) -> Solution | None:
    """The maximum, or None if glmm finds none. Without standard errors, that is quicker."""
    spec = spec.by_case()
    rows, n = spec.standard_rows, spec.n
    is_logged = spec.family.name == "lognormal"
    y = np.log(spec.y) if is_logged else spec.y / rows.trials
    rough = np.zeros(rows.X.shape[1])
    if spec.family.normal_errors:  # taken out first, so that y may lie anywhere
        rough = rows.X.T @ y / n
    slopes, brackets = _slopes(spec)
    fixed = np.hstack([slopes, _rest(rows.X, slopes)])
    from_theirs = rows.X.T @ fixed / n
    left_over = y - rows.X @ rough
    data = {"y": left_over, "offset": rows.offset, "trials": rows.trials, "groups": rows.groups}

    is_mirrored = fixed.shape[1] > rows.X.shape[1]
    if is_mirrored:
        if not is_logged and spec.family.link_name not in SYMMETRIC_LINKS:
            raise SlopeWithoutFixedEffect(
                "In this family, a fit by likelihood needs the fixed effect of each random slope. "
                "Add it outside the brackets, and test it with anova(). Or use posterior()."
            )
        fixed, data, reml = *_mirrored(spec, fixed, data), False
    theirs = _call(spec, fixed, brackets, data, reml, with_errors and not is_mirrored, with_errors)
    if not theirs.converged or (with_errors and not np.isfinite(theirs.vcov).all()):
        return None

    own = fixed.shape[1] - rows.X.shape[1] * is_mirrored  # the columns that the real rows have
    beta, cov = rough + from_theirs @ theirs.beta[:own], np.zeros((0, 0))
    if with_errors:
        X = np.vstack([rows.X, np.zeros((len(fixed) - n, rows.X.shape[1]))])
        to_theirs = np.linalg.solve(fixed.T @ fixed, fixed.T @ X)
        cov = np.linalg.inv(to_theirs.T @ np.linalg.solve(theirs.vcov, to_theirs))
    loglik = theirs.loglik / (1 + is_mirrored) - (y.sum() if is_logged else 0)
    if reml:  # this criterion depends on the columns' units, and we give it for X's own
        loglik += np.linalg.slogdet(spec.coefficient_map @ from_theirs)[1]
    has_f_test = theirs.df_method == "satterthwaite"
    params = _params(spec, theirs, slopes, brackets)
    return Solution(beta, cov, params, loglik, reml, has_f_test, theirs, from_theirs)


def _slopes(spec: Spec) -> tuple[np.ndarray, list[list[int]]]:
    """Every column that has a random slope, once, and which of them stand in each bracket."""
    groupings, brackets = spec.design.groupings, []
    found: list[np.ndarray] = []
    are_shared = sum(len(grouping.terms) > 1 for grouping in groupings) > 1
    for term, grouping in zip(spec.equations.random, groupings, strict=True):
        Z = spec.rows.Z[:, term.start : term.stop]
        # Standardizing mixes the columns, after which two brackets would no longer share any.
        is_as_given = are_shared and grouping.terms[0] == "Intercept"
        Z = (Z @ np.linalg.inv(grouping.standard) if is_as_given else Z)[:, 1:]
        bracket = []
        for column in ((Z - Z.mean(axis=0)) / Z.std(axis=0)).T:
            same = [j for j, other in enumerate(found) if abs(column @ other) > len(Z) * (1 - 1e-9)]
            bracket.append(same[0] if same else len(found))
            found += [] if same else [column]
        brackets.append(bracket)
    return np.reshape(found, (len(found), spec.n)).T, brackets


def _rest(X: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """Columns that, with the slopes, can make all that X can."""
    if not slopes.size:
        return X
    left_over = X - slopes @ np.linalg.lstsq(slopes, X)[0]
    sizes, directions = np.linalg.eigh(left_over.T @ left_over / len(X))
    is_new = sizes > 1e-10
    return left_over @ directions[:, is_new] / np.sqrt(sizes[is_new])


def _mirrored(
    spec: Spec, fixed: np.ndarray, data: dict[str, np.ndarray]
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The data, and below them their mirror image, as new groups with coefficients of their own.

    Only the fixed effects that the model should not have are shared. The two halves pull those
    equally hard in opposite directions, and so they are 0. Each half has the model's likelihood.
    """
    X, is_normal = spec.standard_rows.X, spec.family.normal_errors
    image = {
        "y": -data["y"] if is_normal else 1 - data["y"],
        "offset": -data["offset"],
        "trials": data["trials"],
        "groups": data["groups"] + data["groups"].max(axis=0) + 1,
    }
    both = {name: np.concatenate([data[name], image[name]]) for name in data}
    return np.block([[fixed, 0 * X], [fixed, X]]), both


def _call(
    spec: Spec,
    fixed: np.ndarray,
    brackets: list[list[int]],
    data: dict[str, np.ndarray],
    reml: bool,
    with_df: bool,
    with_errors: bool,
) -> TheirFit:
    """Fit, say, y ~ 0 + x0 + x1 + (1 + x0 | g0). No name of the reader's is in that."""
    import glmm

    table: dict[str, object] = {f"x{j}": column for j, column in enumerate(fixed.T)}
    parts = ["0", *table]
    for i, (bracket, codes) in enumerate(zip(brackets, data["groups"].T, strict=True)):
        parts.append(f"({' + '.join(['1', *(f'x{j}' for j in bracket)])} | g{i})")
        table[f"g{i}"] = pd.Categorical.from_codes(codes, range(codes.max() + 1), validate=False)

    family = FAMILIES[spec.family.name]
    options: dict[str, object] = {"anova_test": "Wald", "satterthwaite": with_df}
    if family == "gaussian":
        options["reml"] = reml
    else:
        options |= {"link": spec.family.link_name, "wald_se": "hessian" if with_errors else "rx"}
    if data["trials"].max() > 1:
        options["weights"] = data["trials"]
    if data["offset"].any():
        options["offset"] = data["offset"]
    few_trials = spec.rows.trials.sum() < FEW_TRIALS * len(spec.design.groupings[0])
    if family == "binomial" and brackets == [[]] and few_trials:
        options["nagq"] = 25
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", glmm.DiagnosticWarning)  # we read its verdicts instead
        return glmm.fit(table | {"y": data["y"]}, "y ~ " + " + ".join(parts), family, **options)


def _params(spec: Spec, theirs: TheirFit, slopes: np.ndarray, brackets: list[list[int]]) -> Params:
    """Its results, under our names and for the columns of our Z."""
    dispersion = theirs.dispersion
    known = {"sigma": np.sqrt(dispersion), "theta": dispersion, "shape": 1 / dispersion}
    params = {name: known[name] for name in spec.own_parameters}
    names = [name.split(":")[0] for name, _ in theirs.re_groups]
    for term, grouping in zip(spec.equations.random, spec.design.groupings, strict=True):
        their_Z = np.column_stack([np.ones(spec.n), slopes[:, brackets[term.number]]])
        to_ours = spec.rows.Z[:, term.start : term.stop].T @ their_Z / spec.n

        place, q = names.index(f"g{term.number}"), len(grouping.terms)
        cov = np.zeros((q, q))
        cov[np.triu_indices(q)] = theirs.varcorr[place]
        cov = to_ours @ (cov + np.triu(cov, 1).T) @ to_ours.T
        params[term.cov] = cov[np.tril_indices(q)]

        block = theirs.ranef_blocks[place]
        order = np.argsort([int(level.split(":")[0]) for level in block["levels"]])
        params[term.u] = block["values"][order[: len(grouping)]] @ to_ours.T
    return params
