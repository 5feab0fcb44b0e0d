"""The engine's bitcode is never stale, is rebuilt only where it must be, and suits any machine."""

import re
import shutil
import types

import llvmlite.binding as llvm
import pytest

import hatch_build
from outplay.native import bitcode, machine_code
from outplay.native.routines import Dependencies, of_method
from tests.support.commands import run
from tests.support.shared import ROOT

C_LIBRARY = {"exp", "exp2", "log", "log2", "pow", "sqrt", "tanh"}

SOURCE = """
import types
from outplay.native.structs import Array, Int8, Int32, Struct, native, struct

STEP, UNUSED = 3, 5
limits = types.ModuleType("limits")
limits.MOST = 40

@struct
class Cell(Struct):
    low: Int32
    high: Int32

@struct
class Far(Struct):
    weight: float

@native
def far_of(search: "Search") -> Far:
    return search.fars[0]

@struct
class Search(Struct):
    cells: Array[Cell]
    fars: Array[Far]
    total: int

    def run(self) -> None:
        self.total = min(self.cell(1).low * STEP + far_of(self).weight, limits.MOST) - 7

    def cell(self, index: int) -> Cell:
        return self.cells[index]
"""


def fingerprint(source):
    module = types.ModuleType("sample")
    exec(source, vars(module))
    return Dependencies(of_method(module.Search, "run")).fingerprint


@pytest.mark.parametrize(
    ("before", "after", "matters"),
    [
        ("* STEP", "+ STEP", True),
        ("- 7", "- 7.0", True),
        ("3, 5", "4, 5", True),
        ("MOST = 40", "MOST = 41", True),
        ("low: Int32\n    high: Int32", "high: Int32\n    low: Int32", True),
        ("low: Int32", "low: Int8", True),
        ("weight: float", "weight: int", True),
        ("index: int", "index: float", True),
        ("    total: int", "    spare: int\n    total: int", True),
        ("3, 5", "3, 6", False),
        ("self.cells[index]", "self.cells[index + 1]", False),
        ("    def run", "    # A comment.\n    def run", False),
    ],
)
def test_a_fingerprint_changes_with_what_the_code_rests_on(before, after, matters):
    assert before in SOURCE
    assert (fingerprint(SOURCE) != fingerprint(SOURCE.replace(before, after))) == matters


ANSWER = """
from outplay.engine.sample.limits import STEP
from outplay.native.structs import Struct, struct

@struct
class Base(Struct):
    total: int

    def run(self) -> None:
        self.total = max(self.start(), 0) + STEP

    def start(self) -> int:
        return 10

class Answer(Base):
    def start(self) -> int:
        return min(self.total + 20, 99)
"""
PROGRAM = """
import sys
from outplay.engine.answer import Answer, Base
from outplay.native.entry import entry_of
for each in (Base(), Answer()):
    entry_of(type(each)).run(each)
    print(each.total)
print("numba" in sys.modules)
"""


def test_an_edit_to_the_engine_takes_effect_and_only_an_edit_loads_numba(tmp_path):
    package = tmp_path / "outplay"
    shutil.copytree(ROOT / "src/outplay", package, ignore=shutil.ignore_patterns("ir", "static"))
    (package / "engine/answer.py").write_text(ANSWER)
    (package / "engine/sample").mkdir()

    def output(limits):
        (package / "engine/sample/limits.py").write_text(limits)
        # Whoever sets this switch to debug their own code still needs an engine.
        switches = {"NUMBA_DISABLE_JIT": 1, "PYTHONDONTWRITEBYTECODE": 1}
        done = run(python=("-c", PROGRAM), PYTHONPATH=tmp_path, **switches)
        assert done.returncode == 0, done.stderr
        return done.stdout.split()

    assert output("STEP = 1") == ["11", "21", "True"]
    assert output("STEP = 1  # a comment") == ["11", "21", "False"]
    assert output("STEP = 2") == ["12", "22", "True"]
    for entry in (package / "native/ir").glob("*Answer*"):
        entry.write_bytes(entry.read_bytes()[:-9])
    assert output("STEP = 2") == ["12", "22", "False"]


@pytest.fixture(scope="module")
def modules():
    return [bitcode.bitcode_of(entry) for entry in hatch_build.entries()]


def test_the_bitcode_names_no_machine_and_no_system(modules):
    assert len(modules) > 3
    for module in map(machine_code.parse, modules):
        assert (module.triple, module.data_layout) == ("", "")
        assert not re.search(r"target-(cpu|features)|llvm\.x86|inttoptr \(i64 \d{9}", str(module))
        needed = [
            each for each in (*module.functions, *module.global_variables) if each.is_declaration
        ]
        assert {each.name for each in needed if not each.name.startswith("llvm.")} <= C_LIBRARY


@pytest.mark.parametrize("triple", ["arm64-apple-macosx", "x86_64-pc-windows-msvc", "wasm32"])
def test_the_bitcode_compiles_for_other_machines(modules, triple):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    for module in map(machine_code.parse, modules):
        machine = llvm.Target.from_triple(triple).create_target_machine(opt=0)
        module.triple, module.data_layout = triple, str(machine.target_data)
        assert bitcode.SYMBOL.encode() in machine.emit_object(module)
