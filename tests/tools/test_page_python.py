"""What the build derives for the page's Python, the runner, and the two commands."""

import json
import re
import socket
from threading import Thread
from urllib.request import ProxyHandler, build_opener

import pytest

from glmlib.exercises.checker.kit import Choice, Function, Number, Open
from tools import fetch_python, read
from tools.extension.in_browser import runner
from tools.extension.needs import tasks, without_dead_lines
from tools.pages import CHAPTERS, lessons


def respond(code, exercise=None):
    return json.loads(runner.respond(json.dumps({"code": code, "exercise": exercise})))


@pytest.mark.parametrize("lesson", lessons(), ids=lambda path: path.name)
def test_what_a_key_declares_is_possible(lesson):
    for task in tasks(lesson.with_suffix(".ipynb")).values():
        answer = task.key.answer
        assert task.needs == "notebook" or isinstance(answer, Number | Function | Choice | Open)
        if task.needs == "page":
            asked = set(re.findall(r"datasets\.(\w+)\(", task.section.opening + task.set_up))
            assert asked <= set(task.key.opens_with), task.key.id


def test_what_the_exercises_of_a_chapter_need():
    found = tasks(CHAPTERS / "02-least-squares.ipynb")
    needs = ["paper", "paper", "page", "paper", "notebook", "page"]
    assert [task.needs for task in found.values()] == needs
    assert "def r_squared_of" in found["2.3"].starter and found["2.5"].starter is None
    assert tasks(CHAPTERS / "20-your-own-data.ipynb")["20.3"].needs == "notebook"  # takes a Series


def part_one():
    chapters = sorted(CHAPTERS.glob("0[1-9]-*.ipynb"))
    return {name: task for chapter in chapters for name, task in tasks(chapter).items()}


def test_part_one_can_be_done_almost_without_installing_anything():
    found = part_one()
    in_the_notebook = [name for name, task in found.items() if task.needs == "notebook"]
    assert len(found) >= 54
    assert len(in_the_notebook) <= 6, in_the_notebook


def test_no_hint_for_the_page_points_to_what_the_page_lacks():
    lacking = re.compile(r"`[^`]*\b(stats|smf|pm|pd|priors|links)\.|`(GLM|minimize|hdi)\b")
    for name, task in part_one().items():
        if task.needs != "notebook":
            for hint in task.key.hints:
                offers_both = "notebook" in hint or "In NumPy" in hint
                assert offers_both or not lacking.search(hint), name


def test_an_editor_opens_with_the_data_of_its_own_task():
    assert "datasets" not in tasks(CHAPTERS / "28-subjects-and-items.ipynb")["28.5"].starter
    starter = tasks(CHAPTERS / "projects/1-penguins.ipynb")["P1.1"].starter
    assert "datasets.penguins()" in starter and "np.isnan" in starter


@pytest.mark.parametrize("blank", ["...", "[..., ...]", '"""..."""', '"""\n...\n"""', "f"])
def test_dead_lines_go_and_the_set_up_stays(blank):
    assert without_dead_lines(f'x = 1\nanswer = {blank}\n\ncheck("2.1", answer)') == "x = 1"


@pytest.mark.parametrize("lesson", lessons(), ids=lambda path: path.name)
def test_stored_trials_give_the_keys_own_verdicts(lesson):
    for task in tasks(lesson.with_suffix(".ipynb")).values():
        key = task.key.answer
        if isinstance(key, Function) and task.needs == "page":
            stored = runner.trials_from_json(runner.trials_as_json(key.trials))
            for function, verdict in key.examples():
                assert stored.judge(function) == verdict


def test_the_runner_shows_what_a_notebook_would():
    assert respond("print(1)\n1 + 1")["output"] == "1\n2\n"
    assert respond("x = 1")["output"] == respond("")["output"] == ""
    assert "NameError" in respond("x")["output"]  # each run starts afresh
    report = respond("print('first')\n1 / 0")["output"]
    assert report.startswith("first") and "line 2" in report and "runner" not in report
    assert "SyntaxError" in respond("def f(:")["output"]
    assert "SystemExit" in respond("raise SystemExit")["output"]
    assert "use the notebook" in respond("import no_such_library")["output"]
    flood = respond("for i in range(50_000): print(i)\n1 / 0")["output"]
    assert len(flood) < 11_000 and "left out" in flood and "ZeroDivisionError" in flood


def test_a_function_that_is_missing_or_never_reached_gets_a_verdict():
    exercise = {"id": "2.3", "version": 1, "name": "f"}
    assert "Call your function `f`" in respond("g = 1", exercise)["verdict"]["message"]
    assert "stopped" in respond("1 / 0", exercise)["verdict"]["message"]


def test_without_npm_the_build_goes_on_unless_python_is_required(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(fetch_python, "FOLDER", tmp_path / "pyodide")
    monkeypatch.setenv("PATH", str(tmp_path))
    fetch_python.main()
    assert "needs npm" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="needs npm"):
        fetch_python.main(required=True)


def test_the_book_is_served_to_this_computer_alone(tmp_path):
    (tmp_path / "module.mjs").write_text("export {};")
    with read.server_for(tmp_path, 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        host, port = server.server_address
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/module.mjs") as reply:
            assert (host, reply.headers["Content-Type"]) == ("127.0.0.1", "text/javascript")
        server.shutdown()


def test_for_a_busy_port_the_advice_fits_the_command_that_was_typed(tmp_path, monkeypatch):
    with read.server_for(tmp_path, 0) as server:
        port = server.server_port
        monkeypatch.setenv("MAKELEVEL", "1")
        with pytest.raises(SystemExit, match=f"`PORT={port + 1}`"):
            read.server_for(tmp_path, port)
        monkeypatch.delenv("MAKELEVEL")
        with pytest.raises(SystemExit, match=f"`--port {port + 1}`") as stop:
            read.server_for(tmp_path, port)
    assert "make" not in str(stop.value)


@pytest.mark.parametrize(("system", "reuses"), [("linux", True), ("win32", False)])
def test_on_windows_a_port_is_never_shared(tmp_path, monkeypatch, system, reuses):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", system)
        server = read.server_for(tmp_path, 0)
    with server:
        assert bool(server.socket.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)) == reuses
