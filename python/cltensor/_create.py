"""Making new tensors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import _native
from ._attach import method
from ._dtypes import DTypeLike
from ._errors import DTypeError
from ._layouts import dim_order
from ._left_out import refuse_gradients
from ._native import Tensor

__all__ = [
    "arange",
    "empty",
    "empty_like",
    "eye",
    "full",
    "full_like",
    "linspace",
    "ones",
    "ones_like",
    "zeros",
    "zeros_like",
]

Shape = int | Sequence[int]


def _size_by_name(sizes: tuple[Shape, ...], size: Shape) -> Shape:
    if sizes:
        raise DTypeError("size is given twice")
    return size


def empty(
    *sizes: Shape,
    size: Shape | None = None,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """A tensor with unspecified contents; float32 by default."""
    if requires_grad:
        refuse_gradients()
    shape = sizes if size is None else _size_by_name(sizes, size)
    return _native._empty(shape, dtype, device)


def zeros(
    *sizes: Shape,
    size: Shape | None = None,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """A tensor of zeros; float32 by default."""
    if requires_grad:
        refuse_gradients()
    shape = sizes if size is None else _size_by_name(sizes, size)
    return _native._empty(shape, dtype, device).fill_(0)


def ones(
    *sizes: Shape,
    size: Shape | None = None,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """A tensor of ones; float32 by default."""
    if requires_grad:
        refuse_gradients()
    shape = sizes if size is None else _size_by_name(sizes, size)
    return _native._empty(shape, dtype, device).fill_(1)


def full(
    size: Shape,
    fill_value: float | Tensor,
    *,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """A tensor of one value; bool, int64 or float32 by default, as the value is."""
    if requires_grad:
        refuse_gradients()
    value = fill_value.item() if hasattr(fill_value, "item") else fill_value
    if dtype is None:
        dtype = {bool: _native.bool, int: _native.int64}.get(type(value))
    return _native._empty(size, dtype, device).fill_(value)


def arange(
    start: float | Tensor = 0,
    end: float | Tensor | None = None,
    step: float | Tensor = 1,
    *,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """start, start + step, ... up to but not including end. arange(n) counts from 0 to n - 1."""
    if requires_grad:
        refuse_gradients()
    if end is None:
        start, end = 0, start
    return _native._arange(start, end, step, dtype, device)


def linspace(
    start: float | Tensor,
    end: float | Tensor,
    steps: int,
    *,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """Evenly spaced values from start to end, both included; float32 by default."""
    if requires_grad:
        refuse_gradients()
    return _native._linspace(start, end, steps, dtype, device)


def eye(
    n: int,
    m: int | None = None,
    *,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """A matrix with ones on its diagonal, and zeros elsewhere; float32 by default."""
    if requires_grad:
        refuse_gradients()
    return _native._eye(n, n if m is None else m, dtype, device)


def empty_like(
    input: Tensor,
    *,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
    memory_format: object = None,
) -> Tensor:
    """A tensor with the input's shape, and by default its dtype, device and order of dims."""
    if not isinstance(input, Tensor):
        raise DTypeError(f"input is a {type(input).__name__}; convert it with cltensor.asarray")
    order, shape = dim_order(input, memory_format), input.shape
    made = new_empty(
        input,
        [shape[dim] for dim in order],
        dtype=dtype,
        device=device,
        requires_grad=requires_grad,
    )
    return made if order == sorted(order) else made.movedim(sorted(order), order)


def zeros_like(input: Tensor, **options: Any) -> Tensor:
    """A tensor of zeros, with the options of empty_like."""
    return empty_like(input, **options).fill_(0)


def ones_like(input: Tensor, **options: Any) -> Tensor:
    """A tensor of ones, with the options of empty_like."""
    return empty_like(input, **options).fill_(1)


def full_like(input: Tensor, fill_value: float, **options: Any) -> Tensor:
    """A tensor of one value, with the options of empty_like."""
    return empty_like(input, **options).fill_(fill_value)


@method
def new_empty(
    self: Tensor,
    *sizes: Shape,
    size: Shape | None = None,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """A tensor of another shape, by default with this one's dtype and device."""
    if requires_grad:
        refuse_gradients()
    dtype = self.dtype if dtype is None else dtype
    shape = sizes if size is None else _size_by_name(sizes, size)
    return _native._empty(shape, dtype, device or self.device)


@method
def new_zeros(self: Tensor, *sizes: Shape, **options: Any) -> Tensor:
    """A tensor of zeros, with the options of new_empty."""
    return new_empty(self, *sizes, **options).fill_(0)


@method
def new_ones(self: Tensor, *sizes: Shape, **options: Any) -> Tensor:
    """A tensor of ones, with the options of new_empty."""
    return new_empty(self, *sizes, **options).fill_(1)


@method
def new_full(self: Tensor, size: Shape, fill_value: float, **options: Any) -> Tensor:
    """A tensor of one value, with the options of new_empty."""
    return new_empty(self, size, **options).fill_(fill_value)


def from_bytes(data: bytes, dtype: _native.dtype, shape: Shape, device: str) -> Tensor:
    """The inverse of Tensor.tobytes. Pickles name this function, so it must stay where it is."""
    return _native._upload(_native._empty(shape, dtype, device), data)
