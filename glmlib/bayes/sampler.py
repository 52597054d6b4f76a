"""From a blueprint to its posterior: what goes to the sampler, and what comes back."""

from collections.abc import Callable
from numbers import Integral, Real

import numpy as np
from scipy import linalg

from glmlib.bayes import extras, nuts, pilot
from glmlib.bayes.draws import Tree, as_tree
from glmlib.bayes.source import further_data, model_block
from glmlib.bayes.summary import sampling_problems, warn_if_unreliable
from glmlib.blueprint import Blueprint
from glmlib.climbing import Height, Slopes, climb
from glmlib.errors import GLMError, listed
from glmlib.likelihood import Likelihood
from glmlib.parameters import Arrays, Seed, values_from
from glmlib.priors import Flat
from glmlib.separation import separating_terms

type Evaluate = Callable[[np.ndarray], tuple[float, np.ndarray]]  # a log density and its gradient

# Most posteriors are close to normal, and the quick settings do. The rest get a second run.
QUICK = {"tune": 250, "target_accept": 0.8}
WITH_GROUPS = {"tune": 300, "target_accept": 0.85}
CAREFUL = {"tune": 1000, "target_accept": 0.97}
# With groups, chains can be slow as well as rough. The second run then keeps every third draw.
THINNING = 3


def posterior(blueprint: Blueprint, seed: Seed, **given: float | None) -> Tree:
    """Draw from the posterior with NUTS, and warn if the draws cannot be trusted."""
    chosen = {name: value for name, value in given.items() if value is not None}
    _check(QUICK | chosen)
    _refuse_improper(blueprint)
    density = log_density(blueprint)
    seed = int(np.random.default_rng(seed).integers(2**32))
    if blueprint.sds:  # the mode of such a model lies far from where its draws do
        start = np.concatenate([_starts(blueprint)[0], extras.start_of_roots(blueprint)])
        origin, axes = pilot.coordinates(density, start, _rough_axes(blueprint), seed)
    else:
        origin, axes = _coordinates(blueprint, density)

    def run(settings: dict[str, float], every: int = 1) -> Tree:
        longer = settings | {"draws": settings["draws"] * every}
        z, statistics = _thinned(*density.sample(origin, axes, seed=seed, **longer), every)
        values = values_from(extras.sampled_parameters(blueprint), nuts.points(origin, axes, z))
        roots = extras.roots_from_sampler(blueprint, values)
        return as_tree(blueprint, values, roots, "posterior", statistics)

    post = run((WITH_GROUPS if blueprint.sds else QUICK) | chosen)
    if not sampling_problems(post):
        return post
    # Raising target_accept, as the warning advises, must not cost the second run.
    if "tune" not in chosen:
        if _has_a_vague_sd(blueprint, post):
            axes = pilot.without_ridges_of_sds(axes, sum(p.size for p in blueprint.fixed))
        post = run(CAREFUL | chosen, THINNING if blueprint.sds else 1)
    warn_if_unreliable(post)
    return post


def _has_a_vague_sd(blueprint: Blueprint, post: Tree) -> bool:
    """Is the SD of some random effect uncertain by more than a quarter of its size?"""
    for name in blueprint.spec.group_names:
        draws = post["posterior"][f"sd_{name}"].to_numpy()
        if np.any(draws.std(axis=(0, 1)) > draws.mean(axis=(0, 1)) / 4):
            return True
    return False


def _thinned(z: np.ndarray, statistics: Arrays, every: int) -> tuple[np.ndarray, Arrays]:
    """One draw of every so many. A divergence among the others still counts."""
    kept = {name: values[:, ::every] for name, values in statistics.items()}
    kept["diverging"] = statistics["diverging"].reshape(len(z), -1, every).any(axis=-1)
    return z[:, ::every], kept


def log_density(blueprint: Blueprint) -> nuts.Density:
    """The program that `pymc_source` shows, compiled, with its data beside it."""
    spec = blueprint.spec
    is_slope = np.array([term != "Intercept" for term in spec.terms], dtype=bool)
    constants = {"X_mean": spec.X_mean[is_slope]}

    def by_name(numbers: np.ndarray) -> str:
        # With names in place of the priors' numbers, models that differ only in those share code.
        name = f"prior_{len(constants)}"
        constants[name] = numbers
        return name

    source = model_block(blueprint, spell=by_name, weighted=True)
    by_row = {
        "X_centred" if blueprint.centred else "X": blueprint.X[:, is_slope],
        "y": spec.y,
        "log_exposure": spec.rows.offset,
        "trials": spec.rows.trials,
        **further_data(spec),
    }
    size = sum(parameter.size for parameter in extras.sampled_parameters(blueprint))
    rotated = sum(p.size for p in blueprint.fixed) + len(extras.start_of_roots(blueprint))
    return nuts.Density(source, constants, _merged(by_row, spec.rows.weights), size, rotated)


