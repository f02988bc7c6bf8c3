"""Subscripts with lists, masks and tensors, and what the ops that index promise beyond PyTorch."""

import cltensor as clt
import numpy as np
import pytest
import torch
from draws import Draws, assert_same, ours
from indexing_ops import assigned, in_turn, indexing_calls, numbered
from test_parity import steps

MASK = torch.tensor([True, False, True, True])
PARTS = [0, -1, None, ..., slice(None), slice(None), slice(1, None, 2), True, False, MASK]
PARTS += [[0, 2, -1], [], [[1], [3]], [True, True, False, True], torch.tensor([2, 2, 0]), [4]]
PARTS += [torch.tensor(1), torch.tensor([-4]).int(), MASK[:, None] & MASK, torch.tensor(True)]


def test_subscripts_read_and_write_as_in_pytorch(device):
    draws = Draws("subscripts", device)
    for _ in range(400):
        theirs = draws.tensor([4] * draws.randint(1, 4), "int32", may_repeat=False)
        mine = ours(theirs, device)
        key = tuple(draws.sample(PARTS, draws.randint(1, 3)))
        our_key = tuple(ours(part, draws.choice(["host", device])) for part in key)
        try:
            wanted = theirs[key]
        except IndexError:
            if not any(part is False or part == [] for part in key if not torch.is_tensor(part)):
                with pytest.raises(IndexError):
                    mine[our_key]
            continue
        assert_same(mine[our_key], wanted, key)
        value = draws.tensor([1, *draws.part_of(list(wanted.shape))], "int32")
        value = draws.choice([7, value])
        mine[our_key] = ours(value, "host")
        values = torch.as_tensor(value, dtype=torch.int32).expand(1, *wanted.shape)
        assert_same(mine, in_turn(theirs, numbered(theirs)[key], values, assigned), key)


@pytest.mark.parametrize("name", ["index", "index_put", "scatter", "index_add", "flip", "tril"])
def test_results_are_laid_out_as_pytorchs(name):
    draws = Draws("layouts", name)
    for args, _ in indexing_calls(draws, name):
        try:
            wanted = getattr(torch.ops.aten, name)(*args)
            got = getattr(clt, name)(*ours(args, "host"))
        except (RuntimeError, IndexError, clt.Error):
            continue
        if wanted.numel() and 0 not in args[0].stride():
            assert steps(got) == steps(wanted), [args[0].shape, args[0].stride(), *args[1:]]


@pytest.mark.parametrize("width", [1, 3, 64])
def test_many_repeated_indices_take_effect_in_order(width, device):
    generator = np.random.default_rng(width)
    index = generator.integers(0, 50, 5000)
    values = generator.standard_normal((5000, width), np.float32)
    sums, lasts = np.zeros((2, 50, width), np.float32)
    for position, row in zip(index, values, strict=True):
        sums[position] += row
        lasts[position] = row
    index, values = (clt.asarray(array, device=device) for array in (index, values))
    zeros = clt.zeros(sums.shape, device=device)
    assert_same(zeros.index_add(0, index, values), torch.from_numpy(sums), width)
    assert_same(zeros.index_put([index], values), torch.from_numpy(lasts), width)


def test_values_and_indices_may_overlap_what_is_written(device):
    x = clt.asarray([1, 2, 3, 0], device=device)
    x[x] = x
    assert x.tolist() == [0, 1, 2, 3]
    x[[1, 2, 3]] = x[:3]
    assert x.tolist() == [0, 0, 1, 2]
    assert x.scatter_add_(0, x, x).tolist() == [0, 1, 3, 2]
    x[x > 1] += 10
    assert x.tolist() == [0, 1, 13, 12]
