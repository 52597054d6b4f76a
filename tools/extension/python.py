"""Python on the page: Pyodide and NumPy, if they have been fetched, and the book's own part."""

import inspect
import json
import shutil
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from glmlib import datasets
from glmlib.exercises import EXERCISES
from glmlib.exercises.checker.functions import Function
from tools import fetch_python
from tools.extension.cells import exercises_of, write_script
from tools.extension.in_browser.runner import trials_as_json
from tools.pages import ROOT

IN_BROWSER = Path(__file__).with_name("in_browser")
TUTOR = ["arrays", "exercise", "functions"]  # the very files with which `check` judges a function


def all_tables() -> dict[str, dict[str, list[Any]]]:
    """The columns of every data set."""
    loaders = inspect.getmembers(datasets, inspect.isfunction)
    return {name: load().to_dict("list") for name, load in loaders if not name.startswith("_")}


def write_archive(path: Path, exercise_ids: list[str]) -> None:
    """What the worker unpacks beside NumPy: the runner, the trials, and a small part of glmlib."""
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.write(IN_BROWSER / "runner.py", "runner.py")
        archive.write(IN_BROWSER / "datasets.py", "glmlib/datasets.py")
        archive.write(IN_BROWSER / "integers.py", "tools/extension/in_browser/integers.py")
        archive.writestr("glmlib/tables.json", json.dumps(all_tables()))
        for package in ("glmlib", "glmlib/exercises", "glmlib/exercises/checker"):
            archive.writestr(f"{package}/__init__.py", "")
        for name in TUTOR:
            inner = f"glmlib/exercises/checker/{name}.py"
            archive.write(ROOT / inner, inner)
        for key in (EXERCISES[exercise_id] for exercise_id in exercise_ids):
            assert isinstance(key.answer, Function)
            archive.writestr(
                f"trials/{key.id}-{key.version}.json", trials_as_json(key.answer.trials)
            )


def add_python(app: Any, env: Any) -> None:
    if app.builder.format != "html":
        return
    wheel = fetch_python.WHEEL if fetch_python.is_fetched() else None
    write_script(app, "study/wheel.js", "bookNumpyWheel", wheel)
    if wheel:
        folder = Path(app.outdir) / "_static" / "pyodide"
        shutil.copytree(fetch_python.FOLDER, folder, dirs_exist_ok=True)
        exercises = [each for page in sorted(env.found_docs) for each in exercises_of(env, page)]
        with_editor = [each["id"] for each in exercises if each["kind"] == "code"]
        write_archive(folder / "book.zip", with_editor)


def setup(app: Any) -> dict[str, bool]:
    app.add_js_file("study/wheel.js", priority=400, defer="defer")
    app.connect("env-updated", add_python)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
