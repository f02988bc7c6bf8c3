"""Check mode, selftest and replay, against faults planted in the device's kernels."""

import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

ULP_OFF = {"clt_sub_f32(v0, v1)": "as_float(as_uint(clt_sub_f32(v0, v1)) ^ 1U)"}
# The kernel marks itself in its fault word, so that the second edit acts in that op alone.
MARKED = {
    "clt_minimum_f32(v0, v1);": "clt_minimum_f32(v0, v1); fault |= 2;",
    "if (fault)": "if (fault & 1)",
}
LAST = "OUTPUTS(LEFTOVER_STORE)"
FAULTS = {
    "one ULP off": ("sub", "cpu", ULP_OFF, "1 ULP apart"),
    "NaN dropped": (
        "maximum",
        "cpu",
        {"clt_maximum_f32(v0, v1)": "(v1 != v1 ? v0 : clt_maximum_f32(v0, v1))"},
        "NaN mismatches",
    ),
    "wrong tail": (
        "minimum",
        "gpu",
        MARKED | {LAST: LAST + " if (fault & 2) operand0[plan.count - 1] = 77;"},
        "device 77 (0x429a0000)",
    ),
    "write past the view": (
        "minimum",
        "gpu",
        MARKED | {LAST: LAST + " if (fault & 2) operand0[plan.count] = 77;"},
        "wrote outside its output",
    ),
}


@pytest.fixture(autouse=True)
def on_the_device(cltensor, device):
    cltensor.environment["CLT_DEVICE"] = device


@pytest.fixture
def plant(cltensor, build):
    def plant(edits):
        cltensor.environment["LD_PRELOAD"] = str(build / "tests/libplant_fault.so")
        cltensor.environment["CLT_CACHE_DIR"] = ""
        cltensor.environment["PLANT_EDITS"] = "".join(f"{a}\x1f{b}\x1f" for a, b in edits.items())

    return plant


@pytest.fixture
def checked_program(cltensor, build):
    def run(*args):
        done = subprocess.run(
            [build / "tests/unchanged_program", *args],
            env=cltensor.environment | {"CLT_CHECK": "1"},
            capture_output=True,
            text=True,
        )
        assert done.returncode == bool(done.stderr)
        return done.stderr

    return run


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught_named_and_replayed(cltensor, plant, checked_program, fault):
    op, profile, edits, symptom = FAULTS[fault]
    cltensor.environment["CLT_PROFILE"] = profile
    plant(edits)
    cases = []
    for args in ([], ["in place"]):
        report = checked_program(*args)
        assert report.startswith(f"{op}: opencl:")
        assert symptom in report
        cases += re.findall(r"cltensor replay (.*)", report)

    found = cltensor.json("selftest", op, "fill_", "--junit", "junit.xml", status=1)
    (failed,) = (entry for entry in found["ops"] if entry["failure"])
    assert failed["op"] == op
    assert symptom in failed["failure"]
    shrunk = json.loads(Path(failed["case"], "case.json").read_text())
    assert np.prod(shrunk["args"]["input"]["shape"]) <= 3
    (failure,) = ElementTree.parse("junit.xml").findall(f".//testcase[@name='{op}']/failure")
    assert failure.text == failed["failure"]

    del cltensor.environment["CLT_PROFILE"]  # the case has it
    for case in [*cases, failed["case"]]:
        report = cltensor("replay", case, status=1).stdout.decode()
        assert report.startswith(f"{op}: ")
        assert symptom in report
    del cltensor.environment["LD_PRELOAD"]
    assert cltensor.json("replay", cases[1])["agree"]


