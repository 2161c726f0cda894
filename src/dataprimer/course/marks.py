"""The sheet on which an instructor marks written answers, or overrides any other mark."""

from __future__ import annotations

import math
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from dataprimer.course.reporting.anonymity import anonymous, class_names
from dataprimer.course.results import FIRST_ENTRY, Results, Row, Score
from dataprimer.course.source import CourseError
from dataprimer.course.tables import column_key, read_sheet, read_table, write_table

MARKS_FILE = "marks.csv"
HEADER = ["entry", "student", "exercise", "out of", "mark", "comment", "answer", "note"]
NEEDED = {"entry", "exercise", "mark"}
#: The exercise number that stands for the whole notebook.
TOTAL = 0
#: A spreadsheet's cell holds little more.
LONGEST_ANSWER = 30_000
#: Starts the note on a row. Its student is `review` until the row has a mark or is deleted.
CHANGED = "This has changed since it was marked."


@dataclass(frozen=True)
class Mark:
    """A row of the sheet. `member` is a name or id, if it is for one member of a group."""

    entry: int
    exercise: int
    points: float | None = None
    comment: str = ""
    member: str = ""
    note: str = ""

    @property
    def place(self) -> tuple[int, int, str]:
        return self.exercise, self.entry, self.member


def write_marks_sheet(results: Results, path: Path, carried: Iterable[Mark] = ()) -> None:
    """The rows hold no names, and their order says nothing of them."""
    write_table(path, HEADER, _table(results, [*_waiting(results.rows), *carried]))


def extend_marks_sheet(results: Results, rows: list[Row], path: Path, keep_as: Path) -> bool:
    """Add what `rows` wait for and the sheet lacks, if anything. The old sheet is kept."""
    listed = {(_whole(row["entry"]), row["exercise"]) for _, row in _read_rows(path)}
    lacking = [mark for mark in _waiting(rows) if (mark.entry, str(mark.exercise)) not in listed]
    if lacking:
        sheet = read_sheet(path, NEEDED.issubset)
        keys = list(map(column_key, HEADER))
        added = (dict(zip(keys, row, strict=True)) for row in _table(results, lacking))
        table = [[row.get(key) for key in sheet.keys] for row in added]
        shutil.move(path, keep_as)
        write_table(path, sheet.header, [*sheet.rows.values(), *table])
    return bool(lacking)


def _waiting(rows: list[Row]) -> list[Mark]:
    return [
        Mark(row.entry, number)
        for row in rows
        for number, score in enumerate(row.scores, start=1)
        if row.counts and score.points is None
    ]


def _table(results: Results, marks: list[Mark]) -> list[list[object]]:
    """Of two marks for one place, the second is used."""
    entries, classmates = results.by_entry(), class_names(results.rows)
    table: list[list[object]] = []
    for _, mark in sorted({mark.place: mark for mark in marks}.items()):
        rows, number = entries[mark.entry], mark.exercise
        answer = anonymous(_answer(rows[0], number), rows, classmates)[:LONGEST_ANSWER]
        where = [mark.entry, mark.member, number or "total", _out_of(results, number)]
        table.append([*where, mark.points, mark.comment, answer, mark.note])
    return table


def apply_marks(results: Results, path: Path) -> None:
    entries = results.by_entry()
    for mark in sorted(read_marks(results, path), key=lambda mark: bool(mark.member)):
        for row in entries[mark.entry]:
            if not mark.member or mark.member == member_key(row):
                _give(row, mark, len(results.questions))


def read_marks(results: Results, path: Path) -> list[Mark]:
    """Rows may be sorted, added, left blank, or pasted from an earlier grading of the class.

    A pasted mark for an answer that has since changed is left out, and its student is flagged.
    """
    finder = _Finder(results)
    marks: dict[tuple[int, int, str], Mark] = {}
    notes: dict[tuple[int, int, str], Mark] = {}
    for line, fields in _read_rows(path):
        is_open = not fields["mark"] and fields.get("note", "").startswith(CHANGED)
        if not (fields["mark"] or fields.get("comment") or is_open):
            continue
        where = f"Row {line} of {path}"
        number = _exercise(fields["exercise"], len(results.questions), where)
        points = _points(fields["mark"], _out_of(results, number), where)
        if not fields["mark"] and not fields.get("comment") and not finder.knows(fields):
            continue  # a note for a row that a choice has since removed
        rows, member = finder.find(fields, number, where)
        if _has_changed(rows[0], fields, number):
            for row in rows:
                _flag_change(row, number)
            continue
        comment = re.sub(r"^'(?=\s*[-=+@])", "", fields.get("comment", ""))
        mark = Mark(rows[0].entry, number, points, comment, member)
        if is_open:
            notes[mark.place] = replace(mark, note=fields["note"])
        elif marks.setdefault(mark.place, mark) != mark:
            raise CourseError(f"{where} marks the same answer as an earlier row. Keep one.")
    return list((notes | marks).values())


def _read_rows(path: Path) -> list[tuple[int, dict[str, str]]]:
    return read_table(path, NEEDED.issubset, "'entry', 'exercise' and 'mark'")


