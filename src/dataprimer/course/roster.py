"""The class list, and looking a student up in it."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from dataprimer.course.headers import Headers, is_header
from dataprimer.course.platforms import PLATFORMS, moodle
from dataprimer.course.platforms.model import Platform
from dataprimer.course.source import CourseError
from dataprimer.course.spelling import (
    id_key,
    is_short_for,
    plain_words,
    rotations,
    sounds_like_group,
    words,
)
from dataprimer.course.tables import Sheet, read_sheet

TOTAL = re.compile(r"totals?(:.*)?|average:?", re.IGNORECASE)


@dataclass(frozen=True)
class Student:
    """`works_in_group` means that `groups` is for this assignment, not, say, for tutorials."""

    name: str
    id: str = ""
    other_names: tuple[str, ...] = field(default=(), compare=False, repr=False)
    other_ids: tuple[str, ...] = field(default=(), compare=False, repr=False)
    email: str = field(default="", compare=False, repr=False)
    groups: tuple[str, ...] = field(default=(), compare=False, repr=False)
    works_in_group: bool = field(default=False, compare=False, repr=False)
    platform: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class ClassList:
    """A file's rows, the platform that exported it, and the student on each row that has one."""

    sheet: Sheet
    platform: Platform | None
    students: dict[int, Student]


def read_roster(path: Path, groups: Path | None = None) -> list[Student]:
    """Read a plain list or a platform's export, and optionally a list of who is in which group."""
    students: dict[Student, Student] = {}
    by_id: dict[str, Student] = {}
    for number, student in read_class_list(path).students.items():
        if student in students and not student.id:
            raise CourseError(
                f"{path} lists {student.name} 2 times or more. Remove the repeat, or give each "
                "person a value in an 'id' column."
            )
        if student.id and (other := by_id.setdefault(student.id, student)) != student:
            raise CourseError(
                f"Row {number} of {path} gives {student.name} the id {student.id}, which "
                f"{other.name} has too. Give each person their own."
            )
        earlier = students.get(student, student)
        students[student] = replace(earlier, groups=_unique([*earlier.groups, *student.groups]))
    roster = list(students.values())
    return _with_groups(roster, groups) if groups else roster


def read_class_list(path: Path) -> ClassList:
    sheet = _without_additions(read_sheet(path, is_header))
    exports = ((platform, rows) for platform in PLATFORMS if (rows := platform.read_class(sheet)))
    platform, people = next(exports, (None, sheet))
    if not people.rows and is_header(set(people.keys)):
        raise CourseError(f"{path} lists no students. Put one on each row below the header.")
    headers = Headers.find(people, path)
    students = {}
    for number, row in people.rows.items():
        names = [unicodedata.normalize("NFC", name) for name in headers.names(row)]
        ids = _unique(_tidy_id(row[i]) for i in headers.ids)
        written = [row[i] for i in headers.full + headers.name + headers.first + headers.last]
        if any("\n" in cell or cell.count('"') % 2 for cell in [*written, *ids]):
            raise CourseError(f'Row {number} of {path} has a stray quote ("). Remove it.')
        if not (names or ids):
            raise CourseError(f"Row {number} of {path} has no name or id. Add one, or remove it.")
        name, *other_names = names or ids[:1]
        students[number] = Student(
            name,
            ids[0] if ids else "",
            other_names=tuple(other_names),
            other_ids=ids[1:],
            email=next((row[i].casefold() for i in headers.email if row[i]), ""),
            groups=_unique(row[i] for i in headers.groups),
            # A worksheet has a column of groups only if the assignment is handed in by groups.
            works_in_group=platform is moodle and bool(headers.groups),
            platform=platform.NAME if platform else "",
        )
    return ClassList(sheet, platform, students)


