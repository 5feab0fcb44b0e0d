"""Each built-in game, with a mouse at 1280 pixels and a finger at 375."""

import chess
from playwright.sync_api import expect

from tests.web.browser.driving import (
    button,
    cell,
    cells_that_are,
    click,
    expect_cell,
    expect_moves,
    fits_the_screen,
    is_phone,
    listed_moves,
    note,
    play,
    press,
    saved_text,
    status,
    visit,
)


def test_a_whole_game_against_a_level_from_the_first_page(page):
    page.goto("/")
    expect(page.locator(".preview .board")).to_have_count(6)
    assert fits_the_screen(page)
    press(page.get_by_role("link", name="Tic-tac-toe"))
    page.get_by_label("Who plays O").select_option("expert")
    page.get_by_role("switch").uncheck()
    # The last free cell each time, which loses to perfect play.
    while "Your move" in status(page).inner_text():
        plies = listed_moves(page).count()
        click(page, max(cells_that_are(page, "playable")))
        expect(listed_moves(page)).to_have_count(plies + 2)
    expect(status(page)).to_have_text("O wins.")
    assert len(cells_that_are(page, "three in a row")) == 3
    assert cells_that_are(page, "playable") == set()


def test_chess_shows_legal_moves_the_last_move_and_check(page):
    visit(page, "chess", "e4 e5 Bc4 Nc6")
    board = chess.Board("r1bqkbnr/pppp1ppp/2n5/4p3/2B1P3/8/PPPP1PPP/RNBQK1NR w KQkq - 2 3")
    click(page, "d1", "c4")
    targets = {move.uci()[2:] for move in board.legal_moves if move.from_square == chess.C4}
    assert cells_that_are(page, "playable") == targets
    play(page, "f7")
    expect_cell(page, "e8", "black king, in check")
    assert cells_that_are(page, "last move") == {"c4", "f7"}
    assert fits_the_screen(page)

    assert cell(page, "a1").bounding_box()["y"] > cell(page, "a8").bounding_box()["y"]
    press(button(page, "Flip"))
    assert cell(page, "a1").bounding_box()["y"] < cell(page, "a8").bounding_box()["y"]
    play(page, "e8", "f7")
    expect_moves(page, "e4 e5 Bc4 Nc6 Bxf7+ Kxf7")


def test_a_promotion_asks_for_its_piece(page):
    visit(page, "chess", position="7k/4P3/8/8/8/8/8/K7 w - - 0 1")
    click(page, "e7", "e8")
    press(button(page, "Cancel"))
    click(page, "e7", "e8")
    press(button(page, "white knight"))
    expect_moves(page, "e8=N")
    expect(status(page)).to_have_text("A draw.")
    expect(note(page)).to_have_text("Neither side has enough to mate.")


def test_a_piece_can_be_dragged_and_a_bad_drop_moves_nothing(wide_page):
    visit(wide_page, "chess")
    cell(wide_page, "e2").drag_to(cell(wide_page, "e5"))
    cell(wide_page, "g1").drag_to(cell(wide_page, "f3"))
    expect_moves(wide_page, "Nf3")


def test_a_multi_jump_is_made_step_by_step(page):
    visit(page, "checkers", position="B:W10,18,19,27:B6")
    click(page, "6", "15")
    assert cells_that_are(page, "playable") == {"22", "24"}
    click(page, "24")
    expect_moves(page, "")
    click(page, "31")
    expect_moves(page, "6x15x24x31")
    expect_cell(page, "31", "black crowned piece")


def test_any_cell_of_a_column_drops_a_stone(page):
    visit(page, "connect4", "1 2 1 2 1")
    play(page, "column 2, row 6")
    expect_cell(page, "column 2, row 3", "yellow piece, last move")
    play(page, "column 1, row 1")
    expect(status(page)).to_have_text("Red wins.")


def test_go_on_the_large_board_is_aimed_first_by_finger(page):
    page.expected_errors.append("422")
    visit(page, "go", size=9)
    press(button(page, "New game"))
    page.get_by_label("Size").select_option("5")
    page.get_by_label("Handicap").select_option("2")
    press(button(page, "Start"))
    expect(page.locator("dialog .error")).to_contain_text("handicap on 5x5")
    page.get_by_label("Size").select_option("19")
    press(button(page, "Start"))
    expect_cell(page, "Q16", "black piece")
    if is_phone(page):
        click(page, "C16")
        expect_moves(page, "")
        press(button(page, "Aim right"))
        press(button(page, "Play D16"))
        expect_moves(page, "D16")
        click(page, "Q4")
    else:
        play(page, "D16")
    click(page, "Q4")
    expect_moves(page, "D16 Q4")
    assert fits_the_screen(page)


def test_two_passes_end_go_with_a_count_in_which_a_click_marks_a_dead_chain(page):
    walls = " ".join(f"C{row} D{row}" for row in range(1, 10))
    visit(page, "go", f"{walls} B2 G3 B8 G7 A5 pass B5 A1", size=9)
    press(button(page, "pass").first)
    expect(note(page)).to_contain_text("Another pass ends the game")
    press(button(page, "pass").first)
    expect(status(page)).to_have_text("White wins by 34.5 (W+34.5).")
    expect(note(page)).to_contain_text("Area: Black 27, White 54. Komi 7.5. Taken off: 1 dead")
    expect_cell(page, "A1", "dead, counts for black")

    play(page, "D5")
    assert cells_that_are(page, "dead") == {"A1", *(f"D{row}" for row in range(1, 10))}
    play(page, "D9")
    play(page, "A1")
    page.reload()
    # Black is left its 13 stones and the 7 points above them. White has 54 points, A1 and komi.
    expect(status(page)).to_have_text("White wins by 42.5 (W+42.5).")
    assert "RE[W+42.5]" in saved_text(page, "SGF")


def test_pinpoint_has_hands_jokers_patterns_and_reversals(page):
    moves = "RRGG RRPP RJYY R@a1 R@b1 R@c1 R@d1"
    visit(page, "pinpoint", moves, seats=["human"] * 3, players=3)
    expect(page.locator(".seat").nth(2).locator(".hand svg")).to_have_count(3)
    press(button(page, "red piece"))
    play(page, "e1")
    assert cells_that_are(page, "scored") == {"a1", "b1", "c1", "d1", "e1"}
    expect(note(page)).to_contain_text("line of 5")
    press(button(page, "red joker"))
    play(page, "f1")
    assert cells_that_are(page, "changed colour") == {"a1", "b1", "c1", "d1", "e1"}
    expect_cell(page, "a1", "green piece")
    expect_cell(page, "f1", "red joker")
    expect(page.locator(".score")).to_have_text(["score 5", "score 7", "score 13"])
    assert fits_the_screen(page)


def test_a_game_by_keyboard_alone(wide_page):
    page, keys = wide_page, wide_page.keyboard
    visit(page, "chess", position="8/P7/8/8/8/8/7p/k6K w - - 0 1")
    for key in ["Tab"] * 4:
        keys.press(key)
    expect(cell(page, "a1")).to_be_focused()
    for key in ["ArrowUp"] * 6 + ["Enter", "Escape"]:
        keys.press(key)
    assert cells_that_are(page, "chosen") == set()
    for key in ["Space", "ArrowUp", "Enter", "Tab", "Enter"]:
        keys.press(key)
    expect_moves(page, "a8=R+")
    expect(cell(page, "a8")).to_be_focused()
    expect(page.get_by_role("status").first).to_contain_text("White played a8=R+.")
    keys.press("Tab")
    button(page, "Back one move").press("ArrowLeft")
    expect_cell(page, "a7", "white pawn")
