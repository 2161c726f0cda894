"""Giving each student a row for each of their files, and deciding which of those count."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from dataprimer.course.execution.restore import Template
from dataprimer.course.intake import doubts
from dataprimer.course.intake.groups import share_in_groups
from dataprimer.course.intake.owners import Matcher, Owners, looks_like_group
from dataprimer.course.intake.submissions import Submission
from dataprimer.course.platforms import moodle
from dataprimer.course.platforms.model import Label
from dataprimer.course.results import Row
from dataprimer.course.roster import Student


@dataclass
class Attempt:
    """One file, or the lack of one, with a row for each student whose work it is."""

    rows: list[Row]
    submission: Submission | None
    is_runnable: bool


@dataclass(eq=False)
class _Upload:
    submission: Submission
    owners: Owners
    is_usable: bool
    is_attempted: bool


def list_attempts(
    submissions: list[Submission], roster: list[Student] | None, template: Template
) -> list[Attempt]:
    labels = [submission.label for submission in submissions]
    owners = Matcher(labels, roster).owners() if roster else _as_labelled(labels)
    waiting = share_in_groups(owners, roster or [])
    uploads: dict[Student | Label, list[_Upload]] = defaultdict(list)
    for submission in submissions:
        is_usable = template.recognises(submission.cells)
        is_attempted = is_usable and bool(template.restore(submission.cells).answers)
        upload = _Upload(submission, owners[submission.label], is_usable, is_attempted)
        for person in upload.owners.students:
            uploads[person].append(upload)
        for stranger in upload.owners.strangers:
            uploads[stranger].append(upload)

    rows: dict[_Upload, list[Row]] = defaultdict(list)
    for owner, theirs in uploads.items():
        for upload, row in _rows_for(owner, theirs, template):
            if isinstance(owner, Label):
                row.is_unclaimed = bool(roster) or upload.owners.may_be_group
                if roster:
                    row.flag(upload.owners.doubt)
                if upload.owners.may_be_group:
                    row.flag(doubts.UNKNOWN_MEMBERS)
            rows[upload].append(row)
    attempts = []
    for upload, its_rows in rows.items():
        is_needed = upload.is_attempted or any(row.counts for row in its_rows)
        attempts.append(Attempt(its_rows, upload.submission, upload.is_usable and is_needed))
    for student in roster or []:
        if student not in uploads:
            row = row_without_file(student, waiting.get(student, ""))
            attempts.append(Attempt([row], None, False))
    return attempts


def row_without_file(student: Student, doubt: str = "") -> Row:
    status, reason = ("review", doubt) if doubt else ("missing", doubts.NO_FILE)
    return Row(student.name, student.id, status=status, reasons=[reason], origin=origin_of(student))


def origin_of(student: Student) -> dict[str, str]:
    """What the roster says that a row's name and id do not."""
    participant = student.id if student.platform == moodle.NAME else ""
    facts = {
        "email": student.email,
        "participant": participant,
        "group": "".join(student.groups[:1]),
    }
    return {key: value for key, value in facts.items() if value}


def _as_labelled(labels: list[Label]) -> dict[Label, Owners]:
    return {
        label: Owners(strangers=list(label.members), group=label.name)
        if label.members
        else Owners(strangers=[label], may_be_group=looks_like_group(label))
        for label in labels
    }


def _new_row(owner: Student | Label, upload: _Upload, status: str, *reasons: str) -> Row:
    file, label, group = upload.submission.file, upload.submission.label, upload.owners.group
    origin = {"platform": label.platform, "id": label.id}
    origin |= {"prefix": label.prefix, "task": label.task}
    if isinstance(owner, Student):
        origin |= origin_of(owner)
    is_person = label.is_anonymous or (isinstance(owner, Student) and not group)
    if label.platform == moodle.NAME and is_person:
        origin["participant"] = label.id
    row = Row(owner.name, owner.id, file, label.late, status, list(reasons), group=group)
    row.origin = origin
    return row


def _rows_for(
    owner: Student | Label, uploads: list[_Upload], template: Template
) -> list[tuple[_Upload, Row]]:
    foreign = f"Not the hand-out for {template.assignment.slug}."
    usable = [upload for upload in uploads if upload.is_usable]
    unusable = [upload for upload in uploads if not upload.is_usable]
    if not usable:
        first = max(unusable, key=lambda upload: ".ipynb" in upload.submission.file.lower())
        problem = first.submission.problem
        row = _new_row(owner, first, "unreadable" if problem else "wrong notebook")
        row.reasons = [problem or foreign]
        row.reasons += [
            f"Ignored {each.submission.file}." for each in unusable if each is not first
        ]
        row.notices = [f"{short_name(row.file)} could not be graded. {problem or foreign}"]
        return [(first, row)]

    current = _current([upload for upload in usable if upload.is_attempted] or usable[-1:])
    chosen = current[-1].submission
    rows = []
    for upload in usable:
        if upload not in current:
            is_copy = _texts(upload) in map(_texts, current)
            reason = doubts.REPLACED if upload.is_attempted and not is_copy else doubts.NO_CHOICE
            row = _new_row(owner, upload, "superseded", reason.format(file=chosen.file))
            rows.append((upload, row))
            continue
        row = _new_row(owner, upload, "graded")
        if len(current) > 1:
            row.flag(doubts.SEVERAL.format(count=len(current)))
        if len(usable) > 1:
            row.notices.append(doubts.GRADED.format(file=short_name(row.file)))
        for other in unusable:
            _note_ignored(row, upload.submission, other.submission, foreign)
        rows.append((upload, row))
    return rows


def short_name(file: str) -> str:
    return file.rstrip("/").rpartition("/")[2]


def _current(uploads: list[_Upload]) -> list[_Upload]:
    """Those that no later upload replaces, with one of each set of copies."""
    different: dict[tuple[str, ...], _Upload] = {}
    for upload in uploads:
        if not any(_is_later(other.submission, upload.submission) for other in uploads):
            different.setdefault(_texts(upload), upload)
    return list(different.values())


def _texts(upload: _Upload) -> tuple[str, ...]:
    return tuple(cell.text for cell in upload.submission.cells if cell.text.strip())


def _is_later(new: Submission, old: Submission) -> bool:
    """Only an export's own numbering is trusted: copying a file changes its date."""
    if new.label != old.label or new.label.upload is None or old.label.upload is None:
        return False
    return new.label.upload > old.label.upload


def _note_ignored(row: Row, graded: Submission, ignored: Submission, foreign: str) -> None:
    note = f"Ignored {ignored.file}: {ignored.problem or foreign}"
    may_be_work = ".ipynb" in ignored.file.lower() or ignored.file.lower().endswith(".zip")
    is_suspect = may_be_work and (ignored.problem or _is_later(ignored, graded))
    if is_suspect and not _is_later(graded, ignored):
        row.flag(note)
        row.notices.append(f"{short_name(ignored.file)} could not be graded.")
    else:
        row.reasons.append(note)
