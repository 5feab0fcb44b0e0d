"""Teaches Numba the types and the primitives of `vectors`."""

import operator
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import signature
from numba.extending import models, register_model

from outplay.native import structs, vectors
from outplay.native.lowering.numba_types import I8, I64, POINTER, ArrayType, define
from outplay.native.vectors import LANES, SHORT_LANES

I16, I32, F32 = ir.IntType(16), ir.IntType(32), ir.FloatType()
WORD, DOUBLE = types.int64, types.float64


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, item: Any, lane: Any, count: int) -> None:
        self.array, self.llvm = ArrayType(item), ir.VectorType(lane, count)
        self.scalar = DOUBLE if lane == F32 else WORD
        super().__init__(name)


FLOATS = VectorType("Floats", structs.Float32, F32, LANES)
INTS = VectorType("Ints", structs.Int32, I32, LANES)
SHORTS = VectorType("Shorts", structs.Int16, I16, SHORT_LANES)
register_model(VectorType)(lambda manager, type_: models.PrimitiveModel(manager, type_, type_.llvm))


def _primitive(function: Any, result: Any, operands: list[Any], emit: Callable[..., Any]) -> None:
    """Numbers are converted as usual, but any other operand must be of just this type."""

    def typer(*given: Any) -> Any:
        pairs = zip(given, operands, strict=True)
        fits = all(a == b or isinstance(b, types.Number) for a, b in pairs)
        return signature(result, *operands) if fits else None

    def lower(context: Any, builder: Any, sig: Any, values: Any) -> Any:
        value = emit(builder, *values)
        return context.get_dummy_value() if result == types.void else value

    define(function, typer, lower, *operands)


def _lanes(builder: Any, vector: Any, numbers: Iterable[int]) -> Any:
    chosen = [I32(number) for number in numbers]
    mask = ir.Constant(ir.VectorType(I32, len(chosen)), chosen)
    return builder.shuffle_vector(vector, vector.type(ir.Undefined), mask)


def _splat(shape: Any, builder: Any, number: Any) -> Any:
    lane = (builder.fptrunc if shape.element == F32 else builder.trunc)(number, shape.element)
    first = builder.insert_element(shape(ir.Undefined), lane, I32(0))
    return _lanes(builder, first, [0] * shape.count)


def _place(shape: Any, builder: Any, array: Any, index: Any) -> Any:
    lane = builder.gep(builder.bitcast(array, shape.element.as_pointer()), [index])
    return builder.bitcast(lane, shape.as_pointer())


def _load(shape: Any, builder: Any, array: Any, index: Any) -> Any:
    return builder.load(_place(shape, builder, array, index), align=1)


def _put(builder: Any, array: Any, index: Any, vector: Any) -> None:
    builder.store(vector, _place(vector.type, builder, array, index), align=1)


def _clipped(builder: Any, vector: Any, lowest: Any, highest: Any) -> Any:
    compare = builder.fcmp_ordered if vector.type.element == F32 else builder.icmp_signed
    for sign, bound in ((">", lowest), ("<", highest)):
        limit = _splat(vector.type, builder, bound)
        vector = builder.select(compare(sign, vector, limit), vector, limit)
    return vector


def _where_between(builder: Any, test: Any, lowest: Any, highest: Any, vector: Any) -> Any:
    above = builder.fcmp_ordered(">", test, _splat(test.type, builder, lowest))
    below = builder.fcmp_ordered("<", test, _splat(test.type, builder, highest))
    return builder.select(builder.and_(above, below), vector, vector.type(None))


def _total(builder: Any, vector: Any) -> Any:
    is_float = vector.type.element == F32
    while half := vector.type.count // 2:
        low, high = (_lanes(builder, vector, range(at, at + half)) for at in (0, half))
        vector = (builder.fadd if is_float else builder.add)(low, high)
    lane = builder.extract_element(vector, I32(0))
    return (builder.fpext if is_float else builder.sitofp)(lane, ir.DoubleType())


