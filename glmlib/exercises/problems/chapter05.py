"""Practice problems for chapter 5."""

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Printout, Table
from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Claim, Problem, wrong_sentence
from glmlib.exercises.problems.settings import MEASURED

chapter = Chapter("05-formulas-and-priors")


@chapter.teaches("Formulas and the design matrix")
def design_row(rng: Generator) -> Problem:
    s, x = pick(rng, MEASURED), whole(rng, 3, 9)
    b0, b1, b2 = whole(rng, 5, 20), decimal(rng, 3, 7), decimal(rng, -0.35, -0.1, 2)
    square = f"I({s.x}**2)"
    return Calculation(
        [
            f"{s.study} The formula `{s.y} ~ {s.x} + {square}` gives:",
            Table(["", "estimate"], [["Intercept", b0], [s.x, b1], [square, b2]]),
            f"What is the linear predictor of a case with `{s.x}` = {x}?",
        ],
        b0 + b1 * x + b2 * x**2,
        [
            (
                b1 * x + b2 * x**2,
                "You left out the column of ones, whose coefficient is the intercept.",
            ),
            (
                b0 + (b1 + b2) * x,
                "You multiplied the last coefficient by the predictor. Its column holds the "
                "predictor's square.",
            ),
            (
                b0 + b1 * x + (b2 * x) ** 2,
                "You squared the coefficient too. Only the column is squared.",
            ),
        ],
        [
            f"Each term adds a column to the design matrix, so this case's row is 1, {x}, {x**2}.",
            f"Multiply each entry by its coefficient, and add up: {b0} × 1 + {b1} × {x} + {b2} × "
            f"{x**2}.",
        ],
    )


@chapter.teaches("The code behind the formula")
def centred_intercept(rng: Generator) -> Problem:
    s = pick(rng, MEASURED)
    mean, height, slope = decimal(rng, 4, 9), whole(rng, 45, 80), decimal(rng, 1.5, 4.5)
    return Calculation(
        [
            f"{s.study} The code centres the predictor at its mean, {mean}. In one draw, the "
            f"centred intercept is {height} and the slope is {slope}.",
            f"What is that draw's ordinary intercept, at `{s.x}` = 0?",
        ],
        height - slope * mean,
        [
            (
                height + slope * mean,
                "You went the wrong way along the line. Zero lies below the mean.",
            ),
            (
                height,
                "That is the line's height at the predictor's mean. Centring keeps the slope, "
                "but changes the intercept.",
            ),
            (height - mean, "The distance to zero has to be multiplied by the slope."),
        ],
        [
            f"With centring, the line is {height} + {slope} × (`{s.x}` − {mean}).",
            f"Put in 0: {height} − {slope} × {mean} = {height - slope * mean:.2f}.",
            "The two intercepts are far apart, so a prior that suits one can be badly wrong for "
            "the other.",
        ],
    )


@chapter.teaches("Prior predictive checks")
def reach_of_a_prior(rng: Generator) -> Problem:
    s, apart = pick(rng, MEASURED), whole(rng, 3, 8)
    centre, scale, noise = 5 * whole(rng, 8, 14), decimal(rng, 0.6, 3.5), whole(rng, 4, 9)
    return Calculation(
        [
            f"{s.study} The model's blueprint ends:",
            Printout(
                [
                    "Priors, used by posterior() alone",
                    f"  centred_Intercept ~ Normal(mu={centre}, sigma=10)",
                    f"  {s.x} ~ Normal(mu=0, sigma={scale:g})",
                    f"  sigma ~ HalfStudentT(nu=3, sigma={noise})",
                ]
            ),
            f"Two cases are {apart} {s.step}s apart in `{s.x}`. By these priors, the difference in "
            f"their expected `{s.y}` lies between −d and d with a probability of about 95%. What "
            "is d?",
        ],
        2 * scale * apart,
        [
            (scale * apart, "You went one SD from the centre. For 95%, a normal takes about two."),
            (2 * scale, f"That is the limit for the slope, which is for a single {s.step}."),
            (
                2 * noise * apart,
                "You read the row of `sigma`, which is the noise. The slope's prior stands under "
                "the predictor's name.",
            ),
        ],
        [
            "The intercept is the same for both cases, so only the slope's prior counts. It has "
            f"an SD of {scale:g}.",
            f"About 95% of it lies within two SDs of 0, or ±{2 * scale:g} {s.unit} per {s.step}.",
            f"Over {apart} {s.step}s, that makes {apart} × {2 * scale:g}. If you know that to be "
            "absurd, or too strict, change the prior.",
        ],
        within=0.05 * scale * apart,  # 1.96 SDs will do as well as 2
    )


@chapter.teaches("Prior sensitivity and shrinkage")
def wrong_about_priors(rng: Generator) -> Problem:
    s, n = pick(rng, MEASURED), whole(rng, 12, 40)
    centre, slope = 5 * whole(rng, 8, 14), decimal(rng, 2.1, 3.9)
    return wrong_sentence(
        rng,
        [
            f"{s.study} For its {n} cases, `{s.y} ~ {s.x}` has a least-squares slope of {slope}. "
            f"You give `centred_Intercept` the prior Normal({centre}, 10), and the slope "
            "Normal(0, 1)."
        ],
        [
            Claim(
                "What goes wrong: a prior in the wrong place",
                f"You expect a mean of about {centre} {s.unit} where `{s.x}` is average.",
                f"You expect a mean of about {centre} {s.unit} where `{s.x}` is zero.",
                "The centred intercept is the line's height at the predictor's mean. The height "
                "at zero is `Intercept`.",
            ),
            Claim(
                "Prior sensitivity and shrinkage",
                f"The slope's posterior mean will lie below the least-squares {slope}.",
                f"The slope's posterior mean will be the same as the least-squares {slope}.",
                "A prior that is centred on 0 takes sides: it shrinks the estimate towards 0.",
            ),
            Claim(
                "Prior sensitivity and shrinkage",
                "With fewer cases, the priors would tend to have more say.",
                "With more cases, the priors would tend to have more say.",
                "Of prior and data, the more precise gets more weight. Few cases are seldom "
                "precise.",
            ),
            Claim(
                "Formulas and the design matrix",
                f"The design matrix of this formula has {n} rows and two columns.",
                f"The design matrix of this formula has {n} rows and one column.",
                "Beside the predictor there is a column of ones, for the intercept.",
            ),
            Claim(
                "What goes wrong: a prior in the wrong place",
                "If a prior is misplaced, R-hat and the ESS can still look fine.",
                "If a prior is misplaced, R-hat or the ESS will give a warning.",
                "Those two check the sampler, which does not know what you meant. Compare the "
                "posterior with the least-squares line.",
            ),
            Claim(
                "Prior predictive checks",
                "Data simulated from the priors should suit what you knew before.",
                "Data simulated from the priors should match the study's own data.",
                "A prior stands for what was known before. Tuned to the study's data, it would "
                "use them twice.",
            ),
            Claim(
                "Prior predictive checks",
                f"Normal(0, 1000) for the slope would expect absurd values of `{s.y}`.",
                f"Normal(0, 1000) for the slope would claim nothing about `{s.y}`.",
                "A vague prior is far from neutral. Under it, slopes in the hundreds are ordinary.",
            ),
        ],
    )
