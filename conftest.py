"""Settings for every test, notebook and doctest."""

import gc
import os
import sys

os.environ["GLMLIB_PROGRESS"] = "0"  # whether it shows depends on how busy the machine is
# Every core has a worker already, and the idle threads of BLAS would spin in its way.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
# By default, a tenth of the time goes into searching the libraries' objects for garbage.
gc.set_threshold(100_000)


def pytest_addoption(parser):
    parser.addoption("--fork-kernels", action="store_true", help="see tests/kernels.py")
    parser.addoption("--quick", action="store_true", help="see tests/quick.py")


def pytest_configure(config):
    if config.option.quick:
        config.pluginmanager.import_plugin("tests.quick")
        config.option.reportchars = "fE"  # the summary would list thousands of skips
    if config.option.fork_kernels and sys.platform == "linux":  # forking is unsafe elsewhere
        import nbval.kernel

        from tests.kernels import start_forked_kernel

        nbval.kernel.start_new_kernel = start_forked_kernel
