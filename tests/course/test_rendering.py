import html
import random
import re
import time
from xml.etree import ElementTree

import pytest

from dataprimer.course.reporting.maths import ATTRIBUTES, ELEMENTS
from dataprimer.course.reporting.rendering import render
from dataprimer.course.source import chapter_sources, load_assignment

TAGS = "div p br hr em strong s code pre ul ol li blockquote table thead tbody tr th td math"


def visible(text):
    return html.unescape(re.sub("<[^>]*>", "", render(text))).strip()


def test_markdown_is_rendered():
    page = render("# Plan\n\n**Mismatch**, *not* `x_1`.\n\n3. one\n7. two\n\n|a|b|\n|-|-|\n|1|2|")
    for part in ["<strong>Mismatch</", "<em>not</", "<code>x_1</", '<li value="7">', "<td>2</td>"]:
        assert part in page
    assert "<h1" not in page


@pytest.mark.parametrize(
    ("text", "element"),
    [
        (r"$x_1 * y_1 * z$", "<msub>"),
        (r"so $ \hat f $ and", "<mover"),
        ("$$\na\n- \\frac{1}{2}\n=\nb\n$$", "<mfrac>"),
        (r"\begin{aligned} a &= b \\ c &= d \end{aligned}", "<mtable"),
        (r"$$\begin{array}{cc} a & b \end{array}$$", "<mtable"),
        (r"$$a = b \\ c = d$$", "<mtable"),
        (r"\\(x^2\\)", "<msup>"),
        ("|a|b|\n|-|-|\n|$|x|$|2|", "<td><math"),
        ("It costs $5, and $x^2$ is small", "costs $5, and <math"),
        (r"$2 \pi r$ and $2 TP$", "<mi>P</mi>"),
        ("$15% - 6%$", "<mn>6</mn>"),
        (r"$\text{a < b}$", "&lt;"),
    ],
)
def test_maths_is_drawn(text, element):
    assert element in render(text)
    assert "&" not in visible(text)


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $10",
        "5$ and 10$",
        "$ 5 or $ 10",
        "from $5-$10",
        "$10 per patient, or US$ 20",
        "$5/month against 60$ a year",
        "x**2 + y**2 and 2*3*4",
        "<script>alert(1)</script> <!-- unseen --> <img src=x onerror=y>",
        "![cat](https://example.org/cat.png) [go](javascript:alert(1))",
        "[note]: https://example.org",
        "|a|\n|-|\n|1|surplus|",
        ">" * 50 + " deep",
        r"$\frac{1}{$",
        r"$\href{javascript:alert(1)}{x}$",
        r"$\style{position:fixed}{x}$",
        r"$\phantom{unseen}$",
        r"$\def\a{\a\a}\a$",
        r"\(x\) in C:\data",
        "\ue0000\ue001",
    ],
)
def test_what_cannot_be_drawn_shows_as_typed(text):
    assert visible(text) == text


def test_code_holds_no_maths():
    for text in ["`$x$`", "```\n$x$\n```", "    $x$"]:
        assert visible(text) == "$x$"


def test_any_mixture_is_well_formed_harmless_and_whole():
    pieces = r"$ $$ ` ``` * ** _ | - > # 1. [ ]( ) { } \\ \ & % ^ <b> </div> &#x3c; &lt; ' \text{"
    pieces += r" \text{<script>} \href{x} \frac \begin{aligned} \end{aligned} \hspace{-9em} \color"
    pieces += r" \newcommand \label \tag \sqrt[ \left( \right) \mathbf \operatorname{"
    choices = [
        *pieces.split(),
        " ",
        "\n",
        "\n\n",
        "    ",
        "\n|-|-|\n",
        '"',
        "\ue000",
        *[" 777 "] * 6,
    ]
    generator = random.Random(0)
    for _ in range(3000):
        text = "".join(generator.choices(choices, k=generator.randint(1, 12)))
        text = generator.choice(["{}", "${}$", "$${}$$"]).format(text)
        page = re.sub("<([bh]r)>", r"<\1/>", render(text))
        tree = ElementTree.fromstring(f"<div>{page}</div>")
        for element in tree.iter():
            assert element.tag in {*TAGS.split(), *ELEMENTS}, text
            assert set(element.attrib) <= {*ATTRIBUTES, "class", "value", "display", "alttext"}, (
                text
            )
        numbers = [item.get("value", "") for item in tree.iter("li")]
        shown = "".join([*tree.itertext(), *numbers])
        assert len(re.findall("[7𝟕]", shown)) >= text.count("7"), text


@pytest.mark.parametrize(
    "piece",
    ["$", "$a", "$ a", "$$a", "[", "*a ", "` ``", "> ", "- ", "{", "\\", r"\begin{a}", r"\\[", "|"],
)
def test_pathological_text_stays_quick(piece):
    start = time.process_time()
    for text in [piece * (19_000 // len(piece)), f"${piece * 300}$", piece * 200_000]:
        assert render(text)
    assert time.process_time() - start < 2


@pytest.mark.parametrize("chapter", chapter_sources())
def test_every_written_task_and_rubric_renders(chapter):
    for exercise in load_assignment(chapter).exercises:
        for text in [exercise.task, exercise.text("rubric")] * exercise.is_written:
            assert not re.search(r'class="text"|\\[a-z]', render(text))


def test_a_formula_keeps_its_tex_for_viewers_that_cannot_draw_it():
    tex = r'\frac{a}{b} < \text{"c"}'
    assert ElementTree.fromstring(render(f"${tex}$")).find("math").get("alttext") == tex
