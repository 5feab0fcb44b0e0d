"""Seeded random Python from the compiler's whitelist, and arguments that sit on its edges."""

import math

import numpy as np

EDGES = [0, 1, 2, 3, 7, 63, 64, 127, 128, 255, 2**31, 2**53, 2**53 + 1, 2**62, 2**63 - 1]
SIGNED = [*EDGES, *(-n for n in EDGES), -(2**63)]
UNSIGNED = [*EDGES, 2**63, 2**63 + 1, 2**64 - 1, 0x9E3779B97F4A7C15]
FLOATS = [0.0, -0.0, 0.1, 0.5, 1.0, -1.5, 2.5, 3.0, -7.25, 1e-300, 1e16, 1e308, math.inf, math.nan]

CONSTANTS = """
TABLE = [3, -1, 4, 1, -5, 9, 2, 6]
PAIRS = ((0, 1), (1, -1), (2, 2))
RAGGED = [[1], [], [2, 3, 4], [5, 6]]
MASKS = tuple(1 << n for n in range(64))
WEIGHTS = np.array([[0.1, 0.7, -0.3], [1e8, 0.2, 0.9], [0.4, -1e8, 0.6]])
SINGLES = np.linspace(-3, 1e5, 150, dtype=np.float32).reshape(10, 15)
"""
HELPER = "def helper(n, row):\n    row[n % 5] += 1\n    return row[0] - n\n"
PARAMETERS = "a, b, u, s, t, x, y, flag, row, grid, pair, board, cell, word"


def arguments(rng):
    def small():
        return rng.randint(-4, 9)

    def number(edges):
        return rng.choice(edges) if rng.random() < 0.5 else abs(small())

    return (
        *(number(SIGNED), number(SIGNED), number(UNSIGNED), small(), rng.randint(0, 70)),
        *(rng.choice(FLOATS) if rng.random() < 0.5 else rng.uniform(-3, 3) for _ in "xy"),
        rng.random() < 0.5,
        [small() for _ in range(5)],
        [[small() for _ in range(3)] for _ in range(3)],
        (small(), small()),
        np.array([[rng.choice([0, 0, 1, -1, 100, -128]) for _ in "abc"] for _ in "abc"], np.int8),
        np.int8(rng.choice([0, 1, -1, 5, 127, -128])),
        np.uint64(number(UNSIGNED)),
    )


