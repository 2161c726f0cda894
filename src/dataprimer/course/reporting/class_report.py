"""How the class did, in figures that name nobody and can be shown in a lecture."""

from __future__ import annotations

import math
import re
import statistics
from collections import Counter
from dataclasses import dataclass

from dataprimer.course.reporting.anonymity import anonymous
from dataprimer.course.results import Question, Results, Row, Score

MISTAKES_SHOWN = 4
LONGEST_MISTAKE = 300  # characters
NUMBER = re.compile(r"((?<![\w.])-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)")
EXCEPTION = re.compile(r"(?!Hint:|Note:)([A-Z][a-z]*[A-Z]\w*|Exception)(?::|$)")
COMPARISON = re.compile(
    r"(?P<expected>.*?), but yours is "
    r"""(?:(?:'[^']*'|"[^"]*"|[^'"])*?\.(?: (?P<advice>[A-Z`].*))?|.*)"""
)


@dataclass(frozen=True)
class Spread:
    """Each of `bars` is a lower edge and a count. The last is for full marks."""

    n_students: int
    out_of: int
    is_automatic_only: bool
    mean: float
    quartiles: list[float]
    bars: list[tuple[int, int]]


@dataclass(frozen=True)
class ExerciseSummary:
    """`mean` is over the marked, and None while half or more of the answers wait."""

    question: Question
    n_students: int
    n_attempted: int
    n_unmarked: int
    mean: float | None
    n_full: int
    mistakes: list[tuple[str, int]]
    n_other_mistakes: int


@dataclass(frozen=True)
class ClassReport:
    """`exercises` has the hardest first. `left_out` counts who is not in the spread, and why."""

    spread: Spread | None
    exercises: list[ExerciseSummary]
    left_out: dict[str, int]


def class_report(results: Results) -> ClassReport:
    rows, left_out = _one_row_each(results)
    exercises = [
        _summarise(question, answers)
        for question in results.questions
        if (answers := _answers(rows, question))
    ]
    exercises.sort(key=lambda e: math.inf if e.mean is None else e.mean / e.question.points)
    # Until most are marked, the finished totals are mainly of those who skipped the writing.
    is_automatic_only = 2 * sum(bool(row.unmarked) for row in rows) >= max(len(rows), 1)
    questions = [each for each in results.questions if not (is_automatic_only and each.is_written)]
    totals = []
    for row in rows:
        total = None if row.unmarked else row.total
        if is_automatic_only:
            points = [row.scores[each.number - 1].points for each in questions if row.scores]
            total = sum(filter(None, points)) if points and None not in points else None
        if total is None:
            left_out["without a mark for every exercise"] += 1
        else:
            totals.append(total)
    out_of = sum(question.points for question in questions)
    spread = _spread(totals, out_of, is_automatic_only) if totals else None
    return ClassReport(spread, exercises, dict(left_out))


def _one_row_each(results: Results) -> tuple[list[Row], Counter[str]]:
    students: dict[tuple[str, str, bool], list[Row]] = {}
    for row in results.rows:
        if row.counts:
            students.setdefault((row.student, row.student_id, row.is_unclaimed), []).append(row)
    rows, left_out = [], Counter[str]()
    for row, *others in students.values():
        if row.is_unclaimed:
            left_out["not matched to the class list"] += 1
        elif others:
            left_out["with several notebooks to choose from"] += 1
        elif row.scores or row.given_total is not None:
            rows.append(row)
        elif row.file:
            left_out["whose file could not be graded"] += 1
        else:
            left_out["who handed nothing in"] += 1
    return rows, left_out


def _spread(totals: list[float], out_of: int, is_automatic_only: bool) -> Spread:
    step = math.ceil(out_of / 10)
    counts = Counter(out_of if total >= out_of else int(total // step) * step for total in totals)
    bars = [(edge, counts[edge]) for edge in [*range(0, out_of, step), out_of]]
    quartiles = statistics.quantiles(totals, method="inclusive") if totals[1:] else totals * 3
    return Spread(len(totals), out_of, is_automatic_only, statistics.fmean(totals), quartiles, bars)


def _answers(rows: list[Row], question: Question) -> list[tuple[Row, Score]]:
    """An empty score only fills a gap beside the hand marks for a file that could not be run."""
    scores = [(row, row.scores[question.number - 1]) for row in rows if row.scores]
    return [(row, s) for row, s in scores if s.message or s.answer or s.is_by_hand]


def _summarise(question: Question, answers: list[tuple[Row, Score]]) -> ExerciseSummary:
    n_attempted = sum(bool(score.answer or score.points) for _, score in answers)
    marks = [score.points for _, score in answers if score.points is not None]
    n_unmarked = len(answers) - len(marks)
    is_marked = 2 * n_unmarked < max(n_attempted, 1)
    mistakes = _count_alike(
        [
            anonymous(mistake, [row])[:LONGEST_MISTAKE]
            for row, score in answers
            if score.answer and score.points is not None and score.points < question.points
            if (mistake := _mistake(score))
        ]
    )
    return ExerciseSummary(
        question,
        n_students=len(answers),
        n_attempted=n_attempted,
        n_unmarked=n_unmarked,
        mean=statistics.fmean(marks) if is_marked else None,
        n_full=marks.count(question.points),
        mistakes=mistakes[:MISTAKES_SHOWN],
        n_other_mistakes=sum(count for _, count in mistakes[MISTAKES_SHOWN:]),
    )


def _mistake(score: Score) -> str:
    """The mistake, without the student's own values. Format 1 saved only the message."""
    if score.message == "Every check passed.":  # and the instructor took points off
        return ""
    text = (score.mistake or score.message).strip().partition("\n")[0]
    if exception := EXCEPTION.match(text):
        return f"The code raised {exception[1]}."
    if compared := COMPARISON.fullmatch(text):
        return compared["advice"] or f"{compared['expected']}."
    return re.sub("^Your code", "The code", text)


def _count_alike(sentences: list[str]) -> list[tuple[str, int]]:
    """Sentences that differ only in numbers count as one, with "…" for those numbers."""
    alike: dict[tuple[str, ...], list[list[str]]] = {}
    for pieces in map(NUMBER.split, sentences):
        alike.setdefault(tuple(pieces[::2]), []).append(pieces)
    counts = [
        ("".join(at[0] if len(set(at)) == 1 else "…" for at in zip(*each, strict=True)), len(each))
        for each in alike.values()
    ]
    return sorted(counts, key=lambda count: (-count[1], count[0]))
