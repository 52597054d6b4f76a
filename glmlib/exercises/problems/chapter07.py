"""Practice problems for chapter 7."""

from math import log, pi, sqrt

import numpy as np
from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, whole
from glmlib.exercises.problems.drawing import curves_plot
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import (
    Calculation,
    Claim,
    Problem,
    right_sentence,
    wrong_sentence,
)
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


def _bell(x: np.ndarray, mean: float, peak: float) -> np.ndarray:
    """The normal density that has this height at its mean."""
    return peak * np.exp(-pi * (peak * (x - mean)) ** 2)


@chapter.teaches("The Savage–Dickey ratio")
def savage_dickey(rng: Generator) -> Problem:
    s, peak = pick(rng, MEASURED), decimal(rng, 0.62, 0.78, 2)
    # Both curves cross zero on a grid line, so that their heights can be read.
    before, after = pick(rng, [0.2, 0.3, 0.4]), whole(rng, 1, 6) / 10
    mean = sqrt(log(peak / after) / pi) / peak
    slopes = np.linspace(-3, 3, 61)
    curves = {"the prior": _bell(slopes, 0, before), "the posterior": _bell(slopes, mean, peak)}
    plot = curves_plot(slopes, curves, np.arange(-3, 4), np.arange(9) / 10, ("slope", "density"))
    symbol, power = pick(rng, [("BF₀₁", 1), ("BF₁₀", -1)])
    return Calculation(
        [
            f"{s.study} Model 1 is the line, and model 0 fixes its slope at zero. Here is the "
            "slope under model 1.",
            plot,
            f"What is {symbol}?",
        ],
        (after / before) ** power,
        [
            (
                (before / after) ** power,
                "That has the other model on top. If the data raise the density at zero, they "
                "favour the null model.",
            ),
            (
                (peak / before) ** power,
                "You compared the two peaks. Read both curves at the value that the null model "
                "names.",
            ),
        ],
        [
            f"At a slope of 0, the prior's height is {before} and the posterior's is {after}.",
            f"The posterior's over the prior's is BF₀₁ = {after / before:.3g}, with the null "
            f"model on top. BF₁₀ is one over that, {before / after:.3g}.",
            f"So the data favour the {'null model' if after > before else 'line'}.",
        ],
        within=0.05 * (after / before) ** power,
    )


@chapter.teaches("AIC and BIC")
def wrong_about_aic(rng: Generator) -> Problem:
    s, n = pick(rng, MEASURED), whole(rng, 25, 60)
    line = round(-n * rng.uniform(2.9, 3.4), 1)
    curve = line + pick(rng, [decimal(rng, 0.1, 0.7), decimal(rng, 1.3, 1.9)])
    fits = sorted([(6 - 2 * line, "line", 3, line), (8 - 2 * curve, "curve", 4, curve)])
    (best, winner, _, _), (worst, loser, _, _) = fits
    rows = [[name, k, f"{ll:.1f}", f"{aic:.1f}", f"{aic - best:.1f}"] for aic, name, k, ll in fits]
    return wrong_sentence(
        rng,
        [
            f"{s.study} For its {n} cases, `compare` ranks a line and a curve, which adds "
            f"`I({s.x}**2)`.",
            Table(["", "n_parameters", "loglik", "aic", "delta_aic"], rows),
        ],
        [
            Claim(
                "AIC and BIC",
                f"If anything, AIC expects the {winner} to predict new data better.",
                f"If anything, AIC expects the {loser} to predict new data better.",
                "AIC is a cost, so lower is better.",
            ),
            Claim(
                "Nested models",
                "The curve's log-likelihood could not have been below the line's.",
                "The curve's higher log-likelihood shows that the mean is not a line.",
                "The line is nested in the curve, which therefore fits at least as well, even if "
                "the truth is a line.",
            ),
            Claim(
                "AIC and BIC",
                "The three parameters of the line are two coefficients and σ.",
                "The three parameters of the line are three coefficients.",
                "K counts all that was estimated: the intercept, the slope and the noise.",
            ),
            Claim(
                "AIC and BIC",
                f"A difference in AIC of {worst - best:.1f} leaves both models in the running.",
                f"A difference in AIC of {worst - best:.1f} is enough to rule out one model.",
                "A difference of up to 2 decides little. One of 10 or more is large.",
            ),
            Claim(
                "AIC and BIC",
                "AICs above 100 say nothing about whether the models are any good.",
                "AICs above 100 say that neither of the two models is any good.",
                "An AIC by itself means nothing. It changes with the number of rows, and even "
                "with the outcome's units.",
            ),
            Claim(
                "AIC and BIC",
                "BIC would charge more than AIC for the curve's extra coefficient.",
                "BIC would charge less than AIC for the curve's extra coefficient.",
                f"AIC charges 2 for a parameter, and BIC charges log n, here {log(n):.1f}.",
            ),
            Claim(
                "What goes wrong: a Bayes factor with a vague prior",
                "A vague prior on the extra coefficient tilts a Bayes factor to the line.",
                "A vague prior on the extra coefficient keeps a Bayes factor neutral.",
                "A vague prior wastes its weight on absurd values, and so favours the model "
                "without that coefficient.",
            ),
        ],
    )