# A capital letter in braces stands for another expression: an Integer, a small one (N), a Float,
# a Boolean, a List, a Tuple, an Array, a Vector, or any number (X).
LEAVES = {
    "I": [
        "a",
        "b",
        "u",
        "s",
        "t",
        "flag",
        "cell",
        "word",
        "1",
        "2",
        "-3",
        "bits.FULL",
        "(1 << 63)",
    ],
    "N": ["s", "0", "1", "2", "-1", "3", "pair[0]", "row[1]"],
    "F": ["x", "y", "0.5", "2.0", "-math.inf"],
    "B": ["flag", "True", "(s > 2)"],
    "L": ["row", "TABLE", "grid[1]", "[a, s]", "[]"],
    "T": ["pair", "(s, t)", "PAIRS[1]", "(1, 2)"],
    "A": ["board", "board.T", "WEIGHTS"],
    "V": ["board[0]", "board[:, 1]", "WEIGHTS[2]"],
}
FORMS = {
    "I": [
        *(f"({{I}} {op} {{I}})" for op in ("+", "-", "*", "//", "%", "&", "|", "^", ">>") * 2),
        *("({I} << {N})", "({I} << t)", "({I} >> t)", "({I} ** {N})", "(2 ** t)", "({N} ** t)"),
        *("(-{I})", "(~{I})", "(+{I})", "abs({I})", "({I} & bits.FULL)", "({I} & -{I})"),
        *("(({I} * {I} * u - {I}) & {I})", "((~{I} * u * {I} ^ {I}) % 2**64)", "(u & u * {I} * a)"),
        *("min({I}, {I})", "max({I}, {I}, {I})", "({I} if {B} else {I})", "({I} or {I})"),
        *("({I} and {I})", "divmod({I}, {I})[0]", "divmod({I}, {I})[1]", "int({X})", "round({F})"),
        *("math.floor({X})", "math.ceil({F})", "math.trunc({F})", "math.isqrt({I})"),
        *("math.gcd({I}, {I})", "math.comb(t, {N})", "math.factorial({N})", "math.prod({L})"),
        *("bits.popcount({I})", "bits.lowest_bit({I})", "bits.highest_bit({I})", "MASKS[{I}]"),
        *("bits.wrapping_multiply({I}, {I})", "int({I}).bit_count()", "int({I}).bit_length()"),
        *('bin({I}).count("1")', "{L}[{I}]", "sum({L})", "sum({L}, {I})", "max({L})", "{N}", "{B}"),
        *("min({L}, default={I})", "max({L}, key=lambda v: -abs(v))", "{A}[{N}, {N}]", "{A}[{T}]"),
        *("sum(v * w for v, w in zip({L}, {L}))", "sum(i * v for i, v in enumerate({L}, {N}))"),
        *(
            "np.count_nonzero({A})",
            "np.int8({I})",
            "np.int64({X})",
            "np.uint64({I})",
            "np.abs({I})",
        ),
        *("np.sign({I})", "np.maximum({I}, {I})", "np.clip({I}, {N}, {N})", "({A} == {N}).sum()"),
    ],
    "N": [
        *("({N} + {N})", "({N} - {N})", "({I} % 5)", "len({L})", "{L}[{N}]", "{T}[{N}]"),
        *("grid[{N}][{N}]", "{L}.count({N})", "{L}.index({N})", "len(range({N}, {N}, {N}))"),
        *("{V}.size", "{A}.shape[{N}]", "len({V})"),
    ],
    "F": [
        *(f"({{X}} {op} {{F}})" for op in ("+", "-", "*", "/", "//", "%", "**")),
        *("({F} - {X})", "({I} / {I})", "(-{F})", "abs({F})", "float({X})", "min({X}, {F})"),
        *("({X} if {B} else {X})", "max({F}, {X})", "sum([{F}, {F}, {F}])", "sum([{X}, {F}, {X}])"),
        *(f"math.{name}({{X}})" for name in ("sqrt", "exp", "log", "log2", "tanh", "sin", "fabs")),
        *(f"math.{name}({{X}})" for name in ("degrees", "radians", "gamma", "atan", "cbrt", "erf")),
        *(f"math.{name}({{X}}, {{X}})" for name in ("pow", "fmod", "hypot", "log")),
        *("math.atan2({X}, {X})", "math.copysign({X}, {X})", "math.dist({T}, {T})"),
        *(f"np.{name}({{X}})" for name in ("sqrt", "exp", "log", "tanh", "floor", "sign", "round")),
        *("np.power({X}, {X})", "np.hypot({X}, {F})", "np.float32({X})", "np.minimum({X}, {F})"),
        *("{A}.sum()", "{V}.sum()", "np.sum({A} * WEIGHTS)", "{A}.max()", "np.min({V})"),
        *(
            "np.trace({A})",
            "round({F}, {N})",
            "(SINGLES * {N}).sum()",
            "{V}[{N}]",
            "np.sum({L})",
            "np.max([{F}, {F}])",
            "sum({V})",
        ),
    ],
    "B": [
        *(f"({{X}} {op} {{X}})" for op in ("<", "<=", ">", ">=", "==", "!=")),
        *("({I} < {I} <= {I})", "(not {X})", "({B} and {B})", "({B} or {B})", "({B} ^ {B})"),
        *("bool({L})", "({N} in {L})", "({X} not in {T})", "({T} in PAIRS)", "({N} in {A})"),
        *("(int({I}) in range({N}, {I}, {N}))", "({L} == {L})", "({L} < {L})", "({T} >= {T})"),
        *("any(v > {N} for v in {L})", "all({L})", "({A} == {N}).any()", "np.all({V} > {X})"),
        *(
            "np.array_equal({V}, {V})",
            "np.array_equal({V}, {L})",
            "np.any({T})",
            "math.isnan({F})",
            "math.isinf({X})",
            "np.isfinite({X})",
        ),
    ],
    "L": [
        *("{L}[{N}:{N}]", "{L}[::-1]", "{L}[{N}::2]", "{L}[{N}:{N}:-2]", "({L} + {L})"),
        *("({L} * ({N} % 3))", "RAGGED[{N}]", "[{I}, {I}]", "[*{L}, {N}]", "list({T})"),
        *("[v + {N} for v in {L} if v != {N}]", "[v for r in grid for v in r]", "sorted({L})"),
        *("list(range({N}, {N}))", "list(range({N}, {N}, {N}))", "list(reversed({L}))"),
        *("sorted({L}, key=abs, reverse=True)", "list(map(abs, {L}))", "{V}.tolist()"),
    ],
    "T": ["({N}, {N})", "PAIRS[{N}]", "{T}[::-1]", "({T} if {B} else {T})", "max({T}, {T})"],
    "A": [
        *("({A} + {A})", "({A} * {X})", "({A} - {V})", "({A} > {X})", "(-{A})", "abs({A})"),
        *("np.fliplr({A})", "{A}[{N}:, :{N}]", "{A}[::-1]", "{A}.copy()", "(~({A} == {N}))"),
        *("(({A} > 0) & ({A} < {N}))", "({A} // {N})", "np.tanh({A} / 4)"),
    ],
    "V": [
        *("{A}[{N}]", "{A}[:, {N}]", "{A}.diagonal()", "np.diag({A}, {N})", "{V}[{N}:{N}]"),
        *("{A}.sum(axis=0)", "{A}.sum(axis=1)", "{A}.any(axis=0)", "{A}.max(axis=1)"),
        *(
            "{A}.flatten()",
            "np.array({L})",
            "({V} == [{N}, {N}, 0])",
            "({L} * {V})",
            "({V} == {V})",
            "np.count_nonzero({A}, axis=1)",
        ),
    ],
}


