"""A browser, and the built book on a server of its own."""

import os
import shutil
from contextlib import ExitStack, suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.browser.building import built_book

# Chrome first. Ubuntu allows it its sandbox, but not the loose Chromium on GitHub's runners.
NAMES = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser"]
# No name resolves, so a request to another host is noted and goes nowhere.
OPTIONS = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


class QuietHandler(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()

    def log_message(self, *arguments):
        pass


def serve_empty(page, pattern):
    """Like Playwright's `route`, but that turns the cache off, which doubles a page's time."""
    session = page.context.new_cdp_session(page)

    def answer(request):
        reply = {"requestId": request["requestId"], "responseCode": 200, "body": ""}
        with suppress(Error):  # the tab may have moved on
            session.send("Fetch.fulfillRequest", reply)

    session.on("Fetch.requestPaused", answer)
    session.send("Fetch.enable", {"patterns": [{"urlPattern": pattern}]})


def browser_program():
    return next(filter(None, map(shutil.which, NAMES)), None)


# For one module at a time: no notebook can be run while Playwright holds the event loop.
@pytest.fixture(scope="module")
def browser():
    program = browser_program()
    if program is None:
        pytest.skip("the browser tests need Chrome or Chromium, and neither is on PATH")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, chromium_sandbox=not is_root, args=OPTIONS
        )


@pytest.fixture(scope="module")
def book(browser, tmp_path_factory):
    return built_book(tmp_path_factory)


@pytest.fixture(scope="module")
def site(book):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=book)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def tab(browser):
    """One tab for each kind of device, which keeps its scripts compiled from page to page."""

    @cache
    def open_tab(math=True, first_script="", **options):
        page = browser.new_context(reduced_motion="reduce", **options).new_page()
        if first_script:
            page.add_init_script(first_script)
        if not math:  # typesetting takes most of a page's time
            serve_empty(page, "*/mathjax/*.js*")
        return page

    return open_tab


@pytest.fixture
def visit(tab, book, site):
    """Opens a page. An error in its console, or a request to elsewhere, fails the test."""
    problems = []

    def note_request(request):
        if not request.url.startswith((site, book.as_uri(), "data:", "blob:")):
            problems.append(f"request to {request.url}")

    def note_message(message):
        if message.type == "error":
            problems.append(f"{message.text} {message.location['url']}")

    def note_error(error):
        problems.append(str(error))

    def open_page(name, width=1280, from_disk=False, query="", **options):
        page = tab(**options)
        page.set_default_timeout(120_000)
        page.set_viewport_size({"width": width, "height": 800})
        listeners = {"request": note_request, "console": note_message, "pageerror": note_error}
        for event, listener in listeners.items():
            page.on(event, listener)
            leaving.callback(page.remove_listener, event, listener)
        leaving.callback(page.goto, "about:blank")
        leaving.callback(page.evaluate, "window.bookStore?.reset()")  # the tab is used again
        page.goto(f"{book.as_uri() + '/' if from_disk else site}{name}.html{query}")
        if options.get("java_script_enabled", True):
            page.evaluate("async () => { await window.MathJax?.startup?.promise }")
        return page

    with ExitStack() as leaving:
        yield open_page
        assert not problems
