"""Practice problems for chapter 1."""

from math import comb, exp

import numpy as np
from numpy.random import Generator
from scipy.special import betainc, expit

from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.drawing import curves_plot
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import (
    Calculation,
    Claim,
    Problem,
    Selection,
    one_of,
    wrong_sentence,
)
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


CURVES = {
    "prior": "The prior takes no notice of the score, so its peak can be anywhere.",
    "likelihood": "The likelihood peaks at the proportion of right answers, whatever the prior.",
    "posterior": (
        "The posterior is the product of the other two, so here it lies between them and is "
        "narrower than either."
    ),
}


@chapter.teaches("The prior and the posterior")
def which_curve(rng: Generator) -> Problem:
    tries = whole(rng, 14, 30)
    centre, proportion = rng.permutation([rng.uniform(0.3, 0.4), rng.uniform(0.68, 0.78)])
    right = round(proportion * tries)
    theta = np.linspace(0, 1, 61)
    prior = np.exp(-(((theta - centre) / rng.uniform(0.085, 0.115)) ** 2) / 2)
    likelihood = theta**right * (1 - theta) ** (tries - right)
    shapes = dict(zip(CURVES, [prior, likelihood, prior * likelihood], strict=True))
    names = [list(CURVES)[i] for i in rng.permutation(3)]
    curves = {
        f"curve {number}": shapes[name] / np.trapezoid(shapes[name], theta)
        for number, name in enumerate(names, start=1)
    }
    wanted = pick(rng, names)
    return Selection(
        [
            f"In a made-up quiz, a player is right in {right} of {tries} tries. Here are the "
            "prior, the likelihood and the posterior of her chance of success θ, in some order. "
            "Each is scaled to the same area.",
            curves_plot(theta, curves, np.arange(11) / 10, np.arange(5) * 2, ("θ", "height")),
            f"Which is the {wanted}?",
        ],
        [
            (curve.capitalize(), None if name == wanted else f"That is the {name}. {CURVES[name]}")
            for curve, name in zip(curves, names, strict=True)
        ],
        [
            f"{CURVES['likelihood']} That is {right} / {tries} = {right / tries:.2f}.",
            CURVES["posterior"],
            "The remaining curve is the prior.",
        ],
    ).taught_in("The likelihood" if wanted == "likelihood" else "The prior and the posterior")


@chapter.teaches("The likelihood")
def wrong_about_likelihood(rng: Generator) -> Problem:
    taster, tries = pick(rng, ["tea", "wine", "coffee", "cheese"]), whole(rng, 12, 40)
    right = tries // 2 + whole(rng, 2, 4)
    guessing = f"{comb(tries, right) / 2**tries:.3f}"
    above = f"{1 - betainc(right + 1, tries - right + 1, 0.5):.2f}"
    return wrong_sentence(
        rng,
        [
            f"In a made-up test, a {taster} taster is right in {right} of {tries} tries. At θ = "
            f"0.5, which is guessing, the likelihood is {guessing}. With a uniform prior, the "
            f"posterior gives P(θ > 0.5) = {above}."
        ],
        [
            Claim(
                "The likelihood",
                f"If she guesses, the probability of this score is {guessing}.",
                f"With this score, the probability that she guesses is {guessing}.",
                "A likelihood is the probability of the data given θ. To turn it round takes a "
                "prior and Bayes' rule.",
            ),
            Claim(
                "The prior and the posterior",
                f"Whatever the prior, the likelihood peaks at θ = {right / tries:.2f}.",
                f"Whatever the prior, the posterior peaks at θ = {right / tries:.2f}.",
                "The likelihood takes no notice of the prior, while the posterior is pulled "
                "towards it.",
            ),
            Claim(
                "The prior and the posterior",
                f"With this prior, she is better than a guesser with probability {above}.",
                f"With this prior, her next try is right with probability {above}.",
                "P(θ > 0.5) says how sure we are that she has some skill. Her chance on one try "
                "is θ itself.",
            ),
            Claim(
                "The prior and the posterior",
                "Over any grid of values of θ, the posterior must add up to 1.",
                "Over any grid of values of θ, the likelihood must add up to 1.",
                "Bayes' rule scales the posterior to add up to 1. The likelihood is no "
                "distribution of θ, and can add up to anything.",
            ),
            Claim(
                "The likelihood",
                "Along the likelihood's curve, θ changes and the score stays fixed.",
                "Along the likelihood's curve, the score changes and θ stays fixed.",
                "We have one score, and ask each value of θ how probable it makes that score.",
            ),
            Claim(
                "The prior and the posterior",
                "A sceptic, with a narrow prior at 0.5, would be less sure of her skill.",
                "A sceptic, with a narrow prior at 0.5, would get a lower likelihood.",
                "A prior changes the posterior. The likelihood comes from the data alone, and is "
                "the same for everyone.",
            ),
        ],
    )
