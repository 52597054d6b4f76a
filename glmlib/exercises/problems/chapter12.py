"""Practice problems for chapter 12."""

from math import sqrt

from numpy.random import Generator

from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, one_of
from glmlib.exercises.problems.settings import MEASURED

chapter = Chapter("12-robust-regression")


@chapter.teaches("The Student-t likelihood")
def scale_to_sd(rng: Generator) -> Problem:
    s, sigma, nu = pick(rng, MEASURED), decimal(rng, 2, 9), decimal(rng, 2.4, 6)
    ratio = nu / (nu - 2)
    return Calculation(
        [
            f"{s.study} A Student-t likelihood gives σ = {sigma} and ν = {nu}.",
            "What is the standard deviation of the noise?",
        ],
        sigma * sqrt(ratio),
        [
            (
                sigma,
                "That is the scale, the width of the central bulk. Heavy tails make the standard "
                "deviation larger.",
            ),
            (
                sigma * ratio,
                "ν / (ν − 2) multiplies the variance. A standard deviation takes its root.",
            ),
            (sigma / sqrt(ratio), "The ratio is upside down. Heavy tails add to the spread."),
        ],
        [
            f"For ν above 2, the tails multiply the variance by ν / (ν − 2) = {nu} / {nu - 2:.1f} "
            f"= {ratio:.3f}.",
            f"So the standard deviation is {sigma} × √{ratio:.3f}.",
            "This is why a robust model's σ cannot be set beside a normal model's.",
        ],
    )


@chapter.teaches("The region of practical equivalence")
def rope_decision(rng: Generator) -> Problem:
    s, bound = pick(rng, MEASURED), whole(rng, 2, 6)
    conclusions = {
        "The effect is large enough to matter": (
            "That needs the whole HDI outside the ROPE. It is not enough that it excludes zero."
        ),
        "The effect is practically zero": (
            "That needs the whole HDI inside the ROPE. It is not enough that it includes zero."
        ),
        "The data do not decide the question": (
            "That is the verdict when the HDI crosses a limit of the ROPE. This one does not."
        ),
    }
    case = whole(rng, 0, 2)
    near, far = [((1.1, 1.6), (2, 3)), ((-0.6, 0.3), (0.5, 0.9)), ((-0.5, 0.7), (1.2, 2.5))][case]
    side = pick(rng, [-bound, bound])
    low, high = sorted(round(side * rng.uniform(*span), 1) + 0.0 for span in (near, far))
    place = ["wholly outside", "wholly inside", "partly inside"][case]
    return one_of(
        rng,
        [
            f"Two made-up groups of {s.cases} are compared on `{s.y}`. It was agreed beforehand "
            f"that a difference of under {bound} {s.unit} does not matter. The 95% HDI of the "
            f"difference runs from {low} to {high}.",
            "What follows?",
        ],
        list(conclusions)[case],
        conclusions,
        [
            f"The region of practical equivalence, or ROPE, runs from −{bound} to {bound}.",
            f"The HDI, {low} to {high}, lies {place} it.",
            "Outside means that the effect matters, inside that it is as good as zero, and "
            "partly inside that both are still credible. Whether the HDI holds zero is another "
            "question.",
        ],
    )
