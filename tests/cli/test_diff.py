"""cltensor diff, on files that NumPy and the safetensors package wrote."""

import json
import os
import struct
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

ARRAYS = {
    "empty": np.zeros((0, 3), "f4"),
    "0-dim": np.array(2.5),
    "größe/層": np.arange(6, dtype="i2").reshape(2, 3),
    "flags": np.array([True, False]),
    "special": np.array([np.nan, np.inf, -0.0], "f2"),
    "several blocks": np.arange(700_001, dtype="f4"),
}


def write(name, arrays):
    if name.endswith(".safetensors"):
        save_file({key: torch.tensor(x) for key, x in arrays.items()}, name, {"by": "a test"})
    elif name.endswith(".npz"):
        (np.savez_compressed if "compressed" in name else np.savez)(name, **arrays)
    else:
        for key, array in arrays.items():
            Path(name, key).parent.mkdir(parents=True, exist_ok=True)
            np.save(Path(name, f"{key}.npy"), array)
        Path(name, "._0-dim.npy").write_text("macOS metadata")
        Path(name, ".DS_Store").write_text("more of it")
    return name


@pytest.fixture
def diff(cltensor):
    def run(a, b, *options, status):
        np.save("a.npy", a)
        np.save("b.npy", b)
        return cltensor.json("diff", "a.npy", "b.npy", *options, status=status)["tensors"][0]

    return run


@pytest.mark.parametrize("form", ["x.npz", "compressed.npz", "x.safetensors", "folder"])
def test_every_form_of_dump_is_read_alike(cltensor, form):
    write(
        "reference.npz",
        {k: x.astype(x.dtype.newbyteorder(">"), order="F") for k, x in ARRAYS.items()},
    )
    assert b"6 of 6 tensors agree" in cltensor("diff", write(form, ARRAYS), "reference.npz").stdout

    changed = {key: np.array(array) for key, array in ARRAYS.items()}
    changed["several blocks"][[5, 700_000]] += [0.5, 64]
    changed["größe/層"][1, 0] = 9
    report = cltensor.json("diff", write(form, changed), "reference.npz", status=1)
    wrong = {t["name"]: t for t in report["tensors"] if not t["agree"]}
    assert report["first_differing"] == "größe/層"
    assert wrong["größe/層"]["first"]["coordinates"] == [1, 0]
    assert wrong["several blocks"]["differing"] == len(wrong) == 2
    assert wrong["several blocks"]["max_absolute"] == 64
    assert wrong["several blocks"]["worst"]["ulp"] == 2**20


def test_names_match_in_natural_order_and_missing_ones_are_listed(cltensor):
    write("a.npz", {"layer10": 1, "layer2": 1, "layer1": 1, "left": 1})
    write("b.npz", {"layer10": 2, "layer2": 2, "layer1": 1, "right": 1})
    text = cltensor("diff", "a.npz", "b.npz", status=1).stdout.decode()
    assert "left: only in A\nright: only in B\n" in text
    assert text.endswith("The first that differs is layer2.\n")
    cltensor("diff", "a.npz:left", "b.npz:layer1")


def test_tolerances(diff):
    b = np.array([1000, 0, 1], "f4")
    a = np.array([1000.5, -0.0, np.nextafter(np.float32(1), 2)], "f4")
    options = [[], ["--ulp", 1], ["--atol", 0], ["--rtol", 1e-4], ["--atol", 0.4]]
    assert [diff(a, b, *each, status=1)["differing"] for each in options] == [3, 1, 2, 1, 1]
    for enough in (["--rtol", 5e-4], ["--atol", 0.5], ["--ulp", 8192]):
        diff(a, b, *enough, status=0)


def test_nan_and_infinity_never_pass_a_tolerance(diff):
    a = np.array([np.nan, np.nan, 1, np.inf, np.inf, 1.7e308, np.inf])
    b = np.array([np.nan, 1, np.nan, np.inf, -np.inf, np.inf, 1.7e308])
    found = diff(a, b, "--rtol", 10, "--ulp", 2**62, status=1)
    assert [found[key] for key in ("differing", "nan_mismatches", "infinity_mismatches")] == [
        5,
        2,
        3,
    ]


def test_64_bit_integers_are_compared_exactly(diff):
    big = np.array([2**62 + 1])
    assert diff(big, big - 1, "--rtol", 0, status=1)["max_absolute"] == 1
    assert diff(big, big.astype("f8"), status=1)["max_absolute"] == 1
    assert diff(np.array([2**64 - 1], "u8"), np.array([-1]), status=1)["max_absolute"] == 2.0**64
    diff(big, big.astype("u8"), status=0)


def test_bfloat16_against_float32_counts_bfloat16_steps(cltensor):
    values = torch.linspace(-5, 5, 999)
    save_file({"x": values.bfloat16()}, "a.safetensors")
    np.savez("b.npz", x=values.numpy())
    (found,) = cltensor.json("diff", "a.safetensors", "b.npz", status=1)["tensors"]
    assert found["differing"] == (values.bfloat16().float() != values).sum()
    cltensor("diff", "a.safetensors", "b.npz", "--ulp", 0)


