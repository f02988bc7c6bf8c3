"""The bounds of docs/semantics.md, against values of higher precision."""

import math

import cltensor as clt
import mpmath
import numpy as np
import pytest
import torch
from oracle import ULPS

WIDE = np.longdouble


def erf(x):
    def exact(value):
        with mpmath.workprec(80):
            return WIDE(
                str(
                    mpmath.erf(float(value))
                    + mpmath.exp(-(float(value) ** 2))
                    * float(value - WIDE(float(value)))
                    * 2
                    / mpmath.sqrt(mpmath.pi)
                )
            )

    return np.array([exact(value) for value in np.clip(x, -9, 9)])


def erfc(x):
    with mpmath.workprec(80):
        return np.array([WIDE(str(mpmath.erfc(float(value)))) for value in np.clip(x, -9, 30)])


def elu(x, alpha=1):
    return np.where(x > 0, x, alpha * np.expm1(x))


EXACT = {
    "exp": np.exp,
    "log": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "tanh": np.tanh,
    "erf": erf,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "silu": lambda x: x / (1 + np.exp(-x)),
    "gelu": lambda x: x / 2 * (1 + erf(x / np.sqrt(WIDE(2)))),
    "pow": np.power,
    "erfc": erfc,
    "logit": lambda x: np.log(x / (1 - x)),
    "logsigmoid": lambda x: -np.logaddexp(0, -x),
    "softplus": lambda x: np.where(x > 20, x, np.logaddexp(0, x)),
    "mish": lambda x: x * np.tanh(np.logaddexp(0, x)),
    "elu": elu,
    "celu": elu,
    "selu": lambda x: WIDE("1.0507009873554804934") * elu(x, WIDE("1.6732632423543772848")),
}
for same in (
    "exp2",
    "expm1",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "tan",
    "sinh",
    "cosh",
    "hypot",
):
    EXACT[same] = getattr(np, same)
for inverse in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh"):
    EXACT[f"a{inverse}"] = getattr(np, f"arc{inverse}")


def sample(dtype, count, seed):
    """Ordinary sizes, the ranges of exp, near multiples of pi / 2, and every exponent."""
    random = np.random.default_rng(seed)
    bits = random.integers(0, 256, count * np.dtype(dtype).itemsize, np.uint8).view(dtype)
    turns = random.integers(0, 10**6, count) * (math.pi / 2)
    ranges = [random.uniform(-reach, reach, count) for reach in (1.5, 8, 110, 760)]
    values = np.concatenate([bits, *(part.astype(dtype) for part in [turns, *ranges])])
    return values[np.isfinite(values)]


def arguments(name, dtype, count):
    x = sample(dtype, count, 0)
    if name in ("atan2", "hypot", "logaddexp"):
        # The pairs are of one kind in the first half, and of any two kinds in the second.
        others = np.concatenate([np.roll(x, 1), np.random.default_rng(1).permutation(x)])
        return [np.tile(x, 2), others]
    if name != "pow":
        return [x]
    x = np.abs(x[(x != 0) & (np.abs(x) != 1)])
    reach = np.log(np.finfo(dtype).max) / np.log(x.astype(WIDE))
    return [x, (reach * np.random.default_rng(1).uniform(-1.05, 1.05, len(x))).astype(dtype)]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", EXACT)
