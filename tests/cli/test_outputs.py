"""An output replaces what the user named, and nothing else."""

import io
import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from safetensors.numpy import load_file, save_file

GRID = np.arange(12, dtype="f4").reshape(3, 4)


def saved(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def shell(cltensor, build):
    """Runs a script that calls cltensor, with a.npy and b.npy at hand."""
    np.save("a.npy", GRID)
    np.save("b.npy", -GRID)
    environment = cltensor.environment | {"PATH": f"{build}:{os.environ['PATH']}"}

    def run(script, *wrapper):
        words = [*wrapper, "sh", "-c", script]
        return subprocess.run(words, env=environment, capture_output=True, text=True, timeout=300)

    return run


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run neg model.safetensors:w -o model.safetensors", "more than one tensor"),
        ("run cat a.npy model.safetensors:w -o to-model.npy", "more than one tensor"),
        ("run unbind model.safetensors:none -o ./model.safetensors", "more than one tensor"),
        ("run neg steps.npy -o steps.npy", "more than one tensor"),
        ("run chunk a.npy 2 -o new.npy -o dump/../new.npy", "two outputs name this one file"),
        ("run chunk a.npy 2 -o to-new.npy -o new.npy", "two outputs name this one file"),
        ("run chunk a.npy 2 -o dump/x.npy -o ./dump/x.npy", "two outputs name this one file"),
        ("run chunk a.npy 2 -o dump/{}/../x.npy", "two outputs name this one file"),
        ("diff a.npy dump/x.npy --html ./a.npy", "would replace the input"),
        ("diff a.npy model.safetensors:w --html to-model.npy", "would replace the input"),
        ("diff dump dump --html dump/x.npy", "would replace the input"),
        ("diff dump dump --html dump/notes.txt", "would replace the input"),
    ],
)
def test_an_output_that_would_lose_data_is_refused(cltensor, line, cause):
    os.makedirs("dump/0")
    os.makedirs("dump/1")
    for name in ["a.npy", "dump/x.npy"]:
        np.save(name, GRID)
    Path("dump/notes.txt").write_text("precious")
    Path("steps.npy").write_bytes(saved(GRID) * 2)
    save_file({"w": GRID, "none": GRID[:0]}, "model.safetensors")
    os.symlink("model.safetensors", "to-model.npy")
    os.symlink("new.npy", "to-new.npy")
    before = snapshot()
    assert cause in cltensor.error(*line.split())
    assert snapshot() == before


def test_a_page_in_a_compared_folder_can_be_made_again(cltensor):
    for folder in "ab":
        os.mkdir(folder)
        np.save(f"{folder}/x.npy", GRID)
    for _ in range(2):
        assert b"1 of 1 tensors" in cltensor("diff", "a", "b", "--html", "a/page.html").stdout


def test_no_results_make_an_empty_archive(cltensor):
    save_file({"0": GRID}, "out.safetensors")
    cltensor("run", "unbind", "random:int8:0x3", "-o", "out.safetensors")
    assert load_file("out.safetensors") == {}


@pytest.mark.parametrize("path", ["/dev/stdout", "/dev/fd/3", "/proc/self/fd/1", "to-stdout"])
def test_a_descriptor_is_written_where_it_stands(shell, path):
    os.symlink("/dev/stdout", "to-stdout")
    Path("log").write_bytes(b"old ")
    shell(f"cltensor run neg a.npy -o {path} >>log 3>&1")
    assert Path("log").read_bytes() == b"old " + saved(-GRID)
    shell(f"{{ printf before; cltensor run neg a.npy -o {path}; printf after; }} >log 3>&1")
    assert Path("log").read_bytes() == b"before" + saved(-GRID) + b"after"


def test_a_descriptor_that_only_reads_is_refused(shell):
    assert "Bad file descriptor" in shell("cltensor run neg a.npy -o /dev/stdin <a.npy").stderr
    assert_array_equal(np.load("a.npy"), GRID)


