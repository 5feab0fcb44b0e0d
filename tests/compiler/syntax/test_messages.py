"""Rules may print and log. They compile, and a search shows none of it on either path."""

import logging
import sys
import threading

import pytest

import outplay
from outplay.compiler.driver import choice
from tests.support.compiled.samples import answers, sample

BEFORE = """
import logging, pprint, sys
log = logging.getLogger("rules")
def say(*parts): print("[game]", *parts)
"""
MEMBERS = """
def __str__(self): return open("/no/such/file").read() if self.x < 0 else "board"
def tell(self, text): self.logger.warning("%s", text)
def draw(self):
    self.x += 2
    return self.x
"""
FIELDS = "self.x, self.row, self.notes, self.logger = 0, [0.5, 1], [], log"

NOISY = {
    "print": """
print(self, self.row, f"{self.x / 3:.2f} {self.row!r}", "%5.1f" % self.x, sep="|", flush=True)
print("-" * 9 + " ".join(f"{v:.1f}" for v in self.row), *self.row, file=sys.stderr)
print("{} and {n}".format(self.draw(), n=self.row), "on" if move else f"{self.row}")
print(*(self.draw() for _ in range(move)), dict(zip("ab", self.row)), str(self.row).center(30))
pprint.pprint(self.notes); sys.stdout.write(f"{self}\\n"); sys.stdout.flush()
try: self.x += (1, 2)[move]
except IndexError as error: print("no such move", error)
""",
    "logging": """
log.error("%s plays %d", self, self.draw(), exc_info=True)
self.logger.critical(f"{self.row}"); logging.getLogger(__name__).warning("%s", move)
if log.isEnabledFor(logging.DEBUG): self.notes.append(repr(self))
self.x += move
""",
    "text that is made first": """
text = f"{self.row} after {self.draw()}"
if move: text += " and %.2f" % self.x
print(text); self.tell(f"{self.row}"); say(move, str(self))
self.notes.append(f"{self.row}")
self.x *= move
""",
}


def noisy(case):
    return sample(before=BEFORE, members=MEMBERS, fields=FIELDS, step=NOISY[case].strip()).Sample()


@pytest.mark.parametrize("case", NOISY)
def test_both_paths_agree_and_show_nothing(case, capsys, caplog):
    game = noisy(case)
    with caplog.at_level(logging.DEBUG, "rules"):
        assert answers(game, True) == answers(game, False)
        assert outplay.perft(game, 2, compile=False) == 9
        assert "self.notes" not in choice.attempt(game).layout.offsets
        assert capsys.readouterr() == ("", "")
        assert {record.name for record in caplog.records} <= {"outplay"}
        caplog.clear()
        game.play(1)
    assert capsys.readouterr().out or caplog.records


def test_progress_notices_and_other_threads_are_still_heard(capsys, caplog):
    step = "self.x += move; print('rules'); id(self)\n"
    step += (
        "thread = threading.Thread(target=print, args=['thread']); thread.start(); thread.join()"
    )
    game, streams = sample(before="import threading", step=step).Sample(), (sys.stdout, sys.stderr)
    outplay.AlphaBeta(depth=1).search(game, on_progress=lambda result: print("progress"))
    assert set(capsys.readouterr().out.split()) == {"progress", "thread"}
    assert "runs as Python" in caplog.text
    assert (sys.stdout, sys.stderr) == streams
    assert logging.Logger.isEnabledFor.__module__ == "logging"


def test_one_search_that_ends_leaves_another_silent(capsys):
    began, ended = threading.Event(), threading.Event()
    slow = sample(step="began.set(); ended.wait(60); print('rules')")
    slow.began, slow.ended = began, ended
    search = outplay.AlphaBeta(depth=1, compile=False).search
    (thread := threading.Thread(target=search, args=[slow.Sample()])).start()
    assert began.wait(60)
    search(sample().Sample())
    ended.set()
    thread.join()
    assert not capsys.readouterr().out


def test_printing_to_a_file_is_not_left_out():
    game = sample(before="import io; out = io.StringIO()", step="print(move, file=out)").Sample()
    assert choice.attempt(game).construct == "printing to a file"


def test_an_error_in_what_is_printed_is_still_raised():
    game = sample(step="print(f'{(1, 2)[move]}')").Sample()
    with pytest.raises(IndexError):
        outplay.perft(game, 2, compile=True)
