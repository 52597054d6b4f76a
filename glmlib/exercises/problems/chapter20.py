"""Practice problems for chapter 20."""

from itertools import product

from numpy.random import Generator

from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, one_of
from glmlib.exercises.problems.settings import (
    BINARY,
    COUNTED,
    MEASURED,
    NOMINAL,
    RATINGS,
)

chapter = Chapter("20-your-own-data")

FAMILIES = {
    "gaussian": "The normal likelihood is for measurements on a scale.",
    "bernoulli": "The Bernoulli is for one yes or no in each row.",
    "poisson": "The Poisson is the place to start for a count with no ceiling.",
    "categorical": "The categorical family is for several levels in no order.",
    "ordinal": "The ordinal family is for levels in order, with steps of unknown size.",
}


@chapter.teaches("Step 2: Fill in the plan")
def family_and_formula(rng: Generator) -> Problem:
    measured, binary, counted = pick(rng, MEASURED), pick(rng, BINARY), pick(rng, COUNTED)
    cases, what, levels = pick(rng, NOMINAL)
    studies = {
        "gaussian": (measured.cases, f"the {measured.y} in {measured.unit}", measured.x),
        "bernoulli": (binary.cases, f"whether {binary.what}", binary.x),
        "poisson": (counted.cases, f"the number of {counted.what}", counted.x),
        "categorical": (cases, f"the {what} ({', '.join(levels)})", "income"),
        "ordinal": ("people", f"how {pick(rng, RATINGS)} (low, middling, high)", "age"),
    }
    family, rival = (list(FAMILIES)[i] for i in rng.permutation(len(FAMILIES))[:2])
    who, outcome, x = studies[family]
    aims = {
        "+": (
            f"the slope of `{x}` among cases from the same region, taking it to be the same in "
            "every region"
        ),
        "*": f"whether the slope of `{x}` differs from one region to another",
    }
    meanings = {
        "+": "With `+`, all the regions share one slope.",
        "*": "With `*`, each region has a slope of its own.",
    }
    sign = pick(rng, "+*")
    options = {}
    for name, symbol in product([family, rival], "+*"):
        fault = (
            f"{FAMILIES[name]} Is this outcome of that type?"
            if name == rival
            else (
                "The family suits the outcome, but the formula does not suit the question. "
                f"{meanings[symbol]}"
            )
        )
        options[f"`y ~ {x} {symbol} region`, with the family `{name}`"] = fault
    return one_of(
        rng,
        [
            f"A made-up file has one row for each of {whole(rng, 90, 600)} {who}. The outcome `y` "
            f"is {outcome}. You want to know {aims[sign]}.",
            "Which model do you start with?",
        ],
        f"`y ~ {x} {sign} region`, with the family `{family}`",
        options,
        [
            f"The outcome's type picks the family. {FAMILIES[family]}",
            f"The question picks the formula. {meanings[sign]}",
            "This is a first model. Check it before you read a coefficient.",
        ],
    )


@chapter.teaches("What goes wrong: a missing-value code")
def missing_value_code(rng: Generator) -> Problem:
    s, n, coded = pick(rng, MEASURED), whole(rng, 20, 50), whole(rng, 2, 5)
    mean = decimal(rng, 15, 45)
    total = n * mean + 99 * coded
    return Calculation(
        [
            f"In a made-up file of {n} {s.cases}, `{s.y}` has a mean of {mean}. Then you read the "
            f"extremes, and find that {coded} rows hold −99, for “not measured”.",
            "What is the mean of the rows that were measured?",
        ],
        total / (n - coded),
        [
            (
                total / n,
                "You took the codes out of the sum, but left their rows in the count. That "
                "treats them as zeros.",
            ),
            (
                n * mean / (n - coded),
                "You took the rows out of the count, but left their codes in the sum.",
            ),
            (
                (n * mean - 99 * coded) / (n - coded),
                "The codes are negative, so taking them out raises the sum.",
            ),
        ],
        [
            f"All the rows add up to {n} × {mean} = {n * mean:.1f}.",
            f"Without the codes, the sum is {n * mean:.1f} + {coded} × 99 = {total:.1f}.",
            f"Divide by the {n - coded} rows that are left. No program would have warned you, "
            "since −99 is a number like any other.",
        ],
    )
