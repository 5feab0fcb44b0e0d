"""NumPy's views: whose memory one shows, and the same view of a copy of that memory."""

import sys
from array import array
from types import SimpleNamespace
from typing import Any


def is_array(value: Any) -> bool:
    """A record of a structured array counts, since it is a view too."""
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, (numpy.ndarray, numpy.void))


def owner_of(view: Any) -> Any:
    """The array, `bytearray` or `array.array` whose memory this shows, which may be itself."""
    owner = link = view
    while link is not None:
        if isinstance(link, bytearray | array) or is_array(link):
            owner = link
        link = link.obj if type(link) is memoryview else getattr(link, "base", None)
    return owner


def offset_in(owner: Any, view: Any) -> int:
    return _address(view) - _address(owner)


def _address(value: Any) -> int:
    numpy = sys.modules["numpy"]
    shown = numpy.asarray(value) if is_array(value) else numpy.frombuffer(value, numpy.uint8)
    return int(shown.__array_interface__["data"][0])


def same_view(view: Any, owner: Any, new_owner: Any) -> Any:
    """A plain array that shows the new owner as this one shows the old."""
    numpy = sys.modules["numpy"]
    view, offset = numpy.asarray(view), offset_in(owner, view)
    if view.dtype.hasobject:  # NumPy makes these from no buffer
        place = {"data": (_address(new_owner) + offset, False)}
        source = SimpleNamespace(__array_interface__=view.__array_interface__ | place)
        source.base = new_owner
        return numpy.asarray(source)
    memory = numpy.asarray(new_owner).ravel("K") if is_array(new_owner) else new_owner
    return numpy.ndarray(view.shape, view.dtype, memory, offset, view.strides)


def refill(target: Any, items: bytes | list[Any]) -> None:
    """Put back what `tobytes` gave, or for an array of objects its flat list."""
    numpy = sys.modules["numpy"]
    if not (target := numpy.asarray(target)).flags.writeable:
        return
    if isinstance(items, bytes):
        target[...] = numpy.frombuffer(items, target.dtype).reshape(target.shape)
    else:
        for place, item in zip(numpy.ndindex(target.shape), items, strict=True):
            target[place] = item
