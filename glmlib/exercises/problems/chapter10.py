"""Practice problems for chapter 10."""

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem
from glmlib.exercises.problems.settings import MEASURED

chapter = Chapter("10-nominal-predictors")


@chapter.teaches("Two predictors and their interaction")
def cell_mean(rng: Generator) -> Problem:
    s = pick(rng, MEASURED)
    base, group, site, both = (
        decimal(rng, 35, 60),
        signed(rng, 3, 12),
        signed(rng, 3, 12),
        signed(rng, 3, 9),
    )
    rows = [
        ["Intercept", base],
        ["group[T.B]", group],
        ["site[T.south]", site],
        ["group[T.B]:site[T.south]", both],
    ]
    return Calculation(
        [
            f"In a made-up study, {s.cases} are in group A or B, at a north or a south site. "
            f"`{s.y} ~ "
            "group * site` gives:",
            Table(["", "estimate"], rows),
            f"What is the fitted mean `{s.y}` of group B in the south?",
        ],
        base + group + site + both,
        [
            (
                base + group + site,
                "You left out the interaction, whose column is 1 in this very cell.",
            ),
            (
                base + both,
                "The interaction comes on top of the two other coefficients. It does not replace "
                "them.",
            ),
            (
                group + site + both,
                "That is the difference from the reference cell. Its own mean, the intercept, is "
                "missing.",
            ),
        ],
        [
            f"The intercept, {base}, is the mean of the reference cell: group A in the north.",
            "For group B in the south both dummy variables are 1, and so is their product.",
            f"So all four coefficients count: {base} + {group} + {site} + {both}.",
        ],
        within=0.1,
    )


@chapter.teaches("What goes wrong: a coefficient read as an overall effect")
def difference_at_a_level(rng: Generator) -> Problem:
    s = pick(rng, MEASURED)
    base, group, site, both = (
        decimal(rng, 35, 60),
        signed(rng, 3, 12),
        signed(rng, 3, 12),
        signed(rng, 3, 9),
    )
    rows = [
        ["Intercept", base],
        ["group[T.B]", group],
        ["site[T.south]", site],
        ["group[T.B]:site[T.south]", both],
    ]
    return Calculation(
        [
            f"In a made-up study, {s.cases} are in group A or B, at a north or a south site. "
            f"`{s.y} ~ "
            "group * site` gives:",
            Table(["", "estimate"], rows),
            "In the south, what is group B's fitted mean minus group A's?",
        ],
        group + both,
        [
            (
                group,
                "That is the difference in the north. With an interaction, a predictor's own "
                "coefficient holds only at the other's reference level.",
            ),
            (
                both,
                "That is a difference of differences: how much larger B minus A is in the south "
                "than in the north.",
            ),
            (
                group + site + both,
                "That compares B in the south with A in the north. The site's coefficient is in "
                "both southern means.",
            ),
        ],
        [
            f"Group A in the south has {base} + {site} = {base + site:.1f}.",
            f"Group B in the south has {base} + {group} + {site} + {both} = "
            f"{base + group + site + both:.1f}.",
            f"What they share cancels, which leaves {group} + {both}.",
        ],
    )


@chapter.teaches("The F test")
def f_statistic(rng: Generator) -> Problem:
    s, groups, each = pick(rng, MEASURED), whole(rng, 3, 5), whole(rng, 5, 10)
    n, left, removed = groups * each, whole(rng, 300, 900), whole(rng, 80, 400)
    signal, noise = removed / (groups - 1), left / (n - groups)
    return Calculation(
        [
            f"In a made-up study, {n} {s.cases} are in {groups} groups. The squared residuals add "
            f"up to {left + removed} under `{s.y} ~ 1`, and to {left} under `{s.y} ~ group`.",
            "What is F?",
        ],
        signal / noise,
        [
            (
                removed / left,
                "Each sum of squares must first be divided by its degrees of freedom.",
            ),
            (
                removed / groups / noise,
                "You counted a new coefficient for every group. The reference level needs none.",
            ),
            (
                removed / noise,
                "The drop in error has to be shared among the coefficients that were added.",
            ),
        ],
        [
            f"The groups add {groups - 1} coefficients and remove {removed} of the error, or "
            f"{signal:.2f} for each.",
            f"The error that is left has {n} − {groups} = {n - groups} degrees of freedom, with "
            f"{noise:.2f} for each.",
            f"F is the ratio, {signal:.2f} / {noise:.2f}. If the groups did not differ, it would "
            "be about 1.",
        ],
    )
