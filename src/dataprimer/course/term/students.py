"""Telling who is who across the gradings of a term, whose names and ids need not agree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import combinations

from dataprimer.course.linking import Links, link_by_keys
from dataprimer.course.results import Results
from dataprimer.course.roster import RosterIndex, Student
from dataprimer.course.spelling import id_key, plain_words

ROSTER = ""  # takes the place of a chapter's name


@dataclass(frozen=True)
class Listing:
    """A student as one chapter, or the roster, lists them. `spelling` is the name to match by."""

    chapter: str
    name: str
    id: str
    spelling: str


@dataclass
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
    """Join by name where only one student has it, and otherwise by name and id together."""
    listings = _listings(gradings, roster)
    alike = link_by_keys([_spellings(listing.spelling) for listing in listings])
    family = {listing: alike.root(position) for position, listing in enumerate(listings)}
    families = [[listings[position] for position in group] for group in alike.groups()]
    named = [group for each in families for group in _unmistakable(each)]
    numbering = _numberings(named, gradings)

    def number(listing: Listing) -> tuple[int, str]:
        return numbering[listing.chapter], id_key(listing.id)

    keys: dict[Listing, Hashable] = {}
    for position, group in enumerate(named):
        numbers = {number(listing) for listing in group if listing.id}
        if len(numbers) == len(dict(numbers)):  # two ids in one numbering are two people
            keys |= dict.fromkeys(group, position)
    people: dict[Hashable, Person] = {}
    for listing in listings:
        key = keys.get(listing, (family[listing], number(listing)) if listing.id else listing)
        if key in people and listing.chapter in people[key].listings:
            key = listing
        people.setdefault(key, Person({})).listings[listing.chapter] = listing
    _add_doubts(list(people.values()), family, numbering, has_roster=roster is not None)
    return list(people.values())


def _listings(gradings: dict[str, Results], roster: list[Student] | None) -> list[Listing]:
    index = RosterIndex(roster or [])
    listings = [Listing(ROSTER, each.name, each.id, each.name) for each in roster or []]
    for chapter, results in gradings.items():
        for row in results.rows:
            if row.counts and not row.is_unclaimed:
                # The roster also knows usernames and other spellings.
                known = index.find(row.student, "") or index.find(row.student, row.student_id)
                spelling = known.name if known else row.student
                listings.append(Listing(chapter, row.student, row.student_id, spelling))
    return list(dict.fromkeys(listings))


def _spellings(name: str) -> list[Hashable]:
    """Platforms put the family name first or last, with or without spaces and accents."""
    words = plain_words(name) or [name]
    return ["".join(words[i:] + words[:i]) for i in range(len(words))]


def _unmistakable(family: list[Listing]) -> list[list[Listing]]:
    """The sets of listings, among names spelt alike, in which no chapter has two students."""
    exact: dict[str, list[Listing]] = {}
    for listing in family:
        exact.setdefault(listing.spelling.casefold(), []).append(listing)
    for groups in [family], list(exact.values()):
        if single := [each for each in groups if len({one.chapter for one in each}) == len(each)]:
            # "wangwei" beside two students called Wei Wang could be either of them.
            return single if len(single) == len(groups) else []
    return []


def _numberings(named: list[list[Listing]], gradings: dict[str, Results]) -> dict[str, int]:
    """Chapters get the same number if their ids mean the same, as most students' ids show."""
    votes: Counter[tuple[str, str, bool]] = Counter()
    for group in named:
        ids = [(listing.chapter, id_key(listing.id)) for listing in group if listing.id]
        votes.update((a, b, one == other) for (a, one), (b, other) in combinations(ids, 2))
    chapters = [ROSTER, *gradings]
    # Moodle numbers the participants of each assignment afresh.
    afresh = {name for name, results in gradings.items() if results.platform.lower() == "moodle"}
    links = Links(len(chapters))
    with_ids = {chapter for a, b, _ in votes for chapter in (a, b)}
    for (i, a), (j, b) in combinations(enumerate(chapters), 2):
        agree, differ = votes[a, b, True], votes[a, b, False]
        if agree >= max(differ, 1) or not (with_ids or afresh & {a, b}):
            links.join(i, j)
    return {chapter: links.root(i) for i, chapter in enumerate(chapters)}


def _add_doubts(
    people: list[Person], family: dict[Listing, int], numbering: dict[str, int], *, has_roster: bool
) -> None:
    """Two rows that never appear in the same chapter may be one student under two names."""
    by_chapters: dict[frozenset[str], list[Person]] = {}
    by_clue: dict[Hashable, list[Person]] = {}

    def ids(person: Person) -> dict[int, str]:
        listed = person.listings.values()
        return {numbering[each.chapter]: id_key(each.id) for each in listed if each.id}

    def clues(person: Person) -> list[Hashable]:
        return [family[person.shown], *ids(person).items()]

    for person in people:
        by_chapters.setdefault(frozenset(person.listings), []).append(person)
        for clue in clues(person):
            by_clue.setdefault(clue, []).append(person)
    for chapters, members in by_chapters.items():
        # With another id in the same numbering, and another name, they are someone else.
        numberings = {numbering[chapter] for chapter in chapters}
        apart = [
            other
            for theirs, others in by_chapters.items()
            if chapters.isdisjoint(theirs)
            for other in others
        ]
        strangers = [other for other in apart if numberings.isdisjoint(ids(other))]
        for person in members:
            likely = [
                other
                for clue in clues(person)
                for other in by_clue[clue]
                if chapters.isdisjoint(other.listings)
            ]
            if has_roster and ROSTER not in chapters:
                person.doubts.append("Could not be matched to one student on the roster.")
            elif others := likely or (strangers if ids(person) else apart):
                other = next(iter(others[0].listings.values()))
                who = f"{other.name} ({other.id})" if other.id else other.name
                if not likely and len(others) > 1:
                    who = f"someone else, such as {who},"
                person.doubts.append(f"May be listed as {who} in {other.chapter}.")
