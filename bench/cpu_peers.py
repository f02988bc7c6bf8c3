"""How NumPy, numexpr and ONNX Runtime run a row."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch

from .contenders import Prepared, pytorch_on
from .draws import Row


def arrays_of(row: Row) -> list[Any] | None:
    """Copies with the same strides and alignment. NumPy has no bfloat16."""

    def convert(value: Any) -> Any:
        if isinstance(value, list):
            return [convert(item) for item in value]
        if not isinstance(value, torch.Tensor):
            return value
        whole = value.as_strided([value.untyped_storage().nbytes() // value.element_size()], [1], 0)
        data = whole.numpy().copy()[value.storage_offset() :]
        strides = [stride * data.itemsize for stride in value.stride()]
        return np.lib.stride_tricks.as_strided(data, value.shape, strides)

    has_bfloat16 = any(tensor.dtype is torch.bfloat16 for tensor in row.tensors)
    return None if has_bfloat16 else list(convert(row.operands))


def like_result(row: Row) -> list[Any]:
    prepared = pytorch_on("cpu", row)
    assert prepared
    made = prepared.result()
    return [np.empty_like(each.numpy()) for each in (made if isinstance(made, tuple) else [made])]


NUMPY_NAMES = {
    "sub": "subtract",
    "mul": "multiply",
    "div": "divide",
    "lt": "less",
    "clamp": "clip",
    "round": "rint",
    "cat": "concatenate",
    "nonzero": "argwhere",
    "max": "",  # it gives no indices
}


def numpy(row: Row) -> Prepared | None:
    args = arrays_of(row)
    if args is None:
        return None
    special: dict[str, Callable[[], Any]] = {
        "split": partial(np.split, args[0], 16),
        "linear": lambda: args[0] @ args[1].T + args[2],
        "where": partial(np.where, *args),
        "pad": lambda: np.pad(args[0], [(0, 0)] * (args[0].ndim - 2) + [(1, 1)] * 2),
        "gather": lambda: np.take_along_axis(args[0], args[2], args[1]),
        "index_select": lambda: np.take(args[0], args[2], args[1]),
    }
    if row.op in special:
        return Prepared(special[row.op], special[row.op])
    if row.family == "transfers":
        copy = np.zeros_like(args[0])
        return Prepared(partial(np.copyto, copy, args[0]), lambda: copy)
    op = getattr(np, NUMPY_NAMES.get(row.op, row.op), None)
    if op is None:
        return None
    options = {"axis": row.options["dim"]} if "dim" in row.options else {}
    out = like_result(row)[0]
    if len({tensor.dtype for tensor in row.tensors}) > 1:
        options |= {"dtype": out.dtype, "casting": "unsafe"}
    call = partial(op, *args, **options, **({} if row.allocates else {"out": out}))
    return Prepared(call, call)


# numexpr's own minimum and maximum give float64.
def smaller(a: str, b: str) -> str:
    return f"where({b} < {a}, {b}, {a})"


def larger(a: str, b: str) -> str:
    return f"where({b} > {a}, {b}, {a})"


def numexpr(threads: int, row: Row) -> Prepared | None:
    import numexpr as library

    library.set_num_threads(threads)
    args = arrays_of(row)
    if args is None or row.family != "fusion":
        return None
    constants = {"half": np.float32(0.5), "two": np.float32(2), "zero": np.float32(0)}
    if row.op == "chain":
        formula = f"{larger(smaller('(a - b * half)', 'c'), 'zero')} * two"
    elif row.op == "normalise":
        formula, constants = "(a / most - b) / c", {"most": np.float32(255)}
    else:
        args = [*args[0].T[..., None], *args[1].T]
        width = larger(f"({smaller('c', 'g')} - {larger('a', 'e')})", "zero")
        height = larger(f"({smaller('d', 'h')} - {larger('b', 'f')})", "zero")
        shared = f"{width} * {height}"
        formula = f"{shared} / ((c - a) * (d - b) + (g - e) * (h - f) - {shared})"
    names = dict(zip("abcdefgh", args, strict=False)) | constants
    call = partial(library.evaluate, formula, names)
    return Prepared(call, call)


ONNX_NAMES = {
    "matmul": "MatMul",
    "minimum": "Min",
    "lt": "Less",
    "clamp": "Clip",
    "bitwise_and": "And",
    "fmod": "Mod",
    "remainder": "Mod",
    "sum": "ReduceSum",
    "mean": "ReduceMean",
    "amax": "ReduceMax",
    "argmax": "ArgMax",
    "topk": "TopK",
    "cat": "Concat",
    "gather": "GatherElements",
    "index_select": "Gather",
}
SAME_NAMES = "sub mul div pow where round exp log sin tanh erf sigmoid gelu sqrt softmax pad"
ONNX_NAMES |= {op: op.title() for op in SAME_NAMES.split()}


def onnx_node(row: Row, args: list[Any]) -> tuple[str | None, list[Any], dict[str, Any]]:
    """The node's type, its inputs and its attributes."""
    kind, options = ONNX_NAMES.get(row.op), row.options
    if row.op == "adaptive_avg_pool2d" and args[1] == (1, 1):
        return "GlobalAveragePool", args[:1], {}
    if row.op == "adaptive_max_pool2d" and args[1] == (1, 1):
        return "GlobalMaxPool", args[:1], {}
    if "kernel_size" in options and "return_indices" not in options:
        rank = args[0].ndim - 2
        names = {"kernel_size": "kernel_shape", "stride": "strides", "dilation": "dilations"}
        window: dict[str, Any] = {
            names[key]: [options[key]] * rank for key in names.keys() & options
        }
        window["pads"] = [options["padding"]] * 2 * rank
        if "max" in row.op:
            return "MaxPool", args, window
        return "AveragePool", args, window | {"count_include_pad": 1}
    if row.op in ("sum", "mean", "amax"):
        return kind, [args[0], np.array(options["dim"], ndmin=1)], {"keepdims": 0}
    if row.op in ("argmax", "softmax", "topk"):
        inputs = [args[0], np.array([options["k"]])] if row.op == "topk" else args
        return (
            kind,
            inputs,
            {"axis": options["dim"]} | ({"keepdims": 0} if row.op == "argmax" else {}),
        )
    if row.op in ("cat", "gather", "index_select"):
        return kind, args[0] if row.op == "cat" else [args[0], args[2]], {"axis": args[1]}
    if row.op == "linear":
        return "Gemm", args, {"transB": 1}
    if row.op == "conv2d":
        steps = {"strides": [options["stride"]] * 2, "pads": [options["padding"]] * 4}
        return "Conv", args, steps | {"group": options["groups"]}
    if row.op == "layer_norm":
        return "LayerNormalization", [args[0], *args[2:]], {}
    if row.op == "pad":
        return kind, [args[0], np.array(([0] * (args[0].ndim - 2) + [1, 1]) * 2)], {}
    if kind is None:
        return None, [], {}
    inputs = [x if isinstance(x, np.ndarray) else np.array(x, args[0].dtype) for x in args]
    return kind, inputs, {"fmod": 1} if row.op == "fmod" else {}


