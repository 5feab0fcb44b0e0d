"""Assignment to the elements of an array, from a source that may overlap it."""

from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays import casting, reshaping
from outplay.compiler.operations.arrays.building import any_array, is_array, is_array_like
from outplay.compiler.types import dtypes
from outplay.compiler.types.catalog import Value
from outplay.compiler.types.llvm import IR


def assign(code: Code, target: Value, source: Value) -> None:
    """`target[...] = source`."""
    kind = target.type.kind
    if is_whole := isinstance(kind, dtypes.Mixed) and not is_array_like(source):
        source = casting.fit_for_all(code, source, kind)
    reshaping.note_change(code, target, fits_all=is_whole)
    if dtypes.holds_objects(kind) and not target.type.axes:
        memory.write(code, target, source)
        return
    if not is_array_like(source):
        memory.fill(code, target, source)
        return
    may_overlap = is_array(source)
    source = any_array(code, source, target.type.kind)
    if may_overlap and source.type.kind is target.type.kind:
        # NumPy acts as if it had copied the source first, but not between a row and a column.
        ours, theirs = target.type.axes, source.type.axes
        is_skew = ours and (ours[0].stride != theirs[-1].stride or ours[0].stride is None)
        if len(ours) == 1 and (is_skew or target.type.is_loose):
            _require_no_crossing(code, target, source)
        source = memory.copy(code, source)
    memory.fill(code, target, memory.broadcast(code, source, views.shape_of(target)))


def _require_no_crossing(code: Code, target: Value, source: Value) -> None:
    builder = code.builder
    ours, theirs = (views.dimensions(array)[-1][1].ir for array in (target, source))
    is_parallel = builder.icmp_signed("==", ours, theirs)
    is_reversed = builder.icmp_signed("==", ours, builder.neg(theirs))
    is_safe = builder.or_(builder.or_(is_parallel, is_reversed), _are_apart(code, target, source))
    code.check(is_safe, "a copy between crossing lines of one array")


def require_apart(code: Code, target: Value, source: Value) -> None:
    """Where NumPy makes no copy, so that its result would depend on its own loop."""
    if source.type.kind is target.type.kind:
        code.check(_are_apart(code, target, source), "a store into an array from itself")


def _are_apart(code: Code, a: Value, b: Value) -> IR:
    ends = [views.ends(code, a), views.ends(code, b)]
    before, after = (code.builder.icmp_unsigned("<", x[1], y[0]) for x, y in (ends, ends[::-1]))
    return code.builder.or_(before, after)
