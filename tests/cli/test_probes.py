"""First-use probes, against drivers that are planted to be wrong."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from families import CALLS

# None of these knows anything of the kernels' source.
FAST_MATH = {"PLANT_OPTIONS": "-cl-fast-relaxed-math"}
UNFUSED = {
    "PLANT_PROLOGUE": """
        #undef fma
        #define fma(a, b, c) ((a) * (b) + (c))
        #define __builtin_fmaf(a, b, c) ((a) * (b) + (c))
    """
}
NO_BARRIERS = {"PLANT_PROLOGUE": "#undef barrier\n#define barrier(flags)"}
NO_BUILDS = {"PLANT_PROLOGUE": "#error out of order"}


def without_local_id_bit(bit):
    return {"PLANT_PROLOGUE": f"#define get_local_id(dim) (get_local_id(dim) & ~{1 << bit})"}


WRONG_DRIVERS = {
    "fast-math on a GPU": ("gpu", FAST_MATH),
    "fast-math on a CPU": ("cpu", FAST_MATH),
    "fma unfused": ("gpu", UNFUSED),
    "no barriers": ("gpu", NO_BARRIERS),
    "a bit of the local id dropped": ("gpu", without_local_id_bit(2)),
    "builds that fail": ("gpu", NO_BUILDS),
}

SUB = ["run", "sub", "a.npy", "b.npy", "alpha=0.3", "-o", "out.npy"]


@pytest.fixture(autouse=True)
def with_no_setting(cltensor, device, build, tmp_path):
    del cltensor.environment["CLT_STRICT"]
    cltensor.environment |= {
        "CLT_DEVICE": device,
        "CLT_PROFILE": "gpu",
        "CLT_CACHE_DIR": str(tmp_path / "cache"),
        "LD_PRELOAD": str(build / "tests/libplant_fault.so"),
    }
    random = np.random.default_rng(0)
    np.save("a.npy", random.standard_normal(70001, "f4"))
    np.save("b.npy", random.standard_normal(70001, "f4"))


@pytest.fixture
def families(cltensor, root):
    def run(*names):
        words = [sys.executable, root / "tests/cli/families.py", *names]
        return json.loads(subprocess.check_output(words, env=cltensor.environment, timeout=900))

    return run


def sub_on_the_host(cltensor):
    cltensor(*SUB[:-1], "host.npy", "--device", "host")
    return Path("host.npy").read_bytes()


@pytest.mark.parametrize("fault", WRONG_DRIVERS)
def test_every_family_gives_the_hosts_bits_on_a_wrong_driver(cltensor, families, fault, runs_all):
    profile, plant = WRONG_DRIVERS[fault]
    cltensor.environment |= plant | {"CLT_PROFILE": profile}
    # To be quick, the drivers share the families out. Each is wrong on one of the first two.
    share = list(CALLS)[list(WRONG_DRIVERS).index(fault) :: len(WRONG_DRIVERS)]
    names = CALLS if runs_all else ["sub with alpha", "sum", *share]
    cold, warm = families(*names), families(*names)
    for run in (cold, warm):
        assert run["wrong"] == []
        assert run["rejected_kernels"] > 0
        (warning,) = run["warnings"]
        assert re.match(r"opencl:\d .* kernel of kernels/.* is rejected: ", warning)
    assert warm["rejected_kernels"] == cold["rejected_kernels"]
    assert warm["probes"] == 0


@pytest.mark.parametrize("bit", [0, 4, 7])
def test_the_probes_use_every_work_item(cltensor, families, bit):
    cltensor.environment |= without_local_id_bit(bit) | {"CLT_CACHE_DIR": ""}
    assert families("argmax", "softmax")["wrong"] == []


def test_a_tuned_kernel_gives_way_to_a_simpler_one_before_the_host(cltensor, families):
    cltensor.environment |= NO_BARRIERS
    run = families("sum", "transposed add")
    assert (run["wrong"], run["fallbacks"]) == ([], 0)
    assert run["rejected_kernels"] >= 2


def test_a_wrong_rounding_is_caught_where_results_hide_it(cltensor, families):
    cltensor.environment |= UNFUSED
    (warning,) = families("fused comparison")["warnings"]
    assert "fma rounds twice" in warning


@pytest.mark.parametrize("profile", ["cpu", "gpu"])
def test_a_verdict_lasts_as_long_as_its_binary(cltensor, profile, tmp_path):
    cltensor.environment["CLT_PROFILE"] = profile
    expected = sub_on_the_host(cltensor)
    cold, warm = (cltensor.json(*SUB)["stats"] for _ in range(2))
    assert (cold["probes"] > 0, warm["probes"]) == (True, 0)
    assert cold["launches"] == warm["launches"] == 1

    cltensor.environment |= UNFUSED  # which leaves the binary that passed as it is
    assert cltensor.json(*SUB)["stats"] == warm
    assert Path("out.npy").read_bytes() == expected
    for entry in (tmp_path / "cache").iterdir():
        entry.write_bytes(b"damaged")
    assert cltensor.json(*SUB)["stats"]["rejected_kernels"] > 0
    assert Path("out.npy").read_bytes() == expected


def test_a_large_grid_is_probed_apart_where_the_driver_compiles_it_apart(cltensor, device):
    def probes(count):
        words = ["run", "add", *[f"random:float32:{count}"] * 2, "-o", "out.npy"]
        return cltensor.json(*words)["stats"]["probes"]

    on_pocl = "Portable" in cltensor.json(*SUB)["device"]["driver"]
    assert probes(1000) > 0
    assert (probes(1_000_000) > 0) == on_pocl
    assert probes(2_000_000) == probes(2000) == 0


@pytest.mark.parametrize("smallest_refused", [1, 4000])
def test_a_launch_that_the_driver_refuses_runs_on_the_host(cltensor, smallest_refused):
    cltensor.environment["PLANT_REFUSED_GRID"] = str(smallest_refused)  # 4000 spares the probes
    done = cltensor(*SUB)
    assert b"fell back to the host" in done.stdout
    assert b"rejected: clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES" in done.stderr
    assert Path("out.npy").read_bytes() == sub_on_the_host(cltensor)

    del cltensor.environment["PLANT_REFUSED_GRID"]
    assert cltensor.json(*SUB)["stats"]["rejected_kernels"] == 0


def test_a_write_past_the_output_is_caught(cltensor):
    last = "OUTPUTS(LEFTOVER_STORE)"
    cltensor.environment["PLANT_EDITS"] = f"{last}\x1f{last} operand0[plan.count] = 0;\x1f"
    assert b"is rejected" in cltensor(*SUB).stderr
    assert Path("out.npy").read_bytes() == sub_on_the_host(cltensor)


@pytest.mark.parametrize(
    ("plant", "status", "cause"), [(UNFUSED, 1, "is rejected"), (NO_BUILDS, 2, "out of order")]
)
def test_strict_mode_makes_a_rejected_kernel_an_error(cltensor, plant, status, cause):
    cltensor.environment |= plant | {"CLT_STRICT": "1"}
    for _ in ("cold", "warm"):
        assert cause in cltensor(*SUB, status=status).stderr.decode()
    assert not Path("out.npy").exists()


def test_the_log_records_a_rejection(cltensor):
    cltensor.environment |= UNFUSED | {"CLT_LOG": "1"}
    log = cltensor(*SUB).stderr.decode()
    assert re.search(r"^cltensor: opencl:\d .*packets_gpu.cl is rejected", log, re.MULTILINE)
    assert "on the host, as a fallback" in log


def test_skipping_the_probes_shows_the_raw_device_and_leaves_no_verdict(cltensor):
    cltensor.environment |= UNFUSED | {"CLT_SKIP_PROBES": "1"}
    assert cltensor.json(*SUB)["stats"]["probes"] == 0
    assert Path("out.npy").read_bytes() != sub_on_the_host(cltensor)

    del cltensor.environment["CLT_SKIP_PROBES"]
    assert cltensor.json(*SUB)["stats"]["rejected_kernels"] > 0
    assert Path("out.npy").read_bytes() == sub_on_the_host(cltensor)


def test_the_tools_that_compare_show_the_raw_device(cltensor):
    cltensor.environment |= UNFUSED
    cltensor(*SUB)  # so that the cache has the rejection
    assert not cltensor.json("compare", *SUB[1:-2], status=1)["agree"]
    assert not cltensor.json("selftest", "rsub", status=1)["agree"]
    for strict in "01":
        cltensor.environment |= {"CLT_CHECK": "1", "CLT_STRICT": strict}
        report = cltensor(*SUB, status=1).stderr.decode()
        assert "reference loops differ" in report
        assert not cltensor.json("replay", report.split()[-1], status=1)["agree"]

    cltensor.environment |= NO_BUILDS | {"CLT_CACHE_DIR": "", "CLT_CHECK": "0", "CLT_STRICT": "0"}
    for words in (["compare", *SUB[1:-2]], ["selftest", "neg"], ["replay", report.split()[-1]]):
        assert "out of order" in cltensor.error(*words)


def test_a_case_is_saved_on_request_and_runs_without_the_library(cltensor, tmp_path):
    cltensor.environment |= FAST_MATH
    cltensor(*SUB)
    assert not list(tmp_path.glob("*/probe-*"))
    cltensor.environment["CLT_CASE_DIR"] = "cases"
    case = Path(re.search(r"the case is in (.*)", cltensor(*SUB).stderr.decode())[1])
    assert "packets_gpu.cl" in (case / "report.txt").read_text()
    assert "reproduce.c" in cltensor.error("replay", case)

    subprocess.check_call(["cc", "reproduce.c", "-lOpenCL", "-o", "reproduce"], cwd=case)
    assert subprocess.call("./reproduce", cwd=case, env=cltensor.environment) == 1
    assert subprocess.call("./reproduce", cwd=case) == 0
