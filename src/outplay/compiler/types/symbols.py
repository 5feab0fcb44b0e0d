"""Numbers for atoms, so that a cell that holds "X", None or an Enum takes one byte."""

from collections.abc import Hashable, Iterable
from typing import Any

from outplay.compiler.reading import data
from outplay.compiler.types.catalog import Static, Symbol, Type
from outplay.compiler.types.traversal import one_of
from outplay.compiler.types.values import lift


class Symbols:
    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {data.atom_key(None): 0}
        self.namesakes: dict[str, list[Hashable]] = {}
        """The atoms that keys know by each name."""
        self.compared: set[str] = set()
        """The strings that `is` takes to be one object each."""
        self.copied: set[str] = set()
        """The strings of which there may be several objects."""

    def number(self, atom: Any) -> int:
        return self._numbers.setdefault(data.atom_key(atom), len(self._numbers))

    def type_of(self, atoms: Iterable[Any]) -> Any:
        numbered = {self.number(atom): atom for atom in atoms}
        if len(numbered) < 2:
            return one_of(lift(atom).type for atom in numbered.values())
        return Symbol(frozenset(numbered), dict(sorted(numbered.items())))


def atoms_of(type_: Type) -> list[Any]:
    """All that a symbol or a constant atom can be. Nothing, for any other type."""
    if isinstance(type_, Symbol):
        return list(type_.atoms.values())
    return [type_.value] if isinstance(type_, Static) and data.is_atom(type_.value) else []


def may_be_none(type_: Type) -> bool:
    """By identity, since an Enum may have an `__eq__` of its own."""
    return any(atom is None for atom in atoms_of(type_))


def are_all(type_: Type, kind: type) -> bool:
    atoms = atoms_of(type_)
    return bool(atoms) and all(isinstance(atom, kind) for atom in atoms)
