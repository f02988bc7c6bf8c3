"""Every op of the table against PyTorch, on arguments drawn from the op's own parameters."""

import functools
import itertools
import math
import os

import cltensor as clt
import pytest
import torch
from calls import calls_of
from cltensor._native import _op_table
from draws import ARITHMETIC, Draws, assert_same, ours
from oracle import REFUSALS, Unjudged, expected
from product_calls import FAMILIES

SCALE = math.ceil(float(os.environ.get("CLT_TEST_SCALE", "1")))
RUNS_ALL = os.environ.get("CLT_TEST_ALL") == "1"
# test_fuse.py and test_random.py have the other two families.
OPS = [op for op in _op_table if op.family not in ("fused", "random")]
COMPILED_BY_DTYPE = ("pool", "reduction", "norm", "vision", "attention", *FAMILIES)


def steps(tensor):
    return [step for size, step in zip(tensor.shape, tensor.stride(), strict=True) if size > 1]


def calls_for(device, draws, op):
    """Where each dtype compiles kernels of its own, a quick run keeps to float32."""
    calls = [call for _ in range(SCALE) for call in calls_of(draws, op)]
    if device == "host" or RUNS_ALL or op.family not in COMPILED_BY_DTYPE:
        return calls
    return [(args, options) for args, options in calls if args[0].dtype is torch.float32]


def describe(value):
    if isinstance(value, list):
        return [describe(item) for item in value]
    return (value.dtype, value.shape, value.stride()) if torch.is_tensor(value) else value


def check_call(op, args, options, device):
    """Returns whether the call was accepted."""
    name = op.name
    shown = describe(args)
    context = f"{name}{shown} {options}"
    our_args = [ours(arg, device) for arg in args]
    our_options = {key: ours(value, device) for key, value in options.items()}
    try:
        wanted = expected(name, args, dict(options))
    except Unjudged:
        return False
    except REFUSALS:
        with pytest.raises(clt.Error):  # noqa: PT012
            getattr(clt, name)(*our_args, **our_options)
            pytest.fail(f"PyTorch refuses {context}")
        return False
    try:
        got = getattr(clt, name)(*our_args, **our_options)
    except clt.Error as error:
        raise AssertionError(f"PyTorch takes {context}") from error
    if not isinstance(wanted, tuple | list):
        got, wanted = [got], [wanted]
    assert len(got) == len(wanted), context
    for actual, reference in zip(got, wanted, strict=True):
        assert_same(actual, reference, context)
        if op.family in ("split", "view") and name != "to" and reference.numel():
            assert steps(actual) == steps(reference), context
            assert actual.storage_offset() == reference.storage_offset(), context
    return True


@pytest.mark.parametrize("op", OPS, ids=lambda op: op.name)
def test_an_op_gives_pytorchs_results_and_refusals(op, device):
    draws = Draws(op.name, device)
    calls = calls_for(device, draws, op)
    if device != "host":
        calls = draws.sample(calls, max(len(calls) // 6, min(len(calls), 25)))
    accepted = sum(check_call(op, args, options, device) for args, options in calls)
    assert accepted >= max(3, len(calls) // 30), "too few of the drawn calls are valid"


@pytest.mark.parametrize("name", ["add", "div", "floor_divide", "minimum", "lt", "bitwise_and"])
def test_an_out_is_checked_and_filled_as_in_pytorch(name, device):
    draws = Draws("out", name, device)
    for dtype, out_dtype in itertools.product(ARITHMETIC, repeat=2):
        shape = draws.shape(1, 3)
        args = [draws.tensor(shape, dtype), draws.tensor(draws.part_of(shape), dtype, nonzero=True)]
        out = draws.tensor(shape, out_dtype, may_repeat=False)
        our_args, our_out = [ours(arg, device) for arg in args], ours(out, device)
        try:
            getattr(torch, name)(*args, out=out.clone())
        except REFUSALS:
            with pytest.raises(clt.Error):
                getattr(clt, name)(*our_args, out=our_out)
        else:
            assert getattr(clt, name)(*our_args, out=our_out) is our_out
            out.copy_(expected(name, args, {}))
        assert_same(our_out, out, (dtype, out_dtype))


@pytest.mark.parametrize(
    "op",
    [op for op in OPS if op.family in ("movement", *COMPILED_BY_DTYPE)],
    ids=lambda op: op.name,
)
def test_outs_of_any_layout_get_what_new_results_do(op, device):
    draws = Draws("outs", op.name, device)
    filled = 0
    calls = calls_for(device, draws, op)
    for args, options in draws.sample(calls, min(len(calls), 25)):
        call = functools.partial(
            getattr(clt, op.name),
            *(ours(arg, device) for arg in args),
            **{key: ours(value, device) for key, value in options.items()},
        )
        try:
            results = call()
        except clt.Error:
            continue
        results = results if isinstance(results, tuple) else (results,)
        outs = tuple(
            ours(draws.tensor(r.shape, r.dtype.name, may_repeat=False), device) for r in results
        )
        call(out=outs)
        for out, result in zip(outs, results, strict=True):
            assert_same(out, torch.from_dlpack(result), describe(args))
        filled += 1
    assert filled >= 3


def test_results_are_laid_out_as_pytorchs():
    draws = Draws("layout")
    for _ in range(500 * SCALE):
        shape = [max(size, 1) for size in draws.shape()]
        args = [draws.tensor(draws.part_of(shape), "float32") for _ in range(2)]
        assert steps(clt.sub(*(ours(arg, "host") for arg in args))) == steps(torch.sub(*args))


def test_basic_indexing_reads_and_writes_as_in_pytorch(device):
    draws = Draws("indexing", device)
    parts = [0, -1, 2, 40, None, ..., slice(None), slice(1, None), slice(-3, 99, 2), slice(5, 2)]
    for _ in range(600):
        theirs = draws.tensor(draws.shape(), "int32", may_repeat=False)
        mine = ours(theirs, device)
        key = tuple(draws.sample(parts, draws.randint(0, 4)))
        key = key[0] if len(key) == 1 else key
        try:
            wanted = theirs[key]
        except IndexError:
            with pytest.raises(IndexError):
                mine[key]
            continue
        assert_same(mine[key], wanted, key)
        value = draws.choice([7, draws.tensor([1, *draws.part_of(list(wanted.shape))], "int8")])
        theirs[key] = value
        mine[key] = ours(value, "host")
        assert_same(mine, theirs, key)
