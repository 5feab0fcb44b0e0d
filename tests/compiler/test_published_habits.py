"""Habits of published games: slices as values, mixins, built names, and loops over sets."""

import os
import subprocess
import sys
from functools import partial

import pytest

import outplay
from outplay.compiler.operations.ordering import order
from tests.support.compiled.native_calls import NativeFunction
from tests.support.compiled.row_cases import CALLS, cases, function_after
from tests.support.generated.trials import call_all
from tests.support.sources import module_from

HEADER = """
from collections import UserDict, UserList, abc, defaultdict
from dataclasses import dataclass
from enum import Enum

HALVES = (slice(2), slice(2, None), slice(None, None, -1))
CORNERS = {k: {"at": np.s_[k:k + 2, :2], "turns": 1 - k} for k in range(3)}
Suit = Enum("Suit", "CLUBS HEARTS SPADES")

class Hand(abc.Sequence):
    def __init__(self, cards): self.cards = list(cards)
    def __getitem__(self, at): return self.cards[at]
    def __len__(self): return len(self.cards)

class Pile(Hand, abc.MutableSequence):
    def __setitem__(self, at, card): self.cards[at] = card
    def __delitem__(self, at): del self.cards[at]
    def insert(self, at, card): self.cards.insert(at, card)

class Scores(abc.Mapping):
    def __init__(self, row): self.by_seat = dict(enumerate(row))
    def __getitem__(self, seat): return self.by_seat[seat]
    def __iter__(self): return iter(self.by_seat)
    def __len__(self): return len(self.by_seat)

class Deck(UserList):
    def draw(self): return self.pop()

class Dice:
    def __init__(self): self.d0, self.d1, self.d2 = 4, 5, 6
    def add_0(self, n): return self.d0 + n
    def add_1(self, n): return self.d1 - n

@dataclass(frozen=True)
class Card:
    rank: int
    suit: Suit

class Point:
    def __init__(self, x, y): self.x, self.y = x, y
    def __eq__(self, other): return (self.x, self.y) == (other.x, other.y)
    def __hash__(self): return hash((self.x, self.y))

def without(nest, n):
    return [without(x, n) if isinstance(x, list) else x for x in nest if x != n]

def function(row, n):
    s = set(row)
"""
function_of = partial(function_after, HEADER)


@cases("""
return row[HALVES[n]], row[slice(n, n + 2)], HALVES[n].stop, slice(n, None).indices(len(row))
row[HALVES[n % 2]] = [7]; del row[[slice(1)][0]]; del row[slice(n)] :: return row
b, c = np.arange(16).reshape(4, 4), CORNERS[n] :: b[c["at"]] = np.rot90(b[c["at"]], k=c["turns"]) :: return b
b = np.arange(16).reshape(4, 4); b[np.s_[n:, 1]] += 9 :: return b, b[slice(n, 3), slice(2)].sum()
h = Hand(row) :: return [x + 1 for x in h], n in h, h.index(row[n]), h.count(1), list(reversed(h)), h[n:]
p = Pile(row); p.append(n); p.remove(1); p.reverse(); p[:1] = [8, 9] :: return p.pop(), p.cards
t = 0 :: for x in s: ::   for y in Hand(row): t += x * y :: return t
try: found = [row[x] for x in Hand(row)] :: except IndexError: found = [] :: return found
m = Scores(row) :: return m.get(n + 3, -1), n + 3 in m, [k * v for k, v in m.items()], sum(m.values())
d = Deck(row); d.append(n) :: return d.draw(), len(d), sum(d), 3 in d
d = Dice(); setattr(d, f"d{n}", 9) :: return d.d1, getattr(d, "d" + str(row[1] % 3))
return getattr(Dice(), f"add_{row[0] % 2}")(n)
return str([f"{x} of\\n{n}" for x in row])
a = without([row, [n, 1]], 1) :: return a[0] == a[1], a == without([row[:], [n]], 1)
""")
def test_it_gives_pythons_answer(body):
    assert call_all(function_of(body), CALLS) == (len(CALLS), [])


