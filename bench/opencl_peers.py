"""How PyOpenCL's arrays and tinygrad run a core row."""

import operator
from functools import partial
from typing import Any

import numpy as np

from .contenders import Contender, Prepared
from .cpu_peers import arrays_of
from .draws import Row


def core_arrays(row: Row) -> list[Any] | None:
    """Neither has halves on a device without cl_khr_fp16."""
    args = arrays_of(row) if row.family == "core" and row.op != "split" else None
    return None if args is None or args[0].dtype == np.float16 else args


def pyopencl_on(device_name: str) -> Contender:
    import pyopencl
    import pyopencl.array
    import pyopencl.tools

    devices = [device for each in pyopencl.get_platforms() for device in each.get_devices()]
    queue = pyopencl.CommandQueue(
        pyopencl.Context([d for d in devices if d.name == device_name][:1])
    )
    ops = {"sub": operator.sub, "minimum": pyopencl.array.minimum}

    def prepare(row: Row) -> Prepared | None:
        args = core_arrays(row)
        kinds = {(t.shape, t.dtype) for t in row.tensors}
        alike = len(kinds) == 1 and all(t.is_contiguous() for t in row.tensors)
        if args is None or row.op not in ops or not alike:
            return None
        pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(queue))
        send = partial(pyopencl.array.to_device, queue, allocator=pool)
        call = partial(ops[row.op], *(send(x) if isinstance(x, np.ndarray) else x for x in args))
        return Prepared(call, lambda: call().get(), wait=queue.finish)

    return prepare


def tinygrad(row: Row) -> Prepared | None:
    """On the first OpenCL device, which is the only one that tinygrad opens by default."""
    from tinygrad import Device, Tensor, TinyJit

    Device["CL"].allocator.free_cache()  # it keeps every buffer of the earlier rows
    args = core_arrays(row)
    if args is None or "return_indices" in row.options:
        return None
    arrays = [x for x in args if isinstance(x, np.ndarray)]
    orders = [np.argsort(array.strides, kind="stable")[::-1].tolist() for array in arrays]
    stored = [
        Tensor(np.ascontiguousarray(array.transpose(order)), device="CL").realize()
        for array, order in zip(arrays, orders, strict=True)
    ]
    options = dict(row.options)
    if "pool" in row.op:
        options["kernel_size"] = (options["kernel_size"],) * (arrays[0].ndim - 2)
    name = "max_pool2d" if "pool" in row.op else row.op.replace("floor_divide", "__floordiv__")

    def compute(*tensors: Any) -> Any:
        views = [t.permute(np.argsort(o).tolist()) for t, o in zip(tensors, orders, strict=True)]
        return getattr(Tensor, name)(*views, *args[len(views) :], **options).contiguous().realize()

    call = partial(TinyJit(compute), *stored)
    return Prepared(call, lambda: call().numpy(), wait=Device["CL"].synchronize)
