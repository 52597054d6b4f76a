"""Practice problems for chapter 10."""

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Claim, Problem, wrong_sentence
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


@chapter.teaches("Sum coding")
def last_level_under_sum_coding(rng: Generator) -> Problem:
    s, grand = pick(rng, MEASURED), decimal(rng, 35, 60)
    first, second = signed(rng, 2, 9), signed(rng, 2, 9)
    rows = {"Intercept": [grand], "C(group, Sum)[S.A]": [first], "C(group, Sum)[S.B]": [second]}
    last = -first - second
    return Calculation(
        [
            f"In a made-up study, {s.cases} are in group A, B or C. `{s.y} ~ C(group, Sum)` gives:",
            Table.of(["estimate"], rows, 1),
            f"What is the fitted mean `{s.y}` of group C?",
        ],
        grand + last,
        [
            (
                grand,
                "You took group C for a reference level. Sum coding has none, and its intercept is "
                "the grand mean.",
            ),
            (grand - last, "You added the coefficients. The last level has −1 in both columns."),
            (last, "That is the group's distance from the grand mean. The intercept is missing."),
        ],
        [
            f"The intercept, {grand}, is the average of the three means. Each coefficient is one "
            "group's distance from it.",
            f"The distances add up to zero, so that of group C is −({first} + {second}) = "
            f"{last:.1f}.",
            f"Its mean is {grand} + {last:.1f}.",
        ],
        within=0.1,
    )


@chapter.teaches("Three groups: one-way ANOVA")
def wrong_about_three_groups(rng: Generator) -> Problem:
    s, n, base = pick(rng, MEASURED), 3 * whole(rng, 8, 20), decimal(rng, 35, 60)
    below, above = decimal(rng, 1.5, 4), decimal(rng, 6, 12)
    rows = {"Intercept": [base], "group[T.B]": [-below], "group[T.C]": [above]}
    return wrong_sentence(
        rng,
        [
            f"In a made-up study, {n} {s.cases} are in three groups of equal size, A, B and C. "
            f"`{s.y} ~ group` gives:",
            Table.of(["estimate"], rows, 1),
        ],
        [
            Claim(
                "Three groups: one-way ANOVA",
                f"The mean `{s.y}` of the cases in group A is {base}.",
                f"The mean `{s.y}` of the three groups together is {base}.",
                "Under dummy coding, the intercept is the mean of the reference level.",
            ),
            Claim(
                "Three groups: one-way ANOVA",
                f"Group B's mean lies {below} below the mean of the first group.",
                f"Group B's mean lies {below} below the mean of the other two.",
                "Read `group[T.B]` as “B minus the reference”, which is the level without a row.",
            ),
            Claim(
                "Contrasts",
                f"Group C's mean lies {above + below:.1f} above the mean of group B.",
                f"Group C's mean lies {above:.1f} above the mean of group B.",
                "Each row compares with the reference, and not with the row before. For C minus "
                "B, subtract B's coefficient from C's.",
            ),
            Claim(
                "Three groups: one-way ANOVA",
                "Another reference level would change none of the fitted means.",
                "Another reference level would change none of the coefficients.",
                "The coefficients are differences from the reference, and change with it. Each "
                "group is still fitted by its own mean.",
            ),
            Claim(
                "The F test",
                f"The F test of `group` has 2 and {n - 3} degrees of freedom.",
                f"The F test of `group` has 3 and {n - 3} degrees of freedom.",
                "The first number counts the added coefficients, and the reference level needs "
                "none. The second is the rows minus all the coefficients.",
            ),
            Claim(
                "The F test",
                "A significant F would say that the means are not all equal.",
                "A significant F would say that no two of the means are equal.",
                "F tests the predictor as a whole. To find which means differ takes contrasts.",
            ),
        ],
    )
