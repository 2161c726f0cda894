"""Telling who is who across the gradings of a term, whose names and ids need not agree."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from itertools import combinations

from scipy.cluster.hierarchy import DisjointSet

from dataprimer.course.linking import linked
from dataprimer.course.platforms import moodle
from dataprimer.course.results import Results, Row
from dataprimer.course.returning.sending import claimed_standings
from dataprimer.course.roster import RosterIndex, Student
from dataprimer.course.spelling import id_key, plain_words, rotations, with_id

ROSTER = ""  # takes the place of a chapter's name

#: A chapter, and "id" or "email".
Column = tuple[str, str]
#: Columns whose values mean the same have the same number.
Numbering = dict[Column, int]


@dataclass(frozen=True)
class Listing:
    """A student as one chapter, or the roster, lists them. `spelling` is the name to match by."""

    chapter: str
    name: str
    id: str
    email: str
    spelling: str

    @property
    def values(self) -> dict[Column, str]:
        facts = {"id": id_key(self.id), "email": self.email}
        return {(self.chapter, kind): value for kind, value in facts.items() if value}


@dataclass(eq=False)
class Person:
    listings: dict[str, Listing]
    doubts: list[str] = field(default_factory=list)

    @property
    def shown(self) -> Listing:
        """The roster's listing, or else the one with the fullest name."""
        return self.listings.get(ROSTER) or max(
            self.listings.values(), key=lambda each: (len(each.name.split()), bool(each.id))
        )


def join_students(gradings: dict[str, Results], roster: list[Student] | None) -> list[Person]:
    """Join by email address, then by a name that only one student has, then by name and id."""
    listings = _listings(gradings, roster)
    spellings = [rotations(plain_words(each.spelling) or [each.spelling]) for each in listings]
    family = dict(zip(listings, linked(spellings), strict=True))
    families = _gather((family[each], each) for each in listings)
    named = [group for each in families for group in _unmistakable(each)]
    numbering = _numberings(named, gradings)
    by_email = _gather((each.email, each) for each in listings if each.email)
    by_id = _gather(
        ((family[each], numbering[each.chapter, "id"], id_key(each.id)), each)
        for each in listings
        if each.id
    )
    person_of = {listing: Person({listing.chapter: listing}) for listing in listings}
    for group in [*by_email, *named, *by_id, *_by_username(listings)]:
        _join(group, person_of, numbering)
    people = list(dict.fromkeys(person_of.values()))
    _add_doubts(people, family, numbering, has_roster=roster is not None)
    return people


def _listings(gradings: dict[str, Results], roster: list[Student] | None) -> list[Listing]:
    index = RosterIndex(roster or [])
    listings = [Listing(ROSTER, each.name, each.id, each.email, each.name) for each in roster or []]
    for chapter, results in gradings.items():
        for row in (standing.row for standing in claimed_standings(results)):
            # The roster also knows usernames and other spellings.
            known = index.find(row.student, "") or index.find(row.student, row.student_id)
            spelling = known.name if known else row.student
            if _is_blind(row):
                spelling = f"{chapter}: {row.student}"
            email = row.origin.get("email", "")
            listings.append(Listing(chapter, row.student, row.student_id, email, spelling))
    return listings


def _is_blind(row: Row) -> bool:
    """Moodle's "Participant 7" in one assignment need not be that of another."""
    match = moodle.IDENTIFIER.fullmatch(row.student)
    return bool(match and match["id"] == row.origin.get("participant"))


def _gather(keyed: Iterable[tuple[Hashable, Listing]]) -> list[list[Listing]]:
    groups: dict[Hashable, list[Listing]] = defaultdict(list)
    for key, listing in keyed:
        groups[key].append(listing)
    return list(groups.values())


def _unmistakable(family: list[Listing]) -> list[list[Listing]]:
    """The sets of listings, among names spelt alike, in which no chapter has two students."""
    for groups in [family], _gather((each.spelling.casefold(), each) for each in family):
        if single := [each for each in groups if len({one.chapter for one in each}) == len(each)]:
            # "wangwei" beside two students called Wei Wang could be either of them.
            return single if len(single) == len(groups) else []
    return []


