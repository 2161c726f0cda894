"""Carrying marks into a new grading. A mark follows its student and the answer that earned it."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace

from dataprimer.course.marks import CHANGED, TOTAL, Mark, member_key
from dataprimer.course.regrading.earlier import Grading
from dataprimer.course.results import FIRST_ENTRY, Person, Results, Row
from dataprimer.course.roster import RosterIndex, Student


@dataclass
class Carried:
    """`marks` includes a blank one, with a note, for each answer that has changed.

    `earlier` and `doubts` are by entry, and are for `Row.earlier` and `Row.reasons`.
    """

    marks: dict[tuple[int, int, str], Mark] = field(default_factory=dict)
    left_behind: list[str] = field(default_factory=list)
    earlier: dict[int, dict[str, list[int]]] = field(default_factory=lambda: defaultdict(dict))
    doubts: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))

    def note_in(self, results: Results) -> None:
        for row in results.rows:
            row.earlier = self.earlier[row.entry]
            for doubt in self.doubts[row.entry]:
                row.flag(doubt)


def carry_marks(gradings: list[Grading], results: Results) -> Carried:
    """`gradings` has the latest first."""
    carried = Carried()
    entries = results.by_entry()
    # A grading that took over a sheet speaks for it: a mark deleted there must not come back.
    # This holds, for each sheet and entry, what has changed since each grading that took it over.
    taken_over: dict[tuple[str, int], list[list[int]]] = defaultdict(list)
    compared: set[int] = set()
    for grading in gradings:
        old_entries = grading.results.by_entry()
        heirs = _link(grading.results, results)
        for mark in grading.marks:
            old = next(r for r in old_entries[mark.entry] if mark.member in {"", member_key(r)})
            moved = [_move(mark, old, entries[entry]) for entry in heirs[mark.entry]]
            if not any(moved) and old.counts:
                what = f"exercise {mark.exercise}" if mark.exercise else "total"
                carried.left_behind.append(f"{old.student}, {what}, in {grading.folder}")
            for new in filter(None, moved):
                since = taken_over[grading.sheet, new.entry]
                if not new.note and all(new.exercise in changes for changes in since):
                    _add(carried, new)
                elif new.note and not since and old.counts and entries[new.entry][0].counts:
                    carried.marks.setdefault(new.place, new)
        for entry, new_entries in heirs.items():
            old = old_entries[entry][0]
            for heir in new_entries:
                changes = _changes(old, entries[heir][0])
                if heir not in compared:
                    compared.add(heir)
                    carried.doubts[heir] += _lost_points(old, entries[heir][0], changes, carried)
                for sheet in grading.results.seen_sheets:
                    taken_over[sheet, heir].append(changes)
                for name, changed in [(str(entry), []), *old.earlier.items()]:
                    if name != str(heir):
                        carried.earlier[heir].setdefault(name, sorted({*changed, *changes}))
    return carried


def _move(mark: Mark, old: Row, rows: list[Row]) -> Mark | None:
    if mark.member:
        member = RosterIndex([Student(*row.person) for row in rows]).find(*old.person)
        rows = [row for row in rows if member and row.person == (member.name, member.id)]
    if not rows:
        return None
    new = replace(mark, entry=rows[0].entry, member=member_key(rows[0]) if mark.member else "")
    if mark.note or mark.exercise not in _changes(old, rows[0]):
        return new
    had = " ".join(filter(None, ["" if mark.points is None else f"{mark.points:g}", mark.comment]))
    return replace(new, points=None, comment="", note=f"{CHANGED} It had: {had}")


def _add(carried: Carried, mark: Mark) -> None:
    held = carried.marks.setdefault(mark.place, mark)
    if held.note:
        carried.marks[mark.place] = mark
    elif None not in {held.points, mark.points} and held.points != mark.points:
        what = f"Exercise {mark.exercise}" if mark.exercise else "The total"
        carried.doubts[mark.entry].append(
            f"{what} was marked {mark.points:g} in one earlier grading and {held.points:g} "
            "in a later one, which was kept."
        )


def _lost_points(old: Row, new: Row, changes: list[int], carried: Carried) -> list[str]:
    """Unseeded code, or a changed check, must not quietly lower a mark that was returned."""
    return [
        f"Exercise {number} passed in the last grading, and the same answer fails now."
        for number, (before, now) in enumerate(zip(old.scores, new.scores, strict=False), start=1)
        if before.points
        and now.points == 0
        and number not in changes
        and (number, new.entry, "") not in carried.marks
    ]


def _link(old: Results, new: Results) -> dict[int, set[int]]:
    """For each old entry, the new entries with that work, or with its student's later work."""
    entries = new.by_entry()
    by_file: dict[str, list[Row]] = defaultdict(list)
    by_person: dict[Person, list[Row]] = defaultdict(list)
    for row in new.rows:
        by_file[row.file].append(row)
        by_person[row.person].append(row)
    index = RosterIndex([Student(*person) for person in by_person])
    unchanged = {row.entry for row in old.rows if row.entry >= FIRST_ENTRY} & entries.keys()
    unchanged_files = {row.file for row in old.rows if row.file} & by_file.keys()
    heirs: dict[int, set[int]] = defaultdict(set)
    for row in old.rows:
        if row.entry in unchanged:
            same = entries[row.entry]
        else:
            same = [each for each in by_file[row.file] if row.file and each.entry not in unchanged]
        people = {each.person for each in same} or {_find_person(row, by_person, index)}
        later = [
            each
            for person in people
            for each in by_person.get(person, [])
            if each.entry not in unchanged and not (same and each.file in unchanged_files)
        ]
        heirs[row.entry] |= {each.entry for each in same + later}
    return heirs


def _find_person(row: Row, people: dict[Person, list[Row]], index: RosterIndex) -> Person:
    found = None if row.person in people else index.find(*row.person)
    is_namesake = found and found.id and row.student_id and found.id != row.student_id
    return (found.name, found.id) if found and not is_namesake else row.person


def _changes(old: Row, new: Row) -> list[int]:
    """The exercises whose answers differ, with the total if any does."""
    if old.digest and old.digest == new.digest:
        return []
    if old.scores and new.scores:
        pairs = enumerate(zip(old.scores, new.scores, strict=False), start=1)
        changed = [number for number, (a, b) in pairs if a.answer != b.answer]
        changed += range(len(new.scores) + 1, len(old.scores) + 1)
        return [TOTAL, *changed] if changed else []
    if not old.scores and not new.scores and not old.digest and old.file == new.file:
        return []
    return list(range(max(len(old.scores), len(new.scores)) + 1))
