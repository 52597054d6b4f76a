"""Keeping a learner's folder up to date. A copy that has been edited is never touched."""

import hashlib
import json
import os
import shutil
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp

from glmlib.exercises.checker.record import STORE

VERSION = 1
# The first release kept no record of its copies, so their fingerprints are stored here.
FIRST_RELEASE = Path(__file__).with_name("first_release.json")
BACKUPS = "backups"

type Fingerprints = dict[str, str]


def fingerprints(name: str, text: str) -> Fingerprints:
    """Two short texts: "file" changes with anything, and "writing" only with an edit.

    To run a notebook is no edit, and nor is the empty cell that Shift+Enter adds at its end.
    """
    writing = text
    if name.endswith(".ipynb"):
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
        writing = json.dumps([(kind, source) for kind, source in cells if source])
    return {"file": _digest(text), "writing": _digest(writing)}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def read_record(path: Path) -> dict[str, Fingerprints]:
    """Each copy's fingerprints as it was made. Without them, a copy counts as edited."""
    try:
        record = json.loads(path.read_text("utf-8"))
        if record["version"] != VERSION:
            return {}
        return {
            name: {"file": made["file"], "writing": made["writing"]}
            for name, made in record["copies"].items()
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}


@dataclass
class Report:
    """What became of the pages, by name."""

    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    backed_up: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)


class Folder:
    """A learner's copies, and the record of how each was when it was made."""

    def __init__(self, path: Path) -> None:
        self.path, self.report = path, Report()
        self._store = path / STORE
        self._store.mkdir(parents=True, exist_ok=True)
        # Each version has a file of its own, so that none overwrites what it cannot read.
        self._record = self._store / f"copies-{VERSION}.json"
        self._made = read_record(self._record)
        self._released = read_record(FIRST_RELEASE)
        self._backups: Path | None = None

    def update(self, pages: dict[str, str]) -> None:
        """Add the pages that are missing, and refresh those that have not been edited."""
        for name, text in pages.items():
            try:
                self._update(name, text)
            except OSError as error:
                self.report.failed.append(f"{name} ({error.strerror})")
        record = {"version": VERSION, "copies": self._made}
        self._replace(self._record, json.dumps(record, indent=1))

    def _update(self, name: str, text: str) -> None:
        copy, newest = self.path / name, fingerprints(name, text)
        if not copy.exists():
            copy.parent.mkdir(exist_ok=True, parents=True)
            with copy.open("x", encoding="utf-8") as file:
                file.write(text)
            self._made[name] = newest
            self.report.added.append(name)
            return

        present = self._inspect(name)
        if present.get("writing") == newest["writing"]:
            self._made[name] = newest
            return
        origins = [record[name] for record in (self._made, self._released) if name in record]
        is_unedited = any(origin["writing"] == present.get("writing") for origin in origins)
        if is_unedited and not copy.is_symlink():
            if present not in origins:  # it has been run or saved, and its outputs may be wanted
                self._back_up(name)
            self._replace(copy, text)
            self._made[name] = newest
            self.report.refreshed.append(name)
        elif not origins or origins[0]["writing"] != newest["writing"]:
            self.report.outdated.append(name)

    def _inspect(self, name: str) -> Fingerprints:
        """A copy's present fingerprints, or none if it is not the kind of file that we wrote."""
        try:
            return fingerprints(name, (self.path / name).read_text("utf-8"))
        except (ValueError, LookupError, TypeError):
            return {}

    def _back_up(self, name: str) -> None:
        if self._backups is None:
            (self.path / BACKUPS).mkdir(exist_ok=True)
            today = f"{datetime.now():%Y-%m-%d}-"
            self._backups = Path(mkdtemp(prefix=today, dir=self.path / BACKUPS))
        (self._backups / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(self.path / name, self._backups / name)
        self.report.backed_up.append(name)

    def _replace(self, path: Path, text: str) -> None:
        """Write beside the file first, so that an interruption leaves it whole."""
        draft = self._store / f"draft-{os.getpid()}"
        draft.write_text(text, "utf-8")
        draft.replace(path)
