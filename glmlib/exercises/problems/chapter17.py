"""Practice problems for chapter 17."""

from numpy.random import Generator

from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem
from glmlib.exercises.problems.settings import GROUPED

chapter = Chapter("17-mixed-effects")


@chapter.teaches("Partial pooling and random intercepts")
def intraclass_correlation(rng: Generator) -> Problem:
    (group, rows, outcome), tau, sigma = pick(rng, GROUPED), decimal(rng, 2, 9), decimal(rng, 3, 9)
    total = tau**2 + sigma**2
    return Calculation(
        [
            f"A made-up study records the {outcome} for several {rows} per {group}. The random "
            f"intercepts have the standard deviation τ = {tau}, and the noise has σ = {sigma}.",
            "What is the intraclass correlation?",
        ],
        tau**2 / total,
        [
            (
                tau / (tau + sigma),
                "You divided the standard deviations. It is variances that add up to a whole.",
            ),
            (
                sigma**2 / total,
                "That is the proportion of the variance within the groups. We want that between "
                "them.",
            ),
            (tau**2 / sigma**2, "Divide by all the variance, and not by the noise alone."),
        ],
        [
            f"The variance between {group}s is {tau}² = {tau**2:.2f}, and that within them is "
            f"{sigma}² = {sigma**2:.2f}.",
            f"The proportion between is {tau**2:.2f} / {total:.2f}.",
            f"It is also the correlation between two residuals from one {group}, which ordinary "
            "regression takes to be 0.",
        ],
    )


@chapter.teaches("Partial pooling and random intercepts")
def shrinkage(rng: Generator) -> Problem:
    (group, rows, outcome), tau, sigma = pick(rng, GROUPED), whole(rng, 2, 5), whole(rng, 5, 10)
    n, above = whole(rng, 2, 8), decimal(rng, 3, 12)
    noise = sigma**2 / n
    weight = tau**2 / (tau**2 + noise)
    return Calculation(
        [
            f"A made-up mixed model of the {outcome} has an intercept for each {group}, with τ = "
            f"{tau} and σ = {sigma}. The {n} {rows} of one {group} lie, on average, {above} above "
            "the population line.",
            f"What is the model's estimate of that {group}'s deviation?",
        ],
        weight * above,
        [
            (
                above,
                "That is the estimate without pooling. Part of it is noise, so the model "
                "keeps only a fraction.",
            ),
            (
                above * tau**2 / (tau**2 + sigma**2),
                "That is the weight of a single row. An average of several has less noise.",
            ),
            (
                (1 - weight) * above,
                "That is the part that is put down to noise. The estimate is the part that is "
                "kept.",
            ),
        ],
        [
            f"Real differences have the variance τ² = {tau**2}. The noise in an average of {n} "
            f"has σ² / n = {noise:.2f}.",
            f"So the proportion that is real is {tau**2} / ({tau**2} + {noise:.2f}) = "
            f"{weight:.3f}.",
            f"The estimate keeps that much: {weight:.3f} × {above}. With more rows it would keep "
            "more.",
        ],
    )
