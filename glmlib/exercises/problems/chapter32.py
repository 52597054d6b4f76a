"""Practice problems for chapter 32."""

from math import exp, log, prod

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, one_of

chapter = Chapter("32-times-to-an-event")

# Who is followed, and the event that is awaited.
STUDIES = [
    ("patients", "a relapse"),
    ("graduates", "a first job"),
    ("pumps", "a breakdown"),
    ("subscribers", "a cancellation"),
]


def follow_up(rng: Generator, n: int, censored: list[int]) -> tuple[list[int], list[bool], Table]:
    """Different times in rising order, whether each ended in the event, and their table."""
    times = sorted(int(time) for time in rng.choice(range(1, 30), n, replace=False))
    events = [place not in censored for place in range(n)]
    endings = ["event" if event else "censored" for event in events]
    return times, events, Table(["months", "ending"], list(zip(times, endings, strict=True)))


@chapter.teaches("The Kaplan–Meier curve")
def kaplan_meier_estimate(rng: Generator) -> Problem:
    (cases, event), n = pick(rng, STUDIES), whole(rng, 7, 9)
    times, events, table = follow_up(rng, n, [whole(rng, 0, 1), whole(rng, 2, 3), n - 1])
    last = whole(rng, 4, 5)  # the place of the time that is asked about
    at_risk = [n - place for place in range(last + 1) if events[place]]
    so_far = len(at_risk)
    return Calculation(
        [
            f"A made-up study follows {n} {cases} until {event}.",
            table,
            f"What is the Kaplan–Meier estimate of the probability of lasting beyond {times[last]} "
            "months without the event?",
        ],
        prod(1 - 1 / size for size in at_risk),
        [
            (1 - (last + 1) / n, "That counts each censored time as an event."),
            (1 - so_far / n, "That keeps the censored cases at risk after they have left."),
            (
                1 - so_far / sum(events),
                "That drops the censored cases. They are at risk until they leave.",
            ),
        ],
        [
            f"Up to and including month {times[last]} there are {so_far} events.",
            f"The numbers at risk at those times are {', '.join(map(str, at_risk))}.",
            "Multiply the proportions that get through: "
            f"{' × '.join(f'{size - 1}/{size}' for size in at_risk)}.",
        ],
    )


@chapter.teaches("Survival as a GLM")
def constant_hazard(rng: Generator) -> Problem:
    (cases, event), n = pick(rng, STUDIES), whole(rng, 5, 7)
    times, events, table = follow_up(rng, n, [whole(rng, 0, 2), whole(rng, 3, n - 1)])
    count, total = sum(events), sum(times)
    until_events = sum(time for time, happened in zip(times, events, strict=True) if happened)
    return Calculation(
        [
            f"A made-up study follows {n} {cases} until {event}.",
            table,
            "If the hazard is constant, what is its maximum likelihood estimate, per month?",
        ],
        count / total,
        [
            (n / total, "That counts each censored time as an event."),
            (count / until_events, "The censored cases were at risk too. Add their months."),
            (count / n, "That is a proportion of cases. A hazard is a rate per unit of time."),
        ],
        [
            f"There are {count} events.",
            f"All the cases, censored or not, were at risk for {total} months between them.",
            "The hazard is the events divided by the time at risk.",
        ],
    )


@chapter.teaches("Survival as a GLM")
def survival_from_a_hazard_ratio(rng: Generator) -> Problem:
    cases, event = pick(rng, STUDIES)
    survival, beta = decimal(rng, 0.25, 0.75, 2), signed(rng, 0.3, 0.9, 2)
    ratio = exp(beta)
    return Calculation(
        [
            f"A made-up study follows two groups of {cases} until {event}. In group A, a "
            f"proportion of {survival} last a year without it. Hazards are proportional, and the "
            f"log hazard ratio of group B to group A is {beta}.",
            "What proportion of group B last a year?",
        ],
        survival**ratio,
        [
            (survival * ratio, "The ratio multiplies the hazard, and not the survival."),
            (
                1 - (1 - survival) * ratio,
                "The ratio multiplies the hazard, and not the proportion who have the event.",
            ),
            (survival ** (1 / ratio), "That takes the ratio of A to B."),
        ],
        [
            f"The hazard ratio is exp({beta}) = {ratio:.3f}.",
            f"Group A's cumulative hazard is −log({survival}) = {-log(survival):.3f}, so group "
            f"B's is {-ratio * log(survival):.3f}.",
            "Survival is exp(−H). That is group A's survival to the power of the hazard ratio.",
        ],
    )


@chapter.teaches("The complementary log-log link")
def event_in_a_period(rng: Generator) -> Problem:
    cases, event = pick(rng, STUDIES)
    intercept, slope = decimal(rng, -1.4, -0.4), signed(rng, 0.3, 0.8)
    eta = intercept + slope
    return Calculation(
        [
            f"A made-up study records the year in which {cases} have {event}. A binary regression "
            f"of the person-periods, with the complementary log-log link, has an intercept of "
            f"{intercept} for the first year, and a coefficient of {slope} for group B.",
            "What is the probability of the event in the first year, in group B?",
        ],
        1 - exp(-exp(eta)),
        [
            (exp(eta), "That is the year's cumulative hazard. Turn it into a probability."),
            (exp(-exp(eta)), "That is the probability of getting through without the event."),
            (1 / (1 + exp(-eta)), "That is the inverse of the logit link."),
        ],
        [
            f"The linear predictor is {intercept} + {slope} = {round(eta, 1) + 0.0}.",
            f"Its exponential, {exp(eta):.3f}, is the hazard added up over the year.",
            f"The chance of getting through is exp(−{exp(eta):.3f}). Take that from 1.",
        ],
    )


REMEDIES = {
    "Keep the model as it is": "Look at the p-values again. Does a small one speak for the model?",
    "Stratify by `site`": (
        "Stratifying helps if `site` is the term that fails. Which p-value is small, if any?"
    ),
    "Stratify by `group`": "Then `group` would get no hazard ratio, and it is your question.",
    "Give `group` an early and a late ratio": (
        "That helps if `group` is the term that fails. Which p-value is small, if any?"
    ),
}


@chapter.teaches("When hazards are not proportional")
def remedy_for_hazards(rng: Generator) -> Problem:
    cases, event = pick(rng, STUDIES)
    failing, right = pick(
        rng,
        [
            ("neither", "Keep the model as it is"),
            ("site", "Stratify by `site`"),
            ("group", "Give `group` an early and a late ratio"),
        ],
    )
    # The options are reworded at random, so that their lengths say nothing about the answer.
    endings = ["", ", and report that", ", and say so in the report of the study"]
    worded = {option: option + pick(rng, endings) for option in REMEDIES}
    p = {
        term: decimal(rng, 0.001, 0.004, 3) if term == failing else decimal(rng, 0.2, 0.9, 2)
        for term in ["group", "site"]
    }
    return one_of(
        rng,
        [
            f"A made-up study follows {whole(rng, 300, 900)} {cases} until {event}. You want the "
            "effect of `group`, and your Cox model adjusts for `site`. The test of proportional "
            "hazards gives:",
            Table(["term", "p"], list(p.items())),
            "What should you do?",
        ],
        worded[right],
        {worded[option]: why for option, why in REMEDIES.items()},
        [
            "A small p-value says that a term's hazard ratio changes with time. Here that holds "
            f"for {'neither term' if failing == 'neither' else f'`{failing}`'}.",
            "If a term fails and you only adjust for it, stratify by it. If it is your question, "
            "give it a ratio for each stretch of time.",
        ],
    )
