"""Practice problems for chapter 1."""

from math import exp

from numpy.random import Generator
from scipy.special import expit

from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, one_of
from glmlib.exercises.problems.settings import BINARY, COUNTED, MEASURED, NOMINAL, RATINGS

chapter = Chapter("01-models")

TYPES = {
    "Metric": (
        "A metric outcome is a measurement on a scale, on which any value between two others is "
        "possible."
    ),
    "Binary": "A binary outcome has just two possible values.",
    "Count": "A count says how many times something happened, and has no fixed ceiling.",
    "Nominal": "A nominal outcome is one of several levels that have no order.",
    "Ordinal": "An ordinal outcome is one of several levels in order, with steps of unknown size.",
}


MODELS = {
    "Metric": "Identity and normal",
    "Binary": "Logistic and Bernoulli",
    "Count": "Exponential and Poisson",
    "Nominal": "Soft-max and categorical",
    "Ordinal": "Thresholds and categorical",
}


def _study(rng: Generator) -> tuple[str, str]:
    """A type of outcome, and a sentence about a study that has one."""
    measured, binary, counted = pick(rng, MEASURED), pick(rng, BINARY), pick(rng, COUNTED)
    cases, what, (first, second, third) = pick(rng, NOMINAL)
    studies = {
        "Metric": (
            f"{measured.cases}, the outcome is the {measured.y} in {measured.unit}, rounded to a "
            "whole number"
        ),
        "Binary": f"{binary.cases}, the outcome is whether {binary.what}, stored as 1 or 2",
        "Count": (
            f"{counted.cases}, the outcome is the number of {counted.what}, which is mostly 1, 2 "
            "or 3"
        ),
        "Nominal": (
            f"{cases}, the outcome is the {what}, stored as 1 for {first}, 2 for {second} and 3 "
            f"for {third}"
        ),
        "Ordinal": (
            f"people, {pick(rng, RATINGS)}. The outcome is stored as 1 for low, 2 for middling "
            "and 3 for high"
        ),
    }
    right = pick(rng, list(TYPES))
    return right, f"In a made-up study of {whole(rng, 40, 400)} {studies[right]}."


@chapter.teaches("Types of outcome and predictor")
def outcome_type(rng: Generator) -> Problem:
    right, study = _study(rng)
    steps = [
        "Go by what the values mean. Every type can be stored as whole numbers.",
        f"{TYPES[right]} That describes this one.",
    ]
    feedback = {
        name: f"{meaning} Is that so here, whatever the codes look like?"
        for name, meaning in TYPES.items()
    }
    return one_of(rng, [f"{study} Of which type is it?"], right, feedback, steps)


@chapter.teaches("A link and a likelihood for each outcome")
def link_and_likelihood(rng: Generator) -> Problem:
    right, study = _study(rng)
    steps = [
        f"Find the type of the outcome first. {TYPES[right]} That describes this one.",
        "The inverse link must give a mean or a probability that suits the type, and the "
        "likelihood must give values that could occur.",
    ]
    feedback = {
        MODELS[name]: f"That pair is for another type. {meaning} Is that so here?"
        for name, meaning in TYPES.items()
    }
    question = "Which inverse link and likelihood suit this outcome?"
    return one_of(rng, [study, question], MODELS[right], feedback, steps)


@chapter.teaches("A link and a likelihood for each outcome")
def inverse_link(rng: Generator) -> Problem:
    s = pick(rng, COUNTED)
    intercept, slope, x = decimal(rng, 0.6, 1.8), signed(rng, 0.05, 0.25, 2), whole(rng, 2, 6)
    eta = intercept + slope * x
    return Calculation(
        [
            f"A made-up model for the number of {s.what} has the linear predictor η = {intercept} "
            f"+ {slope} × `{s.x}`, the exponential as its inverse link, and a Poisson likelihood.",
            f"What is the mean count μ when `{s.x}` is {x}?",
        ],
        exp(eta),
        [
            (
                eta,
                "That is the linear predictor η. The inverse link has yet to turn it into a mean.",
            ),
            (
                expit(eta),
                "You used the logistic function, which gives a probability. A count has another "
                "inverse link.",
            ),
            (
                exp(intercept) + slope * x,
                "You exponentiated the intercept alone. The inverse link acts on the whole of η.",
            ),
        ],
        [
            f"The linear predictor comes first: η = {intercept} + {slope} × {x} = {eta:.2f}.",
            f"η could be negative, and a mean count cannot. So μ = exp({eta:.2f}) = "
            f"{exp(eta):.3f}.",
            "The likelihood then scatters whole numbers around μ, which need not be whole itself.",
        ],
    )


@chapter.teaches("The prior and the posterior")
def bayes_rule(rng: Generator) -> Problem:
    subject = pick(
        rng,
        [
            "taster has to pick the dearer of two teas",
            "dog has to pick the baited one of two boxes",
            "listener has to pick the higher of two notes",
            "dealer has to pick the real one of two coins",
        ],
    )
    skill, prior, tries = decimal(rng, 0.7, 0.95, 2), decimal(rng, 0.05, 0.4, 2), whole(rng, 3, 6)
    skilled, guessing = skill**tries, 0.5**tries
    total = prior * skilled + (1 - prior) * guessing
    return Calculation(
        [
            f"In a made-up test, a {subject}. There are {tries} independent tries, and all of them "
            "are right. Only two values of the chance of success θ are possible: 0.5 (guessing) "
            f"and {skill} (skill). Your prior probability of skill was {prior}.",
            "What is the posterior probability of skill?",
        ],
        prior * skilled / total,
        [
            (
                skilled,
                "That is the likelihood: the probability of the data given skill. The question "
                "runs the other way.",
            ),
            (
                prior * skilled,
                "That is likelihood times prior. It still has to be scaled, so that the two "
                "posteriors add up to 1.",
            ),
            (
                skilled / (skilled + guessing),
                "You left out the prior, as if skill and guessing had been equally probable.",
            ),
        ],
        [
            f"The likelihood of {tries} successes is θ multiplied by itself {tries} times: "
            f"{skilled:.4f} with skill, and {guessing:.4f} by guessing.",
            f"Multiply each by its prior: {prior} × {skilled:.4f} = {prior * skilled:.4f}, and "
            f"{1 - prior:.2f} × {guessing:.4f} = {(1 - prior) * guessing:.4f}.",
            f"The posterior is skill's part over their sum: {prior * skilled:.4f} / {total:.4f}.",
        ],
    )