def test_the_report_has_the_call_and_the_worst_element(cltensor, plant):
    plant(ULP_OFF)
    cltensor.environment |= {"CLT_PROFILE": "cpu", "CLT_CHECK": "1"}
    np.save("a.npy", np.full((2, 3), 3, "f4").T)
    np.save("b.npy", np.ones(2, "f4"))
    report = cltensor("run", "sub", "a.npy", "b.npy", "-o", "x.npy", status=1).stderr
    assert report.decode().splitlines()[1:-1] == [
        "  input: float32 [3,2], strides [1,3], offset 0",
        "  other: float32 [2], strides [1], offset 0",
        "  result 0, float32 [3,2]: 6 of 6 elements differ, by up to 2.38e-07 absolute"
        " and 1.19e-07 relative",
        "  first at [0,0]: device 2.00000024 (0x40000001), host 2 (0x40000000), 1 ULP apart",
        "  worst at [0,0]: device 2.00000024 (0x40000001), host 2 (0x40000000), 1 ULP apart",
        "  input at the worst: 3 (0x40400000)",
        "  other at the worst: 1 (0x3f800000)",
    ]
    assert not Path("x.npy").exists()
    (result,) = cltensor.json("compare", "sub", "a.npy", "b.npy", status=1)["results"]
    assert result["differing"] == 6
    assert (result["worst"]["device"], result["worst"]["ulp"]) == (2 + 2**-22, 1)


def test_a_pools_report_shows_the_window(cltensor, plant):
    plant({"indices[index_offset] = best_index;": "indices[index_offset] = best_index + 1;"})
    cltensor.environment |= {"CLT_PROFILE": "gpu", "CLT_CHECK": "1"}
    np.save("a.npy", np.array([[1, 2, 4]], "f4"))
    words = ["max_pool1d", "a.npy", "2", "dilation=2", "return_indices=true", "-o", "{}.npy"]
    report = cltensor("run", *words, status=1).stderr.decode()
    assert "result 1, int64 [1,1]" in report
    assert "has 2 taps: 1 (0x3f800000), 4 (0x40800000)" in report
    assert b"result 1" in cltensor("replay", report.split()[-1], status=1).stdout


def test_a_fused_expression_is_reported_and_replayed(cltensor, plant):
    plant({"clt_mul_f32(v1, v2)": "v1"})
    cltensor.environment["CLT_CHECK"] = "1"
    words = ["a, b, s: a + b * s, a", "random:float32:70000", "random:float32:1", "0.25"]
    report = cltensor("run", "fused", *words, "-o", "{}.npy", status=1).stderr.decode()
    assert f"formula: {words[0]}" in report
    assert "input 1 at the worst" in report
    assert b"result 0" in cltensor("replay", report.split()[-1], status=1).stdout
    del cltensor.environment["LD_PRELOAD"]
    assert cltensor.json("replay", report.split()[-1])["agree"]


def test_a_list_of_floats_is_reported_and_replayed(cltensor, plant):
    plant({"row[column * shape->channels + place.channel]": "row[0]"})
    cltensor.environment |= {"CLT_PROFILE": "gpu", "CLT_CHECK": "1"}
    words = ["run", "interpolate", "random:float32:1x1x2x2", "scale_factor=[0.5, 2.6]"]
    report = cltensor(*words, "-o", "x.npy", status=1).stderr.decode()
    assert "scale_factor: [0.5, 2.6" in report
    assert b"scale_factor: [0.5, 2.6" in cltensor("replay", report.split()[-1], status=1).stdout
    del cltensor.environment["LD_PRELOAD"]
    assert cltensor.json("replay", report.split()[-1])["agree"]


def test_a_device_that_refuses_a_good_index_is_caught(cltensor, plant):
    plant({"indices[turn] >= (ulong)plan->limit;": "indices[turn] >= plan->limit - 1;"})
    cltensor.environment |= {"CLT_PROFILE": "gpu", "CLT_CHECK": "1"}
    words = ["run", "index_select", "random:float32:3", "0"]
    assert (
        b"only the device found an index" in cltensor(*words, "2,", "-o", "x.npy", status=1).stderr
    )
    assert "index holds 3" in cltensor.error(*words, "3,", "-o", "x.npy")


@pytest.mark.parametrize(("lost", "status"), [(1e-40, 0), (3e-38, 0), (1e-30, 1)])
def test_denormals_are_excused_only_on_a_device_that_says_it_flushes_them(
    cltensor, plant, lost, status
):
    plant({"clt_sub_f32(v0, v1)": "(fabs(v0 - v1) < 1e-29f ? 0 : v0 - v1)"})
    cltensor.environment |= {"CLT_CHECK": "1", "CLT_STRICT": "0"}
    np.save("a.npy", np.array([lost], "f4"))
    np.save("b.npy", np.zeros(1, "f4"))
    cltensor("run", "sub", "a.npy", "b.npy", "-o", "x.npy", status=1)
    cltensor.environment["PLANT_NO_DENORMALS"] = "1"
    cltensor("run", "sub", "a.npy", "b.npy", "-o", "x.npy", status=status)


