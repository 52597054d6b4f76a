"""Handing a PyMC model to nutpie's NUTS sampler, compiled once for each structure.

No statistics happens here, and only this file uses private parts of nutpie and PyTensor.
`nutpie.compile_pymc_model` does the same job in one call, but takes several times as long: it also
compiles code for starting points and derived quantities, and an adapter for each piece of data.
Here all the numbers that can change between fits travel in one array, so one adapter is enough.
"""

import pickle
import threading
from collections.abc import Callable
from ctypes import POINTER, c_double
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numba
import numpy as np
import nutpie
import pyarrow
import pymc as pm
import pytensor
import pytensor.tensor as pt
from numba.core.ccallback import CFunc
from numba.core.dispatcher import Dispatcher
from nutpie.compile_pymc import CompiledPyMCModel
from pytensor.graph import graph_replace, rewrite_graph
from pytensor.link.numba.cache import NUMBA_CACHE_PATH, compile_numba_function_src
from threadpoolctl import ThreadpoolController

from glmlib.progress import Progress

type Layout = tuple[tuple[str, tuple[int, ...], str], ...]  # names, shapes (-1: the rows), dtypes
type Settings = dict[str, float]  # of nutpie.sample, such as draws and target_accept
type Evaluate = Callable[[np.ndarray], tuple[float, np.ndarray]]
type Chains = list[pyarrow.RecordBatch]
type Pointer = Any  # to an array of C's, for which numba has no Python type

THIS_FILE = Path(__file__).read_bytes()
THREADS = ThreadpoolController()
STATISTICS = ["diverging", "energy", "depth", "n_steps", "step_size", "logp"]
# PyTensor's compiler is not safe in threads, and one run's chains already use every core.
ONE_AT_A_TIME = threading.Lock()
SETTINGS = {
    "floatX": "float64",
    # "Fast maths" lets the compiler reorder sums, and it does so differently for code that comes
    # from its cache. The last digit would then differ, and with it the draws for the same seed.
    "numba__fastmath": False,
}
# What nutpie asks for in order to name the draws and to swap data. We do both ourselves.
NOT_NEEDED: dict[str, object] = {"dims": {}, "_coords": {}, "_shapes": {}, "shared_data": {}}
NOT_NEEDED |= {"shared_var_keys": {}, "logp_func": None, "expand_func": None}
SIGNATURE = "int64(uint64, CPointer(f8), CPointer(f8), CPointer(f8), CPointer(f8))"
# nutpie calls the log density through this. It is text, which lets PyTensor file it in its cache.
ADAPTER = """
def adapter(size, z, gradient, logp, numbers):
    try:
        value, slopes = log_density(numba.carray(z, size), numba.carray(numbers, int(numbers[0])))
    except Exception:
        return 1
    logp[0] = total = value.item()
    for i in range(size):
        gradient[i] = slopes[i]
        total += slopes[i]
    return 0 if np.isfinite(total) else 4  # nutpie counts a positive code as a divergence
"""


class Density:
    """The log density of a PyMC model, as a function of its parameters' free values.

    Only the first so many of those have an axis of their choice. Random effects are too many for
    that, and each simply moves by itself.
    """

    def __init__(
        self,
        source: str,
        constants: dict[str, np.ndarray],
        by_row: dict[str, np.ndarray],
        size: int,
        rotated: int,
    ) -> None:
        self.size, self.n_rows = size, len(by_row["y"])
        self.arrays = {"origin": np.zeros(size), "axes": np.eye(size, rotated)} | constants | by_row
        layout = []
        for name, array in self.arrays.items():
            shape = (-1, *array.shape[1:]) if name in by_row else array.shape
            layout.append((name, shape, array.dtype.name))
        with ONE_AT_A_TIME:
            self.adapter = compile_once(source, tuple(layout))

    def along(self, origin: np.ndarray, axes: np.ndarray) -> Evaluate:
        """A function of z: the log density at origin + axes @ z, and its gradient in z."""
        numbers = self._packed(origin, axes)

        def evaluate(z: np.ndarray) -> tuple[float, np.ndarray]:
            value, gradient = np.zeros(1), np.zeros(self.size)
            failed = _call(self.adapter, z, gradient, value, numbers)
            return (-np.inf if failed else value[0]), gradient

        return evaluate

    def sample(
        self, origin: np.ndarray, axes: np.ndarray, **settings: float
    ) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Draws of z, by chain and draw, and the sampler's statistics."""
        size, draws = self.size, int(settings["draws"])
        model = CompiledPyMCModel(
            compiled_logp_func=self.adapter,
            compiled_expand_func=_keep_z,
            user_data=self._packed(origin, axes),
            initial_point_func=lambda seed: _start(self.along(origin, axes), size, seed),
            _n_dim=size,
            n_expanded=size,
            shape_info=(["z"], [slice(0, size)], [(size,)]),
            **NOT_NEEDED,
        )
        with ONE_AT_A_TIME, THREADS.limit(limits=1, user_api="blas"):
            chains, reports = _run(model, settings)
        z = [pyarrow.array(chain.column("z")).flatten().to_numpy() for chain in chains]
        statistics = {
            name: np.array([report.column(name).to_numpy()[-draws:] for report in reports])
            for name in STATISTICS
        }
        return np.reshape(z, (len(chains), -1, size))[:, -draws:], statistics

    def _packed(self, origin: np.ndarray, axes: np.ndarray) -> np.ndarray:
        """The arrays end to end, after their total length and the number of rows."""
        arrays = self.arrays | {"origin": origin, "axes": axes}
        numbers = np.concatenate([[0.0, self.n_rows], *(a.ravel() for a in arrays.values())])
        numbers[0] = len(numbers)
        return numbers


