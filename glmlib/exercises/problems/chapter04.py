"""Practice problems for chapter 4."""

from math import sqrt

import numpy as np
from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.drawing import trace_plot
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Claim, Problem, one_of, wrong_sentence
from glmlib.exercises.problems.settings import MEASURED

chapter = Chapter("04-bayesian-regression")

TRACES = {
    "Nothing: the chains mix well": (
        "Healthy chains all jump about in one level band, from start to end."
    ),
    "One chain keeps apart from the others": (
        "A chain that keeps apart has a level band of its own, above or below the rest."
    ),
    "One chain is stuck for a long stretch": (
        "A stuck chain rejects every proposal, and draws a flat line."
    ),
    "The chains have a trend": (
        "With a trend, all the chains climb or fall together, since they have not yet reached "
        "the posterior."
    ),
}


@chapter.teaches("Convergence: trace plots, R-hat and the ESS")
def trace_fault(rng: Generator) -> Problem:
    s = pick(rng, MEASURED)
    healthy, apart, stuck, trend = TRACES
    right, odd_one = pick(rng, list(TRACES)), whole(rng, 0, 2)
    chains = rng.normal(whole(rng, 4, 8), 0.5, size=(3, 60))
    if right == apart:
        chains[odd_one] += signed(rng, 2, 3)
    elif right == stuck:
        start = whole(rng, 3, 24)
        chains[odd_one, start : start + 32] = chains[odd_one].mean() + signed(rng, 0.8, 1.1)
    elif right == trend:
        chains += np.linspace(-1, 1, 60) * signed(rng, 1.2, 2)
    verdict = (
        "Go on to R-hat, the ESS and the divergences."
        if right == healthy
        else (
            "Do not read results from these draws. Warm up for longer, or look for a fault in "
            "the model."
        )
    )
    return one_of(
        rng,
        [
            f"{s.study} Here is a stretch of three chains for the slope.",
            trace_plot(chains),
            "What is wrong, if anything?",
        ],
        right,
        {name: f"{look} Is that what you see?" for name, look in TRACES.items()},
        [
            "Ask whether the band is level, whether all the chains share it, and whether each "
            "keeps moving.",
            f"{TRACES[right]} So it is here.",
            verdict,
        ],
    )


@chapter.teaches("Convergence: trace plots, R-hat and the ESS")
def sampler_summary(rng: Generator) -> Problem:
    s = pick(rng, MEASURED)
    checks = {
        "All the checks pass": (
            "Look again. We want R-hat at most 1.01, an ESS of 400 or more in every row, and no "
            "divergences."
        ),
        "The chains disagree": "That would show as an R-hat above 1.01.",
        "The draws hold too little information": (
            "That would show as an ESS below 400. An ESS below the number of draws is usual."
        ),
        "Part of the posterior may have been missed at a sharp bend": (
            "That is what divergences warn of, and there are none."
        ),
    }
    _, disagree, too_few, crashed = checks
    right, odd_one = pick(rng, list(checks)), whole(rng, 0, 2)
    ess = [whole(rng, 450, 3500) for _ in range(3)]
    r_hat = [pick(rng, [1.0, 1.0, 1.01]) for _ in range(3)]
    divergences = whole(rng, 12, 90) if right == crashed else 0
    if right == disagree:
        r_hat[odd_one], ess[odd_one] = decimal(rng, 1.02, 1.03, 2), whole(rng, 410, 480)
    if right == too_few:
        ess[odd_one] = whole(rng, 120, 330)
    rows = zip(["Intercept", s.x, "sigma"], ess, r_hat, strict=True)
    table = Table(["", "ess_bulk", "r_hat"], [[name, size, f"{r:.2f}"] for name, size, r in rows])
    return one_of(
        rng,
        [
            f"{s.study} The sampler makes 8000 draws, with {divergences} divergences.",
            table,
            "What do the checks say?",
        ],
        right,
        checks,
        [
            f"R-hat says whether the chains agree. The largest is {max(r_hat):.2f}, and we accept "
            "up to 1.01.",
            f"The ESS says how many independent draws ours are worth. The smallest is {min(ess)}, "
            "and we want 400.",
            "A divergence warns that a sharp bend threw the sampler off. There are "
            f"{divergences}, and we want none.",
        ],
    )


