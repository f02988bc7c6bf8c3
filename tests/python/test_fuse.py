"""clt.fuse. tests/test_fusion.c holds random expressions against their separate steps."""

import cltensor as clt
import pytest
import torch
from draws import Draws, assert_same, ours

from bench import jobs


def launches(device, call):
    before = clt.stats(device)["launches"]
    result = call()
    return result, clt.stats(device)["launches"] - before


@pytest.mark.parametrize(
    ("function", "tensors"),
    [
        (jobs.chain, [([5, 9], "float16"), ([9], "float16"), ([5, 1], "float16")]),
        (jobs.normalise, [([2, 4, 3], "uint8"), ([3], "float32"), ([3], "float32")]),
        (jobs.swiglu, [([3, 16], "bfloat16")]),
        (
            lambda a, b: (-(abs(a) ** 2) / b).to(b.dtype).where(a.T >= 0, 1),
            [([4, 4], "int32"), ([4], "float64")],
        ),
    ],
)
def test_a_fused_function_is_one_launch_with_the_same_bits(function, tensors, device):
    draws = Draws("fuse")
    args = [ours(draws.tensor(*each), device) for each in tensors]
    expected = torch.from_dlpack(function(*args))
    result, count = launches(device, lambda: clt.fuse(function)(*args))
    assert count == 1
    assert_same(result, expected, "a new result")
    out = clt.empty(result.shape, dtype=result.dtype, device=device)
    assert clt.fuse(function)(*args, out=out) is out
    assert_same(out, expected, "a given out")


def test_several_results_and_nested_functions(device):
    inner = clt.fuse(lambda x, scale=2: x * scale)

    @clt.fuse
    def step(state, rate):
        weight, speed = state
        speed = inner(speed, scale=rate) + 1
        return weight - speed, speed

    state = [clt.asarray(values, device=device) for values in ([10.0, 20.0], [2.0, 4.0])]
    results, count = launches(device, lambda: step(state, rate=0.5, out=tuple(state)))
    assert count == 1
    assert all(result is own for result, own in zip(results, state, strict=True))
    assert [each.tolist() for each in state] == [[8, 17], [2, 3]]


def test_what_it_reads_from_outside_is_never_stale(device):
    settings = {"scale": 2.0, "shift": clt.asarray([1.0], device=device)}
    fused = clt.fuse(
        lambda x: x * settings["scale"] + settings["shift"] if settings["scale"] else -x
    )
    x = clt.asarray([3.0], device=device)
    assert fused(x).item() == 7
    settings["scale"] = 10.0
    settings["shift"].fill_(5)
    assert fused(x).item() == 35
    settings["shift"] = clt.asarray([0.5], device=device)
    assert fused(x).item() == 30.5
    settings["scale"] = 0
    assert fused(x).item() == -3


CAPTURED = clt.zeros(3, device="host")


def reads_and_then_writes(x):
    total = x + CAPTURED
    CAPTURED[0] = 1
    return total


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda x: x if x[0] > 0 else -x, "a branch on a tensor"),
        (lambda x: x - x.mean(), "mean cannot be fused"),
        (lambda x: clt.cat([x, x]), "cat cannot be fused"),
        (lambda x: x * x[0].item(), r"item\(\) cannot be fused"),
        (lambda x: (x + 1).flatten(), "its input is computed"),
        (lambda x: (x + 1)[0], "of a computed value"),
        (lambda x: x.add_(1), "in place"),
        (lambda x: clt.add(x, 1, out=CAPTURED), "with out="),
        (lambda x: CAPTURED.copy_(x), "in place"),
        (lambda x: x.leaky_relu(x), "a tensor as negative_slope"),
        (lambda x: x.to("opencl"), "not a move"),
        (lambda x: 3, "must return a tensor"),
        (reads_and_then_writes, "that the function has read"),
    ],
)
def test_what_cannot_be_fused_says_so(function, cause):
    with pytest.raises(clt.FusionError, match=cause):
        clt.fuse(function)(clt.ones(3, device="host"))
    assert CAPTURED.tolist() == [0, 0, 0]


def test_a_clone_counts_as_a_read():
    def clones_and_then_writes(x):
        before = x.clone()
        CAPTURED.fill_(1)
        return before + 1

    with pytest.raises(clt.FusionError, match="that the function has read"):
        clt.fuse(clones_and_then_writes)(CAPTURED)
    assert clt.fuse(lambda x: x.clone()[1:] + 1)(CAPTURED).tolist() == [1, 1]


def test_a_stand_in_does_not_outlive_its_call():
    kept = []
    clt.fuse(lambda x: kept.append(x + 1) or x)(CAPTURED)
    with pytest.raises(clt.FusionError, match="outside that call"):
        kept[0] * 2
    with pytest.raises(clt.FusionError, match="outside that call"):
        clt.fuse(lambda x: x + kept[0])(CAPTURED)


def test_errors_are_those_of_the_separate_ops(device):
    x = clt.asarray([4, 5], device=device)
    with pytest.raises(ZeroDivisionError):
        clt.fuse(lambda x: 1 + x // (x - 5))(x, out=x)
    assert x.tolist() == [4, 5]
    with pytest.raises(clt.ShapeError, match="cannot broadcast"):
        clt.fuse(lambda a, b: a + b)(x, clt.zeros(3, device=device))
    with pytest.raises(clt.ArgumentError, match="at most 1024"):
        clt.fuse(lambda x: sum([x] * 1100))(x)


@pytest.mark.parametrize("shape", [(2, 4, 3, 4), (3, 4), (4, 4, 4)])
def test_prelu_takes_its_weights_along_the_channels_of_a_computed_input(shape, device):
    def steps(x, weight, prelu):
        return prelu(x - weight, weight) + weight, prelu(x[..., :1] + x, weight * 2)

    x = torch.randn(shape, generator=torch.manual_seed(0))
    weight = torch.tensor([0.5, -1, 2, 0.25])
    fused = clt.fuse(steps)(*(clt.asarray(t, device=device) for t in (x, weight)), clt.prelu)
    for got, wanted in zip(fused, steps(x, weight, torch.prelu), strict=True):
        assert torch.equal(torch.from_dlpack(got), wanted)
    with pytest.raises(clt.ShapeError, match="channels"):
        clt.fuse(clt.prelu)(clt.ones(2, 1, 4, device=device), clt.ones(4, device=device))


@pytest.mark.parametrize("dtype", [clt.float32, clt.bfloat16])
def test_glu_of_an_argument_is_fused_with_the_same_bits(dtype):
    x = clt.randn(6, 10, generator=clt.Generator(), dtype=dtype, device="host")
    for dim in 0, -1:
        fused = clt.fuse(lambda x, dim: clt.glu(x, dim) + 1)(x, dim)
        assert fused.tolist() == (clt.glu(x, dim) + 1).tolist()
    with pytest.raises(clt.ShapeError, match="odd"):
        clt.fuse(clt.glu)(x[:, 1:])
