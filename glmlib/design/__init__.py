"""From a formula and a table to the outcome y and the matrix of predictors X.

Start at `design.py`, which takes these steps in order:

    formula      reads the formula, with `names` for its words and `terms` for its signs
    tables       picks the columns and the complete rows
    columns      decides whether each column holds numbers or levels
    expressions  works out log(x), I(a / b) or C(group), with `transforms` for scale, poly and bs
    matrix       codes the terms as the columns of X, if X is not too large
    cells        leaves out what an empty cell of an interaction makes unknowable
    estimable    refuses an X whose coefficients cannot be told apart
    groups       does both for the groups that a bar makes, as in (1 | subject)
"""

from glmlib.design import columns
from glmlib.design.design import Design, Rows
from glmlib.design.estimable import too_few_rows
from glmlib.design.groups import Grouping, fitted_by_group, left_within_groups, sums_by_group
from glmlib.design.matrix import Block
from glmlib.design.tables import Data, as_table, drop_incomplete

__all__ = [
    "Block",
    "Data",
    "Design",
    "Grouping",
    "Rows",
    "as_table",
    "columns",
    "drop_incomplete",
    "fitted_by_group",
    "left_within_groups",
    "sums_by_group",
    "too_few_rows",
]
