"""The data sets against figures from the lecture and from standard analyses of them."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx
from scipy import optimize, stats
from statsmodels.othermod.betareg import BetaModel

from data.make_iq import make_iq
from glmlib import datasets

DATA = Path(__file__).parents[1] / "data"
ROWS = {
    "murder_rates": 20,
    "iq": 120,
    "plant_growth": 30,
    "warpbreaks": 54,
    "expectations": 108,
    "sleepstudy": 180,
    "anes96": 944,
    "category_learning": 8,
    "cars": 50,
    "engel": 235,
    "stackloss": 21,
    "sleep_drugs": 20,
    "ships": 34,
    "menarche": 25,
    "tooth_growth": 60,
    "birth_weight": 189,
    "school_absence": 146,
    "housing": 72,
    "titanic": 1309,
    "prestige": 102,
    "air_quality": 153,
    "reading_skills": 44,
    "cbpp": 56,
    "biochemists": 915,
    "motorcycle": 133,
    "machines": 54,
    "oats": 72,
    "penicillin": 144,
    "verbal_aggression": 7584,
    "wine": 72,
    "reaction_times": 6636,
    "admissions": 24,
    "selenium": 25,
    "anorexia": 72,
    "chick_weight": 578,
    "phosphate": 264,
    "smoking": 125,
    "lung": 228,
    "penguins": 344,
    "loans": 4454,
    "trawls": 147,
    "depression": 100,
}
GAPS = {
    "titanic": {"age": 263},
    "prestige": {"type": 4},
    "air_quality": {"ozone": 37, "solar_radiation": 7},
    "lung": {"ecog": 1, "karnofsky": 1, "weight_loss": 14},
    "penguins": {
        "Culmen Length (mm)": 2,
        "Culmen Depth (mm)": 2,
        "Flipper Length (mm)": 2,
        "Body Mass (g)": 2,
        "Sex": 11,
        "Delta 15 N (o/oo)": 14,
        "Delta 13 C (o/oo)": 13,
        "Comments": 290,
    },
    "loans": {"Home": 6, "Marital": 1, "Job": 2, "Income": 381, "Assets": 47, "Debt": 18},
    "depression": {"bdi.2m": 3, "bdi.4m": 27, "bdi.6m": 42, "bdi.8m": 48},
}
# The same models as in r/datasets.R. statsmodels puts categories before numbers.
FORMULAS = {
    "expectations": "rating ~ expectation * instruction",
    "tooth_growth": "length ~ supplement + dose",
    "birth_weight": "weight ~ race + smoker + hypertension + uterine_irritability + low "
    "+ mother_age + mother_weight + premature_labours + visits",
    "school_absence": "days ~ ethnicity + sex + form + learner",
    "housing": "count ~ satisfaction + influence + type + contact",
    "titanic": "survived ~ sex + passenger_class + age",
    "prestige": "prestige ~ type + education + income + women",
    "air_quality": "ozone ~ solar_radiation + wind + temperature + month + day",
    "cbpp": "cases ~ herd + period + herd_size",
    "biochemists": "articles ~ gender + marital_status + young_children + prestige "
    "+ mentor_articles",
    "motorcycle": "acceleration ~ time",
    "machines": "score ~ machine + worker",
    "oats": "crop_yield ~ variety + block + nitrogen",
    "penicillin": "diameter ~ plate + sample",
    "verbal_aggression": "aggressive ~ gender + behaviour + blame + mode + anger",
    "wine": "score ~ rating + temperature + contact + judge",
    "admissions": "count ~ decision + gender + department",
    "anorexia": "after ~ treatment + before",
    "chick_weight": "weight ~ diet + day",
    "lung": "days ~ sex + died + age + ecog + karnofsky + weight_loss",
}


def sections() -> dict[str, str]:
    parts = re.split(r"^## (\w+)$", (DATA / "README.md").read_text("utf-8"), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def test_every_file_has_a_section() -> None:
    assert {file.stem for file in DATA.glob("*.csv")} == set(sections()) == set(ROWS)


@pytest.mark.parametrize("name", ROWS)
def test_each_page_shows_its_own_section(name: str) -> None:
    page = (DATA.parent / f"chapters/appendix/data/{name}.md").read_text("utf-8")
    names = list(sections())
    this_and_next = names[names.index(name) :][:2]
    assert re.findall(r'"## (\w+)"', page) == this_and_next


@pytest.mark.parametrize("name", ROWS)
def test_complete_and_documented(name: str) -> None:
    table = getattr(datasets, name)()
    assert len(table) == ROWS[name]
    gaps = table.isna().sum()
    assert gaps[gaps > 0].to_dict() == GAPS.get(name, {})
    for needed in [*(f"`{column}`" for column in table), "**Source:**", "**Terms:**"]:
        assert needed in sections()[name]


@pytest.mark.parametrize(
    ("name", "column", "levels"),
    [
        ("iq", "group", ["Placebo", "Smart Drug"]),
        ("plant_growth", "group", ["ctrl", "trt1", "trt2"]),
        ("warpbreaks", "tension", ["L", "M", "H"]),
        ("sleep_drugs", "drug", [1, 2]),
        ("ships", "year", [60, 65, 70, 75]),
    ],
)
def test_order_of_levels(name: str, column: str, levels: list) -> None:
    assert list(getattr(datasets, name)()[column].cat.categories) == levels


def test_murder_rates_start_as_in_the_lecture() -> None:
    murder = datasets.murder_rates()
    assert list(murder) == ["murder_rate", "low_income", "unemployment", "population"]
    assert murder.head(6).to_numpy().tolist() == [
        [11.2, 16.5, 6.2, 587000],
        [13.4, 20.5, 6.4, 643000],
        [40.7, 26.3, 9.3, 635000],
        [5.3, 16.5, 5.3, 692000],
        [24.8, 19.2, 7.3, 1248000],
        [12.7, 16.5, 5.9, 643000],
    ]


def test_iq_has_the_summary_of_the_lecture() -> None:
    summary = datasets.iq().score.describe()[["min", "25%", "50%", "mean", "75%", "max"]]
    assert summary.round(2).tolist() == [50, 92.75, 102, 104.13, 112, 208]


@pytest.mark.parametrize(
    ("group", "figures"),
    [
        ("Smart Drug", [63, 6794, 772816, 50, 107, 208]),
        ("Placebo", [57, 5702, 588332, 59, 100, 184]),
    ],
)
def test_iq_groups_have_the_figures_of_the_original(group: str, figures: list[int]) -> None:
    y = datasets.iq().query("group == @group").score
    assert [len(y), y.sum(), y @ y, y.min(), y.median(), y.max()] == figures
    assert abs(stats.spearmanr(y.index, y).statistic) < 0.4  # shuffled


def test_iq_has_the_heavy_tails_of_the_original() -> None:
    iq = datasets.iq()

    def misfit(p: np.ndarray) -> float:
        return -stats.t.logpdf(iq.score, p[3], p[iq.group.cat.codes], p[2]).sum()

    best = optimize.minimize(misfit, [100, 100, 10, 3], method="Nelder-Mead")
    assert best.x == approx([99.26, 107.08, 12.70, 2.52], abs=0.03)


def test_the_search_reproduces_the_iq_file() -> None:
    pd.testing.assert_frame_equal(make_iq(), pd.read_csv(DATA / "iq.csv"))


@pytest.mark.parametrize(
    ("name", "formula", "coefficients"),
    [
        ("murder_rates", "murder_rate ~ low_income", [-29.901163, 2.559390]),
        ("plant_growth", "weight ~ group", [5.032, -0.371, 0.494]),
        ("warpbreaks", "breaks ~ wool + tension", [39.278, -5.778, -10.000, -14.722]),
        ("sleepstudy", "Reaction ~ Days", [251.405, 10.467]),
        ("cars", "distance ~ speed", [-17.5791, 3.9324]),
        ("engel", "food ~ income", [147.4754, 0.4852]),
        (
            "stackloss",
            "stack_loss ~ air_flow + water_temp + acid_conc",
            [-39.9197, 0.7156, 1.2953, -0.1521],
        ),
    ],
)
def test_well_known_regressions(name: str, formula: str, coefficients: list[float]) -> None:
    fit = smf.ols(formula, getattr(datasets, name)()).fit()
    assert fit.params.tolist() == approx(coefficients, abs=1e-3)


def test_sleepstudy_has_ten_days_of_each_subject() -> None:
    assert datasets.sleepstudy().Subject.cat.codes.value_counts().tolist() == [10] * 18


def test_anes96_keeps_the_codes_of_statsmodels() -> None:
    survey = datasets.anes96()
    original = sm.datasets.anes96.load_pandas().data[list(survey)]
    pd.testing.assert_frame_equal(survey, original.astype("int64"))


def test_category_learning() -> None:
    table = datasets.category_learning()
    assert (10 * table.dim1 + table.dim2).tolist() == [12, 13, 21, 24, 31, 34, 42, 43]
    assert table.chose_a.tolist() == [245, 218, 255, 126, 182, 71, 102, 65]
    assert "".join(table.category) == "AAABABBB"
    assert set(table.trials) == {320}


def test_sleep_drugs_give_students_paired_t() -> None:
    wide = datasets.sleep_drugs().pivot(index="patient", columns="drug", values="extra_sleep")
    assert stats.ttest_rel(wide[1], wide[2]).statistic == approx(-4.0621, abs=1e-4)


def test_ships_give_the_deviance_of_mccullagh_and_nelder() -> None:
    ships = datasets.ships()
    formula, family = "incidents ~ type + year + period", sm.families.Poisson()
    fit = smf.glm(formula, ships, family=family, exposure=ships.service).fit()
    assert (fit.deviance, fit.df_resid) == approx((38.695, 25), abs=1e-3)


def test_menarche_gives_the_well_known_logistic_curve() -> None:
    formula, family = "reached + I(total - reached) ~ age", sm.families.Binomial()
    fit = smf.glm(formula, datasets.menarche(), family=family).fit()
    assert fit.params.tolist() == approx([-21.2264, 1.6320], abs=1e-4)


@pytest.mark.parametrize("name", FORMULAS)
def test_values_and_levels_give_the_regression_of_r(name: str) -> None:
    from_r = json.loads((Path(__file__).parent / "r/datasets.json").read_text("utf-8"))
    fit = smf.ols(FORMULAS[name], getattr(datasets, name)()).fit()
    assert fit.params.tolist() == approx(from_r[name], abs=1e-8)


@pytest.mark.parametrize(
    ("name", "column"),
    [("housing", "satisfaction"), ("verbal_aggression", "response"), ("wine", "rating")],
)
def test_ratings_are_ordered(name: str, column: str) -> None:
    assert getattr(datasets, name)()[column].cat.ordered


def test_reading_skills_give_the_beta_regression_of_smithson_and_verkuilen() -> None:
    children = datasets.reading_skills()
    dyslexia = 2 * children.dyslexia.cat.codes - 1
    X = np.column_stack([np.ones(44), dyslexia, children.iq, dyslexia * children.iq])
    fit = BetaModel(children.accuracy, X, exog_precision=X[:, :3]).fit(disp=False)
    assert fit.params.tolist()[:4] == approx([1.1232, -0.7416, 0.4864, -0.5813], abs=1e-3)


def test_verbal_aggression_crosses_people_with_items() -> None:
    answers = datasets.verbal_aggression()
    crossed = pd.crosstab(answers.person, answers["item"])
    assert crossed.shape == (316, 24)
    assert (crossed == 1).all(axis=None)
    assert ((answers.response > "no") == answers.aggressive).all()


def test_counts_that_the_descriptions_quote() -> None:
    assert datasets.housing()["count"].sum() == 1681
    assert datasets.titanic().query("passenger_class == '3rd'").age.isna().sum() == 208
    assert datasets.school_absence().query("form == 'F3' and learner == 'SL'").empty
    assert (datasets.reading_skills().accuracy == 0.99).sum() == 13


def test_reaction_times_give_the_regression_of_r() -> None:
    trials = datasets.reaction_times()
    fit = smf.ols("rt ~ task + frequency + density + length + correct", trials).fit()
    assert fit.params.tolist()[1:] == approx([372.671, -62.544, 2.973, 15.769, -200.285], abs=1e-3)
    assert pd.crosstab(trials.subject, trials["item"]).shape == (45, 300)


def test_the_density_of_a_haul_is_its_catch_over_its_area() -> None:
    hauls = datasets.trawls()
    assert hauls.density.tolist() == approx((hauls.totabund / hauls.sweptarea).tolist(), rel=3e-3)
