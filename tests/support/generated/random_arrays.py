"""Random functions on NumPy arrays, for comparing the compiler with CPython and NumPy.

A form is an expression with holes. Each hole names the sort of expression that fills it.
"""

import numpy as np

CONSTANTS = """
from numpy.lib.stride_tricks import sliding_window_view
LINES = np.array([[0, 1, 2], [4, 5, 6], [0, 5, 10], [3, -1, 7]])
PAIRS = [[0, 1], [2, 2]]
TURNED = np.arange(12, dtype=np.int16).reshape(4, 3).T
FINE = np.sin(np.arange(330.0)).reshape(11, 30) * 10.0 ** (np.arange(30) % 7)
"""
PARAMETERS = "board, cells, shares, row, i, j"


def arguments(rng):
    def grid(choices, dtype):
        return np.array([rng.choice(choices) for _ in range(12)], dtype).reshape(3, 4)

    return (
        grid([0, 0, 0, 1, 1, -1, 2, 100, -128], np.int8),
        np.array(rng.sample(range(-4, 12), 12)).reshape(3, 4),
        grid(rng.choice([[0, 1, -2, 0.5], [0, 1, 2], [0.1, 1e8, -0.7, 3]]), float),
        [rng.randrange(-1, 3) for _ in range(4)],
        rng.randrange(3),
        rng.randrange(-2, 3),
    )


def _lines(text):
    return [form.strip() for line in text.strip().splitlines() for form in line.split(" ; ")]


