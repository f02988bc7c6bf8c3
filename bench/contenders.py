"""cltensor's and PyTorch's way to run a row: data in place, the result preallocated unless the row
says otherwise, and a way to wait for the device."""

import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import cltensor as clt
import numpy as np
import torch
from torch.nn import functional

from examples import superpoint, yolo

from . import jobs
from .draws import Row

BUILD = Path(os.environ.get("CLT_TEST_BUILD", "build"))


@dataclass
class Prepared:
    call: Callable[[], object]
    result: Callable[[], Any]  # after a call: an array or a tensor, or a tuple of them
    time_itself: Callable[[], float] | None = None  # for a program of its own
    wait: Callable[[], object] | None = None  # for a call that only queues its work

    @property
    def call_and_wait(self) -> Callable[[], object]:
        call, wait = self.call, self.wait
        return (lambda: (call(), wait())) if wait else call


# It gives None for a row that the library has no op for.
Contender = Callable[[Row], Prepared | None]


def placed(value: Any, copy: Callable[[Any], Any]) -> Any:
    """The operands over copies of their whole storage, so with the same strides and alignment."""
    if isinstance(value, list):
        return [placed(item, copy) for item in value]
    if not isinstance(value, torch.Tensor):
        return value
    storage = value.as_strided([value.untyped_storage().nbytes() // value.element_size()], [1], 0)
    return copy(storage).as_strided(value.shape, value.stride(), value.storage_offset())


def centernet_on(device: str, row: Row) -> Prepared:
    """The C example, which times itself."""
    folder = tempfile.TemporaryDirectory()
    paths = [f"{folder.name}/{number}.npy" for number in range(5)]
    for path, operand in zip(paths, row.operands, strict=False):
        np.save(path, operand.numpy())

    def run(repeats: int = 0) -> list[float]:
        command = [str(BUILD.absolute() / "centernet_files"), *paths, str(repeats)]
        environment = os.environ | {"CLT_DEVICE": device}
        times = subprocess.check_output(command, env=environment, cwd=folder.name)
        return [float(seconds) for seconds in times.split()]

    # Tiny steps get kernels of their own after 64 calls.
    return Prepared(
        run, lambda: tuple(map(np.load, paths[3:])), lambda: statistics.median(run(110)[70:])
    )


def yolo_pieces(features: clt.Tensor, predictions: clt.Tensor, boxes: clt.Tensor) -> Any:
    best = yolo.best_candidates(predictions)
    return yolo.pyramid(features), *best, yolo.pairwise_iou(boxes, boxes)


OUR_JOBS: dict[str, Callable[..., Any]] = {
    "yolo": yolo_pieces,
    "superpoint": superpoint.keypoints,
    "pairwise_iou": yolo.pairwise_iou,
    **{name: clt.fuse(getattr(jobs, name)) for name in ("chain", "normalise", "swiglu")},
}


def transfer(row: Row, near: Callable[[Any], Any], far: Callable[[Any], Any]) -> tuple[Any, Any]:
    """The destination and the source."""
    (data,) = row.operands
    there, back = (far, near) if row.op == "upload" else (near, far)
    return there(torch.zeros_like(data)), back(data)


def cltensor_on(device: str, row: Row) -> Prepared:
    if row.op == "centernet":
        return centernet_on(device, row)
    copy = partial(clt.asarray, device=device, copy=True)
    if row.family == "transfers":
        call = partial(clt.copy_, *transfer(row, partial(copy, device="host"), copy))
    else:
        op = OUR_JOBS.get(row.op) or getattr(clt, row.op)
        call = partial(op, *placed(row.operands, copy), **row.options)
        if not row.allocates:
            call = partial(call, out=call())
    waits = device != "host" and row.op != "split"
    return Prepared(call, call, wait=partial(clt.synchronize, device) if waits else None)


def torch_op(row: Row) -> tuple[Callable[..., Any], str | None]:
    """The function, and its keyword for a preallocated result."""
    if row.family in ("fusion", "examples"):
        return getattr(jobs, row.op), None
    if "backward" in row.op:
        return getattr(torch.ops.aten, row.op), "grad_input"
    if row.op in ("max_pool2d", "max_pool3d") and not row.allocates:
        # PyTorch always computes indices, and only this form takes an out.
        return getattr(torch._C._nn, f"{row.op}_with_indices"), "out"
    if row.op in ("silu", "gelu", "avg_pool2d", "avg_pool3d"):
        return getattr(torch._C._nn, row.op), "out"
    if row.family == "attention":
        return functional.scaled_dot_product_attention, None
    if "pool" in row.op or row.op in ("pad", "relu", "layer_norm", "linear", "conv2d"):
        return getattr(functional, row.op), None
    return getattr(torch, row.op), "out"


def pytorch_on(device: str, row: Row, compiled: bool = False) -> Prepared | None:
    if compiled and row.family != "fusion":
        return None

    def copy(tensor: Any) -> Any:
        return tensor.to(device, copy=True)

    if row.family == "transfers":
        call = partial(torch.Tensor.copy_, *transfer(row, torch.clone, copy))
    else:
        op, keyword = torch_op(row)
        options = {key: value for key, value in row.options.items() if key != "return_indices"}
        if compiled:
            # By default, a second seed's sizes would get a slower kernel that takes any size.
            op = torch.compile(op, dynamic=False)
        call = partial(op, *placed(row.operands, copy), **options)
        if keyword and not row.allocates:
            call = partial(call, **{keyword: call()})

    def result() -> Any:
        made = call()
        has_extra = row.op in ("max_pool2d", "max_pool3d") and isinstance(made, tuple)
        return made[0] if has_extra and "return_indices" not in row.options else made

    return Prepared(call, result, wait=torch.cuda.synchronize if device == "cuda" else None)
