"""What must cost a player nothing: two tabs, Undo, links, files and a lost network."""

import io
import re

import chess.pgn
from playwright.sync_api import expect

from tests.web.browser.driving import (
    button,
    expect_cell,
    expect_moves,
    link,
    listed_moves,
    load,
    note,
    play,
    saved_text,
    status,
    visit,
)

LOST_QUEEN = b'[Event "Club"]\n[White "Ann"]\n[Result "0-1"]\n\n1. e4 e5 2. Qh5 Nc6 3. Qxe5+ 0-1\n'


def recent(page):
    page.goto("/#/")
    expect(page.locator(".gallery")).to_be_visible()
    return page.locator(".recent .muted")


def shared(page):
    button(page, "Share").click()
    return page.get_by_label("Link to this game").input_value()


def test_an_older_tab_never_overwrites_a_game(wide_page):
    page, old = wide_page, wide_page.context.new_page()
    visit(page, "tictactoe", "a1 a2 b1 b2")
    visit(old, "tictactoe", "a1 a2 b1 b2")
    play(page, "c1")
    button(old, "Flip").click()
    button(old, "Back one move").click()
    expect(status(old)).to_contain_text("Move 3 of 4")
    old.evaluate("dispatchEvent(new Event('pagehide'))")
    expect(recent(page)).to_have_text([re.compile("X wins · 5 moves")])
    button(old, "Forward one move").click()
    expect(status(old)).to_have_text("X to move.")
    play(old, "c3")
    expect(recent(old)).to_have_text([re.compile("^5 moves"), re.compile("X wins · 5 moves")])


def test_redo_brings_back_what_undo_took_and_a_resignation_finishes_a_game(wide_page):
    page = wide_page
    visit(page, "tictactoe", "a1 a2 b1 b2")
    expect(button(page, "Redo")).to_be_disabled()
    listed_moves(page).nth(2).click()
    expect(status(page)).to_contain_text("Move 3 of 4")
    for left in ("a1 a2", "a1"):
        button(page, "Undo").click()
        expect_moves(page, left)
    page.reload()
    for back in ("a1 a2", "a1 a2 b1 b2"):
        button(page, "Redo").click()
        expect_moves(page, back)
    expect(status(page)).to_contain_text("Move 3 of 4")

    button(page, "Go to the end").click()
    button(page, "Resign").click()
    expect(status(page)).to_have_text("X resigns. O wins.")
    button(page, "Undo").click()
    expect(status(page)).to_have_text("X to move.")
    expect_moves(page, "a1 a2 b1 b2")
    button(page, "Redo").click()
    expect(status(page)).to_have_text("X resigns. O wins.")
    expect(recent(page)).to_have_text([re.compile("X resigns. O wins · 4 moves")])
    expect(page.locator(".go-on")).to_have_count(0)


def test_a_link_opens_the_position_on_show(wide_page):
    page = wide_page
    visit(page, "tictactoe", "a1 a2 b1")
    listed_moves(page).first.click()
    expect(status(page)).to_contain_text("Move 1 of 3")
    stepped_back = shared(page)
    visit(page, "checkers", seats=("random", "random"))
    expect(listed_moves(page).first).to_be_visible()
    button(page, "Pause").click()
    expect(status(page)).to_contain_text("Paused.")
    paused, moves = shared(page), listed_moves(page).all_inner_texts()
    page.evaluate("localStorage.clear()")
    page.goto(stepped_back)
    expect(status(page)).to_have_text("Move 1 of 3. O to move.")
    expect_cell(page, "a2", "empty")
    page.goto(paused)
    expect(status(page)).to_contain_text("Paused.")
    expect(listed_moves(page)).to_have_text(moves)


def test_a_loaded_game_is_reviewed_and_another_move_starts_a_new_one(wide_page):
    page = wide_page
    visit(page, "chess")
    page.get_by_role("switch").uncheck()
    load(page, "club.pgn", LOST_QUEEN)
    expect(note(page)).to_have_text("The record ends here: 0-1.")
    expect(page.locator(".moves li .muted")).to_have_text(list("12345"))
    button(page, "Graph every move").click()
    button(page, "Go to the start").click()
    expect(page.locator(".moves li:has(.blunder) button")).to_have_text(["Qxe5+"])
    expect(page.locator(".graph circle.blunder")).to_have_count(1)
    button(page, "Worst move").click()
    expect(page.locator(".verdict")).to_contain_text("Move 5, Qxe5+, is a blunder. Better was")

    button(page, "Back one move").click()
    expect(status(page)).to_contain_text("Move 4 of 5")
    play(page, "f1", "c4")
    expect(page.locator(".moves .blunder")).to_have_count(0)
    expect(page.locator(".side")).not_to_contain_text(re.compile("Ann|Club"))
    tags = chess.pgn.read_headers(io.StringIO(saved_text(page, "PGN")))
    assert (tags["Event"], tags["White"], tags["Result"]) == ("?", "Person", "*")
    expect(recent(page)).to_have_text([re.compile("^5 moves"), re.compile("^0-1 · 5 moves")])


def test_a_new_game_asks_for_a_side_and_no_bot_moves_for_you(wide_page):
    page = wide_page
    visit(page, "tictactoe", seats=("human", "random"))
    page.get_by_label("Who plays X").select_option("random")
    expect(status(page)).to_have_text("Paused. X to move.")
    page.get_by_label("Who plays O").select_option("human")
    expect(status(page)).to_have_text("Your move, O.")

    visit(page, "pinpoint")
    button(page, "New game").click()
    page.get_by_label("Players").last.select_option("3")
    page.get_by_label("You play").select_option("Player 3")
    page.get_by_label("Opponent").select_option("random")
    button(page, "Start").click()
    expect(status(page)).to_have_text("Your move, Player 3.")
    assert "s=random&s=random&s=human" in page.url


def test_why_a_move_scored_stays_until_the_players_next(wide_page):
    page = wide_page
    visit(page, "pinpoint", "RRGG RRPP R@a1 R@b1", seats=("human", "random"))
    button(page, "red piece").click()
    play(page, "c1")
    expect(listed_moves(page)).to_have_count(6)
    expect(page.locator(".status")).to_contain_text("Player 1 scored 3 on c1: ")
    page.get_by_label("Who plays Player 2").select_option("human")
    page.locator(".cell.legal").last.click()
    expect(listed_moves(page)).to_have_count(7)
    expect(page.locator(".status")).not_to_contain_text("on c1:")


def test_every_message_of_a_lost_network_goes_once_it_is_back(wide_page):
    page, errors = wide_page, wide_page.locator(".error:visible")
    page.expected_errors.append("ERR_INTERNET_DISCONNECTED")
    visit(page, "chess", "e4")
    for act, shown in [
        (lambda: load(page, "club.pgn", LOST_QUEEN), page.get_by_text("Loaded club.pgn")),
        (lambda: page.goto("/#/"), page.locator(".recent")),
        (lambda: page.goto(link("tictactoe", "b2")), listed_moves(page)),
    ]:
        page.context.set_offline(True)
        act()
        expect(errors).to_contain_text("Cannot reach the server")
        page.context.set_offline(False)
        expect(shown).to_be_visible()
        expect(errors).to_have_count(0)
