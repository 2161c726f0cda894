"""Blackboard: `TASK_USERNAME_attempt_DATE_file` with a receipt, and the grade centre's export."""

from __future__ import annotations

import re

from dataprimer.course.platforms.model import Column, File, Folder, Form, Label, read_number
from dataprimer.course.tables import Sheet

NAME = "Blackboard"
ATTEMPT = re.compile(r"(?P<stem>.+?_.+?)_[^\W\d_]+_(?P<when>\d{4}(-\d\d){5})(?P<rest>_|\.txt$)")
RECEIPT = re.compile(r"[^:]*: *(?P<name>.*?) *\((?P<username>[^()]+)\)")
ASSIGNMENT = re.compile(r"(?P<title>.*?) *(\[(?P<details>[^\[\]]*)\])? *\|\d+")
NOT_POINTS = re.compile("up to|Percentage|Letter|Text|Complete")


def read_labels(folder: Folder) -> dict[str, Label | None]:
    matches = {name: match for name in folder if (match := ATTEMPT.match(name))}
    people: dict[str, tuple[str, str]] = {}
    for name, match in matches.items():
        receipt = _read_receipt(folder[name][0]) if match["rest"] == ".txt" else None
        if receipt and match["stem"].endswith(f"_{receipt['username']}"):
            people[match["stem"]] = receipt["name"], receipt["username"]
    tasks = {stem.removesuffix(username) for stem, (_, username) in people.items()}
    starts = sorted(tasks) or _possible_tasks({match["stem"] for match in matches.values()})
    labels: dict[str, Label | None] = {}
    for name, match in matches.items():
        stem = match["stem"]
        person, username = people.get(stem, ("", ""))
        guesses = [stem.removeprefix(start) for start in starts if stem.startswith(start)]
        username, *others = [username] if username else guesses or [stem]
        labels[name] = Label(
            person or username,
            username,
            NAME,
            other_ids=tuple(others),
            upload=int(match["when"].replace("-", "")),
            note="No file was attached." if match["rest"] == ".txt" else "",
            task=stem.removesuffix(username).removesuffix("_"),
        )
    return labels


def _read_receipt(file: File) -> re.Match[str] | None:
    """Its first line is "Name: Ana Silva (asilva)"."""
    with file.open() as stream:
        return RECEIPT.fullmatch(stream.readline(1000).decode("utf-8-sig", "replace").strip())


def _possible_tasks(stems: set[str]) -> list[str]:
    """Both a task and a username may hold underscores, so any shared one could part them."""
    first = min(stems, default="")
    starts = [first[: i + 1] for i, character in enumerate(first) if character == "_"]
    starts = [start for start in starts if max(stems).startswith(start)]
    return starts[::-1] if len(stems) > 1 else starts


def read_class(export: Sheet) -> Sheet | None:
    keys, assignments = export.keys, _assignments(export)
    people = export.without(assignments)
    is_bare = keys[:4] == ["lastname", "firstname", "username", "studentid"]
    if "username" in keys and (is_bare or assignments or {"lastaccess", "availability"} & {*keys}):
        header = ["id" if key == "username" else key for key in people.keys]
    elif min(assignments, default=0) >= 3:  # in another language
        header = ["last name", "first name", "id", *people.header[3:]]
    else:
        return None
    username = header.index("id")
    rows = {n: row for n, row in people.rows.items() if not row[username].endswith("_previewuser")}
    return Sheet(header, rows)


def read_form(export: Sheet, title: str, points: float) -> Form:
    columns = []
    for i, match in _assignments(export).items():
        details = match["details"] or ""
        number = re.search(r"\d+([.,]\d+)*", details)
        problem = "Set it to show points ('Score'), and download the grades again."
        maximum = read_number(number[0]) if number else None
        columns.append(
            Column(i, match[0], match["title"], maximum, problem * bool(NOT_POINTS.search(details)))
        )
    # A download of one column also has comments after it, which would be written back.
    return Form(
        before=list(range(min(_assignments(export), default=len(export.header)))),
        columns=columns,
        new_column=Column(None, title, title, points),
        advice="In Blackboard's gradebook, choose Upload. A new column needs its points set there.",
    )


def _assignments(export: Sheet) -> dict[int, re.Match[str]]:
    matches = enumerate(map(ASSIGNMENT.fullmatch, export.header))
    return {i: match for i, match in matches if match}