def points(origin: np.ndarray, axes: np.ndarray, z: np.ndarray) -> np.ndarray:
    """The free values that these draws of z stand for."""
    rotated = axes.shape[1]
    found = origin + z[..., :rotated] @ axes.T
    found[..., rotated:] += z[..., rotated:]
    return found


def _start(evaluate: Evaluate, size: int, seed: int) -> np.ndarray:
    """Chains that start further apart than the posterior is wide give R-hat its meaning.

    But a chain may never return from where the data are all but impossible, as under a log link
    with a huge eta. A typical draw lies size / 2 below the summit, and we allow twenty times that.
    """
    lowest = evaluate(np.zeros(size))[0] - 10 * size
    z = np.random.default_rng(seed).uniform(-2, 2, size)
    while evaluate(z)[0] < lowest:
        z /= 2
    return z


@lru_cache(maxsize=64)
def compile_once(source: str, layout: Layout) -> CFunc:
    """What is kept holds no data and no prior values, so it cannot serve stale ones."""
    with pytensor.config.change_flags(**SETTINGS):
        try:
            return _load_or_compile(source, layout)
        except (EOFError, pickle.UnpicklingError):
            # A full disk or a crash has cut a file of the compiler's cache short. All of that
            # cache can be made again.
            for cached in NUMBA_CACHE_PATH.glob("*.nb[ic]"):
                cached.unlink(missing_ok=True)
            return _load_or_compile(source, layout)


def _load_or_compile(source: str, layout: Layout) -> CFunc:
    """The adapter, from the disk if any earlier run of Python has compiled the same thing."""
    ingredients = (source, layout, pm.__version__, pytensor.__version__, THIS_FILE)
    key = sha256(repr(ingredients).encode()).hexdigest()
    try:
        return _adapter(None, key)  # numba tries its cache first, and only then misses a function
    except numba.TypingError:
        return _adapter(_compile(source, layout), key)


def _compile(source: str, layout: Layout) -> Dispatcher:
    """f(z, numbers), which gives the log density and its gradient."""
    placeholder = pytensor.shared(np.zeros(0))
    names = {"np": np, "pm": pm} | _unpack(layout, placeholder)
    with pm.Model(model=None):  # so that ours does not become part of one that the reader has open
        exec(source, names)  # our own text: no name or value of the reader's is in it
    model = names["model"]

    z, numbers = pt.vector("z"), pt.vector("numbers")
    shapes = {name: shape for name, shape, _ in layout}
    size, rotated = shapes["axes"]
    step = names["axes"] @ z
    if rotated < size:
        step = names["axes"] @ z[:rotated] + pt.concatenate([np.zeros(rotated), z[rotated:]])
    point, start, values = names["origin"] + step, 0, {}
    for variable in model.free_RVs:
        shape = _shape_of(variable)
        end = start + int(np.prod(shape))
        values[model.rvs_to_values[variable]] = point[start:end].reshape(shape)
        start = end
    logp = graph_replace(graph_replace(model.logp(), values), {placeholder: numbers})
    logp = rewrite_graph(logp, include=["canonicalize", "stabilize"])
    function = pm.compile([z, numbers], [logp, pt.grad(logp, z)], mode="NUMBA")
    return function.vm.jit_fn


def _shape_of(variable: pt.TensorVariable) -> tuple[int, ...]:
    if None not in variable.type.shape:
        return variable.type.shape
    return tuple(variable.shape.eval(mode="FAST_COMPILE"))  # as of a packed Cholesky factor


def _unpack(layout: Layout, numbers: pt.TensorVariable) -> dict[str, pt.TensorVariable]:
    arrays, start, n_rows = {}, 2, numbers[1].astype("int64")
    for name, shape, dtype in layout:
        dimensions = [n_rows if length == -1 else length for length in shape]
        size = abs(int(np.prod(shape)))
        end = start + (size * n_rows if -1 in shape else size)
        arrays[name] = numbers[start:end].reshape(dimensions).astype(dtype)
        start = end
    return arrays


def _adapter(log_density: Dispatcher | None, key: str) -> CFunc:
    names = {"__name__": __name__, "np": np, "numba": numba, "log_density": log_density}
    adapter = compile_numba_function_src(ADAPTER, "adapter", names, cache_key=key)
    return numba.cfunc(SIGNATURE, cache=pytensor.config.numba__cache)(adapter)


def _call(adapter: CFunc, z: np.ndarray, *others: np.ndarray) -> int:
    pointers = [array.ctypes.data_as(POINTER(c_double)) for array in (z, *others)]
    return adapter.ctypes(len(z), *pointers)


@numba.cfunc("int64(uint64, uint64, CPointer(f8), CPointer(f8), voidptr)")
def _keep_z(size: int, _size: int, z: Pointer, kept: Pointer, _numbers: Pointer) -> int:
    for i in range(size):
        kept[i] = z[i]
    return 0


def _run(model: CompiledPyMCModel, settings: Settings) -> tuple[Chains, Chains]:
    """Each chain's draws, and each chain's statistics."""
    progress = Progress("Sampling")

    def show(chains: list[nutpie.ChainProgress]) -> None:
        progress.show(np.mean([chain.finished_draws / chain.total_draws for chain in chains]))

    # Left to wait by itself, nutpie answers Ctrl-C with half a posterior, as if it were whole.
    options = {"blocking": False, "progress_bar": False, "return_raw_trace": True}
    sampler = nutpie.sample(model, progress_callback=show, progress_rate=500, **options, **settings)
    try:
        return sampler.wait().get_arrow_trace()
    except KeyboardInterrupt:
        sampler.cancel()
        raise
    finally:
        progress.close()
