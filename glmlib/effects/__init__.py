"""What a model says on the outcome's scale: marginal means, their differences, and slopes.

Start at `marginal.py`, which takes these steps in order:

    settings   works out which values to give to which columns
    averages   gives them to every fitted row, and averages mu, for many values of the parameters
    contrasts  takes the differences or the ratios of those averages
    testing    tests an effect from a fit
    scale      says what the numbers measure
"""

from glmlib.effects.marginal import effects, means

__all__ = ["effects", "means"]
