"""Reductions of pieces, and of views that are far larger than their storage."""

import subprocess
import sys

import cltensor as clt
import numpy as np
import pytest
import torch


def same_bits(a, b):
    return a.shape == b.shape and a.numpy().tobytes() == b.numpy().tobytes()


def test_a_float_sum_does_not_depend_on_the_sizes_of_the_kept_dims(device):
    random = np.random.default_rng(13)
    for _ in range(150 if device == "host" else 25):
        rank = random.integers(3, 6)
        stored = random.standard_normal(random.integers(2, 9, rank), np.float32)
        whole = clt.asarray(stored, device=device).permute(*random.permutation(rank).tolist())
        kept, *others = random.permutation(rank).tolist()
        dims = others[: random.integers(2, rank)]
        position = int(random.integers(whole.shape[kept]))
        expected = whole.sum(dims, keepdim=True).narrow(kept, position, 1)
        piece = whole.narrow(kept, position, 1)
        assert same_bits(piece.sum(dims, keepdim=True), expected)
        assert same_bits(piece.clone().sum(dims, keepdim=True), expected)


def test_a_channel_has_the_same_mean_alone(device):
    images = np.random.default_rng(1).standard_normal((8, 3, 28, 28), np.float32)
    alone = clt.asarray(images[:, 1:2].copy(), device=device).mean((0, 2, 3))
    assert same_bits(alone, clt.asarray(images, device=device).mean((0, 2, 3))[1:2])


def test_a_window_has_the_same_mean_among_few_windows_as_among_many(device):
    image = clt.asarray(np.random.default_rng(2).random(90 * 90, np.float32), device=device)
    many, few = (image.as_strided((n, n, 11, 11), (90, 1, 90, 1)).mean((2, 3)) for n in (80, 2))
    assert same_bits(few, many[:2, :2].contiguous())


# Each has more than a batch of elements, as sizes, strides and the dims to reduce.
LARGE_VIEWS = {
    "sliding windows": ((310, 301, 7, 9), (400, 1, 400, 1), (2, 3)),
    "one long line": ((61, 100_003), (0, 1), (0, 1)),
    "a few long lines": ((2, 1700, 1301, 3), (5, 0, 7, 1), (1, 2)),
    "many short lines": ((1000, 999, 5), (3, 100, 1), (2,)),
}


@pytest.fixture(params=LARGE_VIEWS)
def large(request, device):
    """The view, its twin in PyTorch, and the dims. Small integers add up exactly in any order."""
    sizes, strides, dims = LARGE_VIEWS[request.param]
    stored = torch.randint(-99, 100, (130_000,), generator=torch.Generator().manual_seed(3)).float()
    ours = clt.asarray(stored.numpy(), device=device)
    return ours.as_strided(sizes, strides), stored.as_strided(sizes, strides), dims


def test_large_views_give_pytorchs_answers(large):
    view, twin, dims = large
    dim = dims[0] if len(dims) == 1 else None
    for ours, expected in [
        (view.sum(dims, dtype=clt.int64), twin.sum(dims, dtype=torch.int64)),
        (view.sum(dims), twin.double().sum(dims).float()),
        (view.amin(dims), twin.amin(dims)),
        (view.all(dims), twin.all(dims)),
        (view.argmax(dim), twin.argmax(dim)),
    ]:
        assert torch.equal(torch.from_dlpack(ours), expected)


def test_a_position_beyond_the_first_batch_is_found(device):
    stored = np.zeros(3000 + 2 * 2000, np.float32)
    stored[-2] = 1
    view = clt.asarray(stored, device=device).as_strided((2001, 3000), (2, 1))
    assert view.argmax().item() == 2000 * 3000 + 2998


def test_batches_add_in_the_order_of_a_dense_copy(device):
    row = clt.asarray(np.random.default_rng(4).standard_normal(100_003, np.float32), device=device)
    assert same_bits(row.expand(61, -1).sum(), row.expand(61, -1).contiguous().sum())


def test_topk_of_sliding_windows(device):
    stored = torch.randperm(130_000, generator=torch.Generator().manual_seed(5)).float()
    layout = (1000, 999, 5), (3, 100, 1)
    found = clt.asarray(stored.numpy(), device=device).as_strided(*layout).topk(2)
    for ours, expected in zip(found, stored.as_strided(*layout).topk(2), strict=True):
        assert torch.equal(torch.from_dlpack(ours), expected)


@pytest.mark.parametrize(
    "call",
    [
        "image.as_strided((400, 400, 25, 25), (630, 1, 630, 1)).mean((2, 3))",
        "image.expand(250, -1).sum()",
        "image.expand(250, -1).sum(1, dtype=clt.float64)",
        "image.expand(1000, -1).any(0)",
        "image.expand(250, -1).argmax()",
        "image.as_strided((400, 400, 600), (3, 7, 1)).topk(1)",
    ],
)
def test_a_large_view_is_not_copied_whole(call):
    """A copy would take 400 MB."""
    code = f"""if True:
        import cltensor as clt
        image = clt.ones(630 * 630, device="host")
        {call}
        print(clt.stats("host")["bytes_peak"])
    """
    assert int(subprocess.check_output([sys.executable, "-c", code])) < 40 << 20
