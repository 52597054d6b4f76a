"""A table that is printed from a script keeps its interval."""

import pandas as pd

from glmlib import GLM, datasets, summarize


def test_no_column_gives_way_to_dots(monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    model = GLM("breaks ~ wool * tension", datasets.warpbreaks())
    fit = model.max_likelihood()
    with pd.option_context("display.max_columns", 0):  # as outside a notebook
        assert "..." in repr(pd.DataFrame(fit.table))
        for table in fit.table, model.effects(fit, "wool", by="tension"), summarize(model.prior(1)):
            assert all(column in repr(table.round(9)) for column in table)
