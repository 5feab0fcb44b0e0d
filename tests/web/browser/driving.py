"""What a person does on the page, and reads from it."""

import json
import re
import zlib
from urllib.parse import urlencode

from playwright.sync_api import expect


def link(game, moves="", seats=("human", "human"), position=None, **options):
    """Written from the description in docs/web.md, so it also tests that."""
    fields = [
        ("v", "1"),
        *((f"o.{name}", json.dumps(value)) for name, value in options.items()),
        *([("position", position)] if position else []),
        *(("s", seat) for seat in seats),
        *(("m", move) for move in moves.split()),
    ]
    checksum = zlib.adler32("\n".join([game, *map("=".join, fields)]).encode())
    return f"/#/play/{game}?{urlencode([*fields, ('sum', f'{checksum:x}')])}"


def visit(page, *arguments, **options):
    earlier = page.query_selector(".play")
    page.goto(link(*arguments, **options))
    if earlier:
        earlier.wait_for_element_state("hidden")
    expect(status(page)).not_to_be_empty()


def is_phone(page):
    return page.viewport_size["width"] < 600


def press(target):
    target.tap() if is_phone(target.page) else target.click()


def cell(page, name):
    return page.locator(f'.cell[aria-label^="{name},"]')


def click(page, *names):
    for name in names:
        press(cell(page, name))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def status(page):
    return page.locator(".status strong")


def note(page):
    return page.locator(".status .muted")


def listed_moves(page):
    return page.locator(".moves li button")


def expect_moves(page, moves):
    expect(listed_moves(page)).to_have_text(moves.split())


def expect_cell(page, name, words):
    expect(cell(page, name)).to_have_attribute("aria-label", re.compile(re.escape(words)))


def cells_that_are(page, word):
    cells = page.locator(f'.cell[aria-label*=", {word}"]')
    return set(cells.evaluate_all("all => all.map(one => one.ariaLabel.split(',')[0])"))


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def play(page, *names):
    """Makes a move by clicks, and waits for it."""
    before = page.url
    click(page, *names)
    expect(page).not_to_have_url(before)


def load(page, name, data):
    file = {"name": name, "mimeType": "text/plain", "buffer": data}
    page.locator("input[type=file]").set_input_files(file)


def saved_text(page, kind):
    with page.expect_download() as saving:
        press(button(page, f"Save {kind}"))
    return saving.value.path().read_text()