def expression(rng, sort, depth, names=()):
    """`names` are further variables that hold integers."""
    sort = rng.choice("IINF") if sort == "X" else sort
    if depth == 0 or rng.random() < 0.15:
        is_own = names and sort in "IN" and rng.random() < 0.6
        return rng.choice(names if is_own else LEAVES[sort])

    class Parts(dict):
        def __missing__(self, part):
            return expression(rng, part, depth - 1, names)

    return rng.choice(FORMS[sort]).format_map(Parts())


def expression_function(rng):
    body = expression(rng, rng.choice("IIIIFFBBLTAV"), rng.randint(1, 3))
    return f"{CONSTANTS}\ndef function({PARAMETERS}):\n    return {body}\n"


def statements(rng, depth, names, in_loop=False, yields=False, calls_stream=True):
    """Lines that change `p`, `q`, `r`, `seen`, `row`, `grid` and `board`."""

    def small(more=()):
        return f"({expression(rng, 'N', 1, (*names, *more))} % 4)"

    def number():
        return rng.choice([small(), f"{rng.choice(names)} + {small()}", f"{rng.choice(names)} ^ t"])

    def block(head, more=(), loop=in_loop):
        inner = statements(rng, depth - 1, (*names, *more), loop, yields, calls_stream)
        return [head, *(f"    {line}" for line in inner)]

    def test():
        return rng.choice([f"{small()} > 1", f"{rng.choice(names)} < s", "flag", "seen"])

    v = rng.choice("pqr")
    simple = [
        lambda: [f"{v} = {number()}"],
        lambda: [f"{v} {rng.choice('+-^|')}= {number()}"],
        lambda: [f"p, q = {number()}, p"],
        lambda: [f"seen.append({number()})"],
        lambda: [f"if seen: {v} = seen.pop({rng.choice(['', '0'])})"],
        lambda: [f"seen.insert({small()} - 2, {number()})"],
        lambda: [f"seen[{small()} - 1 : {small()}] = row[{small()} :]"],
        lambda: [f"del seen[{small()} : {small()}]"],
        lambda: [f"row[{small()}] = {number()}"],
        lambda: [f"grid[{small()} - 1][{small()} - 1] += {small()}"],
        lambda: [f"line = grid[{small()} - 1]", f"line[0], line[2] = line[2], {small()}"],
        lambda: [f"board[{small()} - 1, {small()} - 1] = {small()}"],
        lambda: [f"board[:, {small()} - 1] = [{small()}, 1, {small()}]"],
        lambda: [f"board[{small()} - 1] = board[:, {small()} - 1]"],
        lambda: [f"if ({v} := {number()}) > 2 and (q := {small()}): r += 1"],
        lambda: [f"if {test()}: {rng.choice(['break', 'continue']) if in_loop else 'pass'}"],
        lambda: [f"yield {number()}" if yields else f"{v} = helper({number()}, row)"],
        lambda: [f"if {test()} and {test()}: {'return' if yields else 'return p, q, r, seen'}"],
    ]
    index = f"i{depth}"
    compound = [
        lambda: block(f"if {test()}:"),
        lambda: block(f"if {test()}:") + block(f"elif {test()}:") + block("else:"),
        lambda: block(f"for {index} in range({small()}):", [index], True),
        lambda: block(f"for {v} in row:", (), True) + block("else:"),
        lambda: block(f"for {index}, {v} in enumerate(seen[:3]):", [index], True),
        lambda: [f"{index} = 0", *block(f"while ({index} := {index} + 1) < {small()}:", (), True)],
        lambda: block(
            f"for {index} in {f'stream({PARAMETERS})' if calls_stream else 'row'}:", [index], True
        ),
    ]
    makers = simple + compound * 2 if depth else simple
    return [line for _ in range(rng.randint(1, 3)) for line in rng.choice(makers)()]