# A: 3x4. M: a 3x4 mask. S: any matrix. V: four items. U: any number of items. J: small indexes.
# C: three axes. W: floats whose sum depends on its order. N: a small int. X: any number.
# D: a dtype. The first leaf of each sort is one that suits every form.
LEAVES = {
    "A": ["cells", "board", "board", "shares", "TURNED"],
    "M": ["(board > 0)", "(cells % 2 == 0)", "(shares == j)"],
    "S": ["cells", "board", "shares", "board.T", "cells[:, i:]"],
    "V": ["cells[i]", "board[j]", "shares[1]", "np.array(row)"],
    "U": ["cells[:, j]", "board[i, j:]", "shares[i]", "cells[board == 1]"],
    "J": ["(cells[0] % 3)", "np.array([i, j])", "row", "[0, -1, 0, 2]"],
    "C": ["cells.reshape(2, 3, 2)", "board.reshape(3, 2, 2)", "shares.reshape(3, 1, 4)"],
    "W": ["FINE", "(FINE * j)", "(FINE + i).astype(np.float32)"],
    "N": ["i", "j", "1", "0", "-1", "2"],
    "X": ["i", "j", "2", "0.5", "True", "200", "board[i, j]", "shares[j, i]", "np.uint8(3)"],
    "D": ["int", "float", "bool", "np.int8", "np.uint8", "np.uint64", "np.float32", "board.dtype"],
    "axis": ["0", "1", "-1", "None"],
    "axes": ["(0, 2)", "(1, 2)", "0", "1", "-1", "None", "(1, 0)"],
    "fold": ["sum", "any", "all", "min", "max", "prod", "mean"],
    "op": ["+", "-", "*", "&", "|", "//", "/", "==", "<"],
    "ufunc": _lines("""
        add ; subtract ; multiply ; divide ; floor_divide ; mod ; bitwise_and ; bitwise_or
        bitwise_xor ; left_shift ; right_shift ; equal ; not_equal ; less ; less_equal ; greater
        greater_equal ; logical_and ; logical_or ; logical_xor ; maximum
    """),
    "reducer": _lines("""
        bitwise_xor ; bitwise_or ; bitwise_and ; add ; multiply ; minimum ; maximum ; logical_and
        logical_or ; logical_xor
    """),
}
FORMS = {
    "A": _lines("""
        ({A} {op} {A}) ; ({A} {op} {X}) ; ({V} {op} {A}) ; ({A} {op} {A}[:, {N}, None])
        np.{ufunc}({A}, {X}) ; np.{ufunc}(row, {A}) ; np.negative({A}) ; ({A} ** 2) ; {M}
        np.where({M}, {A}, {X}) ; np.where({A}, {X}, {X}) ; np.where({M}, {V}, {A})
        {A}.astype({D}) ; np.array({A}) ; np.asarray({A}) ; np.asarray({A}, dtype={D})
        np.copy({A}) ; np.array({A}.tolist()) ; np.array([{V}, row, (i, j, 1, {X})])
        np.array(list({A}), {D}) ; np.array([[r * c + {N} for c in range(4)] for r in range(3)])
        {A}.copy() ; np.full((3, 4), {X}) ; np.full([3, 4], {V}, {D}) ; np.zeros_like({A})
        np.full_like({A}, {X}) ; np.ones_like({A}, dtype={D}) ; np.zeros({A}.shape, {D})
        np.eye(3, 4, {N}, dtype={D}) ; np.flip({A}, {axis}) ; np.rot90({A}, 2)
        np.roll({A}, {N}, {axis}) ; {A}.clip({N}, 2) ; np.roll({A}, ({N}, {N}), axis=(0, 1))
        np.sort({A}) ; np.sort({A}, axis=0) ; np.argsort({A}, axis=0, kind="stable") ; {A}.argsort()
        {A}.cumsum(axis=1) ; {A}[[2, 0, i]] ; {A}.T.reshape(3, 4) ; {A}.T.copy().T ; {A}[...]
        np.clip({A}, {X}, None) ; {A}.clip(max={X}) ; np.round({A} / 7, 2) ; np.isclose({A}, {V})
        np.broadcast_to({V}, (3, 4)) ; np.meshgrid({V}, {A}[:, 0])[1] ; np.array({A}, copy=True)
        np.triu({A}, {N}) ; np.tril({A}) ; np.{reducer}.accumulate({A}, axis=1)
        np.{ufunc}.outer({A}[:, 0], {V}) ; np.take_along_axis({A}, cells % 3, axis=0)
        np.outer({A}[:, 0], {V}) ; ({A} if i else np.fliplr(cells.astype({A}.dtype)))
    """),
    "M": _lines("""
        ({A} == {X}) ; ({M} & {M}) ; (~{M}) ; np.invert({M}) ; np.logical_not({A}) ; {M}[::-1]
        np.isin({A}, [1, {N}]) ; np.isin({A}, {U}, invert=True) ; np.logical_or({A}, {V})
    """),
    "S": _lines("""
        {A} ; {S}.T ; np.rot90({S}, {N}) ; np.rot90({S}) ; {S}.swapaxes(0, 1) ; {S}[{N}:, ::2]
        {S}[{N}:3, :{N}] ; {A}.reshape(-1, 2) ; np.reshape({A}, (6, 2)) ; {U}.reshape(1, -1)
        {U}[:, None] ; {U}[None] ; np.expand_dims({U}, 1) ; np.argwhere({S}) ; np.argwhere({M})
        {A}[{J}] ; {A}[:, {J}] ; {A}[..., {M}[0]] ; {A}[{M}.any(axis=1)] ; {V}[PAIRS]
        {A}.flat[LINES] ; {A}.ravel()[LINES] ; {V}[{V} > 0, None] ; {A}[np.array([[i], [j]]), {J}]
        {C}[{N}, :, [0, 1]] ; {C}[:, [0, -1], {N}] ; {C}[[0, 1], ..., [1, j]] ; {C}[..., {N}]
        {C}.{fold}(axis=1) ; {S}.{fold}(axis={axis}, keepdims=True)
        {S}.argmax({axis}, keepdims=True) ; np.pad({S}, 1)
        np.pad({S}, ((0, 2), (1, 0)), constant_values={X}) ; np.pad({S}, 2, "edge")
        np.pad({S}, (4, 1), mode="wrap") ; np.diff({S}) ; np.diff({S}, axis=0) ; ({A} @ {A}.T)
        np.concatenate([{A}, {A}], axis=1) ; np.concatenate(({S}, {S})) ; np.stack([{V}, {V}], -1)
        np.stack([line for line in {S}]) ; np.vstack([{A}, row]) ; np.hstack([{A}, {M}])
        np.column_stack(np.nonzero({S})) ; np.append({A}, [{V}], axis=0) ; np.delete({S}, {N}, 1)
        np.take({S}, {J}, axis=1) ; np.take({A}, LINES) ; sliding_window_view({V}, 2)
        np.diag({U}, {N}) ; np.identity(i + 1) ; np.ones((i, j + 2), {D})
        np.transpose(np.where({M})) ; np.array([(r, c) for r, c in np.ndindex(i + 1, 2)])
        ({S} * {X}) ; np.tile({S}, (i, 2)) ; np.tile({U}, (2, 1)) ; {S}.repeat(i, axis=0)
        np.insert({A}, {N}, {V}, axis=0) ; np.insert({S}, {N}, {X}, axis=1) ; {A}[np.ix_({J}, {J})]
        np.squeeze({A}[:, None]) ; np.diff({S}, 2, axis=0) ; np.meshgrid({U}, {U}, indexing="ij")[0]
        np.split({A}, 2, axis=1)[1] ; np.diagonal({C}, {N}, axis1=2, axis2=0)
    """),
    "V": _lines("""
        {A}[{N}] ; {A}.{fold}(axis=0) ; {A}.argmin(axis=0) ; np.count_nonzero({A}, axis=0)
        {V}[::-1] ; {A}[[0, 1, 2, {N}], np.arange(4)] ; {A}[{N}, {J}] ; ({V} {op} {V})
        ({A}[:, 0] @ {A}) ; np.{reducer}.reduce({A}) ; {A}.flat[LINES].sum(axis=1)
        np.arange(4, dtype={D}) ; np.convolve({V}, [1, {N}], "same") ; np.asarray((i, j, {X}, 0))
        np.abs(row)
    """),
    "U": _lines("""
        {V} ; {A}[{M}] ; {U}[{N}:] ; {U}[::2] ; {V}[{J}] ; {V}[{V} > 0] ; {A}[np.nonzero({M})]
        {V}[[True, False, i > 0, True]] ; {S}.ravel() ; {S}.reshape(-1) ; {S}.flatten()
        {A}.flat[{J}] ; {S}.flat[{N}::2] ; np.cumsum({S}.flat) ; {S}.diagonal({N})
        np.diagonal({S}, offset={N}) ; np.flatnonzero({S}) ; np.where({S})[1] ; {U}.nonzero()[0]
        np.unique({S}) ; np.sort({U}) ; np.unique({U}, return_counts=True)[1]
        np.argsort({U}, stable=True) ; np.cumsum({S}) ; np.bincount(abs({A}[0]) % 5, minlength=i)
        np.diff({U}) ; np.arange({N}, 7, 2) ; np.arange(j) ; np.concatenate([{U}, [{X}], {U}])
        np.concatenate(list({S})) ; np.hstack(({X}, {U})) ; np.append({S}, {X})
        np.delete({V}, {J}) ; np.delete({A}, {N}) ; {V}.take({J}) ; np.roll({U}, {N}) ; {A}.dot({V})
        np.convolve({V}, np.ones(2, {D}), mode="valid") ; np.convolve({V}, {V}[1:])
        np.unravel_index(np.flatnonzero({M}), (3, 4))[1]
        np.ravel_multi_index(np.where({M}), (3, 4)) ; {C}.{fold}(axis=(0, 2)) ; {W}.sum(axis=0)
        {W}.mean(axis=1) ; np.full(i, {X}) ; np.pad({U}, (i, j + 2))
        np.repeat({V}, [0, 2, i, 1]) ; np.insert({U}, {N}, {U}) ; np.cumprod({S})
        np.diff({U}, prepend={X}) ; np.bincount(cells[0] % 3, {V}) ; np.fromiter({U}, {D})
        np.apply_along_axis(lambda line: line.{fold}(), 0, {S}) ; {S}.min(axis=1, initial={X})
        np.ptp({S}, axis=0) ; np.searchsorted(np.sort({U}), {V}, side="right")
        np.setdiff1d({S}, {J}) ; np.intersect1d({S}, {U}) ; np.union1d({U}, {J})
        np.trace({C}, axis1=1, axis2=2) ; {W}.var(axis=1, ddof=1) ; np.linalg.norm({S}, axis=1)
    """),
    "J": _lines("np.flatnonzero({M}[:, 0]) ; [{N}, {N}] ; np.arange(i) ; {A}.argmax(0) ; range(i)"),
    "C": _lines("""
        {A}.reshape(3, 2, 2) ; {C}.transpose(2, 0, 1) ; np.transpose({C})
        np.stack([{A}, {A}], axis=1) ; sliding_window_view({A}, 2, axis=1)
        sliding_window_view({A}, (2, 3)).sum(axis=-1) ; {S}[:, None] ; {A}[PAIRS]
        np.rot90({C}, 1, (1, 2)) ; np.array({C}.tolist()) ; ({C} + {X})
        np.indices((i + 1, 2)) ; np.moveaxis({C}, 0, -1)
    """),
    "W": _lines("""
        ({W} * {X}) ; {W}[{N}:] ; {W}.copy() ; {W}.T ; {W}[:, ::-1] ; {W}[:, i:i + 9] ; {W}[:, :1]
        {W}[{J}] ; {W}[:, [*range(9)]] ; np.roll({W}, j, 0) ; {W}.reshape(-1, 11) ; {W}[::2]
    """),
    "X": _lines("""
        {S}.{fold}() ; np.{fold}({U}) ; {S}.sum(dtype={D}) ; np.argmax({S}) ; {U}.argmin()
        {S}.size ; np.dot({V}, {V}) ; np.trace({S}, {N}) ; {A}.flat[{N}] ; {S}.T.flat[i + 2]
        {A}.item({N}) ; {A}.item(i, j) ; {A}[i, j].item() ; {A}[i, :1].item()
        {A}[tuple(np.argwhere({M})[0])] ; np.{reducer}.reduce({U}) ; np.{ufunc}({X}, {X})
        np.logical_not({X}) ; len({U}) ; np.ravel_multi_index((i, 1), {S}.shape)
        np.array_equal({S}, {S}) ; np.count_nonzero({S}) ; {W}.sum() ; {W}[{W} > j].sum()
        {W}[i].mean() ; {W}[:, 1].sum() ; np.take({S}, {N})
        np.median({S}) ; np.average({V}, weights={V}) ; np.allclose({X}, {X}) ; {U}.max(initial={X})
        np.nanmax(np.where({M}, np.nan, {A})) ; np.clip({X}, None, {X})
        np.sort({U}).searchsorted({X}) ; np.std({S}) ; np.linalg.norm({S}) ; np.linalg.norm({U}, 1)
    """),
    "other": _lines("""
        {C}.tolist() ; list(zip(*np.where({M}))) ; list(map(tuple, np.argwhere({S})))
        [r - c for r, c in np.argwhere({S})] ; list(np.ndindex({S}.shape))
        list(np.ndenumerate({S})) ; np.unravel_index({S}.argmax(), {S}.shape[::-1])
        list(zip({S}.flat, {S}.flat)) ; {C}.{fold}(axis={axes})
        np.{fold}({C}, {axes}, keepdims=True) ; np.nonzero({C})
        [line.sum() for line in [*{A}, *{A}.T.astype({A}.dtype)]] ; np.shape({S})
        [tuple(cell) for cell in np.argwhere({M}).tolist()] ; np.array_split({U}, 2)
        np.hsplit({A}, 2) ; np.vsplit({A}, 3)
    """),
}
# Each changes `x`, which is 3x4.
STORES = _lines("""
    x[{M}] = {X} ; x[x > 0] = -x[x > 0] ; x[{M}] += 1 ; x[{J}] = {V} ; x[:, {J}] *= 2 ; x[i] = row
    x[{J}, {N}] = {X} ; x[[0, 0, i], [j, j, 1]] = {V}[1:] ; x[[i, i], 1] += 1
    x[np.where({M})] = {X} ; x.flat[{N}] = {X} ; x.flat[LINES] = {X} ; x.T.flat[{J}] = {X}
    x.flat[i:i + 4] = {V} ; x.flat[{J}] += 1 ; x.flat[i] -= 1 ; x[...] = {A} ; x[None, i] = {X}
    x += {A} ; x.sort() ; x[:, i].sort() ; x[:] = x[::-1] ; x[i, 1:] = x[i, :-1] ; x[i] = x[i, ::-1]
    x[[0, 1]] = x[[1, 0]] ; x[:, :2] = [[i, j], [1, 2], row[2:]] ; x.ravel()[{N}] = 7
    x.reshape(2, 6)[1] = 7 ; x.fill({X}) ; x.T.ravel()[1] = 7 ; x[i:, j:].ravel()[0] = 7
    x[:, ::2].reshape(-1)[1] = 7 ; x[:, j:].reshape(-1)[0] = 7 ; np.rot90(x, {N})[0] = 7
    np.asarray(x)[0] = 7 ; np.array(x)[0] = 7 ; np.add.at(x, (i, {J}), {X})
    np.subtract.at(x[i], [0, 0, j, 1], {V}) ; np.fill_diagonal(x, {X})
""")


