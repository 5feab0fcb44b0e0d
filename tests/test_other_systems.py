"""What differs on Windows and macOS, as far as any one machine can test it."""

import io
import os
import re
from types import SimpleNamespace

import llvmlite.binding as llvm
import pytest

import outplay
from outplay.cli import app
from outplay.compiler.fallback import bridge
from outplay.export import targets
from outplay.native import machine_code
from outplay.protocols import program
from outplay.text.files import replace_file
from tests.support.exports import export
from tests.support.shared import EXAMPLES

IN_EVERY_PROCESS = {"memcpy", "memmove", "memset", "memcmp", "bzero", "__bzero", "__chkstk"}


class Wide(outplay.Game):
    """Each operation for which a C compiler would call a helper of its own library."""

    def __init__(self):
        self.big, self.small, self.turn = 2**100 + 12345, 7, 0

    def moves(self):
        return [1, 2, 3] if self.small < 12 else []

    def play(self, move):
        quotient = self.big // (2**70 + move) + self.big % (2**65 + self.small)
        self.big = (self.big >> self.small) + (quotient << move) + quotient * self.small
        self.small += move
        self.turn = 1 - self.turn

    def payoff(self, player):
        return self.big % 1000 / 1000 * (1 - 2 * player)


@pytest.fixture(scope="module")
def wide_rules(tmp_path_factory):
    """Their LLVM text."""
    texts, build = [], machine_code.build

    def record(module, exports):
        texts.append((str(module), exports := list(exports)))
        return build(module, exports)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OUTPLAY_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setattr(machine_code, "build", record)
        outplay.perft(Wide(), 2, compile=True)
    return [each for each in texts if "long_division" in each[0]][-1]


@pytest.mark.parametrize(
    "triple", ["x86_64-pc-windows-msvc-elf", "x86_64-apple-macosx", "arm64-apple-macosx"]
)
def test_wide_integers_call_no_helper_that_a_process_may_lack(wide_rules, triple):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(triple).create_target_machine(opt=3, codemodel="small")
    machine_code.optimise(module := machine_code.parse(wide_rules[0]), wide_rules[1], machine)
    assembly = machine.emit_assembly(module)
    called = set(re.findall(r"(?m)^\s+(?:callq|bl)\s+([\w.]+)", assembly))
    needed = called - set(re.findall(r"(?m)^([\w.]+):", assembly))
    assert called
    assert {name[1:] if "apple" in triple else name for name in needed} <= IN_EVERY_PROCESS


def test_pythons_variadic_call_is_declared_so():
    """On Apple's processors, such arguments go on the stack."""
    bridge._define_hook(module := bridge.ir.Module(), 0, "play")
    assert module.globals["PyObject_CallFunctionObjArgs"].ftype.var_arg


def test_windows_checks_an_export_in_a_format_that_llvm_can_load(monkeypatch, tmp_path):
    class Loaded(Exception):
        pass

    def load(code):
        raise Loaded(code[:4])

    monkeypatch.setattr(targets, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("outplay.export.hosts.machine_code", SimpleNamespace(Library=load))
    with pytest.raises(Loaded, match="ELF"):
        export(EXAMPLES / "kuhn_poker.py", tmp_path / "out", "c")


@pytest.mark.parametrize(("chosen", "expected"), [("", "╓".encode()), ("cp1252", b"?")])
def test_windows_gets_utf8_in_a_pipe_unless_another_is_chosen(monkeypatch, chosen, expected):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(app, "sys", SimpleNamespace(platform="win32", stdout=pipe, stderr=None))
    monkeypatch.setenv("PYTHONIOENCODING", chosen)
    app._set_encodings()
    pipe.write("╓")
    assert pipe.buffer.getvalue() == expected


def test_a_file_that_windows_cannot_replace_is_kept(monkeypatch, tmp_path):
    def refuse(*_, **__):
        raise OSError("failed to replace")

    (path := tmp_path / "open.csv").write_text("old")
    monkeypatch.setattr("boltons.fileutils.atomic_rename", refuse)
    with pytest.raises(outplay.InputError, match="another program may have it open"):
        replace_file(path, "new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_failed_write_closes_its_draft_so_that_windows_can_remove_it(monkeypatch, tmp_path):
    def fail(descriptor):
        drafts.append(descriptor)
        raise OSError(28, "No space left on device")

    drafts = []
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(outplay.InputError, match="No space left") as held:
        replace_file(tmp_path / "a.json", "new")
    with pytest.raises(OSError):
        os.fstat(drafts[0])
    assert held.value.__cause__


def test_an_engines_arguments_are_split_as_windows_splits_them(monkeypatch):
    monkeypatch.setattr(program, "sys", SimpleNamespace(platform="win32"))
    words = program._split(r"""--weights="C:\my nets\a.gz" C:\O'Neil\book#2.bin "a b" """)
    assert words == [r"--weights=C:\my nets\a.gz", r"C:\O'Neil\book#2.bin", "a b"]
