"""Coordinates in which a model with groups is easy to sample, found by a short pilot run.

If the intercept rises, every group's random intercept must fall to make up for it. So must every
standardized effect if their SD rises. Such ridges are narrow, and a sampler creeps along them. We
give it axes that follow them: as a parameter moves, all the random effects move with it. That
changes how fast the sampler gets around, and nothing about the posterior.
"""

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import LinearOperator, cg

from glmlib.bayes import nuts

PILOT = {"chains": 4, "tune": 120, "draws": 80, "maxdepth": 6}
NUDGE = 1e-5


def coordinates(
    density: nuts.Density, start: np.ndarray, rough_axes: np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """An origin and axes. `start` and the axes are for all but the random effects themselves."""
    size, head = density.size, len(start)
    origin, axes = np.pad(start, (0, size - head)), np.zeros((size, head))
    axes[:head] = linalg.block_diag(rough_axes, np.eye(head - len(rough_axes)) / 4)

    # The first run finds the ridges. The second, which follows them, finds how long they are.
    for _ in range(2):
        z, _ = density.sample(origin, axes, seed=seed, **PILOT)
        z = z.reshape(-1, size)
        origin = nuts.points(origin, axes, z.mean(axis=0))
        cov = np.atleast_2d(np.cov(z[:, :head].T))
        cov = 0.95 * cov + np.diag(0.05 * np.diag(cov) + 1e-12)  # a short run overstates them
        axes = axes @ np.linalg.cholesky(cov)
        axes[head:] += _following(density, origin, axes)
    return origin, axes


def without_ridges_of_sds(axes: np.ndarray, n_fixed: int) -> np.ndarray:
    """The same axes, except that the random effects stay put when only their SDs move.

    The ridge of a vague SD, as one of two nested ones often is, is long and bends on its way to 0.
    A straight axis then leads off the ridge, and does more harm than good.
    """
    head, plainer = axes.shape[1], axes.copy()
    plainer[head:, n_fixed:] = 0
    return plainer


def _following(density: nuts.Density, origin: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """For each axis, the move of the random effects that keeps them at their most likely."""
    evaluate, (size, head) = density.along(origin, axes), axes.shape
    _, here = evaluate(np.zeros(size))

    def pull(step: np.ndarray) -> np.ndarray:
        """How the gradient in the random effects changes with a step."""
        length = np.linalg.norm(step) + 1e-300
        return (evaluate(NUDGE * step / length)[1] - here)[head:] * length / NUDGE

    # Their Hessian is too large to write down, but conjugate gradients need only its products.
    bend = LinearOperator(
        (size - head,) * 2, lambda move: -pull(np.pad(move, (head, 0))), dtype=float
    )
    moves = [cg(bend, pull(step), rtol=1e-3, maxiter=100)[0] for step in np.eye(head, size)]
    return np.nan_to_num(np.transpose(moves))