def _pair_products(builder: Any, pair: Any, weights: Any) -> Any:
    wide = ir.VectorType(I32, SHORT_LANES)
    pairs = builder.bitcast(_splat(INTS.llvm, builder, pair), SHORTS.llvm)
    products = builder.mul(builder.sext(pairs, wide), builder.sext(weights, wide))
    return builder.add(*(_lanes(builder, products, range(at, SHORT_LANES, 2)) for at in (0, 1)))


def _intrinsic(name: str, builder: Any, *values: Any) -> Any:
    shape = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), values)


def _read(stored: Any, builder: Any, address: Any) -> Any:
    value = builder.load(builder.inttoptr(address, stored.as_pointer()), align=1)
    if stored == F32:
        return builder.fpext(value, ir.DoubleType())
    return (builder.ptrtoint if stored == POINTER else builder.zext)(value, I64)


def _put_word(builder: Any, address: Any, word: Any) -> None:
    builder.store(word, builder.inttoptr(address, I64.as_pointer()), align=1)


def _shifted(builder: Any, vector: Any, bits: Any) -> Any:
    return builder.ashr(vector, _splat(vector.type, builder, bits))


def _define_vectors() -> None:
    loaders = {FLOATS: vectors.floats_at, INTS: vectors.ints_at, SHORTS: vectors.shorts_at}
    for kind, loader in loaders.items():
        _primitive(loader, kind, [kind.array, WORD], partial(_load, kind.llvm))
        _primitive(vectors.put, types.void, [kind.array, WORD, kind], _put)
        _primitive(vectors.clipped, kind, [kind, kind.scalar, kind.scalar], _clipped)
        for name in ("add", "sub", "mul"):
            method = getattr(ir.IRBuilder, f"f{name}" if kind is FLOATS else name)
            _primitive(getattr(operator, name), kind, [kind, kind], method)
    for kind, splat in ((FLOATS, vectors.all_floats), (INTS, vectors.all_ints)):
        _primitive(splat, kind, [kind.scalar], partial(_splat, kind.llvm))
        _primitive(vectors.total, DOUBLE, [kind], _total)
    _primitive(vectors.all_shorts, SHORTS, [WORD], partial(_splat, SHORTS.llvm))
    _primitive(operator.truediv, FLOATS, [FLOATS, FLOATS], ir.IRBuilder.fdiv)
    _primitive(vectors.roots, FLOATS, [FLOATS], partial(_intrinsic, "llvm.sqrt.v16f32"))
    _primitive(vectors.where_between, FLOATS, [FLOATS, DOUBLE, DOUBLE, FLOATS], _where_between)
    for kind in (INTS, SHORTS):
        _primitive(vectors.shifted, kind, [kind, WORD], _shifted)
    _primitive(vectors.pair_products, INTS, [WORD, SHORTS], _pair_products)


def _zeros(name: str, builder: Any, word: Any) -> Any:
    return _intrinsic(name, builder, word, ir.IntType(1)(0))


def _define_memory() -> None:
    for function, stored in {
        vectors.address_at: POINTER,
        vectors.byte_at: I8,
        vectors.short_at: I16,
        vectors.int_at: I32,
        vectors.word_at: I64,
        vectors.single_at: F32,
    }.items():
        _primitive(function, DOUBLE if stored == F32 else WORD, [WORD], partial(_read, stored))
    _primitive(vectors.put_word, types.void, [WORD, WORD], _put_word)
    for pointer in (types.voidptr, ArrayType(int), INTS.array):
        _primitive(vectors.as_number, WORD, [pointer], lambda b, x: b.ptrtoint(x, I64))
    _primitive(vectors.trailing_zeros, WORD, [WORD], partial(_zeros, "llvm.cttz.i64"))
    _primitive(structs.leading_zeros, WORD, [WORD], partial(_zeros, "llvm.ctlz.i64"))


_define_vectors()
_define_memory()
