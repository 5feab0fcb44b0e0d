"""Teaches Numba the types and the primitives of `structs`."""

import collections.abc
import ctypes
import operator
from collections.abc import Callable
from functools import cache
from types import NoneType
from typing import Annotated, Any, get_args, get_origin

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_constant
from numba.core.typeconv import Conversion
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, lower_cast, models, register_model, typeof_impl

from outplay.native import structs

I8, I64, I128 = ir.IntType(8), ir.IntType(64), ir.IntType(128)
POINTER = I8.as_pointer()


class StructType(types.Type):  # type: ignore[misc]
    def __init__(self, cls: type) -> None:
        self.cls = cls
        super().__init__(f"{cls.__module__}.{cls.__qualname__}")

    def can_convert_to(self, context: Any, other: Any) -> Any:
        is_base = isinstance(other, StructType) and issubclass(self.cls, other.cls)
        return Conversion.safe if is_base else None


class ArrayType(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"Array[{item}]")


class WideType(types.Type):  # type: ignore[misc]
    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.promote if isinstance(other, types.Integer) else None

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Integer) else None


class AnyPointer(types.Type):  # type: ignore[misc]
    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, _POINTERS) else None


_POINTERS = StructType, ArrayType, types.ExternalFunctionPointer, types.RawPointer
ANY_POINTER = AnyPointer("AnyPointer")
register_model(AnyPointer)(models.OpaqueModel)
for _pointer in _POINTERS:
    lower_cast(AnyPointer, _pointer)(
        lambda context, builder, source, target, value: builder.bitcast(
            value, context.get_value_type(target)
        )
    )

WIDE = WideType("Int128")
register_model(StructType)(models.OpaqueModel)
register_model(ArrayType)(models.OpaqueModel)
register_model(WideType)(lambda manager, type_: models.PrimitiveModel(manager, type_, I128))
typeof_impl.register(structs.Wide)(lambda value, context: WIDE)
lower_constant(WideType)(lambda context, builder, type_, value: I128(int(value)))
lower_cast(StructType, StructType)(lambda context, builder, source, target, value: value)
lower_cast(types.Integer, WideType)(
    lambda context, builder, source, target, value: builder.sext(value, I128)
)

_PLAIN = {int: types.int64, float: types.float64, bool: types.boolean, NoneType: types.void}
_SIZED = {structs.StoredWide: WIDE, ctypes.c_void_p: types.voidptr}


@cache
def numba_type(hint: Any) -> Any:
    """The type of a value with this annotation. Narrow fields are read as full-size values."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _SIZED.get(arguments[1]) or _PLAIN[arguments[0]]
    if origin is structs.Array:
        return ArrayType(arguments[0])
    if origin is collections.abc.Callable:
        called = signature(numba_type(arguments[1]), *map(numba_type, arguments[0]))
        return types.ExternalFunctionPointer(called, get_pointer=None)
    return _PLAIN.get(hint) or StructType(hint)


def load(context: Any, builder: Any, hint: Any, address: Any) -> Any:
    if isinstance(numba_type(hint), StructType):
        return address
    wanted = context.get_value_type(numba_type(hint))
    stored = _stored_type(hint, wanted)
    pointer = builder.bitcast(address, stored.as_pointer())
    if hint == structs.Flag:
        return builder.load_atomic(pointer, "monotonic", 8, typ=stored)
    value = builder.load(pointer, align=ctypes.alignment(structs.c_type(hint)))
    return _resize(builder, value, wanted)


def store(builder: Any, hint: Any, address: Any, value: Any) -> None:
    stored = _stored_type(hint, value.type)
    pointer = builder.bitcast(address, stored.as_pointer())
    alignment = ctypes.alignment(structs.c_type(hint))
    builder.store(_resize(builder, value, stored), pointer, align=alignment)


def _stored_type(hint: Any, value_type: Any) -> Any:
    if isinstance(value_type, ir.IntType):
        return ir.IntType(8 * ctypes.sizeof(structs.c_type(hint)))
    return ir.FloatType() if hint == structs.Float32 else value_type


def _resize(builder: Any, value: Any, target: Any) -> Any:
    if value.type == target:
        return value
    if not isinstance(target, ir.IntType):
        return (builder.fptrunc if target == ir.FloatType() else builder.fpext)(value, target)
    if target.width < value.type.width:
        return builder.trunc(value, target)
    return (builder.zext if value.type.width == 1 else builder.sext)(value, target)


def define(
    function: Any, typer: Callable[..., Any], emit: Callable[..., Any], *matches: Any
) -> None:
    """Give a function a meaning for the argument types that `typer` has a signature for."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, keywords: Any) -> Any:
            return typer(*arguments) if len(arguments) == len(matches) else None

    infer_global(function)(Template)
    lower_builtin(function, *matches)(emit)


def _instruction(function: Any, result: Any, operands: tuple[Any, ...], emit: Any) -> None:
    """A function that is one instruction. An operator on plain numbers is left to Numba."""
    is_operator = getattr(function, "__module__", "") == "_operator"

    def typer(*given: Any) -> Any:
        return signature(result, *operands) if WIDE in given or not is_operator else None

    define(function, typer, lambda _, builder, sig, values: emit(builder, *values), *operands)


