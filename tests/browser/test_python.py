"""Python on the page: it loads on request, judges as `check` does, and can be stopped."""

import ast
import inspect

import nbformat
import pytest
from playwright.sync_api import expect

from glmlib import datasets
from glmlib.exercises import EXERCISES
from glmlib.exercises.checker.functions import Function
from tests.browser.building import cells_tagged
from tools import fetch_python
from tools.extension.needs import tasks
from tools.notebooks.exercises import sections
from tools.pages import ROOT, solutions_of

CHAPTER = "chapters/02-least-squares"
SLOW = {"timeout": 180_000}
RIGHT = """import numpy as np
def r_squared_of(beta, x, y):
    return 1 - np.mean((y - beta[0] - beta[1] * x) ** 2) / np.var(y)"""
ASK_THE_WORKER = """async (jobs) => {
    const worker = new Worker("../_static/study/worker.js", { type: "module" });
    const results = [];
    for (const job of jobs) {
        worker.postMessage({ job, wheel: bookNumpyWheel });
        results.push(await new Promise((done) => {
            worker.onmessage = ({ data }) => data.started || data.printed || done(data);
        }));
    }
    worker.terminate();
    return results;
}"""
PREAMBLE = "import numpy as np\nfrom numpy import arange\nfrom glmlib import datasets\n"
LARGE_INTEGERS = [
    "(datasets.murder_rates()['population'] ** 2).sum()",
    "np.array([50_000, 60_000]) ** 2",
    "(arange(100_000) ** 2).sum()",
    "np.full(2, 10**5, dtype=int) ** 2",
    "np.prod(range(1, 20)), np.sum([2**30] * 4), np.square(10**5), np.power(10, 12)",
    "np.dot([10**5], [10**5]), np.sum(np.ones(10**5) > 0) ** 2",
    "np.unique([7] * 10**5, return_counts=True)[1] ** 2",
    "np.multiply.outer(np.arange(2) * 10**5, [10**5])",
    "np.array([1], dtype=np.int32).dtype, np.repeat([1.5, 2], np.array([1, 2]))",
    "np.random.default_rng(1).binomial(np.array([5, 9]), 0.5).sum(), np.linalg.inv([[2]])",
]

needs_pyodide = pytest.mark.skipif(
    not fetch_python.is_fetched(), reason="needs Pyodide: python -m tools.fetch_python"
)


def verdict_of_check(key, code, name):
    variables = {}
    exec(code, variables)
    verdict = key.judge(variables[name], key.version)
    return {"kind": verdict.kind, "message": verdict.message}


def solution_in_numpy(lesson, task):
    """The code of the worked solution's function, if that needs nothing but NumPy."""
    cells = sections(nbformat.read(solutions_of(lesson), 4))[task.key.id].cells
    tree = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == task.function_name:
            code, variables = f"import numpy as np\n{ast.unparse(node)}", {}
            exec(code, variables)
            used = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
            if not used & inspect.getclosurevars(variables[node.name]).unbound:
                return code
    return None


@needs_pyodide
def test_an_editor_by_keyboard_on_a_phone(visit):
    page = visit(CHAPTER, width=375, math=False)
    form = page.locator("form[data-exercise='2.3']")
    box, output = form.get_by_role("textbox"), form.get_by_role("log")
    assert not page.workers
    assert not page.evaluate("performance.getEntries().some((e) => e.name.includes('pyodide'))")

    box.fill("print('so far')\nwhile True:")
    page.keyboard.type("\npass")
    expect(box).to_have_value("print('so far')\nwhile True:\n    pass")
    page.keyboard.press("Control+Enter")
    expect(output).to_have_text("so far", **SLOW)
    form.get_by_role("button", name="Stop").press("Enter")
    expect(output).to_have_text("so far\nStopped.")

    box.fill(f"{RIGHT}\nprint('<b>text</b>')")
    for press in ["Tab", "Tab", "Enter"]:
        page.keyboard.press(press)
    expect(form.locator(".feedback")).to_have_text("Exercise 2.3: correct!", **SLOW)
    expect(output).to_have_text("<b>text</b>")

    scratch = page.locator("form[data-exercise='2.1']")
    scratch.get_by_text("Work it out in Python").press("Enter")
    scratch.get_by_label("Scratch cell").fill("25 - 29")
    scratch.get_by_role("button", name="Run").click()
    expect(scratch.get_by_role("log")).to_have_text("-4", **SLOW)

    page.reload()
    expect(form.locator(".feedback")).to_have_text("Exercise 2.3: correct!")
    expect(scratch.get_by_label("Scratch cell")).to_have_value("25 - 29")


@needs_pyodide
def test_every_editor_starts_and_judges_as_check_does(visit):
    jobs, expected = [], []
    for page in sorted({page for page, _ in cells_tagged("answer")}):
        for task in tasks(ROOT / f"{page}.ipynb").values():
            if task.starter and isinstance(task.key.answer, Function):
                name = task.function_name
                exercise = {"id": task.key.id, "version": task.key.version, "name": name}
                codes = [task.starter, f"{name} = lambda *values: -987.6"]
                if solution := solution_in_numpy(ROOT / f"{page}.ipynb", task):
                    codes.append(solution)
                    assert verdict_of_check(task.key, solution, name)["kind"] == "right"
                jobs += [{"code": code, "exercise": exercise} for code in codes]
                expected += [verdict_of_check(task.key, code, name) for code in codes]
            elif task.starter:
                jobs.append({"code": f"{task.starter}\n'ran'", "exercise": None})
                expected.append("ran\n")

    assert sum(isinstance(each, dict) and each["kind"] == "right" for each in expected) >= 10

    mistaken = RIGHT.replace("1 - np", "np")
    exercise = {"id": "2.3", "version": EXERCISES["2.3"].version, "name": "r_squared_of"}
    jobs.append({"code": mistaken, "exercise": exercise})
    expected.append(verdict_of_check(EXERCISES["2.3"], mistaken, "r_squared_of"))
    assert expected[-1]["kind"] == "mistake"
    data = "from glmlib import datasets\nf\"{datasets.engel()['food'].sum():.6f}\""
    jobs.append({"code": data, "exercise": None})
    expected.append(f"{datasets.engel()['food'].sum():.6f}\n")

    for code in LARGE_INTEGERS:
        variables = {}
        exec(PREAMBLE, variables)
        jobs.append({"code": PREAMBLE + code, "exercise": None})
        expected.append(f"{eval(code, variables)}\n")

    results = visit(CHAPTER, math=False).evaluate(ASK_THE_WORKER, jobs)
    assert [result.get("verdict") or result.get("output", result) for result in results] == expected


@pytest.mark.parametrize(
    "options, advice",
    [
        pytest.param({"from_disk": True}, "from a folder", marks=needs_pyodide),
        ({"first_script": "Object.defineProperty(window, 'bookNumpyWheel', { set() {} })"}, "npm"),
    ],
    ids=["from a folder", "built without npm"],
)
def test_where_python_cannot_run_the_editor_says_what_it_needs(visit, options, advice):
    page = visit(CHAPTER, math=False, **options)
    form = page.locator("form[data-exercise='2.3']")
    expect(form).to_contain_text(advice)
    expect(form).to_contain_text("make read")
    expect(form.get_by_role("button", name="Run")).to_be_disabled()
    form.get_by_label("In my notebook").check()
    expect(page.locator(".study-progress")).to_contain_text("1 of")
