"""Changing the rows of a gradebook to follow the instructor's choices."""

from __future__ import annotations

import copy
from collections import defaultdict
from dataclasses import dataclass

from dataprimer.course.intake import doubts
from dataprimer.course.intake.attempts import origin_of, row_without_file, short_name
from dataprimer.course.results import Person, Results, Row
from dataprimer.course.roster import Student
from dataprimer.course.source import CourseError


@dataclass(frozen=True)
class Choice:
    """`use` is None if it was left empty. "No" is not meant for the `owners` named beside it."""

    where: str
    entry: int
    use: bool | None
    owners: list[Student]


def carry_out(results: Results, choices: list[Choice], *, has_roster: bool) -> None:
    entries = results.by_entry()
    picks: dict[Person, Row] = {}
    touched: set[Person] = set()
    _drop_other_attachments(entries, choices)
    for choice in choices:
        rows = entries[choice.entry] = _give(entries[choice.entry], choice, has_roster)
        named = {(owner.name, owner.id) for owner in choice.owners}
        for row in rows:
            touched.add(row.person)
            if choice.use is False and row.person not in named:
                _set_aside(row)
            elif choice.use and picks.setdefault(row.person, row) is not row:
                raise CourseError(f"{choice.where} is a second 'yes' for {row.student}. Keep one.")
    if not touched:
        return
    rows = [row for its_rows in entries.values() for row in its_rows]
    files: dict[Person, list[Row]] = defaultdict(list)
    for row in rows:
        if row.file:
            files[row.person].append(row)
    for person in touched:
        _settle(files[person], picks.get(person))
    rows = [row for row in rows if row.file or not any(r.counts for r in files[row.person])]
    if has_roster:
        rows += _newly_missing(rows, max(entries) + 1)
    _stop_waiting(rows, {row.origin.get("group") for person in touched for row in files[person]})
    place = {row.person: i for i, row in reversed(list(enumerate(results.rows)))}
    results.rows[:] = sorted(rows, key=lambda row: place.get(row.person, len(place)))


def _drop_other_attachments(entries: dict[int, list[Row]], choices: list[Choice]) -> None:
    """Using one file from an unclaimed account settles the account's other files too."""
    answered = {choice.entry for choice in choices}
    used = {row.person for choice in choices if choice.use for row in entries[choice.entry]}
    for entry in entries.keys() - answered:
        for row in entries[entry]:
            if row.is_unclaimed and row.counts and row.student_id and row.person in used:
                _set_aside(row)


def _give(rows: list[Row], choice: Choice, has_roster: bool) -> list[Row]:
    """One file's rows once its owners have it too. A name that no roster vouches for gives way."""
    if not (owners := choice.owners):
        return rows
    named = {(owner.name, owner.id) for owner in owners}
    kept = [r for r in rows if not doubts.is_nobodys(r) and (has_roster or r.person in named)]
    model, already = rows[0], {row.person for row in kept}
    # Feedback that is returned under the file's name goes to whoever uploaded it.
    is_uploader = doubts.is_nobodys(model) or not (kept or choice.use is False)
    facts = ["platform", "id", "prefix"] if is_uploader else ["platform"]
    for owner in owners:
        if (owner.name, owner.id) not in already:
            row = copy.deepcopy(model)
            row.student, row.student_id, row.is_unclaimed = owner.name, owner.id, False
            row.reasons = [reason for reason in row.reasons if not doubts.asks_whose(reason)]
            row.origin = {key: model.origin.get(key, "") for key in facts}
            row.origin |= origin_of(owner)
            kept.append(row)
    if len(kept) > 1:
        group = model.group or model.origin.get("group") or model.student
        for row in kept:
            row.group = group
    return kept


def _settle(rows: list[Row], pick: Row | None) -> None:
    """Let one of a student's files count, or flag those between which the choice is still open."""
    left = [row for row in rows if row.counts]
    left = [row for row in left if row.scores or row.status == "error"] or left
    left = left or [row for row in rows if row.scores and doubts.SET_ASIDE not in row.reasons]
    if pick or len(left) == 1:
        _use(pick or left[0], rows)
        return
    for row in left:
        row.status = row.status if row.counts else "review"
        row.reasons = [reason for reason in row.reasons if not doubts.asks_which(reason)]
        row.flag(doubts.SEVERAL.format(count=len(left)))


def _use(row: Row, rows: list[Row]) -> None:
    for other in rows:
        if other is not row and other.counts:
            _set_aside(other)
    row.reasons = [reason for reason in row.reasons if not doubts.asks_which(reason)]
    if row.status in {"review", "superseded"}:
        is_clear = row.scores and all(reason.startswith("Ignored ") for reason in row.reasons)
        row.status = "graded" if is_clear else "review"
    notice = doubts.GRADED.format(file=short_name(row.file))
    if len(rows) > 1 and notice not in row.notices:
        row.notices.append(notice)


def _set_aside(row: Row) -> None:
    row.status = "superseded"
    row.reasons = [*(text for text in row.reasons if not doubts.asks_which(text)), doubts.SET_ASIDE]
    notice = doubts.GRADED.format(file=short_name(row.file))
    row.notices = [text for text in row.notices if text != notice]


def _newly_missing(rows: list[Row], first_entry: int) -> list[Row]:
    """A row for each student all of whose files were set aside."""
    present = {row.person for row in rows if row.counts}
    absent = {r.person: r for r in rows if not doubts.is_nobodys(r) and not r.counts}
    added = []
    for entry, person in enumerate(sorted(absent.keys() - present), start=first_entry):
        row = row_without_file(Student(*person))
        row.entry = entry
        row.origin = {k: v for k, v in absent[person].origin.items() if k in {"email", "group"}}
        added.append(row)
    return added


def _stop_waiting(rows: list[Row], settled_groups: set[str | None]) -> None:
    """Once it is known whose the groups' files are, whoever has none is missing."""
    is_all_claimed = not any(row.counts and doubts.is_nobodys(row) for row in rows)
    unclaimed = {doubts.MAY_BE_IN_GROUP, doubts.MAY_BE_ANONYMOUS}
    for row in rows:
        may_share = doubts.MAY_SHARE in row.reasons and row.origin.get("group") in settled_groups
        if may_share or (is_all_claimed and unclaimed & {*row.reasons}):
            others = [each for each in row.reasons if each not in {doubts.MAY_SHARE, *unclaimed}]
            row.status = "review" if others else "missing"
            row.reasons = [doubts.NO_FILE, *others]
