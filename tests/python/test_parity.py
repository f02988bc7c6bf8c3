"""Every op of the table against PyTorch, on arguments drawn from the op's own parameters."""

import itertools
import os

import cltensor as clt
import pytest
import torch
from cltensor._native import _op_table
from draws import ARITHMETIC, DTYPES, Draws, assert_same, ours
from oracle import REFUSALS, expected

SCALE = int(os.environ.get("CLT_TEST_SCALE", "1"))


def elementwise_calls(draws, params):
    """Every combination of dtypes and, where the op takes them, of kinds of scalar."""
    operands = [kinds for _, kinds, _, _ in params if "tensor" in kinds]
    choices = [ARITHMETIC + ([bool, int, float] if "number" in kinds else []) for kinds in operands]
    for types in list(itertools.product(*choices)) * 12:
        if all(isinstance(kind, type) for kind in types):
            continue
        shape = draws.shape(most_rank=3)
        args = [
            draws.number(kind)
            if isinstance(kind, type)
            else draws.tensor(
                draws.shape() if draws.chance(0.03) else draws.part_of(shape),
                kind,
                nonzero=position > 0 and draws.chance(0.9),
            )
            for position, kind in enumerate(types)
        ]
        numbers = [
            name for name, kinds, _, _ in params if kinds == "a number" and draws.chance(0.4)
        ]
        yield args, {name: draws.number(draws.choice([int, int, float, bool])) for name in numbers}


def pool_calls(draws, pooled):
    def per_dim(choices):
        single = draws.chance(0.4)
        return draws.choice(choices) if single else [draws.choice(choices) for _ in range(pooled)]

    for dtype in DTYPES * 40:
        leading = draws.shape(1, 2) if draws.chance(0.1) else [2, 3][draws.randint(0, 1) :]
        shape = leading + [draws.randint(1, 14 if pooled > 1 else 70) for _ in range(pooled)]
        options = {
            "stride": per_dim([0, *[1, 2, 3] * 12]),
            "padding": per_dim([0, 0, 0, 1, 1, 1, 2]),
            "dilation": per_dim([1, 1, 2, 3]),
            "ceil_mode": draws.chance(0.5),
            "return_indices": draws.chance(0.7),
        }
        options = {name: value for name, value in options.items() if draws.chance(0.7)}
        yield [draws.tensor(shape, dtype)], options | {"kernel_size": per_dim([1, 2, 2, 3, 3, 5])}


def draw_list(draws, shape):
    """A list that often makes sense for this shape, as sizes, as dims or as cuts."""
    size = draws.choice(shape) if shape else 1
    cut = draws.randint(0, size)
    shuffled = draws.sample(shape, len(shape))
    return draws.choice(
        [
            [cut, size - cut],
            draws.sample(range(len(shape)), len(shape)),
            [-1, *shuffled[draws.randint(1, 2) :]],
            [draws.randint(0, 3), *[draws.choice([-1, s, 3 if s == 1 else s]) for s in shape]],
            [draws.randint(0, 2) for _ in range(2)],
            [draws.randint(-5, 9) for _ in range(draws.randint(0, 3))],
        ]
    )


def draw_parameter(draws, kinds, shape):
    makers = {
        "an integer": lambda: draws.choice([0, 0, 1, 1, 1, 2, 2, 3, -1, -2, 5, -40, 40]),
        "a list of integers": lambda: draw_list(draws, shape),
        "a tensor": lambda: torch.tensor(draws.choice([2, [1, 3], [-1]])),
        "a dtype": lambda: getattr(torch, draws.choice(DTYPES)),
    }
    return draws.choice([make for kind, make in makers.items() if kind in kinds])()


def view_calls(draws, params):
    for dtype in DTYPES * 60:
        shape = draws.shape()
        required = sum(not has_default for _, _, has_default, _ in params)
        given = params[1 : draws.randint(required, len(params))]
        args = [draw_parameter(draws, kinds, shape) for _, kinds, _, _ in given]
        yield [draws.tensor(shape, dtype), *args], {}


def in_place_calls(draws, params):
    for dtype, other in itertools.product(ARITHMETIC, repeat=2):
        shape = [
            2,
            *(size or 1 for size in draws.shape()),
        ]  # PyTorch is lax with under two elements
        values = [draws.number(draws.choice([bool, int, float])) for _ in range(3)]
        if "tensor" in params[1][1]:
            values = [draws.tensor(draws.part_of(shape), other), draws.tensor([5], other)]
        for value in values:
            yield [draws.tensor(shape, dtype, may_repeat=False), value], {}


def calls_of(draws, name, family, params):
    if family == "in place":
        return in_place_calls(draws, params)
    if family == "elementwise":
        return elementwise_calls(draws, params)
    return pool_calls(draws, int(name[-2])) if family == "pool" else view_calls(draws, params)


def steps(tensor):
    return [step for size, step in zip(tensor.shape, tensor.stride(), strict=True) if size > 1]


def check_call(name, family, args, options, device):
    """Returns whether the call was accepted."""
    shown = [(a.dtype, a.shape, a.stride()) if torch.is_tensor(a) else a for a in args]
    context = f"{name}{shown} {options}"
    our_args = [ours(arg, device) for arg in args]
    try:
        wanted = expected(name, family, args, dict(options))
    except REFUSALS:
        with pytest.raises(clt.Error):  # noqa: PT012
            getattr(clt, name)(*our_args, **options)
            pytest.fail(f"PyTorch refuses {context}")
        return False
    got = getattr(clt, name)(*our_args, **options)
    if torch.is_tensor(wanted):
        got, wanted = [got], [wanted]
    assert len(got) == len(wanted), context
    for actual, reference in zip(got, wanted, strict=True):
        assert_same(actual, reference, context)
        if family in ("split", "view") and name != "to" and reference.numel():
            assert steps(actual) == steps(reference), context
            assert actual.storage_offset() == reference.storage_offset(), context
    return True


@pytest.mark.parametrize(("name", "family", "params"), _op_table, ids=[row[0] for row in _op_table])
def test_an_op_gives_pytorchs_results_and_refusals(name, family, params, device):
    draws = Draws(name, device)
    calls = [call for _ in range(SCALE) for call in calls_of(draws, name, family, params)]
    if device != "host":
        calls = draws.sample(calls, len(calls) // 6)
    accepted = sum(check_call(name, family, args, options, device) for args, options in calls)
    assert accepted >= 3


@pytest.mark.parametrize("name", [row[0] for row in _op_table if row[1] == "elementwise"])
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
            out.copy_(expected(name, "elementwise", args, {}))
        assert_same(our_out, out, (dtype, out_dtype))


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
