"""What a check found, and the table in which the findings are shown."""

from html import escape
from textwrap import wrap
from typing import NamedTuple

import pandas as pd

WIDTH = 88
COLUMNS = ["suspect", "finding", "advice"]


class Finding(NamedTuple):
    """One row of the table."""

    suspect: bool
    finding: str
    advice: str = ""

    def blamed_on(self, cause: str) -> "Finding":
        """A symptom of another fault is reported, but is no suspect in its own right."""
        if not self.suspect:
            return self
        return Finding(False, f"{self.finding} That may come from {cause}.")


type Findings = dict[str, Finding]  # by the name of the check


def lower_first(sentence: str) -> str:
    """A sentence, ready to follow a comma."""
    return sentence[0].lower() + sentence[1:]


class Report(pd.DataFrame):
    """A DataFrame that wraps its sentences, where a plain one would cut them off.

    >>> Report([Finding(True, "Too many zeros.", "Count again.")], ["zeros"], COLUMNS)
           suspect  finding and advice
    zeros  True     Too many zeros.
                    Count again.
    """

    @property
    def _constructor(self) -> type["Report"]:
        return Report  # so that report[report.suspect] reads as well as the whole

    def __repr__(self) -> str:
        if not self._is_whole():
            return super().__repr__()
        margin = min(max([len(str(check)) for check in self.index], default=0), 30)
        room = WIDTH - margin - len("  suspect  ")
        lines = [f"{'':{margin}}  suspect  finding and advice"]
        for check, suspect, finding, advice in self.itertuples():
            names = wrap(str(check), margin)
            words = wrap(finding, room, break_on_hyphens=False)
            words += wrap(advice, room, break_on_hyphens=False)
            for i in range(max(len(names), len(words))):
                name = names[i] if i < len(names) else ""
                verdict = str(suspect) if i == 0 else ""
                text = words[i] if i < len(words) else ""
                lines.append(f"{name:{margin}}  {verdict:7}  {text}".rstrip())
        return "\n".join(lines) if len(self) else "(no rows)"

    def _repr_html_(self) -> str | None:
        if not self._is_whole():
            return super()._repr_html_()
        if self.empty:
            return None  # a notebook then shows the plain text
        left = 'style="text-align: left"'
        heads = "".join(f"<th {left}>{name}</th>" for name in ["", "suspect", "finding and advice"])
        lines = ['<table class="dataframe">', f"<thead><tr>{heads}</tr></thead>", "<tbody>"]
        for check, suspect, finding, advice in self.itertuples():
            verdict = "<strong>True</strong>" if suspect else "False"
            words = escape(finding) + (f"<br><em>{escape(advice)}</em>" if advice else "")
            cells = f"<td {left}>{verdict}</td><td {left}>{words}</td>"
            lines.append(f"<tr><th {left}>{escape(str(check))}</th>{cells}</tr>")
        return "\n".join([*lines, "</tbody>", "</table>"])

    def _is_whole(self) -> bool:
        """Other tables that are made from this one, by sums or by turning it, print as usual."""
        if list(self.columns) != COLUMNS:
            return False
        return all(isinstance(words, str) for words in [*self["finding"], *self["advice"]])
