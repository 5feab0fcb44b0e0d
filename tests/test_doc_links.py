"""Every link and picture in the manual leads somewhere, and every page can be reached."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from benchmarks import chart
from tests.support.shared import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
MARKDOWN = MarkdownIt().enable("table")


def tokens_of(page):
    return MARKDOWN.parse(page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them from the headings."""
    tokens = tokens_of(page)
    titles = (tokens[at + 1] for at, token in enumerate(tokens) if token.type == "heading_open")
    texts = ("".join(part.content for part in title.children) for title in titles)
    return {re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-") for text in texts}


def links_of(page):
    """Each local one, as a file and an anchor."""
    parts = (part for token in tokens_of(page) for part in token.children or ())
    for part in parts:
        if part.type in ("link_open", "image"):
            url = urlsplit(part.attrGet("href") or part.attrGet("src") or "")
            if not url.scheme:
                target = page.parent / unquote(url.path) if url.path else page
                yield target.resolve(), unquote(url.fragment)


def broken_links_of(page):
    links = set(links_of(page))
    anchors = {
        file: anchors_of(file) for file in {f for f, anchor in links if anchor and f.exists()}
    }
    return {
        f"{file.name}#{anchor}"
        for file, anchor in links
        if not file.exists() or (anchor and anchor not in anchors[file])
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_and_anchor_resolves(page):
    assert broken_links_of(page) == set()


def test_every_page_is_in_a_table_of_contents():
    contents = [page for page in PAGES if page.name == "README.md"]
    assert set(PAGES) - {ROOT / "README.md"} <= {
        file for page in contents for file, _ in links_of(page)
    }


def test_a_broken_link_is_found(tmp_path):
    (page := tmp_path / "a.md").write_text(
        "# `It's` here\n[1](#its-here) [2](a.md#gone) ![3](b.svg) [4](https://example.org/#x)\n\n"
        "| a |\n|---|\n| [5](c.md#x) |\n\n```\n# gone\n[6](d.md)\n```\n"
    )
    assert broken_links_of(page) == {"a.md#gone", "b.svg#", "c.md#x"}


def test_the_chart_shows_the_figures_of_its_page():
    assert chart.PICTURE.read_text(encoding="utf-8") == chart.drawn(), "python -m benchmarks.chart"


def test_the_readmes_figures_are_those_of_the_benchmarks():
    quoted, measured = (
        set(re.findall(r"\d[\d.,]*(?:x| s)\b", page.read_text(encoding="utf-8")))
        for page in (ROOT / "README.md", chart.PAGE)
    )
    assert quoted and quoted <= measured
