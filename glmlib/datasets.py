"""The book's data sets. Each call gives a fresh DataFrame. Sources and terms: data/README.md."""

from pathlib import Path

import pandas as pd


def _load(name: str, **levels: list[str] | list[int] | None) -> pd.DataFrame:
    """Read a CSV, and make the named columns categorical. None sorts a column's levels."""
    package = Path(__file__).parent
    # An installed glmlib holds the files itself; in the repository they lie beside it.
    folder = package / "data" if (package / "data").is_dir() else package.parent / "data"
    table = pd.read_csv(folder / f"{name}.csv")
    for column, order in levels.items():
        table[column] = pd.Categorical(table[column], order)
    return table


def murder_rates() -> pd.DataFrame:
    """20 cities, perhaps fictitious: murder_rate (per million people a year), low_income (%),
    unemployment (%) and population."""
    return _load("murder_rates")


def iq() -> pd.DataFrame:
    """120 fictitious people: IQ score and group (Placebo, Smart Drug).
    A stand-in for the scores of Kruschke (2015), with the same means and standard deviations."""
    return _load("iq", group=["Placebo", "Smart Drug"])


def plant_growth() -> pd.DataFrame:
    """30 plant yields: dried weight and group (ctrl, trt1, trt2)."""
    return _load("plant_growth", group=["ctrl", "trt1", "trt2"])


def warpbreaks() -> pd.DataFrame:
    """54 looms: breaks in a fixed length of yarn, wool (A, B) and tension (L, M, H)."""
    return _load("warpbreaks", wool=["A", "B"], tension=["L", "M", "H"])


def expectations() -> pd.DataFrame:
    """108 experimenters: the mean rating that each obtained, their expectation (low, high) and
    their instruction (good, none, scientific)."""
    return _load(
        "expectations", expectation=["low", "high"], instruction=["good", "none", "scientific"]
    )


def sleepstudy() -> pd.DataFrame:
    """18 people on each of 10 days with little sleep: mean Reaction (ms), Days and Subject."""
    return _load("sleepstudy", Subject=None)


def anes96() -> pd.DataFrame:
    """944 US voters in 1996: vote (0 Clinton, 1 Dole), party PID (0-6), left to right selfLR,
    ClinLR and DoleLR (1-7), age (years), educ (1-7), income (1-24) and TVnews (times a week)."""
    return _load("anes96")


def category_learning() -> pd.DataFrame:
    """8 stimuli: levels dim1 and dim2 (1-4), true category (A, B), and chose_a out of trials."""
    return _load("category_learning", category=["A", "B"])


def cars() -> pd.DataFrame:
    """50 stops of cars in the 1920s: speed (mph) and stopping distance (feet)."""
    return _load("cars")


def engel() -> pd.DataFrame:
    """235 Belgian households in 1857: yearly income and spending on food (francs)."""
    return _load("engel")


def stackloss() -> pd.DataFrame:
    """21 days of a chemical plant: stack_loss (tenths of a percent of the ammonia), air_flow,
    water_temp and acid_conc."""
    return _load("stackloss")


def sleep_drugs() -> pd.DataFrame:
    """10 patients under each of two drugs: extra_sleep (hours), drug (1, 2) and patient."""
    return _load("sleep_drugs", drug=[1, 2], patient=None)


def ships() -> pd.DataFrame:
    """34 groups of ships: type (A-E), year built and period of operation (by first year, 60 for
    1960), months of service and damage incidents."""
    return _load("ships", type=None, year=None, period=None)


def menarche() -> pd.DataFrame:
    """25 age groups of Warsaw girls: mean age (years), total, and how many reached menarche."""
    return _load("menarche")


def tooth_growth() -> pd.DataFrame:
    """60 guinea pigs: length of the cells that grow teeth (no unit is given), supplement (OJ
    orange juice, VC ascorbic acid) and dose of vitamin C (0.5, 1 or 2 mg a day, as a number)."""
    return _load("tooth_growth", supplement=["OJ", "VC"])


