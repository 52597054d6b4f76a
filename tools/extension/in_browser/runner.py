"""Running a learner's code as a notebook would, and judging a function as `check` does."""

import ast
import io
import json
import linecache
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from glmlib.exercises.checker.arrays import as_numbers
from glmlib.exercises.checker.exercise import Verdict, unreadable
from glmlib.exercises.checker.functions import Trials
from tools.extension.in_browser.integers import LEARNERS_BUILTINS, widened

CELL = "your code"
LONGEST_OUTPUT = 10_000
ONLY_NUMPY = "The page has NumPy and the standard library. For anything else, use the notebook."


class ShortOutput(io.StringIO):
    """Keeps the start of what is printed, so that a loop cannot fill the memory."""

    def __init__(self, on_print: Callable[[str], object] | None) -> None:
        super().__init__()
        self.on_print = on_print

    def write(self, text: str) -> int:
        room = LONGEST_OUTPUT - self.tell()
        if room >= 0 and text:
            kept = text if len(text) <= room else f"{text[:room]}\n(The rest is left out.)\n"
            super().write(kept)
            if self.on_print:
                self.on_print(kept)
        return len(text)


def respond(request: str, on_print: Callable[[str], object] | None = None) -> str:
    """From JSON with `code` and perhaps an `exercise`, to JSON with `output` and `verdict`.

    `on_print` gets each piece of output at once, since code that is stopped returns nothing.
    """
    job = json.loads(request)
    output = ShortOutput(on_print)
    variables: dict[str, Any] = {"__name__": "__main__", "__builtins__": LEARNERS_BUILTINS}
    verdict, report = None, ""
    with redirect_stdout(output), redirect_stderr(output):
        try:
            run(job["code"], variables)
            if job["exercise"]:
                verdict = judge(job["exercise"], variables)
        except BaseException as error:  # also exit(), which must not end Python itself
            report = describe(error)
            if job["exercise"]:
                verdict = unreadable("Your code stopped with the error above.")
    result = {"output": output.getvalue() + report, "verdict": None}
    return json.dumps(result if verdict is None else result | {"verdict": asdict(verdict)})


def run(code: str, variables: dict[str, Any]) -> None:
    """Run the code, and show the value of its last line."""
    linecache.cache[CELL] = (len(code), None, code.splitlines(keepends=True), CELL)
    statements = ast.parse(code, CELL).body
    exec(compile(ast.Module(statements[:-1], []), CELL, "exec"), variables)
    last = statements[-1:]
    if last and isinstance(last[0], ast.Expr):
        value = eval(compile(ast.Expression(last[0].value), CELL, "eval"), variables)
        if value is not None:
            print(value)
    else:
        exec(compile(ast.Module(last, []), CELL, "exec"), variables)


def describe(error: BaseException) -> str:
    """The traceback, with the learner's own lines alone."""
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == CELL
    ]
    lines = traceback.format_list(frames[-5:]) + traceback.format_exception_only(error)
    return "".join(lines) + (ONLY_NUMPY if isinstance(error, ImportError) else "")


def judge(exercise: dict[str, Any], variables: dict[str, Any]) -> Verdict:
    if exercise["name"] not in variables:
        return unreadable(f"Call your function `{exercise['name']}`.")
    path = Path(__file__).with_name("trials") / f"{exercise['id']}-{exercise['version']}.json"
    if not path.exists():
        return unreadable("The book has changed since this page was opened. Reload it.")
    return trials_from_json(path.read_text("utf-8")).judge(variables[exercise["name"]])


def trials_as_json(trials: Trials) -> str:
    """The build calls this. A result may be a pandas object, of which only the numbers count."""
    right = [as_numbers(result) for result in trials.right]
    mistakes = {why: list(map(as_numbers, results)) for why, results in trials.mistakes.items()}
    return json.dumps(_tagged(vars(replace(trials, right=right, mistakes=mistakes))))


def trials_from_json(text: str) -> Trials:
    return Trials(**json.loads(text, object_hook=_untagged))


def _tagged(value: Any) -> Any:
    """JSON has lists alone, so arrays and tuples say what they were."""
    if isinstance(value, np.ndarray | np.generic):
        return {"array": value.tolist()}
    if isinstance(value, tuple):
        return {"tuple": _tagged(list(value))}
    if isinstance(value, list):
        return [_tagged(part) for part in value]
    if isinstance(value, dict):
        return {name: _tagged(part) for name, part in value.items()}
    return value


def _untagged(value: dict[str, Any]) -> Any:
    if "array" in value:
        return widened(np.array(value["array"]))[()]  # the brackets make a lone number a scalar
    return tuple(value["tuple"]) if "tuple" in value else value
