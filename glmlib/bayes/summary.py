"""Summing draws up, and judging whether they can be trusted."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from glmlib.bayes.draws import Tree, draws_table
from glmlib.errors import GLMError, check_level, warn
from glmlib.tables import Table


def hdi(draws: ArrayLike, level: float = 0.95) -> np.ndarray:
    """The highest-density interval: the shortest that holds 95% of the draws, as [low, high].

    The draws run along the first axis, and low and high take their place. Other axes stay.

    >>> hdi([1, 2, 3, 4, 50], level=0.6)
    array([1., 4.])
    """
    from arviz_stats.base import array_stats

    draws = np.atleast_1d(np.asarray(draws, dtype=float))
    if len(draws) < 2 or not np.isfinite(draws).all():
        raise GLMError(
            "An HDI needs several draws, all of them finite. Look for a division by zero, or the "
            "log of zero or less, in the step that made them."
        )
    return np.moveaxis(array_stats.hdi(draws, check_level(level), axis=0), -1, 0)


def summarize(post: Tree, level: float = 0.95) -> pd.DataFrame:
    """Each parameter's mean, SD and 95% HDI, with its bulk effective sample size and R-hat."""
    table = draws_table(post)
    low, high = hdi(table, level)
    ess, r_hat = _ess_and_r_hat(table)
    summary = Table({"mean": table.mean(), "sd": table.std()})
    return summary.assign(hdi_low=low, hdi_high=high, ess=ess.round(), r_hat=r_hat)


def sampling_problems(post: Tree) -> list[str]:
    """What went wrong in sampling, if anything."""
    table, problems = draws_table(post), []
    ess, r_hat = _ess_and_r_hat(table)
    ess, r_hat = np.nan_to_num(ess, nan=0), np.nan_to_num(r_hat, nan=np.inf, posinf=np.inf)
    divergences = int(post["sample_stats"]["diverging"].to_numpy().sum())
    if divergences:
        problems.append(f"{divergences} of the draws diverged")
    if r_hat.max() > 1.01 and post["posterior"].sizes["chain"] > 1:
        worst = table.columns[r_hat.argmax()]
        problems.append(f"R-hat is {r_hat.max():.3f} for {worst!r} (1.01 is the limit)")
    if ess.min() < 400:
        worst = table.columns[ess.argmin()]
        problems.append(f"the ESS is {ess.min():.0f} for {worst!r} (400 are needed)")
    return problems


def sampling_remedy(post: Tree) -> str:
    """What to do about those problems."""
    more = "four times as many draws (draws=)"
    if not post["sample_stats"]["diverging"].any():
        return f"Try {more}."
    is_also_slow = len(sampling_problems(post)) > 1
    return f"Try target_accept=0.99, and {more}." if is_also_slow else "Try target_accept=0.99."


def warn_if_unreliable(post: Tree) -> None:
    """One warning for all of it."""
    problems = sampling_problems(post)
    if problems:
        warn(
            f"Do not trust this posterior yet: {'; '.join(problems)}. {sampling_remedy(post)} "
            "If that does not help, use narrower priors or a simpler model."
        )


def _ess_and_r_hat(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    from arviz_stats.base import array_stats

    # ArviZ takes a tiny range for a constant, and the parameter's units must not matter.
    draws = table.to_numpy()
    with np.errstate(invalid="ignore"):
        standard = (draws - draws.mean(axis=0)) / draws.std(axis=0)
    by_chain = standard.T.reshape(table.shape[1], *table.index.levshape)
    return array_stats.ess(by_chain), array_stats.rhat(by_chain)
