"""What the first release stored still opens, whole. That release wrote everything in format1/."""

import json
import shutil
from pathlib import Path

import pytest

from dataprimer.course.cli import main
from dataprimer.course.notebooks import handout
from dataprimer.course.results import Results
from dataprimer.course.source import load_assignment
from tests.course.sample import add_marks, answered, read_csv, submission, write_files

STORED = Path(__file__).parent / "format1"
ANSWER_CELLS = json.loads((STORED / "answer-cells.json").read_text(encoding="utf-8"))
MARKED = read_csv(STORED / "grades-sums/final/gradebook.csv")
POINTS = ["total", "out of", "unmarked", "exercise 1", "exercise 2", "exercise 3"]


@pytest.fixture
def course(tmp_path, monkeypatch):
    folder = shutil.copytree(STORED, tmp_path / "course")
    for path in list(folder.rglob("*.ipynb.json")):
        path.rename(path.with_suffix(""))
    shutil.rmtree(folder / "grades-sums/final")
    monkeypatch.chdir(folder)
    return folder


def points_by_id(rows):
    return {row["id"]: [row[column] for column in POINTS] for row in rows}


def test_a_grades_folder_gives_the_same_gradebook(course):
    assert main(["mark", "grades-sums"]) == 0
    rows = read_csv(course / "grades-sums/final/gradebook.csv")
    assert [{column: row[column] for column in MARKED[0]} for row in rows] == MARKED
    assert "Right for 3 only." in (course / "grades-sums/final" / rows[4]["feedback"]).read_text()
    assert [row.total for row in Results.load(STORED / "grades-sums/final").rows] == [
        float(row["total"]) for row in MARKED
    ]


def test_a_source_grades_its_old_handouts_and_takes_over_the_old_marks(course):
    write_files(course, {"in/aalate_100_9005_sums.ipynb": submission()})
    assert main(["grade", "sums.ipynb", "in", "--roster", "roster.csv"]) == 0
    old_rows = (course / "grades-sums/marks.csv").read_text(encoding="utf-8-sig").splitlines()[1:]
    add_marks(course / "grades-sums-2", *old_rows)  # pasted, as that release asked
    assert main(["mark", "grades-sums-2"]) == 0
    for folder in "grades-sums-2", "grades-sums-2/final":
        rows = [row for row in read_csv(course / folder / "gradebook.csv") if row["id"] != "100"]
        assert points_by_id(rows) == points_by_id(MARKED)
        assert [row["status"] for row in rows] == [row["status"] for row in MARKED]


@pytest.mark.parametrize("has_metadata", [True, False])
def test_an_answered_handout_earns_the_same_marks(course, has_metadata):
    notebook = json.loads((course / "answered-splits.ipynb").read_text(encoding="utf-8"))
    for cell in notebook["cells"]:
        cell["metadata"] = cell["metadata"] if has_metadata else {}
    write_files(course, {"Ana.ipynb": json.dumps(notebook)})
    assert main(["grade", "splits", "Ana.ipynb"]) == 0
    results = Results.load(course / "grades-splits")
    (row,) = results.rows
    assert [score.points for score in row.scores] == [2, 3, 0, 3, 0, None]
    assert (results.points, row.status, row.reasons) == (19, "graded", [])
    assert row.scores[5].answer == "The same patients are on both sides of the split."


@pytest.mark.parametrize("slug", ANSWER_CELLS)
def test_exercises_keep_their_numbers_points_and_signatures(slug):
    assignment = load_assignment(slug)
    answers = [cell for cell in handout(assignment).cells if cell.metadata.nbgrader.solution]
    now = [
        [cell.metadata.nbgrader.grade_id, exercise.points, cell.source]
        for cell, exercise in zip(answers, assignment.exercises, strict=True)
    ]
    assert now[: len(ANSWER_CELLS[slug])] == ANSWER_CELLS[slug]


@pytest.mark.parametrize("is_old, total", [(True, "3"), (False, "2")])
def test_only_an_old_handout_may_read_a_checks_variable(course, is_old, total):
    """The answer ignores its argument. Format 1 let it pass, as both checks name that `number`."""
    source = (course / "sums.ipynb").read_text(encoding="utf-8")
    source = source.replace("check.close(double(three)", "number = 3; check.close(double(number)")
    source = source.replace("check.close(double(50)", "number = 50; check.close(double(number)")
    changes = {"1-answer": "def double(x):\n    return 2 * number"}
    old = json.loads((course / "in/silvaana_101_9001_sums.ipynb").read_text(encoding="utf-8"))
    notebook = answered(old, changes) if is_old else submission(changes)
    write_files(course, {"sums.ipynb": source, "Ana.ipynb": notebook})
    assert main(["grade", "sums.ipynb", "Ana.ipynb", "-o", "out"]) == 0
    assert read_csv(course / "out/gradebook.csv")[0]["total"] == total
