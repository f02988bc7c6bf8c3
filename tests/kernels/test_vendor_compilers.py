"""Compiles the programs that the library hands a driver with the vendors' own compilers."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from compilers import VENDORS, write_spilling_kernel
from workload import CHOSEN

NAMES = ["core", *CHOSEN]
# PoCL runs this on the interpreter. A real GPU compiles a kernel like those of the core program.
INTERPRETED = "small work"


@pytest.fixture(scope="module")
def usages(sources):
    """For each call and vendor, the future Usage of the kernels of each program."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield {
            (name, vendor): [pool.submit(compile, source) for source in programs]
            for name, programs in sources.items()
            for vendor, compile in VENDORS.items()
        }


def table_row(first, cells):
    return f"{first:32}" + "".join(f"{cell:>20}" for cell in cells)


def kernels_of(usages, name, vendor):
    return [kernel for program in usages[name, vendor] for kernel in program.result()]


def describe_worst(kernels):
    registers = max(kernel.registers for kernel in kernels)
    stack_bytes = max(kernel.stack_bytes for kernel in kernels)
    return f"{registers} {stack_bytes:5}" + (
        " spills" if any(k.spills for k in kernels) else " " * 7
    )


@pytest.mark.parametrize("name", NAMES)
def test_every_kernel_compiles(usages, report, name):
    kernels = [kernels_of(usages, name, vendor) for vendor in VENDORS]
    assert all(kernels)
    if not report:
        report.append(table_row("Registers, and bytes of stack", [f"{v:16}" for v in VENDORS]))
    report.append(table_row(name, map(describe_worst, kernels)))


@pytest.mark.parametrize("vendor", VENDORS)
@pytest.mark.parametrize("name", [name for name in NAMES if name != INTERPRETED])
def test_no_kernel_has_a_stack_or_spills(usages, name, vendor):
    assert {(k.stack_bytes, k.spills) for k in kernels_of(usages, name, vendor)} == {(0, False)}


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_spill_is_noticed(tmp_path, vendor):
    (usage,) = VENDORS[vendor](write_spilling_kernel(tmp_path, values=700))
    assert usage.spills
    assert usage.stack_bytes > 0


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_program_that_does_not_compile_is_noticed(tmp_path, vendor):
    source = tmp_path / "broken.cl"
    source.write_text("kernel void broken(global int *x) { *x = undeclared; }")
    with pytest.raises(AssertionError, match="undeclared"):
        VENDORS[vendor](source)
