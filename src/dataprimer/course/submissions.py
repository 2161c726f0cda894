"""Finding the notebooks in a folder or zip file, and telling whose they are."""

from __future__ import annotations

import io
import json
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from dataprimer.course.results import RESULTS_FILE
from dataprimer.course.source import CourseError

MAX_MEGABYTES = 50
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")
CANVAS = re.compile(r"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<id>\d+)_(?P<upload>\d{3,})_.")
BLACKBOARD = re.compile(r".+?_(?P<name>[^_]+)_attempt_(?P<upload>\d{4}(-\d\d){5})")
CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError)

Opener = Callable[[], IO[bytes]]


@dataclass(frozen=True)
class SubmittedCell:
    is_code: bool
    text: str
    grade_id: str = ""
    checksum: str = ""


@dataclass
class Submission:
    """One file. `problem` says why it has no cells; `upload` grows with each resubmission."""

    student: str
    student_id: str = ""
    file: str = ""
    late: bool = False
    upload: int | None = None
    cells: list[SubmittedCell] = field(default_factory=list)
    problem: str = ""
    platform: str = ""
    digest: str = ""


def find_submissions(path: Path, slug: str, *, ignore: Path | None = None) -> list[Submission]:
    """Read every file under `path`. Zip files are read in place, never unpacked to disk."""
    if path.is_dir():
        files = list(_walk(path, (), ignore.resolve() if ignore else None))
    elif path.suffix.lower() == ".zip" and path.is_file():
        try:
            files = list(_zip_members(path.read_bytes(), ()))
        except ZIP_ERRORS as error:
            raise CourseError(f"{path} is damaged ({error}). Download it again.") from None
    elif path.is_file():
        files = [((path.name,), _opener(path))]
    else:
        raise CourseError(f"{path} does not exist. Pass a folder, a zip file or a notebook.")
    if len(files) == 1 and path.is_dir() and files[0][0][-1].lower().endswith(".zip"):
        export = path.joinpath(*files[0][0])
        if len(files[0][0]) == 1 and not _match_export(files[0][0]):
            return find_submissions(export, slug)
    if not files:
        raise CourseError(f"{path} holds no files. Put the submissions there first.")
    wrappers = _count_wrapping_folders([parts for parts, _ in files])
    found = []
    for parts, opener in files:
        for inner_parts, content in _contents(parts, opener):
            submission = _identify(parts, wrappers, slug)
            submission.file = "/".join(inner_parts)
            if isinstance(content, str):
                submission.problem = content
            else:
                submission.cells = content
            found.append(submission)
    return found


def _opener(path: Path) -> Opener:
    return lambda: path.open("rb")


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def _walk(
    folder: Path, parents: tuple[str, ...], ignore: Path | None
) -> Iterator[tuple[tuple[str, ...], Opener]]:
    for path in sorted(folder.iterdir()):
        if _is_clutter(path.name) or path.resolve() == ignore:
            continue
        parts = (*parents, path.name)
        if path.is_file():
            yield parts, _opener(path)
        elif path.is_dir() and not (path / RESULTS_FILE).exists():
            inside = list(_walk(path, parts, ignore))
            # A student's empty folder still gets a row.
            yield from inside or ([] if parents else [((*parts, ""), io.BytesIO)])


def _zip_members(data: bytes, parents: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Opener]]:
    try:  # macOS writes UTF-8 names without saying so
        archive = zipfile.ZipFile(io.BytesIO(data), metadata_encoding="utf-8")
    except UnicodeDecodeError:
        archive = zipfile.ZipFile(io.BytesIO(data))
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        parts = [part for part in re.split(r"[/\\]", member.filename) if part.strip(".")]
        if parts and not member.is_dir() and not any(map(_is_clutter, parts)):
            yield (*parents, *parts), partial(archive.open, member)


def _count_wrapping_folders(paths: list[tuple[str, ...]]) -> int:
    """Zipping a folder of submissions puts them all inside one folder that is no student's."""
    depth = 0
    while all(len(parts) > depth + 1 and parts[depth] == paths[0][depth] for parts in paths):
        depth += 1
    owners = {parts[depth] for parts in paths if re.search(r"\.(ipynb|zip)", parts[-1].lower())}
    return depth if len(owners) > 1 else 0


def _contents(
    parts: tuple[str, ...], opener: Opener, *, unzip: bool = True
) -> list[tuple[tuple[str, ...], list[SubmittedCell] | str]]:
    """The cells of each notebook in a file, or the reason why there are none."""
    name = parts[-1].lower()
    is_zip = unzip and name.endswith(".zip")
    # Some browsers save a notebook as NAME.ipynb.txt or NAME.ipynb.json.
    if not is_zip and not re.search(r"\.ipynb(\.txt|\.json)?$", name):
        return [(parts, "Not a notebook (.ipynb)." if name else "The folder is empty.")]
    try:
        with opener() as file:
            data = file.read(MAX_MEGABYTES * 2**20 + 1)
        if len(data) > MAX_MEGABYTES * 2**20:
            return [(parts, f"Larger than {MAX_MEGABYTES} MB. Clear its outputs.")]
        if not is_zip:
            return [(parts, _read_cells(data) if data else "The file is empty.")]
        members = _zip_members(data, parts)
        found = [item for member in members for item in _contents(*member, unzip=False)]
        return found or [(parts, "The zip file is empty.")]
    except (json.JSONDecodeError, UnicodeDecodeError):
        return [(parts, "The file is damaged or cut short, and does not open as a notebook.")]
    except (OSError, ValueError, *ZIP_ERRORS) as error:
        return [(parts, f"The file is damaged: {error}.")]
    except (KeyError, TypeError, AttributeError):
        return [(parts, "The file is damaged: it is JSON, but not a notebook.")]


def _read_cells(data: bytes) -> list[SubmittedCell]:
    # Only text and ids are taken, so a notebook that an editor left slightly invalid still counts.
    return [
        SubmittedCell(
            cell["cell_type"] == "code",
            _valid_text("".join(cell["source"])).replace("\r\n", "\n").strip("\n"),
            *(
                str(((cell.get("metadata") or {}).get("nbgrader") or {}).get(key, ""))
                for key in ["grade_id", "checksum"]
            ),
        )
        for cell in json.loads(data)["cells"]
    ]


def _valid_text(text: str) -> str:
    return text.encode("utf-8", "replace").decode("utf-8")


def _match_export(parts: tuple[str, ...]) -> re.Match[str] | None:
    matches = (pattern.match(part) for part in parts for pattern in (MOODLE, BLACKBOARD, CANVAS))
    return next(filter(None, matches), None)


def _identify(parts: tuple[str, ...], wrappers: int, slug: str) -> Submission:
    parts = tuple(unicodedata.normalize("NFC", _valid_text(part)) for part in parts)
    owner, *inside = parts[wrappers:]
    if match := _match_export((owner,)) or _match_export(parts[:wrappers]):
        fields = match.groupdict()
        upload = int(fields["upload"].replace("-", "")) if "upload" in fields else None
        return Submission(
            fields["name"], fields.get("id", ""), late=bool(fields.get("late")), upload=upload
        )
    if inside:
        return Submission(owner)
    stem = re.sub(r"(\.ipynb)?\.\w+$", "", owner, flags=re.IGNORECASE)
    chapter = "[-_ ]".join(map(re.escape, slug.split("-")))
    name = re.sub(rf"^{chapter}[-_ ]+|[-_ ]+{chapter}$", "", stem, flags=re.IGNORECASE)
    return Submission(name if re.search(r"[^\W\d]|\d{3}", name) else stem)
