"""The book's own Sphinx extension. Each module that it sets up does one job."""

import os
import sys
from typing import Any

from tools.pages import ROOT, notebooks

MODULES = [
    "answer_forms",
    "downloads",
    "launch",
    "play",
    "practice",
    "printing",
    "progress",
    "python",
    "questions",
    "reading",
    "search",
    "theme",
    "web_wording",
]
# These keep no state while the pages of the web book are read, but do not say so.
UNDECLARED = ["sphinx_multitoc_numbering", "sphinx-mathjax-offline", "sphinx_jupyterbook_latex"]


def exclude_twins(app: Any, config: Any) -> None:
    """Build from each notebook, which has the outputs, and not from its Markdown twin."""
    twins = [path.with_suffix(".md").relative_to(ROOT).as_posix() for path in notebooks()]
    config.exclude_patterns = [*config.exclude_patterns, *twins]


def build_in_parallel(app: Any) -> None:
    """Jupyter Book has no option for Sphinx's -j."""
    if sys.platform == "linux" and app.builder.format == "html":  # forking is unsafe elsewhere
        app.parallel = min(os.cpu_count() or 1, 4)
        for name in UNDECLARED:
            app.extensions[name].parallel_read_safe = True


def setup(app: Any) -> dict[str, bool]:
    app.connect("config-inited", exclude_twins)
    app.connect("builder-inited", build_in_parallel)
    for module in MODULES:
        app.setup_extension(f"{__name__}.{module}")
    return {"parallel_read_safe": True, "parallel_write_safe": True}
