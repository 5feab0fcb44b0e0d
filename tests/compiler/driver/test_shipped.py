"""Rules that the build translated are used where they hold, and nowhere else."""

import pytest

import outplay
from outplay.compiler.driver import building, comparison, shipped
from outplay.compiler.unsupported import Unsupported
from outplay.games.tictactoe import TicTacToe
from outplay.native import cache


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shipped")
    shipped.build([TicTacToe()], folder)
    return folder


@pytest.fixture
def translated(folder, tmp_path, monkeypatch):
    """The games that have been translated, with an empty cache."""
    games, translate = [], building._translate
    monkeypatch.setenv("OUTPLAY_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "SHIPPED", folder)
    monkeypatch.setattr(building, "_wider", {})
    monkeypatch.setattr(building, "_translate", lambda *xs: games.append(xs[0]) or translate(*xs))
    return games


def test_a_first_process_starts_from_them_and_a_later_from_the_cache(translated, monkeypatch):
    game = TicTacToe()
    first = building.build(game)
    monkeypatch.delattr(shipped, "candidates")
    assert building.build(game).key == first.key
    assert translated == []


def test_they_are_the_rules_that_a_translation_gives(translated):
    assert building.build(TicTacToe()).key == building._translate(TicTacToe()).key


def test_a_patched_method_is_noticed(translated, monkeypatch):
    monkeypatch.setattr(TicTacToe, "payoff", lambda self, player: 7)
    building.build(TicTacToe())
    assert len(translated) == 1


def test_another_compiler_ignores_them(translated, monkeypatch):
    monkeypatch.setattr(shipped, "COMPILER", cache.digest("another"))
    building.build(TicTacToe())
    assert len(translated) == 1


def test_they_too_are_compared_with_python(translated, monkeypatch):
    def differ(*_):
        raise Unsupported("rules that differ", "report it")

    monkeypatch.setattr(comparison, "compare", differ)
    with pytest.raises(building.Refusal, match="rules that differ"):
        building.build(outplay.load_game("tictactoe"))
