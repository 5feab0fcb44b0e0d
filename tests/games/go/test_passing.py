"""Playing Go: life and death, passing and resigning."""

import pytest

import outplay
from outplay.bots import casual, go
from outplay.bots.built_in.levels import Level
from outplay.games.go import Go
from outplay.loading.files import choice_in, load_file
from tests.support.shared import shared_file

# White's stone on A1 is dead. Black leads by 4.5 without it, and trails by 6.5 with it.
DEAD_STONE = "..XO./..XO./..XO./..XO./O.XO. komi=0.5"
# Each side has its eyes, and Black leads by 5 before komi.
FINISHED = ".XXO./XXXOO/.XXO./XXXOO/.XXO."


def bot():
    return outplay.UCT(simulations=1000, seed=1, compile=True)


def chosen(text, **arguments):
    game = Go.from_text(text)
    result = casual.choose(game, bot(), **arguments)
    return game.format_move(result.move) if not result.resigns else "resign"


def test_playouts_find_the_dead_stone_even_when_the_game_is_over():
    game = Go.from_text(DEAD_STONE).after("pass", "pass")
    assert go.dead_stones(game) == [(0, 0)]
    assert game.score(go.dead_stones(game)) == 4.5


def test_ownership_is_the_same_compiled_and_as_python():
    game = Go.from_text(DEAD_STONE)
    assert go.ownership(game, 30, compile=True) == go.ownership(game, 30, compile=False)


def test_stones_in_a_seki_are_alive():
    game = Go.from_text("X.OX./X.OXX/XXOX./XXOXX/XXOOO")
    assert go.dead_stones(game) == []


@pytest.mark.parametrize("spec", ["uct:simulations=500", "auto:seconds=0.2", "easy", "hard"])
def test_any_bot_passes_if_that_wins_and_not_if_it_loses(spec):
    def reply(text):
        game = Go.from_text(text)
        return game.format_move(
            outplay.load_bot(f"{spec}{',' if ':' in spec else ':'}seed=1").search(game).move
        )

    assert reply(f"{DEAD_STONE} w passes=1") == "pass"
    assert reply(f"{DEAD_STONE} b passes=1") != "pass"


def test_a_plain_search_wins_a_won_game_as_the_board_stands():
    game = Go.from_text(DEAD_STONE)
    for _ in range(100):
        if not game.is_over():
            game.play(bot().search(game).move)
    assert game.is_over() and game.payoff(0) == 1


def test_the_winner_passes_once_the_game_is_settled():
    assert chosen(f"{FINISHED} b komi=0.5") == "pass"


def test_the_loser_resigns_or_passes_and_never_fills_its_eyes():
    assert chosen(f"{FINISHED} w komi=0.5") == "resign"
    assert chosen(f"{FINISHED} w komi=0.5", may_resign=False) == "pass"
    assert chosen(f"{FINISHED} w komi=0.5 passes=1") == "pass"


@pytest.mark.parametrize(("komi", "value"), [(0.5, None), (20.5, 1)])
def test_a_level_with_one_move_left_knows_who_leads(komi, value):
    game = Go.from_text(f"{DEAD_STONE.replace('0.5', str(komi))} w")
    result = casual.choose(game, Level(strength=0.4, seed=1), root_moves=["E3"])
    assert (None if result.resigns else round(result.value)) == value


def test_dead_stones_are_captured_if_the_result_hangs_on_them():
    assert chosen(f"{DEAD_STONE} b passes=1") in ("A2", "B1")


def test_an_open_game_is_played_on():
    assert chosen("...../.XO../.XO../.XO../.XO.. b komi=0.5") not in ("pass", "resign")


def test_root_moves_bind_even_where_it_would_pass():
    assert chosen(f"{FINISHED} b komi=0.5", root_moves=["A1"], may_resign=False) == "A1"


def test_a_lone_invader_is_dead_once_both_have_passed():
    walls = "C1 D1 C2 D2 C3 D3 C4 D4 C5 D5 pass A3 pass pass"
    assert go.dead_stones(Go(size=5).after(*walls.split())) == [(2, 0)]


def test_stones_in_a_wide_territory_are_dead_as_gnu_go_says():
    record = load_file("go", choice_in(str(shared_file("data/go/19x19/olympiad2004-ind-gnu.sgf"))))
    game = record.position(len(record.moves))
    assert game.score(go.dead_stones(game)) == -39.5
