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
}


class LeftOut(Exception):
    pass


def reduce_with(op):
    def run(inputs, attributes, output_count):
        if inputs[0].dtype in (clt.uint16, clt.uint32, clt.uint64):
            raise LeftOut("unsigned arithmetic")
        return [functools.reduce(op, inputs)]

    return run


def max_pool(inputs, attributes, output_count):
    kernel = attributes["kernel_shape"]
    rank = len(kernel)
    pads = attributes.get("pads", [0] * 2 * rank)
    for name, neutral in [("auto_pad", b"NOTSET"), ("storage_order", 0)]:
        if attributes.get(name, neutral) != neutral:
            raise LeftOut(name)
    if pads[:rank] != pads[rank:] or any(2 * p > k for p, k in zip(pads, kernel, strict=False)):
        raise LeftOut("pads")
    results = getattr(clt, f"max_pool{rank}d")(
        inputs[0],
        kernel,
        attributes.get("strides", 1),
        pads[:rank],
        attributes.get("dilations", 1),
        attributes.get("ceil_mode", 0),
        return_indices=True,
    )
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
}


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
        tensors = [clt.asarray(array, device=device) for array in inputs]
        try:
            results = RUNNERS[op](tensors, attributes, len(outputs))
        except LeftOut as reason:
            print(f"{case.name} is left out: {LEFT_OUT[str(reason)]}")
            continue
        for result, output in zip(results, outputs, strict=True):
            np.testing.assert_array_equal(result.numpy(), output, case.name, strict=True)
        passed += 1
    assert passed >= 2
