"""The methods of Tensor that are only conveniences. Importing this module attaches them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from . import _native
from ._attach import fusable_method, method
from ._convert import asarray, readable, refuse_masked
from ._create import empty_like, from_bytes
from ._dtypes import BY_NAME, as_dtype, matching_dtype
from ._errors import ArgumentError, DTypeError, RangeError, ShapeError
from ._layouts import format_name, has_format, preserve_format
from ._left_out import refuse_gradients
from ._native import Tensor
from ._native import dtype as _DType
from ._native import to as _cast

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray


__all__ = ["clone", "is_floating_point", "numel"]


def _read_targets(
    targets: tuple[Any, ...], device: Any, dtype: Any, copy: bool
) -> tuple[Any, Any, bool]:
    """A device, a dtype or a tensor with both, and then non_blocking and copy."""
    flags = []
    for target in targets:
        if isinstance(target, Tensor):
            device, dtype = target.device, target.dtype
        elif isinstance(target, bool):
            flags.append(target)
        elif found := matching_dtype(target):
            dtype = found
        else:
            device = target
    return device, dtype, copy or any(flags[1:])


@method
def to(
    self: Tensor,
    *targets: object,
    device: str | None = None,
    dtype: Any = None,
    non_blocking: bool = False,
    copy: bool = False,
    memory_format: object = None,
) -> Tensor:
    """This tensor on a device, as a dtype, or both. It is itself if nothing changes."""
    for target in targets:  # the usual ones are read here, with no further call
        if type(target) is _DType:
            dtype = target
        elif type(target) is str and target not in BY_NAME:
            device = target
        else:
            device, dtype, copy = _read_targets(targets, device, dtype, copy)
            break
    if dtype is not None and type(dtype) is not _DType:
        dtype = as_dtype(dtype)
    if memory_format is not None and _needs_new_layout(self, memory_format):
        return empty_like(self, dtype=dtype, device=device, memory_format=memory_format).copy_(self)
    if dtype is None or dtype is self.dtype:
        moved = self if device is None else self._to_device(device)
        return _cast(self, self.dtype) if copy and moved is self else moved
    if device is None:
        return _cast(self, dtype)
    if dtype.itemsize < self.dtype.itemsize:
        return _cast(self, dtype)._to_device(device)  # fewer bytes cross
    return _cast(self._to_device(device), dtype)


def _needs_new_layout(tensor: Tensor, memory_format: object) -> bool:
    is_kept = format_name(memory_format) == preserve_format
    return not (is_kept or has_format(tensor, memory_format=memory_format))


@method
def clone(input: Tensor, *, memory_format: object = None) -> Tensor:
    """A copy on the same device."""
    if memory_format is None:
        return _cast(input, input.dtype)
    return input.to(copy=True, memory_format=memory_format)


@method
def cpu(self: Tensor) -> Tensor:
    """This tensor on the host."""
    return self._to_device("host")


@fusable_method
def detach(self: Tensor) -> Tensor:
    """This tensor itself, since no gradient is ever recorded."""
    return self


@method
def requires_grad_(self: Tensor, requires_grad: bool = True) -> Tensor:
    """Refuses True, since there is no autograd."""
    if requires_grad:
        refuse_gradients()
    return self


@fusable_method
def type_as(self: Tensor, other: Tensor) -> Tensor:
    """This tensor with the other's dtype, and on its device."""
    return self.to(other)


@fusable_method
def astype(self: Tensor, dtype: object) -> Tensor:
    """A copy with this dtype, as in NumPy."""
    return _cast(self, as_dtype(dtype))


def numel(input: Tensor) -> int:
    """The number of elements."""
    return input.numel()


@method
def is_floating_point(input: Tensor) -> bool:
    """Whether the dtype is a float."""
    return input.dtype.is_floating_point


@method
def element_size(self: Tensor) -> int:
    """The bytes of one element."""
    return self.dtype.itemsize


@method
def where(self: Tensor, condition: Tensor, other: Tensor | float) -> Tensor:
    """This tensor where condition is true, and other elsewhere."""
    return _native.where(condition, self, other)


_coordinates = _native.nonzero


@method
def nonzero(
    input: Tensor, *, out: Tensor | None = None, as_tuple: bool = False
) -> Tensor | tuple[Tensor, ...]:
    """The coordinates of the elements that are not zero: a row each, or a tensor for each dim."""
    if as_tuple:
        return _coordinates(input if input.ndim else input[None], out=out).unbind(1)
    return _coordinates(input, out=out)


def _cast_to(dtype: _native.dtype) -> Callable[..., Tensor]:
    def cast(self: Tensor, memory_format: object = None) -> Tensor:
        if memory_format is not None:
            return self.to(dtype, memory_format=memory_format)
        return self if self.dtype is dtype else _cast(self, dtype)

    return cast


CAST_DTYPES = {
    "bool": _native.bool,
    "byte": _native.uint8,
    "char": _native.int8,
    "short": _native.int16,
    "int": _native.int32,
    "long": _native.int64,
    "half": _native.float16,
    "bfloat16": _native.bfloat16,
    "float": _native.float32,
    "double": _native.float64,
}


