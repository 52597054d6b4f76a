"""Write a quiz and its key, as two pages to print from a browser.

python -m tools.quiz 13 --seed 7                   # ten problems on chapter 13
python -m tools.quiz 1-9,13 --seed 8 --problems 6  # another seed gives another quiz
"""

import argparse
from html import escape
from itertools import cycle, islice
from pathlib import Path

from numpy.random import default_rng

from glmlib import GLMError
from glmlib.exercises.problems.blocks import as_html
from glmlib.exercises.problems.kinds import Kind, kinds_of
from glmlib.exercises.problems.problem import Calculation, Problem, question_html, steps_html
from tools.pages import ROOT

MOST_PROBLEMS = 100
STYLE = """
body { max-width: 42em; margin: 2em auto; padding: 0 1em; font: 11pt/1.4 sans-serif }
h1 { font-size: 1.4em } h2 { font-size: 1em }
section { break-inside: avoid }
table { border-block: 1px solid; border-collapse: collapse }
th, td { padding: 0.1em 0.7em; text-align: right } tbody th { text-align: left }
.blank { margin: 4em 0 2em }
@media print { details { display: none } }
"""


def choose(chapters: str, count: int, seed: int) -> list[tuple[Kind, Problem]]:
    """Different problems, shared evenly among the chapters and their kinds, in the book's order."""
    rng = default_rng(seed)
    kinds = kinds_of(chapters)
    by_chapter: dict[int, list[Kind]] = {}
    for i in rng.permutation(len(kinds)):
        by_chapter.setdefault(kinds[i].chapter, []).append(kinds[i])
    turns = [cycle(own) for own in by_chapter.values()]
    chosen: list[tuple[Kind, Problem]] = []
    for turn in islice(cycle(turns), count):
        kind = next(turn)
        problem = kind.make(int(rng.integers(2**32)))
        while any(problem.question == earlier.question for _, earlier in chosen):
            problem = kind.make(int(rng.integers(2**32)))
        chosen.append((kind, problem))
    return sorted(chosen, key=lambda pair: pair[0].chapter)


def marking(problem: Problem) -> str:
    """The working, and what a marker should know of other answers."""
    if isinstance(problem, Calculation):
        notes = [f"Allow {problem.margin:.2g} either way, and for rounding."]
        notes += [f"If {value:.3g}: {why}" for value, why in problem.mistakes]
    else:
        notes = [f"If ({letter}): {why}" for letter, why in problem.key.why_not.items()]
    notes.append(f"Taught in {problem.place}.")
    return f"{steps_html(problem)}<small>{''.join(map(as_html, notes))}</small>"


def page(title: str, chosen: list[tuple[Kind, Problem]], is_key: bool) -> str:
    """The quiz, or its key."""
    body = (
        "" if is_key else "<p>Name:</p><p>Use a calculator, and give three significant digits.</p>"
    )
    for number, (_, problem) in enumerate(chosen, start=1):
        ending = marking(problem) if is_key else '<p class="blank">Answer:</p>'
        question = f'<div class="question">{question_html(problem)}</div>'
        body += f"<section><h2>Problem {number}</h2>{question}{ending}</section>\n"
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>'
        f"<style>{STYLE}</style><h1>{escape(title)}</h1>\n{body}</html>\n"
    )


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("chapters", help="such as 13, 1-9 or 2,13")
    parser.add_argument("--seed", type=int, default=1, help="the same seed gives the same quiz")
    parser.add_argument("--problems", type=int, default=10, help="how many (default: 10)")
    parser.add_argument("--output", type=Path, default=ROOT / "_build" / "quiz", help="a folder")
    arguments = parser.parse_args(words)
    if not 1 <= arguments.problems <= MOST_PROBLEMS or arguments.seed < 0:
        parser.error(f"ask for 1 to {MOST_PROBLEMS} problems, with a seed of 0 or more")
    try:
        chosen = choose(arguments.chapters, arguments.problems, arguments.seed)
    except GLMError as error:
        parser.error(str(error))
    # The students' copy leaves out the seed, from which anyone could make the key.
    pages = {
        "quiz.html": page("Quiz", chosen, is_key=False),
        "key.html": page(
            f"Key (chapters {arguments.chapters}, seed {arguments.seed})", chosen, is_key=True
        ),
    }
    arguments.output.mkdir(parents=True, exist_ok=True)
    for file_name, html in pages.items():
        (arguments.output / file_name).write_text(html, "utf-8")
        print(arguments.output / file_name)


if __name__ == "__main__":
    main()
