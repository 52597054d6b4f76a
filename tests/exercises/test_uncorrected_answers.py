"""R and statsmodels make no correction for small samples, and their answers are right too."""

import numpy as np

from glmlib import GLM, datasets
from glmlib.exercises import of_chapter
from glmlib.exercises.checker.exercise import RIGHT


def test_the_ratio_of_absences_passes_with_either_interval():
    model = GLM("days ~ sex * form", datasets.school_absence(), "negative_binomial")
    ratio = model.effects(model.max_likelihood(), "sex", ratio=True).iloc[0]
    corrected = ratio[["estimate", "low", "high"]].to_numpy()
    from_z = ratio.estimate * np.exp(np.array([0, -1.96, 1.96]) * ratio.se / ratio.estimate)
    assert from_z[2] < corrected[2] - 0.01

    key = of_chapter("22")["22.3"].answer
    for answer in (corrected, from_z):
        assert key.judge(answer) == RIGHT
        assert key.judge(answer.round(2)) == RIGHT
