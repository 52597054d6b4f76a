"""A project's checkpoints pass many models, and name the fault of those that they do not."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.imputation import mice

from glmlib import GLM, datasets
from glmlib.exercises import EXERCISES

pytestmark = pytest.mark.filterwarnings("ignore::glmlib.GLMWarning")  # rows with gaps are dropped

BIRDS = datasets.penguins().rename(
    columns={
        "Species": "kind",
        "Island": "island",
        "Culmen Length (mm)": "x",
        "Culmen Depth (mm)": "y",
        "Flipper Length (mm)": "wing",
        "Body Mass (g)": "mass",
        "Sex": "sex",
    }
)
LOANS = datasets.loans().assign(bad=lambda table: (table.Status == "bad").astype(int))
HAULS = datasets.trawls().assign(km2=lambda table: table.sweptarea / 1e6)
WIDE = datasets.depression().rename(columns={"bdi.pre": "pre"}).reset_index(names="id")
WIDE["treatment"] = (WIDE.treatment == "BtheB").astype(float)
VISITS = ["bdi.2m", "bdi.4m", "bdi.6m", "bdi.8m"]
OTHERS = "Job + Records + Amount"
COUNTS = "totabund ~ period + meandepth"
POISSON = sm.families.Poisson()


def ours(formula, table, family="gaussian", **options):
    return GLM(formula, table, family, **options).max_likelihood()


def long(wide=WIDE, visits=VISITS):
    wide = wide.assign(first=wide.pre)
    return wide.melt(["id", "treatment", "pre", "drug", "length"], visits, "visit", "y").dropna()


def by_month():
    return long().assign(month=lambda table: table.visit.str[4].astype(int))


def mixed(formula, table):
    return smf.mixedlm(formula, table, groups="id").fit()


def with_glmm(formula, table):
    return pytest.importorskip("glmm").fit(table.astype({"id": str}), formula)


def clustered():
    options = {"groups": long().id}
    return smf.ols("y ~ treatment + pre", long()).fit(cov_type="cluster", cov_kwds=options)


def incomes(values):
    return LOANS.assign(Income=LOANS.Income.fillna(values), gap=LOANS.Income.isna().astype(int))


def drawn_incomes(seed=1, noise=1, recipe=f"bad + {OTHERS}"):
    fit = smf.ols(f"np.log(Income) ~ {recipe}", LOANS).fit()
    errors = np.random.default_rng(seed).normal(0, noise * np.sqrt(fit.scale), len(LOANS))
    return incomes(np.exp(fit.predict(LOANS) + errors))


def without(table, query, count):
    return table.drop(index=table.query(query).index[:count])


def pooled_by_mice():
    columns = LOANS[["bad", "Income", "Job", "Records", "Amount"]]
    numbers = pd.get_dummies(columns, drop_first=True, dtype=float)
    formula = "bad ~ np.log(Income) + " + " + ".join(numbers.columns[2:])
    imputer = mice.MICEData(numbers, rng=np.random.default_rng(1))
    return mice.MICE(formula, sm.Logit, imputer, n_skip=0, fit_kwds={"disp": 0}).fit(1, 2)


def carried_forward():
    return long(WIDE.assign(**WIDE[VISITS].ffill(axis="columns")))


def last_scores():
    return WIDE.assign(y=WIDE[VISITS].ffill(axis="columns")["bdi.8m"])


def with_early_score():
    return WIDE.assign(y=WIDE[VISITS].mean(axis="columns"), early=WIDE["bdi.2m"])


def risk(terms, table=LOANS, **options):
    return ours(f"bad ~ {terms}", table, "bernoulli", **options)


def logged(table):
    return risk(f"log(Income) + {OTHERS}", table)


def catches(formula=COUNTS, family="negative_binomial", table=HAULS):
    return ours(formula, table, family, exposure="sweptarea")


DEFENSIBLE = {
    "P1": [
        lambda: ours("y ~ x + kind + sex", BIRDS),
        lambda: ours("y ~ x * kind + sex + island", BIRDS, "student_t"),
        lambda: ours("y ~ log(x) + kind * sex + mass", BIRDS, "lognormal"),
        lambda: ours("y ~ bs(x, df=4) + kind + sex", BIRDS.sort_values("mass"), "gamma"),
        lambda: ours("y ~ bs(x, df=5) + kind + sex + mass + wing", BIRDS),
        lambda: ours(
            "y ~ x + kind + sex", BIRDS.query("x < 55").dropna(subset="Delta 15 N (o/oo)")
        ),
        lambda: ours("y ~ x + kind + sex", BIRDS.fillna({"sex": "unknown"}).query("y < 21.2")),
        lambda: smf.ols("np.log(y) ~ 0 + kind:sex + kind:x", BIRDS).fit(),
        lambda: smf.rlm("I(y / 10) ~ I(x - 44) + C(kind, Sum) + sex", BIRDS).fit(),
    ],
    "P2": [
        lambda: risk(f"log(Income) + {OTHERS}"),
        lambda: risk(f"bs(Income, df=5) + {OTHERS} + Age + Home", link="probit"),
        lambda: risk(f"Income + I(Income**2) + {OTHERS}"),
        lambda: risk(f"log(Income) + {OTHERS}", drawn_incomes()),
        lambda: risk(f"log(Income) + gap + {OTHERS}", incomes(125)),
        lambda: risk(f"sqrt(Income) + {OTHERS} + Seniority + Home"),
        lambda: logged(LOANS.query("30 < Income < 400").drop_duplicates()),
        lambda: risk(f"bs(log(Income), df=4) + {OTHERS}", drawn_incomes(seed=2)),
        lambda: risk("Job + Job:log(Income) + Records + Amount", drawn_incomes(seed=3)),
        lambda: ours("Status ~ log(Income) * Job + Records + log(Amount)", LOANS, "bernoulli"),
        lambda: smf.logit(f"bad ~ bs(Income, df=4) + {OTHERS}", LOANS.dropna()).fit(disp=0),
        lambda: smf.glm(
            f"Status ~ np.sqrt(Income) + {OTHERS}", LOANS, family=sm.families.Binomial()
        ).fit(),
        pooled_by_mice,
    ],
    "P3": [
        catches,
        lambda: catches("totabund ~ period * bs(meandepth, df=4)"),
        lambda: ours(f"{COUNTS} + log(km2)", HAULS, "negative_binomial"),
        lambda: ours(
            f"{COUNTS} + (1 | haul)", HAULS.assign(haul=HAULS.index), "poisson", exposure="km2"
        ),
        lambda: ours("density ~ period + meandepth", HAULS, "gamma"),
        lambda: ours("density ~ period * log(meandepth)", HAULS, "lognormal"),
        lambda: catches(table=HAULS.query("meandepth < 4860")),
        lambda: smf.ols("np.log(totabund / km2) ~ period + meandepth", HAULS).fit(),
        lambda: smf.glm(COUNTS, HAULS, family=POISSON, exposure=HAULS.km2).fit(scale="X2"),
        lambda: smf.glm(COUNTS, HAULS, family=POISSON, offset=np.log(HAULS.km2)).fit(
            cov_type="HC0"
        ),
        lambda: smf.negativebinomial(
            "totabund ~ period + I(meandepth / 1000)", HAULS, exposure=HAULS.km2
        ).fit(disp=0),
    ],
    "P4": [
        lambda: mixed("y ~ treatment + pre + visit", long()),
        lambda: mixed("np.sqrt(y) ~ treatment * visit + pre", long()),
        lambda: mixed("I(y - pre) ~ treatment + drug", long()),
        lambda: mixed("y ~ treatment * visit", long(visits=["first", *VISITS])),
        lambda: with_glmm("y ~ treatment + pre + (1 | id)", long()),
        lambda: ours("y ~ treatment + pre + (1 | id)", long()),
        lambda: ours("y ~ treatment * visit + pre + (1 | id)", long()),
        lambda: smf.gee("y ~ treatment + pre", "id", long()).fit(),
        clustered,
        lambda: smf.gee("y ~ treatment + visit", "id", long()).fit(),
        lambda: smf.ols("I(y - pre) ~ treatment + drug + length", with_early_score()).fit(),
        lambda: ours("y ~ treatment + pre", WIDE.assign(y=WIDE[VISITS].mean(axis="columns"))),
        lambda: ours("y ~ (treatment + pre) * C(month) + (month | id)", by_month()),
        lambda: ours("y ~ pre + visit + treatment:visit + (1 | id)", long()),
    ],
}
DEFENSIBLE = {name: [cache(fit) for fit in fits] for name, fits in DEFENSIBLE.items()}
# Each with some words of the feedback that it should get
INDEFENSIBLE = {
    "P1": [
        ("depth of the bill", lambda: ours("x ~ y + kind + sex", BIRDS)),
        ("depth of the bill", lambda: ours("y ~ x + kind + sex", BIRDS.assign(y=BIRDS.y.round()))),
        ("reset_index", lambda: ours("y ~ x + kind + sex", BIRDS.drop(index=3).reset_index())),
        ("left out", lambda: ours("y ~ x + sex", BIRDS.dropna())),
        ("by their outcome", lambda: ours("y ~ x + kind + sex", BIRDS.query("y < 20"))),
        ("Use each once", lambda: ours("y ~ x + kind + sex", pd.concat([BIRDS[:300], BIRDS[:9]]))),
        ("filled in", lambda: ours("y ~ x + kind + sex", BIRDS.ffill())),
        ("another family", lambda: smf.glm("y ~ x + kind + sex", BIRDS, family=POISSON).fit()),
        ("length of the bill", lambda: ours("y ~ mass + wing + kind + sex", BIRDS)),
        ("different species", lambda: ours("y ~ x", BIRDS)),
        ("different species", lambda: smf.ols("y ~ x + island + sex + wing", BIRDS).fit()),
        ("two groups", lambda: ours("y ~ x * kind", BIRDS)),
    ],
    "P2": [
        ("status of the loan", lambda: ours("Income ~ Status", LOANS)),
        ("two values", lambda: smf.ols(f"bad ~ np.log(Income) + {OTHERS}", LOANS).fit()),
        ("left out", lambda: risk(f"log(Income) + {OTHERS}", LOANS.query("Income < 200"))),
        ("about income", lambda: risk(f"Expenses + {OTHERS}")),
        ("all three", lambda: risk("log(Income) + Records + Amount")),
        ("vary much less", lambda: risk(f"log(Income) + {OTHERS}", incomes(LOANS.Income.mean()))),
        ("vary much less", lambda: risk(f"bs(Income, df=5) + {OTHERS}", incomes(0))),
        ("vary much less", lambda: logged(drawn_incomes(noise=0))),
        ("vary much less", lambda: logged(incomes(LOANS.groupby("Job").Income.transform("mean")))),
        ("hardly do", lambda: logged(incomes(LOANS.Income.ffill()))),
        ("hardly do", lambda: logged(drawn_incomes(recipe="1"))),
        ("Use each once", lambda: logged(pd.concat([LOANS] * 3))),
        ("Use each once", lambda: logged(pd.concat([LOANS] * 3, ignore_index=True))),
        (
            "Use each once",
            lambda: risk(f"log(Income) + {OTHERS}", LOANS.assign(n=3), frequencies="n"),
        ),
        ("248 rows are left out", lambda: logged(without(LOANS, "bad == 1 and Income > 0", 250))),
        ("by their outcome", lambda: logged(without(drawn_incomes(), "bad == 1 and gap == 1", 99))),
        ("wrong shape", lambda: risk(f"I(1 / Income) + {OTHERS}")),
        ("straight line", lambda: risk("Income * Job + Records + log(Amount)")),
        ("straight line", lambda: risk(f"Income + {OTHERS}", drawn_incomes())),
        (
            "straight line",
            lambda: smf.logit(f"bad ~ I(Income > 125) + {OTHERS}", LOANS.dropna()).fit(disp=0),
        ),
    ],
    "P3": [
        ("should be the catch", lambda: ours("meandepth ~ period", HAULS)),
        ("left out", lambda: catches(table=HAULS.query("totabund < 500"))),
        ("by their outcome", lambda: catches(table=HAULS.drop(HAULS.totabund.nlargest(7).index))),
        ("Use each once", lambda: catches(table=pd.concat([HAULS] * 2, ignore_index=True))),
        ("computed from", lambda: catches(f"{COUNTS} + density")),
        ("two periods", lambda: catches("totabund ~ meandepth")),
        ("year out", lambda: catches(f"{COUNTS} + I(year - 1990)")),
        ("no proportion", lambda: ours("density ~ period + meandepth", HAULS, "beta")),
        ("skewed", lambda: ours(f"{COUNTS} + km2", HAULS)),
        ("skewed", lambda: smf.ols("density ~ period + meandepth", HAULS).fit()),
        ("the area", lambda: ours(COUNTS, HAULS, "negative_binomial")),
        ("the area", lambda: smf.glm(COUNTS, HAULS, family=POISSON, offset=HAULS.km2).fit()),
        ("same depth", lambda: catches("totabund ~ period")),
        ("dispersion", lambda: catches(family="poisson")),
        ("dispersion", lambda: smf.poisson(COUNTS, HAULS, exposure=HAULS.km2).fit(disp=0)),
    ],
    "P4": [
        ("carried forward", lambda: mixed("y ~ treatment + pre", carried_forward())),
        ("only 52 of the 280", lambda: ours("y ~ treatment + pre", long(visits=["bdi.8m"]))),
        ("all the later visits", lambda: ours("pre ~ treatment", WIDE)),
        ("only 97 of the 280", lambda: ours("y ~ treatment + pre", last_scores())),
        ("only 170 of the 280", lambda: mixed("y ~ treatment + pre", long(visits=VISITS[:2]))),
        ("every recorded score", lambda: mixed("y ~ treatment + pre", long().query("y < 40"))),
        ("has 560 values", lambda: mixed("y ~ treatment + pre", pd.concat([long()] * 2))),
        ("two arms", lambda: mixed("y ~ treatment", long().assign(treatment=[0, 1] * 140))),
        ("by patient", lambda: smf.gee("y ~ treatment", np.arange(280), long()).fit()),
        ("about the treatment", lambda: mixed("y ~ pre + drug", long())),
        ("of its own", lambda: ours("y ~ pre + month + treatment:month + (1 | id)", by_month())),
        ("later score", lambda: ours("y ~ treatment + early", with_early_score())),
        ("independent", lambda: ours("y ~ treatment + pre + visit", long())),
        ("independent", lambda: smf.ols("y ~ treatment + pre", long()).fit(cov_type="HC3")),
        ("only 208 of the 280", lambda: mixed("y ~ treatment + pre", long(WIDE.dropna()))),
        ("before the treatment", lambda: mixed("y ~ treatment", long(visits=["first", *VISITS]))),
    ],
}


@pytest.mark.parametrize(
    ("project", "fit"), [(name, fit) for name, fits in DEFENSIBLE.items() for fit in fits]
)
def test_a_defensible_model_passes(project, fit):
    verdict = EXERCISES[f"{project}.2"].judge(fit())
    assert verdict, verdict.message


@pytest.mark.parametrize(
    ("project", "words", "fit"),
    [(name, *case) for name, cases in INDEFENSIBLE.items() for case in cases],
)
def test_an_indefensible_model_is_told_its_fault(project, words, fit):
    verdict = EXERCISES[f"{project}.2"].judge(fit())
    assert verdict.kind == "mistake" and words in verdict.message, verdict.message


def test_what_is_no_fit_is_unreadable():
    for model in [GLM("y ~ x", BIRDS), smf.ols("y ~ x", BIRDS), ours("y ~ x", BIRDS).table]:
        assert EXERCISES["P1.2"].judge(model).kind == "unreadable"


def test_a_fit_without_a_design_matrix_gets_a_way_out():
    fit = with_glmm("y ~ treatment + (1 | id)", long())
    assert "without its random effects" in EXERCISES["P1.2"].judge(fit).message


def effect(fit, predictor, **options):
    return fit.model.effects(fit, predictor, **options)[["estimate", "low", "high"]].to_numpy()[0]


def coefficient(fit, term):
    return np.array([fit.params[term], *fit.conf_int().loc[term]])


def fall(fit):
    return -effect(fit, "Income", at={"Income": [80, 160]})[[0, 2, 1]]


def test_the_margins_admit_the_effects_of_defensible_models():
    birds, loans, hauls, patients = DEFENSIBLE.values()
    effects = {
        "P1.3": [effect(fit(), "x") for fit in birds[:7]],
        "P2.3": [fall(fit()) for fit in loans[:9]],
        "P3.3": [effect(fit(), "period", ratio=True) for fit in hauls[:7]]
        + [np.exp(coefficient(fit(), "period[T.2000-2002]")) for fit in hauls[7:]],
        "P4.3": [coefficient(patients[i](), "treatment") for i in (0, 2, 7, 8, 9, 10)]
        + [coefficient(mixed("y ~ treatment", long()), "treatment")]
        + [coefficient(mixed("y ~ treatment + pre + drug + length", long()), "treatment")],
    }
    refused = [
        (id, x) for id, found in effects.items() for x in found if not EXERCISES[id].judge(x)
    ]
    assert not refused


@pytest.mark.parametrize("adjustment", ["", "+ pre", "+ pre * {time}"])
@pytest.mark.parametrize("bracket", ["(1 | id)", "(month | id)"])
@pytest.mark.parametrize(
    ("time", "overall"), [("month", {"at": {"month": 5}}), ("C(month)", {"weights": "equal"})]
)
def test_the_effect_over_the_visits_passes_but_not_that_at_one(time, overall, bracket, adjustment):
    fit = ours(f"y ~ treatment * {time} {adjustment.format(time=time)} + {bracket}", by_month())
    assert EXERCISES["P4.3"].judge(effect(fit, "treatment", **overall))
    first = fit.table.loc["treatment", ["estimate", "ci_low", "ci_high"]]
    for at_one_time in first, effect(fit, "treatment", at={"month": 8}):
        verdict = EXERCISES["P4.3"].judge(at_one_time)
        assert verdict.kind == "mistake" and "one time only" in verdict.message


@pytest.mark.parametrize("family", ["poisson", "negative_binomial"])
def test_the_margins_admit_the_families_that_diagnose_suggests(family):
    fit = ours("y ~ (treatment + pre) * C(month) + (month | id)", by_month(), family)
    assert EXERCISES["P4.2"].judge(fit)
    assert EXERCISES["P4.3"].judge(effect(fit, "treatment", weights="equal"))


def test_the_margins_refuse_the_effects_of_indefensible_models():
    assert not EXERCISES["P1.3"].judge(effect(ours("y ~ x + sex", BIRDS), "x"))
    assert not EXERCISES["P2.3"].judge(fall(risk(f"Income + {OTHERS}")))
    assert not EXERCISES["P3.3"].judge(effect(catches(family="poisson"), "period", ratio=True))
    independent = smf.ols("y ~ treatment + pre + visit", long()).fit()
    assert not EXERCISES["P4.3"].judge(coefficient(independent, "treatment"))


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        ("P1.3", [0.068, 0.049, 0.088], "too narrow"),  # one standard error to each side
        ("P1.3", [0.030, 0.068, 0.106], "estimate first"),
        ("P1.3", [-0.102, -0.131, -0.073], "different species"),  # island in place of species
        ("P1.3", [0.205, 0.171, 0.239], "males with females"),
        ("P1.3", [0.189, 0.083, 0.294], "standardized"),
        ("P1.3", [0.0042, 0.0021, 0.0064], "logarithm"),
        ("P1.3", 0.068, "three numbers"),
        ("P2.3", [0.14, 0.14, 0.14], "too narrow"),
        ("P2.3", [-0.147, -0.175, -0.119], "sign"),
        ("P2.3", [0.147, 0.175, 0.119], "lower end"),
        ("P2.3", [0.094, 0.076, 0.112], "straight line"),
        ("P2.3", [14.7, 11.9, 17.5], "percentage points"),
        ("P2.3", [0.42, 0.36, 0.49], "ratio"),
        ("P2.3", [0.87, 0.72, 1.02], "log odds"),
        ("P3.3", [0.581, 0.566, 0.596], "too narrow"),  # a Poisson
        ("P3.3", [-0.47, -0.78, -0.17], "exponentiate"),
        ("P3.3", [1.53, 1.20, 1.96], "Turn it round"),
        ("P3.3", [0.35, 0.16, 0.49], "proportion that was lost"),
        ("P4.3", [3.26, 0.08, 6.45], "sign"),
        ("P4.3", [-4.61, -6.69, -2.52], "too narrow"),  # rows taken to be independent
        ("P4.3", [-6.5, -11.0, -2.0], "time 0"),
        ("P4.3", [-0.92, -5.15, 3.30], "one time only"),  # the last visit
        ("P4.3", [-0.43, -0.90, 0.04], "roots"),
    ],
)
def test_a_wrong_effect_is_told_its_cause(exercise, answer, words):
    verdict = EXERCISES[exercise].judge(answer)
    assert not verdict and words in verdict.message, verdict.message
