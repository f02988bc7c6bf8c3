"""Random numbers: their bits against a model of Philox, and their distributions.

Every seed is fixed, so the statistical tests cannot fail by chance.
"""

import itertools
import math
import pickle

import cltensor as clt
import numpy as np
import pytest
import torch

SEED, OFFSET = 0xFEDCBA9876543210, 0x123456789A
MASK = 2**32 - 1


def philox(counter, key):
    """Philox4x32-10, as its paper describes it."""
    for _ in range(10):
        first, second = counter[0] * 0xD2511F53, counter[2] * 0xCD9E8D57
        high = [second >> 32 ^ counter[1] ^ key[0], first >> 32 ^ counter[3] ^ key[1]]
        counter = [high[0], second & MASK, high[1], first & MASK]
        key = [(key[0] + 0x9E3779B9) & MASK, (key[1] + 0xBB67AE85) & MASK]
    return counter


def words(count):
    stream, key = [OFFSET & MASK, OFFSET >> 32], [SEED & MASK, SEED >> 32]
    blocks = (philox([block, 0, *stream], key) for block in itertools.count())
    return list(itertools.islice(itertools.chain.from_iterable(blocks), count))


def long_words(count):
    halves = words(2 * count)
    return [low | high << 32 for low, high in zip(halves[::2], halves[1::2], strict=True)]


def generator():
    return clt.Generator().set_state((SEED, OFFSET))


def draw(maker, *args, device="host", **options):
    return torch.from_dlpack(maker(*args, generator=generator(), device=device, **options))


def sample(probabilities, *args, device="host"):
    placed = clt.asarray(probabilities, device=device)
    return torch.from_dlpack(clt.multinomial(placed, *args, generator=generator()))


def assert_frequencies(counts, chances):
    """Pearson's statistic must lie within five of its standard deviations."""
    wanted = chances / chances.sum() * counts.sum()
    assert not counts[wanted == 0].any()
    statistic = ((counts - wanted) ** 2 / wanted)[wanted > 0].sum()
    freedom = (wanted > 0).sum() - 1
    assert abs(statistic - freedom) < 5 * math.sqrt(2 * freedom)


def assert_uniform(values, bins=1000):
    assert_frequencies(torch.histc(values.double(), bins, 0, 1), torch.ones(bins))


def test_the_model_gives_the_published_answers():
    pi = [0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344, 0xA4093822, 0x299F31D0]
    assert philox([0] * 4, [0] * 2) == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]
    assert philox([MASK] * 4, [MASK] * 2) == [0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD]
    assert philox(pi[:4], pi[4:]) == [0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1]


@pytest.mark.parametrize(("dtype", "digits"), [("float32", 24), ("float16", 11), ("bfloat16", 8)])
def test_rand_is_the_top_bits_of_each_word(dtype, digits, device):
    got = draw(clt.rand, 4099, dtype=getattr(clt, dtype), device=device)
    assert got.tolist() == [(word >> 32 - digits) / 2**digits for word in words(4099)]


def test_a_float64_takes_two_words(device):
    wanted = [(word >> 33) / 2**31 + ((word & MASK) >> 10) / 2**53 for word in long_words(1031)]
    assert draw(clt.rand, 1031, dtype=clt.float64, device=device).tolist() == wanted


@pytest.mark.parametrize(
    ("dtype", "low", "high"),
    [
        ("int64", -(2**63), 2**63 - 1),
        ("int64", 5, 10**10),
        ("uint8", 0, 256),
        ("bool", 0, 2),
        ("float32", -(2**24), 2**24 + 1),
    ],
)
def test_randint_scales_two_words_to_its_range(dtype, low, high, device):
    got = draw(clt.randint, low, high, (1031,), dtype=getattr(clt, dtype), device=device)
    assert got.tolist() == [low + (word * (high - low) >> 64) for word in long_words(1031)]


