"""Group work that is not handed in under the name of a known group."""

from __future__ import annotations

from collections import defaultdict

from dataprimer.course.intake import doubts
from dataprimer.course.intake.owners import Owners
from dataprimer.course.platforms.model import Label
from dataprimer.course.roster import Student


def share_in_groups(owners: dict[Label, Owners], roster: list[Student]) -> dict[Student, str]:
    """Give a group what one member handed in for it, if that is how this class hands in.

    Returns a doubt for each student who must not get 0 for having no file.
    """
    members: dict[str, list[Student]] = defaultdict(list)
    for student in roster:
        if student.groups:
            members[student.groups[0]].append(student)
    has_file = {student for each in owners.values() for student in each.students}
    senders = {group: len(set(its) & has_file) for group, its in members.items() if len(its) > 1}
    counts = [count for count in senders.values() if count]
    is_one_per_group = 2 * counts.count(1) > len(counts)
    for each in owners.values():
        if is_one_per_group and len(each.students) == 1 and not each.group:
            sender = each.students[0]
            group = sender.groups[0] if len(sender.groups) == 1 else ""
            if sender.works_in_group and senders.get(group) == 1:
                each.group, each.students = group, members[group]

    named = [each for label, each in owners.items() if label.platform and not label.is_anonymous]
    _suspect_groups(named, roster)
    if any(each.may_be_group for each in owners.values()):
        return dict.fromkeys(roster, doubts.MAY_BE_IN_GROUP)
    if any(label.is_anonymous and not each.students for label, each in owners.items()):
        return dict.fromkeys(roster, doubts.MAY_BE_ANONYMOUS)
    return {
        student: doubts.MAY_SHARE
        for group, its in members.items()
        for student in its
        if senders.get(group) and (is_one_per_group or student.works_in_group)
    }


def _suspect_groups(exported: list[Owners], roster: list[Student]) -> None:
    """An export in which most names are not of people on the roster is likely to be of groups."""
    people = sum(bool(each.students) and not each.group for each in exported)
    if roster and 2 * people < len(exported):
        for each in exported:
            each.may_be_group |= not each.students and len(exported) > 1
