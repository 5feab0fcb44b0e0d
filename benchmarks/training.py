"""How strong `outplay train` makes a bot, and how fast networks are.

Networks and matches are kept in --folder, so the same command goes on after an interruption. With
the default options the whole takes some four hours.
"""

import argparse
import ctypes
import statistics
import time
from pathlib import Path

import outplay
from benchmarks.measuring import CASES, ROOT, heading, in_turns, read_command, row
from outplay.contract import hooks
from outplay.runtime import deadline
from outplay.training import judging, training

OWN, BLIND = ROOT / "benchmarks" / "training_games.py", ROOT / "tests" / "blind_games"
DUELS = {
    "Hex 9x9": f"{ROOT / 'examples' / 'hex.py'}:size=9",
    "Reversi 8x8": f"{OWN}:Reversi",
    "Breakthrough 8x8": f"{CASES / 'breakthrough.py'}:rows=8,cols=8",
    "Gomoku 9x9": f"{CASES / 'gomoku.py'}",
    "Santorini": f"{OWN}:Santorini",
    "Connect Four": "connect4",
    "Oware": f"{BLIND / 'round3' / 'oware.py'}",
    "Pentago": f"{BLIND / 'round2' / 'pentago.py'}",
}
KINDS = {
    "EinStein, with dice": f"{BLIND / 'round2' / 'einstein_dice.py'}",
    "Rolit, for three": f"{BLIND / 'round3' / 'rolit.py'}",
    "Yacht, for one": f"{BLIND / 'round3' / 'pocket_yacht.py'}",
    "Hearts": f"{ROOT / 'examples' / 'hearts.py'}",
}
SPIEL_FACTOR = 100


@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_int64), ctypes.c_void_p)
def _read_processor_time(nanoseconds, _):
    nanoseconds[0] = time.process_time_ns()
    return 0


def count_processor_time():
    """On a busy machine, the time of one process is the only fair measure."""
    training.monotonic = judging.monotonic = deadline.perf_counter = time.process_time
    deadline.PERF_COUNTER = ctypes.cast(_read_processor_time, ctypes.c_void_p).value


def trained(options, name, game, minutes):
    path = options.folder / f"{name} {minutes:g}.net"
    if not path.exists():
        outplay.train(game, minutes, seed=1, jobs=options.jobs or 1).save(path)
    return outplay.Network.load(path)


def bot(network):
    found = outplay.load_bot("auto:force_network=true")
    found.network = network
    return found


def score(options, name, game, bots, games=None, seconds=None, **more):
    games, seconds = games or options.games, seconds or options.seconds
    log = options.folder / f"{name} {games} {seconds:g}.jsonl"
    result = outplay.match(
        game, bots, games, seed=2, seconds=seconds, jobs=options.jobs, log=log, **more
    )
    [each] = result.pairings
    return (
        f"+{each.wins} ={each.draws} -{each.losses}",
        f"{each.score:.0%}",
        f"{each.elo:+.0f} ± {each.elo_error:.0f}",
    )


def against_no_network(options, games):
    """The figure is that of training's own closing match."""
    columns = "evaluate", "positions", "search", "games", "s a move", "score"
    heading(f"After {options.minutes:g} minutes, against auto with no network", "game", *columns)
    for name, game in games.items():
        if not options.game or any(word in name for word in options.game):
            network = trained(options, name, game, options.minutes)
            share, error, played, pace = network.strength
            row(
                name,
                "yes" * hooks.defines(outplay.load_game(game), "evaluate"),
                f"{network.history.positions:,}",
                network.search,
                str(played),
                f"{pace:g}",
                f"{share:.0%} ± {error:.0%}",
            )
            yield share


def duels(options):
    if scores := list(against_no_network(options, DUELS)):
        print(f"\nMedian {statistics.median(scores):.0%}, least {min(scores):.0%}.")


def kinds(options):
    list(against_no_network(options, KINDS))


def longer(options):
    heading("Six times the training", "game", "games", "score", "Elo")
    name = "Reversi 8x8"
    bots = [bot(trained(options, name, DUELS[name], n * options.minutes)) for n in (6, 1)]
    row(name, *score(options, f"{name} {options.minutes:g} longer", DUELS[name], bots))