def test_a_function_is_within_its_bound_and_the_same_on_the_device(name, dtype, device):
    limits = np.finfo(dtype)
    args = arguments(
        name, dtype, 600 if name in ("erf", "erfc", "gelu") or device != "host" else 20000
    )
    got = getattr(clt, name)(*(clt.asarray(x, device=device) for x in args)).numpy()
    on_host = getattr(clt, name)(*(clt.asarray(x, device="host") for x in args)).numpy()
    np.testing.assert_array_equal(got, on_host)
    with np.errstate(all="ignore"):
        exact = EXACT[name](*(x.astype(WIDE) for x in args))
        rounded = exact.astype(dtype)
        scale = np.abs(args[0] if name == "gelu" else rounded)
        least_scale = 1 if name in ("logit", "logaddexp") else 0
        error = np.abs(got - exact) / np.spacing(np.maximum(scale, least_scale))
    excused = (got == rounded) | (np.isnan(got) & np.isnan(exact))
    if name in ("sigmoid", "silu"):  # they give 0 where exp(-x) overflows
        excused |= (got == 0) & (args[0] < 1 - np.log(limits.max))
    if name == "mish":  # it keeps only the digits of a denormal exp(x)
        excused |= (args[0] < np.log(limits.tiny)) & (np.abs(got - exact) < limits.tiny / 1000)
    assert (error[~excused] <= ULPS[name]).all(), np.nanmax(error[~excused])


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_pow_is_within_its_bound_where_it_magnifies_the_logarithms_error_most(dtype, device):
    """The series is at its worst for a base near 2 ** ±0.5, and the result is near overflow."""
    random = np.random.default_rng(2)
    x = (2 ** (random.choice([-1, 1], 100_000) * random.uniform(0.48, 0.5, 100_000))).astype(dtype)
    reach = np.log(np.finfo(dtype).max) / np.log(x)
    y = (reach * random.choice([-1, 1], len(x)) * random.uniform(0.9, 0.99, len(x))).astype(dtype)
    got = clt.pow(clt.asarray(x, device=device), clt.asarray(y, device=device)).numpy()
    exact = x.astype(WIDE) ** y.astype(WIDE)
    assert (np.abs(got - exact) / np.spacing(exact.astype(dtype))).max() <= ULPS["pow"]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_whole_powers_and_their_logarithms_are_exact(dtype):
    limits = np.finfo(dtype)
    exponents = np.arange(limits.minexp - limits.nmant, limits.maxexp)
    powers = np.ldexp(1.0, exponents).astype(dtype)
    assert clt.exp2(clt.asarray(exponents.astype(dtype), device="host")).tolist() == powers.tolist()
    assert clt.log2(clt.asarray(powers, device="host")).tolist() == exponents.tolist()
    tens = np.array([10**n for n in range(11)], dtype)
    assert clt.log10(clt.asarray(tens, device="host")).tolist() == list(range(11))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", [name for name in EXACT if hasattr(math, name) and name != "pow"])
def test_zeros_infinities_and_nans_give_what_c_requires(name, dtype):
    values = np.array([0.0, -0.0, 1, -1, np.inf, -np.inf, np.nan], dtype)
    args = np.meshgrid(values, values) if name in ("atan2", "hypot") else [values]
    got = getattr(clt, name)(*(clt.asarray(x, device="host") for x in args)).numpy()
    wanted = getattr(torch, name)(*map(torch.from_numpy, args)).numpy()
    np.testing.assert_allclose(got, wanted, 4 * np.finfo(dtype).eps)
    assert (np.signbit(got) == np.signbit(wanted))[~np.isnan(wanted)].all()


def test_powers_that_a_float_holds_are_exact(device):
    pairs = [(b, e) for b in range(2, 200) for e in range(25) if b**e < 2**24]
    bases, exponents = (
        clt.asarray(column, clt.float32, device) for column in zip(*pairs, strict=True)
    )
    assert (bases**exponents).tolist() == [b**e for b, e in pairs]


@pytest.mark.parametrize("shape", [(3_000_000, 1), (300_000, 7), (5000, 300)])
def test_a_sum_is_as_accurate_as_pytorchs(shape):
    errors = np.zeros(2)
    for seed in range(6):
        values = torch.rand(shape, generator=torch.manual_seed(seed))
        for each, dim in [(values, 0), (values.T.contiguous(), 1)]:
            sums = [torch.from_dlpack(clt.from_dlpack(each).sum(dim)), each.sum(dim)]
            errors += [float((s - each.double().sum(dim)).square().mean()) for s in sums]
    assert errors[0] ** 0.5 <= 1.25 * errors[1] ** 0.5


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize("name", ["gelu", "log", "tanh"])
def test_a_large_tensor_of_halves_gets_the_bits_of_its_small_pieces(name, dtype):
    """The host looks a large one up in a table."""
    bits = torch.randperm(2**20 + 9, generator=torch.manual_seed(0)).to(torch.int16)
    whole = clt.from_dlpack(bits.view(dtype))[3:]
    op = getattr(clt, name)
    expected = torch.from_dlpack(clt.cat([op(piece) for piece in whole.split(50_000)]))
    assert torch.equal(torch.from_dlpack(op(whole)).view(torch.int16), expected.view(torch.int16))
    op(whole, out=whole)
    assert torch.equal(bits[3:], expected.view(torch.int16))
