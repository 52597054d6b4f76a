"""Keys to the project on penguins' bills."""

import pandas as pd

from glmlib import GLM, datasets
from glmlib.exercises.checker.kit import Defensible, Effect, Exercise, Number, Open
from glmlib.exercises.checker.source import Source

BIRDS = datasets.penguins().rename(
    columns={"Culmen Length (mm)": "length", "Culmen Depth (mm)": "depth"}
)
NEEDED = ["depth", "length", "Species", "Sex"]
ALIKE = "length + Species + Sex"
SOURCE = Source(
    outcomes=[BIRDS["depth"]],
    outcome_name="the depth of the bill",
    predictors=BIRDS.drop(columns=["depth", "Sample Number", "Individual ID", "Date Egg"]),
    fewest=300,
    spare=10,
)


def slope(predictors: str, outcome: str = "depth") -> pd.Series:
    formula = f"{outcome} ~ {predictors}"
    table = GLM(formula, BIRDS.dropna(subset=NEEDED)).least_squares().table
    return table.loc["length", ["estimate", "ci_low", "ci_high"]]


EXERCISES = [
    Exercise(
        id="P1.1",
        needs="page",
        opens_with=["penguins"],
        answer=Number(
            lambda: len(BIRDS.dropna(subset=["depth", "length"])),
            mistakes={
                "That is every row. Some birds were not measured.": lambda: len(BIRDS),
                "You dropped rows with any missing value, even in the comments.": lambda: len(
                    BIRDS.dropna()
                ),
                "You also dropped the birds of unknown sex. A model may have to, but their bills "
                "were measured.": lambda: len(BIRDS.dropna(subset=NEEDED)),
            },
            within=0,
        ),
        hints=[
            "For a column of numbers, `np.isnan(column)` is true wherever a value is missing.",
            "Only `Culmen Length (mm)` and `Culmen Depth (mm)` matter. Count the rows in which "
            "neither is missing.",
        ],
    ),
    Exercise(
        id="P1.2",
        needs="notebook",
        answer=Defensible(
            SOURCE.difference,
            {
                "Depth is a measurement, not a count or a category. Choose another family.": (
                    lambda fit: fit.family not in ("gaussian", "student_t", "lognormal", "gamma")
                ),
                "The question is about the length of the bill, which is not in this model.": (
                    lambda fit: not fit.uses(BIRDS["length"])
                ),
                "This compares birds of different species. Colour your plot by species.": (
                    lambda fit: not fit.uses(BIRDS["Species"])
                ),
                "Within a species, this still compares two groups of birds that differ in size. "
                "Look for them in your plot.": lambda fit: not fit.uses(BIRDS["Sex"]),
            },
        ),
        hints=[
            "Plot depth against length, and colour the dots by each categorical column in turn.",
            "A column that goes with both length and depth is a confounder. Expect more than one.",
        ],
    ),
    Exercise(
        id="P1.3",
        needs="notebook",
        answer=Effect(
            lambda: slope(ALIKE),
            mistakes={
                "That slope compares birds of different species.": lambda: slope("length"),
                "That slope compares males with females.": lambda: slope("length + Species"),
                "That slope allows for sex, but compares birds of different species.": lambda: (
                    slope("length + Sex")
                ),
                "That looks like a slope for the logarithm of depth. Give millimetres.": lambda: (
                    slope(ALIKE, "log(depth)")
                ),
                "That looks like a standardized slope. Give it in millimetres.": lambda: (
                    slope(ALIKE) * BIRDS["length"].std() / BIRDS["depth"].std()
                ),
            },
            estimates=(0.02, 0.11),
            widths=(0.05, 0.15),
            advice="If it does, check that both length and depth are in millimetres. With an "
            "interaction, a coefficient is the slope of one group only.",
        ),
        hints=[
            "`model.effects` gives the average slope on the outcome's scale, for any family.",
            "If you took the logarithm of depth, use the `lognormal` family to get millimetres.",
        ],
    ),
    Exercise(
        id="P1.4",
        needs="notebook",
        answer=Open(
            [
                "Data: it says how many records were used, and why the others were not.",
                "Model: it names the family and the predictors, and says why each is there.",
                "Checks: it says what was checked, what was found, and what was done about it.",
                "Result: it gives the slope in millimetres, with an interval, and judges its size.",
                "Robustness: it gives another defensible model's answer, and the unadjusted slope.",
                "Limits: it claims no cause, and notes that some records may not be independent.",
            ]
        ),
        hints=[
            "Could a reader repeat your analysis from the report alone?",
            "A reader who plots the raw data will see a falling cloud. Do you explain that?",
        ],
    ),
]
