"""A table of results with a note beneath it: what its numbers mean, or how they were tested."""

from html import escape
from textwrap import fill

import pandas as pd

WIDTH = 88


class Table(pd.DataFrame):
    """A DataFrame that shows the sentences in its `attrs["note"]`. Rounding it keeps them.

    >>> with_note(pd.DataFrame({"estimate": [1.96]}), "Scale: metres.").round(1)
       estimate
    0       2.0
    Scale: metres.
    """

    @property
    def _constructor(self) -> type["Table"]:
        return Table

    def __repr__(self) -> str:
        # In a script, pandas would put dots in place of the middle columns, such as `low`.
        with pd.option_context("display.max_columns", None):
            table, note = super().__repr__(), self.attrs.get("note")
        return f"{table}\n{fill(note, WIDTH)}" if note else table

    def _repr_html_(self) -> str | None:
        table, note = super()._repr_html_(), self.attrs.get("note")
        if not (table and note):
            return table
        # A column's name may hold a $, which must not pass for mathematics.
        classes = "table-note tex2jax_ignore mathjax_ignore"
        return f'{table}\n<p class="{classes}"><small>{escape(note)}</small></p>'


def with_note(table: pd.DataFrame, *sentences: str) -> pd.DataFrame:
    """The table, with those of the sentences that are not empty beneath it."""
    note = " ".join(sentence for sentence in sentences if sentence)
    table = Table(table)
    if note:
        table.attrs["note"] = note
    return table
