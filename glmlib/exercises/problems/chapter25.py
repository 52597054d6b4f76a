"""Practice problems for chapter 25."""

from math import exp

from numpy.random import Generator

from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, one_of
from glmlib.exercises.problems.settings import COUNTED

chapter = Chapter("25-positive-and-bounded")

AMOUNTS = [
    "the cost of a repair",
    "the length of a phone call",
    "the rainfall in a storm",
    "the weight of a catch",
    "the wait for a bus",
    "the size of an insurance claim",
]


@chapter.teaches("The log transformation and the lognormal model")
def lognormal_mean(rng: Generator) -> Problem:
    eta, sigma = decimal(rng, 1, 4), decimal(rng, 0.5, 1.3, 2)
    return Calculation(
        [
            f"A made-up regression predicts the logarithm of {pick(rng, AMOUNTS)}, with normal "
            f"noise. For one case it gives η = {eta}, with σ = {sigma}.",
            "What is the mean for such cases in the original units, before taking logarithms?",
        ],
        exp(eta + sigma**2 / 2),
        [
            (
                exp(eta),
                "That is the median. Back-transformation leaves out the long tail, which raises "
                "the mean.",
            ),
            (exp(eta + sigma**2), "The correction is half of σ²."),
            (exp(eta + sigma / 2), "The correction takes the variance, σ², and not σ."),
        ],
        [
            f"Exponentiating the prediction gives the median: exp({eta}) = {exp(eta):.2f}.",
            "Twice and half the median cancel in logarithms, but not in the outcome's units. So "
            f"the mean is larger, by the factor exp(σ² / 2) = {exp(sigma**2 / 2):.3f}.",
            f"Multiply the two: {exp(eta):.2f} × {exp(sigma**2 / 2):.3f}.",
        ],
    )


USES = {
    "`gamma`": "The gamma is for an amount above zero, with no ceiling.",
    "`beta`": "The beta is for a measured proportion, not a counted one, strictly between 0 and 1.",
    "`beta_binomial`": (
        "The beta-binomial is for successes out of known trials that vary more than a binomial "
        "allows."
    ),
    "`negative_binomial`": (
        "The negative binomial is for counts with no ceiling that vary more than a Poisson allows."
    ),
}
# The section on each family, and its page if that is another chapter's
SECTIONS = {
    "`gamma`": ("Gamma regression", ""),
    "`beta`": ("Beta regression for proportions", ""),
    "`beta_binomial`": ("The beta-binomial model", ""),
    "`negative_binomial`": ("The negative binomial", "14-counts"),
}


@chapter.teaches("The beta-binomial model")
def family_for_a_bounded_outcome(rng: Generator) -> Problem:
    measured = pick(
        rng,
        [
            "a leaf's area that is eaten",
            "the night that is spent asleep",
            "a plot that moss covers",
            "a budget that goes on rent",
        ],
    )
    counted = pick(
        rng,
        [
            "seeds in a tray germinate",
            "eggs in a box hatch",
            "words on a list are recalled",
            "penalties go in",
        ],
    )
    outcomes = [
        f"{pick(rng, AMOUNTS)}. It is never zero, and its spread grows with its mean",
        f"the proportion of {measured}. It is never none or all",
        f"how many of {whole(rng, 8, 25)} {counted}. The dispersion statistic of a first model is "
        f"{decimal(rng, 2, 5)}",
        f"the number of {pick(rng, COUNTED).what} in a week. The dispersion statistic of a first "
        f"model is {decimal(rng, 2, 5)}",
    ]
    right, outcome = pick(rng, list(zip(USES, outcomes, strict=True)))
    return one_of(
        rng,
        [
            f"In a made-up study with {whole(rng, 60, 400)} rows, the outcome is {outcome}.",
            "Which family suits it?",
        ],
        right,
        {name: f"{use} Is this outcome of that kind?" for name, use in USES.items()},
        [
            "Ask two things: is the outcome measured or counted, and has it a ceiling?",
            f"{USES[right]} That describes this outcome.",
        ],
    ).taught_in(*SECTIONS[right])
