"""Practice problems for chapter 4."""

from math import sqrt

import numpy as np
from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.drawing import trace_plot
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, one_of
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
