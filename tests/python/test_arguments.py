"""Arguments at the edge of what PyTorch takes, which random calls seldom reach."""

import itertools

import cltensor as clt
import pytest
import torch
from draws import assert_same, ours


def alone_and_fused(function):
    return [function, clt.fuse(function)]


@pytest.mark.parametrize(
    ("dtype", "code", "fitting", "too_large"),
    [
        ("int8", "x.add(x, alpha=number)", -128, 128),
        ("uint8", "x.sub(1, alpha=number)", 255, 256),
        ("uint8", "x.add(x, alpha=number)", -255, -256),
        ("float32", "x.add(0, alpha=number)", 3e38, 4e38),
        ("int8", "x**number", 127, 128),
        ("int32", "x**number", 2**31 - 1, 2**32 + 2),
        ("float32", "leaky_relu(-x, number)", 3e38, 4e38),
        ("uint8", "x.clamp(min=number)", -1, -256),
    ],
)
def test_a_number_must_fit_the_dtype(dtype, code, fitting, too_large, device):
    def call(x, number):
        leaky_relu = torch.nn.functional.leaky_relu if torch.is_tensor(x) else clt.leaky_relu
        return eval(code, {"x": x, "number": number, "leaky_relu": leaky_relu})

    theirs = torch.tensor([1, 3], dtype=getattr(torch, dtype))
    with pytest.raises(RuntimeError, match="overflow"):
        call(theirs, too_large)
    for function in alone_and_fused(call):
        assert_same(function(ours(theirs, device), fitting), call(theirs, fitting), code)
        with pytest.raises(clt.ArgumentError, match=f"out of range for {dtype}"):
            function(ours(theirs, device), too_large)


@pytest.mark.filterwarnings("ignore:where received a uint8")
def test_where_takes_any_byte_but_zero_as_true(device):
    args = [torch.tensor([0, 1, 2, 128], dtype=torch.uint8), torch.arange(4, dtype=torch.int8), -1]
    for where in alone_and_fused(clt.where):
        assert_same(where(*ours(args, device)), torch.where(*args), "where")


@pytest.mark.parametrize("name", ["add", "sub", "mul", "div", "floor_divide"])
def test_two_numbers_give_a_0_dim_tensor(name):
    for pair in itertools.product([True, -7, 2**40 + 1, 0.1, -2.5, 1e300], repeat=2):
        try:
            expected = getattr(torch, name)(*pair)
        except RuntimeError:
            with pytest.raises(clt.DTypeError):
                getattr(clt, name)(*pair)
        else:
            got = getattr(clt, name)(*pair)
            assert got.device == clt.empty(0).device
            assert_same(got, expected, pair)


def test_two_numbers_take_options_and_run_on_outs_device(device):
    out = clt.empty((), dtype=clt.float64, device=device)
    assert clt.sub(1, 2.5, alpha=2, out=out) is out
    assert out.item() == -4
    assert clt.div(-7, 2, rounding_mode="trunc", out=out).item() == -3
    with pytest.raises(ZeroDivisionError):
        clt.floor_divide(1, 0, out=out)
    with pytest.raises(ValueError, match="out of range for int64"):
        clt.add(2**63, 1, out=out)
    with pytest.raises(TypeError, match="must be a tensor"):
        clt.pow(2, 3, out=out)


@pytest.mark.parametrize("name", ["adaptive_avg_pool2d", "adaptive_max_pool2d"])
@pytest.mark.parametrize("size", [(None, 2), [3, None], (None, None)])
def test_none_keeps_a_dim_of_an_adaptive_pool(name, size, device):
    image = torch.randint(-50, 50, (2, 6, 4), generator=torch.manual_seed(0)).float()
    expected = getattr(torch.nn.functional, name)(image, size)
    assert_same(getattr(clt, name)(ours(image, device), size), expected, size)


def test_none_is_a_size_only_in_an_adaptive_pools_list():
    image = clt.ones(2, 6, 4, device="host")
    with pytest.raises(TypeError, match="kernel_size must be"):
        clt.max_pool2d(image, (None, 2))
    with pytest.raises(TypeError, match="output_size must be"):
        clt.adaptive_avg_pool2d(image, None)
    with pytest.raises(ValueError, match=r"output_size is \[6,-1\]"):
        clt.adaptive_avg_pool2d(image, (None, -1))
