"""Practice problems for chapter 24."""

from math import sqrt

from numpy.random import Generator

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import Calculation, Problem, one_of
from glmlib.exercises.problems.settings import MEASURED

chapter = Chapter("24-planning")


@chapter.teaches("Planning for precision")
def size_for_a_margin(rng: Generator) -> Problem:
    s, n, margin = pick(rng, MEASURED), whole(rng, 30, 80), decimal(rng, 3, 8)
    aim = round(margin * rng.uniform(0.35, 0.7), 1)
    ratio = margin / aim
    return Calculation(
        [
            f"A made-up study with {n} {s.cases} in each group estimates a difference with a "
            f"margin of error of {margin} {s.unit}. You want a margin of {aim}.",
            "About how many do you need in each group, if the noise and the critical t stay the "
            "same?",
        ],
        n * ratio**2,
        [
            (
                n * ratio,
                "You scaled the sample by the ratio of the margins. A margin falls only with the "
                "square root of n.",
            ),
            (
                n * sqrt(ratio),
                "The root is on the wrong side. The margin goes with 1 / √n, so n goes with its "
                "square.",
            ),
            (
                n * ratio**2 - n,
                "That is how many more you need. The question asks for the whole group.",
            ),
        ],
        [
            f"The margin has to shrink by a factor of {margin} / {aim} = {ratio:.3f}.",
            f"It falls with √n, so n must grow by the square of that: {n} × {ratio**2:.3f}.",
            "Round up. Margins vary from study to study, so this size reaches the aim about half "
            "the time.",
        ],
        within=0.015 * n * ratio**2,
    )


@chapter.teaches("The precision of a simulated power")
def error_of_a_power(rng: Generator) -> Problem:
    s, n, studies = pick(rng, MEASURED), whole(rng, 15, 60), pick(rng, [100, 200, 400, 500, 1000])
    hits = round(studies * rng.uniform(0.55, 0.88))
    power = hits / studies
    variance = power * (1 - power)
    return Calculation(
        [
            f"To plan a made-up experiment with {n} {s.cases} in each group, you simulate "
            f"{studies} studies. Of these, {hits} detect the effect.",
            "What is the Monte Carlo standard error of the power, as a proportion?",
        ],
        sqrt(variance / studies),
        [
            (power, "That is the power itself. The question asks how precisely you know it."),
            (
                sqrt(variance / n),
                "You divided by the size of a group. The power is a proportion of the simulated "
                "studies.",
            ),
            (
                sqrt(power / studies),
                "The variance of a proportion has two factors, itself and one minus itself.",
            ),
        ],
        [
            f"The power is estimated as {hits} / {studies} = {power:.3f}.",
            f"Like any proportion, it has the standard error √({power:.3f} × {1 - power:.3f} / "
            f"{studies}).",
            "More simulated studies would shrink this error. Only a better design would raise "
            "the power.",
        ],
    )


@chapter.teaches("Equivalence tests")
def equivalence(rng: Generator) -> Problem:
    s, bound = pick(rng, MEASURED), whole(rng, 3, 8)
    differs, is_small = rng.random() < 0.5, rng.random() < 0.5
    se = round(bound * (rng.uniform(0.1, 0.16) if is_small else rng.uniform(0.65, 0.9)), 2)
    estimate = round(se * (signed(rng, 2.4, 3.4) if differs else signed(rng, 0.3, 1.3)), 2)
    rows = [
        [level, f"{estimate - z * se:.2f}", f"{estimate + z * se:.2f}"]
        for level, z in [("90%", 1.645), ("95%", 1.96)]
    ]
    verdicts = {
        (True, True): "Both that it is not zero, and that it is too small to matter",
        (True, False): "Only that it is not zero",
        (False, True): "Only that it is too small to matter",
        (False, False): "Neither that it is not zero, nor that it is too small to matter",
    }
    of_zero = "Look at whether the 95% interval holds zero: that is the ordinary test."
    of_bounds = (
        "Equivalence is shown if the 90% interval lies within the bounds, whether or not it "
        "holds zero."
    )
    return one_of(
        rng,
        [
            f"Two made-up groups of {s.cases} are compared on `{s.y}`. A difference of under "
            f"{bound} {s.unit} would not matter. These are confidence intervals for the "
            "difference.",
            Table(["level", "low", "high"], rows),
            "What has the study shown about the difference, at the 5% level?",
        ],
        verdicts[differs, is_small],
        {text: of_bounds if claim[0] == differs else of_zero for claim, text in verdicts.items()},
        [
            "The ordinary test asks whether the 95% interval excludes zero. It "
            f"{'does' if differs else 'does not'}.",
            f"The two one-sided tests ask whether the 90% interval lies between −{bound} and "
            f"{bound}. It {'does' if is_small else 'does not'}.",
            "These are separate questions, and a study can settle both, one or neither.",
        ],
    )
