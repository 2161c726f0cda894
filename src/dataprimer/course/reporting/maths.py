"""TeX as MathML, which browsers draw without a script or a network."""

from __future__ import annotations

import html
import re
import unicodedata
from collections import Counter
from xml.etree.ElementTree import Element

LONGEST = 3000  # characters
ELEMENTS = {
    *("mi", "mn", "mo", "mtext", "mspace", "mrow", "mstyle", "menclose", "mfrac", "msqrt", "mroot"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
# Each value is a word or a small length, so nothing can be hidden, or drawn over other text.
ATTRIBUTES = {
    *("accent", "columnalign", "displaystyle", "fence", "form", "linethickness", "mathvariant"),
    *("maxsize", "minsize", "movablelimits", "notation", "stretchy", "width"),
}
VALUE = re.compile(r"[a-z-]+|0|[0-3](\.\d+)?em")
# A macro can expand without end.
DEFINITION = re.compile(r"\\(?:[egx]?def|let|(?:re)?new(?:command|environment)|Declare)")
LINES = re.compile(r"\\(begin|end)\{(?:align|aligned|split|eqnarray|gather|gathered|multline)\*?\}")
LAYOUT = re.compile(r"\\begin\{array\}\{[lcr| ]*\}|\\(?:begin|end)\{\w+\*?\}|\\[a-zA-Z]+|\\\\")


def mathml(tex: str, *, is_block: bool) -> str | None:
    """None if the formula cannot be drawn safely and in full."""
    from latex2mathml.converter import convert_to_element

    if len(tex) > LONGEST or DEFINITION.search(tex):
        return None
    tex = re.sub(r"(?<!\\)%", r"\\%", tex)  # a student means per cent, and not a comment
    if "\\\\" in tex and "\\begin" not in tex:
        tex = rf"\begin{{aligned}}{tex}\end{{aligned}}"
    tex = LINES.sub(r"\\\1{align*}", tex)
    display = "block" if is_block else "inline"
    try:
        formula = convert_to_element(tex, display=display)
        drawn = "".join(map(_write, formula))
    except Exception:  # the converter has no one error for bad TeX
        return None
    shown = html.unescape(re.sub("<[^>]*>", "", drawn))
    if not shown.strip() or letters(LAYOUT.sub(" ", tex)) - letters(shown):
        return None
    return f'<math display="{display}" alttext="{html.escape(tex)}">{drawn}</math>'


def letters(text: str) -> Counter[str]:
    """The letters and digits of `text`, in whatever typeface."""
    return Counter(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


def _write(element: Element) -> str:
    """The converter passes text and attributes through unchecked, so we write the markup."""
    if element.tag not in ELEMENTS:
        raise ValueError(f"{element.tag} is not allowed")
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.attrib.items()
        if name in ATTRIBUTES and VALUE.fullmatch(value)
    )
    text = re.sub(r"&#x\w+;", lambda code: html.unescape(code[0]), element.text or "")
    if element.tag == "mtext":
        text = re.sub(r"\\([%$&#_])", r"\1", text)
    inside = html.escape(text) + "".join(map(_write, element))
    return f"<{element.tag}{attributes}>{inside}</{element.tag}>"