def birth_weight() -> pd.DataFrame:
    """189 births in 1986: weight (g), low (1 if under 2500 g, else 0), mother_age (years),
    mother_weight (pounds), race (white, black, other), counts of earlier premature_labours and of
    visits to a doctor, and smoker, hypertension and uterine_irritability (no, yes)."""
    return _load(
        "birth_weight",
        race=["white", "black", "other"],
        smoker=["no", "yes"],
        hypertension=["no", "yes"],
        uterine_irritability=["no", "yes"],
    )


def school_absence() -> pd.DataFrame:
    """146 Australian children: days absent in a year, ethnicity (A Aboriginal, N not), sex (F, M),
    form (F0 primary school, F1, F2, F3) and learner (AL average, SL slow)."""
    return _load("school_absence", ethnicity=None, sex=None, form=None, learner=None)


def housing() -> pd.DataFrame:
    """1681 Copenhagen tenants in 72 rows: the count of people with each satisfaction (ordered: Low,
    Medium, High), influence on the management (Low, Medium, High), type of home (Tower, Apartment,
    Atrium, Terrace) and contact with other residents (Low, High)."""
    table = _load(
        "housing",
        satisfaction=["Low", "Medium", "High"],
        influence=["Low", "Medium", "High"],
        type=["Tower", "Apartment", "Atrium", "Terrace"],
        contact=["Low", "High"],
    )
    table["satisfaction"] = table["satisfaction"].cat.as_ordered()
    return table


def titanic() -> pd.DataFrame:
    """1309 passengers: survived (0 no, 1 yes), sex (female, male), age (years, missing for 263)
    and passenger_class (1st, 2nd, 3rd)."""
    return _load("titanic", sex=["female", "male"], passenger_class=["1st", "2nd", "3rd"])


def prestige() -> pd.DataFrame:
    """102 Canadian jobs in 1971: occupation, prestige (a survey's score), mean education (years),
    mean income (dollars), women (%) and type (bc blue collar, prof professional, wc white collar;
    missing for 4)."""
    return _load("prestige", type=["bc", "prof", "wc"])


def air_quality() -> pd.DataFrame:
    """153 days in New York in 1973: ozone (parts per billion, missing for 37), solar_radiation
    (langleys, missing for 7), wind (mph), temperature (degrees Fahrenheit), month (5-9) and day."""
    return _load("air_quality")


def reading_skills() -> pd.DataFrame:
    """44 children: reading accuracy (strictly between 0 and 1), dyslexia (no, yes) and non-verbal
    iq (a z-score)."""
    return _load("reading_skills", dyslexia=["no", "yes"])


def cbpp() -> pd.DataFrame:
    """15 herds of cattle in up to 4 periods, 56 rows: herd, period (1-4), and new cases of a lung
    disease out of herd_size animals."""
    return _load("cbpp", herd=None, period=None)


def biochemists() -> pd.DataFrame:
    """915 doctoral students: articles in the last three years, gender (Men, Women), marital_status
    (Single, Married), young_children (up to age 5), the department's prestige (a score) and
    mentor_articles in three years."""
    return _load("biochemists", gender=["Men", "Women"], marital_status=["Single", "Married"])


def motorcycle() -> pd.DataFrame:
    """133 readings in a simulated crash: time after impact (ms) and the head's acceleration (g)."""
    return _load("motorcycle")


def machines() -> pd.DataFrame:
    """6 workers, 3 times on each of 3 machines: productivity score, machine (A-C) and worker."""
    return _load("machines", machine=None, worker=None)


def oats() -> pd.DataFrame:
    """72 subplots of a field: crop_yield (quarter pounds), nitrogen (0 to 0.6 hundredweight an
    acre, as a number), variety (Golden Rain, Marvellous, Victory) and block (I-VI)."""
    return _load("oats", variety=None, block=["I", "II", "III", "IV", "V", "VI"])


def penicillin() -> pd.DataFrame:
    """6 samples on each of 24 plates: diameter of the zone free of bacteria (mm), plate (a-x) and
    sample (A-F)."""
    return _load("penicillin", plate=None, sample=None)


