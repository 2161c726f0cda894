"""Finding the earlier gradings of a class, whose marks a new grading carries over."""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from dataprimer.course.folders import load_chosen
from dataprimer.course.intake.submissions import Submission
from dataprimer.course.marks import MARKS_FILE, Mark, read_marks
from dataprimer.course.results import RESULTS_FILE, Results
from dataprimer.course.source import Assignment, CourseError


@dataclass(frozen=True)
class Grading:
    folder: Path
    results: Results
    marks: list[Mark]
    sheet: str


def find_gradings(
    places: Iterable[Path], assignment: Assignment, submissions: list[Submission]
) -> list[Path]:
    """The folders in `places` that graded this chapter for mostly the same files or students."""
    known = {key for each in submissions for key in (each.file, each.student)}
    known |= {each.student_id for each in submissions if each.platform}  # two lists may both use 1
    known.discard("")
    sheets = {path.resolve(): path for at in places for path in at.glob(f"*/{MARKS_FILE}")}
    found = []
    for folder in sorted(path.parent for path in sheets.values()):
        with contextlib.suppress(CourseError):  # a folder that is not a grading
            results = Results.load(folder)
            again = [
                bool(known & {row.file, row.student, row.student_id})
                for row in results.rows
                if row.file
            ]
            if _is_of(results, assignment) and 2 * sum(again) >= len(again):
                found.append(folder)
    return found


def read_gradings(folders: list[Path], assignment: Assignment) -> list[Grading]:
    """The latest first."""
    gradings = []
    for folder in folders:
        try:
            results = load_chosen(folder)
            if not _is_of(results, assignment):
                raise CourseError(f"It holds the grades of {results.title!r}.")
            marks = read_marks(results, folder / MARKS_FILE)
        except CourseError as error:
            raise CourseError(
                f"The marks in {folder} cannot be carried over. {error} "
                "To grade without them, add --fresh."
            ) from None
        gradings.append(Grading(folder, results, marks, sheet_code(folder)))
    return sorted(gradings, key=_age, reverse=True)


def sheet_code(folder: Path) -> str:
    """Changes when the folder's marks do."""
    content = (folder / RESULTS_FILE).read_bytes() + (folder / MARKS_FILE).read_bytes()
    return hashlib.sha256(content).hexdigest()[:16]


def _is_of(results: Results, assignment: Assignment) -> bool:
    return results.slug == assignment.slug if results.slug else results.title == assignment.title


def _age(grading: Grading) -> tuple[str, float]:
    """Format 1 does not record when it was graded."""
    return grading.results.graded_at, (grading.folder / RESULTS_FILE).stat().st_mtime
