"""What grading found, in a form that is saved so that marks can be added without running again."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from dataprimer.course.source import CourseError

RESULTS_FILE = "dataprimer-results.json"
#: Version 1 has no "format" key. A field added since then needs a default.
FORMAT = 2
#: Entries have eight digits. In version 1 they count the rows, from 1.
FIRST_ENTRY = 10_000_000

#: A name and an id.
Person = tuple[str, str]


@dataclass(frozen=True)
class Question:
    number: int
    title: str
    points: int
    is_written: bool
    rubric: str
    task: str = ""


@dataclass
class Score:
    """`points` is None while an answer waits for its mark.

    `mistake` is the advice of the check that failed, or the name of the exception.
    """

    points: float | None
    message: str = ""
    answer: str = ""
    comment: str = ""
    mistake: str = ""
    is_by_hand: bool = False


@dataclass
class Row:
    """One student and one of their files. `scores` is empty if nothing could be run.

    Attributes
    ----------
    reasons, notices : list of str
        Anything unusual, for the instructor and for the student. Feedback shows only `notices`.
    entry : int
        Names this student's work in `marks.csv`. The members of a group share it.
    earlier : dict
        Maps each entry from earlier gradings to the exercises whose answers have changed since.
    digest : str
        Changes when the work does.
    is_unclaimed : bool
        There is a roster, and nobody on it could be given this file.
    similar : list of str
        Other work that this resembles. It never changes a mark.
    given_total, comment
        A total, and a comment on the whole, from the instructor.
    origin : dict
        What the platform's export said of the file, which is needed to send marks back.
    """

    student: str
    student_id: str = ""
    file: str = ""
    late: bool = False
    status: str = "graded"
    reasons: list[str] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    group: str = ""
    entry: int = 0
    earlier: dict[str, list[int]] = field(default_factory=dict)
    digest: str = ""
    is_unclaimed: bool = False
    similar: list[str] = field(default_factory=list)
    given_total: float | None = None
    comment: str = ""
    origin: dict[str, str] = field(default_factory=dict)

    @property
    def person(self) -> Person:
        return self.student, self.student_id

    @property
    def counts(self) -> bool:
        return self.status != "superseded"

    @property
    def total(self) -> float | None:
        if not self.counts:
            return None
        if self.given_total is not None:
            return self.given_total
        if not self.scores and self.status in {"error", "review"}:
            return None
        return float(sum(score.points or 0 for score in self.scores))

    @property
    def unmarked(self) -> int:
        if not self.counts or self.given_total is not None:
            return 0
        return sum(score.points is None for score in self.scores)

    def flag(self, reason: str) -> None:
        """Ask the instructor to look at a row that has a score."""
        self.reasons.append(reason)
        if self.status == "graded":
            self.status = "review"


@dataclass(frozen=True)
class Standing:
    """Where one student stands. `total` is None while `waiting` says what it waits for."""

    row: Row
    total: float | None
    waiting: str = ""


@dataclass
class Results:
    """`platform` names the export that the submissions came from, if any.

    `seen_sheets` has a code for each earlier `marks.csv` that this grading took over.
    """

    title: str
    questions: list[Question]
    rows: list[Row]
    slug: str = ""
    platform: str = ""
    graded_at: str = ""
    seen_sheets: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        for position, row in enumerate(self.rows, start=1):
            row.entry = row.entry or position  # as format 1 numbers them

    @property
    def points(self) -> int:
        return sum(question.points for question in self.questions)

    def by_entry(self) -> dict[int, list[Row]]:
        entries: dict[int, list[Row]] = {}
        for row in self.rows:
            entries.setdefault(row.entry, []).append(row)
        return entries

    def standings(self) -> list[Standing]:
        """One for each student. Only a total that is settled may leave the grades folder."""
        students: dict[Person, list[Row]] = {}
        for row in self.rows:
            if row.counts:
                students.setdefault(row.person, []).append(row)
        return [_standing(rows) for rows in students.values()]

    def save(self, folder: Path) -> None:
        saved = json.dumps({"format": FORMAT, **asdict(self)}, indent=1)
        (folder / RESULTS_FILE).write_text(saved, encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Results:
        try:
            saved = dict(json.loads((folder / RESULTS_FILE).read_text(encoding="utf-8")))
            if saved.pop("format", 1) > FORMAT:
                raise CourseError(f"{folder} was written by a later dataprimer. Upgrade this one.")
            saved["questions"] = [Question(**fields) for fields in saved["questions"]]
            saved["rows"] = [
                Row(**row | {"scores": [Score(**score) for score in row["scores"]]})
                for row in saved["rows"]
            ]
            return cls(**saved)
        except (OSError, ValueError, KeyError, TypeError):
            raise CourseError(
                f"{folder} has no readable {RESULTS_FILE}. "
                "Pass the folder that `dataprimer grade` wrote."
            ) from None


def _standing(rows: list[Row]) -> Standing:
    row = rows[0]
    if len(rows) > 1:
        return Standing(row, None, f"a choice between {len(rows)} notebooks")
    if row.unmarked:
        return Standing(row, None, f"a mark for entry {row.entry}")
    if row.total is None:
        return Standing(row, None, "grading" if row.file else "a file")
    return Standing(row, row.total)
