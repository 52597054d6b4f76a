"""Practice problems for chapter 6."""

from math import sqrt

from numpy.random import Generator
from scipy.special import stdtrit

from glmlib.exercises.problems.blocks import Block, Printout, Table
from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import (
    Calculation,
    Claim,
    Problem,
    right_sentence,
    wrong_sentence,
)
from glmlib.exercises.problems.settings import MEASURED

chapter = Chapter("06-inference")


def coefficients(rng: Generator, name: str, slope: float, se: float) -> Table:
    """The first columns of a regression's summary."""
    intercept = ["Intercept", f"{rng.uniform(10, 30):.2f}", f"{rng.uniform(3, 8):.2f}"]
    return Table(["", "coef", "std err"], [intercept, [name, f"{slope:.2f}", f"{se:.2f}"]])


@chapter.teaches("The t statistic and the p-value")
def t_from_a_table(rng: Generator) -> Problem:
    s, slope, se = pick(rng, MEASURED), decimal(rng, 0.5, 4, 2), decimal(rng, 0.4, 1.6, 2)
    return Calculation(
        [
            s.study,
            coefficients(rng, s.x, slope, se),
            "What is t for the null hypothesis that the slope is zero?",
        ],
        slope / se,
        [
            (
                se / slope,
                "The ratio is upside down. t counts how many standard errors fit into the "
                "estimate.",
            ),
            (
                slope / se**2,
                "You divided by the variance. The table's standard error needs no squaring.",
            ),
        ],
        [
            f"The row of `{s.x}` holds the slope, {slope}, and its standard error, {se}.",
            f"t is the distance from zero in standard errors: {slope} / {se} = {slope / se:.2f}.",
            "In a world with no slope and a fair number of cases, about 95% of studies have a t "
            "between −2 and 2.",
        ],
    )


@chapter.teaches("Confidence intervals")
def confidence_limit(rng: Generator) -> Problem:
    s, slope, se = pick(rng, MEASURED), decimal(rng, 0.5, 4, 2), decimal(rng, 0.6, 1.6, 2)
    n = whole(rng, 7, 16)
    critical = round(stdtrit(n - 2, 0.975), 2)
    end, sign = pick(rng, [("lower", -1), ("upper", 1)])
    return Calculation(
        [
            f"{s.study} It has {n} cases. With {n - 2} degrees of freedom, 95% of the t "
            f"distribution lies within ±{critical}.",
            coefficients(rng, s.x, slope, se),
            f"What is the {end} end of the slope's 95% confidence interval?",
        ],
        slope + sign * critical * se,
        [
            (
                slope + sign * 1.96 * se,
                "You used the normal's 1.96. With so few cases σ is uncertain too, and t allows "
                "for that.",
            ),
            (
                slope + sign * se,
                "You went one standard error from the estimate. A 95% interval reaches further.",
            ),
            (slope - sign * critical * se, "That is the other end."),
        ],
        [
            f"The margin is the critical t times the standard error: {critical} × {se} = "
            f"{critical * se:.3f}.",
            f"The interval is {slope} ± {critical * se:.3f}, or {slope - critical * se:.3f} to "
            f"{slope + critical * se:.3f}.",
            "Intervals that are made in this way capture the true slope in 95% of studies.",
        ],
        within=0.02,
    )


@chapter.teaches("What a p-value is not")
def p_value_sentence(rng: Generator) -> Problem:
    s, percent = pick(rng, MEASURED), decimal(rng, 0.4, 9.9)
    return right_sentence(
        rng,
        [
            f"{s.study} The test of the slope gives p = {percent / 100:.3f}.",
            "Which sentence is right?",
        ],
        [
            f"With no true slope, {percent}% of studies get a t this extreme.",
            f"If the true slope were zero, {percent}% of such studies would give a t at least "
            "this far from zero.",
            "Suppose that the true slope is zero. A t at least as far from zero as this one then "
            f"has a probability of {percent}%.",
        ],
        [
            (
                f"There is a {percent}% chance that the slope is zero.",
                "That is a probability of the null hypothesis. The p-value is computed by "
                "assuming it.",
            ),
            (
                "Given these data, the probability that the true slope differs from zero is "
                f"{100 - percent:.1f}%.",
                "That is a posterior probability, which needs a prior. One minus p is no such "
                "thing.",
            ),
            (
                "If the study were repeated with as many cases, it would give a significant "
                f"slope {100 - percent:.1f}% of the time.",
                "That is the power, which depends on the true slope. The p-value assumes that "
                "there is none.",
            ),
            (
                f"The predictor accounts for {percent}% of the variation in `{s.y}`.",
                "That would be R². A p-value does not measure the size of an effect.",
            ),
            (
                f"The probability that chance alone produced this slope is {percent}%.",
                "“Chance alone” is the null hypothesis, and the p-value is not its probability.",
            ),
        ],
        [
            "A p-value starts from a world in which the null hypothesis is true.",
            "It is the proportion of studies in that world whose t is at least as far from zero "
            "as ours.",
            "So it is a probability of data given a hypothesis, and a right sentence has to "
            "state that condition.",
        ],
    )


