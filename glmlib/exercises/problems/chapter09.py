"""Practice problems for chapter 9."""

from math import sqrt

from numpy.random import Generator
from scipy.special import stdtr

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Claim, Problem, wrong_sentence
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


@chapter.teaches("The t-test as an intercept-only model")
def t_from_an_intercept(rng: Generator) -> Problem:
    s, n, se = pick(rng, MEASURED), whole(rng, 15, 60), decimal(rng, 1.3, 3.5, 3)
    usual = 5 * whole(rng, 8, 14)
    mean = round(usual + signed(rng, 2, 8, 3), 3)
    t = (mean - usual) / se
    return Calculation(
        [
            f"For a made-up sample of {n} {s.cases}, the table of `{s.y} ~ 1` begins:",
            Table.of(
                ["estimate", "se", "statistic", "p"], {"Intercept": [mean, se, mean / se, 0]}, 3
            ),
            f"What is t for the null hypothesis that the true mean is {usual} {s.unit}?",
        ],
        t,
        [
            (mean / se, "That is the table's own t. It tests every coefficient against zero."),
            (
                t * sqrt(n),
                "You divided `se` by √n. It is the standard error of the mean already, and not "
                "the SD of the cases.",
            ),
            (mean - usual, "That is the difference in the outcome's units. Count it in SEs."),
        ],
        [
            "With no predictor, the intercept is the mean, and `se` is the mean's standard error.",
            f"The table's test is against 0, which nobody asked about. Ours is ({mean} − {usual}) "
            f"/ {se}.",
            f"The table of `I({s.y} - {usual}) ~ 1` would show this t.",
        ],
    )


@chapter.teaches("The paired t-test")
def wrong_about_a_paired_test(rng: Generator) -> Problem:
    s, n, sd = pick(rng, MEASURED), whole(rng, 15, 40), decimal(rng, 5, 12)
    mean = round(sd / sqrt(n) * rng.uniform(1.7, 2.7), 1)
    t = mean / sd * sqrt(n)
    p = round(2 * stdtr(n - 1, -t), 3)
    return wrong_sentence(
        rng,
        [
            f"A made-up study measures `{s.y}` twice for each of {n} {s.cases}. The changes have a "
            f"mean of {mean} and an SD of {sd}. The paired t-test gives t = {t:.2f} and a "
            f"two-sided p = {p:.3f}."
        ],
        [
            Claim(
                "The paired t-test",
                "This is the same as the test of the intercept in `change ~ 1`.",
                "This is the same as the test of the slope in `after ~ before`.",
                "The paired test asks whether the mean change is 0. The slope of one measurement "
                "on the other asks whether the two go together.",
            ),
            Claim(
                "The paired t-test",
                f"The t distribution of this test has {n - 1} degrees of freedom.",
                f"The t distribution of this test has {2 * n - 2} degrees of freedom.",
                "Each pair gives one change, and their mean uses up one degree of freedom. There "
                "are no two separate groups.",
            ),
            Claim(
                "Effect size: Cohen's d",
                f"The mean change is {mean / sd:.2f} standard deviations of the changes.",
                f"The mean change is {t:.2f} standard deviations of the changes.",
                "Cohen's d counts in standard deviations. t counts in standard errors, and is √n "
                "times as large.",
            ),
            Claim(
                "The one-sample t-test",
                f"A one-sided test for a rise, planned beforehand, would give p = {p / 2:.2g}.",
                f"A one-sided test for a rise, planned beforehand, would give p = {2 * p:.2g}.",
                "A one-sided test counts one tail. For a result in the planned direction, that "
                "halves p.",
            ),
            Claim(
                "Effect size: Cohen's d",
                "With the same mean and SD from four times the cases, t would double.",
                "With the same mean and SD from four times the cases, d would double.",
                "t = d√n grows with the study. The effect size d does not.",
            ),
            Claim(
                "The paired t-test",
                "The test assumes that the changes of different cases are independent.",
                "The test assumes that the two measurements of a case are independent.",
                "A case's two measurements may well go together, which is why we subtract them. "
                "The changes must be independent.",
            ),
            Claim(
                "The Bayes factor for a t-test",
                "A Bayes factor could weigh a real change against none at all.",
                "The posterior's P(mean > 0) weighs a real change against none at all.",
                "A smooth prior gives exactly 0 no probability, so P(mean > 0) weighs up against "
                "down. “No change” needs a model of its own.",
            ),
        ],
    )
