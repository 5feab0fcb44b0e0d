import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay.text import decode, read_limited, read_text, suggestion
from outplay.text.decoding import WORLDWIDE
from outplay.text.files import file_suggestion
from outplay.text.stored import StoredFormat, json_in
from tests.support.files import write

FORMAT = StoredFormat("outplay.things", 2, "a list of things")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Hübner, Robert", "cp1252"),
        ("Dvořák, Šťastný", "cp1250"),
        ("Карпов, Анатолий", "cp1251"),
        ("井山裕太", "cp932"),
        ("柯洁", "gbk"),
        ("이세돌", "cp949"),
    ],
)
def test_a_players_name_is_read_in_its_countrys_encoding(name, encoding):
    text = f'[White "{name}"]\n\n1. e4 e5 *\n'
    assert decode(text.encode(encoding), "x", WORLDWIDE) == text


def test_an_accent_counts_however_late_it_comes():
    text = "1. e4 e5 *\n" * 30_000 + "Réti"
    assert decode(text.encode(), "x") == decode(text.encode("cp1252"), "x") == text


@pytest.mark.parametrize("data", [b"a\0\0b c d e f g", b"\0" * 64, b"\x89PNG\0\0\1"])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(outplay.InputError, match="x is not text"):
        decode(data, "x")


@pytest.mark.parametrize("limit", [10, 2**14, 2**15 - 1])
def test_a_file_may_be_as_large_as_the_limit(limit, tmp_path):
    assert len(read_limited(write(tmp_path, "a", b"x" * limit), limit)) == limit
    with pytest.raises(outplay.InputError, match="the limit"):
        read_limited(write(tmp_path, "a", b"x" * (limit + 1)), limit)


def test_a_missing_file_suggests_its_neighbour(tmp_path):
    write(tmp_path, "games.pgn", "")
    with pytest.raises(outplay.InputError, match=r"Did you mean .*games\.pgn\?"):
        read_text(tmp_path / "gaems.pgn")
    with pytest.raises(outplay.InputError, match=r"No such file or directory\.$"):
        read_text(tmp_path / "other.pgn")
    with pytest.raises(outplay.InputError, match="no file can have that name"):
        read_text("a\0b")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("og", "go"), ("utc", "uct"), ("Memory MB", "memory_mb"), ("sim", "simulations")],
)
def test_a_misspelt_name_suggests_the_right_one(typed, meant):
    known = ("go", "uci", "uct", "memory_mb", "simulations")
    assert suggestion(typed, known) == f"Did you mean {meant!r}?"


def test_with_no_near_name_a_few_are_listed():
    assert suggestion("x" * 10**6, ["a", "b"]) == "Choose from: a, b."
    assert suggestion("x", map(str, range(100))).endswith("39 and 60 more.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"a" 1}', "not a list of things: line 2 is not JSON"),
        ("[" * 10**5, "nested too deeply"),
        ("9" * 10**5, "too many digits"),
        ('{"format": "other"}', 'lacks "format": "outplay.things"'),
        ('{"format": "outplay.things"}', 'lacks "version": 2'),
        ('{"format": "outplay.things", "version": 3}', "of version 3, and this outplay reads"),
    ],
    ids=lambda text: text[:20],
)
def test_a_stored_file_is_checked_for_its_format_and_version(text, message):
    with pytest.raises(outplay.InputError, match=message):
        FORMAT.read(text, "x")


@settings(max_examples=60)
@given(st.dictionaries(*[st.text('a "\\\u201c\u201d\u2013\xa0')] * 2, max_size=3))
def test_json_with_curly_quotes_keeps_what_is_in_its_strings(table):
    def curly(text):
        return f"\u201c{json.dumps(text, ensure_ascii=False)[1:-1]}\u201d"

    pairs = (f"{curly(key)}:\xa0{curly(value)}" for key, value in table.items())
    assert json_in(f"[\u22121, {{{', '.join(pairs)}}}]") == [-1, table]


def test_a_name_with_no_extension_suggests_each_file_that_has_it(tmp_path):
    for name in ("eights.py", "eights.net"):
        (tmp_path / name).touch()
    both = f"{tmp_path / 'eights.net'} or {tmp_path / 'eights.py'}"
    assert file_suggestion(tmp_path / "eights") == f"Did you mean {both}?"
