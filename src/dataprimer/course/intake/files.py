"""Listing the files in a folder or zip file. Zip files are read in place, never unpacked."""

from __future__ import annotations

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from dataprimer.course.platforms.model import File
from dataprimer.course.results import RESULTS_FILE

CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError)


def file_on_disk(path: Path, parents: tuple[str, ...] = ()) -> File:
    return File((*parents, _tidy(path.name)), lambda: path.open("rb"))


def walk(folder: Path, ignore: Path | None, parents: tuple[str, ...] = ()) -> Iterator[File]:
    for path in sorted(folder.iterdir()):
        if _is_clutter(path.name) or path.resolve() == ignore:
            continue
        if path.is_file():
            yield file_on_disk(path, parents)
        elif path.is_dir() and not (path / RESULTS_FILE).exists():
            parts = (*parents, _tidy(path.name))
            inside = list(walk(path, ignore, parts))
            # A student's empty folder still gets a row.
            yield from inside or ([] if parents else [File((*parts, ""), io.BytesIO)])


def zip_members(data: bytes, parents: tuple[str, ...] = ()) -> Iterator[File]:
    try:  # macOS writes UTF-8 names without saying so
        archive = zipfile.ZipFile(io.BytesIO(data), metadata_encoding="utf-8")
    except UnicodeDecodeError:
        archive = zipfile.ZipFile(io.BytesIO(data))
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        parts = [_tidy(part) for part in re.split(r"[/\\]", member.filename) if part.strip(".")]
        if parts and not member.is_dir() and not any(map(_is_clutter, parts)):
            yield File((*parents, *parts), partial(archive.open, member))


def valid_text(text: str) -> str:
    return text.encode("utf-8", "replace").decode("utf-8")


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", valid_text(name))


def _is_clutter(name: str) -> bool:
    # A student who has only one name is often enrolled with "." for the other.
    return (name.startswith(".") and "_assignsubmission_" not in name) or name in CLUTTER