def _flag_change(row: Row, number: int) -> None:
    what = f"Exercise {number}" if number else "The work"
    reason = f"{what} has changed since it was marked, so that mark was not kept."
    if reason not in row.reasons:
        row.flag(reason)
    if row.status == "missing":  # a 0 must not replace a mark because a file was left out
        row.status = "review"


def member_key(row: Row) -> str:
    return row.student_id or row.student


class _Finder:
    """Finds whose work a row of the sheet means, by its entry, its student or both."""

    def __init__(self, results: Results) -> None:
        self._entries = results.by_entry()
        self._earlier: dict[int, list[Row]] = defaultdict(list)
        self._named: dict[str, list[Row]] = defaultdict(list)
        for row in results.rows:
            for entry in row.earlier:
                self._earlier[int(entry)].append(row)
            for name in {_bare(row.student), _bare(row.student_id)}:
                self._named[name].append(row)

    def knows(self, fields: dict[str, str]) -> bool:
        return _whole(fields["entry"]) in self._entries

    def find(self, fields: dict[str, str], number: int, where: str) -> tuple[list[Row], str]:
        entry, name = _whole(fields["entry"]), fields.get("student", "")
        rows = self._entries.get(entry) or self._earlier[entry]
        if name:
            named = self._named[_bare(name)]
            agreed = [row for row in named if any(row is other for other in rows)]
            # Format 1 numbers entries by position, so there a name has the last word.
            rows = agreed if entry >= FIRST_ENTRY else _likeliest(named, agreed, fields, number)
        rows = [row for row in rows if row.counts] or rows
        if len({row.entry for row in rows}) != 1 or (name and len(rows) > 1):
            raise CourseError(f"{where}: {_not_found(fields, bool(rows))}")
        if not rows[0].counts and not rows[0].scores:
            raise CourseError(f"{where}: that file has no graded work (superseded).")
        is_one_member = name and len(self._entries[rows[0].entry]) > 1
        return rows, member_key(rows[0]) if is_one_member else ""


def _likeliest(
    named: list[Row], agreed: list[Row], fields: dict[str, str], number: int
) -> list[Row]:
    """Namesakes are told apart by the answer in the row, and then by the entry."""
    named = [row for row in named if row.counts] or named
    named = [row for row in named if _is_quoted(row, fields, number)] or named
    return [row for row in named if any(row is other for other in agreed)] or named


def _not_found(fields: dict[str, str], is_ambiguous: bool) -> str:
    if name := fields.get("student"):
        return (
            f"{name!r} with entry {fields['entry']!r} is not one student in the gradebook. Copy "
            "their entry from gradebook.csv."
        )
    if is_ambiguous:
        return f"entry {fields['entry']} is from an earlier grading, and fits several rows now."
    return (
        f"gradebook.csv has no entry {fields['entry']!r}. If the row is from an earlier grading, "
        "delete it: `dataprimer grade --previous FOLDER` carries marks over itself."
    )


def _has_changed(row: Row, fields: dict[str, str], number: int) -> bool:
    entry = _whole(fields["entry"])
    if entry == row.entry:
        return False
    if str(entry) in row.earlier:
        return number in row.earlier[str(entry)]
    return bool(fields.get("answer")) and not _is_quoted(row, fields, number)


def _is_quoted(row: Row, fields: dict[str, str], number: int) -> bool:
    """Spreadsheets change spaces and apostrophes, so only the words are compared."""
    texts = _answer(row, number)[:LONGEST_ANSWER], fields.get("answer", "")
    return bool(texts[1]) and re.findall(r"\w+", texts[0]) == re.findall(r"\w+", texts[1])


def _give(row: Row, mark: Mark, n_exercises: int) -> None:
    if mark.note:
        _flag_change(row, mark.exercise)
        if not mark.comment:
            return
    if mark.exercise == TOTAL:
        row.comment = mark.comment or row.comment
        row.given_total = row.given_total if mark.points is None else mark.points
        return
    if not row.scores:
        rest = None if row.total is None else 0.0
        row.scores = [Score(rest) for _ in range(n_exercises)]
    score = row.scores[mark.exercise - 1]
    score.comment = mark.comment or score.comment
    if mark.points is not None:
        score.points, score.is_by_hand = mark.points, True


def _answer(row: Row, number: int) -> str:
    return row.scores[number - 1].answer if number and row.scores else ""


def _out_of(results: Results, number: int) -> int:
    return results.questions[number - 1].points if number else results.points


def _bare(name: str) -> str:
    """A spreadsheet may drop leading apostrophes and zeros."""
    return " ".join(name.split()).lstrip("'0").casefold()


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def _whole(text: str) -> int:
    """0 for anything that is not a whole number."""
    return int(_number(text)) if _number(text).is_integer() else 0


def _exercise(text: str, count: int, where: str) -> int:
    if text.casefold() == "total":
        return TOTAL
    if not 1 <= (number := _whole(text.casefold().removeprefix("exercise"))) <= count:
        raise CourseError(
            f"{where}: exercise must be a whole number from 1 to {count} or 'total', not {text!r}."
        )
    return number


def _points(text: str, out_of: int, where: str) -> float | None:
    if text and not 0 <= _number(text) <= out_of:
        raise CourseError(f"{where}: mark must be a number from 0 to {out_of}, not {text!r}.")
    return _number(text) if text else None
