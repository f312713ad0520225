"""Loads and stores of up to 64 consecutive doubles. A plain loop spends most of a short row on its ends."""

from llvmlite import ir
from numba import types
from numba.core import cgutils

from cavitas.lanes.vector import PART_LANES, REALS, primitive

_MASK = ir.VectorType(ir.IntType(1), PART_LANES)
_ALIGNMENT = cgutils.int32_t(8)


def _call(builder: ir.IRBuilder, name: str, result: ir.Type, *arguments: ir.Value) -> ir.Value:
    declaration = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, declaration, f"llvm.masked.{name}.v64f64.p0")
    return builder.call(function, arguments)


def _place(builder: ir.IRBuilder, address: ir.Value, index: ir.Value) -> ir.Value:
    return builder.inttoptr(builder.add(address, builder.shl(index, index.type(3))), REALS.llvm.as_pointer())


@primitive(REALS(types.uintp, types.intp, types.uint64))
def load_row(builder: ir.IRBuilder, address: ir.Value, index: ir.Value, lanes: ir.Value) -> ir.Value:
    """From an array's address and an index. Lanes whose bit is clear are 0, and their memory is not read."""
    place, mask = _place(builder, address, index), builder.bitcast(lanes, _MASK)
    return _call(builder, "load", REALS.llvm, place, _ALIGNMENT, mask, REALS.llvm(None))


@primitive(types.none(types.uintp, types.intp, types.uint64, REALS))
def store_row(
    builder: ir.IRBuilder, address: ir.Value, index: ir.Value, lanes: ir.Value, row: ir.Value
) -> None:
    place, mask = _place(builder, address, index), builder.bitcast(lanes, _MASK)
    _call(builder, "store", ir.VoidType(), row, place, _ALIGNMENT, mask)
