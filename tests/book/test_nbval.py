"""nbval, which compares every output with the stored one, can fail, and runs what readers run."""

import json
import os
import subprocess
import sys

import nbformat
import pytest
from nbval.kernel import CURRENT_ENV_KERNEL_NAME, start_new_kernel

from tests.kernels import LIBRARIES, start_forked_kernel
from tools.pages import CHAPTERS, ROOT

CHAPTER = CHAPTERS / "02-least-squares.ipynb"
STATE = f"""
import {", ".join(LIBRARIES)}
import json, logging, os, sys, warnings
import matplotlib.pyplot as plt, numpy as np, pandas as pd

plt.plot([1, 2])
plt.show()
for name in sorted(logging.root.manager.loggerDict):
    if logging.getLogger(name).handlers and name.partition(".")[0] in sys.modules:
        logging.getLogger(name).error("heard from " + name)
pandas = {{name: getattr(pd.options.display, name) for name in dir(pd.options.display)}}
settings = {{**plt.rcParams, **pandas, **np.get_printoptions()}}
shown = [f"{{name}}: {{value}}".lower() for name, value in settings.items()]
shown = [line for line in shown if " at 0x" not in line]
print(json.dumps([os.getcwd(), shown, sorted(map(str, warnings.filters))], indent=0))
"""


def test_nbval_fails_on_one_changed_digit(tmp_path):
    notebook = nbformat.read(CHAPTER, 4)
    [last] = [i for i, cell in enumerate(notebook.cells) if "slope: 2.56, MSE" in str(cell)]
    del notebook.cells[last + 1 :]
    changed = tmp_path / "changed.ipynb"
    text = nbformat.writes(notebook).replace("slope: 2.56, MSE", "slope: 2.57, MSE")
    changed.write_text(text, "utf-8")
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", changed]
    done = subprocess.run([*command, "-p", "no:cacheprovider"], capture_output=True, text=True)
    assert done.returncode == 1 and "slope: 2.57" in done.stdout
    assert " 1 failed, " in done.stdout.splitlines()[-1]


def outputs(start, code):
    """What a cell shows in a new kernel, by stream or by kind of figure."""
    shown = {}

    def note(message):
        content = message["content"]
        if message["msg_type"] == "stream":
            shown[content["name"]] = shown.get(content["name"], "") + content["text"]
        shown.update(content.get("data", {}))

    with open(os.devnull, "w") as nowhere:
        options = {"kernel_name": CURRENT_ENV_KERNEL_NAME, "stderr": nowhere, "cwd": str(CHAPTERS)}
        manager, client = start(startup_timeout=300, **options)
    try:
        reply = client.execute_interactive(code, timeout=600, output_hook=note)["content"]
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert reply["status"] == "ok", reply
    return shown


@pytest.mark.skipif(sys.platform != "linux", reason="kernels are forked on Linux alone")
def test_a_forked_kernel_shows_what_an_ordinary_one_does_and_keeps_nothing_for_the_next():
    outputs(start_forked_kernel, "import pandas; pandas.set_option('display.precision', 1)")
    forked, ordinary = outputs(start_forked_kernel, STATE), outputs(start_new_kernel, STATE)
    assert "heard from pymc" in ordinary["stderr"] and "image/png" in ordinary
    assert json.loads(forked["stdout"]) == json.loads(ordinary["stdout"])
    assert forked == ordinary
