"""The term's table: each student's chapters as percentages, and their weighted mean."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from fractions import Fraction

from dataprimer.course.results import Results, Row, Standing
from dataprimer.course.returning.sending import UNCLAIMED, claimed_standings, count_unclaimed
from dataprimer.course.roster import Student
from dataprimer.course.source import CourseError
from dataprimer.course.spelling import plain_words
from dataprimer.course.term.students import Person, join_students


class Scheme:
    """How chapters make a term. A chapter weighs 1 unless `weights` says otherwise.

    The chapters in `always` count for everyone. Of the others, each student keeps the `best`
    that give them the highest weighted mean. With unequal weights, those need not be the highest
    percentages: a heavy 60% can pull a mean down further than a light 50%.
    """

    def __init__(
        self,
        chapters: Collection[str],
        weights: Mapping[str, float],
        best: int | None,
        always: Collection[str],
    ) -> None:
        for chapter in [*weights, *always]:
            if chapter not in chapters:
                raise CourseError(
                    f"No folder holds a chapter {chapter!r}. Choose from: {', '.join(chapters)}."
                )
        for chapter, weight in weights.items():
            if not 0 < weight < math.inf:
                raise CourseError(
                    f"The weight of {chapter} must be a number above 0, not {weight:g}. "
                    "If a chapter does not count, leave its folder out."
                )
        self.weights = {chapter: Fraction(str(weights.get(chapter, 1))) for chapter in chapters}
        self.always = [chapter for chapter in chapters if chapter in always]
        self.optional = [chapter for chapter in chapters if chapter not in always]
        if best is not None and not 1 <= best <= len(self.optional):
            raise CourseError(
                f"The best {best} cannot be chosen from the {len(self.optional)} chapters that "
                "may be dropped. Give more folders, or change --best."
            )
        self.best = best or len(self.optional)

    def apply(self, shares: Mapping[str, Fraction]) -> tuple[Fraction, list[str]]:
        """The highest mean, and the chapters that it drops (Dinkelbach's method)."""
        mean = Fraction(-1)
        while True:
            # Keep what lifts the present mean most, until the mean stops rising.
            lift = {name: self.weights[name] * (shares[name] - mean) for name in self.optional}
            ranked = sorted(self.optional, key=lift.__getitem__, reverse=True)
            kept = [*self.always, *ranked[: self.best]]
            earned = sum((self.weights[name] * shares[name] for name in kept), Fraction())
            previous, mean = mean, earned / sum(self.weights[name] for name in kept)
            if mean == previous:
                return mean, [name for name in self.optional if name not in kept]


def term_table(
    gradings: dict[str, Results],
    *,
    weights: dict[str, float] | None = None,
    best: int | None = None,
    always: Collection[str] = (),
    roster: list[Student] | None = None,
) -> tuple[list[str], list[list[object]]]:
    """The header and one row for each student. `gradings` maps chapters' names to their results."""
    scheme = Scheme(gradings, weights or {}, best, always)
    chapters = [Chapter(name, results) for name, results in gradings.items()]
    people = join_students(gradings, roster)
    people.sort(key=lambda person: (plain_words(person.shown.name), person.shown.id))
    header = ["student", "id", "status", "term %", *(f"{name} %" for name in gradings)]
    return [*header, "dropped", "reason"], [_row(person, chapters, scheme) for person in people]


class Chapter:
    def __init__(self, name: str, results: Results) -> None:
        self.name = name
        self.points = results.points
        self._has_unclaimed = count_unclaimed(results) > 0
        standings = claimed_standings(results)
        self._standings = {each.row.person: each for each in standings}

    def standing(self, person: Person) -> Standing | None:
        """None if they handed nothing in."""
        listing = person.listings.get(self.name)
        if listing is None:
            waiting = Standing(Row(person.shown.name), None, UNCLAIMED)
            return waiting if self._has_unclaimed else None
        standing = self._standings[listing.name, listing.id]
        if standing.row.status == "missing" and standing.total == 0:
            return None if standing.row.given_total is None else standing
        return standing


def _row(person: Person, chapters: list[Chapter], scheme: Scheme) -> list[object]:
    shares: dict[str, Fraction] = {}
    doubts, waits, absences = list(person.doubts), [], []
    for chapter in chapters:
        standing = chapter.standing(person)
        if standing is None:
            shares[chapter.name] = Fraction(0)
            absences.append(chapter.name)
        elif standing.total is None:
            waits.append(f"{chapter.name} waits for {standing.waiting}.")
        else:
            shares[chapter.name] = Fraction(str(standing.total)) / chapter.points
            if _is_in_doubt(standing.row):
                doubts.append(f"{chapter.name} has the status '{standing.row.status}'.")
    # A waiting chapter holds the term back unless even full marks for it would change nothing.
    mean, dropped = scheme.apply(dict.fromkeys(scheme.weights, Fraction(0)) | shares)
    is_settled = not waits or (
        mean == scheme.apply(dict.fromkeys(scheme.weights, Fraction(1)) | shares)[0]
    )
    status = "missing" if len(absences) == len(chapters) else "graded"
    status = "waiting" if not is_settled else "review" if doubts else status
    notes = [f"Nothing was found for {', '.join(absences)}, which scores 0."] if absences else []
    return [
        person.shown.name,
        person.shown.id,
        status,
        _percentage(mean) if is_settled else None,
        *(_percentage(shares[name]) if name in shares else None for name in scheme.weights),
        ", ".join(dropped) if is_settled else "",
        " ".join([*doubts, *waits, *notes]),
    ]


def _is_in_doubt(row: Row) -> bool:
    """A total by hand settles any doubt, and marks by hand stand in for a file that was not run."""
    if row.status == "graded" or row.given_total is not None:
        return False
    return row.status == "review" or not any(score.is_by_hand for score in row.scores)


def _percentage(share: Fraction) -> float:
    """To two decimal places, with a half rounded up as a spreadsheet does."""
    return math.floor(share * 10_000 + Fraction(1, 2)) / 100