@chapter.teaches("Convergence: trace plots, R-hat and the ESS")
def monte_carlo_error(rng: Generator) -> Problem:
    s, sd, ess = pick(rng, MEASURED), decimal(rng, 0.5, 2.5, 2), 10 * whole(rng, 40, 200)
    return Calculation(
        [
            f"{s.study} In 4000 draws, the slope has a posterior SD of {sd} and an ESS of {ess}.",
            "What is the Monte Carlo standard error of its posterior mean?",
        ],
        sd / sqrt(ess),
        [
            (
                sd / sqrt(4000),
                "You used the number of draws. Each resembles the one before, so they are worth "
                "fewer.",
            ),
            (
                sd / ess,
                "You divided by the ESS itself. An average's error falls with the square root.",
            ),
        ],
        [
            f"The draws are worth {ess} independent ones, so the MCSE is {sd} / √{ess} = "
            f"{sd / sqrt(ess):.4f}.",
            "Another run would move the posterior mean by about this much. More draws shrink the "
            "MCSE, and only more data shrink the posterior SD.",
        ],
    )


@chapter.teaches("Reading the posterior")
def wrong_about_a_posterior(rng: Generator) -> Problem:
    s, mean, sd = pick(rng, MEASURED), decimal(rng, 2, 5, 2), decimal(rng, 0.3, 0.8, 2)
    low, high, ess = f"{mean - 1.96 * sd:.2f}", f"{mean + 1.96 * sd:.2f}", whole(rng, 900, 2900)
    checks = "Convergence: trace plots, R-hat and the ESS"
    return wrong_sentence(
        rng,
        [
            f"{s.study} Four chains make 4000 draws in all, and every R-hat is 1.00. Here is the "
            "slope's row of `summarize(post)`.",
            Table(
                ["", "mean", "sd", "hdi_low", "hdi_high", "ess"],
                [["beta_1", f"{mean:.2f}", f"{sd:.2f}", low, high, ess]],
            ),
        ],
        [
            Claim(
                "Equal-tailed and highest-density intervals",
                f"Given the model, there is a 5% chance of a slope outside {low} to {high}.",
                f"Given the model, the data rule out a slope outside {low} to {high}.",
                "The HDI holds 95% of the posterior. Values outside it are less probable, and "
                "still possible.",
            ),
            Claim(
                checks,
                "Four times the draws would about halve the Monte Carlo standard error.",
                "Four times the draws would about halve the posterior standard deviation.",
                "More draws describe the same posterior more precisely. It takes more data to "
                "make the posterior narrower.",
            ),
            Claim(
                checks,
                f"The draws tell us as much about the slope as {ess} independent ones.",
                f"The sampler kept {ess} draws of the slope, and rejected the others.",
                "All the draws are kept. The ESS is lower because each resembles the one before.",
            ),
            Claim(
                checks,
                "The R-hat values say that the chains agree with each other.",
                "The R-hat values say that the model agrees with the data.",
                "R-hat checks the sampler. A model that does not suit the data can be sampled "
                "perfectly well.",
            ),
            Claim(
                "Reading the posterior",
                f"P(slope > {mean:.0f}) is the proportion of the draws that lie above {mean:.0f}.",
                f"P(slope > {mean:.0f}) is the height of the posterior's curve at {mean:.0f}.",
                "A probability is an area under the curve, which we get by counting draws. A "
                "height is a density.",
            ),
            Claim(
                "Equal-tailed and highest-density intervals",
                "A 95% HDI is always the shortest range that holds 95% of the draws.",
                "A 95% HDI always leaves out 2.5% of the draws at each of its ends.",
                "The HDI is the shortest interval. The equal-tailed one cuts 2.5% off each end, "
                "and for a skewed posterior the two differ.",
            ),
        ],
    )
