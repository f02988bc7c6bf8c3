"""Living in someone else's process: the log, exiting, several devices, and hostile files."""

import json
import os
import re
import resource
import struct
import subprocess
import zipfile

import pytest

MILLISECONDS = r"\d+\.\d+ ms"


def logged(cltensor, *words):
    cltensor.environment["CLT_LOG"] = "1"
    return cltensor("run", *words, "-o", "out.npy").stderr.decode()


def test_the_log_shows_compiles_cache_hits_and_device_time(cltensor, device, tmp_path):
    cltensor.environment["CLT_CACHE_DIR"] = str(tmp_path / "cache")
    call = ["minimum", "random:float32:9999", "random:float32:9999", "--device", device]
    assert re.search(rf"opencl:\d+: compiled a program, in {MILLISECONDS}", logged(cltensor, *call))
    log = logged(cltensor, *call)
    assert "cache hit" in log
    assert "compiled" not in log
    assert float(re.search(r"minimum: (\S+) ms on opencl:\d+, in 1 kernel\n", log)[1]) > 0


def test_the_log_shows_fallbacks_and_host_time(cltensor, device):
    cltensor.environment["CLT_PROFILE"] = "mobile"
    log = logged(cltensor, "sub", "random:float64:8", "1", "--device", device)
    assert re.search(f"sub: {MILLISECONDS} on the host, as a fallback from opencl", log)
    log = logged(cltensor, "sub", "random:float64:8", "1")
    assert re.search(f"sub: {MILLISECONDS} on the host\n", log)


def test_the_log_is_off_unless_asked_for(cltensor, device):
    call = ["run", "sub", "random:float32:8", "1", "-o", "out.npy", "--device", device]
    assert cltensor(*call).stderr == b""
    cltensor.environment["CLT_LOG"] = "yes"
    assert "CLT_LOG is 'yes', not 0 or 1" in cltensor.error(*call)


@pytest.mark.parametrize("profile", ["cpu", "gpu"])
def test_exit_with_work_in_flight_is_clean(build, device, tmp_path, profile):
    settings = {"CLT_DEVICE": device, "CLT_PROFILE": profile, "POCL_CACHE_DIR": str(tmp_path)}

    def compiled_after(*words):
        command = [build / "tests/exit_in_flight", *words]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return set(tmp_path.glob("*/**/kernel_*.so"))

    # Exit crashes PoCL now and then if it is compiling, so it must have had nothing left to do.
    assert compiled_after() == compiled_after("--wait") == compiled_after()


def test_the_example_splits_a_batch_between_two_devices(cltensor, build, device):
    # PoCL can show one CPU twice. Any other driver has the host as its second device.
    cltensor.environment["POCL_DEVICES"] = "pthread pthread cpu cpu"
    listed = re.findall(r"opencl:\d+", json.dumps(cltensor.json("devices")))
    pair = [*dict.fromkeys(listed), "host"][:2]
    program = build / "tests/embedding/two_devices"
    output = subprocess.check_output([program, *pair], env=cltensor.environment, text=True)
    shares = [f"{name} pooled 4 images" for name in pair]
    assert output.splitlines() == [*shares, "The result is the host's."]


def test_the_fault_layer_covers_every_opencl_call(build):
    def opencl_symbols(which, file):
        symbols = subprocess.check_output(["nm", "-D", which, build / file], text=True)
        return set(re.findall(r" (cl[A-Z]\w+)", symbols))

    called = opencl_symbols("--undefined-only", "libcltensor.so")
    assert "clFinish" in called
    assert called <= opencl_symbols("--defined-only", "tests/test_faults")


def safetensors(header, length=None):
    return struct.pack("<Q", length or len(header)) + header


def npy(header, length=None):
    return b"\x93NUMPY\x02\x00" + struct.pack("<I", length or len(header)) + header


def many_tensors(count):
    entry = {"dtype": "U8", "shape": [0], "data_offsets": [0, 0]}
    return safetensors(json.dumps(dict.fromkeys(range(count), entry)).encode())


def limit_memory_and_time():
    resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (2, 2))


HUGE = b"{'descr': '<f4', 'fortran_order': False, 'shape': (1000000000,)}"
TOO_MUCH = {
    "header.npy": (lambda: npy(b"{", 0xFFFFFFFF), "above the limit of 1048576"),
    "data.npy": (lambda: npy(HUGE), "needs 4000000000 bytes"),
    "rank.npy": (lambda: npy(HUGE.replace(b"(", b"(" + b"1," * 9999)), "more than 16 dims"),
    "header.safetensors": (lambda: safetensors(b"{", 1 << 40), "limit of 100000000 bytes"),
    "values.safetensors": (lambda: safetensors(b"[" + b"{}," * 10**7), "limit of 1048576"),
    "depth.safetensors": (lambda: safetensors(b"[" * 10**5), "depth"),
    "count.safetensors": (lambda: many_tensors(65537), "65537 tensors, above the limit of 65536"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_a_file_past_a_limit_is_refused_quickly_in_little_memory(cltensor, tmp_path, name):
    contents, cause = TOO_MUCH[name]
    (tmp_path / name).write_bytes(contents())
    call = ["run", "contiguous", name, "-o", "out.npy"]
    assert cause in cltensor.error(*call, preexec_fn=limit_memory_and_time)


def test_a_file_at_the_limit_is_read(cltensor, tmp_path):
    (tmp_path / "a.safetensors").write_bytes(many_tensors(65536))
    call = ["run", "contiguous", "a.safetensors:65535", "-o", "out.npy"]
    cltensor(*call, preexec_fn=limit_memory_and_time)


def test_an_archive_with_too_many_members_is_refused(cltensor):
    with zipfile.ZipFile("many.npz", "w") as archive:
        for number in range(65537):
            archive.writestr(f"{number}.npy", b"")
    error = cltensor.error("diff", "many.npz", "many.npz", preexec_fn=limit_memory_and_time)
    assert "above the limit of 65536" in error


@pytest.mark.parametrize(
    ("repeats", "cause"), [(2 * 10**6, "limit of 1048576"), (10**7, "limit of 16777216")]
)
def test_a_case_past_a_limit_is_refused(cltensor, tmp_path, repeats, cause):
    (tmp_path / "case.json").write_bytes(b"[" + b"{}," * repeats)
    assert cause in cltensor.error("replay", ".", preexec_fn=limit_memory_and_time)


def test_a_pipe_is_refused_where_a_file_is_needed(cltensor):
    for name in ["case.json", "a.npz", "a.safetensors"]:
        os.mkfifo(name)
        words = ["replay", "."] if name == "case.json" else ["diff", name, name]
        assert "regular file" in cltensor.error(*words)


def test_a_folder_that_links_to_itself_is_listed_once(cltensor, tmp_path):
    (tmp_path / "dump/sub").mkdir(parents=True)
    (tmp_path / "dump/sub/up").symlink_to("..")
    (tmp_path / "dump/nothing").symlink_to("missing")
    cltensor("run", "contiguous", "random:int8:2", "-o", "dump/sub/a.npy")
    assert json.dumps(cltensor.json("diff", "dump/", "dump")).count("sub/a") == 1


def test_the_host_works_when_it_cannot_start_its_threads(cltensor):
    cltensor.environment["CLT_THREADS"] = "256"  # their stacks do not fit
    call = ["run", "sub", "random:int8:40000000", "1", "-o", os.devnull]
    cltensor(*call, preexec_fn=limit_memory_and_time)
