"""Practice problems for chapter 3."""

from math import log, sqrt

import numpy as np
from numpy.random import Generator

from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem
from glmlib.exercises.problems.settings import MEASURED

chapter = Chapter("03-maximum-likelihood")


@chapter.teaches("The log-likelihood")
def log_likelihood(rng: Generator) -> Problem:
    s = pick(rng, MEASURED)
    densities = [decimal(rng, 0.01, 0.12, 3) for _ in range(3)]
    logs = np.log(densities)
    return Calculation(
        [
            f"{s.study} Under one line and one σ, three independent cases have the densities "
            f"{densities[0]}, {densities[1]} and {densities[2]}.",
            "What is the log-likelihood of the three together? Use natural logarithms.",
        ],
        logs.sum(),
        [
            (
                log(sum(densities)),
                "You added the densities. Independent densities multiply, so it is their "
                "logarithms that add.",
            ),
            (
                logs.sum() / log(10),
                "You used logarithms to base 10. The natural one is `ln` on a calculator.",
            ),
            (
                -logs.sum(),
                "That is the negative log-likelihood, which optimizers minimize. A density below "
                "1 has a negative logarithm.",
            ),
        ],
        [
            "The likelihood of independent cases is the product of their densities, and the "
            "logarithm of a product is a sum.",
            f"So add the three logarithms: {logs[0]:.3f} + {logs[1]:.3f} + {logs[2]:.3f} = "
            f"{logs.sum():.3f}.",
            "The number means little alone. A line under which it is higher makes these data "
            "less surprising.",
        ],
    )


@chapter.teaches("What goes wrong: a biased variance")
def residual_standard_error(rng: Generator) -> Problem:
    s, n, sse = pick(rng, MEASURED), whole(rng, 6, 14), whole(rng, 60, 600)
    variance = sse / (n - 2)
    return Calculation(
        [
            f"{s.study} A line is fitted to {n} cases, and its squared residuals add up to {sse}.",
            "What is the residual standard error, s?",
        ],
        sqrt(variance),
        [
            (
                sqrt(sse / n),
                "You divided by n. That is the maximum-likelihood estimate of σ, which runs low.",
            ),
            (sqrt(sse / (n - 1)), "You allowed for one coefficient. A line has two."),
            (variance, "That is the variance, in squared units. One step is missing."),
        ],
        [
            f"The intercept and the slope were fitted to these very cases, which leaves {n} − 2 = "
            f"{n - 2} degrees of freedom.",
            f"The variance of the noise is estimated as {sse} / {n - 2} = {variance:.2f}.",
            f"Its square root, {sqrt(variance):.3f}, is in {s.unit} again.",
        ],
    )
