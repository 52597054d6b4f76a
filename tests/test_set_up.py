"""The wheel, the pins, Binder, the workflow, and the Makefile's first step."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata

import grimp
import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.browser.conftest import browser_program
from tools import platforms
from tools.pages import ROOT


def test_the_wheel_holds_the_data_and_works_outside_the_checkout(tmp_path):
    # `build` goes by way of the source distribution, so this tests that too.
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(command, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    code = "import glmlib.exercises; print(glmlib.__file__); glmlib.exercises.check('2.1', -3.96)"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path / "site", capture_output=True, text=True
    )
    assert done.stdout.startswith(str(tmp_path / "site")) and "correct" in done.stdout, done.stderr
    assert (tmp_path / "site/glmlib/data/README.md").exists()


STAND_IN = """#!{python} -IS
import platform, runpy, sys, sysconfig
if sys.argv[1:3] == ["-m", "venv"]:
    sys.exit("venv by " + sys.argv[0])  # which stops make before it installs anything
assert sys.argv[1:3] == ["-m", "tools.platforms"]
sysconfig.get_platform = lambda: {built_for!r}
platform.machine = lambda: {machine!r}
sys.version_info, sys.argv = {version}, sys.argv[2:]
runpy.run_path("tools/platforms.py", run_name="__main__")
"""


@pytest.fixture
def install(tmp_path):
    """Puts a stand-in for some Python into the scratch folder."""

    def write(name, version, built_for="linux-x86_64", machine="x86_64"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        kind = {"version": version, "built_for": built_for, "machine": machine}
        path.write_text(STAND_IN.format(python=os.path.realpath(sys.executable), **kind))
        path.chmod(0o755)

    return write


@pytest.fixture
def make(tmp_path):
    """Runs make in the scratch folder, with only bin/ on PATH, and gives its reason to stop."""
    if sys.platform == "win32" or not shutil.which("make"):
        pytest.skip("needs make")
    (tmp_path / "tools").mkdir()
    for name in ["Makefile", "requirements.txt", "pyproject.toml", "tools/platforms.py"]:
        shutil.copy(ROOT / name, tmp_path / name)

    def run(*arguments):
        env = {"PATH": str(tmp_path / "bin"), "HOME": str(tmp_path)}
        command = [shutil.which("make"), *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        reason, from_make = done.stderr.splitlines()
        assert done.returncode and from_make.startswith("make")
        return reason

    return run


@pytest.mark.parametrize(
    ("version", "built_for", "machine", "words"),
    [
        ((3, 11), "linux-x86_64", "x86_64", "Python 3.12 to 3.14, not 3.11"),
        ((3, 15), "linux-x86_64", "x86_64", "Python 3.12 to 3.14, not 3.15"),
        ((3, 12), "macosx-10.13-universal2", "x86_64", "an Intel Mac"),
        ((3, 12), "win-arm64", "ARM64", "Windows on ARM"),
        ((3, 12), "linux-riscv64", "riscv64", "linux-riscv64"),
    ],
)
def test_without_wheels_make_stops_and_says_why(install, make, version, built_for, machine, words):
    install("bin/python3", version, built_for, machine)
    assert words in make("lab")


@pytest.mark.parametrize("typed", ["read", "test", "read PORT=8643", "sync PAGE=02"])
def test_the_message_names_the_command_that_was_typed(install, make, typed):
    install("bin/python3", (3, 11))
    reason = make(*typed.split(), "PYTHON=python3")
    assert f"`make {typed}` again" in reason and f"`make {typed} PYTHON=/path" in reason


def test_without_make_the_message_does_not_advise_it():
    assert "make" not in platforms.obstacle((3, 11), "win-amd64", typed="")


@pytest.mark.parametrize("unsuitable", [(3, 11), (3, 15), None])
@pytest.mark.parametrize("minor", range(platforms.OLDEST[1], platforms.NEWEST[1] + 1))
def test_make_uses_another_python_that_suits(install, make, unsuitable, minor):
    if unsuitable:
        install("bin/python3", unsuitable)
    install(f"bin/python3.{minor}", (3, minor))
    assert make("read").endswith(f"/bin/python3.{minor}")


def test_make_passes_over_a_python_that_only_has_the_right_name(install, make):
    install("bin/python3.12", (3, 12), "macosx-10.13-universal2", "x86_64")
    install(".pyenv/versions/3.13.0/bin/python3", (3, 13))
    assert make("read").endswith("/versions/3.13.0/bin/python3")


def test_make_keeps_to_the_python_that_was_named_or_that_made_venv(install, make):
    install("bin/python3", (3, 12))
    install("bin/old", (3, 11))
    assert make("read").endswith("/bin/python3")
    assert "not 3.11" in make("read", "PYTHON=old")
    install(".venv/bin/python", (3, 14))
    assert make("read") == "venv by .venv/bin/python"


@pytest.mark.parametrize(
    ("built_for", "machine", "says"),
    [
        ("linux-x86_64", "x86_64", ""),
        ("macosx-10.13-universal2", "arm64", ""),
        ("win-amd64", "AMD64", ""),
        ("linux-aarch64", "aarch64", platforms.WITHOUT_GLMM),
    ],
)
def test_with_wheels_the_set_up_goes_on(monkeypatch, capsys, built_for, machine, says):
    monkeypatch.setattr("sysconfig.get_platform", lambda: built_for)
    monkeypatch.setattr("platform.machine", lambda: machine)
    platforms.main()
    assert capsys.readouterr().out.strip() == says


def needed_by(requirements):
    """The names of these packages, and of all that they need."""
    found, waiting = set(), [(line, "") for line in requirements]
    while waiting:
        line, extra = waiting.pop()
        wanted = Requirement(line)
        if wanted.marker is None or wanted.marker.evaluate({"extra": extra}):
            name = canonicalize_name(wanted.name)
            for extra in {"", *wanted.extras}:
                if (name, extra) not in found:
                    found.add((name, extra))
                    waiting += [(line, extra) for line in metadata.requires(name) or []]
    return {name for name, _ in found}


def test_binder_keeps_its_own_jupyter_and_can_make_the_copies():
    lines = (ROOT / "binder/requirements.txt").read_text().splitlines()
    assert [line for line in lines if line[0] != "#"] == ["-c ../requirements.txt", "-e ."]
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    installed = needed_by(settings["project"]["dependencies"])
    assert not [name for name in installed if re.match("jupyter|ipykernel|sphinx|pytest", name)]

    code = "import sys, tools.lab; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "markdown_it" in modules and "markdown-it-py" in installed
    assert not {"jupytext", "sphinx", "myst_parser"} & set(modules)


def test_publishing_does_not_wait_for_windows_or_macos():
    jobs = yaml.safe_load((ROOT / ".github/workflows/book.yml").read_text())["jobs"]
    systems = jobs["other-systems"]["strategy"]["matrix"]["system"]
    assert systems == ["windows-latest", "macos-latest"]
    assert jobs["publish"]["needs"] == "test" and "needs" not in jobs["test"]


def test_no_action_needs_the_node_that_the_runners_have_dropped():
    first_on_node_24 = {"checkout": 5, "setup-python": 6, "setup-node": 5, "deploy-pages": 5}
    first_on_node_24 |= {"upload-artifact": 6, "download-artifact": 7, "upload-pages-artifact": 5}
    used = re.findall(r"uses: (\S+)@v(\d+)", (ROOT / ".github/workflows/book.yml").read_text())
    assert used
    for action, version in used:
        assert int(version) >= first_on_node_24[action.removeprefix("actions/")], action


def test_of_a_runners_two_browsers_the_tests_take_the_one_that_has_a_sandbox(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: f"/usr/bin/{name}")
    assert browser_program() == "/usr/bin/google-chrome"


@pytest.mark.parametrize("name", ["nutpie", "pytensor"])
def test_a_library_whose_internals_are_used_is_allowed_only_as_tested(name):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    assert f"{name}=={metadata.version(name)}" in settings["project"]["dependencies"]


def test_every_requirement_is_pinned():
    pins = (ROOT / "requirements.txt").read_text().splitlines()
    assert all(re.match(r"[\w-]+==\S+( ;.*)?$", line) for line in pins)
    pinned = dict(line.split(" ;")[0].split("==") for line in pins)
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    groups = [settings["project"]["dependencies"], *settings["dependency-groups"].values()]
    for wanted in (
        Requirement(line) for lines in groups for line in lines if isinstance(line, str)
    ):
        assert pinned[wanted.name] in wanted.specifier


def test_all_that_the_package_imports_is_declared():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    declared = {Requirement(line).name for line in settings["project"]["dependencies"]}
    imported = set(
        grimp.build_graph("glmlib", include_external_packages=True, cache_dir=None).modules
    )
    outside = {name for name in imported if not name.startswith("glmlib")} - sys.stdlib_module_names
    outside.discard("IPython")  # imported only inside a kernel, which is then running on it
    assert {name.replace("_", "-") for name in outside} <= declared
