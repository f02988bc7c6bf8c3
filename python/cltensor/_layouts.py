"""PyTorch's memory formats. Ours are their names, and PyTorch's own objects are taken too."""

from ._errors import ArgumentError, ShapeError
from ._native import Tensor

__all__ = ["channels_last", "channels_last_3d", "contiguous_format", "preserve_format"]

contiguous_format = "contiguous_format"
channels_last = "channels_last"
channels_last_3d = "channels_last_3d"
preserve_format = "preserve_format"

_CHANNELS_LAST_ORDERS = {channels_last: [0, 2, 3, 1], channels_last_3d: [0, 2, 3, 4, 1]}


def format_name(memory_format: object) -> str:
    name = preserve_format if memory_format is None else str(memory_format).removeprefix("torch.")
    if name not in __all__:
        raise ArgumentError(f"memory_format is {memory_format!r}, not one of {', '.join(__all__)}")
    return name


def dim_order(tensor: Tensor, memory_format: object) -> list[int]:
    """The tensor's dims as the format puts them in memory, outermost first."""
    name, dims, strides = format_name(memory_format), list(range(tensor.ndim)), tensor._strides
    if name in _CHANNELS_LAST_ORDERS:
        order = _CHANNELS_LAST_ORDERS[name]
        if len(order) != tensor.ndim:
            raise ShapeError(f"the tensor has {tensor.ndim} dims, but {name} needs {len(order)}")
        return order
    if name == contiguous_format or tensor.is_contiguous() or 0 in strides:
        return dims
    return sorted(dims, key=lambda dim: -strides[dim])


def has_format(tensor: Tensor, *, memory_format: object = contiguous_format) -> bool:
    order = _CHANNELS_LAST_ORDERS.get(format_name(memory_format))
    if order is None:
        return tensor.is_contiguous()
    return len(order) == tensor.ndim and tensor.permute(order).is_contiguous()
