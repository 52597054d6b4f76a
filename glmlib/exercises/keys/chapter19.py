"""Keys to the exercises on a theory-driven model."""

from functools import cache

import numpy as np
from scipy import optimize, stats

from glmlib import datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open


@cache
def experiment() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The stimuli, which of them are in A, and the choices of A."""
    data = datasets.category_learning()
    in_a = (data["category"] == "A").to_numpy()
    return data[["dim1", "dim2"]].to_numpy(), in_a, data["chose_a"].to_numpy()


def votes(c: float, w: float, judged: np.ndarray, stored: np.ndarray) -> np.ndarray:
    return np.exp(-c * np.abs(judged[:, None] - stored) @ [w, 1 - w])


def gcm(c: float, w: float, stimuli: np.ndarray, in_a: np.ndarray) -> np.ndarray:
    similarity = votes(c, w, stimuli, stimuli)
    return similarity @ in_a / similarity.sum(axis=1)


def accuracy(w: float, relabel: bool = True) -> float:
    stimuli, in_a, _ = experiment()
    in_a = stimuli[:, 0] <= 2 if relabel else in_a
    mu = gcm(1, w, stimuli, in_a)
    return np.where(in_a, mu, 1 - mu).mean()


def old_votes_new_key(w: float) -> float:
    stimuli, in_a, _ = experiment()
    mu = gcm(1, w, stimuli, in_a)
    return np.where(stimuli[:, 0] <= 2, mu, 1 - mu).mean()


def a_design(rng: np.random.Generator) -> tuple[float, float, np.ndarray, np.ndarray]:
    in_a = rng.permutation(8) < 4
    return rng.uniform(0.5, 2), rng.uniform(0.1, 0.4), rng.uniform(1, 4, size=(8, 2)), in_a


def prototype(c: float, w: float, stimuli: np.ndarray, in_a: np.ndarray) -> np.ndarray:
    means = np.array([stimuli[in_a].mean(axis=0), stimuli[~in_a].mean(axis=0)])
    similarity = votes(c, w, stimuli, means)
    return similarity[:, 0] / similarity.sum(axis=1)


@cache
def evidence(low: float, high: float) -> float:
    """The Bayes factor for w ~ Uniform(low, high) against w = 0.5."""
    stimuli, in_a, y = experiment()
    diffs, steps = np.abs(stimuli[:, None] - stimuli), (np.arange(100) + 0.5) / 100

    def marginal(w: float) -> float:
        similarity = np.exp(-5 * steps[:, None, None] * (diffs @ [w, 1 - w]))
        mu = similarity @ in_a / similarity.sum(axis=2)
        return stats.binom.pmf(y, 320, mu).prod(axis=1).mean()

    return np.mean([marginal(w) for w in low + (high - low) * steps]) / marginal(0.5)


def stretched(by: tuple[float, float]) -> np.ndarray:
    stimuli, in_a, y = experiment()
    return optimize.minimize(
        lambda theta: (
            -stats.binom.logpmf(y, 320, gcm(theta[0], theta[1], stimuli * by, in_a)).sum()
        ),
        [1, 0.5],
        method="Nelder-Mead",
    ).x


EXERCISES = [
    Exercise(
        id="19.1",
        needs="paper",
        answer=Choice(
            "d",
            why_not={
                "a": (
                    "that was so in the chapter, where the categories had four exemplars each. "
                    "Count the votes here."
                ),
                "b": (
                    "that happens when a stimulus resembles only itself. Is c then small or large?"
                ),
                "c": (
                    "w changes the distances. What is left of a distance once it is multiplied "
                    "by c?"
                ),
            },
        ),
        hints=[
            "What is `exp(-c * distance)` when `c` is 0?",
            "Every exemplar then has a vote of the same size.",
        ],
    ),
    Exercise(
        id="19.2",
        needs="page",
        opens_with=["category_learning"],
        answer=Number(
            lambda: [accuracy(0.5), accuracy(1)],
            mistakes={
                "That is the mean probability of answering A. For a member of B, the correct "
                "answer is B.": lambda: [0.5, 0.5],
                "Those are the chapter's categories. The exemplars must vote with their new "
                "labels.": lambda: [accuracy(0.5, False), accuracy(1, False)],
                "You mark the answers by the new labels, but the exemplars still vote with the "
                "old ones.": lambda: [old_votes_new_key(0.5), old_votes_new_key(1)],
                "Your second number attends to the wrong dimension.": lambda: [
                    accuracy(0.5),
                    accuracy(0),
                ],
            },
            within=0.005,
        ),
        hints=[
            "The chapter's `gcm` reads `in_a`. Copy the function, and make `in_a` an argument.",
            "The new labels are `stimuli[:, 0] <= 2`. An answer is correct with probability `mu` "
            "for a member of A, and `1 - mu` for a member of B.",
        ],
    ),
    Exercise(
        id="19.3",
        needs="page",
        opens_with=["category_learning"],
        answer=Function(
            prototype,
            inputs=a_design,
            mistakes={
                "All the exemplars still vote. Average them into two prototypes first.": gcm,
                "That is the probability of answering B.": lambda c, w, stimuli, in_a: prototype(
                    c, w, stimuli, ~in_a
                ),
                "`w` is the weight of the first dimension.": lambda c, w, stimuli, in_a: prototype(
                    c, 1 - w, stimuli, in_a
                ),
            },
        ),
        hints=[
            "A's prototype is `stimuli[in_a].mean(axis=0)`, and `~in_a` picks the members of B.",
            "`np.abs(stimuli - prototype)` has the differences on both dimensions. Weight its "
            "columns, turn the distance into a similarity, and divide A's similarity by the sum "
            "of the two.",
        ],
    ),
    Exercise(
        id="19.4",
        needs="notebook",
        answer=Number(
            lambda: evidence(0.5, 1),
            mistakes={
                "That is the chapter's value, or close to it. A prior on half the range must still "
                "add up to 1: average over that half alone.": lambda: evidence(0, 1),
                "That is upside down. The model with a free w goes on top.": lambda: (
                    1 / evidence(0.5, 1)
                ),
            },
            within=0.06,
        ),
        hints=[
            "A marginal likelihood is the mean of the likelihood over the values that the prior "
            "allows.",
            "The columns of the chapter's `likelihood` belong to `w_grid`. Keep those above 0.5.",
        ],
    ),
    Exercise(
        id="19.5",
        needs="paper",
        answer=Open(
            [
                "Convergence is about the sampler, and a narrow posterior about the amount of "
                "data. Neither is about fit, and the predictive check found two misses.",
                "The Bayes factor compares two versions of the GCM. Both assume exemplars, so it "
                "cannot support them.",
                "Against a different model, the regression, the GCM lost.",
                "The counts are pooled. The same w could come from a mix of people who favour "
                "different dimensions, so it says nothing about each person.",
            ]
        ),
        hints=[
            "Which two models did the Bayes factor compare? Which step of the chapter tested fit?",
            "What would the counts look like if some people watched only dimension 1, and the rest "
            "only dimension 2?",
        ],
    ),
    Exercise(
        id="19.6",
        needs="notebook",
        answer=Number(
            lambda: stretched((1.5, 1)),
            mistakes={
                "Those are the chapter's estimates. Do the new differences reach `gcm`? Its "
                "default arguments were fixed when it was defined.": lambda: stretched((1, 1)),
                "You stretched dimension 2.": lambda: stretched((1, 1.5)),
                "You stretched both dimensions.": lambda: stretched((1.5, 1.5)),
            },
            within=0.008,
            names=["c", "w"],
        ),
        hints=[
            "Write a new negative log-likelihood that calls `gcm` with the first of its two "
            "tables of differences multiplied by 1.5.",
            "Afterwards, compare `c * w * 1.5` and `c * (1 - w)` with the chapter's `c * w` and "
            "`c * (1 - w)`.",
        ],
    ),
]
