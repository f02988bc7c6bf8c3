"""Tensors from other libraries' arrays and from nested lists.

NumPy is imported only where it is needed, since that is slow.
"""

from __future__ import annotations

import functools
import sys
from typing import TYPE_CHECKING, Any

from . import _native
from ._attach import method
from ._create import empty, from_bytes
from ._dtypes import BY_NAME, DTypeLike, as_dtype, matching_dtype
from ._errors import ArgumentError, DTypeError, ExchangeError, ShapeError
from ._left_out import advice_for_dtype, refuse_gradients
from ._native import Tensor

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = ["asarray", "from_dlpack", "from_numpy", "tensor"]

PYTHON_DATA = (list, tuple, int, float)
_MOST_NUMPY_DIMS = 64


def refuse_masked(array: object) -> None:
    """A tensor has no mask, and what lies under one is not data."""
    masked = sys.modules.get("numpy.ma")
    if masked and masked.is_masked(array):
        raise ArgumentError("the array has masked elements; fill them first")


def readable(tensor: Tensor) -> NDArray[Any]:
    """The values as an array. bfloat16, which NumPy lacks, becomes float32."""
    return (tensor.to(_native.float32) if tensor.dtype is _native.bfloat16 else tensor).numpy()


def _from_array(array: NDArray[Any]) -> Tensor:
    if array.dtype.name == "bfloat16":  # from ml_dtypes; NumPy cannot export it
        return from_bytes(array.tobytes(), _native.bfloat16, array.shape, "host")
    if array.dtype.kind not in "biuf" or array.dtype.itemsize > 8:
        raise DTypeError(
            f"cltensor has no dtype for NumPy's {array.dtype}: {advice_for_dtype(array.dtype.name)}"
        )
    refuse_masked(array)
    if not (array.dtype.isnative and array.flags.aligned) or min(array.strides, default=0) < 0:
        array = array.astype(array.dtype.newbyteorder("="))
    return _native._import_dlpack(array.__dlpack__(max_version=(1, 0)))


def _with_values_in_memory(tensor: Any, torch: Any) -> Any:
    """DLPack passes on a PyTorch tensor's memory alone, which need not hold its values."""
    if tensor.is_neg() or tensor._is_zerotensor():
        tensor = tensor.clone()
    if tensor.layout is torch.strided and tensor.numel():
        storage_address = tensor.data_ptr() - tensor.storage_offset() * tensor.element_size()
        if storage_address == 0:
            raise ExchangeError(
                f"this {type(tensor).__name__} has no memory of its own; make a plain tensor of it"
            )
    return tensor


def _capsule_of(producer: Any) -> object:
    try:
        return producer.__dlpack__(max_version=(1, 0))
    except TypeError:  # a producer from before DLPack 1.0
        return producer.__dlpack__()


def from_dlpack(x: Any) -> Tensor:
    """A host tensor that shares the memory of a NumPy array, a PyTorch tensor or the like.

    Byte-swapped, misaligned, negative-stride and lazily negated data is copied. Read-only data
    stays read-only.
    """
    numpy, torch = sys.modules.get("numpy"), sys.modules.get("torch")
    if numpy and isinstance(x, numpy.ndarray):
        return _from_array(x)
    if torch and isinstance(x, torch.Tensor):
        x = _with_values_in_memory(x, torch)
    if not hasattr(x, "__dlpack__"):
        if type(x).__name__ != "PyCapsule":
            raise DTypeError(f"{type(x).__name__} does not support DLPack; try cltensor.asarray")
        return _native._import_dlpack(x)
    try:
        capsule = _capsule_of(x)
    except BufferError as error:
        raise ExchangeError(f"the {type(x).__name__} cannot be shared: {error}") from None
    matching_dtype(getattr(x, "dtype", None))  # which has advice for a dtype that we lack
    return _native._import_dlpack(capsule)


def from_numpy(ndarray: NDArray[Any]) -> Tensor:
    """A host tensor that shares a NumPy array's memory, wherever from_dlpack would."""
    import numpy

    if not isinstance(ndarray, numpy.ndarray):
        raise DTypeError(f"from_numpy takes an ndarray, not {type(ndarray).__name__}; use tensor")
    return _from_array(ndarray)


def _read_as_integers(data: Any, dtype: str) -> NDArray[Any]:
    """NumPy refuses a Python int that is out of range, but lets its own arrays and scalars wrap."""
    import numpy

    shape = numpy.shape(data)
    return numpy.fromiter(map(int, numpy.asarray(data, object).flat), dtype).reshape(shape)


