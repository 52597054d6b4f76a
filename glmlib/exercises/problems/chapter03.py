"""Practice problems for chapter 3."""

from math import exp, log, pi, sqrt

import numpy as np
from numpy.random import Generator

from glmlib.exercises.problems.blocks import Printout
from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Claim, Problem, wrong_sentence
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


@chapter.teaches("The log-likelihood")
def likelihoods_compared(rng: Generator) -> Problem:
    s, best, behind = pick(rng, MEASURED), decimal(rng, 45, 90), decimal(rng, 1.2, 3.5)
    scores = [best, best + behind, best + behind + decimal(rng, 0.8, 3)]
    intercept, slope = whole(rng, 18, 30), decimal(rng, 2, 4)
    places = rng.permutation(3)
    lines = [
        f"line ({intercept - 4 * i}, {slope + 0.5 * i:.1f}): {scores[place]:.1f}"
        for i, place in enumerate(places)
    ]
    return Calculation(
        [
            f"{s.study} For three lines, a program prints the intercept, the slope and the "
            "negative log-likelihood.",
            Printout(lines),
            "The best line's likelihood is how many times that of the second best?",
        ],
        exp(behind),
        [
            (behind, "That is the difference of the logarithms. Turn it back into a factor."),
            (
                scores[1] / best,
                "You divided the scores. They are logarithms, so it is their difference that "
                "counts.",
            ),
            (
                exp(scores[2] - scores[1]),
                "You took the highest score for the best. For a negative log-likelihood, lower is "
                "better.",
            ),
        ],
        [
            f"Lower is better, so the best line scores {best} and the second {scores[1]:.1f}.",
            f"The log-likelihoods differ by {behind}, and each 1 of that is a factor of e. So the "
            f"ratio is exp({behind}).",
        ],
    )


@chapter.teaches("The same fit in statsmodels")
def wrong_about_maximum_likelihood(rng: Generator) -> Problem:
    s, n, variance = pick(rng, MEASURED), whole(rng, 12, 40), decimal(rng, 12, 80)
    loglik = round(-n / 2 * (log(2 * pi * variance * (n - 2) / n) + 1), 1)
    return wrong_sentence(
        rng,
        [
            f"{s.study} For the line through its {n} cases, statsmodels' `ols` gives a `scale` of "
            f"{variance} and an `llf` of {loglik}."
        ],
        [
            Claim(
                "The same fit in statsmodels",
                f"The residual standard error is about {sqrt(variance):.1f} {s.unit}.",
                f"The residual standard error is about {variance} {s.unit}.",
                "statsmodels' `scale` is a variance. The residual standard error is its root.",
            ),
            Claim(
                "What goes wrong: a biased variance",
                "Maximum likelihood would put σ below the residual standard error.",
                "Maximum likelihood would put σ above the residual standard error.",
                "Maximum likelihood divides the SSE by all n cases, which makes its σ run low.",
            ),
            Claim(
                "Least squares is maximum likelihood",
                "Maximum likelihood would find exactly the least-squares line.",
                "Maximum likelihood would find a better line than least squares.",
                "With normal noise, the coefficients enter the likelihood only through the SSE. "
                "So both methods find one line.",
            ),
            Claim(
                "What goes wrong: a biased variance",
                f"The residuals of this line have {n - 2} degrees of freedom.",
                f"The residuals of this line have {n - 1} degrees of freedom.",
                "Each coefficient uses up one case, and the intercept is a coefficient too.",
            ),
            Claim(
                "The log-likelihood",
                f"A model with a log-likelihood of {loglik - 4:.1f} would fit these data worse.",
                f"A model with a log-likelihood of {loglik - 4:.1f} would fit these data better.",
                "A higher log-likelihood is better, and of two negative numbers the higher is "
                "nearer to zero.",
            ),
            Claim(
                "The Gaussian linear model",
                "The model assumes that the noise around the line is normal.",
                f"The model assumes that the values of `{s.x}` are normal.",
                "The bell curve stands on the line. The model says nothing about how the "
                "predictor is distributed.",
            ),
        ],
    )
