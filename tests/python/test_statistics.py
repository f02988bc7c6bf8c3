"""What random calls seldom reach in the statistics, the norms and the sorts."""

import cltensor as clt
import numpy as np
import pytest
import torch
from draws import assert_same, ours
from oracle import expected


def noise(*shape, dtype=torch.float32):
    return torch.randn(shape, generator=torch.Generator().manual_seed(7)).to(dtype)


def result_of(name, input, device, **options):
    """Checks it against PyTorch's."""
    converted = {key: ours(value, device) for key, value in options.items()}
    result = getattr(clt, name)(ours(input, device), **converted)
    assert_same(result, expected(name, [input], options), name)
    return torch.from_dlpack(result)


@pytest.mark.parametrize("dim", [0, 1, None])
def test_the_variance_of_large_close_values_loses_no_digits(dim, device):
    result_of("var", noise(1500, 70) + 1e6, device, dim=dim)


def test_constant_values_have_no_variance_and_normalise_to_zeros(device):
    constant = ours(torch.full((2, 6, 1500), 1234.567), device)
    assert not torch.from_dlpack(clt.var(constant, (0, 2))).any()
    assert not torch.from_dlpack(clt.group_norm(constant, 2)).any()


@pytest.mark.parametrize(
    ("name", "options"), [("group_norm", {"num_groups": 4}), ("instance_norm", {})]
)
def test_a_norm_has_the_same_bits_in_any_layout_batch_and_device(name, options, device):
    image = noise(3, 140, 33, 35) + 1e4
    options = options | {"weight": noise(140)}
    planar = result_of(name, image, "host", **options)
    last = result_of(name, image.contiguous(memory_format=torch.channels_last), device, **options)
    assert last.is_contiguous(memory_format=torch.channels_last)
    assert torch.equal(last, planar)
    assert torch.equal(result_of(name, image[1:2], device, **options), planar[1:2])


@pytest.mark.parametrize("name", ["var", "vector_norm", "logsumexp", "log_softmax", "cumsum"])
def test_a_line_has_the_same_bits_alone_and_in_either_direction(name, device):
    rows = noise(20, 4500)
    along = result_of(name, rows, "host", dim=1)
    across = result_of(name, rows.t().contiguous(), device, dim=0)
    assert torch.equal(across.t(), along)
    assert torch.equal(result_of(name, rows[3], device, dim=0), along[3])


@pytest.mark.parametrize("length", [8200, 65600])
@pytest.mark.parametrize("name", ["rms_norm", "log_softmax"])
def test_long_lines_have_the_hosts_bits(name, length, device):
    options = {"dim": 1} if name == "log_softmax" else {"normalized_shape": length}
    lines = noise(8 if length < 10000 else 1, length)
    assert torch.equal(*(result_of(name, lines, where, **options) for where in ("host", device)))


def test_a_long_product_is_accurate(device):
    result_of("prod", 1 + noise(3, 5000) / 200, device, dim=1)


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.int16, torch.uint8])
def test_long_lines_are_sorted_stably(dtype, descending, device):
    if device != "host" and dtype is not torch.float32:
        pytest.skip("each size of element compiles its own kernels")
    values = (noise(2, 41000) * 100).round()
    if dtype.is_floating_point:
        values[:, ::97], values[:, 5::89] = torch.nan, -torch.nan
    values = values.to(dtype if dtype.is_floating_point else torch.int64).to(dtype)
    for lines, dim in (values, 1), (values.t().contiguous(), 0):
        wanted = torch.sort(lines, dim=dim, descending=descending, stable=True)
        got = clt.sort(ours(lines, device), dim, descending)
        assert_same(got.values, wanted.values, dim)
        assert_same(got.indices, wanted.indices, dim)
        best = clt.topk(ours(lines, device), 9000, dim, largest=descending)
        assert_same(best.indices, wanted.indices.narrow(dim, 0, 9000), dim)


def test_training_is_unsupported():
    image, ones = clt.asarray(np.ones((2, 3, 4), "f4")), clt.asarray(np.ones(3, "f4"))
    with pytest.raises(NotImplementedError, match="only inference"):
        clt.batch_norm(image, ones, ones, training=True)
    with pytest.raises(NotImplementedError, match="only inference"):
        clt.instance_norm(image, ones, ones)
