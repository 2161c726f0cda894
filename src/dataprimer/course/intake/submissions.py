"""Reading the notebooks in a folder or zip file."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from dataprimer.course.intake.files import ZIP_ERRORS, file_on_disk, valid_text, walk, zip_members
from dataprimer.course.intake.labels import is_export, label_files
from dataprimer.course.platforms.model import File, Label
from dataprimer.course.source import CourseError

MAX_MEGABYTES = 50


@dataclass(frozen=True)
class SubmittedCell:
    is_code: bool
    text: str
    grade_id: str = ""
    checksum: str = ""


@dataclass
class Submission:
    """One file. `problem` says why it has no cells, and `digest` is a hash of its bytes."""

    label: Label
    file: str = ""
    cells: list[SubmittedCell] = field(default_factory=list)
    problem: str = ""
    digest: str = ""

    @property
    def student(self) -> str:
        return self.label.name

    @property
    def student_id(self) -> str:
        return self.label.id

    @property
    def platform(self) -> str:
        return self.label.platform

    @property
    def late(self) -> bool:
        return self.label.late


def find_submissions(
    path: Path, slug: str, *, ignore: Path | None = None, data_files: Collection[str] = ()
) -> list[Submission]:
    """Read every file under `path`, except for copies of the `data_files` that were handed out."""
    shipped = {PurePosixPath(name).name for name in data_files}
    try:
        files = [file for file in _list_files(path, ignore) if file.parts[-1] not in shipped]
        labelled = label_files(files, slug)
    except ZIP_ERRORS as error:
        raise CourseError(f"{path} is damaged ({error}). Download it again.") from None
    if not labelled:
        raise CourseError(f"{path} holds no files. Put the submissions there first.")
    is_extra = [_is_extra(file, label, shipped) for file, label in labelled]
    has_work = {label for (_, label), extra in zip(labelled, is_extra, strict=True) if not extra}
    found = {
        (submission.file, submission.digest): submission  # two downloads may overlap
        for (file, label), extra in zip(labelled, is_extra, strict=True)
        if not (extra and label in has_work)
        for submission in _read(file, label, shipped)
    }
    return list(found.values())


def _list_files(path: Path, ignore: Path | None) -> list[File]:
    if path.is_file():
        file = file_on_disk(path)
        return list(zip_members(path.read_bytes())) if file.is_zip else [file]
    if not path.is_dir():
        raise CourseError(f"{path} does not exist. Pass a folder, a zip file or a notebook.")
    files = list(walk(path, ignore.resolve() if ignore else None))
    return [member for file in files for member in _class_inside(file, len(files) == 1) or [file]]


def _class_inside(file: File, is_alone: bool) -> list[File]:
    """The files in a zip file that holds a whole class, rather than one student's work."""
    if not file.is_zip or len(file.parts) > 1 or label_files([file], "")[0][1].platform:
        return []
    try:
        with file.open() as stream:
            members = list(zip_members(stream.read()))
    except ZIP_ERRORS:
        if is_alone:
            raise
        return []
    return members if is_alone or is_export(members) else []


def _is_extra(file: File, label: Label, shipped: set[str]) -> bool:
    """A receipt, or a data file that a platform renamed. It gets a row only if it is alone."""
    if file.is_notebook:
        return False
    name = re.sub(r"-\d+(?=\.\w+$)", "", file.parts[-1])  # Canvas numbers a repeated name
    endings = tuple(f"{joint}{each}" for each in shipped for joint in "_ ")
    is_data = name.endswith(endings) or file.parts[-1].endswith(endings)
    return is_data or bool(label.note and not file.is_zip)


def _read(file: File, label: Label, shipped: set[str], *, unzip: bool = True) -> list[Submission]:
    """The notebooks in a file, or one submission that says why there are none."""
    submission = Submission(label, "/".join(file.parts))
    try:
        with file.open() as stream:
            data = stream.read(MAX_MEGABYTES * 2**20 + 1)
        submission.digest = hashlib.sha256(data).hexdigest()
        if not (file.is_notebook or (unzip and file.is_zip)):
            other = "Not a notebook (.ipynb)." if file.parts[-1] else "The folder is empty."
            submission.problem = label.note or other
        elif len(data) > MAX_MEGABYTES * 2**20:
            submission.problem = f"Larger than {MAX_MEGABYTES} MB. Clear its outputs."
        elif not data:
            submission.problem = "The file is empty."
        elif file.is_notebook:
            submission.cells = _read_cells(data)
        elif members := [m for m in zip_members(data, file.parts) if m.parts[-1] not in shipped]:
            return [each for m in members for each in _read(m, label, shipped, unzip=False)]
        else:
            submission.problem = "The zip file holds no notebook."
    except (json.JSONDecodeError, UnicodeDecodeError):
        submission.problem = "The file is damaged or cut short, and does not open as a notebook."
    except (OSError, ValueError, *ZIP_ERRORS) as error:
        submission.problem = f"The file is damaged: {getattr(error, 'strerror', None) or error}."
    except (KeyError, TypeError, AttributeError):
        submission.problem = "The file is damaged: it is JSON, but not a notebook."
    submission.digest = submission.digest or hashlib.sha256(submission.problem.encode()).hexdigest()
    return [submission]


def _read_cells(data: bytes) -> list[SubmittedCell]:
    # Only text and ids are taken, so a notebook that an editor left slightly invalid still counts.
    return [
        SubmittedCell(
            cell["cell_type"] == "code",
            valid_text("".join(cell["source"])).replace("\r\n", "\n").strip("\n"),
            *(
                str(((cell.get("metadata") or {}).get("nbgrader") or {}).get(key, ""))
                for key in ["grade_id", "checksum"]
            ),
        )
        for cell in json.loads(data)["cells"]
    ]
