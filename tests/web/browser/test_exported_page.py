"""What `outplay export --to web` writes, from a plain static host."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.exports import export, hosting, node_tool, program, recipe
from tests.web.browser.driving import button, fits_the_screen, press

HOSTILE = """
import random, outplay

class Cups(outplay.Game):
    outplay_hidden = {"cups": outplay.OWNER}

    def __init__(self, seed=None):
        self.cups, self.said, self.turn = random.Random(seed).sample([111, 222], 2), None, 0

    def moves(self):
        return [] if self.said else ["<img src=x onerror=alert(1)>", "*/ ${x}"]

    def play(self, move):
        self.said = move

    def payoff(self, player):
        return self.cups[player] - self.cups[1 - player]

    def outplay_picture(self):
        return {"cells": [self.cups]}

Cups.__name__ = "</title><b>Cups"
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with hosting(folder) as url:
        yield folder, url


@pytest.fixture(scope="module")
def connect4(site):
    export("connect4", site[0] / "connect4")


@pytest.mark.usefixtures("connect4")
@pytest.mark.parametrize("screen", ["wide", "narrow"])
def test_connect_four_is_drawn_and_played(open_page, site, screen):
    with open_page(screen, site[1]) as page:
        page.goto("/connect4/")
        press(page.locator(".cell").last)
        expect(page.locator(".cell:not([aria-label*=empty])")).to_have_count(2)
        assert fits_the_screen(page)
        press(button(page, "Undo"))
        expect(page.locator(".cell[aria-label*=empty]")).to_have_count(42)


def test_pinpoint_is_drawn_and_its_expert_plays(open_page, site):
    export("pinpoint", site[0] / "pinpoint")
    with open_page("narrow", site[1]) as page:
        page.goto("/pinpoint/")
        pieces = page.locator(".cell:not([aria-label*=empty])")
        expect(page.locator(".cell").first).to_be_visible()
        before = pieces.count()
        page.get_by_label("Player 1").select_option("expert")
        expect(pieces.nth(before + 1)).to_be_attached()
        assert fits_the_screen(page)


def test_a_games_text_stays_text_and_its_secrets_hidden(open_page, site):
    (site[0] / "cups.py").write_text(HOSTILE)
    export(site[0] / "cups.py", site[0] / "cups")
    with open_page("wide", site[1]) as page:
        page.goto("/cups/")
        cups = page.locator(".piece text")
        expect(page.locator("h1")).to_have_text("</title><b>Cups")
        expect(cups).to_have_text([re.compile("111|222"), "?"])
        page.get_by_label("Player 2").select_option("person")
        press(button(page, "New game"))
        expect(cups).to_have_text(["?", "?"])
        press(button(page, "Pass the device to Player 1, and press"))
        press(button(page, "<img src=x onerror=alert(1)>"))
        expect(page.locator(".status")).to_contain_text("Game over")
        assert sorted(cups.all_text_contents()) == ["111", "222"]


def test_with_no_drawing_that_compiles_the_fields_hide_secrets(open_page, site, capsys):
    rules = HOSTILE.partition("def outplay_picture")[0] + "def __str__(self): return repr(object())"
    (site[0] / "fields.py").write_text(rules)
    export(site[0] / "fields.py", site[0] / "fields")
    assert "The page does without __str__()" in capsys.readouterr().err
    with open_page("wide", site[1]) as page:
        page.goto("/fields/")
        expect(page.locator(".fields")).to_contain_text(", ?]")


@pytest.mark.usefixtures("connect4")
def test_the_manuals_page_works_as_it_is_and_through_vite(open_page, site):
    (site[0] / "index.html").write_text('<link rel="icon" href="data:,">' + recipe("html"))
    program(node_tool("vite"), "build", "--base=./", cwd=site[0])
    for path in ("/", "/dist/"):
        with open_page("wide", site[1]) as page:
            page.goto(path)
            expect(page.locator("#move")).to_contain_text("Column")
