"""Finding answers that are nearly the same. This asks for a review and never changes a mark.

An answer's own phrases are those that are in neither the hand-out nor the model answer. Two
answers match if most of the shorter one's own phrases are in the other. A match is distinctive if
enough of what it shares is used by almost nobody else in the class.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from scipy.cluster.hierarchy import DisjointSet

from dataprimer.course.linking import linked
from dataprimer.course.reporting.phrases import Phrases, code_phrases, prose_phrases
from dataprimer.course.results import Results, Row
from dataprimer.course.source import Assignment, Cell, Exercise


@dataclass(frozen=True)
class Bar:
    """A match needs this many `phrases`, and this `share` of the shorter answer's.

    A phrase is still rare if `others` students, plus `RARE` of the rest of the class, use it.
    The fewer students are outside a match, the less that says, so up to `extra` more are needed.
    """

    phrases: int
    share: float
    others: int
    extra: int


PROSE, CODE = Bar(15, 0.5, 2, 0), Bar(45, 0.8, 0, 15)
MODEL_SHARE = 0.9
RARE = 0.02
LONGER_SHARE = 0.25  # a short, stock answer is not a copy of each long one that holds it
LARGEST_RING = 8  # what more students share is probably the natural way, or came from a lecture
CANDIDATES = 30  # each answer is compared with this many others, so time grows with the class
NAMED = 2


@dataclass(frozen=True)
class Answer:
    """`author` numbers a student, or a group and its members."""

    author: int
    row: Row
    phrases: Phrases


def flag_similar(results: Results, assignment: Assignment) -> None:
    """Fill in each row's `similar`, and flag the rows that have a distinctive match."""
    rows = [row for row in results.rows if row.counts and row.scores]
    authors = linked([_identities(row) for row in rows])
    findings: dict[tuple[int, str, bool], list[int]] = {}
    for exercise in assignment.exercises[: len(results.questions)]:
        for row, likeness, is_flagged in _compare(exercise, assignment.preamble, rows, authors):
            findings.setdefault((id(row), likeness, is_flagged), []).append(exercise.number)
    by_id = {id(row): row for row in rows}
    for (row_id, likeness, is_flagged), numbers in findings.items():
        listed = ", ".join(map(str, numbers))
        subject = f"Exercise {listed} is" if len(numbers) == 1 else f"Exercises {listed} are"
        sentence = f"{subject} nearly the same as {likeness}."
        by_id[row_id].similar.append(sentence)
        if is_flagged:
            by_id[row_id].flag(sentence)


def _identities(row: Row) -> list[Hashable]:
    return [row.entry, row.person, *filter(None, [row.group])]


def _compare(
    exercise: Exercise, preamble: tuple[Cell, ...], rows: list[Row], authors: list[int]
) -> Iterator[tuple[Row, str, bool]]:
    """Each row whose answer is like something, what that is, and whether to flag it."""

    @cache
    def read(text: str) -> Phrases:
        if exercise.is_written:
            return prose_phrases(text)
        return code_phrases(text, keep_values=not exercise.is_personal)

    bar = PROSE if exercise.is_written else CODE
    roles = {"given", "hint", "starter", "check"}
    texts = [cell.text for cell in [*preamble, *exercise.cells] if cell.role in roles]
    texts += _outside_solution(exercise.text("answer"))
    given = frozenset().union(*map(read, texts))
    model = read(exercise.text("answer")) - given
    published = given | model | read(exercise.text("rubric")) | read(exercise.text("explanation"))
    # The source's other answers are ones that its author expects students to think of.
    foreseen = read(exercise.text("alternative")) | read(exercise.text("wrong"))
    answers = []
    for row, author in zip(rows, authors, strict=True):
        phrases = read(row.scores[exercise.number - 1].answer)
        if len(model) >= bar.phrases and len(phrases & model) >= MODEL_SHARE * len(model):
            yield row, "the model answer", False
        answers.append(Answer(author, row, phrases - published))

    class_size, users = len(set(authors)), _count_authors(answers)
    common = {phrase for phrase, count in users.items() if count > class_size / 2}
    for match in _matches(answers, bar):
        size = len({answer.author for answer in match})
        if size < 2:
            continue
        if size > max(LARGEST_RING, class_size / 2):
            for answer in match:
                if len(answer.phrases & common) >= bar.share * len(answer.phrases):
                    yield answer.row, "most of the class's work", False
            continue
        distinctive = {
            phrase
            for phrase, inside in _count_authors(match).items()
            if inside > 1 and users[phrase] - inside <= bar.others + RARE * (class_size - size)
        } - foreseen
        needed = bar.phrases + bar.extra // (class_size - size + 1)
        alike = [answer for answer in match if len(answer.phrases & distinctive) >= needed]
        names = {answer.author: answer.row.group or answer.row.student for answer in alike}
        if len(names) > 1:
            is_flagged = size <= LARGEST_RING or exercise.is_written
            yield from ((each.row, _others(names, each.author), is_flagged) for each in alike)


def _outside_solution(code: str) -> list[str]:
    """The parts of a model answer that the hand-out keeps, such as the function's first line."""
    if "BEGIN SOLUTION" not in code:
        return []
    opening, *rest = code.split("BEGIN SOLUTION")
    return [opening, *(part.partition("END SOLUTION")[2] for part in rest)]


def _count_authors(answers: list[Answer]) -> Counter[tuple[str, ...]]:
    used: dict[int, set[tuple[str, ...]]] = {}
    for answer in answers:
        used.setdefault(answer.author, set()).update(answer.phrases)
    return Counter(phrase for phrases in used.values() for phrase in phrases)


def _matches(answers: list[Answer], bar: Bar) -> list[list[Answer]]:
    """Sets of answers that match each other, directly or through another."""
    copies: dict[Phrases, list[Answer]] = {}
    for answer in answers:
        if len(answer.phrases) >= bar.phrases:
            copies.setdefault(answer.phrases, []).append(answer)
    versions = sorted(copies, key=sorted)  # so that the order of the rows does not matter
    holders: dict[tuple[str, ...], list[int]] = {}
    for position, phrases in enumerate(versions):
        for phrase in phrases:
            holders.setdefault(phrase, []).append(position)
    links = DisjointSet(range(len(versions)))
    for position, phrases in enumerate(versions):
        # Whoever shares an answer's rarest phrases is the likeliest to match it.
        candidates: set[int] = set()
        for phrase in sorted(phrases, key=lambda phrase: (len(holders[phrase]), phrase)):
            candidates.update(holders[phrase][:CANDIDATES])
            if len(candidates) >= CANDIDATES:
                break
        for other in candidates:
            if not links.connected(other, position):
                shorter, longer = sorted([len(phrases), len(versions[other])])
                needed = max(bar.phrases, bar.share * shorter, LONGER_SHARE * longer)
                if len(phrases & versions[other]) >= needed:
                    links.merge(position, other)
    groups = map(sorted, links.subsets())
    return [[answer for i in group for answer in copies[versions[i]]] for group in groups]


def _others(names: dict[int, str], author: int) -> str:
    named = list(islice((name[:40] for other, name in names.items() if other != author), NAMED))
    rest = len(names) - 1 - len(named)
    return f"the work of {' and '.join(named)}" + (f" and {rest} more" if rest else "")
