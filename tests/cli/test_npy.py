"""Reading and writing .npy files, with NumPy as the judge."""

import io
import os
import resource
import struct
from pathlib import Path

import numpy as np
import pytest

GRID = np.arange(-5, 7).reshape(3, 4)


def saved(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def with_header(text, data=b""):
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text.encode() + data


def header(descr="'<f4'", shape="(3, 4)"):
    return f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}\n"


FLOATS = GRID.astype("<f4")
CODES = ["?", "u1", "i1", "<i2", "<i4", "<i8", "<u2", "<u4", "<u8", "<f2", "<f4", "<f8"]
GOOD = {code: saved(GRID.astype(code)) for code in [*CODES, ">i2", ">f2", ">u4", ">f8"]} | {
    "fortran": saved(np.asfortranarray(np.arange(24.0).reshape(2, 3, 4))),
    "empty": saved(np.zeros((2, 0, 3), "i8")),
    "0-dim": saved(np.array(2.5, "f4")),
    "1-D": saved(np.arange(3)),
    "rank 16": saved(FLOATS.reshape((3, 2) + (1,) * 13 + (2,))),
    "version 2": saved(FLOATS, (2, 0)),
    "version 3": saved(FLOATS, (3, 0)),
    "python 2": with_header(header("u'<f4'", "(3L, 4L)"), FLOATS.tobytes()),
    "terse": with_header('{"shape":(3,4),"fortran_order":False,"descr":"f"}', FLOATS.tobytes()),
    "followed by another": saved(FLOATS) + saved(GRID),
    "several batches": saved(np.arange(2_300_001, dtype=">i4")),
}
BAD = {
    "complex": saved(GRID.astype("c8")),
    "strings": saved(np.array(["ab", "cd"])),
    "records": saved(np.zeros(2, [("x", "f4"), ("y", "i4")])),
    "objects": saved(np.array([None])),
    "dates": saved(np.zeros(2, "M8[s]")),
    "needs 48 bytes of data, and it has 43": saved(FLOATS)[:-5],
    "needs 4000000000000 bytes": with_header(header(shape="(1000000000000,)")),
    "cut short in its header": saved(FLOATS)[:40],
    "not a .npy file": b"1.0,2.0\n3.0,4.0\n",
    "it is empty": b"",
    "zip archive": b"PK\x03\x04" + bytes(40),
    "size in bytes overflows": with_header(header(shape=f"({2**62}, 8)")),
    "a size overflows": with_header(header(shape=f"({10**30},)")),
    "not negative": with_header(header(shape="(-1,)")),
    "more than 16 dims": saved(np.zeros((1,) * 17)),
    "version 9.0": b"\x93NUMPY\x09\x00" + bytes(40),
    "above the limit": b"\x93NUMPY\x02\x00\xff\xff\xff\xff",
    "the keys descr": with_header("{'descr': '<f4'}"),
    "closing quote": with_header("{'descr"),
}


@pytest.mark.filterwarnings("ignore:Reading `.npy`")
@pytest.mark.parametrize("where", ["host", "device"])
@pytest.mark.parametrize("form", GOOD)
def test_a_file_loads_as_numpy_loads_it(cltensor, device, form, where):
    Path("in.npy").write_bytes(GOOD[form])
    cltensor("run", "contiguous", "in.npy", "-o", "out.npy", "-d", where.replace("device", device))
    expected = np.load("in.npy")
    native = expected.astype(expected.dtype.newbyteorder("="))
    np.testing.assert_array_equal(np.load("out.npy"), native, strict=True)


@pytest.mark.parametrize("cause", BAD)
def test_a_broken_file_is_refused_by_cause(cltensor, cause):
    Path("in.npy").write_bytes(BAD[cause])
    message = cltensor.error("run", "contiguous", "in.npy", "-o", "out.npy")
    assert "in.npy: " in message
    assert cause in message
    assert os.listdir() == ["in.npy"]


def test_pipes_carry_files_in_and_out(cltensor):
    words = ["run", "sub", "/dev/stdin", "1", "-o", "/dev/stdout"]
    assert cltensor(*words, input=saved(FLOATS)).stdout == saved(FLOATS - 1)
    assert "cut short in its data" in cltensor.error(*words, input=saved(FLOATS)[:-1])


def test_a_failed_write_leaves_the_old_file(cltensor):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    Path("out.npy").write_bytes(b"precious")
    words = ["run", "contiguous", "random:float32:9000", "-o", "out.npy"]
    assert "out.npy: cannot write" in cltensor.error(*words, preexec_fn=limit_file_size)
    assert os.listdir() == ["out.npy"]
    assert Path("out.npy").read_bytes() == b"precious"


def test_no_output_is_replaced_until_all_are_written(cltensor):
    Path("first.npy").write_bytes(b"precious")
    words = ["run", "chunk", "random:int8:4", "2", "-o", "first.npy", "-o", "absent/second.npy"]
    assert "absent/second.npy: cannot write" in cltensor.error(*words)
    assert os.listdir() == ["first.npy"]
    assert Path("first.npy").read_bytes() == b"precious"


def test_replacing_a_file_keeps_its_links_and_permissions(cltensor):
    np.save("real.npy", FLOATS)
    os.chmod("real.npy", 0o640)
    os.symlink("real.npy", "link.npy")
    cltensor("run", "add", "link.npy", "1", "-o", "link.npy")
    assert Path("link.npy").is_symlink()
    assert os.stat("real.npy").st_mode & 0o777 == 0o640
    np.testing.assert_array_equal(np.load("real.npy"), FLOATS + 1)


def test_bfloat16_is_not_saved_as_something_else(cltensor):
    assert "no bfloat16" in cltensor.error("run", "contiguous", "random:bfloat16:3", "-o", "x.npy")
    assert os.listdir() == []
