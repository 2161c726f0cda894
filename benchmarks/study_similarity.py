"""How well copies are told from honest work: `python -m benchmarks.study_similarity [PART]`.

PART is `tuning` or `held-out`; the default is both. Every answer is model-written.
"""

import random
import sys
from dataclasses import replace
from functools import cache

from dataprimer.course.reporting.similarity import flag_similar
from dataprimer.course.results import Question, Results, Row, Score
from dataprimer.course.source import load_assignment
from tests.course import styles
from tests.course.held_out import HELD_OUT

CLASS_SIZES = [2, 3, 4, 10, 30, 100]
RINGS = [2, 3, 5, 8]
N_CLASSES = 20
PARTS = {"tuning": [*styles.RECIPES, *styles.WRITTEN], "held-out": list(HELD_OUT)}
WHOLE_ANSWERS = styles.WRITTEN | HELD_OUT


@cache
def assignment_of(key):
    """A chapter, cut down to one of its exercises."""
    chapter = load_assignment(key[0])
    return replace(chapter, exercises=(replace(chapter.exercises[key[1] - 1], number=1),))


def is_written(key):
    return assignment_of(key).exercises[0].is_written


def flags(key, answers):
    rows = [Row(f"Student {i}", scores=[Score(0, answer=text)]) for i, text in enumerate(answers)]
    question = Question(1, "", 1, is_written(key), "")
    flag_similar(Results("", [question], rows), assignment_of(key))
    return [row.status == "review" for row in rows]


def draw_class(key, size, ring, generator):
    """The first `ring` answers are one and its disguised copies. None if we have too few."""
    n_honest = size - ring + 1
    if key in styles.RECIPES:
        honest = [styles.independent_code(key, generator) for _ in range(n_honest)]
        if ring > 1:
            honest[0] = generator.choice(styles.UNUSUAL[key])
    elif n_honest <= len(WHOLE_ANSWERS[key]):
        honest = generator.sample(WHOLE_ANSWERS[key], n_honest)
    else:
        return None
    disguise = styles.disguised_prose if is_written(key) else styles.disguised_code
    return [disguise(honest[0], generator) for _ in range(ring - 1)] + honest


def flagged(keys, size, ring):
    """How many of a ring are flagged, or with a ring of one, how many of an honest class."""
    generator, found = random.Random(0), []
    for key in keys * N_CLASSES if ring <= size else []:
        if answers := draw_class(key, size, ring, generator):
            found += flags(key, answers)[: ring if ring > 1 else size]
    return f"{sum(found)} of {len(found)}" if found else ""


def report(title, keys):
    print(f"\n{title}\n\n| Class | Honest |", *(f"Ring of {ring} |" for ring in RINGS))
    print("|---" * (len(RINGS) + 2) + "|")
    for size in CLASS_SIZES:
        if any(cells := [flagged(keys, size, ring) for ring in [1, *RINGS]]):
            print(f"| {size} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        report(f"{part}: code", [key for key in PARTS[part] if not is_written(key)])
        report(f"{part}: written", [key for key in PARTS[part] if is_written(key)])
