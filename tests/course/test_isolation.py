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
WARNS = "def total(values):\n    warnings.warn('Careful.')\n    return sum(values)"
IN_PARALLEL = "sum(Parallel(200)(delayed(abs)(v) for v in values))"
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
BLANK = handout(ASSIGNMENT).cells[-2].source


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
        (third("plus(values)"), {"3-check": "plus = sum"}),
        (third("plus(values)"), {"1-check": "%time plus = sum\nsquares = 0"}),
        (f"%matplotlib tk\n%load_ext absent\n{TOTAL}", {}),
        (WARNS, {"1-check": "import warnings\nwarnings.simplefilter(\n    'error'\n)"}),
        (f"import warnings\nwarnings.simplefilter('error')\n{WARNS}", {}),
        (f"from joblib import *\n{third(IN_PARALLEL)}", {}),
        (BLANK, {"3-check": TOTAL}),
        (BLANK, {"3-given-1": TOTAL}),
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


def test_a_helper_may_come_later_and_a_copied_cell_replaces_nothing():
    answers = {"1-answer": "def double(x):\n    return twice * x", "3-answer": TOTAL}
    added = {"2-check": "twice = 2", "3-check": "# Answer 1: Double\ndouble = abs"}
    row = grade(ASSIGNMENT, answers, added)
    assert ([score.points for score in row.scores], row.status) == ([1, 0, 3], "graded")


def test_a_setting_changed_inside_a_function_costs_no_other_exercise():
    assignment = parse_assignment(
        "sums", source_text([CELLS[0], *CELLS[2:12]]).replace("three", "3")
    )
    body = "def {}(x):\n    import warnings\n    warnings.{}\n    return {}".format
    answers = {
        "1-answer": body("double", "simplefilter('error')", "2 * x"),
        "2-answer": body("square", "warn('Careful.')", "x * x"),
    }
    assert grade(assignment, answers, {}).total == 3


@pytest.mark.parametrize("solution, points", [("2 * x", 0), ("2 * n", 1)])
def test_an_answer_may_read_a_checks_variable_only_if_the_solution_does(solution, points):
    answer = ("code", "answer", CELLS[4][2].replace("2 * x", solution))
    checks = [
        ("code", role, f"n = {n}\ncheck.close(double(n), 2 * n, 'Twice')")
        for role, n in [("check", 3), ("hidden", 50)]
    ]
    assignment = parse_assignment("sums", source_text([*CELLS[:3], answer, *checks]))
    assert grade(assignment, {"1-answer": "def double(x):\n    return 2 * n"}, {}).total == points


def test_a_package_that_only_the_student_has_needs_review():
    row = grade(ASSIGNMENT, {"3-answer": f"import absent\n{TOTAL}"}, {})
    assert row.status == "review"
    assert "'absent'" in row.reasons[0]


def test_a_formatter_does_not_edit_a_check():
    check = handout(ASSIGNMENT).cells[-1].source.replace("'", '"').replace("6, ", "6,\n")
    assert grade(ASSIGNMENT, {"3-answer": TOTAL, "3-check": check}, {}).status == "graded"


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
