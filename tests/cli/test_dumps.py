"""cltensor diff leaves nothing in a dump out, whatever its form, order or state."""

import io
import json
import os
import resource
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from safetensors.numpy import load_file, save_file

VALUES = np.arange(12, dtype="f4")


def saved(*arrays):
    stream = io.BytesIO()
    for array in arrays:
        np.save(stream, array)
    return stream.getvalue()


def write_folder(name, files):
    for path, contents in files.items():
        Path(name, path).parent.mkdir(parents=True, exist_ok=True)
        Path(name, path).write_bytes(contents)
    return name


def write_zip(name, files, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(f"{name}.npz", "w", compression) as archive:
        for path, contents in files.items():
            archive.writestr(path, contents)
    return f"{name}.npz"


def write_deflated_zip(name, files):
    return write_zip(name, files, zipfile.ZIP_DEFLATED)


def verdicts(report):
    return {row["name"]: row["verdict"] for row in report["tensors"]}


@pytest.mark.parametrize("write", [write_folder, write_zip, write_deflated_zip])
def test_files_that_are_no_tensors_are_compared_as_bytes(cltensor, write):
    shared = {"x.npy": saved(VALUES), "x": b"same", "empty": b""}
    a = write("a", shared | {"deep/logits.bin": b"\1\2\3", "left.txt": b""})
    b = write("b", shared | {"deep/logits.bin": b"\1\2\4"})
    report = cltensor.json("diff", a, b, "--atol", 9, status=1)
    assert verdicts(report) == {
        "deep/logits.bin (bytes)": "differs",
        "empty (bytes)": "agrees",
        "left.txt (bytes)": "only in A",
        "x": "agrees",
        "x (bytes)": "agrees",
    }
    assert [row["first"]["coordinates"] for row in report["tensors"] if "first" in row] == [[2]]
    cltensor("diff", a, a)


def test_other_members_do_not_count_as_tensors(cltensor):
    archive = write_zip("a", {"about.txt": b"words", "sub/": b"", "x.npy": saved(VALUES)})
    cltensor("run", "neg", archive, "-o", "out.npy")
    assert_array_equal(np.load("out.npy"), -VALUES)
    logs = write_folder("logs", {"run.log": b"crashed"})
    assert "holds no tensors" in cltensor.error("diff", logs, logs)


def test_only_hidden_files_that_are_no_tensors_are_passed_over(cltensor):
    for name, scale in [("a", 1), ("b", 2)]:
        noise = dict.fromkeys([".git/HEAD", ".lock", "._x.npy"], name.encode())
        write_folder(name, noise | {"x.npy": saved(VALUES), ".weight.npy": saved(VALUES * scale)})
    report = cltensor.json("diff", "a", "b", status=1)
    assert verdicts(report) == {".weight": "differs", "x": "agrees"}


@pytest.mark.parametrize(
    ("rest", "verdict", "status"),
    [(saved(VALUES), "agrees", 0), (saved(-VALUES), "differs", 1), (b"", "only in A", 1)],
    ids=["same", "other", "none"],
)
def test_what_follows_the_array_of_a_npy_file_is_compared(cltensor, rest, verdict, status):
    write_folder("a", {"x.npy": saved(VALUES, VALUES)})
    write_folder("b", {"x.npy": saved(VALUES) + rest})
    report = cltensor.json("diff", "a", "b", status=status)
    assert verdicts(report) == {"x": "agrees", "rest of x.npy (bytes)": verdict}
    os.rename("b/x.npy", "y.npy")
    report = cltensor.json("diff", "a/x.npy", "y.npy", status=status)
    assert verdicts(report) == {"x": "agrees", "rest of the file (bytes)": verdict}


@pytest.mark.parametrize("write", [write_zip, write_deflated_zip])
def test_a_member_with_more_than_its_array_is_refused(cltensor, write):
    archive = write("a", {"x.npy": saved(VALUES) + b"extra"})
    assert "5 bytes follow the array" in cltensor.error("diff", archive, archive)


@pytest.mark.parametrize("lengths", [(9, 2), (2, 9), (2, 90_000)])
def test_two_archives_in_one_file_are_refused(cltensor, lengths):
    with open("two.npz", "wb") as file:
        for length in lengths:
            np.savez(file, x=np.ones(length))
    assert "one zip archive after another" in cltensor.error("diff", "two.npz", "two.npz")


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_tensors_of_one_name_are_refused(cltensor):
    with zipfile.ZipFile("a.npz", "w") as archive:
        archive.writestr("x.npy", saved(VALUES))
        archive.writestr("x.npy", saved(-VALUES))
    assert "two tensors are named 'x'" in cltensor.error("diff", "a.npz", "a.npz")


def test_a_member_in_another_compression_is_unreadable(cltensor):
    archive = write_zip("a", {"x.npy": saved(VALUES)}, zipfile.ZIP_BZIP2)
    assert "compression other than deflate" in cltensor.error("diff", archive, archive)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_zip64_sizes_are_read(cltensor, monkeypatch, save):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 64)  # from 2 GiB
    save("wide.npz", first=VALUES, second=-VALUES)
    assert b"PK\6\6" in Path("wide.npz").read_bytes()
    cltensor("run", "sub", "wide.npz:first", "wide.npz:second", "-o", "out.npy")
    assert_array_equal(np.load("out.npy"), 2 * VALUES)


