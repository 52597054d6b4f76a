"""Small simulated studies with groups, made without glmlib."""

import numpy as np
import pandas as pd

from glmlib import GLM
from tools.studies.error_rates import TRIALS, TRUTHS


def study(family, seed=0, subjects=14, rows=12, slope_sd=0.0):
    """Subjects in two arms, each with a few rows along a time that starts far from 0."""
    rng = np.random.default_rng(seed)
    subject, time = np.indices((subjects, rows)).reshape(2, -1)
    arm, centred = np.array(["a", "b"])[subject % 2], (time - time.mean()) / time.std()
    intercepts, slopes = rng.normal(size=(2, subjects)) * [[0.8], [slope_sd]]
    eta = intercepts[subject] + (0.4 + slopes[subject]) * centred + 0.5 * (arm == "b") - 0.25
    table = {"subject": [f"s{i:02}" for i in subject], "time": time + 20.0, "arm": arm}
    return pd.DataFrame(table | {"y": TRUTHS[family].draw(eta, rng), "trials": TRIALS})


def model_of(family, data, formula="y ~ time + arm + (1 | subject)", **options):
    trials = "trials" if family in ("binomial", "beta_binomial") else None
    return GLM(formula, data, family, trials=trials, **options)
