"""Functions that compute, and are made of the table's ops."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from . import _native
from ._attach import method
from ._errors import ArgumentError, DTypeError, ShapeError, UnsupportedError
from ._fuse import fuse
from ._native import Tensor
from ._shapes import broadcast_tensors

__all__ = [
    "adaptive_avg_pool1d",
    "allclose",
    "aminmax",
    "cosine_similarity",
    "device",
    "diff",
    "dot",
    "dropout",
    "equal",
    "get_default_dtype",
    "is_tensor",
    "isclose",
    "mv",
    "no_grad",
    "normalize",
    "outer",
    "trace",
]


def device(name: str | None = None) -> str:
    """The name that tensors on this device, or on the default one, give as their `.device`."""
    return _native._empty(0, None, name).device


def get_default_dtype() -> _native.dtype:
    """float32, which cannot be changed."""
    return _native.float32


def is_tensor(obj: object) -> bool:
    """Whether it is a cltensor tensor."""
    return isinstance(obj, Tensor)


@contextlib.contextmanager
def no_grad() -> Iterator[None]:
    """A context manager and decorator that changes nothing, since no gradient is ever recorded."""
    yield


@method
def zero_(self: Tensor) -> Tensor:
    """Sets every element to 0."""
    return self.fill_(0)


def _check_pair(name: str, input: Tensor, other: Tensor) -> None:
    for each in (input, other):
        if not isinstance(each, Tensor):
            raise DTypeError(
                f"{name} takes tensors, not {type(each).__name__}; use cltensor.asarray"
            )


@fuse
def _are_close(input: Tensor, other: Tensor, rtol: float, atol: float, equal_nan: bool) -> Tensor:
    close = input == other
    if equal_nan:
        close = close | (input.isnan() & other.isnan())
    if rtol == 0 and atol == 0:
        return close
    if not input.dtype.is_floating_point:
        input, other = input.float(), other.float()
    error = (input - other).abs()
    return close | (error.isfinite() & (error <= (other * rtol).abs() + atol))


@method
def isclose(
    input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> Tensor:
    """Whether abs(input - other) <= atol + rtol * abs(other), for each pair."""
    _check_pair("isclose", input, other)
    if input.dtype is not other.dtype:
        raise DTypeError(
            f"isclose: input is {input.dtype.name}, but other is {other.dtype.name}; "
            "cast one, or use cltensor.compare"
        )
    if rtol < 0 or atol < 0:
        raise ArgumentError(f"isclose: rtol is {rtol} and atol is {atol}; neither may be negative")
    return _are_close(input, other, rtol, atol, equal_nan)


@method
def allclose(
    input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> bool:
    """Whether every pair is close, as a Python bool."""
    return bool(isclose(input, other, rtol, atol, equal_nan).all())


@method
def equal(input: Tensor, other: Tensor) -> bool:
    """Whether the shapes and all the elements are equal, as a Python bool."""
    _check_pair("equal", input, other)
    return input.shape == other.shape and bool(input.eq(other).all())


class MinAndMax(NamedTuple):
    min: Tensor
    max: Tensor


@method
def aminmax(input: Tensor, *, dim: int | None = None, keepdim: bool = False) -> MinAndMax:
    """The smallest and the largest value, along a dim or of all."""
    return MinAndMax(_native.amin(input, dim, keepdim), _native.amax(input, dim, keepdim))


@method
def outer(input: Tensor, vec2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The product of each element of one vector with each of another."""
    _check_pair("outer", input, vec2)
    if (input.ndim, vec2.ndim) != (1, 1):
        raise ShapeError(f"outer takes two vectors, not the shapes {input.shape} and {vec2.shape}")
    return _native.mul(input[:, None], vec2, out=out)


@method
def dot(input: Tensor, tensor: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inner product of two vectors."""
    _check_pair("dot", input, tensor)
    if (input.ndim, tensor.ndim) != (1, 1):
        raise ShapeError(f"dot takes two vectors, not the shapes {input.shape} and {tensor.shape}")
    return _native.matmul(input, tensor, out=out)


@method
def mv(input: Tensor, vec: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The product of a matrix and a vector."""
    _check_pair("mv", input, vec)
    if (input.ndim, vec.ndim) != (2, 1):
        raise ShapeError(
            f"mv takes a matrix and a vector, not the shapes {input.shape} and {vec.shape}"
        )
    return _native.matmul(input, vec, out=out)


def normalize(
    input: Tensor,
    p: float = 2.0,
    dim: int | Sequence[int] = 1,
    eps: float = 1e-12,
    out: Tensor | None = None,
) -> Tensor:
    """The input over its p-norm along dims, or over eps if that is larger."""
    norms = _native.vector_norm(input, p, dim, keepdim=True)
    return _native.div(input, norms.clamp(min=eps), out=out)


def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-08) -> Tensor:
    """The cosine of the angle between vectors along a dim. The inputs broadcast."""
    _check_pair("cosine_similarity", x1, x2)
    first, second = (normalize(x, 2, dim, eps) for x in broadcast_tensors(x1, x2))
    return (first * second).sum(dim)


@method
def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's diagonal."""
    if input.ndim != 2:
        raise ShapeError(f"trace: the input has {input.ndim} dims, and must have 2")
    return _native.diagonal(input).sum()


@method
def diff(
    input: Tensor,
    n: int = 1,
    dim: int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
) -> Tensor:
    """Each element less the one before it along a dim, n times over."""
    if n < 0:
        raise ArgumentError(f"diff: n is {n}, and must not be negative")
    if n == 0:
        return _native.to(input, input.dtype)
    parts = [part for part in (prepend, input, append) if part is not None]
    result = _native.cat(parts, dim) if len(parts) > 1 else input
    for _ in range(n):
        later, earlier = _native.slice(result, dim, 1), _native.slice(result, dim, 0, -1)
        result = later ^ earlier if result.dtype is _native.bool else later - earlier
    return result


def adaptive_avg_pool1d(input: Tensor, output_size: int | tuple[int]) -> Tensor:
    """The means of the windows that give the last dim this size."""
    if input.ndim not in (2, 3):
        raise ShapeError(
            f"adaptive_avg_pool1d: the input has {input.ndim} dims, and must have 2 or 3"
        )
    sizes = output_size if isinstance(output_size, list | tuple) else [output_size]
    return _native.adaptive_avg_pool2d(_native.unsqueeze(input, -2), [1, *sizes]).squeeze(-2)


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """The input itself. It needs `training=False`, or a p of 0."""
    if not 0 <= p <= 1:
        raise ArgumentError(f"dropout: p is {p}, and must be from 0 to 1")
    if training and p > 0:
        raise UnsupportedError("dropout: cltensor is for inference; pass training=False")
    return input
