"""Mixed models and large designs, beside glmm, Bambi and, if Rscript is on the PATH, R.

python -m tools.studies.bench_groups             # all the tables
python -m tools.studies.bench_groups fits calls  # or some of: fits, large, posterior, calls
"""

import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import median
from timeit import repeat, timeit

import numpy as np
import pandas as pd

from glmlib import GLM, lr_test
from tools.studies.bench import measure

CROSSED = "y ~ x + (1 + x | subject) + (1 | item)"
IN_R = """suppressMessages(library({library})); data <- read.csv("{path}", stringsAsFactors = TRUE)
{set_up}; cat(median(replicate({runs}, system.time({job})[["elapsed"]])))"""
FROM_SCRATCH = """
import numpy as np, pandas as pd, warnings
from tools.studies.bench_groups import GLM, CROSSED, experiment, many_levels
warnings.simplefilter("ignore")
def peak(): return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
{set_up}
before, began = peak(), time.perf_counter()
{job}
result = dict(seconds=time.perf_counter() - began, added=peak() - before)
"""
POSTERIOR = """
import arviz as az, bambi, glmlib, warnings
from tools.studies.bench_groups import CROSSED, experiment
warnings.simplefilter("ignore")
found = []
for seed in range(4):
    data, began = experiment(24, 24, seed), time.perf_counter()
    post = {fit}
    seconds = time.perf_counter() - began
    ess = az.ess(post, var_names=["Intercept", "x", "sigma"])
    found.append([seconds, min(float(ess[name]) for name in ("Intercept", "x", "sigma"))])
result = dict(refits=found[1:])
"""
SAMPLERS = {
    "glmlib": "glmlib.GLM(CROSSED, data).posterior(seed)",
    "Bambi, nutpie": "bambi.Model(CROSSED, data).fit(chains=4, progressbar=False, "
    "random_seed=seed, inference_method='nutpie')",
}


def experiment(subjects: int, items: int, seed: int = 0) -> pd.DataFrame:
    """Each subject sees each item, and half of the items are in each condition."""
    rng, (subject, item) = np.random.default_rng(seed), np.indices((subjects, items)).reshape(2, -1)
    x, (intercepts, slopes) = item % 2 - 0.5, rng.normal(size=(2, subjects)) * [[0.7], [0.4]]
    mu = intercepts[subject] + (0.3 + slopes[subject]) * x + rng.normal(0, 0.4, items)[item]
    table = pd.DataFrame({"y": rng.normal(mu), "x": x, "subject": subject, "item": item})
    return table.assign(
        subject="s" + table["subject"].astype(str), item="i" + table["item"].astype(str)
    )


