"""What is typed into a lesson is read as it was meant, and is neither lost nor given away."""

import math

from playwright.sync_api import expect

from outplay import explain
from tests.support.lessons import assert_fits_the_screen, drawn, node, press, settle, visit

TREE = "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]"


def shared_link(page):
    press(page, "Share")
    return page.get_by_label("Link to this").input_value()


def test_an_answer_outlasts_typing_and_is_in_no_link(wide_page, open_page):
    page = wide_page
    visit(page, "practice", tree=TREE)
    node(page, 7).click()
    text = page.get_by_label("Tree", exact=True)
    for tree, cuts in [(f"{TREE} ", [7]), (TREE.replace("12", "1"), []), (TREE, [7])]:
        text.fill(tree)
        settle(page)
        assert drawn(page)["cuts"] == cuts
    press(page, "Solution")
    assert shared_link(page) == page.url
    with open_page("wide") as pupil:
        pupil.goto(page.url)
        settle(pupil)
        assert drawn(pupil)["cuts"] == []
        expect(pupil.get_by_label("Tree", exact=True)).to_have_value(TREE)
    visit(page, "practice", tree=TREE, pruned="8")  # as older links have it
    assert drawn(page)["cuts"] == [8]


def test_an_edited_tree_keeps_its_value_shares_a_node_and_can_be_practised(wide_page):
    page = wide_page
    visit(page, "search", tree="[X: [1, 2], [3, 4], 5]", root="min", strict=True)
    text = page.get_by_label("Tree", exact=True)
    node(page, 7).click()
    page.get_by_label("Value", exact=True).fill("9")
    press(page, "Add a child")
    expect(text).to_have_value("[X: [1, 2], [3, 4], [9]]")
    settle(page)
    node(page, 4).click()
    page.get_by_label("Name", exact=True).fill("X")
    press(page, "Apply")
    expect(text).to_have_value("[X: [1, 2], X, [9]]")
    assert "root=min" in shared_link(page)
    page.get_by_role("link", name="Practise this tree").click()
    page.wait_for_selector("[data-lesson=practice]")
    settle(page)
    expect(text).to_have_value("[X: [1, 2], X, [9]]")
    expect(page.locator("[name=root]")).to_have_value("min")
    expect(page.locator("[name=strict]")).to_be_checked()


def test_numbers_are_read_as_people_type_them(wide_page):
    page = wide_page
    visit(page, "bandit", pulls=20)
    read = """async ([key, text]) => {
        const { listIn, numbersIn } = await import("/static/learn/numbers.js");
        const input = { [key]: text };
        try { return key === "arms" ? listIn(input, key) : numbersIn(input, key)[key]; }
        catch (error) { return error.key; }
    }"""
    for key, meant, texts in [
        ("arms", [0.8, 0.5], ["80% 1/2", "80 %, 1 / 2", "0.8,0.5", "0,8; 0,5", "[.8, ½]"]),
        ("arms", [0.1, 0.1], ["0,1 0,1", "0,1, 0,1"]),
        ("arms", [0, 1], ["0,1", "0, 1"]),
        ("arms", "arms", ["0,5,0,6", "80 20", "0.5", "", "1/0 1", "0x1 0"]),
        ("pulls", 10_000, ["10,000", "10 000", "10.000", "1e4", "10\N{NO-BREAK SPACE}000"]),
        ("pulls", "pulls", ["1,5", "-3", "20,001", "many"]),
        ("exploration", math.sqrt(2), ["√2", "sqrt(2)", "√ 2"]),
        ("exploration", 1 / math.sqrt(2), ["1/√2"]),
        ("exploration", 1.414, ["1,414"]),
    ]:
        for text in texts:
            assert page.evaluate(read, [key, text]) == meant, text
    pulls = page.get_by_label("Pulls", exact=True)
    pulls.fill("lots")
    expect(page.locator(".fields:has([name=pulls]) + .error")).to_contain_text(
        "The number of pulls must be a whole number from 1 to 20,000"
    )
    expect(pulls).to_have_attribute("aria-invalid", "true")
    pulls.fill("1,000")
    settle(page)
    expect(page.locator(".error:visible")).to_have_count(0)


def test_uct_on_a_phone_shows_the_board_and_the_bonus(open_page):
    with open_page("narrow") as page:
        visit(page, "uct", game="connect4", moves="4 4", simulations=12, seed=5, step=40)
        press(page, "Next step")
        for part in (".position .board", ".formula", ".sentence", ".phases", ".player"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        expect(page.locator(".formula")).to_contain_text("1.41 \N{MULTIPLICATION SIGN} 2")
        expect(page.locator(".formula")).to_contain_text("1 to 1, a range of 2. Seed 5.")
        assert_fits_the_screen(page)


def test_a_selection_says_which_range_scaled_its_bonus():
    step = [s for s in explain.uct("[3, 9]", simulations=3).steps if s.kind == "select"][-1]
    assert step.payoff_range == (3, 9)
    assert math.isclose(step.chosen.index, 9 + math.sqrt(2) * 6 * math.sqrt(math.log(2)))


def test_each_game_that_a_lesson_offers_works(wide_page):
    page, offers = wide_page, {}
    choice = page.locator("select[name=game]:not([aria-busy])")
    for lesson, given in (("table", {}), ("search", {}), ("uct", {"simulations": 2})):
        visit(page, lesson, **given)
        choice.wait_for()
        offers[lesson] = set(choice.evaluate("menu => [...menu.options].map(one => one.value)"))
        for game in offers[lesson] & {"go", "pinpoint"}:
            choice.select_option(game)
            settle(page)
    assert offers["search"] == offers["uct"] == offers["table"] | {"pinpoint"} > {"go"}


def test_a_lesson_comes_back_with_the_network(wide_page):
    page = wide_page
    page.expected_errors.append("ERR_")
    page.goto("/#/learn")
    expect(page.locator(".contents a")).to_have_count(5)
    page.context.set_offline(True)
    page.locator(".contents a").first.click()
    expect(page.locator(".settings .error")).to_contain_text("Cannot reach the server")
    page.context.set_offline(False)
    settle(page)
    expect(page.locator(".error:visible")).to_have_count(0)
    expect(page.locator("option[value=chess]")).to_be_attached()
