"""Seeded random operands, made alike in PyTorch and in cltensor."""

import math
import os
import random
from dataclasses import dataclass

import cltensor as clt
import numpy as np
import torch

ARITHMETIC = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64".split()  # noqa: SIM905
FLOATS = ARITHMETIC[-4:]
DTYPES = [*ARITHMETIC, "uint16", "uint32", "uint64"]
SPECIAL = [0.0, -0.0, math.inf, -math.inf, math.nan, 1e-40, 6e-8, 65504.0, 3e38, 2.0**24, 0.1]


class Draws(random.Random):
    def __init__(self, *name):
        super().__init__(repr((os.environ.get("CLT_TEST_SEED"), name)))
        self.numpy = np.random.default_rng(self.getrandbits(64))

    def chance(self, probability):
        return self.random() < probability

    def shape(self, least_rank=0, most_rank=4):
        sizes = [0, *[1, 2, 3, 4, 6, 9, 37] * 3]
        return [self.choice(sizes) for _ in range(self.randint(least_rank, most_rank))]

    def part_of(self, shape):
        """A shape that broadcasts to the given one."""
        if self.chance(0.5):
            return shape
        return [1 if self.chance(0.3) else size for size in shape[self.randint(0, len(shape)) :]]

    def number(self, kind):
        if kind is bool:
            return self.chance(0.5)
        if kind is int:
            return self.choice([self.randint(-9, 9), self.randint(-300, 300), 2**40 + 3, -(2**63)])
        return self.choice([self.uniform(-9, 9), self.uniform(-1e5, 1e5), self.choice(SPECIAL)])

    def values(self, count, name, nonzero, tame=False):
        dtype = getattr(torch, name)
        rare = self.numpy.random(count) < self.choice([0, 0.02, 0.3])
        if dtype.is_floating_point:
            values = self.numpy.integers(-40, 40, count) * self.choice([1.0, 0.1, 0.37, 1234.567])
            values[rare] = self.numpy.choice(SPECIAL, rare.sum())
            if tame:  # for sums, where the order would decide whether large values overflow
                values = np.where(
                    np.isfinite(values) & (abs(values) > 50), np.nan_to_num(values) % 3, values
                )
                values[rare & (self.numpy.random(count) > 20 / count)] = 0.25
            return torch.from_numpy(values).to(dtype)
        if dtype is torch.bool:
            return torch.from_numpy((self.numpy.random(count) < 0.5) | nonzero)
        limits = np.iinfo(name)
        values = self.numpy.integers(limits.min, limits.max, count, name, endpoint=True)
        values >>= self.numpy.integers(0, limits.bits, count, name)
        values[rare] = self.numpy.choice(np.array([limits.min, limits.max, 0], name), rare.sum())
        if nonzero:
            values[values.astype("u1") == 0] = 1
        return torch.from_numpy(values)

    def tensor(self, shape, dtype, nonzero=False, may_repeat=True, tame=False):
        """Often a view: permuted, with gaps, at an offset or expanded."""
        order = list(reversed(range(len(shape))))
        if self.chance(0.3):
            self.shuffle(order)
        plain = self.chance(0.5)
        strides = [0] * len(shape)
        stride = 1 if plain else self.choice([1, 1, 2])
        for dim in order:
            if plain or not (may_repeat and self.chance(0.1)):
                strides[dim] = stride
                stride = stride * max(shape[dim], 1) + (0 if plain else self.choice([0, 0, 3]))
        offset = 0 if plain else self.randint(0, 5)
        return self.values(offset + stride, dtype, nonzero, tame).as_strided(shape, strides, offset)


def ours(value, device):
    """The same argument for cltensor. A tensor keeps its whole storage, strides and offset."""
    if isinstance(value, torch.dtype):
        return getattr(clt, str(value).removeprefix("torch."))
    if isinstance(value, list):
        return [ours(item, device) for item in value]
    if not isinstance(value, torch.Tensor):
        return value
    storage = value.as_strided([value.untyped_storage().nbytes() // value.element_size()], [1], 0)
    copied = clt.asarray(storage, device=device, copy=True)
    return copied.as_strided(value.shape, value.stride(), value.storage_offset())


@dataclass
class Near:
    """A result that may be off by half an ULP of its dtype, and by `slack` besides."""

    exact: torch.Tensor  # float64
    dtype: torch.dtype
    slack: torch.Tensor | float = 0.0


def assert_near(got, expected, context):
    assert (got.dtype, got.shape) == (expected.dtype, expected.exact.shape), context
    limits = torch.finfo(got.dtype)
    exact, got = expected.exact, got.double()
    allowed = expected.slack + (exact.abs() / 2).clamp(min=limits.tiny) * limits.eps
    rounded = exact.to(expected.dtype).double()
    good = (got == rounded) | (got.isnan() & exact.isnan())
    good |= exact.isfinite() & ((got.clamp(-limits.max, limits.max) - exact).abs() <= allowed)
    assert good.all(), f"ours {got[~good][:3]}, exact {exact[~good][:3]} in {context}"


def assert_same(actual, expected, context):
    """Dtype, shape and bits, but for those of a NaN."""
    got = torch.from_dlpack(actual)
    if isinstance(expected, Near):
        return assert_near(got, expected, context)
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape), context
    if got.is_floating_point():
        got, expected = (
            t.double().nan_to_num(1.25e300, math.inf, -math.inf) for t in (got, expected)
        )
    if got.numpy().tobytes() != expected.numpy().tobytes():
        pairs = zip(got.flatten().tolist(), expected.flatten().tolist(), strict=True)
        wrong = [(i, a, b) for i, (a, b) in enumerate(pairs) if repr(a) != repr(b)]
        raise AssertionError(f"(index, ours, expected): {wrong[:3]} in {context}")
