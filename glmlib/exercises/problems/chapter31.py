"""Practice problems for chapter 31."""

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, one_of

chapter = Chapter("31-change-over-time")

# Who is measured, on what, and the treatment that some of them get
STUDIES = [
    ("pupils", "reading", "tutoring"),
    ("patients", "mobility", "physiotherapy"),
    ("singers", "pitch", "coaching"),
    ("pensioners", "memory", "training"),
    ("recruits", "fitness", "swimming"),
]


@chapter.teaches("Change scores and ANCOVA")
def baseline_adjusted_difference(rng: Generator) -> Problem:
    people, score, treatment = pick(rng, STUDIES)
    start, slope = whole(rng, 40, 60), decimal(rng, 0.3, 0.8, 2)
    end = start + whole(rng, 1, 6)
    before, after = signed(rng, 1.5, 4), decimal(rng, 4, 9)
    means = [
        ["control", start, end],
        [treatment, round(start + before, 1), round(end + after, 1)],
    ]
    return Calculation(
        [
            f"A made-up trial of {treatment} gives {people} a {score} test twice. The means are:",
            Table(["Group", "Before", "After"], means),
            f"Within the groups, the slope of the second score on the first is {slope}. What is "
            f"ANCOVA's estimate of the effect of {treatment}?",
        ],
        after - slope * before,
        [
            (after, "That compares the second scores alone. The groups did not start level."),
            (after - before, "That is the difference in change scores, which takes a slope of 1."),
            (after + slope * before, "A head start is subtracted, and you have added it."),
        ],
        [
            f"Treated minus control is {before} before, and {after} after.",
            f"Of the first, we expect {slope} × {before} = {slope * before:.3f} to last.",
            "The estimate is the second difference minus that.",
        ],
    )


@chapter.teaches("Regression to the mean")
def expected_change_untreated(rng: Generator) -> Problem:
    people, score, treatment = pick(rng, STUDIES)
    mean, below, r = whole(rng, 50, 70), whole(rng, 8, 20), decimal(rng, 0.55, 0.85, 2)
    return Calculation(
        [
            f"In a made-up population of {people}, {score} scores are normal, with a mean of "
            f"{mean} and the same SD at every test. Two tests have a correlation of {r}. The "
            f"lowest scorers, whose mean is {mean - below}, are chosen for {treatment}.",
            "If it does nothing, by how many points do you expect their mean to rise?",
        ],
        (1 - r) * below,
        [
            (r * below, "That is how far below the population's mean they will still be."),
            (below, "They come all the way back only if the two tests are uncorrelated."),
            ((1 - r**2) * below, "With equal SDs, the slope is the correlation, not its square."),
        ],
        [
            f"They start {below} points below the mean.",
            f"With equal SDs, the slope of the second test on the first is {r}, so we expect them "
            f"to be {r * below:.2f} below it next time.",
            "The rise is the difference between the two.",
        ],
    )


@chapter.teaches("Where time is 0")
def difference_at_a_time(rng: Generator) -> Problem:
    people, score, treatment = pick(rng, STUDIES)
    origin, later = whole(rng, 2, 5), whole(rng, 3, 8)
    group, slope, interaction = signed(rng, 1, 5), decimal(rng, 0.5, 2), signed(rng, 0.3, 1.5)
    coefficients = [
        ["Intercept", whole(rng, 40, 60)],
        ["treated", group],
        ["time", slope],
        ["treated:time", interaction],
    ]
    return Calculation(
        [
            f"A made-up study of {treatment} follows the {score} scores of {people}. `treated` is "
            f"0 or 1, and `time` is the week minus {origin}. The fixed effects are:",
            Table(["", "Estimate"], coefficients),
            f"What is the difference, treated minus untreated, in week {origin + later}?",
        ],
        group + interaction * later,
        [
            (group, "That is the difference where `time` is 0."),
            (group + interaction * (origin + later), "`time` is not the week itself."),
            (
                group + (slope + interaction) * later,
                "Both groups have the slope of `time`, so it cancels in their difference.",
            ),
        ],
        [
            f"In week {origin + later}, `time` is {later}.",
            f"The groups differ by {group} where `time` is 0, and each week adds {interaction}.",
            f"So add {later} × {interaction} to {group}.",
        ],
    )


# Whether the completers and the mixed model are unbiased, and what that takes
VERDICTS = {
    "Both analyses are unbiased": "That needs dropout to be unrelated to the scores.",
    "Only the mixed model is unbiased": (
        "That is so when dropout depends on recorded scores, and on no others."
    ),
    "Neither analysis is unbiased": (
        "That is so when dropout depends on a score that was never recorded."
    ),
}


@chapter.teaches("Completers against the mixed model")
def analysis_under_dropout(rng: Generator) -> Problem:
    people, score, _ = pick(rng, STUDIES)
    low = pick(rng, ["low", "high"])
    causes = [
        "a lottery decides whom the study can still afford to test",
        f"those whose last recorded score was {low} are more often not invited back",
        f"those who would get a {low} score on the day more often stay away for good, whatever "
        "they scored before",
    ]
    right, cause = pick(rng, list(zip(VERDICTS, causes, strict=True)))
    return one_of(
        rng,
        [
            f"A made-up study tests the {score} of {whole(rng, 80, 300)} {people} "
            f"{whole(rng, 4, 8)} times. Many drop out, because {cause}.",
            "You want the mean that all of them would have had at the last test. You can average "
            "the completers, or fit a mixed model with the right curve and random effects to all "
            "the rows. Which is true?",
        ],
        right,
        {verdict: f"{needs} What decides it here?" for verdict, needs in VERDICTS.items()},
        [
            "The completers stand for everyone only if leaving has nothing to do with the scores.",
            "The mixed model allows for whatever the recorded scores say about those who left, "
            "and for nothing else.",
            f"{right}. {VERDICTS[right]}",
        ],
    )
