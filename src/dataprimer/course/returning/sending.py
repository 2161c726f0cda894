"""Which results may leave the grades folder, and whose they are on a platform's class list."""

from __future__ import annotations

import io
from collections import defaultdict

from dataprimer.course.intake import doubts
from dataprimer.course.intake.labels import read_export
from dataprimer.course.intake.owners import Matcher
from dataprimer.course.platforms import canvas, moodle
from dataprimer.course.platforms.model import File, Label
from dataprimer.course.results import Results, Row, Standing
from dataprimer.course.roster import RosterIndex, Student
from dataprimer.course.tables import column_key

TWO_RESULTS = "a choice between two results"
UNCLAIMED = "a choice about an unclaimed file, which may be theirs"


def outgoing(results: Results) -> list[Standing]:
    """One for each student, and for each name that is nobody's. Only a safe total is kept."""
    standings = results.standings()
    # Format 1 gave Canvas's test student a row.
    standings = [s for s in standings if column_key(s.row.student) not in canvas.TEST_STUDENT]
    in_doubt = [doubts.is_nobodys(each.row) or _is_misplaced(each.row) for each in standings]
    has_unclaimed = any(in_doubt)
    found = []
    for standing, is_in_doubt in zip(standings, in_doubt, strict=True):
        row = standing.row
        if is_in_doubt:
            standing = Standing(row, None, "a choice of whose file this is")
        elif has_unclaimed and not row.scores and row.given_total is None:
            standing = Standing(row, None, UNCLAIMED)
        found.append(standing)
    return found


def claimed_standings(results: Results) -> list[Standing]:
    return [each for each in outgoing(results) if not doubts.is_nobodys(each.row)]


def count_unclaimed(results: Results) -> int:
    return sum(doubts.is_nobodys(each.row) for each in outgoing(results))


def place(
    items: list[Standing], students: list[Student]
) -> tuple[dict[Student, Standing], list[Standing]]:
    """Each listed student's result, and the results that are nobody's on the list."""
    listed = {(student.name, student.id): student for student in students}
    emails = {student.email: student for student in students if student.email}
    labels = [_own_label(item.row) for item in items]
    owners = Matcher(labels, students).owners()
    found: dict[Student, list[Standing]] = defaultdict(list)
    strays = []
    for item, label in zip(items, labels, strict=True):
        row = item.row
        same = listed.get(row.person) or emails.get(row.origin.get("email", ""))
        theirs = [same] if same else owners[label].students
        if doubts.is_nobodys(row) or not theirs:
            strays.append(item)
        else:
            for student in theirs:
                found[student].append(item)
    placed = {
        student: its[0] if len(its) == 1 else Standing(its[0].row, None, TWO_RESULTS)
        for student, its in found.items()
    }
    if any(item.row.file for item in strays):
        for student, item in placed.items():
            if not item.row.file and item.row.given_total is None:
                placed[student] = Standing(item.row, None, UNCLAIMED)
    return placed, strays


def file_label(row: Row) -> Label | None:
    """What a platform's name for the row's file says, without the rest of the download."""
    for part in row.file.split("/"):
        if not part.endswith(".yml") and (
            label := read_export({part: [File((part,), io.BytesIO)]})
        ):
            return label[part]
    return None


def _own_label(row: Row) -> Label:
    """A row that was graded without a roster still bears the name that the platform gave it."""
    label = file_label(row)
    if label and (label.name, label.id) == row.person:
        return label
    is_own_id = row.student_id == row.origin.get("id")
    platform = row.origin.get("platform", "") if is_own_id else ""
    return Label(row.student, row.student_id, platform)


def _is_misplaced(row: Row) -> bool:
    """Format 1 took a Moodle group's number for that of a participant."""
    label = None if row.origin else file_label(row)
    if not label or label.platform != moodle.NAME or label.is_anonymous:
        return False
    return not RosterIndex([Student(row.student, row.student_id)]).find(label.name, label.id)