@pytest.mark.parametrize(
    ("command", "text", "ending"),
    [
        ("diff a.npy b.npy --html /dev/stdout", "0 of 1 tensors agree;", "</html>\n"),
        ("diff a.npy b.npy --html log", "0 of 1 tensors agree;", "</html>\n"),
        ("selftest unbind -d DEVICE --junit /dev/stdout", "1 passed", "</testsuites>\n"),
    ],
)
def test_a_report_follows_what_was_printed(shell, device, command, text, ending):
    Path("log").write_text("old\n")
    shell(f"cltensor {command.replace('DEVICE', device)} >>log")
    log = Path("log").read_text()
    assert log.startswith("old\n")
    assert text in log
    assert log.endswith(ending)


def test_links_lead_to_a_file_that_is_yet_to_be_made(cltensor):
    os.mkdir("sub")
    os.symlink("sub/second.npy", "first.npy")
    os.symlink("made.npy", "sub/second.npy")
    np.save("a.npy", GRID)
    cltensor("run", "neg", "a.npy", "-o", "first.npy")
    assert Path("first.npy").is_symlink()
    assert Path("sub/second.npy").is_symlink()
    assert_array_equal(np.load("sub/made.npy"), -GRID)


def test_replacing_a_file_keeps_its_owner_and_spares_its_hard_links(shell):
    owner = (12345, 54321) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown("a.npy", *owner)
    os.link("a.npy", "backup.npy")
    shell("cltensor run neg a.npy -o a.npy")
    assert (os.stat("a.npy").st_uid, os.stat("a.npy").st_gid) == owner
    assert_array_equal(np.load("a.npy"), -GRID)
    assert_array_equal(np.load("backup.npy"), GRID)


def test_a_mounted_file_is_written_through_its_mount(shell):
    own_mounts = ["unshare", "--map-root-user", "--mount"]
    os.mkdir("inside")
    Path("inside/out.npy").touch()
    Path("outside.npy").write_bytes(b"old" * 999)
    mount = "mount --bind -o ro inside inside && mount --bind outside.npy inside/out.npy"
    if shell(mount, *own_mounts).returncode != 0:
        pytest.skip("this user may not make a mount namespace")
    failing = "cltensor run chunk a.npy 2 -o inside/out.npy -o absent/x.npy"
    assert shell(f"{mount} && {failing}", *own_mounts).returncode == 2
    assert Path("outside.npy").read_bytes() == b"old" * 999
    shell(f"{mount} && cltensor run neg a.npy -o inside/out.npy", *own_mounts)
    assert Path("outside.npy").read_bytes() == saved(-GRID)


def test_a_report_past_the_size_limit_leaves_nothing(cltensor):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    np.save("a.npy", GRID)
    words = ["diff", "a.npy", "a.npy", "--html", "page.html"]
    assert "page.html: cannot write" in cltensor.error(*words, preexec_fn=limit_file_size)
    assert os.listdir() == ["a.npy"]


def test_a_closed_pipe_leaves_nothing(cltensor, build):
    reader, writer = os.pipe()
    words = ["run", "chunk", "random:int8:4000000", "2", "-o", "first.npy", "-o", "/dev/stdout"]
    with subprocess.Popen(
        [build / "cltensor", *words], stdout=writer, env=cltensor.environment
    ) as run:
        os.close(writer)
        os.read(reader, 1)
        os.close(reader)
    assert run.returncode == -signal.SIGPIPE
    assert os.listdir() == []


def test_a_case_that_cannot_be_saved_leaves_nothing(cltensor, build, device):
    def limit_file_size():  # above what the kernel compiler writes
        resource.setrlimit(resource.RLIMIT_FSIZE, (4 << 20, 4 << 20))

    cltensor.environment |= {
        "CLT_CHECK": "1",
        "CLT_CACHE_DIR": "",
        "CLT_CASE_DIR": "cases",
        "LD_PRELOAD": str(build / "tests/libplant_fault.so"),
        "PLANT_EDITS": "clt_sub_f32(v0, v1)\x1f(v0 + v1)\x1f",
    }
    words = ["run", "sub", "random:float32:1100000", "1", "-o", "x.npy", "-d", device]
    done = cltensor(*words, status=1, preexec_fn=limit_file_size)
    assert b"the case could not be saved" in done.stderr
    assert os.listdir("cases") == []
