"""Checkers, against published counts and a plain reference on rows and columns."""

import random
from collections import Counter

import pytest

import outplay
from outplay.games.checkers import Checkers
from tests.support.shared import shared_file

NUMBERS = {(n // 4, 2 * (n % 4) + 1 - n // 4 % 2): n + 1 for n in range(32)}


class Reference:
    """`pieces` maps a (row, column) to its (owner, is_king)."""

    def __init__(self, pieces, turn):
        self.pieces, self.turn, self.idle = pieces, turn, 0
        self.seen = Counter([self.fen()])

    def fen(self):
        def listed(player):
            own = sorted(item for item in self.pieces.items() if item[1][0] == player)
            return ",".join("K" * is_king + str(NUMBERS[at]) for at, (_, is_king) in own)

        return f"{'BW'[self.turn]}:W{listed(1)}:B{listed(0)}"

    def directions(self, start):
        rows = (1, -1) if self.pieces[start][1] else (1 - 2 * self.turn,)
        return [(down, right) for down in rows for right in (1, -1)]

    def jumps(self, route, taken):
        (row, column), found = route[-1], []
        for down, right in self.directions(route[0]):
            over, to = (row + down, column + right), (row + 2 * down, column + 2 * right)
            is_free = to in NUMBERS and (to not in self.pieces or to == route[0])
            if is_free and over not in taken and self.pieces.get(over, [None])[0] == 1 - self.turn:
                found += self.jumps([*route, to], [*taken, over])
        return found or ([(route, taken)] if taken else [])

    def moves(self):
        own = [at for at, (owner, _) in self.pieces.items() if owner == self.turn]
        moves = [jump for at in own for jump in self.jumps([at], [])] or [
            ([at, to], [])
            for at in own
            for down, right in self.directions(at)
            if (to := (at[0] + down, at[1] + right)) in NUMBERS and to not in self.pieces
        ]
        return {"-x"[bool(m[1])].join(str(NUMBERS[at]) for at in m[0]): m for m in moves}

    def play(self, route, taken):
        _, is_king = self.pieces.pop(route[0])
        self.idle = self.idle + 1 if is_king and not taken else 0
        self.pieces = {at: piece for at, piece in self.pieces.items() if at not in taken}
        self.pieces[route[-1]] = self.turn, is_king or route[-1][0] == 7 * (1 - self.turn)
        self.turn = 1 - self.turn
        self.seen[self.fen()] += 1

    def ending(self):
        if not self.moves():
            return "loss"
        return "repetition" if self.seen[self.fen()] == 3 else "forty" if self.idle == 80 else None


def scattered(rng):
    squares = rng.sample(list(NUMBERS), rng.choice([2, 3, 4, 8, 16, 20]))
    pieces = {at: (n % 2, at[0] in (0, 7) or rng.random() < 0.5) for n, at in enumerate(squares)}
    return Reference(pieces, rng.randrange(2))


def opening():
    return Reference({at: (int(n > 20), False) for at, n in NUMBERS.items() if not 12 < n < 21}, 0)


def test_random_games_agree_with_the_reference():
    rng, endings = random.Random(1), Counter()
    assert Checkers().to_text() == opening().fen()
    for number in range(250):
        reference = scattered(rng) if number % 5 else opening()
        game = Checkers.from_text(reference.fen())
        while not reference.ending():
            expected = reference.moves()
            assert (game.to_text(), game.is_over()) == (reference.fen(), False)
            assert sorted(map(game.format_move, game.moves())) == sorted(expected)
            # Players who never offer a piece reach the draws.
            careful = [move for move in game.moves() if number % 2 and game.outplay_is_quiet(move)]
            text = rng.choice(texts(game, careful) or sorted(expected))
            assert game.outplay_must_respond() == ("x" in text)
            game.play(game.parse_move(text))
            reference.play(*expected[text])
        endings[reference.ending()] += 1
        assert game.is_over()
        loss = reference.ending() == "loss"
        assert (game.payoff(reference.turn), game.payoff(1 - reference.turn)) == (-loss, loss)
    assert endings.keys() == {"loss", "repetition", "forty"}


def test_perft_gives_the_published_counts():
    lines = shared_file("data/checkers/perft.txt").read_text().splitlines()
    counts = [int(line.split()[1]) for line in lines if not line.startswith("#")][:9]
    assert [outplay.perft(Checkers(), depth, compile=True) for depth in range(1, 10)] == counts


def texts(game, moves=None):
    return sorted(map(game.format_move, game.moves() if moves is None else moves))


DIAMOND = "B:W6,7,14,15:B2"
RING = "B:W14,15,22,23:BK10"


def test_two_jumps_with_the_same_ends_are_two_moves():
    game = Checkers.from_text(DIAMOND)
    assert texts(game) == ["2x11x18", "2x9x18"]
    assert game.after("2x9x18").to_text() == "W:W7,15:B18"
    with pytest.raises(outplay.AmbiguousMoveError, match="2x9x18"):
        game.after("2x18")


def test_a_king_may_jump_in_a_ring():
    game = Checkers.from_text(RING)
    assert texts(game) == ["10x17x26x19x10", "10x19x26x17x10"]
    assert game.after("10x10").to_text() == "W:W:BK10"


def test_the_longest_jump_takes_nine_pieces():
    game = Checkers.from_text("B:W6,7,8,14,15,16,22,23,24:BK4")
    result = outplay.solve(game, compile=True)
    assert (result.value, result.plies_to_end) == (1, 1)
    assert game.format_move(result.move).count("x") == 9


def test_crowning_ends_the_move():
    game = Checkers.from_text("B:W26,27:B22")
    assert texts(game) == ["22x31"]
    assert game.after("22x31").to_text() == "W:W27:BK31"


def test_noisy_moves_are_captures_or_else_crownings():
    game = Checkers.from_text("B:W12:B1,26,K27")
    assert texts(game, game.noisy_moves()) == ["26-30", "26-31"]
    game = Checkers.from_text("B:W6:B1,26")
    assert texts(game, game.noisy_moves()) == ["1x10"]


def test_a_step_that_offers_a_piece_is_not_quiet():
    game = Checkers().after("11-15", "22-17")
    loud = [move for move in game.moves() if not game.outplay_is_quiet(move)]
    assert texts(game, loud) == texts(
        game, [move for move in game.moves() if game.after(move).outplay_must_respond()]
    )
    assert loud


SHUFFLE = ["1-5", "32-28", "5-1", "28-32"]


def test_a_draw_by_repetition_can_be_lifted():
    game = Checkers.from_text("B:WK32:BK1").after(*SHUFFLE * 2)
    assert (game.is_over(), game.payoff(0)) == (True, 0)
    game.play_on()
    assert not game.after("1-6").is_over()


def test_draws_by_rule_do_not_cut_perft(compile):
    fresh, late = (Checkers.from_text(f"B:WK32:BK1:H{plies}") for plies in (0, 79))
    assert late.after("1-5").is_over()
    assert outplay.perft(late, 4, compile=compile) == outplay.perft(fresh, 4, compile=compile) > 0


def test_a_win_on_the_last_move_before_a_draw_counts():
    game = Checkers.from_text("W:WK11,K12:B4:H79").after("12-8")
    assert (game.is_over(), game.payoff(1)) == (True, 1)


def test_two_kings_beat_one():
    game = Checkers.from_text("B:WK32:BK1,K2")
    while not game.is_over():
        game.play(outplay.AlphaBeta(nodes=100_000, compile=True).search(game).move)
    assert game.payoff(0) == 1


def test_the_evaluation_favours_neither_colour():
    rng = random.Random(2)
    for _ in range(300):
        one = scattered(rng)
        turned = {(7 - r, 7 - c): (1 - side, king) for (r, c), (side, king) in one.pieces.items()}
        game = Checkers.from_text(one.fen())
        mirror = Checkers.from_text(Reference(turned, 1 - one.turn).fen())
        assert game.evaluate(0) == mirror.evaluate(1) == -game.evaluate(1)


@pytest.mark.parametrize("text", ["22x15x6", "22x6", "22-15-6", " 22 X 6! ", "22:15:6"])
def test_a_jump_may_be_written_loosely(text):
    game = Checkers.from_text("W:W22:B10,18")
    assert game.format_move(game.parse_move(text)) == "22x15x6"


@pytest.mark.parametrize(
    "text, error, cause",
    [
        ("22-17", outplay.IllegalMoveError, "a capture must be made"),
        ("22x15", outplay.IllegalMoveError, "to its end"),
        ("22x13x6", outplay.IllegalMoveError, "22x15x6"),
        ("e2e4", outplay.UnreadableMoveError, "such as 11-15"),
        ("22", outplay.UnreadableMoveError, "such as 11-15"),
    ],
)
def test_a_bad_move_is_explained(text, error, cause):
    with pytest.raises(error, match=cause):
        Checkers.from_text("W:W22:B10,18").after(text)


def test_a_step_may_be_written_with_x():
    assert Checkers().after("11x15").to_text() == Checkers().after("11-15").to_text()


@pytest.mark.parametrize(
    "text",
    [
        "W:W21-23,K1,K2:B9,K30",
        "w : b k 30 , 9 : w 21 - 23, k1-2.",
        '[FEN "W:WK1,K2,21,22,23,:B9 K30:H0:F12"]\n',
    ],
)
def test_a_position_may_be_written_loosely(text):
    assert Checkers.from_text(text).to_text() == "W:WK1,K2,21,22,23:B9,K30"


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "the mover and each side"),
        ("B:W21", "the mover and each side"),
        ("B:W21:W22", "the mover and each side"),
        ("B:W21,Q5:B1", "'Q5' is no square"),
        ("B:W33:B1", "33 is not on the board"),
        ("B:W24-21:B1", "24-21 is not on the board"),
        ("B:W21:B1,21", "21 is given twice"),
        ("B:W20-32:B1", "more than 12"),
        ("B:W:B1", "White has no piece"),
    ],
)
def test_an_impossible_position_is_refused(text, cause):
    with pytest.raises(outplay.InputError, match=cause):
        Checkers.from_text(text)


def test_it_passes_check_and_compiles():
    report = outplay.check(outplay.load_game("checkers"), games=10)
    assert (report.problems, report.compiled) == ((), True)
