"""Practice problems for chapter 18."""

import numpy as np
from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, one_of
from glmlib.exercises.problems.settings import BINARY, MEASURED

chapter = Chapter("18-cross-validation")


@chapter.teaches("The expected log predictive density")
def elpd_by_hand(rng: Generator) -> Problem:
    s = pick(rng, BINARY)
    chances, happened = (
        [decimal(rng, 0.1, 0.9, 2) for _ in range(3)],
        rng.permutation([True, False, rng.random() < 0.5]),
    )
    given = np.where(happened, chances, 1 - np.array(chances))
    logs = np.log(given)
    rows = [
        [case, f"{p:.2f}", "yes" if yes else "no"]
        for case, p, yes in zip("ABC", chances, happened, strict=True)
    ]
    return Calculation(
        [
            f"A made-up model predicts whether {s.what}. Each of three cases is held out in turn, "
            "and predicted from all the others.",
            Table(["case", "P(yes)", "outcome"], rows),
            "What do these three add to the elpd?",
        ],
        logs.sum(),
        [
            (
                np.log(chances).sum(),
                "You scored every case by P(yes). A case is scored by the probability of what "
                "happened.",
            ),
            (logs.mean(), "That is the average. The elpd is a sum."),
            (given.sum(), "You added the probabilities. The elpd adds their logarithms."),
        ],
        [
            "Take the probability of what happened, which for a no is 1 − P(yes): "
            f"{given[0]:.2f}, {given[1]:.2f} and {given[2]:.2f}.",
            f"Add their natural logarithms: {logs[0]:.3f} + {logs[1]:.3f} + {logs[2]:.3f}.",
            "A perfect forecast would score 0. A confident miss costs far more than a hesitant "
            "one.",
        ],
    )


@chapter.teaches("The standard error of a difference in elpd")
def elpd_verdict(rng: Generator) -> Problem:
    s, ahead, is_clear = pick(rng, MEASURED), pick(rng, "AB"), rng.random() < 2 / 3
    lead = decimal(rng, 6, 20)
    se = round(lead / (rng.uniform(2.8, 5) if is_clear else rng.uniform(0.6, 1.4)), 1)
    best = decimal(rng, -700, -400)
    rows = [
        [name, f"{best if name == ahead else best - lead:.1f}", decimal(rng, 18, 25)]
        for name in "AB"
    ]
    worse = (
        "It has the lower elpd. Higher is better, and with negative numbers that means nearer to "
        "zero."
    )
    feedback = {
        f"Model {name} predicts better": (
            "It is ahead, but by less than twice the standard error of the difference."
        )
        if name == ahead
        else worse
        for name in "AB"
    }
    undecided = "The data cannot tell them apart"
    feedback[undecided] = (
        "Hold the difference against its own standard error. The models' standard "
        "errors are mostly shared."
    )
    return one_of(
        rng,
        [
            f"Two models of the `{s.y}` of some made-up {s.cases} are compared by leave-one-out, "
            "with no high Pareto k.",
            Table(["model", "elpd", "se"], rows),
            f"The standard error of their difference is {se}. What can you rely on?",
        ],
        f"Model {ahead} predicts better" if is_clear else undecided,
        feedback,
        [
            f"A higher elpd is better, so model {ahead} is ahead, by {lead}.",
            "A row that is hard for one model is hard for the other too. So use the standard "
            "error of the paired difference, and not the table's.",
            f"The difference is {lead / se:.1f} times that. To be relied on, it should be above 4 "
            "and at least twice its standard error.",
        ],
    )
