"""An answer that is a model of the learner's own choosing."""

from collections.abc import Callable
from dataclasses import dataclass

from glmlib.exercises.checker.analysis import Analysis, read
from glmlib.exercises.checker.exercise import Answer, Verdict, mistake, unreadable

DEFENSIBLE = Verdict(
    "right",
    "correct! This is one of the defensible models. That rules out only the gravest faults, so "
    "check its residuals too.",
)
NO_FIT = unreadable(
    "Pass a fit: the result of least_squares(), max_likelihood() or fit(). If your analysis is "
    "Bayesian, pass the same model fitted by maximum likelihood."
)
NO_MATRIX = unreadable(
    "A fit from glmm does not keep its predictors' values. For this checkpoint, fit the same model "
    "without its random effects, in glmlib or statsmodels."
)


@dataclass
class Defensible(Answer):
    """Any fit from glmlib, statsmodels or glmm to the right rows, with no listed fault.

    Args:
        rows: says how a fit's rows differ from the project's data, or gives None if they agree.
        faults: maps feedback to a test that is true of an analysis with that fault. They are tried
            in order, so each may assume that those before it have been ruled out.
        needs_X: whether the tests look at the design matrix.
    """

    rows: Callable[[Analysis], str | None]
    faults: dict[str, Callable[[Analysis], bool]]
    needs_X: bool = True

    def judge(self, answer: object) -> Verdict:
        analysis = read(answer)
        if analysis is None:
            return NO_FIT
        if self.needs_X and analysis.X is None:
            return NO_MATRIX
        difference = self.rows(analysis)
        if difference:
            return mistake(difference)
        for feedback, has_fault in self.faults.items():
            if has_fault(analysis):
                return mistake(feedback)
        return DEFENSIBLE

    def examples(self) -> list[tuple[object, Verdict]]:
        return []  # there is no one right answer: tests/exercises/test_projects.py tries many
