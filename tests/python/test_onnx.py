"""ONNX's node tests for the ops that we have, from the installed onnx package.

Cases that need something only ONNX has are left out, and LEFT_OUT says what.
"""

import functools
import warnings

import cltensor as clt
import numpy as np
import pytest
from onnx.backend.test.case.node import collect_testcases
from onnx.helper import get_attribute_value

LEFT_OUT = {
    "auto_pad": "SAME_UPPER and SAME_LOWER can pad one side more than the other",
    "pads": "padding that is uneven, or above half the kernel",
    "storage_order": "column-major indices",
    "unsigned arithmetic": "uint16, uint32 and uint64 have none here, as in PyTorch",
    "negative steps": "Slice backwards",
    "negative indices": "PyTorch refuses them in gather and index_select",
    "dilations": "an average of a dilated window",
    "mode": "padding that is not a constant",
    "long cut": "PyTorch refuses to cut more than the input has",
    "axes": "Pad along listed axes",
    "select_last_index": "the last of equal values",
    "empty extreme": "PyTorch refuses the largest of no elements",
    "dtype": "strings, and floats of under 16 bits",
}


class LeftOut(Exception):
    pass


def check_arithmetic(inputs):
    if any(x.dtype in (clt.uint16, clt.uint32, clt.uint64) for x in inputs):
        raise LeftOut("unsigned arithmetic")


def reduce_with(op):
    def run(inputs, attributes, output_count):
        check_arithmetic(inputs)
        return [functools.reduce(op, inputs)]

    return run


def mapped(op, **names):
    """`names` has our keyword for each attribute."""

    def run(inputs, attributes, output_count):
        check_arithmetic(inputs)
        options = {names[key]: value for key, value in attributes.items()}
        return [
            op(
                *inputs,
                **{k: v.decode() if isinstance(v, bytes) else v for k, v in options.items()},
            )
        ]

    return run


def div(inputs, attributes, output_count):
    check_arithmetic(inputs)
    return [clt.div(*inputs, rounding_mode=None if inputs[0].dtype.is_floating_point else "trunc")]


def mod(inputs, attributes, output_count):
    check_arithmetic(inputs)
    return [(clt.fmod if attributes.get("fmod") else clt.remainder)(*inputs)]


def bit_shift(inputs, attributes, output_count):
    check_arithmetic(inputs)
    return [
        inputs[0] << inputs[1] if attributes["direction"] == b"LEFT" else inputs[0] >> inputs[1]
    ]


def clip(inputs, attributes, output_count):
    return [inputs[0].clamp(*inputs[1:]) if any(x is not None for x in inputs[1:]) else inputs[0]]


def is_inf(inputs, attributes, output_count):
    (x,) = inputs
    signs = [attributes.get(f"detect_{sign}", 1) != 0 for sign in ("positive", "negative")]
    return [x.isinf() & clt.where(x > 0, *signs)]


def over_axes(op):
    def run(inputs, attributes, output_count):
        axes = inputs[1].tolist() if len(inputs) > 1 else attributes.get("axes", [])
        if not axes and attributes.get("noop_with_empty_axes"):
            return inputs[:1]
        if inputs[0].numel() == 0 and op in (clt.amax, clt.amin):
            raise LeftOut("empty extreme")
        return [op(inputs[0], axes, attributes.get("keepdims", 1))]

    return run


def position(op):
    def run(inputs, attributes, output_count):
        if attributes.get("select_last_index"):
            raise LeftOut("select_last_index")
        return [op(inputs[0], attributes.get("axis", 0), attributes.get("keepdims", 1))]

    return run


def top_k(inputs, attributes, output_count):
    return inputs[0].topk(
        inputs[1].item(), attributes.get("axis", -1), attributes.get("largest", 1)
    )


def gather(op):
    def run(inputs, attributes, output_count):
        (data, index), axis = inputs, attributes.get("axis", 0)
        if (index < 0).any():
            raise LeftOut("negative indices")
        if op is clt.gather:
            return [data.gather(axis, index)]
        shape = data.shape[:axis] + index.shape + data.shape[axis + 1 :]
        return [data.index_select(axis, index.flatten()).reshape(shape)]

    return run


def pad(inputs, attributes, output_count):
    if attributes.get("mode", b"constant") != b"constant":
        raise LeftOut("mode")
    if len(inputs) > 3:
        raise LeftOut("axes")
    amounts = inputs[1].reshape(2, -1).T.tolist()[::-1]
    if any(min(pair) < -size for pair, size in zip(amounts, inputs[0].shape[::-1], strict=True)):
        raise LeftOut("long cut")
    return [
        clt.pad(
            inputs[0],
            [n for pair in amounts for n in pair],
            value=inputs[2].item() if len(inputs) > 2 else 0,
        )
    ]


