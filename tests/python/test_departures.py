"""Our own rule for each row of "Departures from PyTorch" in docs/semantics.md."""

import math

import cltensor as clt
import pytest


@pytest.fixture
def tensor(device):
    return lambda values, dtype=None: clt.asarray(values, dtype, device)


def test_16_bit_floor_division_computes_in_float32(tensor):
    assert (tensor([2170, 2170], clt.float16) // tensor([3, 3], clt.float16)).tolist() == [723] * 2


def test_alpha_and_scalars_beside_16_bit_floats_stay_float32(tensor):
    large = tensor([60000], clt.float16)
    assert (large - 70000.0).item() == -10000
    assert large.sub(tensor([0.5], clt.float16), alpha=100000).item() == 10000


def test_minus_zero_is_below_plus_zero(tensor):
    a, b = tensor([0.0, -0.0]), tensor([-0.0, 0.0])
    assert repr(clt.minimum(a, b).tolist()) == "[-0.0, -0.0]"
    assert repr(clt.maximum(a, b).tolist()) == "[0.0, 0.0]"


def test_the_range_of_alpha_is_checked_before_it_is_negated(tensor):
    assert clt.sub(tensor([-1], clt.int8), 1, alpha=-128).item() == 127
    with pytest.raises(ValueError, match="alpha is 128, which is out of range for int8"):
        clt.sub(tensor([1], clt.int8), 1, alpha=128)


def test_a_float_alpha_rounds_once_at_every_position(tensor):
    nearly_one = 1 + 2.0**-30
    sums = clt.add(tensor([-1 - 2.0**-29] * 19, clt.float64), nearly_one, alpha=nearly_one)
    assert sums.tolist() == [2.0**-60] * 19


def test_an_integer_alpha_is_converted_and_then_negated(tensor):
    assert repr(clt.sub(tensor(-0.0), 1, alpha=0).item()) == "-0.0"


def test_floats_out_of_range_saturate_or_wrap(tensor):
    floats = tensor([math.nan, math.inf, -1e30, 300.7])
    assert floats.to(clt.int32).tolist() == [0, 2**31 - 1, -(2**31), 300]
    assert floats.to(clt.uint8).tolist() == [0, 255, 0, 44]


def test_an_out_that_overlaps_an_input_sees_it_unchanged(tensor):
    line = tensor([1, 2, 4, 8])
    line[1:] -= line[:-1]
    assert line.tolist() == [1, 1, 2, 4]


def test_an_out_with_elements_is_not_resized(tensor):
    with pytest.raises(ValueError, match=r"out has shape \[3\]"):
        clt.add(tensor([1, 2]), 1, out=tensor([0, 0, 0]))


def test_a_window_that_misses_the_input(tensor):
    values, indices = clt.max_pool1d(tensor([[5]], clt.int8), 2, 1, 1, 2, return_indices=True)
    assert (values.item(), indices.item()) == (-128, -1)


def test_integers_pool_in_any_rank_and_layout(tensor):
    assert clt.max_pool1d(tensor([[1, 3, 2, 0]]), 2).tolist() == [[3, 2]]
    channels_last = clt.ones(1, 12, 12, 2, dtype=clt.int8).permute(0, 3, 1, 2)
    assert clt.max_pool2d(channels_last, 12).tolist() == [[[[1]], [[1]]]]


def test_arange_rounds_once_and_needs_whole_bounds_for_integers(device):
    exact = clt.asarray([0.1 + 0.3 * i for i in range(333)], clt.float32, "host")
    assert clt.arange(0.1, 99.9, 0.3, device=device).tolist() == exact.tolist()
    with pytest.raises(ValueError, match="must be an int64"):
        clt.arange(0.5, 4, dtype=clt.int32, device=device)


def test_16_bit_scalars_of_comparisons_are_rounded(tensor):
    assert (tensor([0.1], clt.float16) == 0.1).item()


def test_truncating_the_lowest_integer_by_minus_one_wraps(tensor):
    assert tensor([-(2**31)], clt.int32).div(-1, rounding_mode="trunc").item() == -(2**31)


def test_a_number_over_a_tensor_is_one_division(tensor):
    assert (5 / tensor([3.0], clt.float64)).item() == 5 / 3


def test_equals_keep_their_order_and_nan_ranks_highest(tensor):
    line = tensor([0.0, math.nan, -0.0, 2.0, -math.nan, 2.0])
    assert line.topk(6).indices.tolist() == [1, 4, 3, 5, 0, 2]
    assert line.topk(6, largest=False).indices.tolist() == [0, 2, 3, 5, 1, 4]
    assert (line.argmax().item(), line.argmin().item()) == (1, 1)


def test_minus_zero_is_below_plus_zero_in_reductions(tensor):
    zeros = tensor([0.0, -0.0, 0.0])
    assert repr((zeros.amin().item(), zeros[1:].amax().item())) == "(-0.0, 0.0)"


def test_calls_that_pytorch_refuses_for_no_reason_of_meaning(tensor):
    assert tensor([1, 5, 9]).clamp(2, tensor([8, 4, 8])).tolist() == [2, 4, 8]
    assert clt.fmod(7.5, tensor([2.0], clt.float16)).item() == 1.5
    assert (tensor([False, False]) ** tensor([True, False])).tolist() == [False, True]
    assert tensor([1], clt.int8).masked_fill(tensor([True]), tensor(300)).item() == 44
    assert clt.avg_pool3d(tensor([[[[8.0]]]]), 2, padding=1).tolist() == [[[[1.0]]]]
    assert tensor([-2], clt.int8).abs(out=tensor([0.0])).item() == 2
