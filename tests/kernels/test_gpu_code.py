"""Compiles the programs that the library hands a driver to NVIDIA's PTX and to AMD's GCN.

These are LLVM's back ends, so they guide rather than prove. ci/gpu-code runs this, with spy.c
preloaded.
"""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from compilers import run, write_spilling_kernel
from workload import CALLS, CHOSEN, CONTIGUOUS

KERNELS = Path(__file__).parents[2] / "kernels"
# A GPU runs these reference forms only in place of a kernel that has been rejected, or, for one
# step of layer norm, on lines of over a million elements.
FALLBACKS = {
    "kernels/attention/attention_of.h",
    "kernels/norm/layer_norm_sweeps_of.h",
    "kernels/norm/scale_channels_of.h",
    "kernels/norm/softmax_sweeps_of.h",
    "kernels/pool/adaptive_max_of.h",
    "kernels/pool/average_of.h",
    "kernels/select/merge_of.h",
    "kernels/select/topk_of.h",
}
TARGETS = {
    "ptx": ("nvptx64--nvidiacl", "nvptx64--nvidiacl", "-march=sm_80", "-nocudalib"),
    "gcn": ("amdgcn-mesa-mesa3d", "gfx906-amdgcn-mesa-mesa3d", "-mcpu=gfx906", "-nogpulib"),
}
WIDE_LOADS = {
    "ptx": r"ld\.global(\.nc)?\.(v4\.[ufb]32|v2\.[ufb]64)",
    "gcn": r"global_load_dwordx4",
}


def assemble(source, target):
    triple, library, *flags = TARGETS[target]
    builtins = ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", f"/usr/lib/clc/{library}.bc"]
    output = source.with_suffix(f".{target}")
    options = ["-cl-std=CL1.2", "-O3", "-S", "-target", triple, *flags, *builtins]
    run("clang-15", *options, source, "-o", output)
    return output


def spills(code):
    if code.suffix == ".gcn":
        return re.findall(r".*Folded Spill", code.read_text())
    report = run("ptxas", "-arch=sm_80", "-v", code, "-o", code.with_suffix(".cubin"))
    counts = re.findall(r"(\d+) bytes spill stores", report)
    assert counts, report
    return [count for count in counts if count != "0"]


def has_wide_loads(code):
    return bool(re.search(WIDE_LOADS[code.suffix[1:]], code.read_text()))


@pytest.fixture(scope="module")
def compiled(sources):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield {
            (name, target): [pool.submit(assemble, source, target) for source in programs]
            for name, programs in sources.items()
            for target in TARGETS
        }


@pytest.mark.skipif(len(CHOSEN) < len(CALLS), reason="ci/gpu-code --all runs it")
def test_the_workload_reaches_every_file_that_a_gpu_can_run(sources):
    text = "".join(source.read_text() for programs in sources.values() for source in programs)
    paths = [file.relative_to(KERNELS.parent).as_posix() for file in KERNELS.rglob("*.*")]
    for_cpus = re.compile(r"_cpu[._]|kernels/tiles/|small_windows")
    missed = {path for path in paths if not for_cpus.search(path) and f'"{path}"' not in text}
    missed -= FALLBACKS
    assert paths
    assert not missed, "add a call to workload.py"


def test_a_program_has_only_the_files_that_its_kernel_needs(sources):
    text = sources["long sum"][-1].read_text()
    assert '#line 1 "kernels/reduce/sum_of.h"' in text
    assert not re.findall(r'#line 1 "kernels/(?:pool|elementwise|.*_cpu).*', text)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", ["core", *CHOSEN])
def test_no_kernel_spills_registers(compiled, name, target):
    for code in compiled[name, target]:
        assert not spills(code.result())


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", [name for name in CHOSEN if name in CONTIGUOUS])
def test_contiguous_kernels_load_16_bytes_at_a_time(compiled, name, target):
    assert any(has_wide_loads(code.result()) for code in compiled[name, target])


def ptx_of(compiled, name):
    """Of the call's last kernel."""
    (code,) = compiled[name, "ptx"]
    return code.result().read_text().rpartition(".entry")[2]


def test_a_work_item_has_several_packets_of_each_input_in_flight(compiled):
    before_any_store = ptx_of(compiled, "sub with alpha").partition("st.global.v4")[0]
    assert len(re.findall(WIDE_LOADS["ptx"], before_any_store)) >= 4


def test_a_broadcast_finds_its_elements_by_32_bit_multiplication(compiled):
    code = ptx_of(compiled, "mul by a column")
    assert "mul.hi.u32" in code
    assert not re.findall(r"\b(?:div|rem)\.[su]\d+|\b(?:mul|mad)\.(?:lo|hi)\.[su]64", code)


def test_a_transposed_input_goes_through_local_memory(compiled):
    assert re.search(r"st\.shared.*bar\.sync.*ld\.shared", ptx_of(compiled, "transposed add"), re.S)


@pytest.mark.parametrize("target", TARGETS)
def test_both_checks_catch_a_bad_kernel(tmp_path, target):
    code = assemble(write_spilling_kernel(tmp_path, values=300), target)
    assert spills(code)
    assert not has_wide_loads(code)