def verbal_aggression() -> pd.DataFrame:
    """316 people's answers to 24 items: response (ordered: no, perhaps, yes) and aggressive (0 for
    no, else 1). Each person has an anger score and a gender (F, M). Each item has a behaviour
    (curse, scold, shout), someone to blame (other, self) and a mode (want, do)."""
    table = _load(
        "verbal_aggression",
        response=["no", "perhaps", "yes"],
        person=None,
        gender=["F", "M"],
        item=None,
        behaviour=["curse", "scold", "shout"],
        blame=["other", "self"],
        mode=["want", "do"],
    )
    table["response"] = table["response"].cat.as_ordered()
    return table


def wine() -> pd.DataFrame:
    """9 judges on each of 8 bottles: bitterness as a rating (ordered, 1-5) and a score (0-100),
    temperature (cold, warm), contact of juice and skins (no, yes), bottle and judge."""
    table = _load(
        "wine",
        rating=[1, 2, 3, 4, 5],
        temperature=["cold", "warm"],
        contact=["no", "yes"],
        bottle=None,
        judge=None,
    )
    table["rating"] = table["rating"].cat.as_ordered()
    return table


def reaction_times() -> pd.DataFrame:
    """6636 responses of 45 people to 300 words: rt (ms) and correct (0, 1). Each subject has one
    task (naming, or lexdec: is it a word?). Each item has a frequency and a density of similar
    words (low, high), and a length (letters)."""
    return _load(
        "reaction_times",
        subject=None,
        item=None,
        task=["naming", "lexdec"],
        frequency=["low", "high"],
        density=["low", "high"],
    )


def admissions() -> pd.DataFrame:
    """4526 applications to Berkeley in 1973, as 24 rows: the count for each decision (Rejected,
    Admitted), gender (Male, Female) and department (A-F)."""
    return _load(
        "admissions", decision=["Rejected", "Admitted"], gender=["Male", "Female"], department=None
    )


def selenium() -> pd.DataFrame:
    """25 batches of flies: the form of selenium (1-4), its concentration, and dead out of total."""
    return _load("selenium", form=None)


def anorexia() -> pd.DataFrame:
    """72 young women with anorexia: treatment (control, CBT, family), and their weight before
    and after it (pounds)."""
    return _load("anorexia", treatment=["control", "CBT", "family"])


def chick_weight() -> pd.DataFrame:
    """50 chicks, weighed up to 12 times: weight (g), day (0-21), chick and diet (1-4)."""
    return _load("chick_weight", chick=None, diet=None)


def phosphate() -> pd.DataFrame:
    """33 people at 8 times: subject, group (control, obese), hours (0-5) and plasma phosphate."""
    return _load("phosphate", subject=None, group=["control", "obese"])


def smoking() -> pd.DataFrame:
    """125 people who gave up smoking: days followed, relapse (1 if they ended in one, else 0),
    treatment (patch, combination), age, gender, employment and years_smoking."""
    return _load(
        "smoking",
        treatment=["patch", "combination"],
        gender=None,
        employment=["full-time", "part-time", "other"],
    )


def lung() -> pd.DataFrame:
    """228 patients with lung cancer: days followed, died (0, 1), age, sex (male, female), the
    doctor's ratings ecog and karnofsky, and weight_loss (pounds). Some values are missing."""
    return _load("lung", sex=["male", "female"])


# The projects' data come as their sources have them: tidying them is part of the work.


def penguins() -> pd.DataFrame:
    """344 nesting penguins: 17 columns of field records, with missing values and comments."""
    return _load("penguins")


def loans() -> pd.DataFrame:
    """4454 loans: their Status (good, bad) and 13 facts about borrower and loan, some missing."""
    return _load("loans")


def trawls() -> pd.DataFrame:
    """147 hauls of a deep-sea net: site, fish caught (totabund), density, meandepth (m), year,
    period and sweptarea (square metres)."""
    return _load("trawls")


def depression() -> pd.DataFrame:
    """100 patients in a trial: drug, length of the episode, treatment (TAU, BtheB), and depression
    scores before it (bdi.pre) and after 2, 4, 6 and 8 months (bdi.2m and so on, some missing)."""
    return _load("depression")
