"""Functions that only rearrange or join tensors, and are made of the table's ops."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Any

from . import _native
from ._attach import fusable_method, method
from ._create import Shape
from ._errors import ArgumentError, DTypeError, ShapeError
from ._native import Tensor

__all__ = [
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "broadcast_shapes",
    "broadcast_tensors",
    "column_stack",
    "diag",
    "dstack",
    "hstack",
    "meshgrid",
    "pixel_shuffle",
    "pixel_unshuffle",
    "ravel",
    "vstack",
]

Tensors = Sequence[Tensor]


def _checked(name: str, tensors: Sequence[Any]) -> Tensors:
    for each in tensors:
        if not isinstance(each, Tensor):
            raise DTypeError(
                f"{name} takes tensors, not {type(each).__name__}; use cltensor.asarray"
            )
    return tensors


def _listed(name: str, arguments: tuple[Tensor | Tensors, ...]) -> Tensors:
    """The tensors come as one list, or as separate arguments."""
    is_list = len(arguments) == 1 and isinstance(arguments[0], list | tuple)
    return _checked(name, arguments[0] if is_list else arguments)  # type: ignore[arg-type]


@fusable_method
def view_as(self: Tensor, other: Tensor) -> Tensor:
    """A view with the other's shape."""
    return self.view(other.shape)


@fusable_method
def reshape_as(self: Tensor, other: Tensor) -> Tensor:
    """The same elements in the other's shape; a copy if no view will do."""
    return self.reshape(other.shape)


@fusable_method
def expand_as(self: Tensor, other: Tensor) -> Tensor:
    """A view that is broadcast to the other's shape."""
    return self.expand(other.shape)


@fusable_method
def ravel(input: Tensor) -> Tensor:
    """The elements as one contiguous dim."""
    return _native.contiguous(input).flatten()


def broadcast_shapes(*shapes: Shape) -> tuple[int, ...]:
    """The shape that all of these broadcast to."""
    lists = [[shape] if isinstance(shape, int) else list(shape) for shape in shapes]
    result = []
    for sizes in itertools.zip_longest(*map(reversed, lists), fillvalue=1):
        others = set(sizes) - {1}
        if len(others) > 1 or min(sizes) < 0:
            raise ShapeError(f"cannot broadcast {' with '.join(map(str, lists))}")
        result.append(others.pop() if others else 1)
    return tuple(reversed(result))


def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    """A view of each tensor, with the shape that they all broadcast to."""
    shape = broadcast_shapes(*(each.shape for each in _checked("broadcast_tensors", tensors)))
    return tuple(each.expand(shape) for each in tensors)


def _as_1d(tensor: Tensor) -> Tensor:
    return tensor if tensor.ndim else tensor[None]


def _as_2d(tensor: Tensor) -> Tensor:
    return tensor if tensor.ndim >= 2 else _as_1d(tensor)[None]


def _as_3d(tensor: Tensor) -> Tensor:
    return tensor if tensor.ndim >= 3 else _as_2d(tensor)[..., None]


def _each_or_only(
    name: str, view: Callable[[Tensor], Tensor], arguments: tuple[Tensor | Tensors, ...]
) -> Any:
    views = tuple(map(view, _listed(name, arguments)))
    return views[0] if len(arguments) == 1 and isinstance(arguments[0], Tensor) else views


def atleast_1d(*tensors: Tensor | Tensors) -> Any:
    """A view of each tensor, with a dim if it had none."""
    return _each_or_only("atleast_1d", _as_1d, tensors)


def atleast_2d(*tensors: Tensor | Tensors) -> Any:
    """A view of each tensor with two dims or more. A vector becomes a row."""
    return _each_or_only("atleast_2d", _as_2d, tensors)


def atleast_3d(*tensors: Tensor | Tensors) -> Any:
    """A view of each tensor with three dims or more. A matrix gains a last dim."""
    return _each_or_only("atleast_3d", _as_3d, tensors)


