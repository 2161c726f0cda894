"""What every chapter's exercises promise. Run one chapter with `-k SLUG`."""

import json
import re

import matplotlib.pyplot as plt
import pytest

from dataprimer.course.execution.restore import Template
from dataprimer.course.execution.running import Limits, run_steps
from dataprimer.course.execution.scoring import grade_work
from dataprimer.course.intake.submissions import SubmittedCell
from dataprimer.course.notebooks import handout
from dataprimer.course.results import Row
from dataprimer.course.source import chapter_sources, load_assignment
from tests.course.answers import first_failure, set_up

pytestmark = pytest.mark.parametrize("slug", chapter_sources())


def test_source_is_complete(slug):
    exercises = load_assignment(slug).exercises
    assert len(exercises) >= 5
    assert sum(not exercise.is_written for exercise in exercises) >= 4
    kinds = {"implement", "debug", "decide", "write", "personal"}
    assert {exercise.kind for exercise in exercises} == kinds
    assert exercises[0].level == "Warm-up"
    assert any(exercise.level == "Challenge" for exercise in exercises)
    assert any(exercise.texts("alternative") for exercise in exercises)
    for exercise in exercises:
        if exercise.is_written:
            shares = re.findall(r"^- (\d+) points?:", exercise.text("rubric"), re.MULTILINE)
            assert sum(map(int, shares)) == exercise.points, f"{exercise.title}: rubric's total"
            continue
        for role in ["hint", "explanation", "wrong"] + ["starter"] * (exercise.kind == "debug"):
            assert exercise.texts(role), f"{exercise.title} has no {role!r} cell"
        assert bool(exercise.texts("starter")) != ("BEGIN SOLUTION" in exercise.text("answer")), (
            f"{exercise.title} needs a starter cell or solution markers, and not both"
        )
    notebook = json.loads(chapter_sources()[slug].read_text(encoding="utf-8"))
    assert not any(cell.get("outputs") for cell in notebook["cells"])


def test_checks_tell_right_from_wrong(slug):
    assignment = load_assignment(slug)
    given = set_up(assignment)
    stages = set()
    for exercise in assignment.exercises:
        if exercise.is_written:
            continue
        for answer in exercise.texts("answer") + exercise.texts("alternative"):
            stage, message = first_failure(exercise, answer, given)
            assert stage is None, f"{message}\nrejects this right answer:\n{answer}"
        for answer in exercise.texts("starter"):
            stage, _ = first_failure(exercise, answer, given)
            assert stage == "check", f"The visible checks accept this starter:\n{answer}"
        for answer in exercise.texts("wrong"):
            words = re.match(r"# Feedback: (.+)", answer)
            assert words, f"Open this with '# Feedback: WORDS':\n{answer}"
            stage, message = first_failure(exercise, answer, given)
            assert stage, f"The checks accept this wrong answer:\n{answer}"
            assert words[1] in message
            stages.add(stage)
    plt.close("all")
    assert "hidden" in stages, "Add a wrong answer, such as a constant, that only 'hidden' rejects."


def test_solution_earns_full_marks(slug):
    template = Template(load_assignment(slug))
    work = template.restore(template.solution())
    row = grade_work(template.assignment, Row("solution"), work, Limits(seconds=120))
    assert (row.status, row.reasons) == ("graded", [])
    for exercise, score in zip(template.assignment.exercises, row.scores, strict=True):
        assert score.points == (None if exercise.is_written else exercise.points), score.message


def test_blank_handout_earns_nothing_and_gives_nothing_away(slug):
    assignment = load_assignment(slug)
    cells = [
        SubmittedCell(cell.cell_type == "code", cell.source, cell.metadata.nbgrader.grade_id)
        for cell in handout(assignment).cells
    ]
    text = "\n".join(cell.text for cell in cells)
    assert not re.search("(BEGIN|END) (SOLUTION|HIDDEN)|# Feedback:", text)
    for exercise in assignment.exercises:
        for role in "answer", "hidden", "explanation", "rubric", "alternative":
            if not (exercise.is_personal and role == "hidden"):  # practice checks itself
                assert not any(secret in text for secret in exercise.texts(role))
    work = Template(assignment).restore(cells)
    assert (work.answers, work.notes) == ({}, [])
    outcomes = run_steps(work.steps, Limits(seconds=120))
    assert not any(outcome.points or outcome.stopped for outcome in outcomes)
