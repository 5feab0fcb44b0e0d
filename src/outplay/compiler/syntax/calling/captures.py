"""The variables that a local function shares with the functions around it.

One that some function declares `nonlocal` lives in a box: a list on the scratch heap that is empty
until the variable is assigned. Any other cannot change while the local function runs.
"""

from outplay.compiler.operations import sequences
from outplay.compiler.operations.containers import lists
from outplay.compiler.syntax.frames.frame import Frame
from outplay.compiler.syntax.frames.scopes import box_name
from outplay.compiler.types.catalog import Value
from outplay.compiler.types.layout import LENGTH
from outplay.compiler.types.llvm import I64
from outplay.compiler.types.values import lift


class SharingFrame(Frame):
    """The frame of a function that has boxes, or reaches those of another."""

    def open_boxes(self) -> None:
        for name in sorted(self.scope.shared):
            self.variables[box_name(name)] = lists.new(self.code, role=box_name(name))

    def read(self, name: str) -> Value:
        box = box_of(self, name)
        return _contents(self, box) if box else super().read(name)

    def bind(self, name: str, value: Value) -> None:
        if box := box_of(self, name):
            self.code.write(I64(1), box.ir, LENGTH)
            lists.put(self.code, box, I64(0), value)
        else:
            super().bind(name, value)


class Captured(Frame):
    """No function's own frame, but the copies of the variables that a local function uses."""

    def read(self, name: str) -> Value:
        box = box_of(self, name)
        return _contents(self, box) if box else super().read(name)


def _contents(frame: Frame, box: Value) -> Value:
    frame.code.note(box.type)
    with frame.code.uncaught():  # an empty box is no IndexError
        return sequences.item(frame.code, box, lift(0))


def owner_of(frame: Frame | None, name: str) -> Frame | None:
    """The frame whose variable this is. None for a global."""
    while frame and name not in frame.names:
        frame = frame.parent
    return frame


def box_of(frame: Frame, name: str) -> Value | None:
    owner = owner_of(frame, name)
    return owner.variables.get(box_name(name)) if owner else None