def unsqueeze(inputs, attributes, output_count):
    rank = inputs[0].ndim + inputs[1].numel()
    return [functools.reduce(clt.unsqueeze, sorted((inputs[1] % rank).tolist()), inputs[0])]


def flatten(inputs, attributes, output_count):
    axis = attributes.get("axis", 1) % inputs[0].ndim
    return [inputs[0][None].flatten(0, axis).flatten(1)]


def windows(attributes):
    kernel = attributes["kernel_shape"]
    rank = len(kernel)
    pads = attributes.get("pads", [0] * 2 * rank)
    for name, neutral in [("auto_pad", b"NOTSET"), ("storage_order", 0)]:
        if attributes.get(name, neutral) != neutral:
            raise LeftOut(name)
    if pads[:rank] != pads[rank:] or any(2 * p > k for p, k in zip(pads, kernel, strict=False)):
        raise LeftOut("pads")
    return rank, {
        "kernel_size": kernel,
        "stride": attributes.get("strides", 1),
        "padding": pads[:rank],
        "ceil_mode": attributes.get("ceil_mode", 0),
    }


def average_pool(inputs, attributes, output_count):
    if set(attributes.get("dilations", [1])) != {1}:
        raise LeftOut("dilations")
    rank, options = windows(attributes)
    options["count_include_pad"] = attributes.get("count_include_pad", 0)
    return [getattr(clt, f"avg_pool{rank}d")(inputs[0], **options)]


def global_pool(op):
    return mapped(
        lambda x: op(x.flatten(2)[:, :, None], 1).reshape(x.shape[:2] + (1,) * (x.ndim - 2))
    )


def max_pool(inputs, attributes, output_count):
    rank, options = windows(attributes)
    options |= {"dilation": attributes.get("dilations", 1), "return_indices": True}
    results = getattr(clt, f"max_pool{rank}d")(inputs[0], **options)
    return results[:output_count]  # the cases with indices have one plane, where the two agree


def split(inputs, attributes, output_count):
    axis = attributes.get("axis", 0)
    if len(inputs) > 1:
        return inputs[0].split(inputs[1].tolist(), axis)
    return inputs[0].chunk(output_count, axis)


def slice_(inputs, attributes, output_count):
    data, starts, ends, axes, steps = inputs + [None] * (5 - len(inputs))
    for i in range(len(starts)):
        step = 1 if steps is None else steps[i]
        if int(step) < 0:
            raise LeftOut("negative steps")
        data = data.slice(i if axes is None else axes[i], starts[i], ends[i], step)
    return [data]


def reshape(inputs, attributes, output_count):
    data, shape = inputs[0], inputs[1].tolist()
    if not attributes.get("allowzero"):
        shape = [size or data.shape[dim] for dim, size in enumerate(shape)]
    return [data.reshape(shape)]


def transpose(inputs, attributes, output_count):
    return [inputs[0].permute(attributes["perm"]) if "perm" in attributes else inputs[0].T]


def expand(inputs, attributes, output_count):
    return [inputs[0].expand(np.broadcast_shapes(inputs[0].shape, tuple(inputs[1].tolist())))]


def non_max_suppression(inputs, attributes, output_count):
    """ONNX takes any two opposite corners, or a centre and a size, and scores for each class."""
    boxes, scores, most, threshold, least_score = inputs
    first, second = boxes.chunk(2, -1)
    if attributes.get("center_point_box"):
        first, second = first - second / 2, first + second / 2
    corners = clt.cat([clt.minimum(first, second), clt.maximum(first, second)], -1)
    rows = []
    for image, category in np.ndindex(*scores.shape[:2]):
        own = scores[image, category]
        kept = clt.nms(corners[image], own, threshold.item()).tolist()
        good = [box for box in kept if own[box].item() > least_score.item()]
        rows += [[image, category, box] for box in good[: most.item()]]
    return [clt.asarray(np.array(rows, np.int64))]