def _read_by_numpy(
    data: object, dtype: str | None = None, may_narrow: bool = False
) -> NDArray[Any]:
    import numpy

    try:
        return (
            _read_as_integers(data, dtype)
            if dtype and may_narrow
            else numpy.asanyarray(data, dtype)
        )
    except OverflowError as error:
        raise ArgumentError(f"asarray: {error}") from None
    except ValueError as error:
        raise ShapeError(f"asarray: {error}") from None
    except TypeError as error:
        raise DTypeError(f"asarray: {error}") from None


def _from_array_like(data: Any) -> Tensor:
    if hasattr(data, "__dlpack__"):
        return from_dlpack(data.detach() if getattr(data, "requires_grad", False) else data)
    return _from_array(_read_by_numpy(data))


@functools.cache
def _dtypes_of_numbers() -> dict[type, _native.dtype]:
    import numpy

    of_numpy = {
        getattr(numpy, name): each for name, each in BY_NAME.items() if hasattr(numpy, name)
    }
    return {bool: _native.bool, int: _native.int64, float: _native.float32, **of_numpy}


def with_plain_arrays(data: object, dtypes: set[_native.dtype], depth: int = 0) -> object:
    """The same nested lists, with an ndarray for each array in them. Adds each item's dtype."""
    of_numbers = _dtypes_of_numbers()
    if type(data) in of_numbers:
        dtypes.add(of_numbers[type(data)])
        return data
    if not isinstance(data, list | tuple):
        tensor = _from_array_like(data)
        dtypes.add(tensor.dtype)
        return readable(tensor)
    if depth == _MOST_NUMPY_DIMS:
        raise ShapeError(f"asarray: the lists are nested more than {depth} deep")
    kinds = set(map(type, data))
    if kinds <= of_numbers.keys():  # a row of numbers needs no call for each
        dtypes.update(of_numbers[kind] for kind in kinds)
        return data
    return [with_plain_arrays(item, dtypes, depth + 1) for item in data]


@functools.cache
def _promoted(dtypes: frozenset[_native.dtype]) -> _native.dtype:
    if len(dtypes) < 2:
        return next(iter(dtypes), _native.float32)
    try:
        return _native.cat([empty(0, dtype=each, device="host") for each in dtypes]).dtype
    except DTypeError:
        names = " and ".join(sorted(each.name for each in dtypes))
        raise DTypeError(f"asarray: {names} have no common dtype; give one") from None


def _from_lists(data: object, dtype: _native.dtype | None) -> Tensor:
    """NumPy reads the values, but the dtype follows PyTorch's promotion."""
    dtypes: set[_native.dtype] = set()
    data = with_plain_arrays(data, dtypes)
    may_narrow = dtype is not None and dtypes != {dtype}
    dtype = dtype or _promoted(frozenset(dtypes))
    if "int" not in dtype.name:
        return _from_array(_read_by_numpy(data)).to(dtype)
    return _from_array(_read_by_numpy(data, dtype.name, may_narrow))


def asarray(
    obj: Any, dtype: DTypeLike | None = None, device: str | None = None, copy: bool = False
) -> Tensor:
    """A tensor from an array, a tensor, a number or nested lists of those.

    It shares obj's memory when that needs no cast and no move, unless copy is true. As in PyTorch,
    Python floats count as float32, and the dtypes of a list's items are promoted. A cltensor tensor
    stays on its device by default; anything else goes to $CLT_DEVICE, or else to a GPU if there is
    one, or else to the host.
    """
    if dtype is not None and not isinstance(dtype, _native.dtype):
        dtype = as_dtype(dtype)
    if isinstance(obj, Tensor):
        return obj.to(device=device, dtype=dtype, copy=copy)
    source = _from_lists(obj, dtype) if isinstance(obj, PYTHON_DATA) else _from_array_like(obj)
    return source.to(device=device or empty(0).device, dtype=dtype, copy=copy)


def tensor(
    data: Any,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """As asarray, but always a copy."""
    if requires_grad:
        refuse_gradients()
    return asarray(data, dtype, device, copy=not isinstance(data, PYTHON_DATA))


@method
def new_tensor(
    self: Tensor,
    data: Any,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """A copy of the data, by default with this tensor's dtype and device."""
    return tensor(
        data, self.dtype if dtype is None else dtype, device or self.device, requires_grad
    )
