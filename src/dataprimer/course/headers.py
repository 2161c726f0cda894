"""Finding a student's name, ids and group among the columns of a class list."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from dataprimer.course.source import CourseError
from dataprimer.course.spelling import GROUP_WORD, words
from dataprimer.course.tables import Sheet

# Each pattern must match a whole header, written as `column_key` writes it.
OWNER = "(?:students?|legal|preferred)?"
FULL = (
    f"{OWNER}(?:full|display|sortable)name|nomcomplet|nombrecompleto|nomecompleto|vollstandigername"
)
NAME = "(?:students?)?names?|nom|nombre|nome|naam|student|participant|learner"
FIRST = f"{OWNER}(?:(?:first|given|fore|christian)(?:names?)?|fname)|vorname|prenom|voornaam"
MIDDLE = f"{OWNER}(?:middle(?:names?|initial)?|othernames?)|tussenvoegsel"
LAST = (
    f"{OWNER}(?:(?:last|family)(?:names?)?|surnames?|lname)"
    "|nachname|familienname|nomdefamille|apellidos?|cognome|sobrenome|achternaam"
)
EMAIL = "(?:students?)?e?mail(?:address|adresse)?|adressedecourriel|direcciondecorreo"
#: The first of these that a student has is their id, and the rest identify them too.
IDS = (
    "id|identifier|canvasuserid",
    "(?:student|candidate|matriculation|registration|roll|id)(?:id|number|num|no|nr)|sid"
    "|orgdefinedid|matrikelnummer|matrikelnr|matricola|matricula"
    "|idnummer|numerodeid|numerodidentification",
    "(?:sis)?userid|netid|uid|username|user|(?:sis)?login(?:id|name)?",
    EMAIL,
)
GROUP = f"(?:project|lab|study|submission|assignment)?(?:{GROUP_WORD})s?"
GROUPS = (f"{GROUP}(?:name)?", f"{GROUP}(?:number|no|code|id)")
OTHER_NAME = f"user|login|{GROUP_WORD}|course|section|class|module|file|tutor|program|nick"
NUMBER = re.compile(r"\d+(\.0)?")


def is_header(keys: set[str]) -> bool:
    known = re.compile("|".join([FULL, NAME, FIRST, LAST, *IDS]))
    return any(map(known.fullmatch, keys))


@dataclass(frozen=True)
class Headers:
    """The positions of the columns of each kind."""

    full: list[int]
    name: list[int]
    first: list[int]
    middle: list[int]
    last: list[int]
    ids: list[int]
    email: list[int]
    groups: list[int]

    @classmethod
    def find(cls, sheet: Sheet, path: Path) -> Headers:
        keys = sheet.keys

        def matching(pattern: str) -> list[int]:
            found = [i for i, key in enumerate(keys) if re.fullmatch(pattern, key)]
            return sorted(found, key=lambda i: keys[i].startswith("preferred"))

        # A "Student" column may hold either names or numbers.
        numbers = [i for i in matching(NAME) if all(map(NUMBER.fullmatch, sheet.column(i)))]
        headers = cls(
            matching(FULL),
            [i for i in matching(NAME) if i not in numbers],
            matching(FIRST),
            matching(MIDDLE),
            matching(LAST),
            numbers + [i for pattern in IDS for i in matching(pattern)],
            matching(EMAIL),
            matching(GROUPS[0]) or matching(GROUPS[1]),
        )
        headers._refuse_half_names(sheet, path)
        return headers

    def names(self, row: list[str]) -> list[str]:
        """A student's whole name, then any other way of writing it."""
        full, name, first, middle, last = (
            [row[i] for i in columns if row[i]]
            for columns in [self.full, self.name, self.first, self.middle, self.last]
        )
        if name and bool(self.first) != bool(self.last):
            # Beside a surname, "Name" is the given name. Beside a given name, it is the surname.
            if _holds_more(name[0], first[:1] + last[:1]):
                first, middle, last = [], [], []
            else:
                first, last, name = (name, last, []) if self.last else (first, name, [])
        elif name and middle and not first and not _holds_more(name[0], middle):
            name, middle = [" ".join([name[0], *middle]), *name], []
        whole = " ".join(first[:1] + middle + last[:1]) if first or last else ""
        short = [f"{given} {family}" for given in first for family in last]
        found = [*full, whole, *name, *short]
        return list(dict.fromkeys(" ".join(each.split()) for each in found if each.strip()))

    def _refuse_half_names(self, sheet: Sheet, path: Path) -> None:
        advice = "Head the columns 'first name' and 'last name', or put whole names under 'name'."
        has_whole = self.full or (self.first and self.last)
        if not (has_whole or self.name or self.first or self.last or self.ids):
            raise CourseError(
                f"{path} needs a header row with a 'name' column, and optionally an 'id' column."
            )
        if has_whole or (self.name and (self.first or self.last)):
            return
        if self.first or self.last:
            title = sheet.header[(self.first or self.last)[0]]
            raise CourseError(f"{path} has only half of each name, under {title!r}. {advice}")
        are_short = sum(len(words("".join(self.names(row)[:1]))) < 2 for row in sheet.rows.values())
        for i, key in enumerate(sheet.keys):
            is_name = re.search("name|nom|naam|navn|namn", key) and not re.search(OTHER_NAME, key)
            if is_name and i not in self.name[:1] and 2 * are_short > len(sheet.rows):
                raise CourseError(
                    f"In {path}, {sheet.header[i]!r} may hold part of each name. {advice}"
                )


def _holds_more(name: str, parts: list[str]) -> bool:
    """Whether `name` is already more than these parts of it."""
    have, wanted = words(name), words(" ".join(parts))
    return len(have) > len(wanted) and set(wanted) <= set(have)
