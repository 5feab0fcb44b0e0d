"""What a game's own loop needs: `prepare`, a `stop` that never waits, `think` and `ponder`."""

import asyncio
import queue
import textwrap
import threading
import time

import pytest

import outplay
from outplay.loading.bots import BOTS
from outplay.native import machine_code
from tests.support.commands import run

CONNECT4 = outplay.load_game("connect4")


def unseen_game():
    class Pile(outplay.Game):
        def __init__(self):
            self.left, self.turn = 10, 0

        def moves(self):
            return range(1, min(self.left, 3) + 1)

        def play(self, move):
            self.left, self.turn = self.left - move, 1 - self.turn

        def payoff(self, player):
            return -1 if player == self.turn else 1

    return Pile()


def within_a_minute(work):
    """Its result, from another thread, since this one holds the compiler's lock."""
    results = []
    thread = threading.Thread(target=lambda: results.append(work()), daemon=True)
    thread.start()
    thread.join(60)
    return results[0]


def test_stop_does_not_wait_for_a_compile_which_goes_on():
    game, stop = unseen_game(), threading.Event()
    threading.Timer(0.05, stop.set).start()
    with machine_code.COMPILING:
        hurried = within_a_minute(lambda: outplay.UCT(seconds=100).search(game, stop=stop))
    assert hurried.move in (1, 2, 3) and not hurried.simulations
    assert outplay.solve(game, stop=threading.Event()).move == 2


def test_prepare_returns_at_once_and_leaves_nothing_to_compile():
    game = unseen_game()
    with machine_code.COMPILING:
        ready = outplay.prepare(game)
        assert not ready.done()
    assert ready.result() is True
    with machine_code.COMPILING:
        for bot in ("auto:seconds=0.05", "easy", "expert", "uct:simulations=50"):
            assert within_a_minute(lambda bot=bot: outplay.load_bot(bot).search(game)).compiled


def test_a_program_may_end_while_it_compiles_or_thinks(tmp_path):
    program = """
        import time, outplay
        outplay.prepare(outplay.load_game("chess"))
        pondering = outplay.UCT().ponder(outplay.load_game("go"))
        pondering.__enter__()
        time.sleep(0.3)
    """
    done = run(python=("-c", textwrap.dedent(program)), OUTPLAY_CACHE_DIR=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


def test_think_gives_what_search_does_for_the_position_as_it_was():
    bot, game, threads = outplay.AlphaBeta(depth=6), CONNECT4.after(4, 4), set()
    expected = bot.search(game)
    thought = bot.think(game, on_progress=lambda _: threads.add(threading.current_thread()))
    game.play(1)
    result = asyncio.run(thought)
    assert (result.move, result.nodes) == (expected.move, expected.nodes)
    assert threads == {threading.current_thread()}
    with pytest.raises(outplay.InputError, match="root_moves is empty"):
        asyncio.run(bot.think(game, root_moves=[]))


def test_cancelling_stops_the_search():
    class Patient(outplay.Bot):
        def choose(self, context):
            context.on_progress(outplay.Result(move=1, value=0))
            while not context.is_up():
                time.sleep(0.001)
            self.was_stopped = context.stop.is_set()
            return 1

    async def cancelled(bot):
        task = asyncio.create_task(bot.think(CONNECT4, on_progress=lambda _: task.cancel()))
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(cancelled(bot := Patient(seconds=100)))
    assert bot.was_stopped
    asyncio.run(cancelled(outplay.AlphaBeta(seconds=10_000)))


@pytest.mark.parametrize("name", BOTS)
def test_every_bot_can_ponder(name):
    bot, game = outplay.load_bot(f"{name}:seconds=0.01"), CONNECT4.after(4)
    with bot.ponder(game):
        time.sleep(0.01)
    assert bot.search(game.after(4)).move in range(1, 8)


def test_a_depth_first_search_ponders_on_the_reply_that_it_expects():
    game, deep = CONNECT4.after(4), queue.SimpleQueue()

    class Watched(outplay.AlphaBeta):
        def search(self, position, **arguments):
            def watch(result):
                if result.depth >= 14 and position.turn != game.turn:
                    deep.put(position)

            return super().search(position, **arguments, on_progress=watch)

    bot = Watched(nodes=50_000)
    with bot.ponder(game):
        reply = deep.get(timeout=60)
    pondered, afresh = bot.search(reply).depth, bot.search(reply).depth
    assert pondered > afresh == outplay.AlphaBeta(nodes=50_000).search(reply).depth
