"""Deciding whose each file is, and which of a student's files count."""

from __future__ import annotations

from dataclasses import dataclass

from dataprimer.course.restore import Template
from dataprimer.course.results import Row
from dataprimer.course.roster import RosterIndex, Student
from dataprimer.course.submissions import Submission


@dataclass
class Attempt:
    """One file, or the lack of one, with a row for each student whose work it is."""

    rows: list[Row]
    submission: Submission | None
    is_runnable: bool


def list_attempts(
    submissions: list[Submission], roster: list[Student] | None, template: Template
) -> list[Attempt]:
    attempts = []
    for student, files in _by_student(submissions, roster or []).items():
        for row, submission in _choose_files(student, files, template):
            if roster and student not in roster:
                row.is_unclaimed = True
                row.flag("Matches no single student on the roster.")
            attempts.append(Attempt([row], submission, submission is not None))
    return attempts


def _by_student(
    submissions: list[Submission], roster: list[Student]
) -> dict[Student, list[Submission]]:
    index = RosterIndex(roster)
    files: dict[Student, list[Submission]] = {student: [] for student in roster}
    for submission in submissions:
        named = Student(submission.student, submission.student_id)
        files.setdefault(index.find(named.name, named.id) or named, []).append(submission)
    return files


def _choose_files(
    student: Student, files: list[Submission], template: Template
) -> list[tuple[Row, Submission | None]]:
    """A student's rows, each with the submission to run for it, if any."""

    def new_row(file: Submission, status: str = "graded", *reasons: str) -> Row:
        identifier = student.id or file.student_id
        return Row(student.name, identifier, file.file, file.late, status, list(reasons))

    if not files:
        return [(Row(student.name, student.id, status="missing", reasons=["No file."]), None)]
    usable = [file for file in files if template.recognises(file.cells)]
    unusable = [file for file in files if not template.recognises(file.cells)]
    foreign = f"Not the hand-out for {template.assignment.slug}."
    if not usable:
        first = max(unusable, key=lambda file: ".ipynb" in file.file.lower())
        row = new_row(first, "unreadable" if first.problem else "wrong notebook")
        row.reasons = [first.problem or foreign]
        row.reasons += [f"Ignored {file.file}." for file in unusable if file is not first]
        return [(row, None)]

    chosen: list[tuple[Row, Submission | None]] = []
    attempted = [file for file in usable if template.restore(file.cells).answers] or usable
    current = [file for file in attempted if not any(_replaces(new, file) for new in attempted)]
    for file in usable:
        if not any(file is kept for kept in current):
            reason = f"{current[-1].file} was graded instead."
            chosen.append((new_row(file, "superseded", reason), None))
            continue
        row = new_row(file)
        if len(current) > 1:
            row.flag(f"One of {len(current)} notebooks under this name; keep one row per student.")
        for other in unusable:
            note = f"Ignored {other.file}: {other.problem or foreign}"
            if other.problem and ".ipynb" in other.file.lower():
                row.flag(note)
            else:
                row.reasons.append(note)
        chosen.append((row, file))
    return chosen


def _replaces(new: Submission, old: Submission) -> bool:
    """Only an export's own numbering is trusted: copying a file changes its date."""
    if new.upload is None or old.upload is None:
        return False
    return (new.student, new.student_id) == (old.student, old.student_id) and (
        new.upload > old.upload
    )
