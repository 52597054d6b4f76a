"""Practice problems for chapter 15."""

from math import exp

from numpy.random import Generator
from scipy.special import expit

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, one_of, right_sentence
from glmlib.exercises.problems.settings import NOMINAL

chapter = Chapter("15-nominal-outcomes")


@chapter.teaches("The soft-max and multinomial regression")
def soft_max(rng: Generator) -> Problem:
    cases, what, (reference, wanted, other) = pick(rng, NOMINAL)
    score, rival = signed(rng, 0.2, 1.5), signed(rng, 0.2, 1.5)
    total = 1 + exp(score) + exp(rival)
    return Calculation(
        [
            f"A made-up model predicts the {what} of {cases}: {reference} (the reference level), "
            f"{wanted} or {other}. For one case, the score of {wanted} is {score} and that of "
            f"{other} is {rival}.",
            f"What is the probability of {wanted}?",
        ],
        exp(score) / total,
        [
            (
                exp(score) / (total - 1),
                "You left the reference level out of the sum. Its score is 0, and exp(0) is 1.",
            ),
            (expit(score), "That is the logistic function, which ignores the third level."),
            (
                exp(score),
                "Those are the odds against the reference level. Divide by the sum over all "
                "levels.",
            ),
        ],
        [
            "The reference level's score is 0. Exponentiate all three scores: 1, "
            f"{exp(score):.3f} and {exp(rival):.3f}.",
            f"The soft-max divides each of them by their sum: {exp(score):.3f} / {total:.3f}.",
        ],
    )


@chapter.teaches("Reading the coefficients")
def another_reference(rng: Generator) -> Problem:
    cases, what, (reference, second, third) = pick(rng, NOMINAL)
    one, other = signed(rng, 0.1, 0.9, 2), signed(rng, 0.1, 0.9, 2)
    return Calculation(
        [
            f"A made-up model predicts the {what} of {cases} from their age, with {reference} as "
            "the reference level.",
            Table(["level", "slope of age"], [[second, f"{one:.2f}"], [third, f"{other:.2f}"]]),
            f"What would the slope of {third} be with {second} as the reference level?",
        ],
        other - one,
        [
            (
                other,
                f"That compares {third} with {reference}. A coefficient changes with the "
                "reference level.",
            ),
            (one - other, f"That is the slope of {second} against {third}, the other way round."),
            (
                other + one,
                "You added the slopes. Log odds between two levels are a difference of scores.",
            ),
        ],
        [
            "Only differences between scores matter, so we may subtract the same from every "
            "level's slope.",
            f"To make the slope of {second} 0, subtract its {one} from each. For {third}, that "
            f"leaves {other} − {one}.",
            "The fitted probabilities stay exactly as they were.",
        ],
    )


@chapter.teaches("What goes wrong: trusting a sign")
def wrong_sentence_about_levels(rng: Generator) -> Problem:
    cases, what, (reference, second, third) = pick(rng, NOMINAL)
    middle, top = rng.permutation([second, third])
    slopes = {middle: decimal(rng, 0.1, 0.4, 2), top: decimal(rng, 0.6, 0.9, 2)}
    rows = [[level, f"{slopes[level]:.2f}"] for level in (second, third)]
    pair = "That follows: the odds between two levels go with the difference of their slopes."
    # The sentence to be picked is the unsound one, so the two lists change places.
    return right_sentence(
        rng,
        [
            f"A made-up multinomial model predicts the {what} of {cases} from x, with {reference} "
            "as the reference level.",
            Table(["level", "slope of x"], rows),
            "Three of these sentences follow from the table. Which one does not?",
        ],
        [
            f"The probability of {middle} always rises with x.",
            f"The odds of {middle} against {top} rise with x.",
            f"The higher x is, the higher the probability of {middle}, at any value of x.",
            f"The probability of {reference} is the same at every x, since its slope is 0.",
        ],
        [
            (f"The odds of {middle} against {reference} rise with x.", pair),
            (f"The odds of {top} against {middle} rise with x.", pair),
            (f"The higher x is, the lower the odds of {reference} against {top}.", pair),
            (
                f"The probability of {top} always rises with x.",
                "That follows: the level with the highest slope gains on all the others.",
            ),
            (
                f"The higher x is, the lower the probability of {reference}, at any value of x.",
                "That follows: the reference's slope of 0 is the lowest, so it loses to both.",
            ),
        ],
        [
            f"Put the slopes in order: {reference} 0, {middle} {slopes[middle]}, {top} "
            f"{slopes[top]}. A level's odds rise against any level before it.",
            "The last level's probability always rises, and the first one's always falls. The one "
            "between them can do both.",
        ],
    )


@chapter.teaches("Chi-squared tests and log-linear models")
def expected_count(rng: Generator) -> Problem:
    cases, what, levels = pick(rng, NOMINAL)
    counts = rng.integers(8, 60, size=(2, 3))
    i, j = whole(rng, 0, 1), whole(rng, 0, 2)
    regions, row, column, n = ["north", "south"], counts[i].sum(), counts[:, j].sum(), counts.sum()
    return Calculation(
        [
            f"A made-up survey counts {cases} by region and by {what}.",
            Table(["region", *levels], [[regions[k], *counts[k]] for k in range(2)]),
            f"What count does the model of independence expect for {levels[j]} in the "
            f"{regions[i]}?",
        ],
        row * column / n,
        [
            (counts[i, j], "That is the observed count. The expected one comes from the totals."),
            (row / 3, "That takes the three columns to be equally common. Use their totals."),
            (column / 2, "That takes the two regions to be equally large. Use their totals."),
        ],
        [
            f"The row's total is {row}, the column's is {column}, and the grand total is {n}.",
            f"Under independence, the row has the same proportion in this column as the whole "
            f"table: {row} × {column} / {n}.",
        ],
    )


@chapter.teaches("Three-way tables and Simpson's paradox")
def log_linear_printout(rng: Generator) -> Problem:
    cases, what, _ = pick(rng, NOMINAL)
    small, large = decimal(rng, 0.4, 2.8), decimal(rng, 18, 30)
    none = "Within a region, age group and choice show no association."
    same = "They are associated, in much the same way in every region."
    differs = "Their association differs from one region to another."
    right = pick(rng, [none, same, differs])
    misfit = decimal(rng, 18, 30) if right == differs else decimal(rng, 1.5, 7)
    fall = {none: small, same: large, differs: pick(rng, [small, large])}[right]
    rows = [
        ["age * region + choice * region", f"{misfit + fall:.1f}", 6],
        ["(age + choice + region)**2", f"{misfit:.1f}", 4],
    ]
    return one_of(
        rng,
        [
            f"A made-up table counts {cases} by age group, region and choice of {what}. All "
            "expected counts are large. Two log-linear models are fitted.",
            Table(["terms", "deviance", "df"], rows),
            "At the 5% level, chi-squared must exceed 5.99 on 2 df, and 9.49 on 4 df. What do the "
            "models say about age group and choice?",
        ],
        right,
        {
            none: "That needs the second model to fit, and to be no clear gain on the first.",
            same: "That needs the second model to fit, and to be a clear gain on the first.",
            differs: "That is the three-way term, whose test is the second model's own deviance.",
        },
        [
            f"The second model lacks only the three-way term. Its deviance of {misfit} on 4 df is "
            f"{'above' if right == differs else 'below'} 9.49.",
            "So that term is needed, and no single association describes all regions."
            if right == differs
            else f"It fits, so test its age:choice term by the fall in deviance: {fall} on 2 df, "
            f"which is {'above' if right == same else 'below'} 5.99.",
        ],
    )
