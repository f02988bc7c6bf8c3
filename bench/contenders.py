"""Each library's way to run a row: data in place, the result preallocated where it can be, and a
wait for the device inside the call."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import cltensor as clt
import numpy as np
import torch

from .rows import Array, Row


@dataclass
class Prepared:
    call: Callable[[], object]
    result: Callable[[], Array]  # after a call; for a split, the last piece


# It gives None for a row that the library has no op for.
Contender = Callable[[Row], Prepared | None]


def then(call: Callable[[], object], wait: Callable[[], object]) -> Callable[[], object]:
    return lambda: (call(), wait())


def placed(row: Row, place: Callable[[Array], Any]) -> list[Any]:
    return [place(x) if isinstance(x, np.ndarray) else x for x in row.operands]


def cltensor_on(device: str, row: Row) -> Prepared:
    op = getattr(clt, row.op)
    args = placed(row, lambda array: clt.asarray(array, device=device, copy=True))
    if row.op == "split":
        return Prepared(partial(op, *args), lambda: op(*args)[-1].numpy())
    out = op(*args, **row.options)
    call = partial(op, *args, **row.options, out=out)
    wait = partial(clt.synchronize, device)
    return Prepared(call if device == "host" else then(call, wait), out.numpy)


def pytorch_on(device: str, row: Row) -> Prepared:
    args = placed(row, lambda array: torch.from_numpy(array).to(device, copy=True))
    if row.op == "split":
        return Prepared(partial(torch.split, *args), lambda: torch.split(*args)[-1].cpu().numpy())
    if row.op == "max_pool2d":
        # PyTorch always computes indices, and only this form takes an out.
        pool = torch._C._nn.max_pool2d_with_indices
        outs = pool(*args, **row.options)
        out, call = outs[0], partial(pool, *args, **row.options, out=outs)
    else:
        out = getattr(torch, row.op)(*args)
        call = partial(getattr(torch, row.op), *args, out=out)
    waited = call if device == "cpu" else then(call, torch.cuda.synchronize)
    return Prepared(waited, lambda: out.cpu().numpy())


def numpy(row: Row) -> Prepared | None:
    if row.op == "split":
        split = partial(np.split, row.arrays[0], 16)
        return Prepared(split, lambda: split()[-1])
    op = getattr(np, {"sub": "subtract"}.get(row.op, row.op), None)
    if op is None:
        return None
    dtype = row.arrays[-1].dtype
    out = np.empty(row.arrays[0].shape, dtype)
    mixed = {} if row.arrays[0].dtype == dtype else {"dtype": dtype, "casting": "unsafe"}
    return Prepared(partial(op, *row.operands, out=out, **mixed), lambda: out)


def is_plain(row: Row) -> bool:
    return all(a.flags.c_contiguous and a.dtype == row.arrays[0].dtype for a in row.arrays)


def onnx_runtime(threads: int, row: Row) -> Prepared | None:
    import onnxruntime
    from onnx import helper

    kind = {"sub": "Sub", "minimum": "Min", "max_pool2d": "MaxPool"}.get(row.op)
    if kind is None or not is_plain(row):
        return None
    names = {"kernel_size": ("kernel_shape", 2), "stride": ("strides", 2), "padding": ("pads", 4)}
    attributes = {names[key][0]: [value] * names[key][1] for key, value in row.options.items()}
    inputs = {f"x{i}": array for i, array in enumerate(row.arrays)}
    element = helper.np_dtype_to_tensor_dtype(row.arrays[0].dtype)
    graph = helper.make_graph(
        [helper.make_node(kind, list(inputs), ["y"], **attributes)],
        "row",
        [helper.make_tensor_value_info(name, element, x.shape) for name, x in inputs.items()],
        [helper.make_tensor_value_info("y", element, None)],
    )
    model = helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 21)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    runner = onnxruntime.InferenceSession(model.SerializeToString(), options)
    out = np.empty_like(runner.run(None, inputs)[0])
    binding = runner.io_binding()
    for name, array in inputs.items():
        binding.bind_cpu_input(name, array)
    binding.bind_output("y", "cpu", 0, out.dtype, out.shape, out.ctypes.data)
    return Prepared(partial(runner.run_with_iobinding, binding), lambda: out)


def pyopencl_on(device_name: str) -> Contender:
    import pyopencl
    import pyopencl.array
    import pyopencl.tools

    devices = [device for each in pyopencl.get_platforms() for device in each.get_devices()]
    queue = pyopencl.CommandQueue(
        pyopencl.Context([d for d in devices if d.name == device_name][:1])
    )
    pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(queue))
    ops = {"sub": operator.sub, "minimum": pyopencl.array.minimum}

    def prepare(row: Row) -> Prepared | None:
        first = row.arrays[0]
        alike = all(a.shape == first.shape and a.flags.c_contiguous for a in row.arrays)
        if row.op not in ops or not alike or first.dtype == np.float16:
            return None
        args = placed(row, lambda array: pyopencl.array.to_device(queue, array, allocator=pool))
        call = partial(ops[row.op], *args)
        return Prepared(then(call, queue.finish), lambda: call().get())

    return prepare


def tinygrad(row: Row) -> Prepared | None:
    """On the first OpenCL device, which is the only one that tinygrad opens by default."""
    from tinygrad import Device, Tensor, TinyJit

    if row.op == "split" or row.arrays[0].dtype == np.float16:
        return None
    orders = [np.argsort(array.strides)[::-1].tolist() for array in row.arrays]
    stored = [
        Tensor(array.transpose(order), device="CL").realize()
        for array, order in zip(row.arrays, orders, strict=True)
    ]
    op = getattr(Tensor, {"floor_divide": "__floordiv__"}.get(row.op, row.op))

    def compute(*tensors: Any) -> Any:
        views = [t.permute(np.argsort(o).tolist()) for t, o in zip(tensors, orders, strict=True)]
        return op(*views, *row.operands[len(views) :], **row.options).contiguous().realize()

    call = partial(TinyJit(compute), *stored)
    return Prepared(then(call, Device["CL"].synchronize), lambda: call().numpy())
