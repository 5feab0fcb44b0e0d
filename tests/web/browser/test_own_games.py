"""A user's game, with a picture and without."""

import pytest
from playwright.sync_api import expect

import outplay
from tests.support.serving import serving
from tests.support.shared import EXAMPLES
from tests.web.browser.driving import (
    button,
    click,
    expect_cell,
    expect_moves,
    fits_the_screen,
    listed_moves,
    note,
    play,
    press,
    status,
    visit,
)

MARKUP = "<img/src=x/onerror=alert(1)>&m=#"


class Walk(outplay.Game):
    """Its moves share their clicks, and all that it says looks like markup."""

    num_players = 1
    turn = 0

    def __init__(self):
        self.last = None

    def moves(self):
        return ["short", "long", MARKUP, "spoil"]

    def play(self, move):
        self.last = move

    def payoff(self, player):
        return 0

    def outplay_picture(self):
        return {
            "cells": [[MARKUP, {"colour": "pink"} if self.last == "spoil" else None]],
            "clicks": {"short": (0, 0), "long": [(0, 0), (0, 1)]},
            "players": [{"name": MARKUP, "score": MARKUP, "hand": [MARKUP]}],
            "note": MARKUP,
        }


@pytest.fixture(scope="module")
def server():
    names = ("nim", "hex", "domineering", "twenty_one")
    games = (str(EXAMPLES / f"{name}.py") for name in names)
    with serving(*games, Walk(), options=["players=2..3"]) as url:
        yield url


def test_a_game_without_a_picture_has_its_text_and_buttons(page):
    page.goto("/")
    press(page.get_by_role("link", name="Nim"))
    page.get_by_label("Who plays Player 2").select_option("human")
    expect(page.locator(".tray button")).to_have_count(12)
    press(button(page, "Hint"))
    expect(page.locator(".tray .hinted")).to_have_text("0,2")
    for move in ("0,3", "1,4", "2,5"):
        press(page.locator(".tray").get_by_text(move))
        expect(listed_moves(page).last).to_have_text(move)
    expect(status(page)).to_have_text("Player 1 wins.")
    expect(note(page)).to_have_text("Player 1 played 2,5. Payoffs: 1, \u22121.")
    assert fits_the_screen(page)


def test_chance_is_drawn_for_the_player_and_undone_with_the_move(wide_page):
    visit(wide_page, "twentyone")
    button(wide_page, "roll").click()
    expect(note(wide_page)).to_contain_text("Chance gave")
    pips = listed_moves(wide_page).last.inner_text()
    expect(wide_page.get_by_label("Position")).to_have_text(f"totals: {pips}  0")
    button(wide_page, "Undo").click()
    expect_moves(wide_page, "")
    button(wide_page, "New game").click()
    wide_page.locator("dialog").get_by_label("Players").select_option("3")
    button(wide_page, "Start").click()
    expect(wide_page.get_by_label("Position")).to_have_text("totals: 0  0  0")


def test_the_examples_with_pictures_are_played_by_clicks(page):
    visit(page, "domineering")
    play(page, "row 1, column 2")
    expect_cell(page, "row 2, column 2", "blue block, last move")
    visit(page, "hex", " ".join(f"d{row} a{row}" for row in range(1, 7)))
    play(page, "d7")
    expect(status(page)).to_have_text("Red wins.")
    expect(page.locator(".board .labels text")).to_have_text(list("1234567abcdefg"))
    assert fits_the_screen(page)


def test_shared_clicks_are_asked_about_and_text_stays_text(page):
    visit(page, "walk")
    click(page, "row 0, column 0")
    press(button(page, "short"))
    expect_moves(page, "short")
    play(page, "row 0, column 0", "row 0, column 1")
    press(button(page, MARKUP))
    expect_moves(page, f"short long {MARKUP}")
    page.reload()
    expect_moves(page, f"short long {MARKUP}")
    expect_cell(page, "row 0, column 0", MARKUP)
    expect(note(page)).to_have_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    assert fits_the_screen(page)


def test_a_malformed_picture_is_named_and_the_game_goes_on(wide_page):
    wide_page.expected_errors.append("status of")
    visit(wide_page, "walk")
    button(wide_page, "spoil").click()
    place = "Walk.outplay_picture()['cells'][0][1]['colour'] must be"
    expect(wide_page.locator(".status .error")).to_contain_text(place)
    button(wide_page, MARKUP).click()
    expect_moves(wide_page, MARKUP)
