import base64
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
    assert lines[1] == "Sharing between the 40 shops lowers the error in revenue by 20%."
    assert "Note: Left out 3 rows." in lines[:5]
    assert all(line in page.text[:700] for line in lines[:5])


def test_a_note_on_a_dataset_is_made_once(tmp_path):
    errors, notes = np.arange(1.0, 9).reshape(2, 4), '["Left out 3 rows."]'
    study = results.study(tmp_path, {"stl": errors}, notes=notes)
    for dataset, count in ((results.SHOPS, 1), (results.SHOPS | {"target": "cost"}, 2)):
        scenario = results.scenario(tmp_path, {"ftl": [1]}, {"dataset": dataset}, notes=notes)
        found = chapters([scenario.path], [study.path], [], {})
        assert summary_text(found).count("Left out") == count


def test_each_figure_and_table_can_be_saved_whole(run, page):
    saved = page.downloads()
    for path in run[1]["figures/easy"]:
        assert saved[f"figures-{path.name}"] == path.read_bytes()
    tables = sum(tag == "table" for tag, _ in page.tags) - 1  # the long one also has its ends
    assert [sum(n.endswith(end) for n in saved) for end in (".csv", ".tex", ".md")] == [tables] * 3
    assert "All 70 rows" in page.text
    assert max(text.count(b"\n") for name, text in saved.items() if name.endswith(".csv")) == 71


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