def onnx_runtime(threads: int, row: Row) -> Prepared | None:
    import onnxruntime
    from onnx import helper

    args = arrays_of(row)
    if args is None or not all(tensor.is_contiguous() for tensor in row.tensors):
        return None
    kind, arrays, attributes = onnx_node(row, args)
    if kind is None:
        return None
    inputs = {f"x{i}": array for i, array in enumerate(arrays)}
    outs = {f"y{i}": array for i, array in enumerate(like_result(row))}

    def described(named: dict[str, Any]) -> list[Any]:
        element = helper.np_dtype_to_tensor_dtype
        return [
            helper.make_tensor_value_info(k, element(v.dtype), v.shape) for k, v in named.items()
        ]

    node = helper.make_node(kind, list(inputs), list(outs), **attributes)
    graph = helper.make_graph([node], "row", described(inputs), described(outs))
    # Newer sets have a slower AveragePool, and older ones have no Gelu.
    version = helper.make_opsetid("", 18 if kind == "AveragePool" else 21)
    model = helper.make_model(graph, ir_version=10, opset_imports=[version])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    try:
        runner = onnxruntime.InferenceSession(model.SerializeToString(), options)
    except Exception:  # its errors have no other base class
        return None  # it has no kernel for these dtypes
    if row.allocates:
        call = partial(runner.run, None, inputs)
        return Prepared(call, call)
    binding = runner.io_binding()
    for name, array in inputs.items():
        binding.bind_cpu_input(name, array)
    for name, out in outs.items():
        binding.bind_output(name, "cpu", 0, out.dtype, out.shape, out.ctypes.data)
    return Prepared(
        partial(runner.run_with_iobinding, binding), lambda: (inputs, [*outs.values()])[1]
    )
