import random
from collections import Counter

import chess
import pytest

import outplay
from outplay.games import BUILT_IN
from outplay.web import positions
from tests.support.shared import EXAMPLES
from tests.web.api import Pile, Repeating, Shuttle, connected

DICE = f"{EXAMPLES / 'twenty_one.py'}"
# Black has the left five columns and White the right four, with a dead stone in each area.
SETTLED = (
    ".X.XXOO.O/X.X.XO.O./.XXXXOOOO/XX.XXO.OO/O.XXXOO.X/XXX.XO.OO/.X.XXOOO./X.X.XO.OO/.X.XXOO.O"
)


@pytest.fixture(scope="module")
def api():
    games = Pile(), Shuttle(), Repeating(), f"{DICE}:players=1", f"{DICE}:players=8"
    with connected(*games, bots=["two=alphabeta:depth=2"]) as api:
        yield api


def test_a_users_games_come_before_the_built_in_ones(api):
    listed = api.get("/api/games").json()
    names = [game["name"] for game in listed["games"]]
    assert names[:5] == ["pile", "shuttle", "repeating", "twentyone", "twentyone-2"]
    assert sorted(names[5:]) == sorted(BUILT_IN)
    assert listed["games"][4]["title"] == "Twenty One (players=8)"
    assert {"easy", "expert", "auto", "two"} <= set(listed["bots"])


def test_each_end_of_each_listed_option_starts_a_game(api):
    for game in api.get("/api/games").json()["games"]:
        usual = api.ok("position", game["name"])
        for option in game["options"]:
            found = {
                end: api.ok("position", game["name"], options={option["name"]: option[end]})
                for end in ("default", "min", "max")
            }
            assert found["default"] == usual
            assert found["min"] != found["max"]


def test_chess_agrees_with_python_chess_whatever_the_order_of_the_requests(api):
    rng, board, moves, expected = random.Random(1), chess.Board(), [], []
    for _ in range(40):
        move = rng.choice(list(board.legal_moves))
        written = board.san(move)
        answer = api.ok("play", "chess", moves=moves, move=move.uci())
        board.push(move)
        moves = [*moves, written]
        assert answer["moves"] == moves
        assert sorted(answer["legal"]) == sorted(map(board.san, board.legal_moves))
        expected.append(answer)
    for answer in rng.sample(expected, 10):
        assert api.ok("position", "chess", moves=answer["moves"]) == answer


def test_a_finished_game_has_payoffs_and_no_move(api):
    moves = ["f3", "e5", "g4", "Qh4#"]
    end = api.ok("position", "chess", moves=moves)
    assert (end["is_over"], end["turn"], end["legal"], end["payoffs"]) == (True, None, [], [-1, 1])
    for route in ("move", "analyse"):
        assert "game is over" in api.refused(route, "chess", moves=moves)


def test_an_illegal_move_is_named_with_its_number(api):
    assert api.refused("position", "connect4", moves=["4", "9"]).startswith("Move 2: '9' is not")
    assert "'b2' is not legal" in api.refused("play", "tictactoe", moves=["b2"], move="b2")


def test_a_third_repetition_ends_the_game(api):
    assert not api.ok("position", "repeating", moves=["a"] * 3)["is_over"]
    end = api.ok("position", "repeating", moves=["a"] * 4)
    assert (end["is_over"], end["payoffs"]) == (True, None)
    assert "repetition" in api.refused("position", "repeating", moves=["a"] * 5)


def test_a_game_with_no_text_of_its_own_shows_its_fields(api):
    assert "ooooo" in api.ok("position", "pile", moves=["2"])["text"]


def test_a_long_game_is_replayed_once(api):
    moves = ["a", "b"] * 200
    api.ok("position", "shuttle", moves=moves)
    before = Shuttle.plays
    moves = api.ok("play", "shuttle", moves=moves, move=" A")["moves"]
    api.ok("play", "shuttle", moves=moves, move="b")
    assert Shuttle.plays - before == 2
    api.ok("position", "shuttle", moves=moves[:333])
    assert Shuttle.plays - before < 2 + positions.KEPT_EVERY


def test_only_so_many_positions_are_kept(monkeypatch):
    monkeypatch.setattr(positions, "KEPT", 3)
    with connected(Shuttle()) as fresh:
        for moves in ("a", "b", "ba", "bb", "a"):
            before = Shuttle.plays
            fresh.ok("position", "shuttle", moves=list(moves))
            assert Shuttle.plays - before == 1


@pytest.mark.parametrize(("moves", "move", "advantage"), [("112233", "4", 1), ("7112233", "4", -1)])
def test_the_advantage_is_the_first_players(api, moves, move, advantage):
    moves = list(moves)
    answer = api.ok("move", "connect4", moves=moves, bot="expert", seed=1)
    result = answer["result"]
    assert (result["value"], result["advantage"]) == (1, advantage)
    assert result["move"] == move
    assert answer["position"]["moves"] == [*moves, result["move"]]


def test_a_level_plays_as_it_does_in_the_library_and_analysis_ends_with_that_move(api):
    game = outplay.load_game("connect4").after(4, 3)
    for seed in range(3):
        request = {"moves": ["4", "3"], "bot": "easy", "seed": seed}
        expected = str(outplay.load_bot(f"easy:seed={seed}").search(game).move)
        assert api.ok("move", "connect4", **request)["result"]["move"] == expected
        *early, last = api.ok("analyse", "connect4", **request)
        assert (last["done"], last["result"]["move"]) == (True, expected)
        assert not any(line["done"] for line in early)


