"""A zip file of the finished feedback, named so that the platform gives each page to its owner."""

from __future__ import annotations

import re
import zipfile
from collections import defaultdict
from pathlib import Path

from dataprimer.course.platforms import brightspace, canvas, moodle
from dataprimer.course.reporting.reports import feedback_path
from dataprimer.course.results import Results, Row, Standing
from dataprimer.course.returning.feedback_notebook import as_notebook
from dataprimer.course.returning.sending import file_label, outgoing, place
from dataprimer.course.roster import read_roster
from dataprimer.course.spelling import with_id

FEEDBACK_ZIP = "feedback.zip"
ADVICE = {
    canvas.NAME: "In the Canvas assignment, choose 'Re-Upload Submissions'.",
    moodle.NAME: "In the Moodle assignment, choose 'Upload multiple feedback files in a zip'.",
    brightspace.NAME: "In the Brightspace assignment, choose 'Add Feedback Files'.",
}
PLAIN_ADVICE = "It has a folder for each student."
NO_WORKSHEET = "For Moodle to take it back, pass the grading worksheet as --roster."

Page = tuple[str, Row]


def write_feedback_zip(results: Results, out: Path, export: Path | None = None) -> list[str]:
    """The pages are already in `out`. Returns the lines to tell the user."""
    ready = [item for item in outgoing(results) if item.total is not None and _has_news(item.row)]
    labels = (file_label(row) for row in results.rows if not row.origin)  # as in format 1
    platform = results.platform or next((label.platform for label in labels if label), "")
    pages: list[Page] = []
    if platform == moodle.NAME:
        pages = _for_moodle(ready, export)
    elif platform in ADVICE:
        pages = _by_prefix(ready, platform)
    advice = ADVICE[platform] if pages else PLAIN_ADVICE
    if not pages and platform == moodle.NAME:
        advice += f" {NO_WORKSHEET}"
    pages = pages or _in_folders(ready)
    if not pages:
        return [f"There is no {FEEDBACK_ZIP}, because no feedback is finished."]

    with zipfile.ZipFile(out / FEEDBACK_ZIP, "x", zipfile.ZIP_DEFLATED) as archive:
        for name, row in pages:
            page = (out / feedback_path(row)).read_text(encoding="utf-8")
            archive.writestr(name, as_notebook(page) if name.endswith(".ipynb") else page)
    lines = [f"To return:    {out / FEEDBACK_ZIP}", f"  Pages: {len(pages)}. {advice}"]
    sent = {id(row) for _, row in pages}
    groups = {row.entry for _, row in pages if row.group and platform != moodle.NAME}
    for row in (item.row for item in ready if id(item.row) not in sent):
        where = "under a member of their group" if row.entry in groups else "not in the zip"
        lines.append(f"  The page for {row.student} is {where}: {feedback_path(row)}")
    return lines


def _has_news(row: Row) -> bool:
    return bool(row.file or row.comment) or row.given_total is not None


def _for_moodle(ready: list[Standing], export: Path | None) -> list[Page]:
    """Moodle would give a group's folder to the participant who has the group's number."""
    students = read_roster(export) if export and export.exists() else []
    placed = place(ready, students)[0] if students and students[0].platform == moodle.NAME else {}
    found = [
        (item.row.student, item.row.origin["participant"], item.row)
        for item in ready
        if "participant" in item.row.origin
    ]
    found += [
        (student.name, student.id, item.row)
        for student, item in placed.items()
        if item.total is not None and "participant" not in item.row.origin
    ]
    return [
        (f"{moodle.feedback_folder(_safe(name), number)}/feedback.html", row)
        for name, number, row in found
    ]


def _by_prefix(ready: list[Standing], platform: str) -> list[Page]:
    """A group has one name on the platform, so it gets one page: if possible, the uploader's."""
    pages: dict[str, Page] = {}
    versions: dict[int, set[tuple[object, ...]]] = defaultdict(set)
    for item in ready:
        comments = [item.row.comment, *((each.points, each.comment) for each in item.row.scores)]
        versions[item.row.entry].add((item.total, *comments))
    # The whole group can read that page, so it must hold nothing that is for one member.
    ready = [item for item in ready if len(versions[item.row.entry]) == 1]
    for item in sorted(ready, key=lambda item: item.row.student_id != item.row.origin.get("id")):
        row = item.row
        label = None if row.origin else file_label(row)
        origin = {"platform": label.platform, "prefix": label.prefix} if label else row.origin
        if origin.get("platform") == platform and (prefix := origin.get("prefix")):
            # Canvas shows a returned file under the name of the one that it answers.
            attachment = next(part for part in row.file.split("/") if part.startswith(prefix[:-1]))
            is_renamed = platform == canvas.NAME and attachment.lower().endswith(".ipynb")
            pages.setdefault(prefix, (f"{prefix}feedback.{'ipynb' if is_renamed else 'html'}", row))
    return list(pages.values())


def _in_folders(ready: list[Standing]) -> list[Page]:
    pages: dict[str, Page] = {}
    for item in ready:
        row = item.row
        folder = with_id(_safe(row.student), _safe(row.student_id))
        while folder.casefold() in pages:
            folder += "+"
        pages[folder.casefold()] = f"{folder}/feedback.html", row
    return list(pages.values())


def _safe(name: str) -> str:
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]|^[.~]|[. ]$', "-", name[:60])
