"""seeds.py FOLDER: writes valid inputs for each fuzzer to FOLDER/NAME, and their dictionary."""

import io
import re
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import save

ROOT = Path(__file__).parents[2]
DTYPES = ["?", "u1", "i2", "i8", "u4", "f2", "f4", "f8"]
ARRAYS = [np.ones(shape, dtype) for dtype in DTYPES for shape in [(), (0,), (2, 3), (1, 2, 1, 2)]]
CALLS = [
    "sub random:float32:2x3 -0.5 alpha=2",
    "minimum random:int8:4,1 true",
    "max_pool2d random:float16:1x5x5 kernel_size=[3,3] stride=None ceil_mode=True",
    "tensor_split random:bool:6 (1,2) dim=0",
    "to 18446744073709551615 bfloat16",
    "cat random:int8:2 random:float32:3 dim=0",
    "div random:int32:4 3 rounding_mode=floor",
]
FORMULAS = [
    "a, b, c: relu(minimum(a - b * 0.5, c)) * 2",
    "a, b: t = div(a, b, rounding_mode='floor'); t, -t % 3 ** 2",
    "a, b, c, d: where((a > 1e-3) & ~d, to(b << 1, float64), clamp(c, max=True))",
]
WORDS = """descr fortran_order shape True False dtype data_offsets __metadata__ BF16 F8_E4M3 storage
    strides offset float_bits int bool outs null random: none nan inf 1e999 -1 2147483648
    4611686018427387904 9223372036854775807 -9223372036854775808 18446744073709551616"""


def npy(array, version):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def npz(write, arrays):
    file = io.BytesIO()
    write(file, *arrays)
    return file.getvalue()


def cases():
    folder = ROOT / "tests/data/case-v1"
    text = (folder / "case.json").read_bytes()
    pool = text.replace(b'"sub"', b'"max_pool1d"').replace(
        b'"alpha"', b'"kernel_size": [1], "stride": 1, "ceil_mode": true, "padding"'
    )
    cast = text.replace(b'"sub"', b'"to"').replace(b'"alpha"', b'"dtype": "int8", "alpha"')
    storages = (folder / "storages.safetensors").read_bytes()
    return [each + b"\0" + storages for each in (text, pool, cast)]


def main(folder):
    swapped = [array.astype(array.dtype.newbyteorder(">")).T for array in ARRAYS]
    seeds = {
        "npy": [npy(array, (1 + i % 3, 0)) for i, array in enumerate(ARRAYS + swapped)],
        "safetensors": [save({"x": array}) for array in ARRAYS]
        + [save({"a": ARRAYS[2], "b": ARRAYS[-1]}, {"note": "text"})],
        "npz": [
            npz(write, ARRAYS[2 : 2 + count])
            for write in (np.savez, np.savez_compressed)
            for count in (1, 3)
        ],
        "case": cases(),
        "formula": [formula.encode() for formula in FORMULAS],
        "arguments": [call.replace(" ", "\n").encode() for call in CALLS],
    }
    for name, inputs in seeds.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number, data in enumerate(inputs):
            (folder / name / f"seed-{number}").write_bytes(data)
    names = re.findall(r"[a-z_][a-z_0-9]+", (ROOT / "docs/command-line.md").read_text())
    (folder / "words").write_text("".join(f'"{word}"\n' for word in {*WORDS.split(), *names}))


main(Path(sys.argv[1]))
