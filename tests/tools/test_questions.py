"""The rule that a quick question is well formed."""

import pytest

from tests.tools.writing import notebook, text
from tools.notebooks.questions import Question, faults, questions

GOOD = """\
> **Quick question.** A city lies 4 above the line.
> What is its squared error?
>
> - (a) 4
> - (b) 16, which is
>   its square
> - (c) $-16$
>
> <details><summary>Answer</summary>
>
> **(b)** is right. It is 4 times 4.
>
> (a) That is the error itself.
>
> (c) No square is negative.
>
> </details>
"""
FOR_THE_EXAM = GOOD.replace("Quick question.", "Question 12.")


def test_questions_are_read_and_other_quotes_are_left_alone():
    linked = FOR_THE_EXAM.replace("times 4.", "times 4. See [Errors](#errors).")
    page = notebook(text(f"Before.\n\n{GOOD}\n> **Time:** an hour.\n"), text(linked))
    options = {"a": "4", "b": "16, which is its square", "c": "$-16$"}
    assert questions(page) == [Question(options, "b", False), Question(options, "b", True)]
    assert not list(faults(page))


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("Quick question.**", "Quick Question:**", "must have its label"),
        ("</summary>\n>\n", "</summary>\n", "must have its label"),
        ("$-16$\n>\n", "$-16$\n\n", "in one block quote"),
        ("> </details>\n", "", "a folded answer"),
        ("> - (c) $-16$\n", "", "three or four options"),
        ("- (c)", "- (d)", "lettered in order"),
        ("$-16$", "4", "the same"),
        ("**(b)** is", "(b) is", "must start its answer"),
        ("**(b)**", "**(a)**", "one paragraph for each option"),
        ("> (c) No square is negative.\n>\n", "", "one paragraph for each option"),
        ("Quick question.", "Question 1.", "the section to revise"),
        ("> **Quick", "**Quick", "outside a block quote"),
    ],
)
def test_a_fault_is_named(old, new, complaint):
    [fault] = faults(notebook(text(GOOD.replace(old, new))))
    assert complaint in fault
