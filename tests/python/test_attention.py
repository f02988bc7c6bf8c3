"""What attention promises beyond PyTorch's values: its bits, its layout and its hidden keys."""

import cltensor as clt
import pytest
import torch
from attention_calls import expected_attention
from draws import assert_same, ours
from torch.nn import functional


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


def heads(count, rows, columns):
    """A transposed view, as a model makes it."""
    return torch.randn(1, rows, count, columns).transpose(1, 2)


def attend(device, *args, **options):
    result = clt.scaled_dot_product_attention(*(ours(arg, device) for arg in args), **options)
    return torch.from_dlpack(result)


def test_a_step_of_decoding_equals_its_row_of_the_whole_sequence(device):
    query, key, value = heads(4, 210, 24), heads(2, 210, 24), heads(2, 210, 40)
    whole = attend("host", query, key, value, is_causal=True, enable_gqa=True)
    assert_same(attend(device, query, key, value, is_causal=True, enable_gqa=True), whole, None)
    for row in 0, 17, 63, 64, 150, 209:
        cache = key[:, :, : row + 1], value[:, :, : row + 1]
        step = attend(device, query[:, :, row : row + 1], *cache, enable_gqa=True)
        assert_same(step, whole[:, :, row : row + 1], row)


def test_a_causal_mask_equals_its_triangle_as_a_tensor(device):
    operands = [heads(2, 150, 16) for _ in range(3)]
    triangle = torch.ones(150, 150, dtype=torch.bool).tril()
    assert_same(
        attend(device, *operands, is_causal=True), attend(device, *operands, triangle), None
    )


def test_what_a_causal_mask_hides_cannot_spoil_a_row(device):
    query, key, value = (heads(1, 100, 16) for _ in range(3))
    clean = attend(device, query, key, value, is_causal=True)
    key[:, :, 90], value[:, :, 70, 3] = torch.nan, torch.inf
    spoiled = attend(device, query, key, value, is_causal=True)
    assert_same(spoiled[:, :, :70], clean[:, :, :70], None)
    assert spoiled[:, :, 70:90, 3].isinf().all()
    assert spoiled[:, :, 90:].isnan().all()


@pytest.mark.parametrize("queries", [3, 40])
def test_special_scores_are_treated_as_in_pytorch(device, queries):
    operands = heads(2, queries, 8), heads(2, 130, 8), heads(2, 130, 8)
    for special in -torch.inf, torch.finfo(torch.float32).min, torch.inf, torch.nan:
        mask = torch.zeros(queries, 130)
        mask[0], mask[1, :100], mask[2, 70] = special, special, special
        wanted = functional.scaled_dot_product_attention(*(x[0] for x in operands), mask)
        torch.testing.assert_close(attend(device, *operands, mask)[0], wanted, equal_nan=True)


@pytest.mark.parametrize(
    ("queries", "keys", "depth"), [(1, 4200, 8), (70, 4200, 8), (300, 70, 64), (40, 70, 512)]
)
def test_long_sequences_and_heads_keep_the_hosts_bits(device, queries, keys, depth):
    operands = heads(1, queries, depth), heads(1, keys, depth), heads(1, keys, depth)
    result = attend(device, *operands)
    assert_same(result, expected_attention(*operands), None)
    assert_same(result, attend("host", *operands), None)


def test_the_result_is_laid_out_as_pytorchs():
    transposed = heads(3, 5, 8)
    for operands in [transposed] * 3, [transposed[0]] * 3, [transposed.contiguous()] * 3:
        wanted = functional.scaled_dot_product_attention(*operands)
        assert attend("host", *operands).stride()[1:] == wanted.stride()[1:]


def test_dropout_is_refused():
    with pytest.raises(NotImplementedError, match="dropout_p"):
        attend("host", *[heads(1, 2, 4)] * 3, dropout_p=0.1)
