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
NAMES = ["student", "lastname", "firstname"]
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
    is_dated = re.search(r"_20[2-3]\d_", match[0])
    return match.re is ANONYMOUS or (is_tidy and not is_dated)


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
    keys, assignments = export.keys, _assignments(export)
    names = [keys.index(key) for key in NAMES if key in keys]
    is_bare = export.header[:3] == ["Student", "ID", "Section"]
    has_signs = is_bare or {"sisuserid", "sisloginid"} & {*keys} or _maxima(export) or assignments
    if not (names and "id" in keys and has_signs):
        return None
    nobody = {column_key(MAXIMUM_ROW), *TEST_STUDENT}
    rows = {}
    for number, row in export.rows.items():
        name = "".join(row[i] for i in names)
        if (name or row[keys.index("id")]) and column_key(name) not in nobody:
            rows[number] = row
    return Sheet(export.header, rows).without(assignments)


def read_form(export: Sheet, title: str, points: float) -> Form:
    keys, maxima = export.keys, _maxima(export) or [""] * len(export.header)
    columns = [
        Column(i, export.header[i], name, read_number(maxima[i]))
        for i, name in _assignments(export).items()
    ]
    # The importer wants them in this order, and the optional ones only beside a login.
    names = ["student"] if "student" in keys else NAMES
    optional = ["sisuserid", "sisloginid", "integrationid", "rootaccount"]
    wanted = optional if "sisuserid" in keys else ["sisloginid"]
    first = [*names, "id", *(wanted if "sisloginid" in keys else []), "section"]
    return Form(
        before=[keys.index(key) for key in first if key in keys],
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
    return next((row for row in export.rows.values() if MAXIMUM_ROW in row), None)