def many_levels(n: int, **levels: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    factors = {
        name: np.char.add("v", rng.integers(0, k, n).astype(str)) for name, k in levels.items()
    }
    return pd.DataFrame(factors | {"x": rng.normal(size=n), "y": rng.normal(size=n)})


def seconds_in_r(data: pd.DataFrame, library: str, job: str, set_up: str = "invisible()") -> float:
    if not shutil.which("Rscript"):
        return np.nan
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(path := Path(folder, "data.csv"), index=False)
        code = IN_R.format(library=library, path=path.as_posix(), set_up=set_up, job=job, runs=5)
        done = subprocess.run(["Rscript", "-e", code], capture_output=True, text=True)
    return float(done.stdout or "nan")


def seconds(job: Callable[[], object], runs: int = 15) -> float:
    return median(repeat(job, number=1, repeat=runs))


def fits() -> pd.DataFrame:
    """A crossed fit with its table, in ms: from a table of data, and for a new y."""
    import glmm

    found = {}
    for subjects, items in (24, 24), (60, 120), (200, 200):
        data = experiment(subjects, items)
        model, y = GLM(CROSSED, data), data["y"].to_numpy()
        found[f"{subjects} by {items}"] = {
            "glmlib": seconds(lambda data=data: GLM(CROSSED, data).max_likelihood().table),  # type: ignore[misc]
            "glmlib, new y": seconds(lambda m=model, y=y: m.with_outcome(y).max_likelihood().table),  # type: ignore[misc]
            "glmm": seconds(lambda data=data: glmm.fit(data, CROSSED).coef_p),  # type: ignore[misc]
            "lmerTest": seconds_in_r(data, "lmerTest", f"summary(lmer({CROSSED}, data))"),
        }
    return 1000 * pd.DataFrame(found).T


def large() -> pd.DataFrame:
    """Each job in a process of its own: seconds, the MB that it adds, and the peak."""
    jobs = {
        "1,000 refits, 40 by 40": (
            "fit = GLM(CROSSED, experiment(40, 40)).max_likelihood()",
            "for i in range(1000): fit.model.with_outcome(fit.simulate(seed=i)).max_likelihood()",
        ),
        "100,000 rows, 5,000 groups": (
            "data = experiment(5000, 20)",
            "GLM('y ~ x + (x | subject)', data).max_likelihood().table",
        ),
        "effects, 300 levels": (
            "fit = GLM('y ~ g + x', many_levels(3000, g=300)).max_likelihood()",
            "fit.model.effects(fit, 'g')",
        ),
        "anova, 20,000 by 361": (
            "fit = GLM('y ~ a * b * c + x', many_levels(20_000, a=10, b=6, c=6)).least_squares()",
            "fit.anova()",
        ),
    }
    found = {
        name: measure(FROM_SCRATCH.format(set_up=set_up, job=job))
        for name, (set_up, job) in jobs.items()
    }
    data, fitted = many_levels(20_000, a=10, b=6, c=6), "fit <- lm(y ~ a * b * c + x, data)"
    found["the same by car::Anova"] = {"seconds": seconds_in_r(data, "car", "Anova(fit)", fitted)}
    return pd.DataFrame(found).T


def posterior() -> pd.DataFrame:
    """Refits of 24 subjects by 24 items: medians of three."""
    found = {}
    for name, fit in SAMPLERS.items():
        refit, ess = np.median(measure(POSTERIOR.format(fit=fit))["refits"], axis=0)
        found[name] = {"refit (s)": refit, "ESS": ess, "ESS per s": ess / refit}
    return pd.DataFrame(found).T


def calls() -> pd.DataFrame:
    """Every call on a fit, in ms, for a binary outcome."""
    found = {}
    for subjects, items, random in (
        (10, 10, ""),
        (400, 100, ""),
        (20, 20, " + (1 | subject)"),
        (200, 100, " + (1 | subject)"),
    ):
        data = experiment(subjects, items)
        data = data.assign(y=data["y"] > 0, w=np.sin(range(len(data))))
        formula = "y ~ x + w" + random
        name = f"{len(data):,} rows" + ", in groups" * bool(random)
        found[name] = _each_call(formula, data)
    return 1000 * pd.DataFrame(found)


def _each_call(formula: str, data: pd.DataFrame) -> dict[str, float]:
    model, smaller = (
        GLM(formula, data, "bernoulli"),
        GLM(formula.replace(" + w", ""), data, "bernoulli"),
    )
    fit = model.max_likelihood()
    jobs: dict[str, Callable[[], object]] = {
        "GLM": lambda: GLM(formula, data, "bernoulli"),
        "max_likelihood": lambda: model.max_likelihood().table,
        "anova": fit.anova,
        "profile": fit.profile,
        "lr_test": lambda: lr_test(smaller, fit),
        "means": lambda: model.means(fit, "x"),
        "effects, a slope": lambda: model.effects(fit, "w"),
        "predict, confidence": lambda: fit.predict(interval="confidence"),
        "predict, prediction": lambda: fit.predict(interval="prediction"),
        "simulate": fit.simulate,
        "residuals": lambda: model.residuals(fit),
        "diagnose": lambda: model.diagnose(fit),
    }
    return {name: timeit(job, number=1) for name, job in jobs.items()}


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)  # of singular fits
    tables = {"fits": fits, "large": large, "posterior": posterior, "calls": calls}
    for wanted in sys.argv[1:] or tables:
        print(
            tables[wanted].__doc__, tables[wanted]().round(2).to_string(), "", sep="\n", flush=True
        )
