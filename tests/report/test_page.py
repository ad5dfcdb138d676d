import os
import re
import shutil
from html.parser import HTMLParser

import pytest

from tests.project import SMALL, Project, edited

NAME = "<b>a&b</b>"
PROBE = """<script>addEventListener("load", () => { document.title = [
  document.querySelectorAll("b").length,
  [...document.images].filter(image => image.naturalWidth > 0).length,
  performance.getEntriesByType("resource").length,
  document.body.innerText.includes("<b>a&b</b>"),
  document.documentElement.scrollWidth <= innerWidth,
].join() })</script>"""


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("reported"))
    (project.folder / "losses.csv").write_text(f"{NAME},</pre><script>\n0,1\n1,3\n")
    sphere = {"kind": "linear", "tasks": 1000, "samples": 300, "dimension": 10}
    easy = {"dataset": "sphere", "learner": {"lipschitz": 4}}
    scenarios = {
        "centred": easy,
        "literal": easy | {"loss_bound": 1, "centre_losses": False},
        "given": {"losses": "losses.csv"},
    }
    algorithms = {"ewa_ll": {}, "ftl_dp": {"dropout": 0.1}}
    changes = {"datasets__sphere": sphere, "scenarios": scenarios, "algorithms": algorithms}
    project.run(edited(SMALL, seeds=list(range(6)), **changes))
    return project


def test_the_page_needs_no_other_file_and_keeps_names_as_text(reported):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed((reported.results / "report.html").read_text(encoding="utf-8"))
    assert NAME in texts
    assert not {"b", "script"} & {tag for tag, _ in tags}
    links = [a[key] for _, a in tags for key in ("src", "href") if key in a]
    assert links and all(link.startswith(("data:", "#")) for link in links)


def test_the_literal_reading_flips_the_verdict_on_dropout(reported):
    page = (reported.results / "report.html").read_text(encoding="utf-8")
    row = r"<td>(\w+)</td>\s*<td[^>]*>[^<]*FTL-DP is much better[^<]*</td>\s*<td[^>]*>([^<]*)"
    assert dict(re.findall(row, page)) == {"centred": "holds", "literal": "does not hold"}


@pytest.mark.browser
def test_the_page_in_chromium(reported):
    page = reported.folder / "probed.html"
    page.write_bytes((reported.results / "report.html").read_bytes() + PROBE.encode())
    quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
    flags = ["--headless", "--no-first-run", *(f"--disable-{what}" for what in quiet)]
    flags += [
        f"--user-data-dir={reported.folder / 'profile'}",
        *["--no-sandbox"] * (os.geteuid() == 0),
    ]
    dom = reported.call(
        [shutil.which("chromium") or "chromium", *flags, "--dump-dom", page.as_uri()]
    )
    assert "<title>0,3,0,true,true</title>" in dom
