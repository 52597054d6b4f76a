"""Practice problems for chapter 13."""

from math import exp

from numpy.random import Generator
from scipy.special import expit

from glmlib.exercises.problems.blocks import Table
from glmlib.exercises.problems.chance import decimal, pick, signed, whole
from glmlib.exercises.problems.kinds import Chapter
from glmlib.exercises.problems.problem import (
    Calculation,
    Claim,
    Problem,
    right_sentence,
    wrong_sentence,
)
from glmlib.exercises.problems.settings import BINARY, Event

chapter = Chapter("13-binary-outcomes")


def logistic_study(s: Event) -> str:
    """The opening of a problem."""
    return (
        f"In a made-up study of {s.cases}, a logistic regression predicts whether {s.what} from "
        f"`{s.x}` (in {s.step}s)."
    )


@chapter.teaches("Logistic regression")
def logistic_probability(rng: Generator) -> Problem:
    s, slope, x = pick(rng, BINARY), signed(rng, 0.15, 0.6, 2), whole(rng, 2, 9)
    intercept = round(signed(rng, 0.3, 2) - slope * x, 2) + 0.0
    eta = intercept + slope * x
    return Calculation(
        [
            logistic_study(s),
            Table(["", "estimate"], [["Intercept", f"{intercept:.2f}"], [s.x, f"{slope:.2f}"]]),
            f"What is the probability that {s.what} when `{s.x}` is {x}?",
        ],
        expit(eta),
        [
            (
                eta,
                "Those are the log odds. The inverse link has yet to turn them into a probability.",
            ),
            (exp(eta), "Those are the odds. A probability is odds / (1 + odds)."),
            (
                expit(-eta),
                "That is the probability that it does not happen. Check the sign in your exponent.",
            ),
        ],
        [
            f"The linear predictor gives the log odds: {intercept} + {slope} × {x} = {eta:.2f}.",
            f"The odds are exp({eta:.2f}) = {exp(eta):.3f}.",
            f"The probability is odds / (1 + odds) = {exp(eta):.3f} / {1 + exp(eta):.3f}.",
        ],
    )


@chapter.teaches("Odds ratios")
def odds_ratio_over_steps(rng: Generator) -> Problem:
    s, slope, steps = pick(rng, BINARY), signed(rng, 0.1, 0.5, 2), whole(rng, 2, 6)
    return Calculation(
        [
            f"{logistic_study(s)} The slope is {slope}.",
            f"By what factor are the odds multiplied when `{s.x}` is {steps} {s.step}s greater?",
        ],
        exp(slope * steps),
        [
            (slope * steps, "That is the change in the log odds. Exponentiate it to get a factor."),
            (exp(slope), "That is the odds ratio for a single unit."),
            (
                steps * exp(slope),
                "You added up the odds ratios of the single steps. Ratios multiply.",
            ),
        ],
        [
            f"Log odds add: {steps} {s.step}s change them by {steps} × {slope} = "
            f"{slope * steps:.2f}.",
            "Adding to a logarithm multiplies the number itself, so the odds ratio is "
            f"exp({slope * steps:.2f}).",
            "This factor is the same wherever you start. The change in probability is not.",
        ],
    )


@chapter.teaches("Odds ratios")
def probability_after_odds_ratio(rng: Generator) -> Problem:
    s, before, ratio = pick(rng, BINARY), decimal(rng, 0.15, 0.6, 2), decimal(rng, 1.4, 3.5)
    odds = before / (1 - before)
    after = odds * ratio
    return Calculation(
        [
            f"{logistic_study(s)} At one value of `{s.x}`, the probability is {before}. The odds "
            f"ratio for one {s.step} is {ratio}.",
            f"What is the probability when `{s.x}` is one {s.step} greater?",
        ],
        after / (1 + after),
        [
            (before * ratio, "You multiplied the probability. An odds ratio multiplies the odds."),
            (after, "Those are the new odds. Turn them back into a probability."),
        ],
        [
            f"Go to the odds: {before} / {1 - before:.2f} = {odds:.3f}.",
            f"Multiply them by the odds ratio: {odds:.3f} × {ratio} = {after:.3f}.",
            f"Go back to a probability: {after:.3f} / {1 + after:.3f}.",
        ],
    )


