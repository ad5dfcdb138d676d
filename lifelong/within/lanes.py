"""A numba type for eight float64 values that are computed side by side.

numba leaves vectorising to LLVM, which gives up on short loops over arrays that might overlap.
This type states the vector outright, and LLVM maps it to the widest registers that the processor
has. In compiled code, `+ - * /` and the functions below work lane by lane.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from lifelong.arrays import Floats

WIDTH = 8
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_FUSE = ("contract",)  # allows fused multiply-add, and no reordering


class _LanesType(types.Type):
    pass


_lanes = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def zeros(rows: int, columns: int) -> Floats:
    """A rows x columns table of vectors, each on a cache line of its own."""
    size = rows * columns * WIDTH
    memory = np.zeros(size + WIDTH)
    skip = -(memory.ctypes.data // 8) % WIDTH
    return memory[skip : skip + size].reshape(rows, columns, WIDTH)


def _address(context: Any, builder: Any, kind: Any, table: Any, row: Any, column: Any) -> Any:
    array = context.make_array(kind)(context, builder, table)
    index = builder.add(builder.mul(row, builder.extract_value(array.shape, 1)), column)
    return builder.gep(builder.bitcast(array.data, _VECTOR.as_pointer()), [index])


@intrinsic
def load(typing: Any, table: Any, row: Any, column: Any) -> Any:
    """The vector at `table[row, column]`, for a table made by `zeros`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, table, *values), align=8)

    return _lanes(table, types.intp, types.intp), emit


@intrinsic
def store(typing: Any, table: Any, row: Any, column: Any, vector: Any) -> Any:
    """Set `table[row, column]`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, table, *values[:3]), align=8)

    return types.void(table, types.intp, types.intp, _lanes), emit


@intrinsic
def spread(typing: Any, number: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = ir.Constant(_VECTOR, ir.Undefined)
        for lane in range(WIDTH):
            vector = builder.insert_element(vector, values[0], ir.IntType(32)(lane))
        return vector

    return _lanes(types.float64), emit


@intrinsic
def if_less(typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes where a < b, and `otherwise` in the rest."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *values[:2]), *values[2:])

    return _lanes(_lanes, _lanes, _lanes, _lanes), emit


@intrinsic
def all_less(typing: Any, a: Any, b: Any) -> Any:
    """Whether a < b in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<", *values), ir.IntType(WIDTH))
        return builder.icmp_unsigned("==", bits, bits.type(-1))

    return types.boolean(_lanes, _lanes), emit


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """The sum of the lanes, which are added in pairs and always in the same order."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (sums,), width = values, WIDTH
        while width := width // 2:
            places = ir.VectorType(ir.IntType(32), width)
            low, high = (
                builder.shuffle_vector(sums, sums, places(list(range(start, start + width))))
                for start in (0, width)
            )
            sums = builder.fadd(low, high)
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float64(_lanes), emit


def _function(name: str) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f64")
        return builder.call(function, values)

    return intrinsic(lambda typing, vector: (_lanes(_lanes), emit))


def _operator(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*values, flags=_FUSE)

    apply = intrinsic(lambda typing, a, b: (_lanes(_lanes, _lanes), emit))
    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _lanes else None)


sqrt, exp, log, magnitude = map(_function, ["sqrt", "exp", "log", "fabs"])
_operator(operator.add, "fadd")
_operator(operator.sub, "fsub")
_operator(operator.mul, "fmul")
_operator(operator.truediv, "fdiv")
