"""The plugin behind `make quick`, which gives every test a moment and skips the rest of it.

- A test's cases run in a shuffled order, until they have used up their time.
- A simulation stops at its first fit after its time is up.
- Only Gaussian models without groups are sampled.

None of that holds for a test that is given a page, or that failed last time. But no test starts
another Python, which leaves out the book's build, and no notebook or browser is run.
"""

import sys
from collections import Counter
from itertools import groupby
from pathlib import Path
from random import Random
from time import process_time

import pytest

from glmlib.bayes import sampler
from glmlib.likelihood import Likelihood

FOR_ALL_CASES, FOR_A_SIMULATION = 0.6, 1.5  # seconds of CPU
used = Counter()


def name_of(item):
    return item.nodeid.partition("[")[0]


def leave():
    pytest.skip("left to `make test`")


def pytest_ignore_collect(collection_path):
    if collection_path.suffix == ".ipynb" or collection_path.match("tests/browser"):
        return True
    return None


def pytest_collection_modifyitems(items):
    """Each test shuffles in its own way, so that between them they reach every family."""
    shuffled = []
    for name, group in groupby(items, name_of):
        cases = list(group)
        Random(name).shuffle(cases)
        shuffled += cases
    items[:] = shuffled


def runs_whole(item, failed):
    arguments = item.callspec.params.values() if hasattr(item, "callspec") else []
    return item.nodeid in failed or any(isinstance(value, Path) for value in arguments)


@pytest.fixture(scope="session")
def failed_last_time(pytestconfig):
    return pytestconfig.cache.get("cache/lastfailed", {})


@pytest.fixture(scope="session", autouse=True)
def no_other_python():
    def before(event, arguments):
        if event == "subprocess.Popen" and sys.executable in str(arguments[1]):
            leave()

    sys.addaudithook(before)


@pytest.fixture(autouse=True)
def within_its_time(request, monkeypatch, failed_last_time):
    name, began = name_of(request.node), process_time()

    def timed(*arguments, real=Likelihood.__init__, **options):
        if process_time() - began > FOR_A_SIMULATION:
            leave()
        real(*arguments, **options)

    def only_gaussian(blueprint, real=sampler.log_density):
        if blueprint.spec.family.name != "gaussian" or blueprint.sds:
            leave()
        return real(blueprint)

    if not runs_whole(request.node, failed_last_time):
        if used[name] > FOR_ALL_CASES:
            leave()
        monkeypatch.setattr(Likelihood, "__init__", timed)  # every fit makes one
        monkeypatch.setattr(sampler, "log_density", only_gaussian)
    yield
    used[name] += process_time() - began