def _merged(by_row: Arrays, weights: np.ndarray) -> Arrays:
    """Rows that are alike add the same to the log-likelihood. One can stand for all."""
    table = np.column_stack(list(by_row.values()))
    _, first_of_kind, kind = np.unique(table, axis=0, return_index=True, return_inverse=True)
    merged = {name: values[first_of_kind] for name, values in by_row.items()}
    return merged | {"frequencies": np.bincount(kind.ravel(), weights)}


def _check(settings: dict[str, float]) -> None:
    counts = {name: settings.get(name) for name in ("draws", "chains", "tune")}
    if not all(isinstance(count, Integral) and int(count) > 0 for count in counts.values()):
        raise GLMError(f"draws, chains and tune must be whole numbers above 0: {counts}.")
    target = settings["target_accept"]
    if not (isinstance(target, Real) and 0 < float(target) < 1):
        raise GLMError(f"target_accept lies between 0 and 1, unlike {target}.")


def _refuse_improper(blueprint: Blueprint) -> None:
    """Flat priors can leave a posterior without a finite area, and a sampler would not say so."""
    spec = blueprint.spec
    flat = [j for j, p in enumerate(blueprint.parameters) if isinstance(p.prior, Flat)]
    columns = [j for j in flat if j < len(spec.terms)]
    terms = separating_terms(spec, blueprint.X[:, columns], [spec.terms[j] for j in columns])
    if terms:
        raise GLMError(
            f"Separation: with a flat prior on {listed(terms)} these data have no proper "
            "posterior. Use the default prior there, or another proper one."
        )
    if spec.family.continuous and len(flat) > len(columns) and spec.n <= len(flat):
        raise GLMError(f"Too few rows for {len(flat)} flat priors. Use proper ones.")


def _coordinates(blueprint: Blueprint, density: nuts.Density) -> tuple[np.ndarray, np.ndarray]:
    """The posterior's mode, and axes along which the posterior has an SD of about 1.

    They change how fast the sampler gets around, and nothing about the posterior.
    """
    axes, best = _rough_axes(blueprint), None
    for start in _starts(blueprint):
        height, derivatives = _landscape(density.along(start, axes))
        summit = climb(height, derivatives, np.zeros(len(start)))
        if summit.arrived and (best is None or summit.height > best.height):
            best = summit._replace(point=start + axes @ summit.point)
    if best is None:
        return start, axes
    curvatures, directions = np.linalg.eigh(-best.hessian)
    return best.point, axes @ directions / np.sqrt(np.abs(curvatures))


def _landscape(evaluate: Evaluate) -> tuple[Height, Slopes]:
    """The log density and its derivatives, as a climb takes them."""

    def height(z: np.ndarray) -> float:
        return evaluate(z)[0]

    def derivatives(z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        gradient, nudge = evaluate(z)[1], 1e-5
        hessian = np.array([evaluate(z + by)[1] - gradient for by in nudge * np.eye(len(z))])
        return gradient, (hessian + hessian.T) / (2 * nudge)

    return height, derivatives


def _starts(blueprint: Blueprint) -> list[np.ndarray]:
    """The family's starts, as free values of the blueprint's parameters."""
    spec, points = blueprint.spec, []
    for beta, params in spec.family.starts(spec.y, spec.standard_rows):
        beta = spec.T @ beta
        if not blueprint.centred:
            beta, params = spec.uncentred(beta, params)
        points.append(Likelihood.without_groups(spec).point(beta, params))
    return points


def _rough_axes(blueprint: Blueprint) -> np.ndarray:
    """Axes that take out the units and the correlations of the predictors."""
    spec, k = blueprint.spec, len(blueprint.spec.terms)
    _, step = spec.family.eta_scale(spec.y, spec.rows)
    # As in least squares, with each prior as one more observation.
    observations = blueprint.X * np.sqrt(spec.rows.weights)[:, None] / step
    priors = np.diag([1 / getattr(p.prior, "sigma", np.inf) for p in blueprint.parameters[:k]])
    for_one_eta = np.linalg.inv(np.linalg.qr(np.vstack([observations, priors]), mode="r"))
    for_beta = np.kron(for_one_eta, np.eye(spec.n_etas))
    n_own = sum(parameter.size for parameter in blueprint.fixed[k:])
    return linalg.block_diag(for_beta, np.eye(n_own) / np.sqrt(spec.n))
