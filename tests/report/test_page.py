import base64
import csv
import os
from datetime import datetime
from html.parser import HTMLParser

import numpy as np
import pytest

from lifelong.report.chapters import chapters
from lifelong.report.options import FigureOptions
from lifelong.report.page import render_page
from lifelong.report.scenarios.figures import regret_figure
from lifelong.report.style import styled
from lifelong.report.summary import summary_text
from tests.project import ROOT
from tests.report import results
from tests.report.browser import title_in_chromium

NAME = "<b>a&b</b></pre><script>" + "x" * 80
PROBE = """document.title = [
  document.querySelectorAll("b").length,
  [...document.images].filter(image => image.naturalWidth > 0).length,
  performance.getEntriesByType("resource").length,
  document.body.innerText.includes("<b>a&b</b>"),
  document.documentElement.scrollWidth <= innerWidth,
].join()"""


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self.text = source, [], ""
        self.feed(source[source.index("<body>") :])

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def downloads(self):
        links = [link for _, link in self.tags if "download" in link]
        return {a["download"]: base64.b64decode(a["href"].partition(",")[2]) for a in links}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, options = tmp_path_factory.mktemp("run"), FigureOptions(dpi=50)
    names = [NAME, *map(str, range(69))]
    finals, labels = {"ftl": [1, 2], "ewa_ll": [3, 5]}, {"ftl": NAME}
    scenario = results.scenario(folder, finals, representations=names, labels=labels)
    errors = np.random.default_rng(0).uniform(5, 25, (5, 40))
    data = {"dataset": results.SHOPS | {"path": {"name": "sales.csv", "sha256": "0a" * 32}}}
    finals = {"stl": errors, "ella": 0.8 * errors}
    study = results.study(folder, finals, settings=data, notes='["Left out 3 rows."]')
    files = [folder / "easy.png", folder / "easy.pdf"]
    with styled(options):
        regret_figure(scenario, options).save(files)
    return chapters([scenario.path], [study.path], [], {}), {"figures/easy": files}


@pytest.fixture(scope="module")
def page(run):
    return Page(render_page(*run, {"python": "3.11.7", "numpy": "2.4.6, 2.5.0"}))


def test_the_page_needs_no_other_file_and_keeps_names_as_text(page):
    assert NAME in page.text
    tags = [tag for tag, _ in page.tags]
    assert "b" not in tags and tags.count("script") == 1  # ours, for the long table
    links = [tag[key] for _, tag in page.tags for key in ("src", "href") if key in tag]
    assert links and all(link.startswith(("data:", "#")) for link in links)


def test_the_page_and_the_summary_open_with_the_same_answer(run, page):
    lines = [line.strip() for line in summary_text(run[0]).splitlines()]
    assert "40 shops" in lines[1] and "Note: Left out 3 rows." in lines[:8]
    assert all(line in page.text[:1000] for line in lines[:4])


def test_what_several_chapters_remark_is_said_once_and_names_them(tmp_path):
    errors = np.arange(1.0, 9).reshape(2, 4)
    study = results.study(tmp_path, {"stl": errors}, notes='["Left out 3 rows.", "Its own."]')
    scenario = results.scenario(tmp_path, {"ftl": [1]}, notes='["Left out 3 rows."]')
    text = summary_text(chapters([scenario.path], [study.path], [], {}))
    own, _, shared = text.partition("For sales and easy")
    assert "Its own." in own and "Left out" not in own and shared.count("Left out") == 1


def test_the_date_is_that_of_the_results_and_a_source_stands_once(tmp_path):
    path = results.scenario(tmp_path, {"ftl": [1]}).path
    os.utime(path, (0, datetime(2020, 3, 4, 12).timestamp()))
    source = render_page(chapters([path], [], [], {}), {}, {}, [["linear", "Made up."]])
    assert [Page(source).text.count(fact) for fact in ("4 March 2020", "Made up.")] == [1, 1]


def test_each_figure_and_table_can_be_saved_whole(run, page):
    saved = page.downloads()
    for path in run[1]["figures/easy"]:
        assert saved[f"figures-{path.name}"] == path.read_bytes()
    tables = page.source.count('<section class="table')
    assert [sum(n.endswith(end) for n in saved) for end in (".csv", ".tex", ".md")] == [tables] * 3
    assert "All 70 rows" in page.text
    assert max(text.count(b"\n") for name, text in saved.items() if name.endswith(".csv")) == 71


def test_a_saved_table_has_the_headings_and_labels_of_the_page(page):
    (ranking,) = [text for name, text in page.downloads().items() if "task-best-first.csv" in name]
    head, first, _ = csv.reader(ranking.decode("utf-8-sig").splitlines())
    assert head[:4] == ["Algorithm", "Meta-regret", "Meta-regret (low)", "Meta-regret (high)"]
    assert first[:2] == [NAME, "1.5"]


def test_each_note_is_a_paragraph_of_its_own(tmp_path):
    path = results.scenario(tmp_path, {"ftl": [1]}, notes='["The first.", "The second."]').path
    source = render_page(chapters([path], [], [], {}), {}, {})
    assert "The first.</p>" in source and "</dfn> The second.</p>" in source


def test_the_page_says_what_made_it(page):
    for fact in ("python 3.11.7", "numpy 2.4.6, 2.5.0", "sales.csv", "0a" * 32, "provenance/"):
        assert fact in page.text
    assert "kind: ogd" in page.text and "null" not in page.text


def test_the_files_of_release_1_still_give_a_report():
    folder = ROOT / "tests/fixtures/format_1/results"
    files = ("regret/easy.nc", "transfer/study.nc", "sweeps/dropout.nc")
    found = chapters(*([folder / name] for name in files), {})
    text = Page(render_page(found, {}, {})).text
    assert all(title in text for title in ("Scenario: easy", "Study: study", "Sweep: dropout"))


@pytest.mark.browser
@pytest.mark.parametrize("width", [500, 1280])
def test_the_page_in_chromium(page, tmp_path, width):
    assert title_in_chromium(page.source, PROBE, tmp_path, width) == "0,1,0,true,true"