def _define_instructions() -> None:
    pair, word = (WIDE, WIDE), types.int64
    for name, method in {"add": "add", "sub": "sub", "lshift": "shl", "rshift": "ashr"}.items():
        _instruction(getattr(operator, name), WIDE, pair, getattr(ir.IRBuilder, method))
    for name, sign in {
        "lt": "<",
        "le": "<=",
        "gt": ">",
        "ge": ">=",
        "eq": "==",
        "ne": "!=",
    }.items():
        _instruction(
            getattr(operator, name),
            types.boolean,
            pair,
            lambda builder, a, b, sign=sign: builder.icmp_signed(sign, a, b),
        )
    _instruction(operator.neg, WIDE, (WIDE,), ir.IRBuilder.neg)
    _instruction(structs.Wide, WIDE, (WIDE,), lambda builder, value: value)
    _instruction(structs.shift_unsigned, word, (word, word), ir.IRBuilder.lshr)
    _instruction(structs.float_bits, word, (types.float64,), lambda b, x: b.bitcast(x, I64))
    _instruction(
        structs.bits_float, types.float64, (word,), lambda b, x: b.bitcast(x, ir.DoubleType())
    )
    _instruction(structs.pointer_to, ANY_POINTER, (word,), lambda b, x: b.inttoptr(x, POINTER))
    _instruction(structs.low_word, word, (WIDE,), lambda builder, x: builder.trunc(x, I64))


def _define_atomics() -> None:
    words, word = ArrayType(int), types.int64

    def place(builder: Any, array: Any, index: Any) -> Any:
        return builder.gep(builder.bitcast(array, I64.as_pointer()), [index])

    def add(builder: Any, array: Any, index: Any, amount: Any) -> Any:
        return builder.atomic_rmw("add", place(builder, array, index), amount, "acq_rel")

    def swap(builder: Any, array: Any, index: Any, expected: Any, new: Any) -> Any:
        pair = builder.cmpxchg(place(builder, array, index), expected, new, "acq_rel", "acquire")
        return builder.extract_value(pair, 1)

    def fence(context: Any, builder: Any, sig: Any, values: Any) -> Any:
        builder.fence("acq_rel")
        return context.get_dummy_value()

    define(structs.fence, lambda: signature(types.void), fence)
    _instruction(structs.atomic_add, word, (words, word, word), add)
    _instruction(structs.compare_and_swap, types.boolean, (words, word, word, word), swap)


def _item_address(builder: Any, array: ArrayType, pointer: Any, index: Any) -> Any:
    size = ctypes.sizeof(structs.c_type(array.item))
    return builder.gep(pointer, [builder.mul(index, I64(size))])


def _type_getitem(array: Any, index: Any) -> Any:
    if isinstance(array, ArrayType):
        return signature(numba_type(array.item), array, types.int64)
    return None


def _getitem(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    array = sig.args[0]
    return load(context, builder, array.item, _item_address(builder, array, *values))


def _type_setitem(array: Any, index: Any, item: Any) -> Any:
    if isinstance(array, ArrayType):
        return signature(types.void, array, types.int64, numba_type(array.item))
    return None


def _setitem(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    array = sig.args[0]
    store(builder, array.item, _item_address(builder, array, *values[:2]), values[2])
    return context.get_dummy_value()


def _move(builder: Any, target: Any, source: Any, size: Any) -> None:
    memmove = builder.module.declare_intrinsic("llvm.memmove", [POINTER, POINTER, I64])
    builder.call(memmove, [target, source, size, ir.IntType(1)(0)])


def _copy_struct(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    _move(builder, values[0], values[1], I64(ctypes.sizeof(sig.args[0].cls)))
    return context.get_dummy_value()


def _copy_bytes(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    target, source = (builder.inttoptr(each, POINTER) for each in values[:2])
    _move(builder, target, source, values[2])
    return context.get_dummy_value()


def _prefetch(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    option = ir.IntType(32)
    shape = ir.FunctionType(ir.VoidType(), [POINTER, option, option, option])
    function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    builder.call(function, [values[0], option(0), option(3), option(1)])  # read, keep, data
    return context.get_dummy_value()


_define_instructions()
_define_atomics()
_THREE_WORDS = (types.int64,) * 3
define(
    structs.copy_bytes, lambda *_: signature(types.void, *_THREE_WORDS), _copy_bytes, *_THREE_WORDS
)
define(structs.prefetch, lambda instance: signature(types.void, instance), _prefetch, StructType)
define(
    structs.words_of,
    lambda instance: signature(ArrayType(int), instance),
    lambda context, builder, sig, values: values[0],
    StructType,
)
define(operator.getitem, _type_getitem, _getitem, ArrayType, types.int64)
define(operator.setitem, _type_setitem, _setitem, ArrayType, types.int64, types.Any)
define(
    structs.address_of,
    lambda instance: signature(types.voidptr, instance),
    lambda context, builder, sig, values: values[0],
    StructType,
)
define(
    structs.copy_struct,
    lambda target, source: signature(types.void, target, target),
    _copy_struct,
    StructType,
    StructType,
)
