"""Searches on OpenSpiel's own states are the oracle."""

import pickle
import random
from importlib import import_module

import pyspiel
import pytest
from open_spiel.python.algorithms import minimax

import outplay
from outplay.adapters import from_openspiel
from outplay.adapters.openspiel import known
from outplay.contract.hidden.witnessing import seen_text

# Each with a depth for perft, and how many moves before the end of a random game it is solved.
GAMES = [
    ("tic_tac_toe", 4, 6),
    ("connect_four(rows=4,columns=4)", 4, 6),
    ("breakthrough(rows=5,columns=3)", 3, 2),
    ("clobber(rows=3,columns=4)", 3, 4),
    ("hex(board_size=3,swap=true)", 3, 5),
    ("nim(pile_sizes=2;3;4)", 3, 3),
    ("othello", 4, 6),
    ("dots_and_boxes(utility_margin=true)", 3, 6),
    ("amazons(board_size=6)", 3, 3),
    ("misere(game=tic_tac_toe())", 3, 5),
    ("pig(winscore=4,horizon=6,diceoutcomes=3)", 5, 6),
    ("pig(players=3,winscore=3,horizon=6,diceoutcomes=3)", 5, 9),
    ("quoridor(players=3,board_size=3,wall_count=1)", 2, None),
    ("chinese_checkers(players=3)", 2, None),
    ("backgammon", 3, None),
    ("einstein_wurfelt_nicht", 1, None),
    ("2048", 4, None),
    ("catch(rows=4,columns=5)", 4, 4),
    ("cliff_walking(height=3,width=3,horizon=5)", 4, 4),
]


def random_game(name, seed, most=10**6):
    rng, states = random.Random(seed), [pyspiel.load_game(name).new_initial_state()]
    while not states[-1].is_terminal() and len(states) < most:
        states.append(states[-1].child(rng.choice(states[-1].legal_actions())))
    return states


def perft(state, depth):
    if depth == 1:
        return len(state.legal_actions())
    return sum(perft(state.child(action), depth - 1) for action in state.legal_actions())


def max_n(state):
    """Each player's expected return. One who is indifferent takes the first move."""
    if state.is_terminal():
        return state.returns()
    if state.is_chance_node():
        shares = [[p * v for v in max_n(state.child(a))] for a, p in state.chance_outcomes()]
        return [sum(column) for column in zip(*shares, strict=True)]
    values = (max_n(state.child(action)) for action in state.legal_actions())
    return max(values, key=lambda value: round(value[state.current_player()], 9))


@pytest.mark.parametrize("name, depth", [game[:2] for game in GAMES])
def test_perft_and_notation_agree_with_openspiel(name, depth):
    states = random_game(name, seed=1, most=12)
    game = outplay.load_game(f"openspiel:{name}")
    assert outplay.perft(game, depth) == perft(states[0], depth)
    for state in states[:-1]:
        position = from_openspiel(state)
        assert position.turn == state.current_player()
        assert sorted(position.moves()) == sorted(state.legal_actions())
        for action in state.legal_actions()[:10]:
            (text,) = position.format_move(action).split()
            assert position.parse_move(text) == action


@pytest.mark.parametrize("name, before_end", [(name, n) for name, _, n in GAMES if n])
def test_a_solved_ending_agrees_with_openspiel(name, before_end):
    for seed in range(3):
        states = random_game(name, seed)
        state = states[max(len(states) - 1 - before_end, 0)]
        game, player = state.get_game(), max(state.current_player(), 0)
        if game.num_players() == 2 and game.max_chance_outcomes() == 0:
            expected, _ = minimax.alpha_beta_search(game, state, maximum_depth=100)
        else:
            expected = max_n(state)[player]
        result = outplay.solve(from_openspiel(state), seconds=60)
        assert result.proven
        assert result.value == pytest.approx(expected)


def test_a_near_win_in_a_large_game_is_proven():
    result = outplay.solve(from_openspiel(random_game("breakthrough", seed=0)[-2]), nodes=10_000)
    assert (result.value, result.proven, result.plies_to_end) == (1, True, 1)


def test_chance_has_openspiels_odds():
    state = pyspiel.load_game("2048").new_initial_state()
    game = from_openspiel(state)
    assert game.turn == outplay.CHANCE
    assert [(move, game.chance_weight(move)) for move in game.moves()] == state.chance_outcomes()


@pytest.mark.parametrize(
    "name, merges",
    [
        ("pig(winscore=4,horizon=7,diceoutcomes=3)", True),  # a count that the text leaves out
        ("dots_and_boxes(num_rows=1,num_cols=2)", True),  # extra turns
        ("hex(board_size=2,swap=true)", True),  # whether the swap is still open
        ("nim(pile_sizes=1;2;3)", True),
        ("cliff_walking(height=3,width=3,horizon=5)", False),  # rewards
        ("go(board_size=2,max_game_length=6)", False),  # earlier positions
    ],
)
def test_positions_with_one_key_have_one_future(name, merges):
    futures, count = {}, 0

    def future(game, state):
        nonlocal count
        count += 1
        below = [(a, future(game.after(a), state.child(a))) for a in state.legal_actions()]
        found = hash((state.current_player(), repr(state.returns()), *below))
        assert futures.setdefault(game.position_key(), found) == found
        return found

    state = pyspiel.load_game(name).new_initial_state()
    future(from_openspiel(state), state)
    assert (len(futures) < count) == merges


