"""Practice problems for chapter 19."""

from math import exp

from numpy.random import Generator

from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem

chapter = Chapter("19-theory-driven-model")

THINGS = ["shapes", "tones", "leaves", "faces", "beetles", "colour patches"]


@chapter.teaches("The Generalized Context Model")
def exemplar_similarity(rng: Generator) -> Problem:
    w, c = decimal(rng, 0.1, 0.9), decimal(rng, 0.4, 1.4)
    first, second = whole(rng, 1, 3), whole(rng, 0, 3)
    distance = w * first + (1 - w) * second
    return Calculation(
        [
            f"In a made-up task, people sort {pick(rng, THINGS)}. A stimulus differs from an "
            f"exemplar by {first} on the first dimension and by {second} on the second. The "
            f"Generalized Context Model has the attention weight w = {w} on the first dimension, "
            f"and the sensitivity c = {c}.",
            "How similar are the two?",
        ],
        exp(-c * distance),
        [
            (distance, "That is the distance. Similarity fades exponentially with it."),
            (
                exp(-c * (w * second + (1 - w) * first)),
                "You swapped the weights. w belongs to the first dimension.",
            ),
            (exp(-c * (first + second)), "You left out the attention weights."),
        ],
        [
            f"The distance weights each difference by its attention: {w} × {first} + "
            f"{1 - w:.1f} × {second} = {distance:.1f}.",
            f"Similarity is 1 at no distance, and fades at the rate c: exp(−{c} × {distance:.1f}).",
        ],
    )


@chapter.teaches("The Generalized Context Model")
def exemplar_choice(rng: Generator) -> Problem:
    a1, a2, b1, b2 = (decimal(rng, 0.05, 0.9, 2) for _ in range(4))
    for_a, for_b = a1 + a2, b1 + b2
    return Calculation(
        [
            f"In a made-up task, people sort {pick(rng, THINGS)}. A stimulus has the similarities "
            f"{a1} and {a2} to the two exemplars of category A, and {b1} and {b2} to those of B.",
            "What probability does the Generalized Context Model give to the answer A?",
        ],
        for_a / (for_a + for_b),
        [
            (for_a / for_b, "Those are the odds of A. Divide by all the votes, including A's own."),
            (
                max(a1, a2) / (max(a1, a2) + max(b1, b2)),
                "You used the nearest exemplar of each category. In this model every exemplar "
                "votes.",
            ),
            (for_b / (for_a + for_b), "That is the probability of B."),
        ],
        [
            f"Each exemplar votes for its category with its similarity. A gets {for_a:.2f}, and B "
            f"gets {for_b:.2f}.",
            f"The probability is A's proportion of the votes: {for_a:.2f} / {for_a + for_b:.2f}.",
            "This takes the place of the linear predictor and the inverse link. The likelihood "
            "is still binomial.",
        ],
    )
