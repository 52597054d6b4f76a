"""Practice problems for chapter 11."""

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, one_of
from glmlib.exercises.problems.settings import MEASURED

chapter = Chapter("11-several-predictors")


@chapter.teaches("Partial slopes and added-variable plots")
def two_cases_compared(rng: Generator) -> Problem:
    s = pick(rng, MEASURED)
    base, first, second = whole(rng, 15, 35), decimal(rng, 1.5, 4.5), signed(rng, 0.8, 3)
    more, fewer = whole(rng, 2, 5), whole(rng, 2, 4)
    return Calculation(
        [
            f"{s.study} It adds `{s.other}` as a second predictor.",
            Table(["", "estimate"], [["Intercept", base], [s.x, first], [s.other, second]]),
            f"Case A is {more} higher than case B in `{s.x}`, and {fewer} lower in `{s.other}`. "
            "What is A's prediction minus B's?",
        ],
        first * more - second * fewer,
        [
            (
                first * more,
                "That would hold if the cases were equal on the second predictor. They are not.",
            ),
            (
                first * more + second * fewer,
                "Case A is lower on the second predictor, so that difference is negative.",
            ),
            (
                base + first * more - second * fewer,
                "The intercept is in both predictions, and cancels.",
            ),
        ],
        [
            "Each partial slope compares cases that are equal on the other predictor. So change "
            "one at a time.",
            f"`{s.x}` contributes {first} × {more} = {first * more:.1f}, and `{s.other}` "
            f"contributes {second} × (−{fewer}) = {-second * fewer:.1f}.",
            "With no interaction in the model, the two parts add.",
        ],
    )


ROLES = {
    "A confounder: adjust for it": (
        "A confounder is a cause of both the predictor and the outcome. Left out, it lends its "
        "own effect to the slope."
    ),
    "A mediator: leave it out": (
        "A mediator is caused by the predictor, and causes the outcome. Holding it fixed hides a "
        "part of the effect."
    ),
    "A collider: leave it out": (
        "A collider is caused by both the predictor and the outcome. Holding it fixed makes a "
        "relation that was not there."
    ),
}
# A predictor and an outcome, and then a confounder, a mediator and a collider of the two
STORIES = [
    ("exercise", "blood pressure", ["age", "body weight", "being picked for a team"]),
    (
        "revision",
        "the exam mark",
        ["interest in the subject", "knowledge of the facts", "praise from the teacher"],
    ),
    ("fertilizer", "the harvest", ["the quality of the soil", "leaf growth", "the farm's profit"]),
    ("advertising", "sales", ["the season", "the number of visitors", "the manager's bonus"]),
    ("training", "race time", ["general health", "lung capacity", "winning a sponsor"]),
]


@chapter.teaches("Confounders, mediators and colliders")
def third_variable(rng: Generator) -> Problem:
    (x, y, thirds), role = pick(rng, STORIES), whole(rng, 0, 2)
    right, z = list(ROLES)[role], thirds[role]
    arrows = [[(z, x), (z, y)], [(x, z), (z, y)], [(x, z), (y, z)]][role]
    first, second = [f"{arrows[i][0]} affects {arrows[i][1]}" for i in rng.permutation(2)]
    return one_of(
        rng,
        [
            f"A made-up survey of {whole(rng, 80, 900)} cases asks for the whole effect of {x} on "
            f"{y}. Suppose that {first}, and that {second}.",
            f"What is the role of {z}?",
        ],
        right,
        {name: f"{meaning} Which way do the arrows point here?" for name, meaning in ROLES.items()},
        [
            "Draw an arrow from each cause to its effect: "
            f"{'; '.join(' → '.join(arrow) for arrow in arrows)}.",
            ROLES[right],
            "The fit cannot tell these roles apart. That takes knowledge of the subject.",
        ],
    )