def test_members_beyond_4_gib_are_found(cltensor):
    with open("far.npz", "wb") as file:
        file.seek(5 << 30)  # a hole, which takes no room on the disk
        np.savez(file, x=VALUES)
    np.save("x.npy", VALUES)
    assert verdicts(cltensor.json("diff", "far.npz", "x.npy")) == {"x": "agrees"}


def test_a_nul_in_a_safetensors_header_is_read(cltensor):
    tensors = {"a\0b": VALUES, "a\0c": -VALUES, "\\u0000": VALUES}
    save_file(tensors, "a.safetensors", {"key\0": "\0value"})
    report = cltensor.json("diff", "a.safetensors", "a.safetensors")
    assert verdicts(report) == dict.fromkeys(["\\u0000", "a\ufffdb", "a\ufffdc"], "agrees")


def test_results_of_mixed_dtypes_are_saved_aligned(cltensor):
    grid = np.arange(9, dtype="i1").reshape(3, 3)
    np.save("grid.npy", grid)
    cltensor("run", "max", "grid.npy", "dim=1", "-o", "out.safetensors")
    contents = Path("out.safetensors").read_bytes()
    (length,) = struct.unpack_from("<Q", contents)
    indices = json.loads(contents[8 : 8 + length])["1"]
    assert (8 + length + indices["data_offsets"][0]) % 8 == 0
    results = load_file("out.safetensors")
    assert_array_equal(results["0"], grid.max(1), strict=True)
    assert_array_equal(results["1"], grid.argmax(1), strict=True)


@pytest.mark.parametrize("orders", ["CC", "CF", "FC", "FF"])
@pytest.mark.parametrize("shape", [(701, 1103), (3, 150_001), (150_001, 3), (5, 67, 1, 33, 71)])
def test_differences_are_placed_alike_in_any_order(cltensor, shape, orders):
    generator = np.random.default_rng(0)
    expected = generator.integers(-999, 999, shape, "i4")
    errors = generator.integers(1, 4, shape, "i4") * (generator.random(shape) < 1e-4)
    np.save("a.npy", np.array(expected + errors, order=orders[0]))
    np.save("b.npy", np.array(expected, ">i8", order=orders[1]))
    (found,) = cltensor.json("diff", "a.npy", "b.npy", status=1)["tensors"]
    assert found["differing"] == np.count_nonzero(errors)
    assert found["first"]["coordinates"] == np.argwhere(errors)[0].tolist()
    worst = np.unravel_index(errors.argmax(), shape)
    assert found["worst"]["coordinates"] == list(worst)
    assert found["worst"]["b"] == expected[worst]


def test_a_dump_larger_than_the_address_space_is_compared(cltensor):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (128 << 20, 128 << 20))

    cltensor.environment["CLT_THREADS"] = "1"
    for name, last in [("a.npy", 1), ("b.npy", 2)]:
        np.lib.format.open_memmap(name, "w+", "f8", (20_000_000,))[-1] = last
    report = cltensor("diff", "a.npy", "b.npy", status=1, preexec_fn=limit_memory).stdout
    assert b"first at [19999999]" in report
