"""Reading a chapter's one source notebook. `docs/exercises.md` describes the format."""

from __future__ import annotations

import ast
import json
import re
from dataclasses import dataclass
from pathlib import Path

HEADING = re.compile(
    r"## Exercise (?P<number>\d+): (?P<title>.+)\s+"
    r"\*(?P<level>Warm-up|Core|Challenge), (?P<kind>implement|debug|decide|write|personal), "
    r"(?P<points>[1-9]\d*) points?, (?P<minutes>\d+) minutes?\*"
)
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
CODE_ROLES = {"plant", "starter", "answer", "check", "hidden", "wrong", "alternative"}
FILE_ROLES = {"files", "hidden-files"}
MARKDOWN_ROLES = {"hint", "answer", "explanation", "rubric", *FILE_ROLES}


class CourseError(Exception):
    """A problem that the person at the command line can mend; the message says how."""


@dataclass(frozen=True)
class Cell:
    """`role` is the cell's tag, or "given" if it has none."""

    role: str
    is_code: bool
    text: str


@dataclass(frozen=True)
class Exercise:
    number: int
    title: str
    level: str
    kind: str
    points: int
    minutes: int
    cells: tuple[Cell, ...]

    @property
    def is_written(self) -> bool:
        return self.kind == "write"

    @property
    def is_personal(self) -> bool:
        return self.kind == "personal"

    @property
    def task(self) -> str:
        """The Markdown that sets the exercise, without its heading."""
        prose = [cell.text for cell in self.cells if cell.role == "given" and not cell.is_code]
        return HEADING.sub("", "\n\n".join(prose), count=1).strip()

    def texts(self, role: str) -> list[str]:
        return [cell.text for cell in self.cells if cell.role == role]

    def text(self, role: str) -> str:
        return "\n\n".join(self.texts(role))


@dataclass(frozen=True)
class Assignment:
    """`folder` holds the source, and the data files that it lists."""

    slug: str
    title: str
    preamble: tuple[Cell, ...]
    exercises: tuple[Exercise, ...]
    folder: Path = Path()

    @property
    def points(self) -> int:
        return sum(exercise.points for exercise in self.exercises)

    @property
    def has_personal_exercise(self) -> bool:
        return any(exercise.is_personal for exercise in self.exercises)

    @property
    def minutes(self) -> int:
        return sum(exercise.minutes for exercise in self.exercises)


def chapter_sources() -> dict[str, Path]:
    """The wheel carries the sources beside this module; a checkout has them in the book."""
    here = Path(__file__).resolve().parent
    folder = here / "sources"
    if not folder.is_dir():
        folder = here.parents[2] / "book" / "exercises"
    return {path.stem: path for path in sorted(folder.glob("*.ipynb"))}


def load_assignment(chapter: str | Path) -> Assignment:
    """Load a chapter by its slug, or a source notebook by its path."""
    sources = chapter_sources()
    path = sources.get(str(chapter), Path(chapter))
    if path.suffix != ".ipynb" or not path.is_file():
        raise CourseError(
            f"There is no chapter or source notebook {str(chapter)!r}. "
            f"Choose from: {', '.join(sources)}."
        )
    try:
        return parse_assignment(path.stem, path.read_text(encoding="utf-8"), path.parent)
    except (ValueError, KeyError) as error:
        raise CourseError(f"{path} is not an exercise source: {error}") from None


def parse_assignment(slug: str, notebook_json: str, folder: Path = Path()) -> Assignment:
    sections: list[list[Cell]] = [[]]
    for raw in json.loads(notebook_json)["cells"]:
        cell = _read_cell(raw)
        if not cell.is_code and cell.text.startswith("## Exercise"):
            sections.append([])
        if cell.text:
            sections[-1].append(cell)
    preamble, *rest = sections
    title = re.match(r"# (.+)", preamble[0].text) if preamble else None
    if not title or not rest or any(cell.role not in {"given", *FILE_ROLES} for cell in preamble):
        raise ValueError(
            "it must open with a '# Title' cell and untagged set-up cells, and each exercise "
            "must open a new cell with '## Exercise N: Title'."
        )
    exercises = (_read_exercise(number, cells) for number, cells in enumerate(rest, start=1))
    return Assignment(slug, title[1], tuple(preamble), tuple(exercises), folder.resolve())


def planted_names(code: str) -> list[str]:
    """The names that a `plant` cell's last line gives to the student's data."""
    try:
        last = ast.unparse(ast.parse(code).body[-1])
    except (SyntaxError, IndexError):
        last = ""
    if not (call := re.fullmatch(r"((?:\w+, )+)truth = plant\(.*default_rng\(0\)\)", last)):
        raise ValueError(
            "a 'plant' cell must be valid Python, and end with a line such as "
            "'table, truth = plant(np.random.default_rng(0))'."
        )
    return re.findall(r"\w+", call[1])


def _read_cell(raw: dict) -> Cell:
    is_code = raw["cell_type"] == "code"
    text = "".join(raw["source"]).strip()
    tags = raw["metadata"].get("tags", [])
    allowed = CODE_ROLES if is_code else MARKDOWN_ROLES
    if len(tags) > 1 or not allowed.issuperset(tags):
        raise ValueError(
            f"the {raw['cell_type']} cell that starts {text[:40]!r} has the tags {tags}. "
            f"Give it at most one of: {', '.join(sorted(allowed))}."
        )
    if text.count("BEGIN SOLUTION") != text.count("END SOLUTION"):
        raise ValueError(f"the cell that starts {text[:40]!r} has an unpaired solution marker.")
    if "BEGIN SOLUTION" in text and tags != ["answer"]:
        raise ValueError(f"the cell that starts {text[:40]!r} holds a solution. Tag it 'answer'.")
    return Cell(tags[0] if tags else "given", is_code, text)


def _read_exercise(number: int, cells: list[Cell]) -> Exercise:
    heading = HEADING.match(cells[0].text)
    if not heading or int(heading["number"]) != number:
        raise ValueError(
            f"exercise {number} must open with '## Exercise {number}: Title' and a line such as "
            "'*Core, implement, 3 points, 10 minutes*'."
        )
    exercise = Exercise(
        number,
        heading["title"].strip(),
        heading["level"],
        heading["kind"],
        int(heading["points"]),
        int(heading["minutes"]),
        tuple(cells),
    )
    for role in ["answer", "rubric"] if exercise.is_written else ["answer", "check", "hidden"]:
        if len(exercise.texts(role)) != 1:
            raise ValueError(f"exercise {number} needs exactly one cell tagged {role!r}.")
    if len(exercise.texts("plant")) != exercise.is_personal:
        raise ValueError(f"exercise {number}: a 'personal' exercise alone has one 'plant' cell.")
    if exercise.is_personal:
        planted_names(exercise.text("plant"))
        if not exercise.texts("starter"):
            raise ValueError(f"exercise {number} needs a 'starter' cell, such as 'answer = None'.")
    if any(cell.role in FILE_ROLES for cell in cells):
        raise ValueError(f"exercise {number} lists files. Move that cell above the first exercise.")
    if next(cell for cell in cells if cell.role == "answer").is_code == exercise.is_written:
        raise ValueError(f"exercise {number}: only a 'write' exercise has a Markdown answer.")
    if exercise.texts("starter") and "BEGIN SOLUTION" in exercise.text("answer"):
        raise ValueError(f"exercise {number} has a starter, so its answer needs no markers.")
    return exercise
