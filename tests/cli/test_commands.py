"""The commands, as a user types them."""

import os
import shlex

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_array_equal


def max_pool_3_2_1(image):
    padded = np.pad(image, [(0, 0), (0, 0), (1, 1), (1, 1)], constant_values=-np.inf)
    return sliding_window_view(padded, (3, 3), axis=(2, 3))[:, :, ::2, ::2].max(axis=(4, 5))


@pytest.mark.parametrize("profile", ["cpu", "gpu", "mobile"])
def test_a_photograph_gives_numpys_values_at_every_step(cltensor, device, root, profile):
    cltensor.environment.pop("CLT_PROFILE", None)
    usual = cltensor.json("compare", "neg", "random:int8:1", "--device", device)
    usual_profile = usual["device"]["profile"]
    cltensor.environment["CLT_PROFILE"] = profile
    photograph = root / "examples/astronaut.npy"
    centred = np.load(photograph).astype("f4") - 127.5
    capped = np.minimum(centred // np.float32(0.7), 100)
    pooled = max_pool_3_2_1(capped)
    steps = [
        (["sub", photograph, "127.5"], [centred]),
        (["floor_divide", "0.npy", "0.7"], [centred // np.float32(0.7)]),
        (["minimum", "0.npy", "100"], [capped]),
        (["max_pool2d", "0.npy", "kernel_size=3,3", "stride=2", "padding=1"], [pooled]),
        (["split", "0.npy", "1", "dim=1"], np.split(pooled, 3, axis=1)),
    ]
    for words, expected in steps:
        assert cltensor.json("compare", *words, "--device", device)["agree"]
        report = cltensor.json("run", *words, "-o", "{}.npy", "--device", device)
        # A driver that cannot run the cpu profile gets the gpu one.
        assert report["device"]["profile"] == (usual_profile if profile == "cpu" else profile)
        assert report["stats"]["fallbacks"] == 0
        assert len(report["results"]) == len(expected)
        for number, values in enumerate(expected):
            assert_array_equal(np.load(f"{number}.npy"), values, strict=True)


GRID = np.arange(-5, 7, dtype="i4").reshape(3, 4)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("floor_divide a.npy -3", [GRID // -3]),
        ("sub a.npy -.5 alpha=-2", [GRID.astype("f4") - 1]),
        ("sub 10 a.npy", [10 - GRID]),
        ("floor_divide -7 2", [np.array(-4)]),
        ("add other=a.npy input=1e1", [GRID.astype("f4") + 10]),
        ("maximum a.npy -inf", [GRID.astype("f4")]),
        ("to a.npy dtype=uint8", [GRID.astype("u1")]),
        ("reshape a.npy -1,6", [GRID.reshape(2, 6)]),
        ("permute a.npy '[1, 0]'", [GRID.T]),
        ("slice a.npy 1 None -1 2", [GRID[:, :-1:2]]),
        ("select a.npy 0 -1", [GRID[-1]]),
        ("as_strided a.npy 2 5 1", [GRID.ravel()[1:7:5]]),
        ("split a.npy split_size=3 dim=1", [GRID[:, :3], GRID[:, 3:]]),
        ("tensor_split a.npy 2", np.array_split(GRID, 2)),
        ("tensor_split a.npy 1,", [GRID[:1], GRID[1:]]),
        ("hsplit a.npy []", [GRID]),
        ("adaptive_max_pool2d planes.npy None,1", [GRID[None, :, -1:].astype("f4")]),
        ("max_pool1d a.npy 2 return_indices=true", [GRID[:, 1::2], np.tile([1, 3], (3, 1))]),
    ],
)
def test_arguments_are_read_as_pytorchs(cltensor, line, expected):
    np.save("a.npy", GRID)
    np.save("planes.npy", GRID[None].astype("f4"))
    cltensor("run", *shlex.split(line), "-o", "out{}.npy")
    assert len(os.listdir()) == 2 + len(expected)
    for number, values in enumerate(expected):
        assert_array_equal(np.load(f"out{number}.npy"), values, strict=True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run cube a.npy -o x.npy", "unknown op 'cube'"),
        ("run sub a.npy -o x.npy", "other is missing"),
        ("run sub a.npy 1", "-o OUT.npy"),
        ("run sub a.npy 1 2 -o x.npy", "'2' is one argument too many"),
        ("run sub a.npy 1 beta=2 -o x.npy", "no parameter 'beta'"),
        ("run sub a.npy 1 input=a.npy -o x.npy", "input is given twice"),
        ("run sub a.npy 1 alpha=0.5 -o x.npy", "alpha is the float 0.5"),
        ("run sub a.npy 99999999999999999999 -o x.npy", "does not fit 64 bits"),
        ("run pow 1 2 -o x.npy", "must be a tensor"),
        ("run sub a.npy b.npy -o x.npy", "b.npy: cannot open"),
        ("run sub a.npy . -o x.npy", ".: cannot read"),
        ("run sub a.npy random:int8:5 -o x.npy", "cannot broadcast [3,4] with [5]"),
        ("run sub a.npy random:real:5 -o x.npy", "unknown dtype 'real'"),
        ("run floor_divide a.npy a.npy -o x.npy", "division by zero"),
        ("run max_pool1d a.npy 2 stride=0 -o x.npy", "stride is [0]"),
        ("run max_pool1d a.npy 2,2 -o x.npy", "kernel_size has 2 entries"),
        ("run max_pool1d a.npy two -o x.npy", "must be an integer or a list of integers"),
        ("run chunk a.npy 3 -o x.npy", "3 results"),
        ("run chunk a.npy 2 -o x.npy -o x.npy", "named for two results"),
        ("run sub a.npy 1 -o x.npy --device tpu", "unknown device 'tpu'"),
        ("run sub a.npy 1 -o x.npy --fast", "unknown option --fast"),
        ("compare sub a.npy 1 --device host", "needs an OpenCL device"),
        ("run sub a.npy 1 -o x.npy --rtol 1", "run takes no --rtol"),
        ("diff a.npy a.npy --atol -1", "not negative"),
        ("selftest nothing", "no op"),
        ("bench nothing", "no row"),
        ("fly", "unknown command"),
    ],
)
def test_mistakes_are_named_and_write_nothing(cltensor, line, cause):
    np.save("a.npy", GRID)
    assert cause in cltensor.error(*line.split())
    assert os.listdir() == ["a.npy"]


def test_random_tensors_follow_the_seed(cltensor):
    def drawn(seed):
        cltensor("run", "contiguous", "random:int8:50x20", "--seed", seed, "-o", "r.npy")
        return np.load("r.npy")

    assert drawn(1).shape == (50, 20)
    assert drawn(1).all()
    assert_array_equal(drawn(1), drawn(1))
    assert (drawn(1) != drawn(2)).any()


def test_with_no_opencl_the_host_runs_and_compare_fails(cltensor, tmp_path):
    cltensor.environment["OCL_ICD_VENDORS"] = str(tmp_path)
    cltensor.environment.pop("OCL_ICD_FILENAMES", None)
    del cltensor.environment["CLT_DEVICE"]
    assert [device["id"] for device in cltensor.json("devices")["devices"]] == ["host"]
    report = cltensor.json("run", "sub", "random:float32:4", "1", "-o", "x.npy")
    assert report["device"]["id"] == "host"
    assert "no OpenCL device" in cltensor.error("compare", "sub", "x.npy", "1")


def test_compare_does_not_pass_an_op_that_fell_back(cltensor, device):
    cltensor.environment["CLT_PROFILE"] = "mobile"
    message = cltensor.error("compare", "sub", "random:float64:4", "1", "--device", device)
    assert "ran on the host" in message


def test_bench_gives_time_rate_and_share(cltensor):
    (row,) = cltensor.json("bench", "sub", "2^18")["rows"]
    assert row["bytes"] == 3 * 4 * 2**18
    assert row["gb_per_s"] == pytest.approx(row["bytes"] / row["microseconds"] / 1e3)
    assert row["share_of_copy"] == pytest.approx(row["gb_per_s"] / row["copy_gb_per_s"])


def test_the_examples_in_the_help_run(cltensor, device):
    for name in ["image.npy", "a.npy", "b.npy"]:
        np.save(name, np.ones((1, 2, 8, 8), "f4"))
    pages = [cltensor(*words, "--help").stdout.decode() for words in [[], ["run"], ["compare"]]]
    blocks = [page.split("Examples\n")[1].split("\n\n")[0] for page in pages]
    examples = [shlex.split(line)[1:] for block in blocks for line in block.splitlines()]
    assert len(examples) >= 8
    for words in examples:
        if words[0] != "bench":
            cltensor(*words, "--device", device)


def test_lists_of_tensors_and_text_are_arguments(cltensor):
    a = np.array([[7, -7]], "i4")
    np.save("a.npy", a)
    np.save("image.npy", np.array([[[[7, 9]]]], "u1"))
    calls = {
        ("cat", "a.npy", "a.npy", "a.npy", "dim=1"): np.tile(a, 3),
        ("div", "a.npy", "2", "rounding_mode=trunc"): np.array([[3, -3]], "i4"),
        ("interpolate", "image.npy", "scale_factor=2,1.5"): np.array([[[[7, 7, 9]] * 2]], "u1"),
        ("transpose", "a.npy", "dim0=0", "dim1=1"): a.T,
        ("index_select", "a.npy", "1", "1,1,0"): a[:, [1, 1, 0]],
        ("fused", "x, n: where(x == 7, n, x * n)", "a.npy", "-2"): np.array([[-2, 14]], "i4"),
    }
    for words, expected in calls.items():
        cltensor("run", *words, "-o", "out.npy")
        np.testing.assert_array_equal(np.load("out.npy"), expected, strict=True)
    assert "item 1 of tensors" in cltensor.error("run", "cat", "a.npy", "2", "-o", "out.npy")
