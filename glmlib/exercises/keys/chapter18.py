"""Keys to the exercises on cross-validation."""

import numpy as np
from scipy import stats

from glmlib import GLM, datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open

LIKELIHOODS = (0.2, 0.1, 0.05, 0.01)


def rmse(errors: np.ndarray | list[float]) -> float:
    return np.sqrt(np.mean(np.square(errors)))


def fold_errors(x: np.ndarray, y: np.ndarray, fold: np.ndarray) -> list[np.ndarray]:
    return [
        (y - np.polyval(np.polyfit(x[fold != k], y[fold != k], 1), x))[fold == k]
        for k in np.unique(fold)
    ]


def k_fold(x: np.ndarray, y: np.ndarray, fold: np.ndarray) -> float:
    return rmse(np.concatenate(fold_errors(x, y, fold)))


def data_in_folds(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    x = rng.uniform(0, 10, size=29)  # a prime, so that the folds differ in size
    return x, rng.normal(1 + 2 * x, 3), rng.permutation(np.arange(29) % rng.integers(3, 11))


def stopping_scores(predictor: str) -> np.ndarray:
    """Exact pointwise LOO under flat priors. The leverages stand in for the refits."""
    model = GLM(f"distance ~ {predictor}", datasets.cars())
    Q = np.linalg.qr(model.X.to_numpy())[0]
    residuals, free = model.y - Q @ (Q.T @ model.y), 1 - np.sum(Q**2, axis=1)
    df, sse = len(Q) - Q.shape[1] - 2, residuals @ residuals - residuals**2 / free
    return stats.t.logpdf(residuals / free, df, scale=np.sqrt(sse / df / free))


def stopping_gap(sign: int = 1, se: str = "paired") -> list[float]:
    squared, straight = stopping_scores("I(speed**2)"), stopping_scores("speed")
    differences, n = squared - straight, len(squared)
    variance = {
        "paired": n * differences.var(ddof=1),
        "unpaired": n * (squared.var(ddof=1) + straight.var(ddof=1)),
        "one row": differences.var(ddof=1),
        "20 rows": 20 * differences.var(ddof=1),
    }
    return [sign * differences.sum(), np.sqrt(variance[se])]


def forecast_errors(days_seen: int = 5, common_only: bool = False, ddof: int = 1) -> list[float]:
    """RMSE on days 5 to 9 without and with pooling. REML (ddof=1) and ML have closed forms."""
    table = datasets.sleepstudy().pivot_table("Reaction", "Days", "Subject", observed=True)
    Y, X = table.to_numpy(), np.column_stack([np.ones(10), np.arange(10)])
    own, sse, *_ = np.linalg.lstsq(X[:days_seen], Y[:days_seen])
    noise = sse.mean() / (days_seen - 2) * np.linalg.inv(X[:days_seen].T @ X[:days_seen])
    common = own.mean(axis=1, keepdims=True)
    partial = own - noise @ np.linalg.solve(np.cov(own, ddof=ddof), own - common)
    return [rmse((Y - X @ beta)[5:]) for beta in (own, common if common_only else partial)]


EXERCISES = [
    Exercise(
        id="18.1",
        needs="paper",
        answer=Choice(
            "d",
            why_not={
                "a": (
                    "a density has an area of 1. What happens to its height when it becomes ten "
                    "times narrower?"
                ),
                "b": "the scores are logarithms. What does a logarithm make of a factor?",
                "c": "the predictive distributions get narrower. Does that make them lower?",
            },
        ),
        hints=[
            "Each predictive distribution keeps its shape, on an axis that is ten times shorter.",
            "Its area must still be 1. Work out what that does to its height, then take the log.",
        ],
    ),
    Exercise(
        id="18.2",
        needs="paper",
        answer=Number(
            lambda: np.log(stats.hmean(LIKELIHOODS)),
            mistakes={
                "That is the score of a model that has seen the row. Weight the draws.": lambda: (
                    np.log(np.mean(LIKELIHOODS))
                ),
                "Average the likelihoods, with weights, and take the logarithm last.": lambda: (
                    np.mean(np.log(LIKELIHOODS))
                ),
                "The weights are right, but take the logarithm after averaging.": lambda: (
                    np.average(np.log(LIKELIHOODS), weights=np.reciprocal(LIKELIHOODS))
                ),
                "That is the density. The score is its logarithm.": lambda: stats.hmean(
                    LIKELIHOODS
                ),
                "To unlearn a row, divide by its likelihood. You have multiplied.": lambda: np.log(
                    np.average(LIKELIHOODS, weights=LIKELIHOODS)
                ),
            },
            within=0.01,
        ),
        hints=[
            "Each draw's weight is 1 divided by its likelihood.",
            "Take the weighted average of the four likelihoods, and then its natural logarithm.",
        ],
    ),
    Exercise(
        id="18.3",
        needs="page",
        opens_with=["murder_rates", "sleepstudy"],
        answer=Function(
            k_fold,
            inputs=data_in_folds,
            mistakes={
                "Your line has seen the rows that it predicts. Refit it for each fold.": (
                    lambda x, y, fold: rmse(y - np.polyval(np.polyfit(x, y, 1), x))
                ),
                "You averaged the folds' RMSEs. Pool the errors, and take the root once.": (
                    lambda x, y, fold: np.mean([rmse(e) for e in fold_errors(x, y, fold)])
                ),
                "You averaged over folds, but they differ in size. Pool the rows' errors.": (
                    lambda x, y, fold: rmse([rmse(e) for e in fold_errors(x, y, fold)])
                ),
                "That is the mean squared error. One step is missing.": (
                    lambda x, y, fold: k_fold(x, y, fold) ** 2
                ),
            },
        ),
        hints=[
            "Loop over `np.unique(fold)`. The mask `fold == k` picks the held-out rows, and "
            "`fold != k` the training rows.",
            "Fit with `np.polyfit`, predict with `np.polyval`, and collect all the errors in one "
            "array before you square anything.",
        ],
    ),
    Exercise(
        id="18.4",
        needs="paper",
        answer=Open(
            [
                "The predictors were chosen with all 20 cities, so each held-out city had already "
                "helped to build the model. That is leakage.",
                "Among so many candidates, some correlate with the outcome by chance, and they do "
                "so in the held-out city too.",
                "The selection must be repeated inside each fold, on the training rows alone, or "
                "the final model must be tested on fresh cities.",
            ]
        ),
        hints=[
            "List every step that looked at the outcome. Was a city hidden from all of them?",
            "Try it with predictors that are pure noise, from "
            "`np.random.default_rng(1).normal(size=(20, 1000))`.",
        ],
    ),
    Exercise(
        id="18.5",
        needs="notebook",
        answer=Number(
            stopping_gap,
            mistakes={
                "Subtract the other way round.": lambda: stopping_gap(sign=-1),
                "Your standard error treats the two totals as independent. Pair the rows.": (
                    lambda: stopping_gap(se="unpaired")
                ),
                "That is the spread of single rows. The difference is a sum of them all.": (
                    lambda: stopping_gap(se="one row")
                ),
                "The chapter's 20 was its number of cities. How many cars are there?": (
                    lambda: stopping_gap(se="20 rows")
                ),
            },
            within=[0.45, 0.1],
            names=["difference diff", "se dse error"],  # room for PSIS in place of the exact scores
        ),
        hints=[
            "The chapter's `exact_loo` gives a score for each car. `compare` on two posteriors "
            "works too.",
            "Subtract car by car. You need the sum of the differences, and their standard "
            "deviation times the square root of their number.",
        ],
    ),
    Exercise(
        id="18.6",
        needs="notebook",
        answer=Number(
            forecast_errors,
            mistakes={
                "Your models have seen the days that they predict.": lambda: forecast_errors(10),
                "Your mixed model's forecasts leave out each person's deviations.": lambda: (
                    forecast_errors(common_only=True)
                ),
                "Your mixed model is fitted by maximum likelihood. The task asks for REML.": (
                    lambda: forecast_errors(ddof=0)
                ),
                "Give the separate lines first.": lambda: forecast_errors()[::-1],
            },
            within=0.1,
            names=["separate", "mixed"],
        ),
        hints=[
            "There is just one split, by `Days`. The chapter's `mixed` takes any training and test "
            "rows.",
            "For separate lines, loop over the people, or give each an intercept and a slope with "
            "the formula `Reaction ~ Subject * Days`.",
        ],
    ),
]
