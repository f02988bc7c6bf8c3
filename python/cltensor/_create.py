"""Making tensors. NumPy is imported only where it is needed, since that is slow."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import ArgumentError, DTypeError, ShapeError
from ._native import Tensor

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = ["arange", "asarray", "empty", "from_dlpack", "full", "ones", "zeros"]

Shape = int | Sequence[int]


def _shape_of(sizes: tuple[Shape, ...]) -> object:
    return sizes[0] if len(sizes) == 1 else sizes


def empty(*shape: Shape, dtype: _native.dtype | None = None, device: str | None = None) -> Tensor:
    """A tensor with unspecified contents; float32 by default."""
    return _native._empty(_shape_of(shape), dtype, device)


def zeros(*shape: Shape, dtype: _native.dtype | None = None, device: str | None = None) -> Tensor:
    """A tensor of zeros; float32 by default."""
    return empty(*shape, dtype=dtype, device=device).fill_(0)


def ones(*shape: Shape, dtype: _native.dtype | None = None, device: str | None = None) -> Tensor:
    """A tensor of ones; float32 by default."""
    return empty(*shape, dtype=dtype, device=device).fill_(1)


def full(
    size: Shape, fill_value: float, *, dtype: _native.dtype | None = None, device: str | None = None
) -> Tensor:
    """A tensor of one value; bool, int64 or float32 by default, as the value is."""
    if dtype is None:
        value = fill_value.item() if hasattr(fill_value, "item") else fill_value
        dtype = {bool: _native.bool, int: _native.int64}.get(type(value))
    return empty(size, dtype=dtype, device=device).fill_(fill_value)


def arange(
    start: float = 0,
    end: float | None = None,
    step: float = 1,
    *,
    dtype: _native.dtype | None = None,
    device: str | None = None,
) -> Tensor:
    """start, start + step, ... up to but not including end. arange(n) counts from 0 to n - 1."""
    if end is None:
        start, end = 0, start
    return _native._arange(start, end, step, dtype, device)


def from_bytes(data: bytes, dtype: _native.dtype, shape: Shape, device: str) -> Tensor:
    """The inverse of Tensor.tobytes. Pickles name this function, so it must stay where it is."""
    return _native._upload(_native._empty(shape, dtype, device), data)


def _from_array(array: NDArray[Any]) -> Tensor:
    if array.dtype.name == "bfloat16":  # from ml_dtypes; NumPy cannot export it
        return from_bytes(array.tobytes(), _native.bfloat16, array.shape, "host")
    if array.dtype.kind not in "biuf" or array.dtype.itemsize > 8:
        raise DTypeError(f"cltensor has no dtype for NumPy's {array.dtype}")
    if not (array.dtype.isnative and array.flags.aligned) or min(array.strides, default=0) < 0:
        array = array.astype(array.dtype.newbyteorder("="))
    return _native._import_dlpack(array.__dlpack__(max_version=(1, 0)))


def from_dlpack(x: Any) -> Tensor:
    """A host tensor that shares the memory of a NumPy array, a PyTorch tensor or the like.

    Byte-swapped, misaligned and negative-stride data is copied. Read-only data stays read-only.
    """
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(x, numpy.ndarray):
        if hasattr(x, "mask") and numpy.any(x.mask):
            raise ArgumentError("the array has masked elements; fill them first")
        return _from_array(x)
    if not hasattr(x, "__dlpack__"):
        if type(x).__name__ != "PyCapsule":
            raise DTypeError(f"{type(x).__name__} does not support DLPack; try cltensor.asarray")
        return _native._import_dlpack(x)
    try:
        capsule = x.__dlpack__(max_version=(1, 0))
    except TypeError:  # a producer from before DLPack 1.0
        capsule = x.__dlpack__()
    return _native._import_dlpack(capsule)


def _from_python(data: object, dtype: _native.dtype | None) -> Tensor:
    """Numbers, nested sequences and anything else that NumPy reads."""
    import numpy

    is_integer = dtype is not None and "int" in dtype.name
    try:
        array = numpy.asarray(data, dtype.name if dtype and is_integer else None)
    except OverflowError as error:
        raise ArgumentError(f"asarray: {error}") from None
    except ValueError as error:
        raise ShapeError(f"asarray: {error}") from None
    except TypeError as error:
        raise DTypeError(f"asarray: {error}") from None
    tensor = _from_array(array)
    python_floats = tensor.dtype is _native.float64 and type(data) in (float, list, tuple)
    return tensor.to(_native.float32) if python_floats and dtype is None else tensor


def asarray(
    obj: Any, dtype: _native.dtype | None = None, device: str | None = None, copy: bool = False
) -> Tensor:
    """A tensor from an array, a tensor, a number or nested sequences.

    It shares obj's memory when that needs no cast and no move, unless copy is true. Python floats
    become float32, as in PyTorch. A cltensor tensor stays on its device by default; anything else
    goes to $CLT_DEVICE, or else to a GPU if there is one, or else to the host.
    """
    if dtype is not None and not isinstance(dtype, _native.dtype):
        raise DTypeError(f"dtype must be one such as cltensor.float32, not {dtype!r}")
    if isinstance(obj, Tensor):
        return obj.to(device=device, dtype=dtype, copy=copy)
    if hasattr(obj, "__dlpack__"):
        source = from_dlpack(obj.detach() if getattr(obj, "requires_grad", False) else obj)
    else:
        source = _from_python(obj, dtype)
    return source.to(device=device or empty(0).device, dtype=dtype, copy=copy)
