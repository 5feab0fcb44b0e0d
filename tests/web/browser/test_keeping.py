"""A game outlasts a reload, and travels as a link or a file."""

import io

import chess.pgn
import pytest
from playwright.sync_api import expect

from tests.web.browser.driving import (
    button,
    expect_cell,
    expect_moves,
    link,
    listed_moves,
    load,
    play,
    press,
    status,
    visit,
)

MARKUP = "<img src=x onerror=alert(1)>"
THREE_GAMES = f"""[White "Ann"]\r\n[Black "Bo"]\r\n\r\n1. e4 e5 *\r\n
[White "{MARKUP}"]\n[Event "{MARKUP}"]\n\n1. d4 d5 2. c4 *\n
[White "Cy"]\n\n1. e5 *\n"""


def test_a_reload_keeps_the_game_and_a_link_shares_it(page, open_page):
    visit(page, "go", "E5", size=9, komi=0.5)
    play(page, "C3")
    page.reload()
    expect_moves(page, "E5 C3")
    press(button(page, "Share"))
    shared = page.get_by_label("Link to this game").input_value()
    assert shared.endswith(link("go", "E5 C3", size=9, komi=0.5))
    with open_page("wide") as other:
        other.goto(shared)
        expect_cell(other, "C3", "white piece, last move")
        expect(other.locator("h1")).to_have_text("Go size 9, komi 0.5")


def test_a_damaged_link_gets_one_message_and_loses_nothing(wide_page):
    page, whole = wide_page, link("chess", "e4 e5 Nf3")
    page.expected_errors.append("422")
    visit(page, "chess", "d4")
    play(page, "d7", "d5")
    for bad, message in [
        (whole.partition("&m=Nf3")[0], "This link is damaged"),
        (whole.replace("v=1", "v=3"), "has version 3"),
        (whole.replace("Nf3", "Nc3"), "This link is damaged"),
        (link("chess", "e4 e4"), "Move 2: 'e4' is not legal"),
        (whole.replace("chess", "%E0%A4%A"), "This link is damaged"),
        (link("shogi"), "has no game called “shogi”"),
    ]:
        page.goto(bad)
        expect(page.get_by_role("alert")).to_contain_text(message)
    page.get_by_role("link", name="Go to your games").click()
    page.get_by_role("link", name="Go on with Chess, after 2 moves").click()
    expect_moves(page, "d4 d5")


def test_the_page_works_when_its_storage_is_damaged(wide_page):
    wide_page.add_init_script("localStorage['outplay.1.games'] = '[{\"link\": \"?\"}, 3, null]'")
    wide_page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    visit(wide_page, "tictactoe")
    play(wide_page, "b2")
    wide_page.reload()
    expect_moves(wide_page, "b2")


def test_a_move_from_an_earlier_position_keeps_the_old_line(page):
    visit(page, "tictactoe", "b2 a1 c3")
    press(listed_moves(page).first)
    expect(status(page)).to_have_text("Move 1 of 3. O to move.")
    expect_cell(page, "a1", "empty")
    press(button(page, "Forward one move"))
    expect_cell(page, "a1", "blue ring")
    play(page, "a3")
    expect_moves(page, "b2 a1 a3")
    page.goto("/#/")
    expect(page.locator(".recent a")).to_have_count(2)
    press(page.locator(".recent a").last)
    expect_moves(page, "b2 a1 c3")


def test_a_file_with_several_games_offers_each(page):
    page.expected_errors.append("422")
    visit(page, "chess")
    load(page, "club.pgn", THREE_GAMES.encode("utf-8-sig"))
    expect(page.locator(".notice")).to_contain_text("Loaded game 1 of 3 in club.pgn: Ann")
    expect_moves(page, "e4 e5")

    page.get_by_role("spinbutton").fill("3")
    press(button(page, "Open"))
    expect(page.locator(".notice .error")).to_contain_text("'e5' is not legal")
    expect_moves(page, "e4 e5")

    page.get_by_role("spinbutton").fill("2")
    press(button(page, "Open"))
    expect_moves(page, "d4 d5 c4")
    expect(page.locator(".seat .name").first).to_have_text(MARKUP)
    expect(page.locator(".comment")).to_contain_text(MARKUP)
    with page.expect_download() as saving:
        press(button(page, "Save PGN"))
    saved = chess.pgn.read_game(io.StringIO(saving.value.path().read_text()))
    assert [move.uci() for move in saved.mainline_moves()] == ["d2d4", "d7d5", "c2c4"]
    assert saved.headers["White"] == MARKUP


@pytest.mark.parametrize(
    "game, kind, moves, written",
    [("checkers", "PDN", "11-15 22-18", "1. 11-15 22-18"), ("go", "SGF", "D4 pass", ";B[dp]")],
)
def test_a_saved_game_loads_again(wide_page, game, kind, moves, written):
    visit(wide_page, game, moves)
    with wide_page.expect_download() as saving:
        button(wide_page, f"Save {kind}").click()
    assert saving.value.suggested_filename == f"{game}.{kind.lower()}"
    assert written in saving.value.path().read_text()
    visit(wide_page, game)
    load(wide_page, saving.value.suggested_filename, saving.value.path().read_bytes())
    expect_moves(wide_page, moves)


def test_a_record_is_saved_whole_even_after_a_reload(wide_page):
    page = wide_page
    page.expected_errors.append("422")
    record = '[ECO "C20"]\n[Result "0-1"]\n\n1. e4 {best} (1. d4) 1... -- 2. Nf3 $2 0-1\n'
    visit(page, "chess")
    load(page, "a.pgn", f'[White "Cy"]\n\n1. e5 *\n\n{record}'.encode())
    page.get_by_role("spinbutton").fill("2")
    press(button(page, "Open"))
    expect_moves(page, "e4 -- Nf3")
    page.reload()
    expect_moves(page, "e4 -- Nf3")
    with page.expect_download() as saving:
        press(button(page, "Save PGN"))
    saved, original = saving.value.path().read_text(), io.StringIO(record)
    assert str(chess.pgn.read_game(io.StringIO(saved))) == str(chess.pgn.read_game(original))
    play(page, "d7", "d5")
    expect_moves(page, "e4 -- Nf3 d5")