def _along(values: tuple[int, ...], dim: int | None) -> int | tuple[int, ...]:
    if dim is not None and not -len(values) <= dim < len(values):
        raise RangeError(f"dim {dim} is out of range for a tensor with {len(values)} dims")
    return values if dim is None else values[dim]


@method
def size(self: Tensor, dim: int | None = None) -> int | tuple[int, ...]:
    """The shape, or the size of one dim."""
    return _along(self.shape, dim)


@method
def stride(self: Tensor, dim: int | None = None) -> int | tuple[int, ...]:
    """The step in elements along each dim, or along one."""
    return _along(self._strides, dim)


@method
def dim(self: Tensor) -> int:
    """The number of dims."""
    return self.ndim


@method
def numpy(self: Tensor, *, force: bool = False) -> NDArray[Any]:
    """A NumPy array: a view of a host tensor, and a copy of a device tensor."""
    import numpy as np

    if self.dtype is _native.bfloat16:
        raise DTypeError("NumPy has no bfloat16; use .to(cltensor.float32).numpy()")
    return np.from_dlpack(self)


@method
def __array__(
    self: Tensor, dtype: DTypeLike | None = None, copy: bool | None = None
) -> NDArray[Any]:
    import numpy as np

    if copy is not None and not copy and self.device != "host":
        raise ArgumentError(f"a tensor on {self.device} becomes an array only by a copy")
    return np.asarray(self.numpy(), dtype, copy=copy)


@method
def __array_wrap__(
    self: Tensor,
    array: NDArray[Any],
    context: tuple[object, tuple[object, ...], int] | None = None,
    return_scalar: bool = False,
) -> Tensor:
    """A NumPy ufunc of a tensor gives a tensor on its device, as it does in PyTorch."""
    for operand in context[1] if context else ():
        refuse_masked(operand)
    return asarray(array, device=self.device)


@method
def tolist(self: Tensor) -> Any:
    """The elements as nested lists of Python numbers."""
    return readable(self).tolist()


@method
def __repr__(self: Tensor) -> str:
    import numpy as np

    prefix = "cltensor("
    values = np.array2string(readable(self), separator=", ", prefix=prefix)
    shape_is_hidden = self.numel() == 0 or "..." in values
    shape = f", shape={self.shape}" if shape_is_hidden else ""
    return f"{prefix}{values}{shape}, dtype={self.dtype.name}, device={self.device!r})"


@method
def __format__(self: Tensor, specification: str) -> str:
    return format(self.item() if self.ndim == 0 else repr(self), specification)


@method
def __reduce__(self: Tensor) -> tuple[Callable[..., Tensor], tuple[object, ...]]:
    return from_bytes, (self.tobytes(), self.dtype, self.shape, self.device)


@method
def __iter__(self: Tensor) -> Iterator[Tensor]:
    return (self[index] for index in range(len(self)))


@method
def __contains__(self: Tensor, element: Tensor | float) -> bool:
    return bool(self.eq(element).any())


@method
def __bool__(self: Tensor) -> bool:
    if self.numel() != 1:
        raise ShapeError(f"the truth of a tensor with {self.numel()} elements is ambiguous")
    return bool(self.item())


@method
def __float__(self: Tensor) -> float:
    return float(self.item())


@method
def __int__(self: Tensor) -> int:
    return int(self.item())


@method
def __index__(self: Tensor) -> int:
    if self.numel() != 1 or "int" not in self.dtype.name:
        raise DTypeError("only an integer tensor with one element can be an index")
    return int(self.item())


@method
def __pos__(self: Tensor) -> Tensor:
    return self


def _type(self: Tensor, dtype: object) -> Tensor:
    """This tensor as a dtype."""
    return self.to(as_dtype(dtype))


def _reverse_dims(self: Tensor) -> Tensor:
    """A view with the dims in reverse order."""
    return self.permute(tuple(reversed(range(self.ndim))))


def _transpose_matrices(self: Tensor) -> Tensor:
    """A view with the last two dims swapped."""
    if self.ndim == 1:
        raise ShapeError("mT needs at least 2 dims, and the tensor has 1")
    return self.transpose(-2, -1) if self.ndim else self


def _set_requires_grad(self: Tensor, requires_grad: bool) -> None:
    requires_grad_(self, requires_grad)


_ATTRIBUTES = {
    "T": property(_reverse_dims),
    "mT": property(_transpose_matrices),
    "data": property(detach),
    "itemsize": property(element_size),
    "is_cpu": property(lambda self: self.device == "host"),
    "is_cuda": property(lambda self: False),
    "requires_grad": property(lambda self: False, _set_requires_grad),
    "type": _type,
    "_has_format": has_format,
    "__array_priority__": 1000,  # makes NumPy's scalars leave `scalar - tensor` to the tensor
    **{name: _cast_to(dtype) for name, dtype in CAST_DTYPES.items()},
}
for name, value in _ATTRIBUTES.items():
    setattr(Tensor, name, value)
