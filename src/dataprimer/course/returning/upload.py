"""The way back to the platform: its own export with the marks filled in, and the feedback."""

from __future__ import annotations

import csv
import re
from pathlib import Path

from dataprimer.course.platforms import canvas, moodle
from dataprimer.course.platforms.model import Column, Form, read_number
from dataprimer.course.results import Results, Standing
from dataprimer.course.returning.feedback_zip import write_feedback_zip
from dataprimer.course.returning.sending import file_label, outgoing, place
from dataprimer.course.roster import ClassList, read_class_list
from dataprimer.course.source import CourseError
from dataprimer.course.spelling import plain_words, with_id
from dataprimer.course.tables import spreadsheet_text

__all__ = ["UPLOAD_FILE", "write_feedback_zip", "write_upload"]

UPLOAD_FILE = "upload.csv"
#: "Week 3: Sampling" is the column for "Sampling". "Sampling quiz" is another assignment's.
FILLER = re.compile(r"(exercises?|homework|hw|assignment|week|chapter|notebook)?\d*")
EXCUSED = {"ex", "exempt", "exempted", "excused"}
OTHER_NUMBERS = {
    moodle.NAME: "It is another assignment's worksheet. Pass this one's as --roster.",
    canvas.NAME: "Its ids are not Canvas's. Pass the gradebook's export as --roster.",
}
UNCHANGED = (
    "Students with no new mark keep the export's value. If you have changed theirs on the "
    "platform since, pass a newer export as --roster."
)


def write_upload(
    results: Results, export: Path, out: Path, *, column: str | None = None
) -> list[str]:
    """Write `out/upload.csv` if `export` is a platform's. Returns the lines to tell the user."""
    class_list = read_class_list(export)
    if class_list.platform is None:
        if column:
            raise CourseError(f"--column needs a platform's export, but {export} is a plain list.")
        return ["For an upload.csv, pass your platform's export of the class as --roster."]
    title = re.sub(r"^Exercises: *", "", results.title)
    form = class_list.platform.read_form(class_list.sheet, title, results.points)
    if problem := form.problem or _wrong_numbers(results, class_list):
        raise CourseError(f"Marks cannot go into {export}. {problem}")
    target = _find_column(results, class_list, form, column)
    if target.problem:
        raise CourseError(f"Marks cannot go into {target.header!r}. {target.problem}")

    scale = target.maximum / results.points if target.maximum and results.points else 1.0
    marks, notes = _marks(results, class_list, target, scale)
    _write(out / UPLOAD_FILE, class_list, form, target, marks)
    kind = "the new column" if target.index is None else "the column"
    lines = [f"Upload:       {out / UPLOAD_FILE}"]
    count = sum(mark is not None for mark in marks.values())
    lines += [f"  Marks in {kind} {target.title!r}: {count}. {form.advice}"]
    if target.index is None:
        lines += ["  To fill in a column that exists, name it with --column."]
    if scale != 1:
        lines += [f"  Marks out of {results.points} were scaled to {target.maximum:g}."]
    if target.maximum is None:
        lines += [f"  The export gives no maximum, so marks are out of {results.points}."]
    if count < len(marks) and target.index is not None:
        lines += [f"  {UNCHANGED}"]
    return lines + notes


def _find_column(results: Results, class_list: ClassList, form: Form, wanted: str | None) -> Column:
    if form.is_one_assignment:
        return form.columns[0]
    if wanted:
        found = [each for each in form.columns if wanted.strip() in {each.header, each.title}]
        found = found or [c for c in form.columns if plain_words(c.title) == plain_words(wanted)]
    else:
        found = _columns_by_title(results, class_list, form)
    if len(found) == 1:
        return found[0]
    if not found and not wanted and form.new_column:
        return form.new_column
    choices = ", ".join(repr(each.header) for each in found or form.columns) or "none"
    count = "Several columns fit" if found else "No column is called"
    raise CourseError(f"{count} {wanted or results.title!r}. Give --column one of: {choices}.")


def _columns_by_title(results: Results, class_list: ClassList, form: Form) -> list[Column]:
    tasks = {tuple(plain_words(row.origin.get("task", ""))) for row in results.rows} - {()}
    if len(tasks) == 1:  # the submissions name their assignment
        named = [each for each in form.columns if tuple(plain_words(each.title)) in tasks]
        if named:
            return named
    titles = [results.title.removeprefix("Exercises:"), results.title, results.slug]
    found = [each for each in form.columns if any(_fits(each.title, title) for title in titles)]
    if len(found) == 1 and plain_words(found[0].title) not in map(plain_words, titles):
        rows = (class_list.sheet.rows[number] for number in class_list.students)
        if any(read_number(row[found[0].index or 0]) for row in rows):
            raise CourseError(
                f"{found[0].header!r} may be this assignment's column, but it already holds "
                "marks. To replace them, name it with --column."
            )
    return found


