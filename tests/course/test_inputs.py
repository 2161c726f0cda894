"""Sources, and restoring a submission. Nothing here starts a kernel."""

import pytest

from dataprimer.course.execution.restore import Template
from dataprimer.course.intake.submissions import SubmittedCell, find_submissions
from dataprimer.course.source import parse_assignment
from tests.course.sample import ASSIGNMENT, CELLS, source_text, submission, write_files


@pytest.mark.parametrize(
    "position, cell, message",
    [
        (2, ("markdown", None, "## Exercise 1: Double"), "a line such as"),
        (4, ("code", None, CELLS[4][2]), "Tag it 'answer'"),
        (4, ("code", "answer", "# BEGIN SOLUTION\nx = 1"), "unpaired"),
        (6, ("code", "hiden", "pass"), "at most one of"),
        (6, ("code", None, "pass"), "one cell tagged 'hidden'"),
    ],
)
def test_a_slip_in_a_source_is_refused_before_it_can_leak(position, cell, message):
    with pytest.raises(ValueError, match=message):
        parse_assignment("sums", source_text([*CELLS[:position], cell, *CELLS[position + 1 :]]))


def restored(tmp_path, notebook):
    (found,) = find_submissions(write_files(tmp_path, {"a.ipynb": notebook}), "sums")
    return Template(ASSIGNMENT).restore(found.cells)


def test_labels_identify_cells_that_lost_their_metadata(tmp_path):
    changes = {"3-answer": "**Answer 3: Why**\n\nSigns.", "2-check": "# Check 2: Square\npass"}
    work = restored(tmp_path, submission(changes, metadata=False))
    assert work.answers[3] == "Signs."
    assert work.notes == ["Check 2 was edited; the original was used."]
    assert [step.role for step in work.steps] == ["given", "own", "check", "own", "check"]


def test_text_typed_beside_the_label_is_kept(tmp_path):
    text = "**Answer 3: Why** Signs\ncancel."
    assert restored(tmp_path, submission({"3-answer": text})).answers[3] == text


def test_a_change_of_indentation_alone_is_an_answer(tmp_path):
    text = "# Answer 2: Square\ndef square(x):\n        return x ^ 2"
    assert 2 in restored(tmp_path, submission({"2-answer": text})).answers


def test_an_answer_typed_under_the_question_is_kept(tmp_path):
    text = f"{CELLS[12][2]}\n\nSigns."
    assert restored(tmp_path, submission({"3-given-0": text})).answers[3] == "Signs."


def test_install_lines_are_not_run(tmp_path):
    lines = "%pip install -q a\nif True:\n    !python -m pip install b\nprint('pip install c')"
    code = restored(tmp_path, submission(first=lines)).steps[0].code
    assert code == "pass\nif True:\n    pass\nprint('pip install c')"


def test_another_chapter_is_not_recognised():
    cell = SubmittedCell(True, "# Answer 1: Double", "other-1-answer")
    assert not Template(ASSIGNMENT).recognises([cell])
