"""`dataprimer term`: one table over several grades folders."""

from __future__ import annotations

import argparse
import re
from collections import Counter
from itertools import count
from pathlib import Path

from dataprimer.course.results import Results
from dataprimer.course.source import CourseError
from dataprimer.course.tables import write_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", nargs="+", type=Path, metavar="FOLDER", help="one grades folder per chapter")
    add(
        "--weight",
        nargs="+",
        action="extend",
        default=[],
        type=_weight,
        metavar="CHAPTER=W",
        help="how much a chapter counts; default: 1",
    )
    add("--best", type=int, metavar="N", help="count each student's best N chapters; default: all")
    add(
        "--always",
        nargs="+",
        action="extend",
        default=[],
        metavar="CHAPTER",
        help="a chapter that counts for everyone, on top of the best N",
    )
    add("--roster", type=Path, help="a CSV class list, to settle who is who")
    add("-o", "--out", type=Path, help="a new file; default: term.csv")


def run(arguments: argparse.Namespace) -> None:
    # These need the `course` extra, which `dataprimer --help` must do without.
    from dataprimer.course.returning.sending import count_unclaimed
    from dataprimer.course.roster import read_roster
    from dataprimer.course.term.table import term_table

    out = arguments.out or _unused_name()
    if out.exists():
        raise CourseError(f"{out} exists, and is never overwritten. Choose a new --out.")
    weights = dict(arguments.weight)
    for chapter, weight in arguments.weight:
        if weight != weights[chapter]:
            raise CourseError(f"--weight gives {chapter} two weights. Keep one.")
    gradings = _load(arguments.folders)
    header, rows = term_table(
        gradings,
        weights=weights,
        best=arguments.best,
        always=arguments.always,
        roster=read_roster(arguments.roster) if arguments.roster else None,
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    write_table(out, header, rows)
    for chapter, results in gradings.items():
        unclaimed = count_unclaimed(results)
        line = f"{chapter}: weight {weights.get(chapter, 1):g}"
        line += ", always counts" if chapter in arguments.always else ""
        print(line + (f"; unclaimed files left out: {unclaimed}" if unclaimed else ""))
    statuses = Counter(row[header.index("status")] for row in rows)
    counts = ", ".join(f"{number} {status}" for status, number in statuses.items())
    print(f"\n{counts or 'No students'}.\nTerm table: {out}")


def _weight(text: str) -> tuple[str, float]:
    chapter, _, weight = text.rpartition("=")
    if not chapter or not re.fullmatch(r"-?\d*[.,]?\d+", weight.strip()):
        raise argparse.ArgumentTypeError(f"must be like splits=2, not {text!r}")
    return chapter.strip(), float(weight.replace(",", "."))


def _unused_name() -> Path:
    names = (Path("term.csv" if attempt == 1 else f"term-{attempt}.csv") for attempt in count(1))
    return next(name for name in names if not name.exists())


def _load(folders: list[Path]) -> dict[str, Results]:
    from dataprimer.course.folders import load_marked

    gradings: dict[str, Results] = {}
    homes: dict[str, Path] = {}
    for folder in folders:
        results = load_marked(folder)
        for chapter, other in gradings.items():
            has_slugs = other.slug and results.slug  # format 1 saved none
            if (other.slug == results.slug) if has_slugs else (other.title == results.title):
                raise CourseError(
                    f"{homes[chapter]} and {folder} hold the same chapter, which would count "
                    "twice. Give only the one that you have marked."
                )
        names = [results.slug or _name_from_folder(folder), results.title, str(folder)]
        chapter = next(name for name in names if name and name not in gradings)
        gradings[chapter], homes[chapter] = results, folder
    return gradings


def _name_from_folder(folder: Path) -> str:
    folder = folder.resolve()
    if re.fullmatch(r"final(-\d+)?", folder.name):
        folder = folder.parent
    return re.sub(r"^grades-(.+?)(-\d+)?$", r"\1", folder.name)