def _by_username(listings: list[Listing]) -> list[list[Listing]]:
    """A Blackboard file without its receipt has only a username, as both name and id."""
    bare = {id_key(each.id) for each in listings if each.name == each.id}
    found = (each for each in listings if id_key(each.id) in bare and not each.id.isdecimal())
    return _gather((id_key(each.id), each) for each in found)


def _numberings(named: list[list[Listing]], gradings: dict[str, Results]) -> Numbering:
    """Two chapters' ids mean the same if most students have the same id in both."""
    votes: Counter[tuple[Column, Column, bool]] = Counter()
    for group in named:
        values = [item for listing in group for item in listing.values.items()]
        votes.update((a, b, one == other) for (a, one), (b, other) in combinations(values, 2))
    # Moodle numbers the participants of each assignment afresh.
    afresh = {name for name, results in gradings.items() if results.platform == moodle.NAME}
    has_votes = any(a[1] == b[1] == "id" for a, b, _ in votes)
    chapters = [ROSTER, *gradings]
    columns = DisjointSet((chapter, kind) for chapter in chapters for kind in ["id", "email"])
    for first, second in combinations(chapters, 2):
        for kind in ["id", "email"]:
            a, b = (first, kind), (second, kind)
            is_assumed = kind == "id" and not (has_votes or afresh & {first, second})
            if is_assumed or votes[a, b, True] >= max(votes[a, b, False], 1):
                columns.merge(a, b)
    return {column: i for i, alike in enumerate(columns.subsets()) for column in alike}


def _numbers(listings: Iterable[Listing], numbering: Numbering) -> set[tuple[int, str]]:
    return {(numbering[key], value) for each in listings for key, value in each.values.items()}


def _join(group: list[Listing], person_of: dict[Listing, Person], numbering: Numbering) -> None:
    """Make one person of these, unless they would be twice in a chapter or have two ids."""
    people = dict.fromkeys(person_of[listing] for listing in group)
    if len(people) == 1:
        return
    listings = [listing for person in people for listing in person.listings.values()]
    joined = Person({listing.chapter: listing for listing in listings})
    numbers = _numbers(listings, numbering)
    if len(joined.listings) == len(listings) and len(dict(numbers)) == len(numbers):
        person_of |= dict.fromkeys(listings, joined)


def _add_doubts(
    people: list[Person], family: dict[Listing, int], numbering: Numbering, *, has_roster: bool
) -> None:
    """Two rows that never appear in the same chapter may be one student under two names."""
    ids = {person: dict(_numbers(person.listings.values(), numbering)) for person in people}
    clues = {person: [family[person.shown], *sorted(ids[person].items())] for person in people}
    by_chapters: dict[frozenset[str], list[Person]] = defaultdict(list)
    by_clue: dict[Hashable, list[Person]] = defaultdict(list)
    for person in people:
        by_chapters[frozenset(person.listings)].append(person)
        for clue in clues[person]:
            by_clue[clue].append(person)
    for chapters, members in by_chapters.items():
        apart = [
            other
            for theirs, others in by_chapters.items()
            if chapters.isdisjoint(theirs)
            for other in others
        ]
        strangers: dict[frozenset[int], list[Person]] = {}
        for person in members:
            # With another id in the same numbering, and another name, they are someone else.
            if (own := frozenset(ids[person])) not in strangers:
                strangers[own] = [other for other in apart if own.isdisjoint(ids[other])]
            likely = [
                other
                for clue in clues[person]
                for other in by_clue[clue]
                if chapters.isdisjoint(other.listings)
            ]
            if has_roster and ROSTER not in chapters:
                person.doubts.append("Could not be matched to one student on the roster.")
            elif others := likely or strangers[own]:
                other = next(iter(others[0].listings.values()))
                who = with_id(other.name, other.id)
                if len(set(others)) > 1:
                    who = f"someone else, such as {who},"
                person.doubts.append(f"May be listed as {who} in {other.chapter}.")
