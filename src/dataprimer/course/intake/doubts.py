"""What a row says when it is unclear whose a file is, or which file counts."""

from __future__ import annotations

import re

from dataprimer.course.results import Row

NO_FILE = "No file."
NO_MATCH = "Matches no single student on the roster."
UNKNOWN_MEMBERS = "This may be a group's work. Name its members in choices.csv."
MAY_BE_IN_GROUP = "No file of their own, but a group's work may be theirs. See choices.csv."
MAY_BE_ANONYMOUS = "No file under their name, but an anonymous one may be theirs. See choices.csv."
MAY_SHARE = "No file, but a member of their group handed one in. See choices.csv."
SEVERAL = "One of {count} notebooks under this name. Choose in choices.csv."
REPLACED = "{file} was graded instead."
NO_CHOICE = "Blank, or the same as {file}."
SET_ASIDE = "Set aside in choices.csv."
GRADED = "Of your files, {file} was graded."


def asks_which(reason: str) -> bool:
    return bool(re.match(r"One of \d+ notebooks|.* was graded instead\.$", reason))


def asks_whose(reason: str) -> bool:
    return reason.startswith((NO_MATCH, UNKNOWN_MEMBERS))


def needs_no_choice(row: Row) -> bool:
    return any(reason.startswith(NO_CHOICE.partition("{")[0]) for reason in row.reasons)


def is_nobodys(row: Row) -> bool:
    # Format 1 has only the reason.
    return row.is_unclaimed or any(map(asks_whose, row.reasons))