def _without_additions(sheet: Sheet) -> Sheet:
    """Drop the row numbers that pandas adds, and a row of totals."""
    if sheet.header[:1] == [""] and all(map(str.isdecimal, sheet.column(0))):
        sheet = sheet.without([0])
    rows = {n: row for n, row in sheet.rows.items() if not TOTAL.fullmatch(row[0])}
    return Sheet(sheet.header, rows)


def _with_groups(roster: list[Student], path: Path) -> list[Student]:
    index = RosterIndex(roster)
    groups: dict[Student, list[str]] = defaultdict(list)
    for number, member in read_class_list(path).students.items():
        if not member.groups:
            continue
        student = index.find(member.name, member.id, *member.other_ids)
        if student is None:
            raise CourseError(
                f"Row {number} of {path}: {member.name} is not one student on the roster. "
                "Write the name and id as the roster does, or remove the row."
            )
        groups[student] += member.groups
    if not groups:
        raise CourseError(f"{path} puts nobody in a group. It needs a 'group' column.")
    return [replace(each, groups=_unique(groups[each]), works_in_group=True) for each in roster]


def _tidy_id(text: str) -> str:
    """People type "n/a" for an id that they lack, and pandas writes 1001 as 1001.0."""
    if re.fullmatch(r"[-?]+|#?n/a", text.casefold()):
        return ""
    return re.sub(r"^(\d+)\.0$", r"\1", text)


def _unique(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))


class RosterIndex:
    """Looks students up by name and id. It never guesses between two people."""

    def __init__(self, students: list[Student]) -> None:
        self._students: dict[tuple[str, str], set[Student]] = defaultdict(set)
        for student in students:
            ids = _unique([student.id, *student.other_ids, student.email.partition("@")[0]])
            keys = [("id", id_key(identifier)) for identifier in ids]
            for name in [student.name, *student.other_names]:
                for rule, parts in _spellings(name).items():
                    keys += [(rule, spelling) for spelling in rotations(parts)]
            for key in keys:
                self._students[key].add(student)

    def with_id(self, *identifiers: str) -> set[Student]:
        return set().union(*(self._students.get(("id", id_key(each)), ()) for each in identifiers))

    def named(self, name: str, *, exactly: bool = False) -> set[Student]:
        """Accents are ignored, unless `exactly` is set and somebody has them as written."""
        exact, loose = (
            self._students.get((rule, "".join(parts)), set())
            for rule, parts in _spellings(name).items()
        )
        return exact if exactly and exact else exact | loose

    def find(self, name: str, identifier: str = "", *other_ids: str) -> Student | None:
        """The one student whom both fit. A name that is not the id's owner's fits nobody."""
        by_id, named = self.with_id(identifier, *other_ids), self.named(name)
        if by_id and named:
            found = by_id & named
        elif by_id:
            found = {student for student in by_id if _could_be(name, identifier, student)}
        else:
            found = self.named(name, exactly=True) | self.with_id(name) or self._with_both(name)
        return next(iter(found)) if len(found) == 1 else None

    def _with_both(self, text: str) -> set[Student]:
        """Reads such as "1001_Ada_Lovelace" and "alovelace Ada Lovelace"."""
        found: set[Student] = set()
        for joint in re.finditer(r"[ _-]", text):
            before, after = text[: joint.start()], text[joint.end() :]
            found |= self.with_id(before) & self.named(after)
            found |= self.with_id(after) & self.named(before)
        return found


def _spellings(name: str) -> dict[str, list[str]]:
    return {"exact": words(name), "unaccented": plain_words(name)}


def _could_be(name: str, identifier: str, student: Student) -> bool:
    """Whether a name is missing on one side, or differs only by such as a middle name."""
    if name in {"", identifier} or student.name == student.id:
        return True
    if sounds_like_group(name) or re.search(r"[&+]|\band\b", name):
        return False
    is_longer = len(words(name)) == len(words(student.name)) + 1
    return is_short_for(name, student.name) or (is_longer and is_short_for(student.name, name))