RUNNERS = {
    "Add": reduce_with(clt.add),
    "Sub": reduce_with(clt.sub),
    "Min": reduce_with(clt.minimum),
    "Max": reduce_with(clt.maximum),
    "MaxPool": max_pool,
    "Split": split,
    "Slice": slice_,
    "Reshape": reshape,
    "Transpose": transpose,
    "Expand": expand,
    "Div": div,
    "Mod": mod,
    "Pow": mapped(lambda x, y: (x**y).to(x.dtype)),
    "BitShift": bit_shift,
    "Clip": clip,
    "IsInf": is_inf,
    "LeakyRelu": mapped(clt.leaky_relu, alpha="negative_slope"),
    "Gelu": mapped(clt.gelu, approximate="approximate"),
    "Softmax": mapped(functools.partial(clt.softmax, dim=-1), axis="dim"),
    "ReduceSum": over_axes(clt.sum),
    "ReduceMean": over_axes(clt.mean),
    "ReduceMax": over_axes(clt.amax),
    "ReduceMin": over_axes(clt.amin),
    "ArgMax": position(clt.argmax),
    "ArgMin": position(clt.argmin),
    "TopK": top_k,
    "Concat": mapped(lambda *tensors, dim: clt.cat(tensors, dim), axis="dim"),
    "Gather": gather(clt.index_select),
    "GatherElements": gather(clt.gather),
    "NonZero": mapped(lambda x: x.nonzero().T),
    "NonMaxSuppression": non_max_suppression,
    "Pad": pad,
    "Squeeze": mapped(lambda x, axes: x.squeeze(axes.tolist())),
    "Unsqueeze": unsqueeze,
    "Flatten": flatten,
    "AveragePool": average_pool,
    "GlobalAveragePool": global_pool(clt.adaptive_avg_pool2d),
    "GlobalMaxPool": global_pool(clt.adaptive_max_pool2d),
}
SAME_NAMES = (
    "Mul Neg Abs Sign Reciprocal Floor Ceil Round Sqrt Exp Log Sin Cos Tanh Erf Sigmoid Relu"
)
SAME_NAMES += " Tan Asin Acos Atan Sinh Cosh Asinh Acosh Atanh Softplus Softsign Mish HardSwish"
RUNNERS |= {"Elu": mapped(clt.elu, alpha="alpha"), "Celu": mapped(clt.celu, alpha="alpha")}
OTHER_NAMES = {
    "Where": "where",
    "IsNaN": "isnan",
    "Equal": "eq",
    "Less": "lt",
    "LessOrEqual": "le",
    "Greater": "gt",
    "GreaterOrEqual": "ge",
}
for word in ("And", "Or", "Xor", "Not"):
    OTHER_NAMES |= {word: f"logical_{word.lower()}", f"Bitwise{word}": f"bitwise_{word.lower()}"}
for theirs, ours in (OTHER_NAMES | {name: name.lower() for name in SAME_NAMES.split()}).items():
    RUNNERS[theirs] = mapped(getattr(clt, ours))

# These round more than once, so they get ONNX's own tolerance.
INEXACT = "Pow Exp Log Sin Cos Tanh Erf Sigmoid Gelu Softmax ReduceSum ReduceMean"
INEXACT += " AveragePool GlobalAveragePool"
INEXACT += " Tan Asin Acos Atan Sinh Cosh Asinh Acosh Atanh Softplus Mish HardSwish Elu Celu"


@pytest.fixture(scope="module")
def cases():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return [case for case in collect_testcases() if len(case.model.graph.node) == 1]


@pytest.mark.parametrize("op", RUNNERS)
def test_the_node_tests_of_an_op(cases, op, device):
    passed = 0
    for case in cases:
        (node,) = case.model.graph.node
        if node.op_type != op:
            continue
        attributes = {each.name: get_attribute_value(each) for each in node.attribute}
        ((inputs, outputs),) = case.data_sets
        try:
            if any(np.asarray(array).dtype.kind not in "biuf" for array in inputs):
                raise LeftOut("dtype")
            given = iter(clt.asarray(array, device=device) for array in inputs)
            tensors = [next(given) if name else None for name in node.input]
            results = RUNNERS[op](tensors, attributes, len(outputs))
        except LeftOut as reason:
            print(f"{case.name} is left out: {LEFT_OUT[str(reason)]}")
            continue
        for result, output in zip(results, outputs, strict=True):
            assert (result.numpy().dtype, result.shape) == (output.dtype, output.shape), case.name
            if op in INEXACT.split():
                np.testing.assert_allclose(
                    result.numpy(), output, case.rtol, case.atol, err_msg=case.name
                )
            else:
                np.testing.assert_array_equal(result.numpy(), output, case.name)
        passed += 1
    assert passed >= 1
