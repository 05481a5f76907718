"""Sixteen numbers that compiled code handles as one value.

Numba leaves loops with early exits unvectorized, so the kernels spell their vector operations out.
LLVM turns these into the instructions of whatever processor it runs on.
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import lower_builtin, models, register_model, type_callable
from scipy.sparse import csr_array

WIDTH = 16

compiled: Callable[..., Any] = numba.njit(cache=True, nogil=True, error_model="numpy")
inlined: Callable[..., Any] = numba.njit(inline="always")
# Callers leave out an intrinsic's first argument, which its own type does not tell mypy.
intrinsic: Callable[..., Any] = numba.extending.intrinsic
lowest_bit: Callable[..., Any] = trailing_zeros


class Links(NamedTuple):
    """A binary sparse matrix as kernels take it: row r has ``targets[starts[r]:starts[r + 1]]``.

    Fixed types make each kernel compile once; unsigned ones spare it checks for negative indices.
    """

    starts: np.ndarray
    targets: np.ndarray

    @classmethod
    def of(cls, matrix: csr_array) -> "Links":
        return cls(matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32))


class Vector(types.Type):
    """The Numba type of ``WIDTH`` values."""

    def __init__(self, element: types.Type) -> None:
        self.element = element
        super().__init__(f"Vector({element})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, WIDTH))


FLOATS, COUNTS, FLAGS = Vector(types.float64), Vector(types.int64), Vector(types.boolean)


def _row_pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array_type, row_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, args[0])
    row = context.cast(builder, args[1], row_type, types.int64)
    start = builder.gep(array.data, [builder.mul(row, row.type(WIDTH))])
    return builder.bitcast(start, context.get_value_type(Vector(array_type.dtype)).as_pointer())


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """One row of a C-ordered array that is ``WIDTH`` wide."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_row_pointer(context, builder, signature, args), align=8)

    return Vector(array.dtype)(array, row), generate


@intrinsic
def store(_: Any, array: Any, row: Any, vector: Any) -> Any:
    """Write one row of such an array."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _row_pointer(context, builder, signature, args), align=8)

    return types.void(array, row, Vector(array.dtype)), generate


@intrinsic
def gather(_: Any, table: Any, row: Any, columns: Any) -> Any:
    """``table[row, columns]``, for a C-ordered table and an array of ``WIDTH`` columns."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cells = context.make_array(table)(context, builder, args[0])
        places = context.make_array(columns)(context, builder, args[2]).data
        row_number = context.cast(builder, args[1], row, types.int64)
        width = builder.extract_value(cells.shape, 1)
        start = builder.gep(cells.data, [builder.mul(row_number, width)])
        vector = context.get_value_type(FLOATS)(None)
        for lane in map(cgutils.int32_t, range(WIDTH)):
            cell = builder.gep(start, [builder.load(builder.gep(places, [lane]))])
            vector = builder.insert_element(vector, builder.load(cell), lane)
        return vector

    return FLOATS(table, row, columns), generate


@intrinsic
def repeat(_: Any, value: Any) -> Any:
    """The same number in every lane."""
    element = types.unliteral(value)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        empty = context.get_value_type(signature.return_type)(None)
        first = builder.insert_element(empty, args[0], cgutils.int32_t(0))
        return builder.shuffle_vector(first, empty, ir.VectorType(cgutils.int32_t, WIDTH)(None))

    return Vector(element)(element), generate


@intrinsic
def where(_: Any, flags: Any, if_set: Any, otherwise: Any) -> Any:
    """Choose between two vectors, lane by lane."""
    return FLOATS(FLAGS, FLOATS, FLOATS), lambda _, builder, __, args: builder.select(*args)


@intrinsic
def count(_: Any, counts: Any, flags: Any) -> Any:
    """The counts, one higher in each flagged lane."""

    def generate(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.sub(args[0], builder.sext(args[1], args[0].type))

    return COUNTS(COUNTS, FLAGS), generate


@intrinsic
def flagged(_: Any, flags: Any) -> Any:
    """An integer with a bit set for each flagged lane."""

    def generate(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(FLAGS), generate


def _define(operation: Any, result: Vector, emit: Callable[..., Any]) -> None:
    """Teach Numba a binary operator on vectors of floats."""
    type_callable(operation)(lambda _: lambda a, b: result if a == b == FLOATS else None)
    lower_builtin(operation, Vector, Vector)(lambda _, builder, __, args: emit(builder, *args))


_define(operator.add, FLOATS, lambda builder, a, b: builder.fadd(a, b))
_define(operator.mul, FLOATS, lambda builder, a, b: builder.fmul(a, b))
_define(operator.gt, FLAGS, lambda builder, a, b: builder.fcmp_ordered(">", a, b))
_define(operator.ge, FLAGS, lambda builder, a, b: builder.fcmp_ordered(">=", a, b))
_define(operator.eq, FLAGS, lambda builder, a, b: builder.fcmp_ordered("==", a, b))


@compiled
def lane_rows(rows: int) -> np.ndarray:
    """An empty array of ``rows`` vectors, aligned so that none straddles a third cache line."""
    memory = np.empty(rows * WIDTH + 8)
    skip = (8 - np.int64(memory.ctypes.data) // 8) % 8
    return memory[skip : skip + rows * WIDTH].reshape(rows, WIDTH)
