"""A real JupyterLab, started once, in a book whose folder has moved since it was installed."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tools.learner.start import START
from tools.pages import ROOT

PATIENCE = 120_000  # milliseconds


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("moved book").resolve()
    for part in ["tools", "glmlib", "data", "chapters"]:
        shutil.copytree(ROOT / part, folder / part)
    return folder


@pytest.fixture(scope="module")
def server(browser, moved):
    """What JupyterLab says of itself, once it runs."""
    own = moved / "jupyter"  # so that the tester's settings are neither used nor changed
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = os.environ | dict.fromkeys(places, str(own))
    command = [sys.executable, "-m", "tools.lab", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", "--port=0", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.news_url=None"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    log = moved / "log.txt"
    with log.open("w") as file:
        lab = subprocess.Popen(command, cwd=moved, env=environment, stdout=file, stderr=file)
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while "is running at" not in log.read_text("utf-8"):
            assert lab.poll() is None and time.monotonic() < deadline, log.read_text("utf-8")
            time.sleep(0.5)
        yield json.loads(next(own.glob("jpserver-*.json")).read_text("utf-8"))
    finally:
        lab.terminate()
        lab.wait(60)


@pytest.fixture(scope="module")
def page(browser, server):
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.set_default_timeout(PATIENCE)
    page.goto(f"{server['url']}?{urlencode({'token': server['token']})}")
    return page


def front(page):
    """The document whose tab is chosen."""
    tab = page.locator("#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current")
    return page.locator(f"[role=tabpanel][aria-labelledby='{tab.get_attribute('id')}']")


def follow(page, words):
    link = front(page).get_by_role("link", name=words, exact=True).first
    # JupyterLab takes a moment to make a link its own.
    expect(link).to_have_attribute("href", re.compile("/files/"), timeout=PATIENCE)
    tabs = page.locator("#jp-main-dock-panel .lm-TabBar-tab")
    before = tabs.count()
    link.click()
    expect(tabs).to_have_count(before + 1, timeout=PATIENCE)


def from_the_start(page, words):
    page.get_by_role("tab", name=START).click()
    follow(page, words)


def heading(page, words):
    return front(page).get_by_role("heading", name=words)


def test_it_opens_on_a_readable_start_page(page):
    page.get_by_role("tab", name=START, selected=True).wait_for()
    expect(heading(page, "Start here")).to_be_in_viewport(timeout=PATIENCE)


def test_a_page_of_text_opens_readable_from_the_file_list(page):
    page.locator(".jp-DirListing-item", has_text="welcome.md").dblclick()
    page.get_by_role("tab", name="welcome.md", selected=True).wait_for()
    expect(heading(page, "The whole course")).to_be_visible(timeout=PATIENCE)


def test_the_api_page_shows_the_functions(page):
    from_the_start(page, "glmlib's functions")
    expect(heading(page, "GLM.max_likelihood")).to_be_visible(timeout=PATIENCE)


def test_a_link_opens_at_its_solution(page):
    from_the_start(page, "Models and the blueprint")
    follow(page, "Worked solution to 1.5")
    expect(heading(page, "Exercise 1.5")).to_be_in_viewport(timeout=PATIENCE)
    expect(heading(page, "Exercise 1.1")).not_to_be_in_viewport()


def test_the_tabs_of_a_chapter_and_of_its_solutions_differ(page):
    tabs = page.get_by_role("tab", name="01-models.ipynb")
    expect(tabs).to_have_count(2)
    expect(tabs.first).to_have_accessible_name(re.compile("^01-models"))
    expect(tabs.last).to_have_accessible_name(re.compile("^Solutions: 01-models"))


def test_the_first_answer_is_checked_and_remembered_by_the_moved_glmlib(page, moved):
    page.get_by_role("tab", name="01-models.ipynb").first.click()
    cell = front(page).locator(".jp-CodeCell", has_text='check("1.1"')
    cell.scroll_into_view_if_needed()
    cell.locator(".cm-line", has_text="answer = ...").click()
    page.keyboard.press("End")
    page.keyboard.insert_text('; answer = "b"')
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.insert_text(
        "\nimport glmlib; print(glmlib.__file__); glmlib.exercises.progress()"
    )
    page.keyboard.press("ControlOrMeta+Enter")
    output = cell.locator(".jp-OutputArea")
    expect(output).to_contain_text("Chapter 1: 1 of", timeout=PATIENCE)
    expect(output).to_contain_text("Exercise 1.1: correct!")
    expect(output).to_contain_text(str(moved / "glmlib"))
    assert (moved / "my-notebooks/.glm-book/attempts.jsonl").exists()
