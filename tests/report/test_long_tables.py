"""Any row of a long table can be found by name, in a page of bounded size."""

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from lifelong.report import page
from lifelong.report.chapters import Chapter
from lifelong.report.outputs import Figure
from lifelong.report.sections import Section
from lifelong.report.tables import Column, Table
from tests.report.browser import title_in_chromium
from tests.report.test_page import Page


def shops(rows, columns):
    values = np.random.default_rng(0).normal(size=(rows, columns - 1)).tolist()
    cells = [[f"shop <{k}>", *row] for k, row in enumerate(values)]
    return Table([Column(f"c{k}") for k in range(columns)], cells, "Shops", file="shops.csv")


def rendered(*tables):
    return page.render_page([Chapter("Study", Section(parts=list(tables)))], {}, {})


def test_every_row_and_column_of_thousands_is_in_the_page_itself():
    table = shops(3000, 12)
    source = rendered(table).replace("\N{MINUS SIGN}", "-")
    row = "".join(f"<td>{value:.4g}</td>" for value in table.rows[1234][1:])
    assert f"shop &lt;1234&gt;</td>{row}" in source and "leaves out" not in source
    assert source.count("shop &lt;") == 3000 + 16


def test_a_table_of_thousands_of_rows_is_saved_whole():
    (saved,) = Page(rendered(shops(3000, 4))).downloads().values()
    assert saved.count(b"\n") == 3001


@pytest.mark.parametrize(
    ("rows", "columns", "lacks"), [(500, 60, "of 60 columns."), (5000, 8, "of 5,000 rows.")]
)
def test_past_the_limit_columns_go_and_then_rows_and_the_page_says_so(
    monkeypatch, rows, columns, lacks
):
    monkeypatch.setattr(page, "MOST_BYTES", 200_000)
    source = rendered(shops(rows, columns), shops(40, 3))
    assert 160_000 < len(source.encode()) < 210_000
    assert source.count("leaves out") == 1 and lacks in source and "shops.csv" in source
    assert ("shop &lt;499&gt;" in source) and (f"shop &lt;{rows // 2}&gt;" in source) == (
        rows < 999
    )


def test_past_the_limit_the_last_figures_go_and_the_page_names_their_files(monkeypatch, tmp_path):
    text = PngImagePlugin.PngInfo()
    text.add_text("Parts", "[]")
    text.add_text("Description", "Noise.")
    noise = np.random.default_rng(0).integers(256, size=(200, 200), dtype=np.uint8)
    Image.fromarray(noise).save(tmp_path / "noise.png", pnginfo=text, dpi=(100, 100))
    figures = {f"figures/f{k}": [tmp_path / "noise.png"] for k in range(6)}
    parts = [Figure("scenario", stem, "", "Noise.") for stem in figures]
    monkeypatch.setattr(page, "MOST_BYTES", 200_000)
    source = page.render_page([Chapter("Scenario", Section(parts=parts))], figures, {})
    assert len(source.encode()) < 200_000 and "figures/f5.*" in source
    assert source.count("<img") == 3 and source.count("leaves out a figure") == 3


@pytest.mark.browser
def test_the_search_box_finds_names_whatever_their_case(tmp_path):
    probe = """const box = document.querySelector("input"); box.value = "SHOP <123";
    box.dispatchEvent(new Event("input"));
    document.title = [box.hidden, document.querySelector(".ends td").textContent.slice(6, -1),
      document.querySelector("output").value]"""
    assert title_in_chromium(rendered(shops(3000, 4)), probe, tmp_path) == "false,123,11 found"


@pytest.mark.browser
@pytest.mark.parametrize(("typed", "name"), [("Zurich", "Zürich"), ("lodz", "Łódź")])
def test_the_search_ignores_accents_and_heeds_a_box_that_the_browser_refilled(
    tmp_path, typed, name
):
    table = shops(100, 4)
    table.rows[50][0] = name
    probe = f"""document.querySelector("input").value = "{typed}";
    window.setTimeout = (later) => later();
    dispatchEvent(new Event("pageshow"));
    document.title = document.querySelector(".ends td").textContent"""
    assert title_in_chromium(rendered(table), probe, tmp_path) == name
