"""Hiding a student's signature in a written answer, and nothing that only looks like one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from dataprimer.course.results import Row
from dataprimer.course.spelling import plain_words, rotations, unaccented

#: The sorted words of each full name in a class.
ClassNames = frozenset[tuple[str, ...]]

HIDDEN = "(name hidden)"
LONGEST_NAME = 5  # words
WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])+")
ORDINARY_TEXT = re.compile(r"\b(?!id\b|student\b)[^\W\d_]+\b|[:=] ?\d+[.%]", re.IGNORECASE)
BETWEEN_NAMES = re.compile(r"[,.]?[ \xa0]{1,3}|[-.'’]")
NAME = re.compile(rf"{WORD.pattern}(?:[ \xa0'’-]{WORD.pattern})+")
EMAIL = re.compile(r"(?<![\w.+-])([\w.+-]+)@[\w-]+(?:\.[\w-]+)+")
UNSPACED_NAME = re.compile(r"[\u3040-\u9fff\uac00-\ud7a3](?: ?[\u3040-\u9fff\uac00-\ud7a3])+")
INTRODUCTION = re.compile(
    r"(?:\b(?:(?:name|student|author|members?|signed)[*_]*:|my name is|i am|i['’]m|i,"
    r"|(?:written|answer|answered|submitted) by)|^[\W_]*by)[\s*_:]*\Z",
    re.IGNORECASE | re.MULTILINE,
)
FAREWELL = re.compile(
    r"(?:[.!?]\s+-?|—|–|--|~|\b(?:thanks|thank you|regards|cheers|sincerely|best,),?"
    r"|(?:\n|[.!?] )\w+(?: \w+){0,2},)[\s*_(]*\Z",  # a few words and a comma, in any language
    re.IGNORECASE,
)
#: What stands before and after a first name that opens an answer.
OPENINGS = [
    (re.compile(before + r"\Z", re.IGNORECASE), re.compile(after, re.IGNORECASE))
    for before, after in [
        (r"\A[\W_]*(?:(?:hi|hello)\W+)?", r"[*_]*(?: here[,.:!]|['’]s answer|(?::| [-–—]) \D)"),
        (r"\A[\W_]*(?:(?:hi|hello)\W+)?this is ", r"[,.!]"),
        (r"\A[\W_]*(?:\w+ ){1,3}\(", r"\)[*_:]*(?:\n|:)"),
    ]
]
ID_LABEL = r"\b(?:id|student (?:number|no)|matriculation number)\b(?: is)?[ \t*_.:#]{0,6}"


def class_names(rows: Iterable[Row]) -> ClassNames:
    """Each name, whole and as its first word with one other, since people leave some out."""
    names = [plain_words(row.student) for row in rows if not row.is_unclaimed]
    pairs = [[name[0], word] for name in names for word in name[1:] if len(word) > 2]
    return frozenset(tuple(sorted(name)) for name in names + pairs)


def anonymous(text: str, rows: Sequence[Row], classmates: ClassNames = frozenset()) -> str:
    """`text` without the names and ids of `rows`, the students who handed it in.

    A full name is hidden wherever it is written as a name. Part of one, such as "Mark" or "Will",
    and a short id are hidden only where they stand as a signature. Of `classmates`, whom an answer
    may thank, only full names are hidden.
    """
    names = [words for row in rows if (words := plain_words(row.student))]
    ids = [row.student_id for row in rows if row.student_id]
    groups = {"".join(plain_words(row.group)) for row in rows if row.group}
    parts = {word for name in [*names, *map(plain_words, ids)] for word in name if len(word) > 1}

    def hide_address(address: re.Match[str]) -> str:
        return HIDDEN if any(part in _plain(address[1]) for part in parts) else address[0]

    text = EMAIL.sub(hide_address, text)
    for row in rows:
        if UNSPACED_NAME.fullmatch(row.student):
            text = re.sub(" ?".join(row.student.replace(" ", "")), HIDDEN, text)
    text = _hide(text, _signatures(text, names, groups))
    text = _hide(text, _mentions(text, classmates))
    for identifier in ids:
        text = _hide_id(text, identifier)
    return text


def _hide(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], HIDDEN]
        position = end
    return "".join([*pieces, text[position:]])


def _mentions(text: str, classmates: ClassNames) -> Iterator[tuple[int, int]]:
    found = list(WORD.finditer(text)) if classmates else []
    hidden_to = 0
    for first, word in enumerate(found):
        if word.start() < hidden_to or word[0].islower():
            continue
        for last in reversed(found[first + 1 : first + LONGEST_NAME]):
            name = text[word.start() : last.end()]
            if last[0].islower() or not NAME.fullmatch(name):
                continue
            if tuple(sorted(plain_words(name))) in classmates:
                yield word.start(), (hidden_to := last.end())
                break


def _signatures(text: str, names: list[list[str]], groups: set[str]) -> Iterator[tuple[int, int]]:
    found = list(WORD.finditer(text))
    words = [_plain(word[0]) for word in found]
    letters = " ".join([*("".join(name) for name in names), *groups])
    initials = {name[0][0] for name in names if len(name) == 1}
    # Few words could be part of a name, which keeps this quick.
    could_be = [word in letters or word[0] in initials for word in words]
    first, hidden_to = 0, -1
    while first < len(found):
        last = first
        while last < min(len(found), first + LONGEST_NAME) and could_be[last]:
            if last > first and not BETWEEN_NAMES.fullmatch(
                text, found[last - 1].end(), found[last].start()
            ):
                break
            last += 1
        for stop in range(last, first, -1):
            start, end, run = found[first].start(), found[stop - 1].end(), words[first:stop]
            is_full = any(_is_full_name(run, name) for name in names)
            if not (is_full or "".join(run) in groups or any(_is_part(run, n) for n in names)):
                continue
            is_capitalised = not (found[first][0].islower() or found[stop - 1][0].islower())
            is_listed = hidden_to >= 0 and text[hidden_to:start].strip(" ") in {",", "&", "and"}
            if (is_full and is_capitalised) or is_listed or _is_signed(text, start, end, is_full):
                yield start, end
                first, hidden_to = stop - 1, end
                break
        first += 1


def _is_full_name(run: list[str], name: list[str]) -> bool:
    joined = "".join(name)
    if len(run) == 1:
        return False
    if len(name) == 1:  # a platform's "silvaana" or "asilva"
        usernames = [*rotations(run), run[0][:1] + run[-1]]
        return len(joined) > 4 and joined.rstrip("0123456789") in usernames
    whole = [word for word in run if word in name]
    initials = {word[0] for word in name if word not in whole}
    return bool(whole) and len(set(run)) > 1 and set(run) <= {*whole, *initials}


def _is_part(run: list[str], name: list[str]) -> bool:
    word = "".join(run)
    if len(word) < 2 or word.isdecimal():
        return False
    if len(name) == 1 and len(run) == 1 and len(word) > 2:
        return name[0].startswith(word) or name[0].endswith(word)
    return word in name or word == "".join(name)


def _is_signed(text: str, start: int, end: int, is_full: bool) -> bool:
    before, after = text[max(0, start - 80) : start], text[end : end + 80]
    opens_line = not WORD.search(before.rpartition("\n")[2])
    ends_line = not ORDINARY_TEXT.search(after.partition("\n")[0])
    if is_full and (opens_line or ends_line):
        return True
    if (is_full or ends_line or not text[start].islower()) and INTRODUCTION.search(before):
        return True
    is_first = start < 80 and not WORD.search(before)
    is_last = len(text) - end < 80 and not ORDINARY_TEXT.search(after)
    is_alone = opens_line and not WORD.search(after.partition("\n")[0])
    if not text[start].islower() and (is_alone or (start < 80 and _is_opening(before, after))):
        return True
    return (is_first and is_alone) or (is_last and (opens_line or bool(FAREWELL.search(before))))


def _is_opening(before: str, after: str) -> bool:
    return any(left.search(before) and right.match(after) for left, right in OPENINGS)


def _hide_id(text: str, identifier: str) -> str:
    whole = rf"(?<![^\W_])(?<!\d[.,]){re.escape(identifier)}(?![^\W_]|[.,]\d)"
    # Such an id is neither a word nor a number that an answer would hold by chance.
    if len(identifier.rstrip("0")) >= 6 and re.search(r"\d", identifier):
        return re.sub(whole, "(id hidden)", text, flags=re.IGNORECASE)
    beside_name = re.escape(HIDDEN) + rf"[ ,(*_#-]{{1,4}}(?={whole}(?![ \t]*[^\W_]))"
    return re.sub(f"({ID_LABEL}|{beside_name}){whole}", r"\1(id hidden)", text, flags=re.IGNORECASE)


def _plain(word: str) -> str:
    return unaccented(word).casefold()
