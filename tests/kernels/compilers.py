"""The vendors' own OpenCL compilers, run with no GPU. Each gives the Usage of each kernel."""

import ctypes
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

OPTIONS = ["-cl-std=CL1.2", "-w"]
EXACT_DIVISION = "-cl-fp32-correctly-rounded-divide-sqrt"


class Usage(NamedTuple):
    registers: int
    stack_bytes: int  # for each work-item
    spills: bool


def run(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def set_dialect(text, **macros):
    for name, value in macros.items():
        text = re.sub(rf"#define {name} \d+", f"#define {name} {value}", text, count=1)
    return text


def write_spilling_kernel(folder, values):
    """It keeps that many values alive, each loaded alone."""
    loads = "".join(f"float v{i} = x[{2 * i} + get_local_id(0)];" for i in range(values))
    stores = "".join(f"x[{2 * i} + get_local_id(0)] = v{i};" for i in reversed(range(values)))
    source = folder / "spilling.cl"
    source.write_text(f"kernel void spilling(global volatile float *x) {{ {loads} {stores} }}")
    return source


def numbers(pattern, text):
    return [int(number) for number in re.findall(pattern, text)]


def amd(source):
    """ROCm's compiler is clang with AMD's device libraries. The target is the MI200."""
    libraries = next(Path("/usr/lib").glob("*/amdgcn/bitcode"))
    target = ["-target", "amdgcn-amd-amdhsa", "-mcpu=gfx90a", f"--rocm-device-lib-path={libraries}"]
    code = run("clang-15", *OPTIONS, EXACT_DIVISION, *target, "-O3", "-S", source, "-o", "-")
    columns = [
        numbers(rf"\.{name}: +(\d+)", code)
        for name in ["vgpr_count", "private_segment_fixed_size", "vgpr_spill_count"]
    ]
    return [Usage(used, stack, spills > 0) for used, stack, spills in zip(*columns, strict=True)]


def with_few_registers(text):
    """Gives attention and products the smaller tiles that the library chooses for Intel's GPUs."""
    if '"kernels/attention/attention_gpu_of.h"' in text and "#define ITEM_ROWS 4" in text:
        return set_dialect(text, ITEM_ROWS=2)
    if '"kernels/matmul/product_gpu_of.h"' in text and "#define ITEM_ROWS 8" in text:
        return set_dialect(text, ITEM_ROWS=4, ITEM_QUADS=1, TILE_DEPTH=16, UNROLLED_DEPTH=4)
    return text


def intel(source):
    """For an Arc card, which has neither float64 nor exact division. A thread always has 128
    registers, and runs as many work-items as fit, so the figure is one work-item's share of them,
    in 32-bit words."""
    ocloc = Path(os.environ["CLT_TEST_OCLOC"])
    adapted = source.with_suffix(".intel")
    text = with_few_registers(source.read_text())
    adapted.write_text(set_dialect(text, CLT_HAS_FLOAT64=0, CLT_EXACT_DIVISION=0))
    output = ["-out_dir", source.parent, "-output", f"{source.stem}_arc", "-output_no_suffix"]
    words = ["-file", adapted, "-device", "dg2-g10", "-options", " ".join(OPTIONS), *output]
    libraries = {"LD_LIBRARY_PATH": str(next(ocloc.parents[1].glob("lib/*/libocloc.so")).parent)}
    log = run(ocloc, "compile", *words, "--format", "zebin", env=os.environ | libraries)
    binary = (source.parent / f"{source.stem}_arc").read_text("latin-1")
    description = binary[binary.index("\nkernels:") : binary.index("\nkernels_misc_info:")]
    usages = []
    for kernel in description.split("\n  - name:")[1:]:
        (registers,) = numbers(r"grf_count: +(\d+)", kernel)
        (work_items,) = numbers(r"simd_size: +(\d+)", kernel)
        buffers = kernel.partition("per_thread_memory_buffers:")[2]
        stack = sum(numbers(r"size: +(\d+)", buffers))
        # The size is a thread's, unless it is marked as a work-item's.
        each = stack if "is_simt_thread" in buffers else stack // work_items
        usages.append(Usage(registers * 8 // work_items, each, "spill" in log))
    return usages


def nvidia(source):
    """For the H100. The compiler runs in a process of its own, since it is not made for threads."""
    ptx = source.with_suffix(".nvidia.ptx")
    run(sys.executable, __file__, source, ptx)
    log = run("ptxas", "-arch=sm_90", "-v", ptx, "-o", os.devnull)
    found = re.findall(
        r"entry function.*\n.*\n.* (\d+) bytes stack frame, (\d+) bytes spill.*\n.*Used (\d+) reg",
        log,
    )
    return [Usage(int(used), int(stack), spills != "0") for stack, spills, used in found]


def compile_to_ptx(source):
    """By the entry that NVIDIA's OpenCL driver calls."""
    options = [*OPTIONS, EXACT_DIVISION, "-cl-nv-cstd=CL1.2", "-cl-nv-arch sm_90", "-nv-m64"]
    log, ptx = ctypes.c_char_p(), ctypes.c_char_p()
    status = ctypes.CDLL(os.environ["CLT_TEST_NVVM"]).NvCliCompileProgram(
        ctypes.byref(ctypes.c_char_p(source)),
        1,
        ctypes.byref(ctypes.c_size_t(len(source))),
        " ".join(options).encode(),
        ctypes.byref(log),
        ctypes.byref(ptx),
    )
    assert status == 0, log.value.decode()
    return ptx.value


VENDORS = {"AMD": amd, "Intel": intel} | (
    {"NVIDIA": nvidia} if "CLT_TEST_NVVM" in os.environ else {}
)

if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(compile_to_ptx(Path(sys.argv[1]).read_bytes()))