@cases("""
b, t = [1] * 20, 0 :: for x in s: old = b[x]; b[x] = 0; t += sum(b[n:9]); b[x] = old :: return t, b
b, t = np.ones(20, int), 0 :: for x in s: b[x] = 0; t += int(b[:5].sum()); b[x] = 1 :: return t, b
d, t = Dice(), 0 :: for x in s: d.d0 += x; t += d.add_0(n) % 3; d.d0 -= x :: return t, d.d0
b = [[0], [1]] :: for x in s: ::   b[x % 2].append(x); won = sum(b[1]) > 5; b[x % 2].pop() ::   if won: return True :: return False
d = {k: defaultdict(set) for k in (0, 1)} :: for x in s: ::   for k in (0, 1): d[k][x] = d[k][x] | {x + k} :: return sorted(d[1][1])
d = {} :: for x in s: d[x] = [y for y in row if y > x] :: return d[1]
""")
def test_the_order_of_a_set_is_shown_not_to_matter(body):
    native = NativeFunction(function_of(body), CALLS)
    assert [native.answers(each) for each in CALLS] == [(True, True)] * len(CALLS)


@cases("""
b, t = [1] * 20, 0 :: for x in s: b[x] = 0; t += x * sum(b); b[x] = 2 :: return t
b, t = [[0], [1]], 0 :: for x in s: b[0].append(x); t += b[0][0]; b[0].pop(0) :: return t
d, t = Dice(), 0 :: for x in s: t += d.d0 * x; d.d0 = x :: return t
d = {k: {} for k in (0, 1)} :: for x in s: d[0][x] = len(d[0]) :: return d[0][1]
d = {k: {} for k in (0, 1)} :: for x in s: d[x % 2][n] = x :: return d[1][n]
b, two = np.zeros(9, int), np.arange(2) :: for x in s: b[slice(x, x + 2)] = two :: return b
""")
def test_it_stops_where_a_turn_leaves_a_trace(body):
    native = NativeFunction(function_of(body), CALLS)
    assert native.answers(CALLS[0]) == (True, False)
    assert native.stops[0].what == order.DEPENDS


@cases("""
return list({"abcde"[x % 5] for x in row} | {None, (n, "x")})
return [(c.rank, c.suit) for c in {Card(x, Suit(x % 3 + 1)) for x in row}]
return [p.x for p in {Point(x, n) for x in row}]
""")
def test_it_follows_this_processs_order_of_other_keys(body):
    assert call_all(function_of(body), CALLS) == (len(CALLS), [])


WORDS = """
import outplay

class Words(outplay.Game):
    def __init__(self):
        self.turn, self.total = 0, 0
    def moves(self):
        return [] if self.total else [1, 2, 3, 4, 5]
    def play(self, move):
        for word in {each for each in ("a", "bb", "ccc", "dddd", "eeeee")[:move]}:
            self.total = self.total * 6 + len(word)
    def payoff(self, player):
        return -self.total if player else self.total

found = [outplay.Minimax(depth=1, compile=x).search(Words()).candidates for x in (True, False)]
assert found[0] == found[1], found
"""


def test_the_order_of_strings_is_not_kept_for_another_process(tmp_path):
    (script := tmp_path / "words.py").write_text(WORDS)
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, script], env=environment, check=True)


UNMAKING = """
import outplay

class Rooks(outplay.Game):
    def __init__(self):
        self.turn, self.board, self.rooks = 0, [1, 0, 1, 0, 0, 1, 0], {{0, 2, 5}}
    def moves(self):
        for rook in self.rooks:
            self.board[rook] = 0
            free = [at for at in range(rook, 7) if not any(self.board[rook : at + 1])]
            self.board[rook] = 1
            yield from ((rook, at) for at in free[1:])
    def play(self, move):
        self.rooks.remove(move[0])
        self.rooks.add(move[1])
        self.board[move[0]], self.board[move[1]] = 0, 1
        crowd = 0
        for rook in self.rooks:
            self.board[rook] = 0
            crowd += sum(self.board[:rook])
            self.board[rook] = {restored}
        self.turn = crowd % 2
    def payoff(self, player):
        return 0
"""


def test_make_and_unmake_on_the_position():
    game = module_from(UNMAKING.format(restored=1)).Rooks()
    assert outplay.perft(game, 4, compile=True) == outplay.perft(game, 4, compile=False) > 0
    with pytest.raises(outplay.CompileError, match="the order of a set"):
        outplay.perft(module_from(UNMAKING.format(restored=2)).Rooks(), 4, compile=True)
