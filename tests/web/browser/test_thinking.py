"""Searches on the page: watching them, stopping them, and a server that is slow, busy or gone."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.web.browser.driving import (
    button,
    cells_that_are,
    click,
    expect_moves,
    listed_moves,
    note,
    play,
    press,
    status,
    visit,
)

AGAINST_EASY = ("human", "easy")


def hold(page, route):
    """Requests to this route wait in the list until the test lets them go on."""
    held = []
    page.route(f"**/api/{route}", lambda request: held.append(request))
    return held


def test_an_analysis_is_drawn_as_it_goes_and_can_be_stopped(page):
    visit(page, "connect4", "4")
    page.get_by_role("switch").uncheck()
    press(button(page, "Analyse"))
    expect(page.locator(".board .candidate.best text")).to_have_text(re.compile(r"\d"))
    expect(page.locator(".expected")).to_have_text(re.compile(r"Expects [1-7] [1-7] [1-7]"))
    press(button(page, "Stop"))
    expect(button(page, "Stop")).to_be_disabled()
    expect(page.locator(".thought tbody td:not(.effort)")).to_have_text(
        [re.compile(r"^\u2212?\d")] * 4
    )
    expect_moves(page, "4")


def test_a_hint_finds_the_win_and_the_graph_shows_the_mistake(wide_page):
    page = wide_page
    visit(page, "tictactoe", "a1 a2 b2 b1")
    button(page, "Hint").click()
    expect(note(page)).to_have_text("Hint: c3")
    expect(page.locator(".board .candidate text")).to_have_text(["!"])
    button(page, "Graph every move").click()
    line = page.locator(".graph polyline")
    expect(line).to_have_attribute("points", re.compile(r"^(\S+ ){4}\S+$"))
    start, _, after_mistake, *_ = (
        float(point.split(",")[1]) for point in line.get_attribute("points").split()
    )
    assert after_mistake < start
    page.locator(".graph svg").click(position={"x": 8, "y": 30})
    expect(status(page)).to_have_text("Move 0 of 4. X to move.")


def test_pinpoint_is_dealt_and_its_bot_gives_reasons(wide_page):
    visit(wide_page, "pinpoint", seats=("medium", "human"))
    expect(listed_moves(wide_page)).to_have_count(3)
    expect(wide_page.locator(".reasons")).to_contain_text("Scores 1: a lone pin.")


def test_a_hint_takes_its_pin_in_hand_and_a_deal_leaves_the_move_marked(wide_page):
    visit(wide_page, "pinpoint", position="10/10/10/10/10/10/10/10/10/YYYYY5 J,YY 0,0 1")
    button(wide_page, "Hint").click()
    expect(note(wide_page)).to_have_text("Hint: JY@f1")
    click(wide_page, "f1")
    expect(listed_moves(wide_page)).to_have_text(["JY@f1", re.compile("[RGPYJ]{4}")])
    assert cells_that_are(wide_page, "last move") == {"f1"}
    assert cells_that_are(wide_page, "changed colour") == {"a1", "b1", "c1", "d1", "e1"}


def test_two_bots_play_until_paused(wide_page):
    visit(wide_page, "checkers", seats=("random", "random"))  # it cannot end before the pause
    expect(listed_moves(wide_page).nth(1)).to_be_visible()
    button(wide_page, "Pause").click()
    expect(status(wide_page)).to_contain_text("Paused.")
    plies = listed_moves(wide_page).count()
    button(wide_page, "Undo").click()
    expect(listed_moves(wide_page)).to_have_count(plies - 1)
    button(wide_page, "Go on").click()
    expect(listed_moves(wide_page).nth(plies)).to_be_visible()


def test_undo_takes_back_the_bots_answer_too(wide_page):
    visit(wide_page, "tictactoe", "b2 a1 c3 a3", AGAINST_EASY)
    button(wide_page, "Undo").click()
    expect_moves(wide_page, "b2 a1")


@pytest.mark.parametrize("action", [["Undo"], ["New game", "Start"]])
def test_a_late_answer_is_dropped(wide_page, action):
    page = wide_page
    page.clock.install()
    held = hold(page, "analyse")
    visit(page, "tictactoe", "b2", AGAINST_EASY)
    page.clock.fast_forward(3000)
    expect(note(page)).to_contain_text("Compiling")
    for name in action:
        button(page, name).click()
    expect_moves(page, "")
    held[0].continue_()
    play(page, "a1")
    page.clock.fast_forward(3000)
    expect(note(page)).to_contain_text("Compiling")
    expect_moves(page, "a1")
    assert [each.request.post_data_json["moves"] for each in held] == [["b2"], ["a1"]]


def test_stop_makes_a_bot_play_what_it_has(wide_page):
    page = wide_page
    page.clock.install()
    visit(page, "tictactoe", "a1 b2 a2")
    page.clock.pause_at("2100-01-01")
    page.get_by_label("Who plays O").select_option("expert")
    expect(page.locator(".thought strong")).to_have_text("a3")
    button(page, "Stop").click()
    expect_moves(page, "a1 b2 a2 a3")


def test_a_resignation_ends_the_game_until_it_is_undone(wide_page):
    def resign(request):
        last = json.loads(request.fetch().text().splitlines()[-1])
        last["result"]["resigns"] = True
        request.fulfill(body=json.dumps(last) + "\n")

    wide_page.route("**/api/analyse", resign)
    visit(wide_page, "tictactoe", "b2", AGAINST_EASY)
    expect(wide_page).to_have_url(re.compile("resigned=1"))
    wide_page.reload()
    expect(status(wide_page)).to_have_text("O resigns. X wins.")
    button(wide_page, "Undo").click()
    expect(status(wide_page)).to_have_text("Your move, X.")


def test_a_second_click_does_not_replace_a_move_on_its_way(wide_page):
    visit(wide_page, "tictactoe")
    held = hold(wide_page, "position")
    click(wide_page, "a1", "b2")
    held[0].continue_()
    expect_moves(wide_page, "a1")


def test_a_busy_server_is_asked_again(wide_page):
    wide_page.expected_errors.append("503")
    busy = {"status": 503, "headers": {"Retry-After": "1"}, "body": json.dumps({"error": "Busy."})}
    wide_page.route("**/api/analyse", lambda request: request.fulfill(**busy))
    visit(wide_page, "tictactoe", "b2", AGAINST_EASY)
    expect(note(wide_page)).to_contain_text("The server is busy")
    wide_page.unroute("**/api/analyse")
    expect(listed_moves(wide_page)).to_have_count(2)


def test_a_move_waits_for_a_lost_server(wide_page):
    wide_page.expected_errors.append("ERR_INTERNET_DISCONNECTED")
    visit(wide_page, "tictactoe", "b2")
    wide_page.context.set_offline(True)
    click(wide_page, "a1")
    expect(wide_page.locator(".status .error")).to_contain_text("Cannot reach the server")
    wide_page.context.set_offline(False)
    expect_moves(wide_page, "b2 a1")
    expect(wide_page.locator(".status .error")).to_be_hidden()
