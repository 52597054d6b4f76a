"""The messy sheets that exercise 20.6 hands to the learner."""

import numpy as np
import pandas as pd
from scipy import special


def typed_seeds() -> pd.DataFrame:
    """A simulated germination experiment, in which one typist wrote "y" for "yes"."""
    rng = np.random.default_rng(6)
    soaked, depth = rng.permutation(np.repeat([0, 1], 100)), rng.uniform(0.5, 5, 200).round(1)
    came_up = rng.random(200) < special.expit(1 + soaked - 0.6 * depth)
    sheet = pd.DataFrame(
        {
            "Seed": np.arange(1, 201),
            "Soaked": np.where(soaked, "yes", "no"),
            "Depth (cm)": depth,
            "Came up": np.where(came_up, "yes", "no"),
        }
    )
    sheet.loc[130:, "Soaked"] = sheet.loc[130:, "Soaked"].replace({"yes": "y"})
    return sheet


def with_codes_and_repeats(sheet: pd.DataFrame, unmeasured: np.ndarray) -> pd.DataFrame:
    sheet.loc[unmeasured, "Depth (cm)"] = 999
    return pd.concat([sheet[:110], sheet[100:]], ignore_index=True)


def sowing_sheet() -> pd.DataFrame:
    """The sheet of exercise 20.6. Which depths are unknown is decided by lot."""
    unmeasured = np.random.default_rng(20).choice(200, size=3, replace=False)
    return with_codes_and_repeats(typed_seeds(), unmeasured)


def seed_sheet() -> pd.DataFrame:
    """The sheet of that exercise's first version, where only seeds that came up lack a depth."""
    sheet = typed_seeds()
    came_up = np.flatnonzero(sheet["Came up"] == "yes")
    return with_codes_and_repeats(sheet, came_up[[7, 30, 60]])
