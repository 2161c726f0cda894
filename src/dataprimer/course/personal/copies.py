"""Personal copies of a hand-out. Each student's data follows from a secret and their name."""

from __future__ import annotations

import hmac
import json
import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from dataprimer.course.personal.planting import Case, plant_case
from dataprimer.course.roster import Student
from dataprimer.course.source import Assignment, CourseError

SECRET_FILE = Path("dataprimer-secret.txt")
#: Anyone with a hand-out can test guesses at the secret, so a short one would be found.
SHORTEST_SECRET = 16
QUOTED = r'"(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u[0-9a-f]{4})*"'
STAMP = re.compile(rf"^# Made for ({QUOTED}), id ({QUOTED}): (\w+)-(\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Stamp:
    """A line in a personal copy. Its codes show which secret and which truths it was made with."""

    name: str
    id: str
    secret_code: str
    truth_code: str

    def __str__(self) -> str:
        name, identifier = (json.dumps(text, ensure_ascii=False) for text in (self.name, self.id))
        return f"# Made for {name}, id {identifier}: {self.secret_code}-{self.truth_code}"


@dataclass(frozen=True)
class Copy:
    cases: dict[int, Case]
    stamp: Stamp


def find_stamp(texts: Iterable[str]) -> Stamp | None:
    match = next(filter(None, map(STAMP.search, texts)), None)
    return Stamp(json.loads(match[1]), json.loads(match[2]), match[3], match[4]) if match else None


def make_copy(assignment: Assignment, secret: bytes, student: Student | Stamp) -> Copy:
    def code(*purpose: object) -> str:
        message = json.dumps([assignment.slug, student.name, student.id, *purpose])
        return hmac.new(secret, message.encode(), "sha256").hexdigest()

    cases = {
        each.number: plant_case(each, assignment.folder, int(code("seed", each.number), 16))
        for each in assignment.exercises
        if each.is_personal
    }
    # Another processor may differ in a number's last digits.
    truths = json.loads(
        json.dumps([case.truth for case in cases.values()], sort_keys=True),
        parse_float=lambda text: f"{float(text):.6g}",
    )
    stamp = Stamp(student.name, student.id, code("secret")[:8], code("truth", truths)[:8])
    return Copy({n: replace(c, data=f"{stamp}\n{c.data}") for n, c in cases.items()}, stamp)


def create_secret(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600, exist_ok=False)
    path.write_text(f"{secrets.token_hex(32)}\n", encoding="utf-8")


def read_secret(path: Path) -> bytes:
    secret = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if len(secret) < SHORTEST_SECRET:
        raise CourseError(
            f"The secret in {path} is under {SHORTEST_SECRET} characters, so it could be guessed. "
            "Give `dataprimer handout` a path with no file, and it makes one."
        )
    return secret.encode()
