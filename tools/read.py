"""Build the book, and serve it to this computer alone."""

import argparse
import os
import subprocess
import sys
import webbrowser
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

from tools import fetch_python
from tools.pages import ROOT

PORT = 8642  # always the same, since a browser keeps a learner's answers by address
JUPYTER_BOOK = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]


class Handler(SimpleHTTPRequestHandler):
    # Windows may call these plain text, and a browser then refuses to run them.
    extensions_map = {
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # so that a rebuilt page shows at once
        super().end_headers()

    def log_message(self, format: str, *arguments: Any) -> None:
        """Keep the terminal quiet."""


class Server(ThreadingHTTPServer):
    def server_bind(self) -> None:
        # Elsewhere this frees a port that was closed a moment ago. Windows would share a busy one.
        self.allow_reuse_address = sys.platform != "win32"
        super().server_bind()


def server_for(folder: Path, port: int) -> Server:
    try:
        return Server(("127.0.0.1", port), partial(Handler, directory=str(folder)))
    except OSError as error:
        run_by_make = "MAKELEVEL" in os.environ
        option = f"PORT={port + 1}" if run_by_make else f"--port {port + 1}"
        sys.exit(
            f"Port {port} cannot be used ({error.strerror}). If the book is already being served, "
            f"open http://127.0.0.1:{port}/. If not, run the same command with `{option}`. "
            "Answers are kept by port, and Export and Import move them."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=PORT)
    with server_for(ROOT / "_build" / "html", parser.parse_args().port) as server:
        fetch_python.main()
        print("Building the book. The first time, this takes a few minutes.", flush=True)
        # Jupyter Book ends by advising to open the folder, where the page's Python cannot run.
        command = [*JUPYTER_BOOK, "build", ".", "--quiet"]
        if subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL).returncode:
            sys.exit("The book could not be built, for the reason above.")
        address = f"http://127.0.0.1:{server.server_port}/"
        print(f"Read the book at {address} and press Ctrl+C here when you have done.", flush=True)
        # A browser that runs in the terminal would hold up the server until it is closed.
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve_forever()


if __name__ == "__main__":
    main()
