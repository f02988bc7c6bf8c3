"""The methods of Tensor that are only conveniences. Importing this module attaches them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from . import _native
from ._convert import asarray, readable, refuse_masked
from ._create import from_bytes
from ._errors import ArgumentError, DTypeError, RangeError, ShapeError
from ._native import Tensor

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray


def _method(function: Callable[..., Any]) -> Callable[..., Any]:
    setattr(Tensor, function.__name__, function)
    return function


@_method
def to(
    self: Tensor,
    *targets: str | _native.dtype | Tensor,
    device: str | None = None,
    dtype: _native.dtype | None = None,
    copy: bool = False,
) -> Tensor:
    """This tensor on a device, as a dtype, or both. It is itself if nothing changes."""
    for target in targets:
        if isinstance(target, Tensor):
            device, dtype = target.device, target.dtype
        elif isinstance(target, _native.dtype):
            dtype = target
        else:
            device = target
    if (
        device is not None
        and isinstance(dtype, _native.dtype)
        and dtype.itemsize < self.dtype.itemsize
    ):
        return self.to(dtype).to(device)  # fewer bytes cross
    moved = self if device is None else self._to_device(device)
    if (dtype is not None and dtype is not self.dtype) or (copy and moved is self):
        return _native.to(moved, self.dtype if dtype is None else dtype)
    return moved


@_method
def clone(self: Tensor) -> Tensor:
    """A copy on the same device."""
    return self.to(copy=True)


@_method
def where(self: Tensor, condition: Tensor, other: Tensor | float) -> Tensor:
    """This tensor where condition is true, and other elsewhere."""
    return _native.where(condition, self, other)


_coordinates = _native.nonzero


@_method
def nonzero(
    input: Tensor, *, out: Tensor | None = None, as_tuple: bool = False
) -> Tensor | tuple[Tensor, ...]:
    """The coordinates of the elements that are not zero: a row each, or a tensor for each dim."""
    if as_tuple:
        return _coordinates(input if input.ndim else input[None], out=out).unbind(1)
    return _coordinates(input, out=out)


def _cast_to(dtype: _native.dtype) -> Callable[[Tensor], Tensor]:
    return lambda self: self.to(dtype)


CASTS = {
    "bool": _cast_to(_native.bool),
    "int": _cast_to(_native.int32),
    "long": _cast_to(_native.int64),
    "half": _cast_to(_native.float16),
    "bfloat16": _cast_to(_native.bfloat16),
    "float": _cast_to(_native.float32),
    "double": _cast_to(_native.float64),
}


def _along(values: tuple[int, ...], dim: int | None) -> int | tuple[int, ...]:
    if dim is not None and not -len(values) <= dim < len(values):
        raise RangeError(f"dim {dim} is out of range for a tensor with {len(values)} dims")
    return values if dim is None else values[dim]


@_method
def size(self: Tensor, dim: int | None = None) -> int | tuple[int, ...]:
    """The shape, or the size of one dim."""
    return _along(self.shape, dim)


@_method
def stride(self: Tensor, dim: int | None = None) -> int | tuple[int, ...]:
    """The step in elements along each dim, or along one."""
    return _along(self._strides, dim)


@_method
def dim(self: Tensor) -> int:
    """The number of dims."""
    return self.ndim


@_method
def numpy(self: Tensor) -> NDArray[Any]:
    """A NumPy array: a view of a host tensor, and a copy of a device tensor."""
    import numpy as np

    if self.dtype is _native.bfloat16:
        raise DTypeError("NumPy has no bfloat16; use .to(cltensor.float32).numpy()")
    return np.from_dlpack(self)


@_method
def __array__(
    self: Tensor, dtype: DTypeLike | None = None, copy: bool | None = None
) -> NDArray[Any]:
    import numpy as np

    if copy is not None and not copy and self.device != "host":
        raise ArgumentError(f"a tensor on {self.device} becomes an array only by a copy")
    return np.asarray(self.numpy(), dtype, copy=copy)


@_method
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


@_method
def tolist(self: Tensor) -> Any:
    """The elements as nested lists of Python numbers."""
    return readable(self).tolist()


@_method
def __repr__(self: Tensor) -> str:
    import numpy as np

    prefix = "cltensor("
    values = np.array2string(readable(self), separator=", ", prefix=prefix)
    shape_is_hidden = self.numel() == 0 or "..." in values
    shape = f", shape={self.shape}" if shape_is_hidden else ""
    return f"{prefix}{values}{shape}, dtype={self.dtype.name}, device={self.device!r})"


@_method
def __format__(self: Tensor, specification: str) -> str:
    return format(self.item() if self.ndim == 0 else repr(self), specification)


@_method
def __reduce__(self: Tensor) -> tuple[Callable[..., Tensor], tuple[object, ...]]:
    return from_bytes, (self.tobytes(), self.dtype, self.shape, self.device)


@_method
def __iter__(self: Tensor) -> Iterator[Tensor]:
    return (self[index] for index in range(len(self)))


@_method
def __bool__(self: Tensor) -> bool:
    if self.numel() != 1:
        raise ShapeError(f"the truth of a tensor with {self.numel()} elements is ambiguous")
    return bool(self.item())


@_method
def __float__(self: Tensor) -> float:
    return float(self.item())


@_method
def __int__(self: Tensor) -> int:
    return int(self.item())


@_method
def __index__(self: Tensor) -> int:
    if self.numel() != 1 or "int" not in self.dtype.name:
        raise DTypeError("only an integer tensor with one element can be an index")
    return int(self.item())


@_method
def __pos__(self: Tensor) -> Tensor:
    return self


def _reverse_dims(self: Tensor) -> Tensor:
    """A view with the dims in reverse order."""
    return self.permute(tuple(reversed(range(self.ndim))))


# A high priority makes NumPy's scalars leave `scalar - tensor` to the tensor.
for name, value in {"T": property(_reverse_dims), "__array_priority__": 1000, **CASTS}.items():
    setattr(Tensor, name, value)
