"""A grades folder: what grading found, and what the instructor has since decided."""

from __future__ import annotations

from pathlib import Path

from dataprimer.course.intake.choices import CHOICES_FILE, apply_choices
from dataprimer.course.marks import MARKS_FILE, apply_marks
from dataprimer.course.results import Results
from dataprimer.course.roster import read_roster
from dataprimer.course.source import CourseError

MARKING_PAGE = "written-answers.html"
ROSTER_FILE = "roster.csv"


def load_chosen(folder: Path) -> Results:
    """The results, with the instructor's choices of whose each file is and which one counts."""
    results = Results.load(folder)
    if (folder / CHOICES_FILE).exists():
        roster = read_roster(folder / ROSTER_FILE) if (folder / ROSTER_FILE).exists() else None
        apply_choices(results, folder / CHOICES_FILE, roster)
    return results


def load_marked(folder: Path) -> Results:
    """The results with the instructor's marks too. A `final` folder has them already."""
    results = load_chosen(folder)
    if (folder / MARKS_FILE).exists() or (folder / MARKING_PAGE).exists():
        apply_marks(results, folder / MARKS_FILE)
    return results


def claim_folder(chosen: Path | None, default: Path) -> Path:
    """Make an empty folder now, so that a bad path shows before the slow part."""
    folder = chosen or default
    attempt = 1
    while folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        if chosen:
            raise CourseError(f"{folder} is in use, and is never overwritten. Choose a new --out.")
        attempt += 1
        folder = default.with_name(f"{default.name}-{attempt}")
    folder.mkdir(parents=True, exist_ok=True)
    return folder
