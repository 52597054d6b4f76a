"""Practice problems for chapter 12."""

from math import sqrt

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Block, Table
from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Claim, Problem, one_of, wrong_sentence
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
                "That is the scale, which is for the central bulk. Heavy tails make the standard "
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


@chapter.teaches("The power of a robust model")
def error_rate_from_a_simulation(rng: Generator) -> Problem:
    s, n, power = pick(rng, MEASURED), 5 * whole(rng, 5, 12), decimal(rng, 0.3, 0.45, 3)
    rows = {
        "gaussian": [power, decimal(rng, 0.038, 0.058, 3)],
        "student_t": [round(power + rng.uniform(0.2, 0.3), 3), decimal(rng, 0.045, 0.068, 3)],
    }
    family = pick(rng, list(rows))
    power, misses = rows[family]
    shown: list[Block] = [
        f"A simulation makes 1000 made-up studies of two groups of {n} {s.cases}, with a real "
        "difference and some outliers. `misses` is the proportion of 95% intervals that leave out "
        "the true difference.",
        Table.of(["power", "misses"], rows, 3),
    ]
    detects = (power, "That is the power: how often the model detects a difference that is there.")
    steps = [
        f"A Type II error is to overlook a real difference. It happens whenever the test does not "
        f"detect it: 1 − {power} = {1 - power:.3f}.",
        "A Type I error is a false alarm. With no difference, that is an interval that leaves out "
        f"the true 0, so its rate is that of the misses: {misses}.",
    ]
    if rng.random() < 0.5:
        mixed_up = "That is how often the interval is wrong, which is the rate of Type I errors."
        return Calculation(
            [*shown, f"In what proportion of these studies does `{family}` make a Type II error?"],
            1 - power,
            [detects, (misses, mixed_up)],
            steps,
        )
    mixed_up = "That is how often a real difference is overlooked, which is a Type II error."
    return Calculation(
        [*shown, f"With no real difference, how often would `{family}` make a Type I error?"],
        misses,
        [detects, (1 - power, mixed_up)],
        steps[::-1],
        within=0.001,
    )


@chapter.teaches("The Student-t likelihood")
def wrong_about_a_robust_fit(rng: Generator) -> Problem:
    s, n = pick(rng, MEASURED), whole(rng, 60, 200)
    sigma, nu = decimal(rng, 3, 9), decimal(rng, 2.5, 4.5)
    return wrong_sentence(
        rng,
        [
            f"{s.study} For its {n} cases, a Student-t likelihood gives σ = {sigma} and ν = {nu}. "
            f"Its AIC is {decimal(rng, 12, 35)} below the normal model's."
        ],
        [
            Claim(
                "The Student-t likelihood",
                f"The standard deviation of the noise is more than {sigma} {s.unit}.",
                f"The standard deviation of the noise is about {sigma} {s.unit}.",
                "Here σ is a scale, which describes the central bulk. The heavy tails make the "
                "standard deviation larger.",
            ),
            Claim(
                "The Student-t likelihood",
                f"A ν of {nu + 20:.0f} would have meant that the noise has lighter tails.",
                f"A ν of {nu + 20:.0f} would have meant that the noise has heavier tails.",
                "A small ν means heavy tails. As ν grows, the curve turns into the normal.",
            ),
            Claim(
                "The Student-t likelihood",
                "The value of ν was estimated from the shape of the noise.",
                "The value of ν was worked out from the number of cases.",
                "In a t-test, the sample size fixes ν. In a likelihood, ν is a parameter like any "
                "other.",
            ),
            Claim(
                "The Student-t likelihood",
                "Cases far from the line stay in the fit, with little weight.",
                "Cases beyond a certain distance are left out of the fit.",
                "No row is deleted, and there is no cut-off. A row's weight falls smoothly with "
                "its distance.",
            ),
            Claim(
                "What goes wrong: an outlier with leverage",
                f"One wild value of `{s.x}` could still carry this line away.",
                f"One wild value of `{s.x}` could do no harm to this line.",
                "The heavy tails are for the outcome. A case far out along the predictor has "
                "leverage: a small tilt reaches it, and it keeps its full weight.",
            ),
            Claim(
                "A robust comparison of two groups",
                "The lower AIC is a reason to prefer this model to the normal.",
                "A lower p-value is a reason to prefer this model to the normal.",
                "Choose a likelihood by how well it fits, which AIC measures, and never by the "
                "result that it gives.",
            ),
        ],
    )
