"""`str` and its methods. On constants and symbols, Python itself works out every answer."""

from functools import partial

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import narrow
from outplay.compiler.library import stand_ins
from outplay.compiler.library.text import templates, text_stand_ins
from outplay.compiler.operations import atoms, looping, sequences, views
from outplay.compiler.operations.containers import lists, strings
from outplay.compiler.syntax.calling import functions
from outplay.compiler.syntax.registry import Implementation, implements, method
from outplay.compiler.types.catalog import SIGNED, Value
from outplay.compiler.types.llvm import I1
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import known
from outplay.compiler.unsupported import Unsupported


def _find(
    code: Code, text: Value, part: Value, start: Value | None = None, end: Value | None = None, /
) -> Value:
    if end:
        text = lists.slice_of(code, text, views.Slice(None, sequences.as_index(code, end), 1))
    if start:
        start = narrow(code, sequences.as_index(code, start), (0, SIGNED[1]), "a negative start")
    return strings.find(code, text, part, start)


def _join(code: Code, separator: Value, pieces: Value, /) -> Value:
    text, has_begun = lists.new(code, str), code.local(I1)
    code.write(I1(0), has_begun)

    def add(piece: Value) -> None:
        if known(separator) != "":
            code.only_if(code.read(I1, has_begun), lambda: strings.append(code, text, separator))
            code.write(I1(1), has_begun)
        strings.append(code, text, piece)

    looping.iterate(code, pieces, add)
    return text


_ON_ANY_STRING: dict[str, Implementation] = {
    "find": _find,
    "join": _join,
    "format": templates.formatted,
} | {
    name: functions.standing_in(getattr(stand_ins, name))
    for name in (
        *("count", "endswith", "index", "isalpha", "isdigit", "lower", "lstrip", "partition"),
        *("replace", "rstrip", "split", "startswith", "strip", "upper"),
    )
}
_ON_ANY_STRING |= {
    name: functions.standing_in(getattr(text_stand_ins, name))
    for name in (
        *("capitalize", "rsplit", "splitlines", "title"),
        *("center", "isalnum", "islower", "isspace", "isupper", "ljust", "removeprefix"),
        *(
            "removesuffix",
            "rfind",
            "rindex",
            "rjust",
            "rpartition",
            "swapcase",
            "translate",
            "zfill",
        ),
    )
}
_GIVE_LISTS = ("split", "rsplit", "splitlines")


def _call(name: str, code: Code, text: Value, /, *arguments: Value, **keywords: Value) -> Value:
    is_plain = not keywords and all(_can_tabulate(each) for each in (text, *arguments))
    folds = is_plain and name != "format"
    if folds and (result := atoms.tabulate_few(code, getattr(str, name), text, *arguments)):
        return lists.collect(code, result) if name in _GIVE_LISTS else result
    if name not in _ON_ANY_STRING:
        raise Unsupported(f"{name}() on a string that the rules built", "loop over its characters")
    return _ON_ANY_STRING[name](code, text, *arguments, **keywords)


def _can_tabulate(value: Value) -> bool:
    return bool(atoms_of(value.type)) or type(known(value)) in (int, tuple)


for _name in dir(str):
    if not _name.startswith("_") and _name not in ("encode", "format_map", "maketrans"):
        method(_name, str)(partial(_call, _name))

implements(chr)(lambda code, number, /: _chr(code, number))


def _chr(code: Code, number: Value) -> Value:
    number = sequences.as_index(code, number)
    if number.type.high - number.type.low > _ASCII[1]:
        number = narrow(code, number, _ASCII, "chr() beyond ASCII")
    return atoms.tabulate(code, chr, number)


_ASCII = 0, 127


@implements(ord)
def _ord(code: Code, letter: Value, /) -> Value:
    if not atoms_of(letter.type):
        (letter,) = sequences.unpack(code, strings.require_text(letter), 1)
    return atoms.tabulate(code, ord, letter)
