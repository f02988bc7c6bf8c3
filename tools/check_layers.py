"""Fails if an include points up the layers of docs/architecture.md, or a folder is too large."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A file may include only from its own folder, and from folders in earlier layers.
# A folder that is not listed belongs to the nearest listed one above it.
LAYERS = [
    ["kernels/base"],
    ["kernels/maths", "kernels/tiles"],
    ["kernels/create", "kernels/lines", "kernels/scan"],
    ["kernels/elementwise", "kernels/index", "kernels/norm", "kernels/pool", "kernels/reduce"],
    ["kernels/scatter", "kernels/select", "kernels/statistics"],
    ["kernels/random"],
    ["kernels/vision"],
    ["kernels/matmul"],
    ["kernels/attention"],
    ["host/base"],
    ["host/os"],
    ["host/core"],
    ["host/dispatch"],
    ["host/backends/cpu"],
    ["host/backends"],
    ["host/program"],
    ["host/ops"],
    ["host/ops/elementwise", "host/ops/reduce", "host/ops/view", "host/ops/create"],
    ["host/ops/scan", "host/ops/statistics"],
    ["host/ops/index", "host/ops/norm", "host/ops/pool", "host/ops/select"],
    ["host/ops/random"],
    ["host/ops/vision"],
    ["host/ops/matmul", "host/ops/attention"],
    ["host/ops/index/advanced"],
    ["host/fusion", "host/compare"],
    ["host/io"],
    ["host/check"],
    ["host/api"],
]
# These use the public headers alone.
CLIENTS = ["host/cli", "host/python"]
MOST_FILES = 22

LEVELS = {folder: level for level, layer in enumerate(LAYERS) for folder in layer}


def owner_of(file: Path) -> str:
    """The listed folder that the file belongs to, or an empty string."""
    folders = (folder.as_posix() for folder in file.parents)
    return next((folder for folder in folders if folder in LEVELS or folder in CLIENTS), "")


def may_include(owner: str, other: str) -> bool:
    if owner == other:
        return True
    return owner in LEVELS and other in LEVELS and LEVELS[other] < LEVELS[owner]


def faults_of_file(file: Path) -> Iterator[str]:
    owner = owner_of(file)
    if not owner:
        yield f"{file}: its folder is in no layer"
        return
    for name in re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE):
        included = next(
            (base / name for base in (Path(), Path("host")) if (base / name).exists()), None
        )
        if included and not may_include(owner, owner_of(included)):
            yield f"{file}: {owner} may not include {included}"


def faults() -> Iterator[str]:
    files = [file for top in ("kernels", "host") for file in Path(top).rglob("*") if file.is_file()]
    for file in files:
        yield from faults_of_file(file)
    for folder in {file.parent for file in files}:
        count = sum(file.parent == folder for file in files)
        if count > MOST_FILES:
            yield f"{folder}: {count} files are more than {MOST_FILES}; split the folder"


if __name__ == "__main__":
    sys.exit("\n".join(sorted(faults())) or None)
