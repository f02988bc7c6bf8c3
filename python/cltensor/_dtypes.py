"""Other libraries' dtypes as ours, and the limits of each dtype."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _native
from ._errors import DTypeError
from ._left_out import AbsentName, advice_for_dtype

if TYPE_CHECKING:
    import numpy

__all__ = ["finfo", "iinfo"]

DTypeLike: TypeAlias = "_native.dtype | numpy.dtype[Any] | type | str"

BY_NAME = {each.name: each for each in vars(_native).values() if isinstance(each, _native.dtype)}
_OF_PYTHON_TYPES = {bool: _native.bool, int: _native.int64, float: _native.float64}


def _foreign_name(value: object) -> str | None:
    """The name of a dtype of PyTorch or NumPy. Neither is imported for this."""
    numpy, torch = sys.modules.get("numpy"), sys.modules.get("torch")
    if torch and isinstance(value, torch.dtype):
        return str(value).removeprefix("torch.")
    if numpy and isinstance(value, numpy.dtype):
        return str(value.name)
    if numpy and isinstance(value, type) and issubclass(value, numpy.generic):
        try:
            return str(numpy.dtype(value).name)
        except TypeError:  # an abstract type, such as numpy.floating
            return value.__name__
    return "complex" if value is complex else None


def matching_dtype(value: object) -> _native.dtype | None:
    """None if the value is no dtype at all. The extension calls this for any that is not ours."""
    if isinstance(value, _native.dtype):
        return value
    if isinstance(value, str):
        return BY_NAME.get(value)
    if isinstance(value, type) and value in _OF_PYTHON_TYPES:
        return _OF_PYTHON_TYPES[value]
    if isinstance(value, AbsentName):
        raise DTypeError(repr(value))
    name = _foreign_name(value)
    if name is not None and name not in BY_NAME:
        raise DTypeError(f"cltensor has no {name}: {advice_for_dtype(name)}")
    return BY_NAME[name] if name else None


def as_dtype(value: object) -> _native.dtype:
    dtype = matching_dtype(value)
    if dtype is None:
        raise DTypeError(f"dtype must be one such as cltensor.float32, not {value!r}")
    return dtype


class FloatLimits(NamedTuple):
    bits: int
    eps: float
    max: float
    min: float
    tiny: float
    smallest_normal: float


class IntegerLimits(NamedTuple):
    bits: int
    max: int
    min: int


_FRACTION_BITS = {"float16": 10, "bfloat16": 7, "float32": 23, "float64": 52}


def finfo(type: DTypeLike = _native.float32) -> FloatLimits:
    """The `bits`, `eps`, `max`, `min` and `tiny` of a float dtype."""
    dtype = as_dtype(type)
    if not dtype.is_floating_point:
        raise DTypeError(f"finfo: {dtype.name} is not a float dtype; use iinfo")
    bits, fraction_bits = 8 * dtype.itemsize, _FRACTION_BITS[dtype.name]
    largest_exponent = 2 ** (bits - fraction_bits - 2) - 1
    eps, tiny = 2.0**-fraction_bits, 2.0 ** (1 - largest_exponent)
    largest = (2 - eps) * 2.0**largest_exponent
    return FloatLimits(bits, eps, largest, -largest, tiny, tiny)


def iinfo(type: DTypeLike) -> IntegerLimits:
    """The `bits`, `max` and `min` of an integer dtype."""
    dtype = as_dtype(type)
    if "int" not in dtype.name:
        raise DTypeError(f"iinfo: {dtype.name} is not an integer dtype; for a float, use finfo")
    bits = 8 * dtype.itemsize
    lowest = 0 if dtype.name.startswith("u") else -(2 ** (bits - 1))
    return IntegerLimits(bits, lowest + 2**bits - 1, lowest)
