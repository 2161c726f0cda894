"""Markdown with maths, as HTML that is safe to show whoever wrote it. Nothing written is lost."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from dataprimer.course.reporting.maths import letters, mathml

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

LONGEST = 20_000  # characters; a longer text is shown as typed
# As in JupyterLab, maths is set aside first, so that Markdown does not read its * and _.
SET_ASIDE = re.compile(
    r"""
      (?P<code> ^[ ]*(?P<fence>```|~~~)[^`\n]*\n[\s\S]*?(?:^[ ]*(?P=fence)|\Z)
              | (?<!`)(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`) )
    | \$\$ (?P<block> (?:\\[\s\S]|[^$\\])+ ) \$\$
    | (?P<environment> \\begin\{(?P<name>[a-zA-Z]+\*?)\} [\s\S]{0,3000}? \\end\{(?P=name)\} )
    | \\\\\[ (?P<bracketed> [\s\S]{1,3000}? ) \\\\\]
    | \\\\\( (?P<parenthesised> .{1,3000}? ) \\\\\)
    | (?<![\d$]) \$ (?:
          (?P<inline> (?!\s | \d[^\s$\\]*[ ][a-z]{2})  # "$10 each" is money
                      (?:\\.|[^$\\\n`]|\n(?!\s*\n))+ (?<!\s) )
        | [ ] (?P<spaced> (?![\d.,]+[ ]+[a-zA-Z]{2}) (?:\\.|[^$\\\n`])+ ) (?=\$(?![ ]?\d))
      ) \$ (?!\d)
    | (?P<escaped> \\[$`] )
    | (?P<typed> (?<=[\w)\]])\*+(?=[\w(]) | \\(?=[\\()\[\]]) | [\ue000\ue001] )
    """,
    re.VERBOSE | re.MULTILINE,
)
WIDE = ' class="wide"'
PLACEHOLDER = re.compile("\ue000(\\d+)\ue001")


@lru_cache(maxsize=256)  # each page repeats the rubric
def render(text: str) -> Markup:
    """Raw HTML, links and images show as typed."""
    as_typed = Markup('<p class="text">{}</p>').format(text)
    if len(text) > LONGEST:
        return as_typed
    aside: list[re.Match[str]] = []

    def set_aside(found: re.Match[str]) -> str:
        if found["code"] or found["escaped"]:
            return re.sub("[\ue000\ue001]", "\ufffd", found[0])
        aside.append(found)
        return f"\ue000{len(aside) - 1}\ue001"

    source = SET_ASIDE.sub(set_aside, text)
    tokens = _markdown().parse(source)
    # Markdown drops some text, such as a table's surplus cells.
    if letters(source) - letters("".join(map(_shown, tokens))):
        return as_typed
    return Markup(_put_back(_write(tokens), aside))


def with_code(message: str) -> Markup:
    """A check's message quotes the student's values, so only its `names` are formatted."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", html.escape(message)))


@cache
def _markdown() -> MarkdownIt:
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("js-default", {"maxNesting": 10})
    return markdown.disable(["link", "image", "autolink", "reference", "entity"])


def _write(tokens: Sequence[Token]) -> str:
    return "".join(map(_write_token, tokens))


def _write_token(token: Token) -> str:
    if token.type == "inline":
        return _write(token.children or [])
    if token.type in {"text", "text_special"}:
        return html.escape(token.content)
    if token.type == "code_inline":
        return f"<code>{html.escape(token.content)}</code>"
    if token.type in {"fence", "code_block"}:
        label = "" if token.info.strip() in {"", "python"} else f"{token.info}\n"
        return f"<pre><code>{html.escape(label + token.content)}</code></pre>"
    if token.type == "softbreak":
        return "\n"
    if token.hidden:
        return ""
    if token.type.startswith("heading"):  # an answer's headings must not pass for the page's
        return "<p><strong>" if token.nesting > 0 else "</strong></p>"
    if token.type == "list_item_open" and token.info:
        fits_margin = len(token.info) < 3
        return f'<li value="{int(token.info)}"{"" if fits_margin else WIDE}>'
    return f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag}>"


def _shown(token: Token) -> str:
    if token.type == "inline":
        return "".join(map(_shown, token.children or []))
    return token.info + token.content


def _put_back(page: str, aside: list[re.Match[str]]) -> str:
    def as_typed(placeholder: re.Match[str]) -> str:
        return html.escape(aside[int(placeholder[1])][0])

    def as_maths(placeholder: re.Match[str]) -> str:
        found = aside[int(placeholder[1])]
        block = found["block"] or found["environment"] or found["bracketed"]
        tex = block or found["inline"] or found["spaced"] or found["parenthesised"]
        return (tex and mathml(tex, is_block=bool(block))) or as_typed(placeholder)

    pieces = re.split("(<code>[^<]*</code>)", page)
    return "".join(
        PLACEHOLDER.sub(as_typed if piece.startswith("<code>") else as_maths, piece)
        for piece in pieces
    )
