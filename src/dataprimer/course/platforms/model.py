"""What every platform's module takes and gives."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO, Protocol

from dataprimer.course.tables import Sheet


@dataclass(frozen=True)
class File:
    """A file on disk or inside a zip file."""

    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]]

    @property
    def is_notebook(self) -> bool:
        # Some browsers save a notebook as NAME.ipynb.txt or NAME.ipynb.json.
        return bool(re.search(r"\.ipynb(\.txt|\.json)?$", self.parts[-1].lower()))

    @property
    def is_zip(self) -> bool:
        return self.parts[-1].lower().endswith(".zip")


#: The names in one folder, each with the file that it is or the files that it holds.
Folder = dict[str, list[File]]


@dataclass(frozen=True)
class Label:
    """Whose work a file is, by its own account. Equal labels name the same person or group.

    Attributes
    ----------
    upload : int, optional
        Grows with each resubmission.
    members : tuple of Label
        The people in a group, if the export lists them.
    note : str
        The file is the platform's own page or receipt. If it is all there is, this says why.
    prefix : str
        What a file's name must start with for the platform to return it.
    task : str
        The platform's name for the assignment.
    """

    name: str
    id: str = ""
    platform: str = ""
    other_ids: tuple[str, ...] = field(default=(), compare=False)
    late: bool = field(default=False, compare=False)
    upload: int | None = field(default=None, compare=False)
    is_group: bool = field(default=False, compare=False)
    is_anonymous: bool = field(default=False, compare=False)
    members: tuple[Label, ...] = field(default=(), compare=False)
    note: str = field(default="", compare=False)
    prefix: str = field(default="", compare=False)
    task: str = field(default="", compare=False)


@dataclass(frozen=True)
class Column:
    """Where an assignment's marks go. `index` is None for a column that the upload adds."""

    index: int | None
    header: str
    title: str
    maximum: float | None
    problem: str = ""


@dataclass(frozen=True)
class Form:
    """What a platform's importer needs around the one column of marks.

    Other assignments' columns are left out, since an old export would undo newer marks.
    """

    before: list[int]
    columns: list[Column]
    new_column: Column | None
    advice: str
    after: list[int] = field(default_factory=list)
    maximum_row: str = ""
    decimal_point: str = "."
    encoding: str = "utf-8-sig"
    is_one_assignment: bool = False
    problem: str = ""


class Platform(Protocol):
    NAME: str

    def read_labels(self, folder: Folder) -> dict[str, Label | None]:
        """A label for each name of this platform's making. None marks one that is nobody's work."""

    def read_class(self, export: Sheet) -> Sheet | None:
        """If this is the platform's export, its students' rows under a plain roster's headers."""

    def read_form(self, export: Sheet, title: str, points: float) -> Form:
        """How to send the export back with marks for the assignment `title`."""


def read_number(text: str) -> float | None:
    """Reads 7.5, 7,50, 1,000 and 1.000,00. Platforms never show exactly three decimals."""
    if not re.fullmatch(r"\d+([., \xa0]\d+)*", text):
        return None
    ungrouped = re.sub(r"[., \xa0](?=\d{3}(\D|$))", "", text)
    return float(ungrouped.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", ungrouped) else None