def hstack(tensors: Tensors, *, out: Tensor | None = None) -> Tensor:
    """The tensors, joined along dim 1, or along dim 0 if they are vectors."""
    views = [_as_1d(each) for each in _checked("hstack", tensors)]
    return _native.cat(views, 0 if views and views[0].ndim == 1 else 1, out=out)


def vstack(tensors: Tensors, *, out: Tensor | None = None) -> Tensor:
    """The tensors, joined along dim 0. A vector counts as a row."""
    return _native.cat([_as_2d(each) for each in _checked("vstack", tensors)], 0, out=out)


def dstack(tensors: Tensors, *, out: Tensor | None = None) -> Tensor:
    """The tensors, as atleast_3d gives them, joined along dim 2."""
    return _native.cat([_as_3d(each) for each in _checked("dstack", tensors)], 2, out=out)


def column_stack(tensors: Tensors, *, out: Tensor | None = None) -> Tensor:
    """The tensors, joined along dim 1. A vector counts as a column."""
    tensors = _checked("column_stack", tensors)
    columns = [each if each.ndim >= 2 else _as_1d(each)[:, None] for each in tensors]
    return _native.cat(columns, 1, out=out)


def meshgrid(*tensors: Tensor | Tensors, indexing: str | None = None) -> tuple[Tensor, ...]:
    """Views that repeat each vector over a grid. `indexing='xy'` swaps the first two dims."""
    vectors = _listed("meshgrid", tensors)
    if indexing not in (None, "ij", "xy"):
        raise ArgumentError(f"meshgrid: indexing is {indexing!r}, and must be 'ij' or 'xy'")
    if not vectors or any(each.ndim > 1 for each in vectors):
        raise ShapeError("meshgrid takes one or more tensors, each with at most one dim")
    if len({each.dtype for each in vectors}) > 1:
        raise DTypeError("meshgrid: the tensors must have one dtype")
    rank = len(vectors)
    grids = broadcast_tensors(
        *(each.view([each.numel()] + [1] * (rank - 1 - dim)) for dim, each in enumerate(vectors))
    )
    return tuple(grid.transpose(0, 1) for grid in grids) if indexing == "xy" and rank > 1 else grids


@method
def diag(input: Tensor, diagonal: int = 0) -> Tensor:
    """A copy of a matrix's diagonal, or a matrix with a vector as its diagonal."""
    _checked("diag", [input])
    if input.ndim == 2:
        return input.diagonal(diagonal).clone()
    if input.ndim != 1:
        raise ShapeError(f"diag: the input has {input.ndim} dims, and must have 1 or 2")
    side = len(input) + abs(diagonal)
    matrix = input.new_zeros(side, side)
    matrix.diagonal(diagonal).copy_(input)
    return matrix


def _check_image(name: str, input: Tensor, factor: int) -> None:
    _checked(name, [input])
    if input.ndim < 3:
        raise ShapeError(f"{name}: the input has {input.ndim} dims, and must have at least 3")
    if factor < 1:
        raise ArgumentError(f"{name}: the factor is {factor}, and must be positive")


def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    """Each run of factor squared channels, spread over a square of pixels."""
    _check_image("pixel_shuffle", input, factor := upscale_factor)
    *batch, channels, height, width = input.shape
    if channels % factor**2:
        raise ShapeError(f"pixel_shuffle: {channels} channels do not divide by {factor} squared")
    squares = input.unflatten(-3, (channels // factor**2, factor, factor)).movedim(
        (-4, -3), (-3, -1)
    )
    result = input.new_empty(*batch, channels // factor**2, height * factor, width * factor)
    result.view_as(squares).copy_(squares)
    return result


def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    """Each square of pixels, gathered into a run of channels."""
    _check_image("pixel_unshuffle", input, factor := downscale_factor)
    *batch, channels, height, width = input.shape
    if height % factor or width % factor:
        raise ShapeError(f"pixel_unshuffle: {height} by {width} pixels do not divide by {factor}")
    height, width = height // factor, width // factor
    squares = input.view(*batch, channels, height, factor, width, factor).movedim(
        (-3, -1), (-4, -3)
    )
    result = input.new_empty(*batch, channels * factor**2, height, width)
    result.view_as(squares).copy_(squares)
    return result