def _filled(form, rng, depth):
    """With no `rng`, each hole gets its first leaf."""

    class Holes(dict):
        def __missing__(self, sort):
            if rng and depth and sort in FORMS and rng.random() < 0.5:
                return _filled(rng.choice(FORMS[sort]), rng, depth - 1)
            return rng.choice(LEAVES[sort]) if rng else LEAVES[sort][0]

    return form.format_map(Holes())


EVERY_FORM = [form for forms in FORMS.values() for form in forms if len(form) > 3] + STORES


def plain_body(form):
    """The form with the simplest parts, as lines that leave its outcome in `x`."""
    text = _filled(form, None, 0)
    return ["x = cells.copy()", text] if form in STORES else [f"x = {text}"]


def random_body(rng):
    """A value, a store, or a store that shows whether a value is a view, and its order."""
    style = rng.random()
    if style < 0.6:
        return [f"x = {_filled(rng.choice(FORMS[rng.choice([*FORMS, *'ASUX'])]), rng, 2)}"]
    if style < 0.8:
        return [_filled(line, rng, 1) for line in ("x = {A}", rng.choice(STORES))]
    store = rng.choice(["x[...] = 1", "x.ravel()[:] = 1", "x.reshape(-1)[:] = 1"])
    return [f"x = {_filled(rng.choice(FORMS[rng.choice('ASSUC')]), rng, 1)}", store]


def function(*bodies):
    """It returns the outcome of each body, and the arguments that they may have changed."""
    lines = [line for at, body in enumerate(bodies) for line in (*body, f"x{at} = x")]
    results = [f"x{at}" for at in range(len(bodies))]
    if any(len(body) > 1 for body in bodies):
        results += [name for name in ("board", "cells", "shares") if name in "".join(lines)]
    lines.append(f"return {', '.join(results)}")
    return f"{CONSTANTS}\ndef function({PARAMETERS}):\n" + "".join(f"    {x}\n" for x in lines)