@pytest.mark.parametrize(
    ("profile", "op", "matches"),
    [("cpu", "copy_", 2), ("gpu", "rsub", 2), ("mobile", "copy_", 2)],
)
def test_a_sound_device_is_silent(cltensor, checked_program, profile, op, matches):
    cltensor.environment["CLT_PROFILE"] = profile
    assert checked_program() == checked_program("in place") == ""
    done = cltensor("selftest", op, "chunk")
    assert (b"no float64" in done.stdout) == (profile == "mobile")
    assert f"{matches} passed, 0 failed".encode() in done.stdout
    assert (done.stderr, os.listdir()) == (b"", [])


def test_the_host_is_never_checked_against_itself(cltensor, checked_program, root, tmp_path):
    commands = [["selftest"], ["replay", root / "tests/data/case-v1"], ["compare", "sub", "1", "2"]]
    cltensor.environment["CLT_DEVICE"] = "host"
    assert "needs an OpenCL device" in checked_program()
    for words in commands:
        assert "needs an OpenCL device" in cltensor.error(*words)
    del cltensor.environment["CLT_DEVICE"]
    cltensor.environment["OCL_ICD_VENDORS"] = str(tmp_path)
    cltensor.environment.pop("OCL_ICD_FILENAMES", None)
    assert "no OpenCL device" in checked_program()
    for words in commands:
        assert "no OpenCL device" in cltensor.error(*words)


def test_a_case_of_format_version_1_replays(cltensor, plant, root):
    case = root / "tests/data/case-v1"
    assert cltensor.json("replay", case)["agree"]
    plant({"clt_add_scaled_f32(v0, v1, v2)": "v2"})
    assert b"device -0.5 (0xbf000000), host 2.5" in cltensor("replay", case, status=1).stdout


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "from a newer cltensor"),
        ('"op": "sub"', '"op": "cube"', "not an op"),
        ('"offset": 0', '"offset": 99999', "past its storage"),
        ('"storage": 0', '"storage": 9', "'input' is missing or malformed"),
        ('"storages": 2', '"storages": 3', "no tensor of that name"),
        ("}", "", "case.json"),
    ],
)
def test_a_broken_case_is_refused(cltensor, root, old, new, cause):
    description = Path(shutil.copytree(root / "tests/data/case-v1", "case"), "case.json")
    description.write_text(description.read_text().replace(old, new, 1))
    assert cause in cltensor.error("replay", "case")


def test_check_mode_counts_the_ops_that_agreed_on_the_device(cltensor):
    cltensor.environment |= {"CLT_CHECK": "1", "CLT_PROFILE": "mobile"}
    words = ["run", "neg", "random:float32:5", "-o", "x.npy"]
    assert b"Check mode held 1 op against the host." in cltensor(*words).stdout
    assert cltensor.json(*words)["stats"]["checked_ops"] == 1
    on_the_host = cltensor.json("run", "neg", "random:float64:5", "-o", "x.npy")["stats"]
    assert (on_the_host["fallbacks"], on_the_host["checked_ops"]) == (1, 0)
    cltensor.environment["CLT_LOG"] = "1"
    assert b"checked op 1, neg, agrees with the host" in cltensor(*words).stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_selftest_leaves_a_junit_file_that_says_so(cltensor, build, ending):
    words = [build / "cltensor", "selftest", "--junit", "junit.xml"]
    with subprocess.Popen(
        words, env=cltensor.environment, stdout=subprocess.PIPE, text=True
    ) as run:
        lines = [run.stdout.readline() for _ in range(3)]
        run.send_signal(ending)
    assert run.returncode != 0
    suite = ElementTree.parse("junit.xml").find("testsuite")
    assert lines[2].split()[-3:] == ["2", "of", suite.get("tests")]
    states = ["".join(child.tag for child in case) for case in suite]
    finished = states.index("error")
    assert finished >= 1
    assert states == [""] * finished + ["error"] + ["skipped"] * int(suite.get("skipped"))
