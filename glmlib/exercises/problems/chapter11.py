"""Practice problems for chapter 11."""

from math import sqrt

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Claim, Problem, one_of, wrong_sentence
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


@chapter.teaches("Choosing predictors")
def bayes_factor_for_adding(rng: Generator) -> Problem:
    s, both = pick(rng, MEASURED), decimal(rng, 200, 900)
    added, kept = pick(rng, [(s.x, s.other), (s.other, s.x)])
    without, alone = (round(both * decimal(rng, 0.05, 2.5, 3), 1) for _ in range(2))
    factors = {f"{s.x} + {s.other}": both, kept: without, added: alone, "1": 1.0}
    total, ranked = sum(factors.values()), sorted(factors, key=lambda terms: -factors[terms])
    rows = [[terms, factors[terms], f"{factors[terms] / total:.2f}"] for terms in ranked]
    return Calculation(
        [
            f"A made-up study of {s.cases} compares four models of `{s.y}`. Each `bf` is a Bayes "
            "factor against the intercept alone.",
            Table(["", "bf", "probability"], rows),
            f"What is the Bayes factor for adding `{added}` to a model that has `{kept}`?",
        ],
        both / without,
        [
            (
                alone,
                f"That is the evidence for `{added}` by itself. Part of what it explains may be "
                f"explained by `{kept}` too.",
            ),
            (both, "That compares the model with both predictors with the intercept alone."),
            (
                both / alone,
                f"That is for adding `{kept}`. The model to divide by is the one that lacks "
                f"`{added}`.",
            ),
            (without / both, "The ratio is upside down. The larger model goes on top."),
        ],
        [
            f"We compare the model with both predictors with the one that has only `{kept}`.",
            f"Their Bayes factors have the same baseline, which cancels: {both} / {without}.",
            f"That is {'above' if both > without else 'below'} 1, so the data lean towards "
            f"{'adding it' if both > without else 'leaving it out'}.",
        ],
    )


@chapter.teaches("Partial slopes and added-variable plots")
def wrong_about_partial_slopes(rng: Generator) -> Problem:
    s, vif = pick(rng, MEASURED), decimal(rng, 2.2, 5)
    alone, partial = decimal(rng, 2.8, 4.5, 2), decimal(rng, 0.8, 1.9, 2)
    x, z = f"`{s.x}`", f"`{s.other}`"
    rows = [[s.x, f"{alone:.2f}", f"{partial:.2f}"], [s.other, "NaN", f"{rng.uniform(2, 5):.2f}"]]
    return wrong_sentence(
        rng,
        [
            f"{s.study} A second model adds {z}, and has a VIF of {vif}. Here are the slopes.",
            Table(["", f"{s.x} alone", "both"], rows),
        ],
        [
            Claim(
                "Partial slopes and added-variable plots",
                f"At equal {z}, a further {s.step} goes with {partial:.2f} {s.unit} more.",
                f"At equal {z}, a further {s.step} goes with {alone:.2f} {s.unit} more.",
                "Cases that are equal on the other predictor are compared by the partial slope, "
                "from the model with both.",
            ),
            Claim(
                "Collinearity and variance inflation",
                f"The overlap multiplies the slopes' standard errors by about {sqrt(vif):.1f}.",
                f"The overlap multiplies the slopes' standard errors by about {vif}.",
                "The VIF multiplies a variance. A standard error grows by its root.",
            ),
            Claim(
                "Partial slopes and added-variable plots",
                f"In these data, cases with more {x} tend to have more {z}.",
                f"In these data, cases with more {x} tend to have less {z}.",
                f"Alone, {x} gets the credit for what comes along with it. That raised its "
                f"slope, and {z} has a positive slope, so the two rise together.",
            ),
            Claim(
                "Confounders, mediators and colliders",
                f"If {z} is a mediator, the second model hides part of the effect of {x}.",
                f"If {z} is a mediator, the second model gives the whole effect of {x}.",
                "A mediator passes an effect on. Holding it fixed shuts off that part.",
            ),
            Claim(
                "Confounders, mediators and colliders",
                f"Whether {z} is a confounder must be judged from how the world works.",
                f"Whether {z} is a confounder must be judged from the two models' AICs.",
                "A confounder and a mediator can give the very same regressions, so no measure "
                "of fit tells them apart.",
            ),
            Claim(
                "Collinearity and variance inflation",
                "The overlap does less harm to typical predictions than to single slopes.",
                "The overlap does more harm to typical predictions than to single slopes.",
                "The two slopes trade off, so for cases like those in the data their errors "
                "largely cancel.",
            ),
        ],
    )
