"""Deciding which students on the roster each label stands for. In doubt, it is nobody."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from dataprimer.course.intake.doubts import NO_MATCH
from dataprimer.course.intake.labels import is_surely_id
from dataprimer.course.platforms import blackboard, brightspace, canvas, gradescope, moodle
from dataprimer.course.platforms.model import Label
from dataprimer.course.roster import RosterIndex, Student
from dataprimer.course.spelling import (
    group_key,
    id_key,
    plain_words,
    rotations,
    sounds_like_group,
    words,
)

#: These give usernames and student numbers, which mean the same on any list.
SHARED_IDS = {"", blackboard.NAME, gradescope.NAME}


@dataclass
class Owners:
    """`strangers` are named by the label but not found, and `doubt` says why."""

    students: list[Student] = field(default_factory=list)
    strangers: list[Label] = field(default_factory=list)
    group: str = ""
    doubt: str = NO_MATCH
    may_be_group: bool = False


class Matcher:
    """Sees the whole class at once: whether two lists share their ids shows only across many."""

    def __init__(self, labels: Iterable[Label], roster: list[Student]) -> None:
        self._labels = list(dict.fromkeys(labels))
        self._index = RosterIndex(roster)
        self._roster_platform = roster[0].platform if roster else ""
        self._people = [each for label in self._labels for each in label.members or [label]]
        self._spelt = {tuple(words(label.name)) for label in self._people}
        self._same_ids = {
            platform: self._shares_ids(platform) for platform in {p.platform for p in self._people}
        }
        self._groups: dict[str, dict[str, list[Student]]] = defaultdict(dict)
        for student in roster:
            for group in student.groups:
                self._groups[group_key(group)].setdefault(group.casefold(), []).append(student)

    def owners(self) -> dict[Label, Owners]:
        found = {label: self._match(label) for label in self._labels}
        # Two accounts on one platform are two people or groups, however alike their names.
        accounts = Counter(filter(None, (_account(*item) for item in found.items())))
        for label, owners in found.items():
            is_proved = not owners.group and set(owners.students) <= self._with_id(label)
            if accounts[_account(label, owners)] > 1 and not is_proved:
                doubt = f"{NO_MATCH} Another account has the same name."
                found[label] = Owners([], [label], doubt=doubt, may_be_group=bool(owners.group))
        return found

    def _with_id(self, label: Label) -> set[Student]:
        found = self._index.with_id(label.id, *label.other_ids)
        if not label.platform or label.platform != self._roster_platform:
            return found
        # The platform's own id, which another person's student number may equal.
        own = {student for student in found if id_key(student.id) == id_key(label.id)}
        return found if label.platform in SHARED_IDS and (label.other_ids or not own) else own

    def _shares_ids(self, platform: str) -> bool:
        votes: Counter[bool] = Counter()
        for label in self._people:
            named = self._index.named(label.name)
            if label.platform == platform and label.id and any(each.id for each in named):
                votes[bool(named & self._with_id(label))] += 1
        if platform and platform == self._roster_platform != brightspace.NAME:
            # Another assignment's worksheet, or a list that only looks like an export, has other
            # numbers for the same people.
            return platform in SHARED_IDS or votes[True] > 0 or votes[False] < 2
        return votes[True] > votes[False]

    def _match(self, label: Label) -> Owners:
        if label.members:
            found = [(member, self._person(member)) for member in label.members]
            students = [student for _, student in found if student]
            return Owners(students, [member for member, each in found if not each], label.name)
        student = None if label.is_group else self._person(label)
        name, members = self._group(label)
        is_team = label.platform == moodle.NAME and any(each.works_in_group for each in members)
        if members and (is_team or not student):
            return Owners(members, group=name)
        is_either = any(each.works_in_group and each != student for each in members)
        if student and not is_either:
            return Owners([student])
        doubt, may_be_group = NO_MATCH, is_either or looks_like_group(label)
        by_id = self._with_id(label) if self._trusts_id(label) else set()
        if len(by_id) == 1 and not is_either:
            may_be_group |= bool(label.platform) and not self._index.named(label.name)
            doubt += f" The name does not fit the id, which is that of {by_id.pop().name}."
        return Owners([], [label], doubt=doubt, may_be_group=may_be_group)

    def _trusts_id(self, label: Label) -> bool:
        if not label.platform:
            return is_surely_id(label.id)
        if label.platform == canvas.NAME and label.is_anonymous:
            return False
        return label.platform in SHARED_IDS or self._same_ids[label.platform]

    def _person(self, label: Label) -> Student | None:
        index, by_id = self._index, self._with_id(label)
        if label.is_anonymous:
            is_known = label.platform == self._roster_platform and self._trusts_id(label)
            return _only(by_id) if is_known else None
        if label.platform != brightspace.NAME and (both := index.named(label.name) & by_id):
            return _only(both)
        if not self._trusts_id(label):
            return index.find(label.name) or self._by_word_order(label)
        if not by_id:
            student = index.find(label.name) or self._by_word_order(label)
            is_namesake = student and student.id and label.id and self._same_ids[label.platform]
            return None if is_namesake else student
        student = _only(by_id)
        if student and not index.named(label.name) and _is_known_as(label, student):
            return student
        return index.find(label.name, label.id, *label.other_ids) if student else None

    def _by_word_order(self, label: Label) -> Student | None:
        """Tells Wei Li from Li Wei, but only if there is a file under each name."""
        rivals = self._index.named(label.name)
        if not all(tuple(words(each.name)) in self._spelt for each in rivals):
            return None
        return _only({each for each in rivals if words(each.name) == words(label.name)})

    def _group(self, label: Label) -> tuple[str, list[Student]]:
        groups = self._groups.get(group_key(label.name), {})
        if label.platform == canvas.NAME and (member := self._with_id(label)):
            # Canvas files a group's work under the id of one of its members.
            with_member = {name: group for name, group in groups.items() if member & set(group)}
            groups = with_member if self._trusts_id(label) else with_member or groups
        if label.name.casefold() in groups and label.platform != canvas.NAME:
            groups = {label.name.casefold(): groups[label.name.casefold()]}
        if len(groups) != 1:
            return "", []
        ((key, members),) = groups.items()
        return next(name for name in members[0].groups if name.casefold() == key), members


def looks_like_group(label: Label) -> bool:
    return label.is_group or sounds_like_group(label.name)


def _account(label: Label, owners: Owners) -> tuple[object, ...]:
    if not (label.platform and owners.students) or label.members:
        return ()
    return label.platform, owners.group, *owners.students


def _only(students: set[Student]) -> Student | None:
    return next(iter(students)) if len(students) == 1 else None


def _is_known_as(label: Label, student: Student) -> bool:
    """Whether a name that the roster lacks is near enough, given that the id is theirs."""
    if label.platform == moodle.NAME:  # before version 4.1, each member's copy is "GROUP-NAME"
        return label.name.endswith(f"-{student.name}")
    if label.platform == canvas.NAME:  # it may have lost the letters that are not ASCII
        kept = student.name.encode("ascii", "ignore").decode()
        return "".join(words(label.name)) in rotations(words(kept))
    if label.name == label.id:
        return label.platform == blackboard.NAME
    shared = set(plain_words(label.name)) & set(plain_words(student.name))
    return label.platform in SHARED_IDS and bool(shared) and not looks_like_group(label)
