"""Practice problems for chapter 21."""

from math import sqrt

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem
from glmlib.exercises.problems.settings import BINARY, COUNTED

chapter = Chapter("21-likelihood-answers")


@chapter.teaches("Curvature, information and standard errors")
def standard_error_from_curvature(rng: Generator) -> Problem:
    s, step, left = pick(rng, BINARY), pick(rng, [0.1, 0.2, 0.05]), decimal(rng, 0.05, 0.4, 3)
    right = round(left * rng.uniform(0.93, 1.07), 3)
    curvature = (left + right) / step**2
    return Calculation(
        [
            f"A made-up model of whether {s.what} has one parameter. A step of {step} to the left "
            f"of its estimate lowers the log-likelihood by {left}, and the same step to the right "
            f"lowers it by {right}.",
            "What is the estimate's standard error?",
        ],
        1 / sqrt(curvature),
        [
            (
                curvature,
                "That is the curvature, or information. A sharp peak has a small standard error.",
            ),
            (1 / curvature, "That is the estimate's variance. Take its root."),
            (
                sqrt(2 / curvature),
                "You averaged the two drops, or used only one. The curvature takes their sum.",
            ),
        ],
        [
            f"The curvature is the sum of the two drops over the squared step: {left + right:.3f} "
            f"/ {step}² = {curvature:.2f}.",
            f"The standard error is one over its root: 1 / √{curvature:.2f}.",
            "Four times the data would give four times the curvature, and half the standard error.",
        ],
    )


@chapter.teaches("Wald, likelihood-ratio and profile intervals")
def likelihood_ratio(rng: Generator) -> Problem:
    s, small, gain = pick(rng, COUNTED), decimal(rng, -300, -90), decimal(rng, 0.6, 8)
    return Calculation(
        [
            f"Two Poisson regressions predict the number of {s.what} at some made-up {s.cases}.",
            Table(
                ["formula", "log-likelihood"],
                [["y ~ site", small], [f"y ~ site + {s.x}", f"{small + gain:.1f}"]],
            ),
            f"What is the likelihood-ratio statistic for `{s.x}`?",
        ],
        2 * gain,
        [
            (
                gain,
                "That is the difference in log-likelihood. It is twice this that follows a "
                "chi-squared distribution.",
            ),
            (
                2 * gain - 2,
                "You took off a penalty for the parameter, as AIC does. The test allows for it "
                "by its degrees of freedom.",
            ),
            (
                -2 * gain,
                "Subtract the smaller model's log-likelihood from the larger's. The statistic is "
                "never negative.",
            ),
        ],
        [
            f"The term raises the log-likelihood by {small + gain:.1f} − {small} = {gain}.",
            f"The statistic is twice that, {2 * gain:.1f}, which is also the drop in deviance.",
            "On one degree of freedom the 5% limit is 3.84, so p is "
            f"{'below' if 2 * gain > 3.84 else 'above'} 0.05.",
        ],
    )


@chapter.teaches("Analysis of deviance")
def degrees_of_freedom_of_a_term(rng: Generator) -> Problem:
    s, sites, seasons = pick(rng, BINARY), whole(rng, 3, 7), whole(rng, 3, 4)
    df = (sites - 1) * (seasons - 1)
    return Calculation(
        [
            f"A made-up study of {whole(rng, 400, 990)} {s.cases} covers {sites} sites in each of "
            f"{seasons} seasons. A likelihood-ratio test compares the logistic regressions `y ~ "
            "site + season` and `y ~ site * season`.",
            "How many degrees of freedom does the test have?",
        ],
        df,
        [
            (1, "That counts terms. The test counts coefficients, and this term has several."),
            (
                sites * seasons,
                "That is the number of all the larger model's coefficients. Count only those "
                "that it adds.",
            ),
            (sites * seasons - 1, "That would test the larger model against the intercept alone."),
        ],
        [
            f"The smaller model has 1 + {sites - 1} + {seasons - 1} = {sites + seasons - 1} "
            "coefficients, since reference levels need none.",
            f"The larger has one for each of the {sites} × {seasons} = {sites * seasons} cells.",
            "The degrees of freedom are the difference: the number of coefficients that the test "
            "sets to zero at once.",
        ],
    )