def spiel(options):
    """OpenSpiel's own state follows the game, which each of its moves is checked against."""
    import pyspiel

    heading(
        f"Against OpenSpiel's MCTS with {SPIEL_FACTOR} times the time",
        "game",
        "won",
        "drawn",
        "lost",
    )
    for name, game, theirs, size in (
        ("Hex 7x7", f"{ROOT / 'examples' / 'hex.py'}:size=7", "hex(board_size=7)", 7),
        ("Reversi 8x8", DUELS["Reversi 8x8"], "othello", 8),
    ):
        if options.game and not any(word in name for word in options.game):
            continue
        ours, rules = bot(trained(options, name, game, options.minutes)), pyspiel.load_game(theirs)
        ours.seconds, results = options.seconds, []

        def mcts(simulations, seed, rules=rules):
            playouts = pyspiel.RandomRolloutEvaluator(1, seed)
            return pyspiel.MCTSBot(rules, playouts, 1.4, simulations, 2000, True, seed, False)

        started = training.monotonic()
        mcts(2000, 1).step(rules.new_initial_state())
        simulations = round(
            2000 * SPIEL_FACTOR * options.seconds / (training.monotonic() - started)
        )
        for number in range(options.spiel_games):
            position, state = outplay.load_game(game), rules.new_initial_state()
            rival, seat = mcts(simulations, number), number % 2
            while not state.is_terminal():
                moves = {
                    size * size if m is None else m[0] * size + m[1]: m for m in position.moves()
                }
                assert sorted(moves) == state.legal_actions()
                if position.turn == seat:
                    action = list(moves)[list(moves.values()).index(ours.search(position).move)]
                else:
                    action = rival.step(state)
                position.play(moves[action])
                state.apply_action(action)
            results.append(state.returns()[seat])
        row(name, *(str(results.count(result)) for result in (1, 0, -1)))


def speed(options):
    heading("Alpha-beta's nodes a second", "game", "network", "evaluate", "ratio")
    for name in ("Breakthrough 8x8", "Santorini", "Connect Four"):
        game, network = (
            outplay.load_game(DUELS[name]),
            trained(options, name, DUELS[name], options.minutes),
        )

        def nodes_a_second(network, game=game):
            searcher = outplay.AlphaBeta(
                nodes=500_000, selective=False, network=network, force_network=True
            )
            result = searcher.search(game)
            return result.nodes / result.seconds

        ours, plain, ratio = in_turns(
            lambda n=network: nodes_a_second(n), lambda: nodes_a_second(None)
        )
        row(name, f"{ours:,.0f}", f"{plain:,.0f}", f"{ratio:.2f}")


def cores(_):
    def positions_a_second(jobs):
        seen = []
        outplay.train(DUELS["Hex 9x9"], 0.15, jobs=jobs, match_games=0, on_progress=seen.append)
        return seen[-1].positions_a_second

    heading("Hex 9x9: positions learned a second", "two jobs", "one", "ratio")
    two, one, ratio = in_turns(lambda: positions_a_second(2), lambda: positions_a_second(1), 3)
    row(f"{two:,.0f}", f"{one:,.0f}", f"{ratio:.2f}")


def chess(options):
    heading("Chess with its network, against chess without", "games", "score", "Elo")
    row(*score(options, "chess", "chess", [bot("auto"), bot(None)], openings=4))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=ROOT / "build" / "networks")
    parser.add_argument("--minutes", type=float, default=5, help="of each training")
    parser.add_argument("--games", type=int, default=200, help="in each match")
    parser.add_argument("--spiel-games", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=0.05, help="for each move")
    parser.add_argument("--game", nargs="+", metavar="WORD", help="only games with such a name")
    parser.add_argument(
        "--processor-time", action="store_true", help="use one job, and count only its own time"
    )
    options, parts = read_command(parser, [duels, kinds, longer, spiel, speed, cores, chess])
    options.jobs = 0 if options.processor_time else 2
    if options.processor_time:
        count_processor_time()
    options.folder.mkdir(parents=True, exist_ok=True)
    for part in parts:
        part(options)


if __name__ == "__main__":
    main()
