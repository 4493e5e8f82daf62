"""Sixteen float32 values as one value inside kernels.

Rows of 10 to 200 topics are too short for LLVM's loop vectoriser, which spends them on prologues and remainders. With
rows padded to whole lanes, explicit vectors avoid both; LLVM lowers them to whatever the processor has.
"""

from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 16
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


def padded_zeros(n_rows: int, n_columns: int) -> np.ndarray:
    """float32 zeros, widened to whole lanes, with every row starting on a cache line."""
    width = -(-n_columns // WIDTH) * WIDTH
    buffer = np.zeros(n_rows * width + WIDTH, np.float32)
    skip = -buffer.ctypes.data % (4 * WIDTH) // 4
    return buffer[skip : skip + n_rows * width].reshape(n_rows, width)


def padded(matrix: np.ndarray) -> np.ndarray:
    """A copy of the matrix in the layout of `padded_zeros`."""
    result = padded_zeros(*matrix.shape)
    result[:, : matrix.shape[1]] = matrix
    return result


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: _Lanes) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_LANES = _Lanes()


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    matrix = context.make_array(signature.args[0])(context, builder, arguments[0])
    item = cgutils.get_item_pointer(context, builder, signature.args[0], matrix, arguments[1:3])
    return builder.bitcast(item, _VECTOR.as_pointer())


def _shuffled(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(ir.IntType(32), len(order)), order))


def _load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column : column + WIDTH]"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _LANES(matrix, types.intp, types.intp), emit


def _store(typing: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    """matrix[row, column : column + WIDTH] = lanes"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)
        return context.get_dummy_value()

    return types.none(matrix, types.intp, types.intp, _LANES), emit


def _spread(typing: Any, value: Any) -> Any:
    """The value in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(ir.Constant(_VECTOR, None), arguments[0], ir.Constant(ir.IntType(32), 0))
        return _shuffled(builder, first, [0] * WIDTH)

    return _LANES(types.float32), emit


def _add_product(typing: Any, base: Any, left: Any, right: Any) -> Any:
    """base + left * right"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(arguments[0], builder.fmul(*arguments[1:], flags=["contract"]), flags=["contract"])

    return _LANES(_LANES, _LANES, _LANES), emit


def _total(typing: Any, lanes: Any) -> Any:
    """The sum of the lanes."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = arguments[0]
        while half := vector.type.count // 2:
            low, high = (_shuffled(builder, vector, list(range(start, start + half))) for start in (0, half))
            vector = builder.fadd(low, high)
        return builder.extract_element(vector, ir.Constant(ir.IntType(32), 0))

    return types.float32(_LANES), emit


_INTRINSICS: list[Any] = [intrinsic(cast(Any, own)) for own in (_load, _store, _spread, _add_product, _total)]
load, store, spread, add_product, total = _INTRINSICS
