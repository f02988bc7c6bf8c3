"""Making new tensors."""

from __future__ import annotations

from collections.abc import Sequence

from . import _native
from ._native import Tensor

__all__ = ["arange", "empty", "full", "ones", "zeros"]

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
