"""Random effects and parameters' formulas, as the sampler has them and as a reader wants them.

The sampler works with standardized columns of Z and W, and so do the priors. No answer then depends
on a predictor's units or origin. It draws each group's effects as standard normal numbers z, which
a square root of their covariance turns into u. Here all that is put in terms of the formula again.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy import stats

from glmlib.blueprint import LKJ, Blueprint
from glmlib.parameters import REAL, Arrays, Level, Parameter
from glmlib.priors import Normal

type Variables = dict[str, tuple[Sequence[str], np.ndarray]]  # dimensions and values, for xarray

BY_DRAW = ("chain", "draw")


def sampled_parameters(blueprint: Blueprint) -> tuple[Parameter, ...]:
    """What the sampler moves, in the order of the PyMC program."""
    groups = list(enumerate(zip(blueprint.spec.design.groupings, blueprint.sds, strict=True)))
    sizes = {f"root_{i}": sd.size * (sd.size + 1) // 2 for i, (_, sd) in groups}
    sizes |= {f"z_{i}": len(grouping) * sd.size for i, (grouping, sd) in groups}
    added = [Parameter(name, REAL, Normal(0, 1), labels=(0,) * n) for name, n in sizes.items()]
    return (*blueprint.fixed, *added)


def start_of_roots(blueprint: Blueprint) -> np.ndarray:
    """Uncorrelated effects, with SDs on the small side of their prior."""
    roots = [np.eye(sd.size) * np.log(sd.prior.scipy().ppf(0.25)) for sd in blueprint.sds]
    return np.concatenate([np.zeros(0), *(root[np.tril_indices(len(root))] for root in roots)])


def roots_from_sampler(blueprint: Blueprint, values: Arrays) -> list[np.ndarray]:
    """PyMC frees a Cholesky factor by taking the logarithm of its diagonal."""
    roots = []
    for i, sd in enumerate(blueprint.sds):
        free, (row, column) = values[f"root_{i}"], np.tril_indices(sd.size)
        root = np.zeros((*free.shape[:-1], sd.size, sd.size))
        root[..., row, column] = free
        diagonal = np.arange(sd.size)
        root[..., diagonal, diagonal] = np.exp(root[..., diagonal, diagonal])
        roots.append(root)
    return roots


def root_from_prior(sd: Parameter, draws: int, rng: np.random.Generator) -> np.ndarray:
    """The correlations of a few independent normal cases have the LKJ distribution."""
    q = sd.size
    cov = stats.wishart(2 * LKJ + q - 1, np.eye(q)).rvs(draws, rng).reshape(1, draws, q, q)
    root = np.linalg.cholesky(cov)
    root /= np.linalg.norm(root, axis=-1, keepdims=True)
    return root * sd.prior.scipy().rvs(size=(1, draws, q, 1), random_state=rng)


def for_the_tree(
    blueprint: Blueprint, values: Arrays, roots: list[np.ndarray]
) -> tuple[Variables, dict[str, Variables], dict[str, Sequence[Level]]]:
    """The variables to show beside the coefficients, the tree's further groups, and labels."""
    spec = blueprint.spec
    shown: Variables = {}
    further: dict[str, Variables] = {"random_effects": {}, "coded": {}}
    labels: dict[str, Sequence[Level]] = {}
    for own in spec.equations.varying:
        formula = spec.design.of_parameters[own.name]
        support = spec.own_parameters[own.name].support
        standard = np.dstack([support.to_free(values[own.name]), values[own.slopes]])
        labels[f"{own.name}_term"] = formula.terms
        shown[own.coefficients] = ((*BY_DRAW, f"{own.name}_term"), standard @ formula.standard.T)
        further["coded"][own.slopes] = ((*BY_DRAW, f"{own.name}_slope"), values[own.slopes])

    for term, grouping, name in zip(
        spec.equations.random, spec.design.groupings, spec.group_names, strict=True
    ):
        terms = grouping.terms
        if spec.is_nominal:
            terms = [f"{term}: {level}" for term in terms for level in spec.eta_labels]
        root, z = roots[term.number], values[f"z_{term.number}"]
        u, cov = z.reshape(*z.shape[:2], len(grouping), len(terms)) @ root.mT, root @ root.mT
        by_term, by_pair, by_group = f"{name}_term", f"{name}_pair", f"{name}_group"
        labels |= {by_term: terms, by_group: [str(label) for label in grouping.labels]}
        triangle = cov[..., *np.tril_indices(len(terms))]
        further["coded"][term.cov] = ((*BY_DRAW, f"{name}_entry"), triangle)
        further["coded"][term.u] = ((*BY_DRAW, by_group, f"{name}_column"), u)

        # The same for the formula's own terms.
        B = np.kron(grouping.standard, np.eye(len(terms) // len(grouping.terms)))
        cov = B @ cov @ B.T
        sd = np.sqrt(np.diagonal(cov, axis1=-2, axis2=-1))
        further["random_effects"][name] = ((*BY_DRAW, by_group, by_term), u @ B.T)
        shown[f"sd_{name}"] = ((*BY_DRAW, by_term), sd)
        if len(terms) > 1:
            a, b = np.triu_indices(len(terms), k=1)
            labels[by_pair] = [", ".join(pair) for pair in combinations(terms, 2)]
            shown[f"corr_{name}"] = ((*BY_DRAW, by_pair), cov[..., a, b] / sd[..., a] / sd[..., b])
    return shown, {name: found for name, found in further.items() if found}, labels
