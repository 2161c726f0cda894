"""Telling whose each file is from its name and its place in the download."""

from __future__ import annotations

import re
from pathlib import PurePosixPath

from dataprimer.course.platforms import PLATFORMS
from dataprimer.course.platforms.model import File, Folder, Label

NOBODYS = {"index", "readme", "roster"}
WITH_ID = re.compile(r"(?P<name>.*?) ?\((?P<id>[^()]+)\)")

Labelled = list[tuple[File, Label]]


def label_files(files: list[File], slug: str) -> Labelled:
    """Leaves out the files that are nobody's work."""
    depth = 0
    # Zipping a folder of submissions puts them all inside one folder that is no student's.
    while not read_export(_folder(files, depth)) and _share_a_folder(files, depth):
        depth += 1
    owners = {file.parts[depth] for file in files if file.is_notebook or file.is_zip}
    if len(owners) < 2 and not read_export(_folder(files, depth)):
        depth = 0
    return _label_folder(files, depth, slug)


def read_export(folder: Folder) -> dict[str, Label | None]:
    """The label of each name that a platform made."""
    labels: dict[str, Label | None] = {}
    for platform in PLATFORMS:
        labels |= platform.read_labels(
            {name: folder[name] for name in folder if name not in labels}
        )
    return labels


def is_export(files: list[File], depth: int = 0) -> bool:
    """Whether a folder, or the only folder in it, holds a platform's files for several students."""
    while True:
        folder = _folder(files, depth)
        if labels := read_export(folder):
            with_work = {
                label
                for name, label in labels.items()
                if any(file.is_notebook or file.is_zip for file in folder[name])
            }
            return len(with_work) > 1
        if not _share_a_folder(files, depth):
            return False
        depth += 1


def _folder(files: list[File], depth: int) -> Folder:
    folder: Folder = {}
    for file in files:
        folder.setdefault(file.parts[depth], []).append(file)
    return folder


def _share_a_folder(files: list[File], depth: int) -> bool:
    names = {file.parts[depth] for file in files}
    return len(names) == 1 and all(len(file.parts) > depth + 1 for file in files)


def _label_folder(files: list[File], depth: int, slug: str) -> Labelled:
    folder = _folder(files, depth)
    labels = read_export(folder)
    has_export = bool(labels)
    found: Labelled = []
    plain = {}
    for name, inside in folder.items():
        if name in labels:
            continue
        if all(len(file.parts) > depth + 1 for file in inside):
            if is_export(inside, depth + 1):
                found += _label_folder(inside, depth + 1, slug)
            else:
                plain[name] = name
        elif inside[0].is_notebook or inside[0].is_zip or not _is_nobodys(name, has_export):
            plain[name] = _without_chapter(re.sub(r"(?i)(\.ipynb)?\.\w+$", "", name), slug)
    bare = set(plain.values())
    labels |= {name: _plain_label(stem, slug, bare) for name, stem in plain.items()}
    return found + [
        (file, label) for name in folder if (label := labels.get(name)) for file in folder[name]
    ]


def _is_nobodys(name: str, has_export: bool) -> bool:
    path = PurePosixPath(name.lower())
    return path.stem in NOBODYS or (has_export and path.suffix in {".csv", ".xls", ".xlsx"})


def _without_chapter(stem: str, slug: str) -> str:
    chapter = "[-_ ]".join(map(re.escape, slug.split("-")))
    stem = re.sub(r"(?<=.)-Copy\d+$", "", stem)  # Jupyter's name for a duplicate
    name = re.sub(rf"^{chapter}[-_ ]+|[-_ ]+{chapter}$", "", stem, flags=re.IGNORECASE)
    return name if re.search(r"[^\W\d]|\d{3}", name) else stem


def _plain_label(stem: str, slug: str, others: set[str]) -> Label:
    """A personal hand-out is `NAME (ID)`, but a browser calls a second download `NAME (1)`."""
    match = WITH_ID.fullmatch(stem)
    if not match or match["name"].casefold() == slug.casefold():
        return Label(stem)
    name, identifier = match["name"] or match["id"], match["id"]
    is_copy = name in others or WITH_ID.fullmatch(name)
    if is_copy and identifier.isdecimal() and not is_surely_id(identifier):
        return _plain_label(name, slug, others)
    return Label(name, identifier)


def is_surely_id(text: str) -> bool:
    """Whether text in brackets is an id, rather than such as "2" or "final"."""
    return bool(re.search(r"\d{3}|@", text))
