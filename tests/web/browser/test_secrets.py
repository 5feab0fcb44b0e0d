"""Cards on the page."""

import pytest
from playwright.sync_api import expect

from tests.support.serving import serving
from tests.support.shared import EXAMPLES
from tests.web.browser.driving import button, expect_moves, listed_moves, status, visit


@pytest.fixture(scope="module")
def url():
    with serving(f"{EXAMPLES}/kuhn_poker.py", f"{EXAMPLES}/goofspiel.py:cards=2") as url:
        yield url


def backs(page):
    return page.locator(".board .piece.back")


def test_two_people_pass_the_device_and_then_review_face_up(open_page, url):
    with open_page("wide", url) as page:
        visit(page, "kuhnpoker")
        for player, move in ((1, "bet"), (2, "call")):
            expect(status(page)).to_have_text(f"Pass the device to Player {player}.")
            expect(backs(page)).to_have_count(2)
            expect(button(page, "Undo")).to_be_disabled()
            button(page, f"I am Player {player}, and only I am looking").click()
            expect(backs(page)).to_have_count(1)
            button(page, move).click()
        expect(status(page)).to_contain_text("wins")
        assert "v=2" in page.url
        page.reload()
        expect_moves(page, "bet call")
        button(page, "Go to the start").click()
        expect(status(page)).to_contain_text("Move 0 of 2")
        expect(backs(page)).to_have_count(0)


def test_a_person_and_a_bot_choose_at_once(open_page, url):
    with open_page("wide", url) as page:
        visit(page, "goofspiel", seats=("random", "human"))
        for played, card in enumerate("21", 1):
            expect(status(page)).to_have_text("Your move, Player 2.")
            page.locator(f'.cell[aria-label*="card {card}"]').last.click()
            expect(listed_moves(page)).to_have_count(played)
            expect(listed_moves(page).last).to_contain_text(f"/{card}")
