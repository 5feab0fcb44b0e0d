"""LLVM's IR and the processor's instructions, under the lines that they were written for."""

import re
from collections.abc import Iterator
from typing import Any

from llvmlite import ir

from outplay.compiler.codegen.unit import Unit
from outplay.compiler.dumps.text import quoted
from outplay.compiler.hooks.program import EXPORTS
from outplay.compiler.unsupported import Place
from outplay.native import machine_code

_GLUE = "outplay's own code"
_LOCATION = re.compile(r"\s+\.loc\s+\d+\s+(\d+)")
_BOOKKEEPING = re.compile(r"\s+\.|\.?L(tmp|func_)\w+:|\s*$")


def llvm(unit: Unit) -> Iterator[str]:
    """As the compiler wrote it, before LLVM optimises it. It is still a valid module."""
    failures = {code: check.what for check, code in unit.checks.items()}
    yield f'target triple = "{unit.module.triple}"'
    for item in unit.module.global_values:
        if not isinstance(item, ir.Function) or item.is_declaration:
            yield str(item).strip()
            continue
        yield ""
        yield from _function(item, failures)
        yield ""
    yield from map(str, unit.module.metadata)


def _function(function: Any, failures: dict[int, str]) -> Iterator[str]:
    head: list[str] = []
    function.descr_prototype(head)
    yield "".join(head).strip() + " {"
    for block in function.blocks:
        yield f'"{block.name}":'
        last: Place | None = None
        for instruction in block.instructions:
            place = getattr(instruction, "place", last)
            if place != last:
                yield f"  ; {quoted(place) or _GLUE}"
            last = place
            failure = failures.get(_fault_code(function, instruction))
            yield f"  {instruction}".rstrip() + (f"  ; stop: {failure}" if failure else "")
    yield "}"


def _fault_code(function: Any, instruction: Any) -> Any:
    is_exit = isinstance(instruction, ir.Ret) and not function.name.startswith("hook.")
    value = instruction.return_value if is_exit else None
    return value.constant if isinstance(value, ir.Constant) else None


def assembly(unit: Unit) -> Iterator[str]:
    """The optimiser keeps debug locations, so those lead from each instruction to its line."""
    places = _add_locations(unit.module)
    text = machine_code.assembly(machine_code.parse(str(unit.module)), EXPORTS)
    last = None
    for line in re.split(r"(?m)^\s+\.section\s.*debug", text)[0].splitlines():
        if location := _LOCATION.match(line):
            # Line 0 is for an instruction that LLVM made of several.
            if (number := int(location[1])) and number != last:
                yield f"  # {quoted(places[number - 1]) or _GLUE}"
                last = number
        elif re.match(r"_?hook\.\w+:", line):
            yield from ("", line)
            last = None
        elif not _BOOKKEEPING.match(line):
            yield line.expandtabs(8).rstrip()


def _add_locations(module: Any) -> list[Place | None]:
    """Each place becomes a line of one imaginary file. They are returned in that order."""
    file = module.add_debug_info("DIFile", {"filename": "rules", "directory": ""})
    about = {"language": ir.DIToken("DW_LANG_Python"), "emissionKind": ir.DIToken("LineTablesOnly")}
    whole = module.add_debug_info("DICompileUnit", {"file": file, **about}, is_distinct=True)
    module.add_named_metadata("llvm.dbg.cu", whole)
    word = ir.IntType(32)
    module.add_named_metadata("llvm.module.flags", [word(2), "Debug Info Version", word(3)])
    shape = module.add_debug_info("DISubroutineType", {"types": module.add_metadata([])})
    numbers: dict[Place | None, int] = {None: 1}
    for function in (each for each in module.functions if not each.is_declaration):
        facts = {"name": function.name, "file": file, "type": shape, "unit": whole}
        scope = module.add_debug_info("DISubprogram", facts, is_distinct=True)
        function.set_metadata("dbg", scope)
        for instruction in (each for block in function.blocks for each in block.instructions):
            line = numbers.setdefault(getattr(instruction, "place", None), len(numbers) + 1)
            location = module.add_debug_info("DILocation", {"line": line, "scope": scope})
            instruction.set_metadata("dbg", location)
    return list(numbers)