def statement_function(rng):
    def body(depth, yields):
        start = ["p, q, seen = 0, s, []", "r = t" if rng.random() < 0.9 else "if flag: r = 1"]
        lines = start + statements(
            rng, depth, ("p", "q", "r"), yields=yields, calls_stream=not yields
        )
        return "".join(f"    {line}\n" for line in lines)

    return (
        f"{CONSTANTS}{HELPER}"
        f"def stream({PARAMETERS}):\n{body(1, True)}    yield p\n"
        f"def work({PARAMETERS}):\n{body(3, False)}    return p, q, r, seen\n"
        f"def function({PARAMETERS}):\n    return work({PARAMETERS}), row, grid, board\n"
    )


FIELD_CHANGES = [
    "self.p, self.q = p, q",
    "self.p = self.p * 31 + move & bits.FULL",
    "self.q ^= 1 << (move * 21 + self.left)",
    "self.q -= self.p >> 3",
    "self.pair = self.pair[1] + move, r % 5",
    "self.x = self.x / 2 + move",
    "self.row = [v + move for v in reversed(self.row)]",
    "self.row, self.spare = self.spare, self.row",
    "self.grid[move] = [p % 7, q % 300, move]",
    "self.grid[0], self.grid[move] = self.grid[move], self.grid[0]",
    "self.seen = [v for v in self.seen if v != move]",
    "self.seen += [move] * (p % 9)",
    "self.board = -self.board",
    "self.turn ^= p & 1",
]


def game_class(rng):
    """A game whose `play` is a random program over fields of every kind."""
    lines = [
        "a, b, u, s, t = 3, -2, self.p, move - 1, self.left",
        "flag, cell, word = self.turn == 0, 1, 2",
        "x, y, pair, p, q, r = self.x, 0.5, self.pair, self.p, self.q, move",
        "row, grid, board, seen = self.row, self.grid, self.board, self.seen",
        "self.left -= 1",
        "self.turn = 1 - self.turn",
        *statements(rng, 2, ("p", "q", "r"), calls_stream=False),
        *rng.sample(FIELD_CHANGES, 4),
    ]
    play = "".join(f"        {line}\n" for line in lines)
    return f"""{CONSTANTS}{HELPER}
class Generated(outplay.Game):
    def __init__(self):
        self.turn, self.left, self.p, self.q, self.x, self.pair = 0, 4, 0, 1, 0, (0, 1)
        self.row, self.spare, self.seen = [1, 2, 3, 0, 1], [0, 0, 0, 0, 500], []
        self.grid, self.board = [[0, 1, 2], [3, 0, 1], [2, 2, 0]], np.eye(3, dtype=np.int8)
    def moves(self):
        return range(3 if self.left else 0)
    def play(self, move):
{play}
    def payoff(self, player):
        total = self.p + self.q + sum(self.pair) + int(self.board[1].sum()) + len(self.seen)
        for number in self.row + self.seen + self.grid[0] + self.grid[2]:
            total = (total * 3 + number) % 1009
        return (total + self.x) * (1 - 2 * player)
"""
