"""Tables fit the page, by LaTeX's own measure."""

import subprocess

import numpy as np
import pytest

from lifelong.report.escaping import with_formulas
from lifelong.report.intervals import Estimate
from lifelong.report.tables import Bold, Column, Table
from tests.project import ROOT
from tests.report.test_page import Page
from tests.report.test_tables import TABLE

NAMES = [
    "Follow the leader, with a very long name indeed",
    "W" * 80,
    "店" * 9,
    with_formulas(r"DP, $\alpha = \frac{1}{2}$"),
]


def wide(columns, rows):
    values = np.random.default_rng(0).normal(size=(rows, columns)) * np.logspace(-9, 6, columns)
    cells = [[Bold(Estimate(v, v - abs(v) / 90, v + abs(v) / 90)) for v in row] for row in values]
    headings = [Column(f"{NAMES[k % 4]} {k}") for k in range(columns + 1)]
    return Table(headings, [[NAMES[k % 4], *row] for k, row in enumerate(cells)])


def overfull(folder, tables, options="twocolumn"):
    """LaTeX's complaints about anything that is wider than its column or higher than its page."""
    for k, table in enumerate(tables):
        (folder / f"{k}.tex").write_text(table, encoding="utf-8")
    body = "".join(f"\\input{{{k}}}\n\n" for k in range(len(tables)))
    paper = f"\\documentclass[{options}]{{article}}\\begin{{document}}{body}\\end{{document}}"
    (folder / "paper.tex").write_text(paper)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    return [line for line in done.stdout.splitlines() if line.startswith("Overfull")]


def test_a_table_in_blocks_loses_no_value_and_repeats_the_names():
    rows = [[f"row{r}", *(10_000 * r + k for k in range(12))] for r in (1, 2)]
    latex = Table([Column(f"c{k}") for k in range(13)], rows).latex()
    assert all(latex.count(f"{value:,} ") == 1 for row in rows for value in row[1:])
    assert latex.count("row1") == latex.count("c0") == 2


@pytest.mark.latex
def test_wide_long_and_awkward_tables_fit_a_column_or_the_width_that_is_asked_for(tmp_path):
    prose = Table([Column("a"), Column("b"), Column("c")], [[" ".join(NAMES)] * 3] * 9)
    tables = [TABLE, prose, wide(1, 1), wide(7, 4), wide(30, 5), wide(4, 300), wide(2, 0)]
    assert not overfull(tmp_path, [table.latex() for table in tables])
    assert overfull(tmp_path, [wide(7, 4).latex(4.7)])
    assert not overfull(tmp_path, [table.latex(4.7) for table in tables], "onecolumn")


@pytest.mark.latex
def test_every_table_of_every_subject_fits_a_column(tmp_path, project):
    sales = {"kind": "table", "path": str(ROOT / "examples/sales.csv")}
    rows = "".join(f"{t},{t % 7},{t % 7 + t % 5 / 10},{t % 7 - t % 3 / 4}\n" for t in range(60))
    project.write(f"t,y,a,b\n{rows}", "forecasts.csv")
    colla = {"graph": "line", "atoms": 2, "ridge": 0.1, "sparsity": 0.01, "shrinkage": 0.01}
    linear = {"kind": "linear", "tasks": 500, "samples": 1000, "dimension": 10}
    config = {
        "seeds": [0, 1],
        "draws": 2,
        "datasets": {
            "sphere": linear,
            "planted": {"kind": "planted", "tasks": 9},
            "sales": sales | {"task_column": "shop", "target": "revenue"},
        },
        "scenarios": {
            "easy": {"dataset": "sphere", "delay": 1, "switches": 2},
            "judged": {"dataset": "sphere"},
            "load": {"forecasts": {"path": "forecasts.csv", "target": "y", "time_column": "t"}},
        },
        "transfer": {
            "agents": {"dataset": "planted", "agents": 3, "methods": {"stl": {}, "colla": colla}},
            "sales": {"dataset": "sales", "methods": {"stl": {}, "mixed": {}}, "model": "best"},
        },
        "sweeps": {"rates": {"scenario": "judged", "over": {"scenarios.judged.delay": [0, 1]}}},
        "figures": {"dpi": 30, "formats": ["png"], "weights": False, "losses": False},
    }
    project.run(config)
    saved = Page((project.results / "report.html").read_text(encoding="utf-8")).downloads()
    tables = [text.decode() for name, text in saved.items() if name.endswith(".tex")]
    tables += [path.read_text(encoding="utf-8") for path in project.results.rglob("*.tex")]
    assert len(tables) > 30 and not overfull(tmp_path, tables)


def test_a_formula_counts_as_wide_as_it_is_set_and_not_as_it_is_typed():
    latex = Table([Column("a"), Column("b"), Column("c")], [[NAMES[-1], 1.5, 2.5]]).latex()
    assert latex.count(r"\begin{tabular}") == 1 and "parbox" not in latex