def _fits(heading: str, title: str) -> bool:
    words, wanted = plain_words(heading), plain_words(title)
    return bool(wanted) and any(
        words[i : i + len(wanted)] == wanted
        and all(map(FILLER.fullmatch, words[:i]))
        and all(FILLER.fullmatch(word) and word.isalpha() for word in words[i + len(wanted) :])
        for i in range(len(words))
    )


def _wrong_numbers(results: Results, class_list: ClassList) -> str:
    """An importer goes by the platform's own numbers, which are those in the files' names."""
    platform, students = class_list.platform, class_list.students.values()
    if platform is None or platform.NAME not in OTHER_NUMBERS:
        return ""
    labels = filter(None, (file_label(row) for row in results.rows if not row.group))
    numbers = {
        label.id
        for label in labels
        if label.platform == platform.NAME and (platform is moodle or not label.is_anonymous)
    }
    if len(numbers) < 2 or any(each.works_in_group or each.id in numbers for each in students):
        return ""
    return OTHER_NUMBERS[platform.NAME]


def _marks(
    results: Results, class_list: ClassList, target: Column, scale: float
) -> tuple[dict[int, float | None], list[str]]:
    """The new mark, if any, for each student's row, and a note on everything unusual."""
    placed, strays = place(outgoing(results), list(dict.fromkeys(class_list.students.values())))
    if not placed:
        raise CourseError("Nobody in the export has a result here. Is it this class's?")
    first_rows = {student: number for number, student in reversed(class_list.students.items())}
    marks: dict[int, float | None] = {}
    notes, replaced = [], 0
    for student, number in sorted(first_rows.items(), key=lambda item: item[1]):
        held = _held(class_list, target, number)
        item, who = placed.get(student), with_id(student.name, student.id)
        if reason := _why_not(item, held):
            marks[number] = None
            notes.append(f"  No new mark: {who}, as {reason}.")
        elif item and item.total is not None:
            marks[number] = round(item.total * scale, 2)
            replaced += read_number(held) not in {None, marks[number]}
            if item.row.status not in {"graded", "missing"} and item.row.given_total is None:
                notes.append(f"  Included, with status '{item.row.status}': {who}.")
    for item in strays:
        who = with_id(item.row.student, item.row.student_id)
        notes.append(f"  Left out: {who}, who is not one student in the export.")
    if replaced:
        notes.append(f"  Marks that differ from those in the export, and replace them: {replaced}.")
    return marks, notes


def _held(class_list: ClassList, target: Column, row: int) -> str:
    """What the platform had for a student when it made the export."""
    return "" if target.index is None else class_list.sheet.rows[row][target.index]


def _why_not(item: Standing | None, held: str) -> str:
    if item is None:
        return "they have no result here"
    if held.casefold() in EXCUSED:
        return "they are excused"
    is_bare_zero = not item.row.scores and item.row.given_total is None
    if item.total is not None and is_bare_zero and held not in {"", "-"} and read_number(held) != 0:
        return f"they have no graded work here, and the export says {held!r}"
    return item.waiting and f"their total waits for {item.waiting}"


def _write(
    path: Path, class_list: ClassList, form: Form, target: Column, marks: dict[int, float | None]
) -> None:
    """A student with no new mark keeps the export's value, since an empty cell can erase one."""

    def line(cells: list[str], middle: str) -> list[str]:
        return [*(cells[i] for i in form.before), middle, *(cells[i] for i in form.after)]

    def number(value: float) -> str:
        return f"{value:.2f}".rstrip("0").rstrip(".").replace(".", form.decimal_point)

    sheet = class_list.sheet
    table = [line(sheet.header, target.header)]
    if form.maximum_row:
        cells = [form.maximum_row * (i == form.before[0]) for i in range(len(sheet.header))]
        table.append(line(cells, "" if target.maximum is None else number(target.maximum)))
    for row, mark in marks.items():
        value = _held(class_list, target, row) if mark is None else number(mark)
        table.append(line(sheet.rows[row], value))
    with path.open("x", encoding=form.encoding, errors="replace", newline="") as file:
        csv.writer(file).writerows([[_harmless(cell) for cell in row] for row in table])


def _harmless(cell: str) -> str:
    """Importers need "-" and usernames as they are. Without brackets or spaces, neither can run."""
    return cell if re.fullmatch(r"[\w.@+-]*", cell) else spreadsheet_text(cell)
