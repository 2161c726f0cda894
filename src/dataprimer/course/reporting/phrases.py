"""Reducing an answer to the runs of words or symbols that survive a light disguise."""

from __future__ import annotations

import keyword
import re
import unicodedata

Phrases = frozenset[tuple[str, ...]]

PROSE_RUN = 3
CODE_RUN = 6
# Chinese and Japanese have no spaces, so each character counts as a word.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
TOKEN = re.compile(
    r"""
      \#.* | \"\"\"[\s\S]*?\"\"\" | '''[\s\S]*?'''
    | ^[ \t]*(?:from[ ][\w.]+[ ])?import[ ](?:\([\w\s,]*\)|[\w., ]*)
    | ( "(?:\\.|[^"\\\n])*"? | '(?:\\.|[^'\\\n])*'? | \d*\.\d+ | \w+ | [=!<>]= | [^\s\\;] )
    """,
    re.VERBOSE | re.MULTILINE,
)
VARIABLE, VALUE = "<variable>", "<value>"


def prose_phrases(text: str) -> Phrases:
    """Case, punctuation and layout make no difference."""
    return _runs(WORD.findall(unicodedata.normalize("NFKC", text).casefold()), PROSE_RUN)


def code_phrases(code: str, *, keep_values: bool = True) -> Phrases:
    """Comments, imports, layout and the names of variables make no difference.

    The code need not be valid. Without `keep_values`, all constants and lists of them are alike.
    """
    tokens = ["", *filter(None, TOKEN.findall(code)), ""]
    neighbours = list(zip(tokens, tokens[1:], tokens[2:], strict=False))
    defined = {token for before, token, _ in neighbours if before == "def"}
    symbols: list[str] = []
    for before, token, after in neighbours:
        if token == "," and after in {")", "]", "}"}:
            continue
        is_value = token[0] in "\"'" or token.lstrip(".")[:1].isdigit()
        if not keep_values and (is_value or token in {"True", "False", "None"}):
            while symbols and symbols[-1] in {VALUE, *",:-[]{}"}:
                symbols.pop()
            token = VALUE
        elif is_value:
            token = token.replace("'", '"').lstrip("0")
        elif token.isidentifier() and not keyword.iskeyword(token):
            is_from_library = before == "." or (after == "(" and token not in defined)
            token = token if is_from_library else VARIABLE
        symbols.append(token)
    return _runs(symbols, CODE_RUN)


def _runs(symbols: list[str], length: int) -> Phrases:
    return frozenset(zip(*(symbols[i:] for i in range(length)), strict=False))