def test_a_bot_from_the_command_line_keeps_its_options(api):
    assert api.ok("move", "connect4", bot="two")["result"]["depth"] == 2
    assert "Pinpoint" in api.refused("analyse", "pinpoint", bot="two")


def test_rules_that_run_as_python_are_searched(api):
    result = api.ok("move", "pile")["result"]
    assert (result["move"], result["proven"], result["compiled"]) == ("1", True, False)


def test_chance_follows_its_weights_and_its_seed(api):
    node = api.ok("position", "twentyone", moves=["roll"])
    assert (node["turn"], node["weights"]) == (-1, [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1])

    def roll(seed):
        return int(api.ok("move", "twentyone", moves=["roll"], seed=seed)["result"]["move"])

    rolls = list(map(roll, range(120)))
    assert rolls[:5] == list(map(roll, range(5)))
    counts = Counter(rolls)
    assert counts[6] + counts[7] + counts[8] > 4 * (counts[2] + counts[12])


@pytest.mark.parametrize(("game", "players"), [("twentyone", 1), ("twentyone-2", 8)])
def test_bots_play_a_whole_game_of_dice_for_any_number(api, game, players):
    position = api.ok("position", game)
    while not position["is_over"]:
        position = api.ok("move", game, moves=position["moves"], bot="easy", seed=1)["position"]
    assert position["num_players"] == len(position["payoffs"]) == players
    assert sum(position["payoffs"]) == pytest.approx(1)


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_pinpoint_plays_its_own_levels_and_gives_its_reasons(api, level):
    moves = ["RRGJ", "PPYY", "R@e5", "P@a1"]
    game = outplay.load_game("pinpoint").after(*moves)
    expected = outplay.load_bot(f"{level}:seed=3").search(game).move
    result = api.ok("move", "pinpoint", moves=moves, bot=level, seed=3)["result"]
    assert result["move"] == game.format_move(expected)
    assert result["reasons"] == game.outplay_reasons(expected)
    assert -1 <= result["advantage"] <= 1


def test_the_count_takes_off_dead_stones(api):
    count = api.ok("count", "go", position=f"{SETTLED} b komi=0.5", moves=["pass", "pass"])
    assert (sorted(count["dead"]), count["score"]) == (["A5", "J5"], 45 - 36 - 0.5)
    assert Counter(count["owners"].values()) == {0: 45, 1: 36}
    assert count["ownership"]["A5"] > 0 > count["ownership"]["J5"]
    assert "has no count" in api.refused("count", "chess")


def test_go_passes_a_won_game_and_resigns_a_lost_one(api):
    won = api.ok("move", "go", position=f"{SETTLED} b komi=-20 passes=1", bot="easy", seed=1)
    assert (won["result"]["move"], won["result"]["resigns"]) == ("pass", False)
    lost = api.ok("move", "go", position=f"{SETTLED} b komi=60", bot="uct", seconds=0.1)
    assert (lost["result"]["resigns"], lost["result"]["advantage"]) == (True, -1)


def test_a_search_that_has_learnt_nothing_gives_no_advantage(api):
    assert api.ok("move", "connect4", bot="random")["result"]["advantage"] is None
    assert api.ok("move", "pile", bot="two")["result"]["advantage"] is None


def test_a_saved_game_of_go_names_the_winner_of_the_count(api):
    one_dead = SETTLED.replace("OO.X/", "OO../")
    request = {"position": f"{one_dead} b komi=7.5", "moves": ["pass", "pass"]}
    assert api.ok("position", "go", **request)["payoffs"] == [-1, 1]
    assert "RE[B+1.5]" in api.ok("save", "go", **request)["text"]
    alive = api.ok("count", "go", **request, mark="A5")
    assert (alive["dead"], alive["result"]) == ([], "W+1.5")
    assert "RE[W+1.5]" in api.ok("save", "go", **request, dead=[])["text"]
    assert "no point of this board" in api.refused("count", "go", **request, dead=["Z99"])


def test_a_move_is_judged_for_the_first_player(api):
    """Against a corner, only the centre holds the draw."""
    lost, held = (api.ok("judge", "tictactoe", moves=["a1", reply]) for reply in ("a2", "b2"))
    assert lost == {"mark": "blunder", "loss": 0.5, "better": "b2", "before": 0, "after": 1}
    assert (held["mark"], held["better"], held["after"]) == (None, None, 0)
    assert api.ok("judge", "twentyone", moves=["roll", "7"])["loss"] is None
    assert "no move to judge" in api.refused("judge", "chess")


def test_lines_give_the_runners_up_the_values_that_minimax_finds():
    with connected(bots=["shallow=auto:depth=4"]) as api:
        asked = {"moves": ["4", "3"], "bot": "shallow"}
        result = api.ok("move", "connect4", lines=3, **asked)["result"]
        assert not api.ok("move", "connect4", **asked)["result"]["lines"]
    game = outplay.load_game("connect4").after("4", "3")
    true = {
        game.format_move(c.move): c.value for c in outplay.Minimax(depth=4).search(game).candidates
    }
    exact = {c["move"]: c["value"] for c in result["candidates"] if c["bound"] == "exact"}
    assert exact.items() <= true.items()
    assert sorted(exact.values())[-3:] == sorted(true.values())[-3:]


def test_lines_change_neither_a_level_nor_a_game_with_chance(api):
    for game, moves, bot in [("connect4", ["4"], "hard"), ("pinpoint", ["RRGG", "PPYY"], "auto")]:
        asked = {"moves": moves, "bot": bot, "seconds": 0.05, "lines": 3}
        assert api.ok("move", game, **asked)["result"]["lines"] == []
