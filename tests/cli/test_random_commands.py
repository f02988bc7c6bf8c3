"""Random numbers on the command line."""

import numpy as np

# Philox's published answer for a key and a counter of zeros.
FIRST_WORDS = [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]


def drawn(cltensor, *words):
    cltensor("run", *words, "-o", "drawn.npy")
    return np.load("drawn.npy")


def test_rand_takes_a_shape_and_starts_from_the_seed_0(cltensor):
    first = drawn(cltensor, "rand", "2x2")
    assert (first.dtype, first.shape) == (np.float32, (2, 2))
    assert first.flatten().tolist() == [(word >> 8) / 2**24 for word in FIRST_WORDS]
    assert (drawn(cltensor, "rand_like", "drawn.npy") == first).all()
    for choice in "seed=1", "offset=1":
        assert (drawn(cltensor, "rand", "2,2", choice) != first).all()


def test_randint_makes_int64_unless_it_is_told_otherwise(cltensor):
    labels = drawn(cltensor, "randint", "500", "-2", "3")
    assert (labels.dtype, set(labels)) == (np.int64, {-2, -1, 0, 1, 2})
    assert drawn(cltensor, "randint", "4", "0", "9", "dtype=uint8").dtype == np.uint8


def test_a_device_draws_what_the_host_does(cltensor, device):
    assert cltensor.json("compare", "randn", "30x70", "seed=5", "--device", device)["agree"]


def test_bad_arguments_are_named(cltensor):
    assert "a shape" in cltensor.error("run", "randn", "wide", "-o", "x.npy")
    np.save("chances.npy", np.array([0.5, -0.25]))
    assert "-0.25" in cltensor.error("run", "multinomial", "chances.npy", "1", "-o", "x.npy")
