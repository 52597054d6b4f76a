"""Practice problems for chapter 17."""

from math import sqrt

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Claim, Problem, wrong_sentence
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


@chapter.teaches("Predicting a new person")
def range_of_slopes(rng: Generator) -> Problem:
    (group, _, _), n = pick(rng, GROUPED), whole(rng, 20, 40)
    slope, tau_0, tau_1 = decimal(rng, 3, 9, 2), decimal(rng, 8, 20, 2), decimal(rng, 1.5, 4, 2)
    se = round(1.1 * tau_1 / sqrt(n), 2)
    end, sign = pick(rng, [("lower", -1), ("upper", 1)])
    random = {
        "sd(Intercept)": [tau_0],
        "sd(year)": [tau_1],
        "corr(Intercept, year)": [rng.uniform(-0.4, 0.4)],
    }
    return Calculation(
        [
            f"A made-up study follows {n} {group}s over several years, with `y ~ year + (year | "
            f"{group})`. The slope's row of `fit.table` begins:",
            Table.of(["estimate", "se"], {"year": [slope, se]}, 2),
            "`fit.random` gives:",
            Table.of(["estimate"], random, 2),
            f"By these estimates, about 95% of all {group}s have a slope within a certain range. "
            f"What is its {end} end?",
        ],
        slope + sign * 2 * tau_1,
        [
            (
                slope + sign * 2 * se,
                "That is an end of the confidence interval for the average slope. Single slopes "
                "differ far more.",
            ),
            (slope + sign * 2 * tau_0, "You used the SD of the intercepts. We want the slopes'."),
            (slope + sign * tau_1, "You went one SD from the average. For 95%, go about two."),
        ],
        [
            f"The fixed effect, {slope}, is the average slope. Its `se` says how well we know "
            "that average.",
            f"The random slopes are normal around it, with an SD of {tau_1}. About 95% lie within "
            f"{slope} ± 2 × {tau_1}.",
            f"More {group}s would shrink the `se`, but not this range.",
        ],
        within=0.05 * tau_1,  # 1.96 SDs will do as well as 2
    )


@chapter.teaches("Partial pooling and random intercepts")
def wrong_about_a_mixed_model(rng: Generator) -> Problem:
    (group, rows, outcome), n = pick(rng, GROUPED), whole(rng, 12, 30)
    total, tau = n * whole(rng, 6, 12) + whole(rng, 1, 5), decimal(rng, 3, 9)
    pooling = "Partial pooling and random intercepts"
    return wrong_sentence(
        rng,
        [
            f"A made-up study records the {outcome} for {total} {rows} from {n} {group}s. It fits "
            f"`y ~ x + (1 | {group})` by REML, and `sd(Intercept)` is {tau}."
        ],
        [
            Claim(
                "What goes wrong: pseudoreplication",
                f"To compare two sorts of {group}, we have {n} independent units.",
                f"To compare two sorts of {group}, we have {total} independent units.",
                f"The {rows} of one {group} are not independent. To count each of them as fresh "
                "evidence is pseudoreplication.",
            ),
            Claim(
                pooling,
                f"The intercepts of different {group}s have an SD of about {tau}.",
                f"The average intercept has a standard error of about {tau}.",
                "`sd(Intercept)` is τ, which says how much the groups differ. Their average is "
                "known far more precisely.",
            ),
            Claim(
                pooling,
                f"The fewer {rows} one {group} has, the more its estimate is shrunk.",
                f"The more {rows} one {group} has, the more its estimate is shrunk.",
                "The mean of a few rows is noisy, so it is pulled further towards the average.",
            ),
            Claim(
                "Random slopes",
                f"In this model, every {group} has the same slope of `x`.",
                f"In this model, every {group} has its own slope of `x`.",
                f"The 1 in the bracket is the intercept. Random slopes take `(x | {group})`.",
            ),
            Claim(
                "In statsmodels",
                "For AICs with and without `x`, we must refit by maximum likelihood.",
                "For AICs with and without `x`, we can stay with REML for the two fits.",
                "REML likelihoods of models with different fixed effects cannot be compared.",
            ),
            Claim(
                "Predicting a new person",
                f"With many more {group}s, the average's interval would become narrow.",
                f"With many more {group}s, the interval for a new one would become narrow.",
                "More groups pin down the average. They do little for a new group, because groups "
                "really differ.",
            ),
        ],
    )
