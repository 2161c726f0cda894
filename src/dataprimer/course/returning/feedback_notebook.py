"""A feedback page as a notebook, for a platform that returns it under a notebook's name.

Jupyter drops the styles and the MathML of a notebook that it does not trust, but draws TeX.
"""

from __future__ import annotations

import html
import re

from nbformat import v4, writes

from dataprimer.course.source import KERNEL

FORMULA = re.compile(r'<math display="(\w+)" alttext="([^"]*)">.*?</math>', re.DOTALL)


def as_notebook(page: str) -> str:
    """One Markdown cell, which running the notebook does not erase."""
    body = page.partition("<main>")[2].rpartition("</main>")[0].strip()
    body = re.sub(r"</span>\s*(<span>[^<]*</span></h2>)", r"</span> — \1", body)
    body = re.sub(r'(?s)<p class="text">.*?</p>', lambda text: text[0].replace("\n", "<br>"), body)
    text, *rest = FORMULA.split(body)
    source = _literal(text)
    for display, tex, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        source += _formula(html.unescape(tex), is_block=display == "block") + _literal(after)
    cell = v4.new_markdown_cell(f"<div>{source}</div>", id="feedback")
    # Without a kernel's name, JupyterLab opens a dialogue over the page.
    return writes(v4.new_notebook(cells=[cell], metadata={"kernelspec": KERNEL}))


def _literal(markup: str) -> str:
    """On one line, none of it is Markdown. In a span of its own, no sign starts a formula."""
    markup = markup.replace("\n", "&#10;").replace("`", "&#96;")
    return re.sub(r"[$\\]", lambda sign: f"<span>&#{ord(sign[0])};</span>", markup)


def _formula(tex: str, *, is_block: bool) -> str:
    fence = "$$" if is_block else "$"
    return fence + " ".join(tex.replace("<", r"\lt ").split()) + fence