def test_randn_is_box_and_mullers_transform(device):
    pairs = np.array(words(4098)).reshape(-1, 2)
    fraction = (pairs[:, 0] >> 1).astype("f4") * np.float32(2**-31) + np.float32(2**-32)
    angle = ((pairs[:, 1] >> 8) / 2**24 - 0.5 + pairs[:, 1] % 4) * math.pi / 2
    wanted = np.sqrt(-2 * np.log(fraction.astype("f8"))) * [np.cos(angle), np.sin(angle)]
    got = draw(clt.randn, 4098, device=device)
    np.testing.assert_allclose(got, wanted.T.flatten(), rtol=5e-7)
    assert torch.equal(draw(clt.randn, 4098, dtype=clt.float16, device=device), got.half())


@pytest.mark.parametrize("dtype", [clt.float32, clt.float64])
def test_the_floats_have_their_distributions_and_neighbours_are_independent(dtype):
    normal = draw(clt.randn, 10**6, dtype=dtype)
    assert 4.3 < normal.abs().max() < 6
    for uniform in draw(clt.rand, 10**6, dtype=dtype), torch.special.ndtr(normal):
        assert_uniform(uniform)
        cells = (uniform.view(-1, 4) * 5).floor().clamp(max=4)
        assert_uniform((cells.double() @ 5.0 ** torch.arange(4).double() + 0.5) / 625, 625)


def test_every_integer_is_as_likely():
    assert_frequencies((draw(clt.randint, -7, 300, (10**6,)) + 7).bincount(), torch.ones(307))


def test_the_layout_changes_no_number(device):
    wanted = draw(clt.randn, 3, 5, 7)
    turned = clt.empty(7, 3, 5, device=device).permute(1, 2, 0)
    like = clt.randn_like(turned, generator=generator())
    assert like.stride() == turned.stride()
    assert like.tolist() == wanted.tolist()
    for key in np.s_[1:106], np.s_[:210:2]:
        whole = clt.zeros(212, device=device)
        clt.randn(3, 5, 7, generator=generator(), out=whole[key].reshape(3, 5, 7))
        guarded = torch.zeros(212)
        guarded[key] = wanted.flatten()
        assert whole.tolist() == guarded.tolist()


def test_a_seed_repeats_a_sequence_of_calls():
    def calls():
        return [clt.rand(5, device="host").tolist() for _ in range(2)]

    assert clt.manual_seed(-1) is clt.default_generator
    assert clt.initial_seed() == 2**64 - 1
    first = calls()
    copy = pickle.loads(pickle.dumps(clt.default_generator))
    later = calls()
    assert len({tuple(each) for each in first + later}) == 4
    assert clt.rand(5, generator=copy, device="host").tolist() == later[0]
    clt.manual_seed(2**64 - 1)
    assert calls() == first
    assert clt.seed() == clt.initial_seed()
    assert calls() != first


@pytest.mark.parametrize(
    "call",
    [
        lambda m: m.rand(2, 3),
        lambda m: m.randn((2, 0)),
        lambda m: m.randn(()),
        lambda m: m.rand(size=(2, 3)),
        lambda m: m.randint(5, (2, 3)),
        lambda m: m.randint(5, size=(2,)),
        lambda m: m.randint(high=5, size=[2]),
        lambda m: m.randint(-5, 5, (), dtype=m.int8),
        lambda m: m.randint(5, (2,), out=m.empty(0, dtype=m.int32)),
        lambda m: m.randint_like(m.ones(4, dtype=m.float16), 7),
        lambda m: m.rand_like(m.arange(4), dtype=m.float64),
        lambda m: m.ones(2, 4).multinomial(3),
        lambda m: m.multinomial(m.ones(0, 4), 3),
    ],
)
def test_a_call_gives_pytorchs_shape_and_dtype(call):
    got, wanted = torch.from_dlpack(call(clt).to("host")), call(torch)
    assert (got.dtype, got.shape) == (wanted.dtype, wanted.shape)


