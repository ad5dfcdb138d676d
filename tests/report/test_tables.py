import csv
import io
import subprocess
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from lifelong.report.escaping import LATEX_GREEK, LATEX_KNOWS, LATEX_SYMBOLS
from lifelong.report.intervals import Estimate
from lifelong.report.tables import Bold, Column, Named, Table

AWKWARD = [
    "=1|&", "_x_ *y* ~~z~~ `c`", "[a](b)", "*star", "<b>a&amp;b</b>", r"\input{x} $5 100% #1 ^",
    "007", "1e3", "a--b", "Zoë's η ≤ 店 🙂",
]  # fmt: skip
TABLE = Table(
    [Column("a_b", "50% <of> a_b", "One line,\n\\and {another"), Column("n", interval=True)],
    [[text, Bold(Estimate(-1.0, -1.5, -0.5))] for text in AWKWARD],
)


def first_cells(page):
    """The text of each row's first cell, and the tags that the page has."""
    events, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, _: events.append((tag, ""))
    parser.handle_data = lambda text: events.append(("", text.strip()))
    parser.feed(page)
    events = [event for event in events if any(event)]
    cells = [events[k + 2][1] for k, (tag, _) in enumerate(events) if tag == "tr"]
    return cells, {tag for tag, _ in events} - {
        "",
        "p",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }


def test_csv_has_keys_and_every_digit_and_runs_no_formula():
    table = Table(
        [Column("a_b", "A"), Column("n", interval=True)],
        [[Named("=k", "label"), Bold(Estimate(-1 / 3, -2.0, 0.5))], ["_x_", None], [7, 0.5]],
    )
    assert list(csv.reader(io.StringIO(table.csv()))) == [
        ["a_b", "n", "n_low", "n_high"],
        ["'=k", str(-1 / 3), "-2.0", "0.5"],
        ["_x_", "", "", ""],
        ["7", "0.5", "", ""],
    ]


def test_text_stays_text_in_html_and_markdown():
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(TABLE.markdown())
    for page in (TABLE.html(), markdown):
        assert first_cells(page) == (["50% <of> a_b", *AWKWARD], {"strong"})


def test_latex_is_escaped_and_sets_numbers_as_numbers():
    latex = TABLE.latex()
    assert r"\textbackslash{}input\{x\} \$5 100\% \#1" in latex
    assert r"\textbf{$-$1.00 $\pm$ 0.50}" in latex
    assert latex.isascii() and all(
        line[0] == "%" for line in latex.split("{\\fontsize")[0].splitlines()
    )


@pytest.mark.latex
def test_pdflatex_compiles_the_tables_with_no_package(tmp_path):
    characters = [*LATEX_GREEK, *LATEX_KNOWS, *LATEX_SYMBOLS, *map(chr, range(0x250))]
    lines = ["".join(characters[k : k + 20]) for k in range(0, len(characters), 20)]
    every = Table([Column("a"), Column("b")], [[line, Bold(line)] for line in lines])
    (tmp_path / "awkward.tex").write_text(TABLE.latex(), encoding="utf-8")
    (tmp_path / "every.tex").write_text(every.latex(), encoding="utf-8")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\begin{document}\input{awkward}\newpage\input{every}\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Missing character" not in (tmp_path / "paper.log").read_text(errors="replace")