def test_other_parameters_and_other_set_ups_have_other_keys():
    chess = pyspiel.load_game("chess")
    games = [
        *(pyspiel.load_game(f"nim(is_misere={flag})") for flag in ("true", "false")),
        *(chess, chess.new_initial_state("7k/8/8/8/8/8/8/KQ6 w - - 0 1")),
    ]
    assert len({from_openspiel(game).position_key() for game in games}) == len(games)


def test_the_games_that_are_known_by_name_exist():
    assert set(pyspiel.registered_names()) >= known.PICTURED | known.WON_OR_LOST


def test_a_position_survives_pickling():
    set_up = pyspiel.load_game("chess").new_initial_state("7k/8/8/8/8/8/8/KQ6 b - - 0 1")
    for state in (set_up, random_game("breakthrough", 0)[2], random_game("backgammon", 0, 9)[-1]):
        game = from_openspiel(state)
        game = game.after(game.moves()[0])
        again = pickle.loads(pickle.dumps(game))
        assert (again.turn, again.moves(), str(again)) == (game.turn, game.moves(), str(game))
        assert again.position_key() == game.position_key()


def test_a_game_that_is_written_in_python_survives_pickling():
    import_module("open_spiel.python.games.ant_foraging")
    game = from_openspiel(random_game("python_ant_foraging", seed=0, most=3)[-1])
    assert str(pickle.loads(pickle.dumps(game))) == str(game)


def test_an_evaluation_gets_openspiels_state_and_the_callers_state_is_left_alone():
    def evaluate(state, player):
        lead = str(state).count("x") - str(state).count("o")
        return (lead if player == 0 else -lead) / 100

    state = random_game("othello", seed=3, most=10)[-1]
    before, me = state.history(), state.current_player()
    expected, _ = minimax.alpha_beta_search(
        state.get_game(), state, lambda leaf: evaluate(leaf, me), maximum_depth=3
    )
    assert outplay.AlphaBeta(depth=3).search(from_openspiel(state, evaluate)).value == expected
    assert state.history() == before


def test_both_spellings_of_parameters_give_one_game():
    specs = ["breakthrough:rows=6,columns=5", "Breakthrough(rows=6, columns=5)"]
    specs += ["breakthrough(rows=6):columns=5"]
    expected = str(pyspiel.load_game("breakthrough(rows=6,columns=5)").new_initial_state())
    assert {str(outplay.load_game(f"openspiel:{spec}")) for spec in specs} == {expected}
    assert "komi=7," in str(outplay.load_game("openspiel:go:komi=7,board_size=5"))


def test_a_move_may_be_typed_as_its_action():
    game = outplay.load_game("openspiel:connect_four")
    assert str(game.after("3")) == str(game.after("x3")) == str(game.after(3))
    with pytest.raises(outplay.IllegalMoveError):
        game.after("7")


@pytest.mark.parametrize(
    "spec, message",
    [
        ("liars_dice", "hidden information that it cannot resample"),
        ("goofspiel:imp_info=true", "hidden information that it cannot resample"),
        ("stones_and_gems", "sampled chance"),
        ("mfg_crowd_modelling", "mean field"),
        ("misere(game=leduc_poker())", "hidden information"),
        ("pig:players=9", "9 players"),
        ("brakethrough", "Did you mean 'breakthrough'"),
        ("misere(game=nym())", "Did you mean 'nim'"),
        ("", "Choose from: .*hex"),
        ("hex:bord_size=3", "Did you mean 'board_size'"),
        ("hex:board_size=big", "must be a whole number"),
        ("hex:board_size=1001", "from 1 to 1,000"),
        ("connect_four:rows=-1", "from 1 to 1,000"),
        ("hex(board_size=3", r"NAME\(key=value"),
        ("misere", "cannot start misere"),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_cause(spec, message):
    with pytest.raises(outplay.OutplayError, match=message):
        outplay.load_game(f"openspiel:{spec}")


def test_a_game_of_hidden_information_is_played_by_what_each_player_knows():
    start = outplay.load_game("openspiel:kuhn_poker")
    bot = outplay.ISMCTS(simulations=200, seed=1)
    queen, king = (start.after(0, card) for card in (1, 2))
    assert bot.search(queen).candidates == bot.search(king).candidates
    assert bot.search(king.after("Bet")).move == 1
    assert [seen_text(start.after(0), 2, viewer) for viewer in (0, 1)] == ["?", "Deal:2"]
    with pytest.raises(outplay.UnsupportedGameError, match="peek=True"):
        outplay.solve(king)


def test_hearts_is_searched_while_cards_are_passed():
    game = outplay.load_game("openspiel:hearts").after(1)
    while game.turn == outplay.CHANCE:
        game.play(game.moves()[0])
    for _ in range(8):
        seen = (
            each._outplay_observation(game.turn) for each in (game, outplay.redeal(game, game.turn))
        )
        assert len(set(seen)) == 1
        game.play(outplay.ISMCTS(simulations=2, seed=1).search(game).move)
    assert len(game.moves()) == 11


def test_a_simultaneous_game_takes_a_choice_from_each_player():
    game = outplay.load_game("openspiel:matrix_brps")
    result = outplay.ISMCTS(simulations=3000, seed=1).search(game, player=1)
    shares = [each.probability for each in result.candidates]
    assert shares == pytest.approx([1 / 16, 10 / 16, 5 / 16], abs=0.1)
    ended = pickle.loads(pickle.dumps(game.after("Rock/Scissors")))
    assert (ended.payoff(0), ended.payoff(1)) == (50, -50)
