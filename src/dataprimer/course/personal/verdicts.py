"""Deciding which dataset each notebook's personal exercise is marked against."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from dataprimer.course.intake.attempts import Attempt
from dataprimer.course.personal.copies import SECRET_FILE, Stamp, find_stamp, make_copy
from dataprimer.course.personal.planting import Case
from dataprimer.course.results import Person
from dataprimer.course.roster import RosterIndex, Student
from dataprimer.course.source import Assignment, CourseError
from dataprimer.course.spelling import with_id

PRACTICE = "This is the practice version, whose answer is public, but personal copies were made."


@dataclass(frozen=True)
class Verdict:
    """No `cases` means the practice ones. `doubt` is a reason to review an attempted exercise."""

    cases: dict[int, Case] = field(default_factory=dict)
    doubt: str = ""
    can_be_marked: bool = True


def choose_datasets(
    assignment: Assignment,
    attempts: list[Attempt],
    roster: list[Student] | None,
    secret: bytes | None,
    *,
    had_copies: bool | None = False,
) -> list[Verdict]:
    """One for each attempt. `had_copies` says if the class had personal copies; None if it may."""
    stamps = [
        find_stamp(cell.text for cell in attempt.submission.cells) if attempt.submission else None
        for attempt in attempts
    ]
    if not assignment.has_personal_exercise:
        return [Verdict() for _ in attempts]
    if secret is None:
        doubt = f"A personal copy needs the instructor's {SECRET_FILE}: grade again with --secret."
        practice = Verdict(doubt=PRACTICE * any(stamps))
        return [Verdict({}, doubt, False) if stamp else practice for stamp in stamps]
    copies = {stamp: make_copy(assignment, secret, stamp) for stamp in filter(None, set(stamps))}
    genuine = {s for s, copy in copies.items() if s.secret_code == copy.stamp.secret_code}
    if len(copies) > 1 and not genuine:
        raise CourseError(
            "These personal copies were made with another secret. Pass that file as --secret. If "
            f"it is lost, grade with no --secret and no {SECRET_FILE}, and mark by hand."
        )
    if not copies and not had_copies:
        return [Verdict(doubt=PRACTICE * (had_copies is None)) for _ in attempts]

    owners = _Owners(roster, genuine, attempts, stamps)
    verdicts = []
    for attempt, stamp in zip(attempts, stamps, strict=True):
        first = attempt.rows[0]
        if stamp and stamp not in genuine:
            doubt = "This personal copy was made with another secret, or its data cell was edited."
            verdicts.append(Verdict({}, doubt, False))
        elif stamp is None or owners.is_someone_elses(stamp, attempt):
            cases = make_copy(assignment, secret, Student(first.student, first.student_id)).cases
            copy = f"the copy made for {_named(stamp)}" if stamp else "not a personal copy"
            doubt = f"This is {copy}, so it was marked against the student's own dataset."
            verdicts.append(Verdict(cases, doubt))
        elif stamp != copies[stamp].stamp:
            doubt = (
                "The truth in this personal copy cannot be made again. Grade with the source, "
                "dataprimer and NumPy that made the hand-outs."
            )
            verdicts.append(Verdict({}, doubt, False))
        else:
            verdicts.append(Verdict(copies[stamp].cases, owners.doubt(stamp, attempt)))
    return verdicts


class _Owners:
    """Compares whom each copy was made for with who handed it in."""

    def __init__(
        self,
        roster: list[Student] | None,
        genuine: set[Stamp],
        attempts: list[Attempt],
        stamps: list[Stamp | None],
    ) -> None:
        self._roster = RosterIndex(roster or [])
        self._made_for = RosterIndex([Student(stamp.name, stamp.id) for stamp in genuine])
        self._holders: dict[Stamp | None, list[Attempt]] = defaultdict(list)
        for attempt, stamp in zip(attempts, stamps, strict=True):
            self._holders[stamp].append(attempt)

    def is_someone_elses(self, stamp: Stamp, attempt: Attempt) -> bool:
        is_theirs = self._is_theirs(stamp, attempt)
        if is_theirs is None and not attempt.rows[0].is_unclaimed:
            return any(self._is_theirs(stamp, other) for other in self._holders[stamp])
        return is_theirs is False

    def doubt(self, stamp: Stamp, attempt: Attempt) -> str:
        if not self._is_theirs(stamp, attempt):
            return f"This is the copy made for {_named(stamp)}. Check that it is the same person."
        others = {
            other.rows[0].student
            for other in self._holders[stamp]
            if not _people(other) & _people(attempt)
        }
        if others:
            return f"This student's personal copy was also handed in by {min(others)}."
        return ""

    def _is_theirs(self, stamp: Stamp, attempt: Attempt) -> bool | None:
        """None if the names and ids do not tell."""
        if (stamp.name, stamp.id) in _people(attempt):
            return True
        holders = (other for other in self._holders[stamp] if not other.rows[0].is_unclaimed)
        if attempt.rows[0].student_id and any(
            (stamp.name, stamp.id) in _people(h) for h in holders
        ):
            return False
        listed = self._roster.find(stamp.name, stamp.id)
        if listed and not attempt.rows[0].is_unclaimed:
            return (listed.name, listed.id) in _people(attempt)
        found = filter(None, (self._made_for.find(*person) for person in _people(attempt)))
        made_for = {(student.name, student.id) for student in found}
        # Ids may have changed since the hand-outs were made, as Moodle's do.
        named = (self._made_for.named(name) for name, _ in _people(attempt))
        made_for = made_for or {(each.name, each.id) for students in named for each in students}
        return (stamp.name, stamp.id) in made_for if made_for else None


def _people(attempt: Attempt) -> set[Person]:
    return {row.person for row in attempt.rows}


def _named(stamp: Stamp) -> str:
    return with_id(stamp.name, stamp.id)
