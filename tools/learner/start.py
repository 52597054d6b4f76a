"""The page on which the lab opens."""

from pathlib import Path

from tools.learner.links import headings_of
from tools.pages import is_solutions, label, name, notebooks

START = "00-start-here.md"
HOW_TO = """\
# Start here

These are your own copies of the book's pages. Change whatever you like: a copy that you have
edited is never overwritten. If the book is new to you, read the [welcome](welcome.md) first.

To revise for an exam, open [The lecture in one evening](evening.ipynb). For the whole course:

1. Open a chapter from the list below.
2. Click its first cell and press Shift+Enter, which runs a cell and moves on to the next.
3. When you come back to a chapter, Python has forgotten it. Click the cell where you left off, and
   choose "Run All Above Selected Cell" from the Run menu.

To see which exercises you have done, run this in any notebook:

```python
from glmlib.exercises import progress

progress()
```

To look something up, there are the [glossary](appendix/glossary.md), the guide to
[choosing a model](appendix/choosing-a-model.md) and [glmlib's functions](appendix/api.md).
"""
OUTDATED = (
    "The book has a newer version of these pages. Your copies hold your edits, so they stay as "
    "they are. For the new version, rename your copy and start the lab again."
)


def start_page(outdated: list[str]) -> str:
    """How to begin, which copies are outdated, and the chapters."""
    parts = [HOW_TO]
    if outdated:
        links = "".join(f"- [{page}]({page})\n" for page in outdated)
        parts.append(f"## Newer in the book\n\n{OUTDATED}\n\n{links}")
    pages = [page for page in notebooks() if label(page) and not is_solutions(page)]
    parts.append("## Chapters and projects\n\n" + "".join(map(_listed, pages)))
    return "\n".join(parts)


def _listed(page: Path) -> str:
    return f"- **{label(page)}** [{headings_of(page)[0]}]({name(page)})\n"
