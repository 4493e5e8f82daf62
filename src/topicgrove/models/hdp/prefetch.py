"""A hint, inside kernels, that the processor should load some memory before it is needed."""

from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_BYTES, _INT = ir.IntType(8).as_pointer(), ir.IntType(32)
# For reading, into every level of the cache, as data.
_MANNER = [_INT(0), _INT(3), _INT(1)]


def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Ask for the cache line of array[index]. Nothing is read, so the index may lie past the end."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        item = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        kind = ir.FunctionType(ir.VoidType(), [_BYTES, _INT, _INT, _INT])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [builder.bitcast(item, _BYTES), *_MANNER])
        return context.get_dummy_value()

    return types.none(array, types.intp), emit


prefetch: Any = intrinsic(cast(Any, _prefetch))
