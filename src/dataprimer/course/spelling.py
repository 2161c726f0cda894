"""Comparing names and ids as people and platforms spell them."""

from __future__ import annotations

import re
import unicodedata

GROUP_WORD = "group|team|gruppe|groupe|equipe|grupo|equipo|gruppo|groep|grupp"
ABOUT_A_GROUP = re.compile(rf"(?<![a-z])({GROUP_WORD})|({GROUP_WORD})(?![a-z])")
#: Unicode does not count a stroke, or a missing dot, as an accent.
UNSTRUCK = str.maketrans("øØłŁđĐħĦı", "oOlLdDhHi")


def words(name: str) -> list[str]:
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in name.casefold())
    return "".join(kept).split()


def unaccented(name: str) -> str:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    return bare.translate(UNSTRUCK)


def plain_words(name: str) -> list[str]:
    return words(unaccented(name))


def rotations(parts: list[str]) -> list[str]:
    """Platforms put the family name first or last, with or without spaces."""
    return ["".join(parts[i:] + parts[:i]) for i in range(len(parts))]


def with_id(name: str, identifier: str) -> str:
    return name if identifier in {"", name} else f"{name} ({identifier})"


def id_key(identifier: str) -> str:
    """Spreadsheets drop leading zeros, pandas adds ".0", and file systems refuse some signs."""
    text = re.sub(r'[<>:"/\\|?*]', "-", identifier.casefold().strip().lstrip("#'"))
    text = re.sub(r"^(\d+)\.0$", r"\1", text)
    return text.lstrip("0") or text


def group_key(name: str) -> str:
    """The same for "Team 3", "team3" and "3"."""
    return re.sub(r"^(group|team)(?=.)", "", "".join(plain_words(name)))


def sounds_like_group(name: str) -> bool:
    return bool(ABOUT_A_GROUP.search(" ".join(plain_words(name))))


def is_short_for(short: str, full: str) -> bool:
    """Whether `short` is two or more of the words of `full`, in any order, spaced or not."""
    rest, unused, used = "".join(plain_words(short)), plain_words(full), 0
    while starts := [word for word in unused if rest.startswith(word)]:
        word = max(starts, key=len)
        rest, used = rest.removeprefix(word), used + 1
        unused.remove(word)
    return not rest and used >= 2
