"""Practice problems for chapter 28."""

from itertools import product

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, one_of

chapter = Chapter("28-subjects-and-items")

# The subjects, the items, and a property of an item, of a subject and of a single trial
EXPERIMENTS = [
    ("readers", "words", ["length", "schooling", "font"]),
    ("listeners", "tunes", ["genre", "training", "volume"]),
    ("viewers", "faces", ["species", "eyesight", "blur"]),
    ("tasters", "cheeses", ["milk", "expertise", "temperature"]),
    ("pupils", "sums", ["operation", "school", "deadline"]),
]


@chapter.teaches("Choosing the random slopes")
def varying_slopes(rng: Generator) -> Problem:
    (subjects, items, predictors), design = pick(rng, EXPERIMENTS), whole(rng, 0, 2)
    x = predictors[design]
    within_subjects, within_items = design != 1, design != 0
    story = [
        f"Each item has a fixed value of `{x}`, and every subject meets every item.",
        f"Each subject has a fixed value of `{x}`, and meets every item.",
        f"Every subject meets every item twice, at two values of `{x}`.",
    ][design]

    def terms(by_subject: bool, by_item: bool) -> str:
        return f"`({x if by_subject else 1} | subject) + ({x if by_item else 1} | item)`"

    def fault(grouping: str, changes: bool) -> str:
        if changes:
            return (
                f"`{x}` changes within each {grouping}, so its effect can differ between them. "
                "Leaving that slope out invites false alarms."
            )
        return (
            f"Each {grouping} has only one value of `{x}`, and so cannot have a slope of its own."
        )

    options = {}
    for by_subject, by_item in product([True, False], repeat=2):
        is_subjects_fault = by_subject != within_subjects
        options[terms(by_subject, by_item)] = (
            fault("subject", within_subjects) if is_subjects_fault else fault("item", within_items)
        )
    return one_of(
        rng,
        [
            f"A made-up experiment has {whole(rng, 20, 60)} {subjects} as subjects and "
            f"{whole(rng, 16, 80)} {items} as items. {story}",
            f"To test `{x}`, what do you add to `y ~ {x}`?",
        ],
        terms(within_subjects, within_items),
        options,
        [
            "Both subjects and items were sampled, so both get random intercepts.",
            f"Does one subject meet several values of `{x}`? "
            f"{'Yes, so it gets a' if within_subjects else 'No, so it gets no'} "
            "random slope by subject.",
            "Does one item come with several values? "
            f"{'Yes, so it gets a' if within_items else 'No, so it gets no'} random slope by item.",
        ],
    )


@chapter.teaches("Crossed and nested groups")
def correlation_of_two_rows(rng: Generator) -> Problem:
    subjects, items, _ = pick(rng, EXPERIMENTS)
    sds = {
        "subject": whole(rng, 30, 90),
        "item": whole(rng, 20, 60),
        "residual": whole(rng, 50, 120),
    }
    shared, other = pick(rng, [("subject", "item"), ("item", "subject")])
    total = sum(sd**2 for sd in sds.values())
    variance = sds[shared] ** 2
    return Calculation(
        [
            f"In a made-up experiment, {subjects} respond to {items}. `time ~ 1 + (1 | subject) + "
            "(1 | item)` gives:",
            Table(["", "SD"], [[name, sd] for name, sd in sds.items()]),
            f"What is the correlation between two rows with the same {shared} and different "
            f"{other}s?",
        ],
        variance / total,
        [
            (
                sds[shared] / sum(sds.values()),
                "You took a ratio of standard deviations. Square them first.",
            ),
            (
                variance / (total - sds[other] ** 2),
                f"The {other}s add to each row's variance too, even though the two rows do not "
                "share one.",
            ),
            (sds[other] ** 2 / total, f"That is for two rows with the same {other}."),
        ],
        [
            f"A row's variance is the sum of the three squares, {total}.",
            f"The two rows share only their {shared}'s intercept, so their covariance is "
            f"{sds[shared]}² = {variance}.",
            f"The correlation is {variance} / {total}. A model without that grouping takes it to "
            "be 0.",
        ],
    )
