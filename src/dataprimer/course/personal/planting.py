"""Running a personal exercise's `plant` function, which makes a dataset and its hidden truth."""

from __future__ import annotations

import ast
import contextlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from dataprimer.course.packing import pack, plain
from dataprimer.course.source import CourseError, Exercise, planted_names

#: A notebook much larger than this is slow to open, and the data is one line of it.
MAX_PACKED_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Case:
    """`data` is code that gives the student their dataset. `truth` holds only plain values."""

    data: str
    truth: Any

    @property
    def truth_line(self) -> str:
        return f"truth = __import__('json').loads({json.dumps(self.truth)!r})"


def plant_case(exercise: Exercise, folder: Path, seed: int = 0) -> Case:
    """The seed 0 gives the practice case. `folder` holds any files that `plant` reads."""
    names = planted_names(exercise.text("plant"))
    try:
        with contextlib.chdir(folder):
            *given, truth = _plant_function(exercise.text("plant"))(np.random.default_rng(seed))
        packed = pack(*given)
        truth = json.loads(json.dumps(truth, default=plain))
        if len(given) != len(names):
            raise ValueError(f"it returns {len(given)} values before the truth, not {len(names)}")
        if len(packed) > MAX_PACKED_CHARACTERS:
            raise ValueError("its data takes over 2 MB; round the numbers or make fewer rows")
    except Exception as error:
        raise CourseError(
            f"The 'plant' cell of exercise {exercise.number} fails: {error}. It runs on its own, "
            "so it needs its own imports."
        ) from None
    unpacking = f'[{", ".join(names)}] = unpack("{packed}")'
    return Case(f"from dataprimer.course.packing import unpack\n\n{unpacking}", truth)


@cache
def _plant_function(code: str) -> Callable[[np.random.Generator], tuple]:
    module = ast.parse(code)
    module.body.pop()  # the call that lets the source run as a notebook
    names: dict[str, Any] = {}
    exec(compile(module, "plant", "exec"), names)
    return names["plant"]