@chapter.teaches("Deviance and dispersion in a GLM summary")
def from_the_deviances(rng: Generator) -> Problem:
    s, df, left = pick(rng, MEASURED), whole(rng, 10, 28), decimal(rng, 300, 900, 2)
    null = round(left / rng.uniform(0.2, 0.8), 2)
    dispersion = left / df
    shown: list[Block] = [
        f"{s.study} R's summary of its Gaussian `glm` has these lines.",
        Printout(
            [
                f"(Dispersion parameter for gaussian family taken to be {dispersion:.4f})",
                "",
                f"    Null deviance: {null:7.2f}  on {df + 1}  degrees of freedom",
                f"Residual deviance: {left:7.2f}  on {df}  degrees of freedom",
            ]
        ),
    ]
    if rng.random() < 0.5:
        return Calculation(
            [*shown, "What is R², as a proportion?"],
            1 - left / null,
            [
                (
                    left / null,
                    "That is the proportion that is left. R² is the one that is removed.",
                ),
                (
                    null / left - 1,
                    "You divided the drop by the residual deviance. The error that we began with "
                    "is the null deviance.",
                ),
            ],
            [
                "For a Gaussian model, a deviance is a sum of squared residuals. The null deviance "
                "is that of the mean alone, and the residual deviance that of the line.",
                f"R² is the proportion that the line removes: 1 − {left:.2f} / {null:.2f}.",
            ],
        )
    return Calculation(
        [*shown, "What is the residual standard error, s?"],
        sqrt(dispersion),
        [
            (dispersion, "That is the dispersion, which is the noise as a variance."),
            (sqrt(left), "The residual deviance is the SSE, which adds up over all the cases."),
            (
                sqrt(null / (df + 1)),
                "You used the null deviance. That gives the spread around the mean, and not "
                "around the line.",
            ),
        ],
        [
            "For a Gaussian model, the dispersion is s². It is the residual deviance over its "
            f"degrees of freedom, {left:.2f} / {df}.",
            f"So s = √{dispersion:.2f}, in {s.unit}.",
        ],
    )


@chapter.teaches("Confidence intervals")
def wrong_about_a_summary(rng: Generator) -> Problem:
    s, n, se = pick(rng, MEASURED), whole(rng, 14, 30), decimal(rng, 0.4, 1.2, 2)
    slope = round(se * pick(rng, [rng.uniform(0.8, 1.7), rng.uniform(2.6, 5)]), 2)
    margin = stdtrit(n - 2, 0.975) * se
    low, high, inside = slope - margin, slope + margin, slope + 0.6 * margin
    side, other_side = ("below", "above") if low > 0 else ("above", "below")
    return wrong_sentence(
        rng,
        [
            f"{s.study} Here is the slope's row of the summary, from {n} cases.",
            Table.of(["coef", "std err", "[0.025", "0.975]"], {s.x: [slope, se, low, high]}, 2),
        ],
        [
            Claim(
                "Confidence intervals",
                f"The two-sided test of a slope of zero gives a p-value {side} 0.05.",
                f"The two-sided test of a slope of zero gives a p-value {other_side} 0.05.",
                "The p-value is below 0.05 exactly when zero lies outside the 95% interval.",
            ),
            Claim(
                "Standard errors",
                f"The slopes of repeated studies would have an SD of about {se:.2f}.",
                f"The residuals of this study's cases have an SD of about {se:.2f}.",
                "A standard error says how far the estimate strays. How far the cases lie from "
                "the line is s, which this row does not show.",
            ),
            Claim(
                "Confidence intervals",
                "Of the intervals that repeated studies would give, 95% hold the true slope.",
                "Of the slopes that repeated studies would give, 95% lie in this interval.",
                "The 95% belongs to the method. Other studies scatter around the true slope, and "
                "this interval is centred on our estimate.",
            ),
            Claim(
                "Confidence intervals",
                f"A slope of {inside:.1f} is compatible with these data, at the 5% level.",
                f"A slope of {inside:.1f} is rejected by these data, at the 5% level.",
                "The interval holds all the slopes that a test would not reject.",
            ),
            Claim(
                "Standard errors",
                "Many more cases would bring the slope's standard error close to 0.",
                "Many more cases would bring the residual standard error close to 0.",
                "More cases pin down the line. They do not lie any closer to it.",
            ),
            Claim(
                "What goes wrong: z in place of t",
                "With z in place of t, the interval would come out too narrow.",
                "With z in place of t, the interval would come out too wide.",
                "z treats σ as known. The t distribution allows for its being estimated, and "
                "has heavier tails.",
            ),
        ],
    )
