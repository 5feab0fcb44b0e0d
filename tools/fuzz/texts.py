"""Harnesses for short texts: trees, positions, moves, and GAME, BOT and FILE strings."""

import json

import outplay
from outplay.explain.trees.drafts import Source
from outplay.explain.trees.reading import is_notation, read_plan
from outplay.formats.transcript import from_text
from outplay.games import BUILT_IN
from outplay.loading import files
from outplay.loading.bots import BOTS, CLIENTS
from outplay.loading.games import split_spec
from outplay.loading.positions import load_history
from outplay.text import decode
from outplay.text.stored import json_in
from tools.fuzz.targets import as_argument, names_no_folder, refusable, target

BOT_NAMES = (*BOTS, *CLIENTS)

GAMES = ("tictactoe", "connect4", "chess", "checkers", "go:size=5", "pinpoint")


def _chosen(data: bytes, choices: tuple[str, ...]) -> tuple[str, str]:
    """The first byte chooses, as a letter from `a` on. The rest is the text."""
    return choices[(sum(data[:1]) - ord("a")) % len(choices)], as_argument(data[1:])


@target('{"a": ["b \u201cc\u201d", -1.5]}'.encode("utf-16"), b"caf\xe9\r\n", "{\u201ca\u201d: 1}")
def decoding(data: bytes) -> None:
    with refusable():
        text = decode(data, "input")
        text.encode()
        assert "\r" not in text
        try:
            json_in(text)
        except json.JSONDecodeError:
            return


@target(
    "a[[3,5],[X: [1/2, -inf], 9], X]",
    'amax(min(3,5), "b c": chance[1/4: 10, 75%: 0])',
    "a[(4,0,1), p2[(2,2,2), (1,1,1)]]",
    "b3 5 2 8 # leaves",
    "cRoot\n  - B (min) = 4\n    - x (noisy) = -8\n    - y: 2\n  - C = 1\n    - B\n",
    "aR\n\u251c\u2500 C (chance)\n\u2502  1/4: win = 10\n\u2502  3/4: 0\n\u2514\u2500 M: 2 9 6\n",
    words="max min chance noisy player inf -> %",
)
def trees(data: bytes) -> None:
    shape, text = _chosen(data, ("whole", "flat", "to a depth"))
    is_notation(text)
    branching, depth = 2 if shape == "flat" else None, 1 if shape == "to a depth" else None
    with refusable():
        plan, _ = read_plan(Source(text=text), branching=branching)
        for node in plan.unfold(depth, quiescence=bool(depth)).nodes:
            node.name.encode()
            assert node.children or node.value == node.value is not None


@target(
    "aX../.O./...",
    "b4453",
    "b......./......./......./......./...O.../...X...",
    "cr3k2r/1P6/8/8/3pP3/8/8/R3K2R b KQkq e3 0 31",
    'd[FEN "W:W18,24,K27:B1-4,K12:H3"]',
    "e.XO./XO.O/.XO./.... b komi=0.5 passes=1 ko=C3 playouts=light",
    "f10/10/10/10/10/10/10/2Rg6/10/10 RRJ,GPY 1,1 1 jokers=0.2 credit=1,2",
    words="startpos komi= ko= passes= credit= jokers=",
)
def positions(data: bytes) -> None:
    spec, text = _chosen(data, GAMES)
    game = None
    with refusable():
        game = from_text(outplay.load_game(spec), text, "here", {})
    if game is not None:
        assert game.from_text(game.to_text()).to_text() == game.to_text()
        str(game)
        for move in [] if game.is_over() else list(game.moves())[:3]:
            game.after(game.format_move(move))


@target(
    "ab2 a1",
    "b4, 4, 5",
    "c1. e4 e5 2.\u2658f3 Nc6 3. f1-b5 a6 4. O-O",
    "d11-15 22-18 15x22",
    "eC3 pass b2",
    "fRRGJ GGPY R@c3",
    words="O-O =Q e.p. pass",
)
def moves(data: bytes) -> None:
    spec, text = _chosen(data, GAMES)
    saved = None
    with refusable():
        saved = load_history(spec, None, text)
    if saved is not None:
        assert load_history(spec, None, " ".join(saved.texts)).moves == saved.moves


@target(
    "esize=9,komi=\u22120.5,handicap=2,playouts='light'",
    "fplayers=3,jokers=0.1",
    "cChess:fen=startpos",
    words="size= komi= players= fen= true none 0x (1,2) {1:2} b''",
)
def game_strings(data: bytes) -> None:
    """Only built-in games are loaded, since any other source would be run."""
    name, text = _chosen(data, tuple(BUILT_IN))
    split_spec(text)
    with refusable():
        files.choice_in(f"games.pgn:{text}")
    if split_spec(spec := f"{name}:{text}")[0] == name:
        with refusable():
            str(files.start_of(spec))


@target(
    "aseconds=0.5, memory-mb=8, compile=auto, seed=1",
    "bdepth=3,nodes=1e4,threads=2,table=false",
    "dfinal_move=visits,exploration=1.4,selection=ucb1",
    f"{chr(ord('a') + BOT_NAMES.index('uci'))}cmd=engine \u201c-a b\u201d,Skill Level=3,timeout=5",
    f"{chr(ord('a') + BOT_NAMES.index('hard'))}calibration=levels.json",
    words="seconds= depth= strength= options= reuse= lines= chance_samples= {} [] inf",
)
def bot_strings(data: bytes) -> None:
    """A bot is made but does not search, so no program is started and no scheduler is called."""
    name, text = _chosen(data, BOT_NAMES)
    if names_no_folder(text):
        with refusable():
            bot = outplay.load_bot(f"{name}:{text}")
            assert bot.seconds is None or bot.seconds >= 0
