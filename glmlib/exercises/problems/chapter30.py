"""Practice problems for chapter 30."""

from math import sqrt

from numpy.random import Generator

from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, one_of
from glmlib.exercises.problems.settings import MEASURED

chapter = Chapter("30-missing-data")

MECHANISMS = {
    "Missing completely at random": (
        "Values are missing completely at random if their loss has nothing to do with any of the "
        "variables."
    ),
    "Missing at random": (
        "Values are missing at random if their loss depends on other columns, which were recorded, "
        "and on nothing else."
    ),
    "Missing not at random": (
        "Values are missing not at random if their loss depends on the missing values themselves, "
        "even given the other columns."
    ),
}


@chapter.teaches("MCAR, MAR and MNAR")
def missing_mechanism(rng: Generator) -> Problem:
    s, high = pick(rng, MEASURED), pick(rng, ["high", "low"])
    accident = pick(
        rng,
        [
            "a lottery decided which cases to measure",
            "the forms were shuffled, and the top of the pile was lost",
        ],
    )
    causes = [
        accident,
        f"it was more often skipped where `{s.x}` is {high}. Among cases with the same `{s.x}`, "
        "chance alone decided",
        f"it was more often skipped where `{s.y}` is {high}, even among cases with the same "
        f"`{s.x}`",
    ]
    right, cause = pick(rng, list(zip(MECHANISMS, causes, strict=True)))
    return one_of(
        rng,
        [
            f"A made-up file of {whole(rng, 100, 500)} {s.cases} has `{s.x}` in every row. But "
            f"{whole(rng, 10, 35)}% of `{s.y}` is missing, because {cause}.",
            "What is this called?",
        ],
        right,
        {
            name: f"{meaning} What does the loss depend on here?"
            for name, meaning in MECHANISMS.items()
        },
        [
            "Ask what the chance of a loss depends on: on nothing, on what you can see, or on "
            "what you cannot.",
            f"{MECHANISMS[right]} So it is here.",
            "The data alone cannot rule out the last of the three. That takes knowledge of how "
            "the values were lost.",
        ],
    )


@chapter.teaches("Analyse and pool")
def pooled_standard_error(rng: Generator) -> Problem:
    s, m = pick(rng, MEASURED), whole(rng, 4, 6)
    se = decimal(rng, 0.3, 0.9, 2)
    spread = round(se * rng.uniform(0.7, 1.2), 2)
    total = se**2 + (1 + 1 / m) * spread**2
    return Calculation(
        [
            f"{s.study} The missing values of `{s.x}` are imputed {m} times. Each completed data "
            f"set gives the slope a standard error of {se}, and the slopes have a standard "
            f"deviation of {spread} between the sets.",
            "What is the pooled standard error, by Rubin's rules?",
        ],
        sqrt(total),
        [
            (
                se,
                "That treats the imputed values as if they had been measured. The sets disagree, "
                "and that is uncertainty too.",
            ),
            (total, "That is the total variance. Take its root."),
            (
                sqrt(se**2 + spread**2),
                "You left out the factor 1 + 1/m, which allows for having only a few imputations.",
            ),
        ],
        [
            f"The variance within a data set is {se}² = {se**2:.4f}, and that between the sets is "
            f"{spread}² = {spread**2:.4f}.",
            f"The total is within + (1 + 1/m) × between, which with m = {m} is {total:.4f}.",
            "The standard error is its root.",
        ],
    )
