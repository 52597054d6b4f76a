"""Kernels for nbval that start with the large libraries imported.

Importing them, and starting numba, takes a third of a typical notebook's time. So one process does
that, and each notebook gets a fresh fork of it, which has run no other notebook.
`tests/book/test_nbval.py` holds such a kernel against an ordinary one.
"""

import gc
import logging
import multiprocessing
import os
import secrets
import signal
import sys
from tempfile import TemporaryDirectory
from threading import Thread

from jupyter_client import BlockingKernelClient, write_connection_file

LIBRARIES = [
    "ipykernel.kernelapp",
    "matplotlib.pyplot",
    "statsmodels.api",
    "statsmodels.formula.api",
    "glmlib.bayes.nuts",
    "bambi",
]


def start_forked_kernel(startup_timeout, kernel_name, stderr, cwd):
    """Stands in for `nbval.kernel.start_new_kernel`."""
    manager = ForkedKernel(cwd)
    client = BlockingKernelClient(connection_file=manager.connection_file)
    client.load_connection_file()
    client.start_channels(hb=False)  # on a busy machine, a late heartbeat would pass for a death
    client.wait_for_ready(startup_timeout)
    return manager, client


class ForkedKernel:
    """The part of Jupyter's KernelManager that nbval uses."""

    def __init__(self, cwd):
        self.folder = TemporaryDirectory()
        self.connection_file, _ = write_connection_file(
            f"{self.folder.name}/kernel.json",
            transport="ipc",
            ip=f"{self.folder.name}/kernel",
            key=secrets.token_hex().encode(),
        )
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload([*LIBRARIES, __name__])
        self.process = context.Process(target=run_kernel, args=[self.connection_file, cwd])
        self.process.start()

    def is_alive(self):
        return self.process.is_alive()

    def interrupt_kernel(self):
        os.kill(self.process.pid, signal.SIGINT)

    def shutdown_kernel(self, now):
        self.process.kill()
        self.process.join()
        self.folder.cleanup()


def run_kernel(connection_file, cwd):
    from ipykernel.kernelapp import IPKernelApp

    collect_garbage_rarely()
    Thread(target=end_with_pytest, daemon=True).start()
    os.chdir(cwd)
    os.setsid()  # as Jupyter does, so that Ctrl+C goes to pytest alone
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())  # as nbval does
    handlers = handlers_that_print()
    app = IPKernelApp.instance()
    app.initialize(["-f", connection_file, "--quiet"])
    tell_libraries_of_the_notebook(handlers)
    app.start()


def collect_garbage_rarely():
    """Python would spend a tenth of its time searching the libraries' objects for garbage."""
    gc.freeze()
    gc.set_threshold(100_000)


def end_with_pytest():
    multiprocessing.parent_process().join()
    os._exit(1)


def handlers_that_print():
    loggers = map(logging.getLogger, list(logging.root.manager.loggerDict))
    handlers = [handler for logger in loggers for handler in logger.handlers]
    return [handler for handler in handlers if getattr(handler, "stream", None) is sys.stderr]


def tell_libraries_of_the_notebook(handlers):
    """Do what they do by themselves when they are imported inside a kernel."""
    import matplotlib
    import pandas as pd

    matplotlib.rcParams["backend"] = os.environ["MPLBACKEND"]
    pd.set_option("display.max_columns", 20)
    for handler in handlers:
        handler.setStream(sys.stderr)  # which leads to the cell's output