@chapter.teaches("Odds ratios")
def logistic_sentence(rng: Generator) -> Problem:
    s, slope = pick(rng, BINARY), decimal(rng, 0.2, 0.9, 2)
    ratio, each = f"{exp(slope):.2f}", f"Each further {s.step}"
    return right_sentence(
        rng,
        [
            f"{logistic_study(s)} The slope is {slope}, and exp({slope}) = {ratio}.",
            "Which sentence describes the fitted curve?",
        ],
        [
            f"{each} adds {slope} to the log odds.",
            f"{each} multiplies the odds that {s.what} by {ratio}.",
            f"{each} multiplies the odds that {s.what} by {ratio}, whatever they were before.",
        ],
        [
            (
                f"{each} adds {ratio} to the odds.",
                "The exponential of a slope is a factor. It multiplies, and does not add.",
            ),
            (
                f"{each} adds {slope} to the probability.",
                "The slope is in log odds. The change in probability depends on where you start.",
            ),
            (
                f"{each} multiplies the probability that {s.what} by {ratio}.",
                "That reads an odds ratio as a ratio of probabilities. The two are close only "
                "for rare events.",
            ),
            (
                f"{each} multiplies the log odds by {ratio}.",
                "Log odds change by adding. It is the odds that are multiplied.",
            ),
            (
                f"{each} raises the probability that {s.what} by the same amount, whatever it was "
                "before.",
                "The curve is steepest at one half, and flattens towards 0 and 1.",
            ),
        ],
        [
            f"The line is straight on the scale of log odds, where each {s.step} adds {slope}.",
            f"On the scale of odds, the same step multiplies by {ratio}.",
            f"On the scale of probability no one number holds. The step adds at most {slope} / 4 "
            f"= {slope / 4:.3f}.",
        ],
    )


@chapter.teaches("Odds ratios")
def odds_ratio_interval(rng: Generator) -> Problem:
    s, slope, se = pick(rng, BINARY), signed(rng, 0.4, 1.2, 3), decimal(rng, 0.15, 0.35, 3)
    intercept, its_se = -slope * rng.uniform(2, 4), 3 * se
    end, sign = pick(rng, [("lower", -1), ("upper", 1)])
    rows = {
        name: [coef, error, coef - 1.96 * error, coef + 1.96 * error]
        for name, coef, error in [("Intercept", intercept, its_se), (s.x, slope, se)]
    }
    limit = round(slope + sign * 1.96 * se, 3)
    return Calculation(
        [
            f"{logistic_study(s)} Here is part of statsmodels' summary.",
            Table.of(["coef", "std err", "[0.025", "0.975]"], rows, 3),
            f"What is the {end} end of the 95% confidence interval of the odds ratio for one "
            f"{s.step}?",
        ],
        exp(limit),
        [
            (limit, "That is the end of the slope's interval, which is in log odds."),
            (
                exp(slope) + sign * 1.96 * se,
                "You went from the odds ratio by a margin that is in log odds. Find the end "
                "first, and exponentiate afterwards.",
            ),
            (exp(slope), "That is the odds ratio itself, and not an end of its interval."),
            (expit(limit), "The logistic function gives a probability. An odds ratio takes exp."),
        ],
        [
            f"The whole table is in log odds. In the row of `{s.x}`, the interval's {end} end is "
            f"{limit}.",
            f"Exponentiate it, as you would the slope: exp({limit}).",
            "On this scale, a predictor that makes no difference has the value 1, and not 0.",
        ],
    )


@chapter.teaches("Odds ratios")
def wrong_about_a_logistic_curve(rng: Generator) -> Problem:
    s, slope = pick(rng, BINARY), 0.04 * whole(rng, 5, 11)
    intercept = -round(slope * rng.uniform(4, 9), 2)
    return wrong_sentence(
        rng,
        [logistic_study(s), Table.of(["estimate"], {"Intercept": [intercept], s.x: [slope]}, 2)],
        [
            Claim(
                "Odds ratios",
                f"The fitted probability is one half where `{s.x}` is {-intercept / slope:.1f}.",
                f"The fitted probability is one half where `{s.x}` is "
                f"{(0.5 - intercept) / slope:.1f}.",
                "An even chance has log odds of 0, and not of 0.5. The line reaches 0 at minus "
                "the intercept over the slope.",
            ),
            Claim(
                "Odds ratios",
                f"A further {s.step} never adds more than {slope / 4:.2f} to the probability.",
                f"A further {s.step} always adds about {slope / 4:.2f} to the probability.",
                "A quarter of the slope is the curve's steepest rise, at one half. Towards 0 and "
                "1 it flattens.",
            ),
            Claim(
                "What goes wrong: the wrong level as the success",
                f"With the other level as the success, the slope would be {-slope:.2f}.",
                f"With the other level as the success, the slope would be {1 / slope:.2f}.",
                "Swapping success and failure changes only the sign of the log odds. It is the "
                "odds ratio that turns upside down.",
            ),
            Claim(
                "Binomial and probit regression",
                "A probit model would have a smaller slope, but much the same curve.",
                "A probit model would have a smaller slope, and so a flatter curve.",
                "The two links measure the slope in different units. Their probabilities are "
                "nearly the same.",
            ),
            Claim(
                "A second predictor, and the likelihood-ratio test",
                f"Adding a strong predictor that is unrelated to `{s.x}` can change its slope.",
                f"Adding a strong predictor that is unrelated to `{s.x}` leaves its slope alone.",
                "A logistic slope changes even without confounding, since an average of S-shaped "
                "curves is flatter than each. That is non-collapsibility.",
            ),
            Claim(
                "What goes wrong: separation",
                "A slope of 40 with an SE of 9000 would point to a perfect predictor.",
                "A slope of 40 with an SE of 9000 would point to a useless predictor.",
                "A huge slope with a still larger SE is the symptom of separation. Wald's z then "
                "means nothing.",
            ),
        ],
    )
