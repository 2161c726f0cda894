"""Canvas: `NAME_USERID_ATTACHMENTID_file`, and the gradebook's export."""

from __future__ import annotations

import re

from dataprimer.course.platforms.model import Column, Folder, Form, Label, read_number
from dataprimer.course.tables import Sheet, column_key

NAME = "Canvas"
# Only the current attempt is exported, so the attachment's id does not say which file counts.
ENDING = r"_(?:[1-9]\d{2,}_(?=.)|(?P<page>link|text)\.html$)"
NAMED = re.compile(rf"(?P<name>.*?)_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*){ENDING}")
ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon_(?P<id>[A-Za-z0-9]+)){ENDING}")
ASSIGNMENT = re.compile(r"(?P<title>.*) \(\d+\)", re.DOTALL)
TEST_STUDENT = {"studenttest", "teststudent"}
MAXIMUM_ROW = "Points Possible"


def read_labels(folder: Folder) -> dict[str, Label | None]:
    matches = {
        name: match for name in folder if (match := ANONYMOUS.match(name) or NAMED.match(name))
    }
    if len({match["id"] for match in matches.values()}) < 2:
        files = {name for name in folder if folder[name][0].parts[-1] == name}
        matches = {n: match for n, match in matches.items() if n in files and _is_sure(match)}
    return {name: _label(match) for name, match in matches.items()}


def _is_sure(match: re.Match[str]) -> bool:
    """Canvas's names are in lower case, with no spaces. People's own often hold a year."""
    is_tidy = match["name"] == match["name"].lower().replace(" ", "")
    return match.re is ANONYMOUS or (is_tidy and not re.search(r"_20[0-4]\d_", match[0]))


def _label(match: re.Match[str]) -> Label | None:
    if match["name"] in TEST_STUDENT:
        return None
    page = {"link": "A link", "text": "Text"}.get(match["page"])
    return Label(
        match["name"] or match["id"],
        match["id"],
        NAME,
        late=bool(match["late"]),
        is_anonymous=match.re is ANONYMOUS,
        note=f"{page} was handed in, not a notebook." if page else "",
        prefix="" if page else match[0],
    )


def read_class(export: Sheet) -> Sheet | None:
    keys = export.keys
    names = 1 if keys[:2] == ["student", "id"] else 2
    if names == 2 and keys[:3] != ["lastname", "firstname", "id"]:
        return None
    # "Student, ID, Section" alone could be anybody's list.
    if not ({"sisuserid", "sisloginid"} & {*keys} or _maxima(export) or _assignments(export)):
        return None
    people = export.select(range(min(_assignments(export), default=len(keys))))
    rows = {
        number: row
        for number, row in people.rows.items()
        if any(row[: names + 1])
        and column_key("".join(row[:names])) not in {column_key(MAXIMUM_ROW), *TEST_STUDENT}
    }
    return Sheet(people.header, rows)


def read_form(export: Sheet, title: str, points: float) -> Form:
    keys, maxima = export.keys, _maxima(export) or [""] * len(export.header)
    columns = [
        Column(i, export.header[i], name, read_number(maxima[i]))
        for i, name in _assignments(export).items()
    ]
    return Form(
        before=list(range(keys.index("section") + 1)) if "section" in keys else [],
        columns=columns,
        new_column=Column(None, title, title, points),
        advice="In Canvas, open Grades and choose Import.",
        maximum_row=f"    {MAXIMUM_ROW}",
        encoding="utf-8",
        problem="" if "section" in keys else "Canvas needs its 'Section' column. Export it again.",
    )


def _assignments(export: Sheet) -> dict[int, str]:
    matches = enumerate(map(ASSIGNMENT.fullmatch, export.header))
    return {i: match["title"] for i, match in matches if match}


def _maxima(export: Sheet) -> list[str] | None:
    return next((row for row in export.rows.values() if row[0] == MAXIMUM_ROW), None)
