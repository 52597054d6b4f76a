"""A task, its key and its solution are held together, in a chapter and in a project."""

from dataclasses import replace

import pytest

from glmlib.exercises.checker.kit import Choice, Exercise
from tools.notebooks import exercises
from tools.pages import CHAPTERS, label, solutions_of

KEY = Exercise(id="P1.1", answer=Choice("b", why_not={"a": "no."}), hints=["Count the rows."])
TASK = """\
### Exercise P1.1: Rows

*Core.* How many?

- **(a)** One.
- **(b)** Two.

Answer with one letter, in quotes.

```{code-cell} ipython3
:tags: [answer]

check("P1.1", answer)
```

<details>
<summary>Hint 1</summary>

Count the
rows.

</details>

[Worked solution to P1.1](../solutions/project-1-bees.ipynb#exercise-p11-rows)
"""
SOLUTION = """\
## Exercise P1.1: Rows

> *Core.* How
> many?
>
> - **(a)** One.
> - **(b)** Two.
>
> Answer with one letter, in quotes.

```{code-cell} ipython3
check("P1.1", "b")
```
"""


@pytest.fixture
def faults(tmp_path, monkeypatch):
    def find(key=KEY, task=TASK):
        monkeypatch.setattr(exercises, "of_chapter", {"P1": {key.id: key}}.get)
        for name, text in {"projects/1-bees": task, "solutions/project-1-bees": SOLUTION}.items():
            path = tmp_path / f"{name}.md"
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
        return "\n".join(exercises.disagreements(tmp_path / "projects/1-bees.md"))

    return find


def test_line_breaks_may_differ(faults):
    assert faults() == ""


def test_a_difference_comes_with_the_text_to_paste(faults):
    assert "Hint 1</summary>\n\nLook.\n\n</details>" in faults(replace(KEY, hints=["Look."]))
    assert "> - **(b)** Three." in faults(task=TASK.replace("Two", "Three"))
    assert "#exercise-p11-lines)" in faults(task=TASK.replace("Rows", "Lines"))
    assert 'check("P1.1", "a")' in faults(replace(KEY, answer=Choice("a", {"b": "no."})))
    assert 'check("P1.1", answer, version=2)' in faults(replace(KEY, earlier=[Choice("a")]))


def test_an_option_or_a_task_without_a_key_is_found(faults):
    assert "options ['b']" in faults(replace(KEY, answer=Choice("b")))
    assert "the tasks for ['P1.2']" in faults(task=TASK.replace("P1.1", "P1.2"))


@pytest.mark.parametrize(
    "lesson, solutions, expected",
    [
        ("02-lines.md", "solutions/02-lines.md", "2"),
        ("projects/1-bees.md", "solutions/project-1-bees.md", "P1"),
    ],
)
def test_pages_that_belong_together(lesson, solutions, expected):
    assert solutions_of(CHAPTERS / lesson) == CHAPTERS / solutions
    assert label(CHAPTERS / lesson) == label(CHAPTERS / solutions) == expected
