"""How a compiled value lies in memory, as a table that the reader and the writer of JSON follow.

A form, a list of parts or a text is named by its offset in the export's data.
"""

import ctypes

from outplay.native.structs import Int32, Int128, Struct, native, pointer_to, struct

INTEGER, FLOAT, ATOM, IGNORED, UNION, TUPLE, RECORD, INSTANCE, TABLE, RANGE, ARRAY = range(11)
INLINE, SPAN, LIST, HISTORY = range(11, 15)
"""Rows of items: in place, at an address, behind a header, and in the buffer of the history."""

LENGTH_BYTES = 4
HEADER_BYTES = 32
VARIES = -1


@struct
class Form(Struct):
    low: Int128
    high: Int128
    kind: Int32
    size: Int32
    parts: Int32
    count: Int32
    """Its atoms, variants, members, columns or axes."""
    item: Int32
    item_size: Int32
    capacity: Int32
    """Of a row in place, or a span, where it may be VARIES. Of a list, the room to spare."""
    name: Int32
    """As JSON: the class of an object, or what to show for an ignored value."""
    wanted: Int32
    """In words, for a message."""
    is_boolean: bool
    takes_booleans: bool
    is_ragged: bool
    is_text: bool
    is_object: bool
    """Whether a dict is written as an object, and not as a list of pairs."""
    is_inline: bool
    is_open: bool
    """Whether an object may be given members that it does not have."""
    has_identity: bool


@struct
class Part(Struct):
    hash: int
    """Of an atom, as sets and dicts find it. For a member, whether it counts in its object's."""
    form: Int32
    offset: Int32
    number: Int32
    """An atom's own, a variant's tag, or the flag of an attribute."""
    text: Int32
    """As JSON: an atom, or the name of a member."""
    wanted: Int32
    """Zero for a member that may be left out."""


@struct
class Axis(Struct):
    length: Int32
    stride: Int32
    length_at: Int32
    stride_at: Int32
    """Where the array holds each, if it varies. Then `length` is the most that it can be."""


PART_BYTES, AXIS_BYTES = ctypes.sizeof(Part), ctypes.sizeof(Axis)


@struct
class Forms(Struct):
    data: int
    pointer_size: int

    def form(self, offset: int) -> Form:
        return pointer_to(self.data + offset)

    def part(self, form: Form, index: int) -> Part:
        return pointer_to(self.data + form.parts + index * PART_BYTES)

    def axis(self, form: Form, index: int) -> Axis:
        return pointer_to(self.data + form.parts + index * AXIS_BYTES)


@struct
class Met(Struct):
    """A list or an object that may be met again, and is then written as `{"same_as": number}`."""

    address: int
    form: int
    hash: int


MET_BYTES = ctypes.sizeof(Met)


@native
def met_at(address: int) -> Met:
    return pointer_to(address)
