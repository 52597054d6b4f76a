"""Likelihoods can be compared only if they are about the same observations."""

from glmlib.errors import GLMError
from glmlib.families import FAMILIES
from glmlib.spec import Signature


def require_same_data(one: Signature, other: Signature) -> None:
    """Refuse two models whose likelihoods are not about the same observations."""
    pair = f"{one['formula']!r} and {other['formula']!r}"
    same_table = one["rows_given"] == other["rows_given"]
    if one["outcome"] != other["outcome"] or (
        same_table and one["rows_kept"] != other["rows_kept"]
    ):
        raise GLMError(
            f"{pair} were fitted to different rows or outcomes, so they cannot be compared. Give "
            "both the same outcome, on the same scale, and the same rows. If values are missing, "
            "first apply dropna(subset=[every column used])."
        )
    if FAMILIES[one["family"]].continuous != FAMILIES[other["family"]].continuous:
        raise GLMError(
            f"One of {pair} has a density as its likelihood, and the other a probability. These "
            "are on different scales. Compare the models by their predictive checks."
        )
