"""The data files that a source lists in its `files` and `hidden-files` cells."""

from __future__ import annotations

import re
from pathlib import Path

from dataprimer.course.source import Assignment, CourseError

#: Grading copies the files for each notebook that it runs.
MAX_MEGABYTES = 500


def handout_files(assignment: Assignment) -> dict[str, Path]:
    """Each file that students get, by its path from the notebook."""
    hidden = {path.resolve() for path in _listed(assignment, "hidden-files").values()}
    listed = _listed(assignment, "files")
    return {name: path for name, path in listed.items() if path.resolve() not in hidden}


def grading_files(assignment: Assignment) -> dict[str, Path]:
    return _listed(assignment, "files") | _listed(assignment, "hidden-files")


def _listed(assignment: Assignment, role: str) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for cell in assignment.preamble:
        if cell.role == role:
            for name in _names(cell.text, role):
                files |= _expand(assignment.folder, name)
    if sum(path.stat().st_size for path in files.values()) > MAX_MEGABYTES * 2**20:
        raise CourseError(f"The {role!r} of {assignment.slug} take over {MAX_MEGABYTES} MB.")
    return files


def _names(text: str, role: str) -> list[str]:
    items = re.findall(r"^[ \t]*(?:[-*+]|\d+[.)]) +(.*)", text, re.MULTILINE)
    names = [re.match(r"`([^`]+)`(?![ ,]*(and )?`)", item) for item in items]
    if not names or not all(names):
        raise CourseError(
            f"A {role!r} cell must list one file or folder to a line, like this: - `data/train.csv`"
        )
    return [name[1].replace("\\", "/") for name in names if name]


def _expand(folder: Path, name: str) -> dict[str, Path]:
    path = folder / name
    if Path(name).is_absolute() or ".." in Path(name).parts or path == folder:
        raise CourseError(f"List files or folders inside the source's own folder, not {name!r}.")
    if not path.exists():
        raise CourseError(f"The source lists {name!r}, which is not in {folder}.")
    inside = (
        each
        for each in sorted(path.rglob("*"))
        if each.is_file() and not any(part.startswith(".") for part in each.relative_to(path).parts)
    )
    files = inside if path.is_dir() else [path]
    return {each.relative_to(folder).as_posix(): each for each in files}
