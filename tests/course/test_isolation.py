"""One exercise's names cost no other its marks, and helpers in added cells work."""

import nbformat
import pytest
from nbclient import NotebookClient

from dataprimer.course.execution import scoring
from dataprimer.course.execution.restore import Template
from dataprimer.course.execution.running import Limits
from dataprimer.course.intake.submissions import SubmittedCell
from dataprimer.course.notebooks import handout
from dataprimer.course.results import Row
from dataprimer.course.source import load_assignment, parse_assignment
from tests.course.sample import CELLS, DOUBLE, answered, source_text

TOTAL = "def total(values):\n    return sum(values)"
THIRD = [
    ("markdown", None, "## Exercise 3: Total\n\n*Core, implement, 3 points, 2 minutes*"),
    ("code", None, "roots = [math.sqrt(n) for n in squares]"),
    (
        "code",
        "answer",
        "def total(values):\n    # BEGIN SOLUTION\n    return sum(values)\n    # END SOLUTION",
    ),
    ("code", "check", "check.close(total(roots), 6, 'The total', hint='Add them.')"),
    ("code", "hidden", "bonus = max(squares)\ncheck.close(total([bonus, 1]), 10, 'Another total')"),
]
SET_UP = ("code", None, f"import math\n{CELLS[1][2]}\nsquares = [1, 4, 9]")
SECOND = [*CELLS[7:11], ("code", "hidden", f"add = -7\n{CELLS[11][2]}")]
ASSIGNMENT = parse_assignment("sums", source_text([CELLS[0], SET_UP, *CELLS[2:7], *SECOND, *THIRD]))


def grade(assignment, answers, added):
    notebook = nbformat.reads(answered(handout(assignment), answers, after=added), 4)
    cells = [
        SubmittedCell(
            cell.cell_type == "code",
            cell.source,
            cell.metadata.get("nbgrader", {}).get("grade_id", ""),
        )
        for cell in notebook.cells
    ]
    work = Template(assignment).restore(cells)
    return scoring.grade_work(assignment, Row("Ana"), work, Limits())


def third(body):
    return f"def total(values):\n    return {body}"


@pytest.mark.parametrize(
    "answer, added",
    [
        (TOTAL, {"1-check": "sum = 0"}),
        (TOTAL, {"1-check": "import cmath as math\nsquares = None"}),
        (TOTAL, {"1-check": "squares.clear()"}),
        (TOTAL, {"1-check": "del math"}),
        (TOTAL, {"1-check": "math.sqrt = abs"}),
        (TOTAL, {"1-check": "%reset -f"}),
        (TOTAL, {"0-given-2": "max = 5"}),
        (TOTAL, {"3-answer": "max = 5\nroots = []"}),
        (third("plus(values)"), {"1-check": "plus = math.fsum"}),
        (third("double(math.fsum(values)) / 2"), {"2-check": "squares = 0"}),
        (third("sum(values, axis=0)"), {"1-check": "from numpy import sum"}),
        (third("add(values)"), {"0-given-2": "add = sum"}),
        (third("fsum(values)"), {"1-check": "from math import *\nsquares = 0"}),
        (third("plus(values) + 0 * len(roots)"), {"1-check": "%time 1\nplus = sum\nlen = 2"}),
        (
            third("plus(values) + 0 * math.gcd(2, 4)"),
            {
                "1-answer": "import numpy as math",
                "1-check": "plus = lambda v: math.sum(v)\nmax = 0",
            },
        ),
        (third("plus(values)"), {"1-check": "plus = lambda v: sum(v)", "2-check": "sum = 0"}),
    ],
)
def test_a_right_answer_earns_its_points(answer, added):
    row = grade(ASSIGNMENT, {"1-answer": DOUBLE, "3-answer": answer}, added)
    assert (row.scores[2].points, row.status) == (3, "graded"), row.scores[2].message


@pytest.mark.parametrize(
    "answer, scratch",
    [
        (third("sum(values) + 1"), "sum = 0"),
        (third("sum(values, axis=0) + 1"), "from numpy import sum"),
    ],
)
def test_a_wrong_answer_is_told_its_own_mistake(answer, scratch):
    score = grade(ASSIGNMENT, {"3-answer": answer}, {"1-check": scratch}).scores[2]
    assert (score.points, score.mistake) == (0, "Add them.")
    assert score.message == "The total should be 6, but yours is 7. Add them."


def test_a_scratch_import_leaves_a_chapters_later_exercise_alone():
    splits = load_assignment("splits")
    answers = {"4-answer": splits.exercises[3].text("answer")}
    row = grade(splits, answers, {"1-check": "from sklearn import datasets\nmax = 0"})
    assert row.scores[3].points == 3


def test_run_all_reaches_the_end_of_an_unfinished_handout():
    answers = {"3-answer": TOTAL}
    notebook = nbformat.reads(answered(handout(ASSIGNMENT), answers), 4)
    NotebookClient(notebook, force_raise_errors=True).execute()
    assert [output.text for cell in notebook.cells for output in cell.get("outputs", [])] == [
        "Exercise 1: not answered yet.\n",
        "Exercise 2: not yet. The square of 3 should be 9, but yours is 1.\n",
        "Exercise 3: the checks passed.\n",
    ]


def test_run_all_shows_an_error_and_carries_on():
    answers = {"1-answer": "def double(x)", "2-answer": "square = len", "3-answer": TOTAL}
    notebook = nbformat.reads(answered(handout(ASSIGNMENT), answers), 4)
    NotebookClient(notebook).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.get("ename") for output in outputs] == [
        "SyntaxError",
        "NameError",
        "TypeError",
        None,
    ]
