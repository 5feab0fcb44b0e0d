import json
import signal

import chess.pgn
import pytest
import sgfmill.sgf
import sgfmill.sgf_moves

from tests.support.commands import call, finish, run_json, start
from tests.support.files import load, write

HUMANS = ("--player", "human", "--player", "human")
QUICK = ("--games", 2, "--jobs", 0, "--seed", 1)
SOLVER = "alphabeta:depth=9,compile=false"
BOT = """
import time
class Bot:
    def search(self, game):
        {}
        return next(iter(game.moves()))
"""


@pytest.mark.parametrize(
    ("game", "name", "moves"),
    [
        ("tictactoe", "a.json", ("b2", "a1", "c3")),
        ("chess", "a.pgn", ("e4", "e5", "Nf3")),
        ("checkers", "a.pdn", ("11-15", "23-19", "8-11")),
        ("go:size=9,handicap=2,komi=0.5", "a.sgf", ("E5", "pass", "D4")),
    ],
)
def test_a_game_is_saved_and_resumed_with_its_players_and_its_undo(game, name, moves, tmp_path):
    path = tmp_path / name
    call("play", game, *HUMANS, "--save", path, "--moves", moves[0], typed=f"{moves[1]}\n")
    game = game.partition(":")[0]
    done = call("play", game, "--resume", path, typed=f"undo\n{moves[1]}\n{moves[2]}\n")
    assert f"Took back: {moves[1]}" in done.stdout
    assert load(game, path).texts == moves


def test_each_move_is_on_disk_before_the_next_is_asked_for(tmp_path):
    process = start("play", "tictactoe", *HUMANS, "--save", tmp_path / "a", PYTHONUNBUFFERED=1)
    process.stdin.write("b2\n")
    process.stdin.flush()
    next(line for line in process.stdout if ". X ." in line)
    process.kill()
    finish(process)
    assert load("tictactoe", tmp_path / "a").texts == ("b2",)


def test_save_at_the_prompt_spares_other_files_and_records_the_result(tmp_path):
    other, path = write(tmp_path, "notes", "mine"), tmp_path / "My Game.pgn"
    typed = f"save\nsave {other}\nsave {path}.sgf\nf3\nsave {path}\ne5\ng4\nQh4\n"
    out = call("play", "chess", *HUMANS, typed=typed).stdout
    assert all(part in out for part in ("Name the file", "already there", "SGF is for go"))
    assert (tmp_path / "notes").read_text() == "mine"
    with path.open() as file:
        assert chess.pgn.read_game(file).headers["Result"] == "0-1"


def test_a_file_from_elsewhere_is_replaced_only_on_request(tmp_path):
    text = "1. e4 {my note} e5 *"
    path = write(tmp_path, "a.pgn", text)
    assert call("play", "chess", "--resume", path, "--save", path).returncode == 2
    assert "not be changed" in call("play", "chess", *HUMANS, "--resume", path, typed="d4\n").stderr
    assert (tmp_path / "a.pgn").read_text() == text
    call("play", "chess", *HUMANS, "--resume", path, "--save", path, "--overwrite", typed="d4\n")
    assert load("chess", path).texts == ("e4", "e5", "d4")


@pytest.mark.parametrize("player", ["mine.py", "uci:cmd=1", "hard:calibration=x"])
def test_a_file_cannot_seat_a_bot_that_loads_or_runs_anything(player, tmp_path):
    text = f'[Event "outplay play"] [White "{player}"] [Black "human"] *'
    done = call("play", "chess", "--resume", write(tmp_path, "a.pgn", text))
    assert done.returncode == 2
    assert "Give each seat with --player" in done.stderr


def test_a_match_is_saved_with_names_results_and_reasons(tmp_path):
    bot = write(tmp_path, "bad.py", BOT.format('raise ValueError("} 1-0 {")'))
    path, log = tmp_path / "a.pgn", tmp_path / "log"
    command = ("match", "chess", "random", bot, *QUICK, "--moves", "e4", "--log", log)
    assert call(*command, "--save", path).returncode == 0
    with path.open() as file:
        games = [chess.pgn.read_game(file) for _ in range(2)]
    for game, seat, result in zip(games, ("White", "Black"), ("1-0", "0-1"), strict=True):
        assert (game.headers[seat], game.headers["Result"]) == ("random", result)
        assert game.next().san() == "e4"
        assert "raised ValueError" in str(game.end())
    assert call(*command, "--save", path).returncode == 0  # a resumed match owns its file
    call("replay", "chess", log, "--moves", "e4", "--save", tmp_path / "b.pgn")
    assert (tmp_path / "b.pgn").read_text() == path.read_text()
    other = call("match", "chess", "random", "random:seed=1", *QUICK, "--save", path)
    assert "already there" in other.stderr


def test_a_match_of_go_is_saved_with_its_scores(tmp_path):
    path = tmp_path / "a.sgf"
    call("match", "go:size=4,komi=0.5", "random", "random:seed=1", *QUICK, "--save", path)
    record = sgfmill.sgf.Sgf_game.from_bytes(path.read_bytes())
    board, moves = sgfmill.sgf_moves.get_setup_and_moves(record)
    for colour, point in moves:
        if point:
            board.play(*point, colour)
    margin = board.area_score() - record.get_komi()
    assert record.get_root().get("RE") == f"{'BW'[margin < 0]}+{abs(margin)}"


def saved_tictactoe(folder, moves):
    games = [{"game": "tictactoe", "moves": each.split()} for each in moves]
    return write(
        folder, "a.json", json.dumps({"format": "outplay.games", "version": 1, "games": games})
    )


def test_analyse_reports_in_json_and_draws_a_graph(tmp_path):
    path, plot = saved_tictactoe(tmp_path, ["a1", "b2 b1 a1"]), tmp_path / "a.svg"
    report = run_json("analyse", "tictactoe", path, "--game", 2, "--bot", SOLVER, "--plot", plot)
    assert [each["value"] for each in report["moves"]] == [0, -1, 1]
    assert (report["blunders"], report["complete"]) == ([2], True)
    assert report["moves"][1]["best"] in ("a1", "a3", "c1", "c3")
    assert "b1??" in plot.read_text()


def test_ctrl_c_keeps_the_moves_that_are_analysed(tmp_path):
    waits = "if 'O' in game.to_text(): print('waiting', flush=True); time.sleep(100)"
    bot = write(tmp_path, "slow.py", BOT.format(waits))
    path = saved_tictactoe(tmp_path, ["b2 b1 a1"])
    process = start("analyse", "tictactoe", path, "--bot", bot, "--json")
    next(line for line in process.stderr if "waiting" in line)
    process.send_signal(signal.SIGINT)
    done = finish(process)
    report = json.loads(done.stdout)
    assert (done.returncode, len(report["moves"]), report["complete"]) == (130, 2, False)
