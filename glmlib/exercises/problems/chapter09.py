"""Practice problems for chapter 9."""

from math import sqrt

from numpy.random import Generator

from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem
from glmlib.exercises.problems.settings import MEASURED

chapter = Chapter("09-t-test")


@chapter.teaches("The one-sample t-test")
def one_sample_t(rng: Generator) -> Problem:
    s, n, sd, usual = (
        pick(rng, MEASURED),
        whole(rng, 12, 60),
        decimal(rng, 5, 14),
        5 * whole(rng, 8, 14),
    )
    mean = round(usual + signed(rng, 1, 6), 1)
    se = sd / sqrt(n)
    return Calculation(
        [
            f"In a made-up sample of {n} {s.cases}, `{s.y}` has a mean of {mean} {s.unit} and a "
            f"standard deviation of {sd}.",
            f"What is t for the null hypothesis that the true mean is {usual}?",
        ],
        (mean - usual) / se,
        [
            (
                mean / se,
                "That tests the mean against 0, as a regression table would. Subtract the null "
                "value first.",
            ),
            (
                (mean - usual) / sd,
                "You divided by the spread of the cases, which gives Cohen's d. A mean varies "
                "less than a case.",
            ),
            (
                (mean - usual) / sd * n,
                "The standard error divides by the square root of n, and not by n.",
            ),
        ],
        [
            f"The mean's standard error is {sd} / √{n} = {se:.3f}.",
            f"The mean lies {mean} − {usual} = {mean - usual:.1f} from the null value.",
            f"In standard errors, that is {mean - usual:.1f} / {se:.3f}. The intercept of "
            f"`I({s.y} - {usual}) ~ 1` has the same t.",
        ],
    )


@chapter.teaches("Effect size: Cohen's d")
def d_from_t(rng: Generator) -> Problem:
    s, n, t = pick(rng, MEASURED), whole(rng, 15, 300), decimal(rng, 2.1, 5, 2)
    return Calculation(
        [
            f"A made-up paper tests the mean `{s.y}` of {n} {s.cases} against a standard value. "
            f"It reports t = {t}, and no effect size.",
            "What is Cohen's d?",
        ],
        t / sqrt(n),
        [
            (
                t * sqrt(n),
                "You multiplied by √n. It is t that grows with the size of the study, and d that "
                "does not.",
            ),
            (t / n, "You divided by n. A standard error shrinks with its square root."),
        ],
        [
            "t measures the difference in standard errors, and d measures it in standard "
            "deviations.",
            f"A standard deviation is √n standard errors, so d = {t} / √{n} = {t / sqrt(n):.3f}.",
            "The same t in a larger study would stand for a smaller effect.",
        ],
    )


@chapter.teaches("What goes wrong: a precision read as a standard deviation")
def precision_to_sd(rng: Generator) -> Problem:
    s, centre, precision = pick(rng, MEASURED), 5 * whole(rng, 8, 14), decimal(rng, 0.002, 0.06, 3)
    return Calculation(
        [
            f"A made-up JAGS script gives the mean `{s.y}` of some {s.cases} the prior "
            f"`dnorm({centre}, {precision})`, whose second number is a precision.",
            "Which `sigma` gives the same prior in PyMC?",
        ],
        1 / sqrt(precision),
        [
            (
                precision,
                "That copies the precision as a standard deviation, and makes a wide prior very "
                "narrow.",
            ),
            (1 / precision, "That is the variance. PyMC's `sigma` is a standard deviation."),
            (
                sqrt(precision),
                "You read the number as a variance. A precision is one over the variance.",
            ),
        ],
        [
            f"A precision is one over a variance, so the variance is 1 / {precision} = "
            f"{1 / precision:.1f}.",
            f"The standard deviation is its root, {1 / sqrt(precision):.2f} {s.unit}.",
        ],
    )
