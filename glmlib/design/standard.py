"""Columns that say the same as the given ones, in a form that no unit or origin has shaped."""

import numpy as np


def standardizer(M: np.ndarray, cases: np.ndarray) -> tuple[np.ndarray, bool]:
    """B such that M @ B has uncorrelated columns of size 1, and whether the first is constant.

    It is whenever M's columns can add up to a constant, as those of `0 + group` can.

    >>> M = np.array([[1.0, 2000], [1, 2010]])
    >>> (M @ standardizer(M, np.ones(2))[0]).round(6)
    array([[ 1., -1.],
           [ 1.,  1.]])
    """
    lengths = np.linalg.norm(M, axis=0)
    scaled, B = M / lengths, np.diag(1 / lengths)
    recipe = np.linalg.lstsq(scaled, np.ones(len(M)))[0]
    has_constant = bool(np.allclose(scaled @ recipe, 1, rtol=0, atol=1e-7))
    if has_constant:
        # The constant takes the place of the first column that it is made of.
        replaced = np.argmax(np.abs(recipe) > 1e-4 * np.abs(recipe).max())
        B = np.column_stack([recipe / lengths, np.delete(B, replaced, axis=1)])
    R = np.linalg.qr(M @ B * np.sqrt(cases / cases.sum())[:, None], mode="r")
    return B @ np.linalg.inv(R) * np.sign(np.diag(R)), has_constant
