"""Open JupyterLab on the learner's own copies of the book's pages.

Options that are not listed here go to JupyterLab.
"""

import argparse
import os
from pathlib import Path

import nbformat

from tools.learner.folder import BACKUPS, Folder, Report
from tools.learner.notebook import for_a_learner
from tools.learner.start import OUTDATED, START, start_page
from tools.learner.text import page_text
from tools.pages import CHAPTERS, ROOT, name, notebooks, sources

FOLDER = ROOT / "my-notebooks"
SETTINGS = ROOT / "tools" / "learner" / "settings"


def pages() -> dict[str, str]:
    """The text of the learner's copy of each page."""
    texts = {name(path): nbformat.writes(for_a_learner(path)) for path in notebooks()}
    for page in sorted(set(CHAPTERS.rglob("*.md")) - set(sources())):
        if page.parent.name[0] != ".":
            texts[name(page)] = page_text(page)
    return texts


def copy_pages(path: Path) -> Report:
    """Bring a folder of copies up to date, and say what that took."""
    folder = Folder(path)
    folder.update(pages())
    folder.update({START: start_page(folder.report.outdated)})
    return folder.report


def describe(report: Report, path: Path) -> str:
    added, refreshed = len(report.added), len(report.refreshed)
    lines = [f"Pages in {path.name}/: {added} added, {refreshed} refreshed."]
    lists = {
        f"These were used but not edited. The old copies are in {BACKUPS}/.": report.backed_up,
        OUTDATED: report.outdated,
        "These could not be brought up to date.": report.failed,
    }
    for sentence, names in lists.items():
        if names:
            lines += [sentence, *(f"  {page}" for page in names)]
    return "\n".join(lines)


def open_lab(path: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    # An installed glmlib points to where the book was at the time, and it may have moved since.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")]))
    ours = [
        f"--ServerApp.root_dir={path}",
        f"--LabApp.default_url=/lab/tree/{START}",
        f"--LabApp.app_settings_dir={SETTINGS}",
        "--LabApp.custom_css=True",
        f"--ServerApp.tornado_settings=static_custom_path={SETTINGS}",  # where custom.css is
    ]
    LabApp.launch_instance([*ours, *options])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--folder", type=Path, default=FOLDER, help="where the copies are kept")
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    arguments, options = parser.parse_known_args()
    path = arguments.folder.resolve()
    print(describe(copy_pages(path), path), flush=True)
    if not arguments.copy_only:
        open_lab(path, options)


if __name__ == "__main__":
    main()
