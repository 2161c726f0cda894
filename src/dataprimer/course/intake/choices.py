"""The sheet on which an instructor chooses between notebooks, and says whose a file is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from dataprimer.course.intake import doubts
from dataprimer.course.intake.choosing import Choice, carry_out
from dataprimer.course.results import RESULTS_FILE, Person, Results, Row
from dataprimer.course.roster import RosterIndex, Student
from dataprimer.course.source import CourseError
from dataprimer.course.tables import read_table, write_table

CHOICES_FILE = "choices.csv"
HEADER = ["entry", "student", "id", "file", "total", "why", "use", "belongs to"]
YES, NO = {"yes", "y", "x", "true", "1", "1.0"}, {"no", "n", "false", "0", "0.0"}

Fields = dict[str, str]


def write_choices(results: Results, path: Path, previous: Sequence[Path] = ()) -> None:
    """Write nothing if there is nothing to choose. `previous` has earlier sheets, latest first."""
    entries = {entry: rows for entry, rows in results.by_entry().items() if rows[0].file}
    decided: dict[int, tuple[str, str]] = {}
    for sheet in reversed(previous):
        decided |= _decided(results, entries, sheet)
    carried = {entry: answers for entry, answers in decided.items() if any(answers)}
    listed = _open_entries(results) | carried.keys()
    table = []
    for entry, rows in entries.items():
        if entry in listed:
            names = "; ".join(row.student for row in rows)
            ids = "; ".join(row.student_id for row in rows if row.student_id)
            points = [score.points or 0.0 for score in rows[0].scores]
            total = float(sum(points)) if points else None
            why = dict.fromkeys(text for row in rows for text in row.reasons)
            answers = carried.get(entry, ("", ""))
            table.append([entry, names, ids, rows[0].file, total, " ".join(why), *answers])
    if table:
        write_table(path, HEADER, table)


def apply_choices(results: Results, path: Path, roster: list[Student] | None) -> None:
    """Give files to the students who are named, then let only the chosen notebooks count."""
    if not path.exists():
        return
    files = {row.entry for row in results.rows if row.file}
    people = _People(results, roster)
    choices: dict[int, Choice] = {}
    for number, fields in _filled_rows(path):
        where, entry, use = f"Row {number} of {path}", _entry(fields), fields["use"].casefold()
        if use not in {"", *YES, *NO}:
            raise CourseError(f"{where}: 'use' must be yes, no or empty, not {fields['use']!r}.")
        if entry not in files:
            raise CourseError(f"{where}: no file in gradebook.csv has entry {fields['entry']!r}.")
        if entry in choices:
            raise CourseError(f"{where} is about the same entry as an earlier row. Keep one.")
        owners = people.find(fields["belongsto"], where)
        choices[entry] = Choice(where, entry, use in YES if use else None, owners)
    carry_out(results, list(choices.values()), has_roster=people.is_complete)


def _open_entries(results: Results) -> set[int]:
    """Every file of each student about whom there is a question."""
    sharing = {row.origin.get("group") for row in results.rows if doubts.MAY_SHARE in row.reasons}
    rows = [row for row in results.rows if row.file and not doubts.needs_no_choice(row)]
    asked = {
        row.person
        for row in rows
        if doubts.is_nobodys(row)
        or any(map(doubts.asks_which, row.reasons))
        or row.origin.get("group", "") in sharing
    }
    return {row.entry for row in rows if row.person in asked}


def _decided(
    results: Results, entries: dict[int, list[Row]], previous: Path
) -> dict[int, tuple[str, str]]:
    """`use` and `belongs to` for each entry in that grading. A student's new file reopens `use`."""
    old = (
        {_entry(fields): fields for _, fields in _read_rows(previous)} if previous.exists() else {}
    )
    seen = set(old)
    if (previous.parent / RESULTS_FILE).exists():
        earlier = Results.load(previous.parent)
        seen |= earlier.by_entry().keys()
        old = _renumbered(old, earlier, results)
        seen |= old.keys()
    has_news = {row.person for entry in entries.keys() - seen for row in entries[entry]}
    newcomers = RosterIndex([Student(*person) for person in has_news])
    decided = dict.fromkeys(seen & entries.keys(), ("", ""))
    for entry in old.keys() & entries.keys():
        use, owners = old[entry]["use"], old[entry]["belongsto"].lstrip("'")
        names = [name.strip() for name in re.split("[;\n]", owners) + re.split("[;,\n]", owners)]
        is_stale = any(row.person in has_news for row in entries[entry]) or any(
            newcomers.with_id(name) or newcomers.named(name) for name in names
        )
        decided[entry] = "" if is_stale and use.casefold() in YES else use, owners
    return decided


def _renumbered(old: dict[int, Fields], earlier: Results, results: Results) -> dict[int, Fields]:
    """Format 1 numbers entries by position, so there a file is known by its name and answers."""

    def work(row: Row) -> tuple[str, ...]:
        return row.file, *(score.answer for score in row.scores if score.answer)

    now = {work(row): row.entry for row in results.rows}
    moves = {row.entry: now.get(work(row), 0) for row in earlier.rows if not row.digest}
    return {moves.get(entry, entry): fields for entry, fields in old.items()}


def _read_rows(path: Path) -> list[tuple[int, Fields]]:
    def is_header(columns: set[str]) -> bool:
        return "entry" in columns and bool(columns & {"use", "belongsto"})

    rows = read_table(path, is_header, "'entry', and 'use' or 'belongs to'")
    return [(number, {"use": "", "belongsto": ""} | fields) for number, fields in rows]


def _filled_rows(path: Path) -> list[tuple[int, Fields]]:
    return [(n, fields) for n, fields in _read_rows(path) if fields["use"] or fields["belongsto"]]


def _entry(fields: Fields) -> int:
    number = re.fullmatch(r"'?(\d{1,12})([.,]0+)?", fields["entry"])
    return int(number[1]) if number else 0


class _People:
    """Those whom "belongs to" may name. With no roster, it may also name somebody new."""

    def __init__(self, results: Results, roster: list[Student] | None) -> None:
        known: set[Person] = {r.person for r in results.rows if not doubts.is_nobodys(r)}
        reasons = {reason for row in results.rows for reason in row.reasons}
        self.is_complete = bool(roster or reasons & {doubts.NO_FILE, doubts.NO_MATCH})
        self._index = RosterIndex(roster or [Student(*person) for person in known])

    def find(self, text: str, where: str) -> list[Student]:
        found = []
        for name in self._split(text):
            student = self._one(name)
            if not student and (self.is_complete or self._index.named(name)):
                raise CourseError(
                    f"{where}: {name!r} is not one student on the roster. Give a name or an id "
                    "from gradebook.csv, with ';' between students."
                )
            found.append(student or Student(name))
        return list(dict.fromkeys(found))

    def _split(self, text: str) -> list[str]:
        """A comma may part two people, or a family name from a given name."""
        names = []
        for part in re.split("[;\n]", text.lstrip("'")):
            pieces = [piece.strip() for piece in part.split(",") if piece.strip()]
            is_list = all(self._one(piece) or " " in piece for piece in pieces)
            names += pieces if is_list and not self._one(part.strip()) else [part.strip()]
        return names

    def _one(self, text: str) -> Student | None:
        with_id = re.fullmatch(r"(.+?) *\((.+)\)", text)
        return self._index.find(text) or (self._index.find(*with_id.groups()) if with_id else None)
