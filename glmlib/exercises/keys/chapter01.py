"""Keys to the exercises on models and the blueprint."""

import numpy as np
from scipy import stats

from glmlib import datasets, links
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open


def posterior_mean(right: int, pairs: int, sceptic: bool = True) -> float:
    theta = np.linspace(0, 1, 101)
    prior = stats.norm.pdf(theta, 0.5, 0.1) if sceptic else 1
    return np.average(theta, weights=prior * stats.binom.pmf(right, pairs, theta))


def best_midpoint(add: bool = False, touching_hits: bool = False) -> float:
    cars, midpoints = datasets.cars(), np.linspace(5, 25, 2001)
    mu = links.logistic(0.5 * (cars["speed"].to_numpy() - midpoints[:, None]))
    hit = cars["distance"] >= 50 if touching_hits else cars["distance"] > 50
    each = stats.bernoulli.pmf(hit.to_numpy(int), mu)
    return midpoints[np.argmax(each.sum(axis=1) if add else each.prod(axis=1))]


EXERCISES = [
    Exercise(
        id="1.1",
        needs="paper",
        answer=Choice(
            "b",
            why_not={
                "a": "this could predict a mean of 6. Would that tell you anything about buses?",
                "c": "the values are whole numbers, but does line 7 count seven of anything?",
                "d": "thresholds need levels in an order. Is line 9 more of something than line 5?",
            },
        ),
        hints=[
            "Decide on the type of the outcome first. The predictor's type plays no part.",
            "Suppose that the bus company used colours in place of numbers. Would anything be "
            "lost?",
        ],
    ),
    Exercise(
        id="1.2",
        needs="paper",
        answer=Number(
            lambda: stats.poisson.pmf(0, np.exp(0.8)),
            mistakes={
                "That is eta, the first step of three.": lambda: 0.8,
                "That is mu, the mean number of ice creams. One step remains.": lambda: np.exp(0.8),
                "You gave eta to the likelihood. It has to go through the inverse link first.": (
                    lambda: stats.poisson.pmf(0, 0.8)
                ),
                "The logistic function is for a binary outcome. Which one is for a count?": (
                    lambda: stats.poisson.pmf(0, links.logistic(0.8))
                ),
            },
            within=0.004,  # room for a rounded mu
        ),
        hints=[
            "Take the three steps in order: linear predictor, inverse link, likelihood.",
            "For a count, mu is e to the power of eta.",
        ],
    ),
    Exercise(
        id="1.3",
        needs="paper",
        answer=Open(
            [
                "Her number is the probability of exactly her score if she guesses. She has turned "
                "it into the probability that she guesses, given her score.",
                "Likelihoods of different parameter values need not add up to 1, so subtracting "
                "one from 1 gives nothing useful.",
                "A probability that she guesses needs a prior and Bayes' rule, and it will depend "
                "on that prior.",
            ]
        ),
        hints=[
            "Finish the sentence: her number is the probability of what, given what?",
            "Try her argument on someone who calls as many coin tosses. Must likelihoods add up "
            "to 1?",
        ],
    ),
    Exercise(
        id="1.4",
        needs="page",
        answer=Number(
            lambda: posterior_mean(30, 40),
            mistakes={
                "That uses the second evening alone. The sceptic remembers the first.": lambda: (
                    posterior_mean(18, 20)
                ),
                "That is the open mind's answer. Start from the sceptic's prior.": lambda: (
                    posterior_mean(30, 40, sceptic=False)
                ),
                "That is her proportion of right answers, which ignores the prior.": lambda: (
                    30 / 40
                ),
                "That is the average height of the curve. For the mean of theta, multiply each "
                "value of theta by its probability and add up.": lambda: 1 / 101,
                "That counts the first evening twice.": lambda: posterior_mean(42, 60),
            },
            within=0.003,
        ),
        earlier=[Number(lambda: posterior_mean(25, 30), within=0.003)],
        hints=[
            "What the sceptic believed after the first evening is the prior for the second.",
            "Multiply `bell` by each evening's likelihood, and scale the product to add up to 1.",
        ],
    ),
    Exercise(
        id="1.5",
        needs="page",
        answer=Function(
            lambda beta_0, beta_1, gain, threshold: (gain * (beta_0 - threshold), gain * beta_1),
            inputs=lambda rng: tuple(rng.uniform(0.5, 3, size=4)),
            mistakes={
                "The threshold is inside the brackets, so the gain multiplies it too.": (
                    lambda b0, b1, gain, threshold: (gain * b0 - threshold, gain * b1)
                ),
                "The gain multiplies all of the line, and not just its slope.": (
                    lambda b0, b1, gain, threshold: (b0 - threshold, gain * b1)
                ),
                "Check the sign of the threshold in the formula.": (
                    lambda b0, b1, gain, threshold: (gain * (b0 + threshold), gain * b1)
                ),
                "Those are the right two numbers in the wrong order.": (
                    lambda b0, b1, gain, threshold: (gain * b1, gain * (b0 - threshold))
                ),
            },
        ),
        hints=[
            "Write out `gain * (beta_0 + beta_1 * x - threshold)` and multiply through.",
            "Collect what multiplies x, and what does not. With a gain of 1 and a threshold "
            "of 0, your function should change nothing.",
        ],
    ),
    Exercise(
        id="1.6",
        needs="page",
        opens_with=["cars"],
        answer=Number(
            best_midpoint,
            mistakes={
                "You added the cars' probabilities. For all to happen together, multiply.": (
                    lambda: best_midpoint(add=True)
                ),
                "You counted a car that stops exactly at the wall as a hit. Use `>`, not `>=`.": (
                    lambda: best_midpoint(touching_hits=True)
                ),
            },
            within=0.06,
        ),
        hints=[
            "Start with one value, such as `m = 10`. Compute eta for every car, and then mu.",
            "`np.where(hit, mu, 1 - mu)` is the probability of what each car did, and `np.prod` "
            "multiplies them. Do that for each m, and use `np.argmax`.",
        ],
    ),
]
