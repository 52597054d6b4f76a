"""Building the book for the tests, and knowing what should be in it."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
from filelock import FileLock
from sphinx_external_toc.parsing import parse_toc_yaml

from tools.pages import ROOT, tags

PAGES = [
    name.removesuffix(".md").removesuffix(".ipynb") for name in parse_toc_yaml(ROOT / "_toc.yml")
]


def build(source, output, *options):
    """Build strictly. Beside `_build` goes `imports.txt`, which lists every module imported."""
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        "import gc; gc.set_threshold(100_000); from jupyter_book.cli.main import main; main()",
    ]
    command += ["build", source, "--path-output", output, "-W", "--keep-going", "-q", *options]
    run = subprocess.run(command, cwd=source, capture_output=True, text=True, errors="replace")
    lines = run.stderr.splitlines()
    timed = [line for line in lines if line.startswith("import time:")]
    (output / "imports.txt").write_text("\n".join(line.split("|")[-1].strip() for line in timed))
    said = "\n".join(line for line in lines if not line.startswith("import time:"))
    return f"{run.stdout[-3000:]}\n{said[:6000]}" if run.returncode else ""


def built_book(tmp_path_factory) -> Path:
    """The folder of the web book, which is built once however many workers ask for it."""
    folder = tmp_path_factory.getbasetemp()
    folder = (folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder) / "book"
    folder.mkdir(exist_ok=True)
    outcome = folder / "errors.txt"
    with FileLock(folder / "lock"):
        if not outcome.exists():
            outcome.write_text(build(ROOT, folder), "utf-8")
    assert not outcome.read_text("utf-8"), outcome.read_text("utf-8")
    return folder / "_build" / "html"


def cells_tagged(tag):
    """The page and the code of each cell with this tag."""
    found = []
    for page in PAGES:
        path = ROOT / f"{page}.ipynb"
        if path.exists():
            cells = nbformat.read(path, 4).cells
            found += [(page, cell.source) for cell in cells if tag in tags(cell)]
    return found
