"""All that a chapter's exercises are made of, in one import."""

from glmlib.exercises.checker.defensible import Defensible
from glmlib.exercises.checker.effect import Effect
from glmlib.exercises.checker.exercise import Exercise
from glmlib.exercises.checker.functions import Function
from glmlib.exercises.checker.models import Fitted, Posterior
from glmlib.exercises.checker.numbers import Number
from glmlib.exercises.checker.words import Choice, Open

__all__ = [
    "Choice",
    "Defensible",
    "Effect",
    "Exercise",
    "Fitted",
    "Function",
    "Number",
    "Open",
    "Posterior",
]
