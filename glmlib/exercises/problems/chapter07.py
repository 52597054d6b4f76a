"""Practice problems for chapter 7."""

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, right_sentence
from glmlib.exercises.problems.settings import MEASURED

chapter = Chapter("07-comparing-models")


@chapter.teaches("AIC and BIC")
def aic_difference(rng: Generator) -> Problem:
    s, extra = pick(rng, MEASURED), whole(rng, 1, 4)
    small = decimal(rng, -180, -60)
    large = round(small + decimal(rng, 0.4, 7))
    gain = large - small
    difference = 2 * extra - 2 * gain
    return Calculation(
        [
            f"Two models of the `{s.y}` of some made-up {s.cases} are fitted to the same rows. K "
            "counts all their parameters.",
            Table(
                ["model", "log-likelihood", "K"],
                [["smaller", small, 3], ["larger", f"{large:.1f}", 3 + extra]],
            ),
            "What is the larger model's AIC minus the smaller model's?",
        ],
        difference,
        [
            (-2 * gain, "You left out the penalty for the extra parameters."),
            (
                -difference,
                "The sign is wrong. AIC takes minus twice the log-likelihood, and the question "
                "asks for larger minus smaller.",
            ),
            (2 * extra - gain, "The log-likelihood has to be doubled too."),
        ],
        [
            f"AIC = −2ℓ + 2K. The smaller model has {-2 * small:.1f} + 6 = {6 - 2 * small:.1f}.",
            f"The larger has {-2 * large:.1f} + {6 + 2 * extra} = {6 + 2 * extra - 2 * large:.1f}.",
            f"The difference is {difference:.1f}. Lower is better, so AIC leans to the "
            f"{'larger' if difference < 0 else 'smaller'} model.",
        ],
    )


@chapter.teaches("Reading a Bayes factor")
def posterior_from_bayes_factor(rng: Generator) -> Problem:
    s, factor, prior = pick(rng, MEASURED), decimal(rng, 2, 12), decimal(rng, 0.1, 0.4, 2)
    before = prior / (1 - prior)
    after = factor * before
    return Calculation(
        [
            f"{s.study} The Bayes factor for a slope against none is {factor}. Beforehand you "
            f"gave the slope a probability of {prior}, and the null model the rest.",
            "What probability should you give the slope now?",
        ],
        after / (1 + after),
        [
            (after, "Those are the posterior odds. Turn them into a probability."),
            (factor / (1 + factor), "That takes the two models to be equally probable beforehand."),
            (factor * prior, "A Bayes factor multiplies odds, and you multiplied a probability."),
        ],
        [
            f"The prior odds are {prior} / {1 - prior:.2f} = {before:.3f}.",
            f"The Bayes factor multiplies them: {factor} × {before:.3f} = {after:.3f}.",
            f"A probability is odds / (1 + odds): {after:.3f} / {1 + after:.3f}.",
        ],
    )


@chapter.teaches("Reading a Bayes factor")
def bayes_factor_sentence(rng: Generator) -> Problem:
    s, factor = pick(rng, MEASURED), decimal(rng, 3, 19)
    symbol, top, bottom = pick(
        rng, [("BF₁₀", "line", "null model"), ("BF₀₁", "null model", "line")]
    )
    return right_sentence(
        rng,
        [
            f"{s.study} Model 1 is the line, and model 0 is the null model, with no slope. The "
            f"result is {symbol} = {factor}.",
            "Which sentence is right?",
        ],
        [
            f"The data favour the {top} by {factor} to 1.",
            f"The data are {factor} times as probable under the {top} as under the {bottom}.",
            f"Whatever odds you gave the {top} against the {bottom}, these data multiply them by "
            f"{factor}.",
        ],
        [
            (
                f"The data favour the {bottom} by {factor} to 1.",
                "Look at the subscripts. The first names the model on top.",
            ),
            (
                f"The data are {factor} times as probable under the {bottom} as under the {top}.",
                "Look at the subscripts. The first names the model on top.",
            ),
            (
                f"Whatever you believed before, the {top} is now {factor} times as probable as "
                f"the {bottom}.",
                "Those are posterior odds. They equal the Bayes factor only if the prior odds "
                "were even.",
            ),
            (
                f"The {top} has {factor} times less error.",
                "A Bayes factor compares probabilities of the data, and not the sizes of "
                "residuals.",
            ),
            (
                f"At its best-fitting parameters, the {top} has {factor} times the likelihood of "
                f"the {bottom}.",
                "A Bayes factor averages each likelihood over the prior. It does not take the "
                "best fit.",
            ),
        ],
        [
            f"The first subscript names the model on top, which here is the {top}.",
            "A Bayes factor is a ratio of two probabilities of the data, each averaged over a "
            "model's prior.",
            "It says how far to change your odds. Where they end up depends on where they began.",
        ],
    )
