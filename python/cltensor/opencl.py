"""Sharing queues, buffers and events with PyOpenCL, with no copy."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import Any

import pyopencl as cl
import pyopencl.array

from . import _native, _opencl
from ._errors import ArgumentError, DeviceError, DTypeError
from ._native import Tensor

__all__ = [
    "adopt",
    "from_array",
    "queue",
    "record_event",
    "root_buffer",
    "sub_buffer",
    "wait_for",
    "wrap",
]


# PyOpenCL brings an OpenCL loader of its own, and this starts it. Under cl_khr_icd 2.0, which a
# driver marks with this tag, a loader can use only the objects that are made after that.
_PLATFORMS = cl.get_platforms()
_ICD2_TAG = 0x4F50454E434C3331


def _words_at(address: int) -> tuple[int, ...]:
    return tuple((ctypes.c_size_t * 2).from_address(address))


def _lendable(handle: int) -> int:
    """An object starts with its driver's table and then, under that tag, its loader's data."""
    table, data = _words_at(handle)
    if _words_at(table)[0] == _ICD2_TAG and not data:
        platforms = (_words_at(platform.int_ptr) for platform in _PLATFORMS)
        if any(own_table == table and own_data for own_table, own_data in platforms):
            raise DeviceError("on this driver, import cltensor.opencl before using the device")
    return handle


def _handle(value: Any, kind: Any) -> int:
    """A driver crashes on a handle of the wrong kind, so none may reach it."""
    if not isinstance(value, kind):
        raise DTypeError(f"expected a pyopencl.{kind.__name__}, not {type(value).__name__}")
    return int(value.int_ptr)


def adopt(queue: cl.CommandQueue) -> str:
    """The name of a device that runs on this in-order queue, which is kept until exit."""
    return _opencl.adopt(_handle(queue, cl.CommandQueue))


def queue(device: str | None = None) -> cl.CommandQueue:
    """A device's in-order queue. What you enqueue on it runs between cltensor's ops."""
    return cl.CommandQueue.from_int_ptr(_lendable(_opencl.queue(device)))


def wrap(
    buffer: cl.Buffer,
    shape: Sequence[int],
    dtype: _native.dtype,
    device: str,
    *,
    offset: int = 0,
    strides: Sequence[int] | None = None,
    read_only: bool = False,
) -> Tensor:
    """A tensor over a buffer or sub-buffer, which it retains. offset and strides count elements."""
    handle = _handle(buffer, cl.MemoryObjectHolder)
    # PyOpenCL frees these when its own object goes, whoever else retains the buffer.
    if buffer.flags & cl.mem_flags.USE_HOST_PTR or not isinstance(buffer, cl.MemoryObject):
        raise ArgumentError("wrap: a pooled or USE_HOST_PTR buffer cannot be kept alive; copy it")
    return _opencl.wrap(device, handle, shape, dtype, offset, strides, read_only)


def from_array(array: pyopencl.array.Array) -> Tensor:
    """A tensor over a PyOpenCL array, on the array's queue and after its pending events."""
    if not isinstance(array, pyopencl.array.Array) or array.queue is None:
        raise DTypeError("from_array: expected a pyopencl.array.Array that has a queue")
    dtype = getattr(_native, array.dtype.name, None)
    if not isinstance(dtype, _native.dtype) or not array.dtype.isnative:
        raise DTypeError(f"cltensor has no dtype for NumPy's {array.dtype}")
    if any(count % dtype.itemsize for count in (array.offset, *array.strides)):
        raise ArgumentError("from_array: the offset and strides must be whole elements")
    device = adopt(array.queue)
    if array.size == 0:
        return _native._empty(array.shape, dtype, device)
    wait_for(device, array.events)
    offset, *strides = (count // dtype.itemsize for count in (array.offset, *array.strides))
    return wrap(array.base_data, array.shape, dtype, device, offset=offset, strides=strides)


def _buffer_of(tensor: Tensor, is_root: bool) -> tuple[cl.Buffer | None, int]:
    if not isinstance(tensor, Tensor):
        raise DTypeError(f"expected a cltensor.Tensor, not {type(tensor).__name__}")
    handle, offset = _opencl.region(tensor, is_root)
    return cl.Buffer.from_int_ptr(_lendable(handle)) if handle else None, offset


def sub_buffer(tensor: Tensor) -> tuple[cl.Buffer | None, int]:
    """A sub-buffer that spans the tensor, and the offset in it, in elements; None if it is empty.

    Keep the tensor for as long as you use the buffer: after that, its memory is reused.
    """
    return _buffer_of(tensor, False)


def root_buffer(tensor: Tensor) -> tuple[cl.Buffer | None, int]:
    """As sub_buffer, with the whole buffer. Use it for a kernel that takes several pieces."""
    return _buffer_of(tensor, True)


def wait_for(device: str, events: Sequence[cl.Event]) -> None:
    """Make the device's later ops start after these events. Flush their queues first."""
    for event in events:
        _opencl.wait_for(device, _handle(event, cl.Event))


def record_event(device: str) -> cl.Event:
    """An event that completes after all the device's earlier ops."""
    _lendable(_opencl.queue(device))
    return cl.Event.from_int_ptr(_opencl.record_event(device), retain=False)