@pytest.mark.parametrize(
    ("call", "text"),
    [
        (lambda: clt.rand(3, dtype=clt.int32), "must be a float"),
        (lambda: clt.randn(2, -1), "negative"),
        (lambda: clt.randint(3, 3, (2,)), "below high"),
        (lambda: clt.randint(0, 257, (2,), dtype=clt.uint8), "uint8 does not hold"),
        (lambda: clt.randint(0, 300, (2,), dtype=clt.bfloat16), "bfloat16 does not hold"),
        (lambda: clt.randint(3, 5), "size is missing"),
        (lambda: clt.rand(3, generator=torch.Generator()), "cltensor.Generator"),
        (lambda: clt.manual_seed(2**64), "64 bits"),
        (lambda: clt.manual_seed(0.5), "integer"),
        (lambda: clt.multinomial(clt.arange(3), 1), "must be floats"),
        (lambda: clt.multinomial(clt.ones(1, 2, 3), 1), "1 or 2 dims"),
        (lambda: clt.multinomial(clt.ones(2, 0), 1, True), "0 categories"),
        (lambda: clt.multinomial(clt.ones(3), 0), "at least 1"),
        (lambda: clt.multinomial(clt.ones(3), 4), "without replacement"),
    ],
)
def test_a_bad_call_names_its_cause(call, text):
    with pytest.raises(clt.Error, match=text):
        call()


@pytest.mark.parametrize("replacement", [False, True])
@pytest.mark.parametrize(
    ("row", "text"),
    [([1, -0.5], "is -0.5"), ([1, math.nan], "NaN"), ([math.inf, 1], "inf"), ([0, -0.0], "all 0")],
)
def test_bad_probabilities_are_refused_and_nothing_is_written(row, text, replacement, device):
    out = clt.full((2, 2), 9, device=device)
    with pytest.raises(clt.ArgumentError, match=f"multinomial: .*{text}"):
        clt.asarray([[1.0, 1.0], row], device=device).multinomial(2, replacement, out=out)
    assert out.tolist() == [[9, 9], [9, 9]]


@pytest.mark.parametrize("categories", [6, 64, 1001])
@pytest.mark.parametrize("scale", [1e-38, 1.0, 3e38])
def test_draws_with_replacement_follow_each_rows_probabilities(categories, scale):
    chances = 0.1 + 0.9 * torch.rand(2, categories, generator=torch.manual_seed(0))
    chances[0, 0] = chances[1, -1] = chances[1, 2] = 0
    for row, drawn in zip(chances, sample(chances * scale, 200_000, True), strict=True):
        assert_frequencies(drawn.bincount(minlength=categories), row)


@pytest.mark.parametrize("dtype", [torch.float16, torch.float32, torch.float64])
def test_draws_without_replacement_follow_the_probabilities_of_what_is_left(dtype):
    chances = torch.tensor([4, 0, 1, 8, 2, 0.5, 3]) / 18.5
    rows = (chances * 18.5).to(dtype).expand(100_000, 7)
    assert_frequencies(sample(rows, 1)[:, 0].bincount(), chances)
    first, second = sample(rows, 2).T
    of_pairs = (chances[:, None] * chances / (1 - chances[:, None])).fill_diagonal_(0)
    assert_frequencies((7 * first + second).bincount(minlength=49), of_pairs.flatten())


def test_a_category_of_probability_0_is_drawn_only_when_no_other_is_left():
    assert sample(torch.tensor([0, 1e-40, 0, 3e38]), 4).tolist() == [3, 1, 0, 2]


@pytest.mark.parametrize(("samples", "replacement"), [(1, False), (40, False), (500, True)])
def test_a_device_draws_the_hosts_categories(samples, replacement, device):
    chances = torch.rand(1100, 3, generator=torch.manual_seed(0)).T
    wanted = sample(chances.contiguous(), samples, replacement)
    assert torch.equal(sample(chances, samples, replacement, device=device), wanted)