@pytest.mark.parametrize("shape", [(2, 3, 4, 5), (1, 4, 4, 4)])
def test_a_difference_of_layout_is_named(diff, shape):
    nchw = np.random.default_rng(0).random(shape)
    nhwc = np.ascontiguousarray(nchw.transpose(0, 2, 3, 1))
    assert "[0,2,3,1]" in diff(nchw, nhwc, status=1)["layout"]
    assert "NHWC against NCHW" in diff(nhwc, nchw, status=1)["layout"]
    assert "NHWC" in diff(nhwc.reshape(shape), nchw, status=1)["layout"]
    nhwc[-1, -1, -1, -1] += 1
    assert diff(nchw, nhwc, status=1)["layout"] is None


def safetensors(header, data=bytes(8)):
    text = header.encode() if isinstance(header, str) else json.dumps({"x": header}).encode()
    return struct.pack("<Q", len(text)) + text + data


FLOATS = {"dtype": "F32", "shape": [2], "data_offsets": [0, 8]}
BROKEN = {
    "ends at byte 8": safetensors(FLOATS, bytes(7)),
    "does not fit F32 [3]": safetensors(FLOATS | {"shape": [3]}),
    "does not fit F32 [-2]": safetensors(FLOATS | {"shape": [-2]}),
    "data_offsets in order": safetensors(FLOATS | {"data_offsets": [8, 0]}),
    "'F8_E4M3' is not supported": safetensors(FLOATS | {"dtype": "F8_E4M3"}),
    "not valid JSON": safetensors("{"),
    "duplicate": safetensors('{"x": {}, "x": {}}'),
    "cut short in its header": safetensors(FLOATS)[:20],
    "not a .safetensors file": b"version https://git-lfs",
    "holds no tensors": safetensors("{}", b""),
    "byte 8 of the data belongs to no tensor": safetensors(FLOATS, bytes(9)),
    "byte 0 of the data belongs to no": safetensors(FLOATS | {"data_offsets": [4, 12]}, bytes(12)),
    "it is empty": b"",
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_safetensors_file_is_refused(cltensor, cause):
    Path("bad.safetensors").write_bytes(BROKEN[cause])
    message = cltensor.error("diff", "bad.safetensors", "bad.safetensors")
    assert "bad.safetensors" in message
    assert cause in message


@pytest.mark.parametrize("name", ["x.npz", "compressed.npz"])
def test_a_broken_npz_file_is_refused(cltensor, name):
    whole = Path(write(name, {"x": np.arange(5000)})).read_bytes()
    Path(name).write_bytes(whole[:3000] + bytes([whole[3000] ^ 4]) + whole[3001:])
    assert "archive is damaged" in cltensor.error("diff", name, name)
    Path(name).write_bytes(whole[:-30])
    assert "cut short" in cltensor.error("diff", name, name)
    assert "tensor 'x': the dtype '<U1'" in cltensor.error("diff", write(name, {"x": "a"}), name)
    assert "absent: cannot open" in cltensor.error("diff", name, "absent")


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_names_stay_text_everywhere(cltensor):
    name = '</td><img src=x>&amp;"\x1b[2J\u202e層'
    write("a.safetensors", {name: np.arange(8.0), "b": np.ones(1)})
    write("b.safetensors", {name: np.zeros(8), "b": np.ones(1)})
    words = ["diff", "a.safetensors", "b.safetensors", "--html", "page.html"]
    shown = name.replace("\x1b", "\\x1b").replace("\u202e", "\\xe2\\x80\\xae")
    assert f"differs is {shown}.".encode() in cltensor(*words, status=1).stdout
    assert cltensor.json(*words, status=1)["first_differing"] == name
    page = Page(Path("page.html").read_text())
    assert shown in page.text
    assert [page.tags.count(tag) for tag in ("img", "script", "svg", "link")] == [0, 1, 2, 0]


def test_run_reads_members_and_writes_safetensors(cltensor, device):
    values = torch.arange(8).bfloat16().reshape(2, 4)
    save_file({"x": values, "a:b": values[0].clone()}, "in.safetensors")
    np.savez_compressed("in.npz", one=np.ones(4, ">i2"), two=2)
    cltensor("compare", "sub", "in.safetensors:x", "in.safetensors:a:b", "--device", device)
    cltensor("run", "sub", "in.safetensors:x", "in.npz:one", "-o", "out.safetensors")
    cltensor("run", "chunk", "out.safetensors", "2", "1", "-o", "out.safetensors")
    pieces = load_file("out.safetensors")
    assert pieces["0"].dtype is torch.bfloat16
    assert torch.equal(torch.cat([pieces["0"], pieces["1"]], 1), values - 1)
    assert "name one" in cltensor.error("run", "contiguous", "in.npz", "-o", "x.npy")
    for output in ("in.safetensors:y", "x.npz"):
        assert "only whole" in cltensor.error("run", "contiguous", "in.npz:one", "-o", output)
    assert sorted(os.listdir()) == ["in.npz", "in.safetensors", "out.safetensors"]
