"""Drivers and devices other than the one at hand, as tests/imitate_driver.c imitates them."""

import re
import subprocess
import sys
import textwrap

import pytest

# The numbers of cl_device_info, from CL/cl.h.
PROPERTIES = {
    "type": 0x1000,
    "compute_units": 0x1002,
    "max_work_group_size": 0x1004,
    "max_work_item_sizes": 0x1005,
    "max_parameter_size": 0x1017,
    "single_fp_config": 0x101B,
    "global_mem_size": 0x101F,
    "local_mem_size": 0x1023,
    "endian_little": 0x1026,
    "available": 0x1027,
    "compiler_available": 0x1028,
    "profile": 0x102E,
    "extensions": 0x1030,
    "host_unified_memory": 0x1035,
    "opencl_c_version": 0x103D,
}
CPU = {"type": 2}
DISCRETE = {"type": 4, "host_unified_memory": 0, "compute_units": 28, "global_mem_size": 12 << 30}
INTEGRATED = {"type": 4, "host_unified_memory": 1, "compute_units": 96, "global_mem_size": 30 << 30}
UNKNOWN_PLATFORM = "Newcomer OpenCL"


@pytest.fixture
def imitate(cltensor, build):
    def imitate(*devices, **settings):
        lists = [",".join(f"{PROPERTIES[k]}={v}" for k, v in each.items()) for each in devices]
        cltensor.environment.pop("CLT_PROFILE", None)
        cltensor.environment |= {f"IMITATE_{k.upper()}": str(v) for k, v in settings.items()} | {
            "IMITATE_DEVICES": ";".join(lists),
            "LD_PRELOAD": str(build / "tests/libimitate_driver.so"),
            "CLT_CACHE_DIR": "",
            "CLT_DEVICE": "opencl",
        }

    return imitate


@pytest.fixture
def python(cltensor, root):
    """Runs a script, in which counter(NAME) reads one of the imitation's counters."""
    preamble = f"""
        import ctypes, sys, time
        import cltensor as clt
        import numpy as np
        sys.path.append({str(root / "tests/kernels")!r})
        from workload import CALLS

        def counter(name):
            return ctypes.c_long.in_dll(ctypes.CDLL(None), "imitated_" + name).value
    """

    def run(script):
        text = textwrap.dedent(preamble) + textwrap.dedent(script)
        done = subprocess.run(
            [sys.executable, "-c", text], env=cltensor.environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr

    return run


def chosen(cltensor, name):
    words = ["run", "contiguous", "random:int8:1", "-o", "out.npy", "--device", name]
    return cltensor.json(*words)["device"]["id"]


@pytest.mark.parametrize("name", ["auto", "gpu", "opencl"])
def test_a_discrete_gpu_comes_before_an_integrated_one(cltensor, imitate, name):
    imitate(CPU, INTEGRATED, DISCRETE, INTEGRATED)
    assert chosen(cltensor, name) == "opencl:2"
    listed = cltensor.json("devices")["devices"]
    assert [device["integrated"] for device in listed] == [False, False, True, False, True]


def test_the_discrete_gpu_with_the_most_memory_comes_first(cltensor, imitate):
    imitate(DISCRETE | {"compute_units": 512, "global_mem_size": 8 << 30}, DISCRETE)
    assert chosen(cltensor, "gpu") == "opencl:1"


UNUSABLE = {
    "older than 1.2": {"opencl_c_version": "OpenCL C 1.1 Mesa"},
    "no compiler": {"compiler_available": 0},
    "not available": {"available": 0},
    "no 64-bit integers": {"profile": "EMBEDDED_PROFILE", "extensions": "cl_khr_fp16"},
    "fewer than 1024 bytes": {"max_parameter_size": 256},
    "big-endian": {"endian_little": 0},
    "lacks rounding to nearest": {"single_fp_config": 8},
}


@pytest.mark.parametrize("cause", UNUSABLE)
def test_a_device_that_cannot_run_the_library_is_passed_over(cltensor, imitate, cause):
    unusable = DISCRETE | UNUSABLE[cause]
    imitate(unusable, INTEGRATED)
    assert chosen(cltensor, "auto") == chosen(cltensor, "gpu") == "opencl:1"
    assert re.search(
        f"opencl:0.*\n.*\n +cannot be used: .*{cause}", cltensor("devices").stdout.decode()
    )
    _, first, second = cltensor.json("devices")["devices"]
    assert cause in first["unusable"]
    assert second["unusable"] is None

    imitate(unusable, CPU)
    assert chosen(cltensor, "auto") == "host"
    assert chosen(cltensor, "opencl") == "opencl:1"
    for name in ["opencl:0", "gpu"]:
        error = cltensor.error("compare", "neg", "random:int8:1", "--device", name)
        assert re.search(f"opencl:0, .*, cannot be used: .*{cause}", error)


def test_an_embedded_device_with_64_bit_integers_is_used(cltensor, imitate):
    imitate(INTEGRATED | {"profile": "EMBEDDED_PROFILE", "extensions": "cles_khr_int64"})
    assert chosen(cltensor, "auto") == "opencl:0"


def checked_calls(*names):
    """A script that holds those calls of the workload, or all, against the host."""
    return f"""
        for name in {names!r} or CALLS:
            CALLS[name]()
        assert clt.stats()["fallbacks"] == 0
    """


BY_WORK_GROUPS = ["long sum", "long topk", "softmax", "nonzero", "pool backward"]
LIMITS = {
    "every kernel takes 64": (
        {},
        {"kernel_limit": 64},
        ["transposed add", "long sum", "group norm", "attention", "float16 linear"],
    ),
    "group forms alone take 100": (
        {},
        {"kernel_limit": 100, "limited_text": "define LOCAL_WORDS"},
        BY_WORK_GROUPS[:1],
    ),
    "group forms are too large": (
        {},
        {"kernel_limit": 16, "limited_text": "define LOCAL_WORDS"},
        BY_WORK_GROUPS,
    ),
    "squares are too large": (
        {},
        {"kernel_limit": 16, "limited_text": "define SIDE 32"},
        ["transposed add"],
    ),
    "the device takes 4": ({"max_work_group_size": 4}, {}, ["float16 minimum", "long sum"]),
    "dimension 0 takes 64": ({"max_work_item_sizes": 64}, {}, ["long sum"]),
    "1 KiB of local memory": ({"local_mem_size": 1024}, {}, ["transposed add", *BY_WORK_GROUPS]),
}


@pytest.mark.parametrize("limit", LIMITS)
def test_ops_keep_within_a_limit_and_give_the_same_bits(cltensor, imitate, python, limit, runs_all):
    properties, settings, names = LIMITS[limit]
    if runs_all and limit == "every kernel takes 64":
        names = []
    imitate(DISCRETE | properties, **settings)
    cltensor.environment["CLT_CHECK"] = "1"
    python(checked_calls(*names))


def test_the_elements_after_the_last_packet_outnumber_a_tiny_group(imitate, python):
    imitate(DISCRETE | {"max_work_group_size": 4})
    python("""
        values = np.arange(15, dtype=np.int8)
        for _ in range(100):  # enough to get a kernel of its own
            out = clt.zeros(15, dtype=clt.int8)
            assert (clt.neg(clt.asarray(values), out=out).numpy() == -values).all()
        assert clt.stats()["compiles"] > 2
    """)


def test_a_full_device_gets_the_pool_back(imitate, python):
    imitate(DISCRETE, memory_bytes=5 << 20)
    python("""
        for size in [3 << 20, 4 << 20, 3 << 20]:  # each leaves too little room for the next
            values = np.full(size, 7, np.uint8)
            assert (clt.asarray(values).numpy() == values).all()
        assert counter("refused_buffers") >= 2
        try:
            clt.empty(6 << 20, dtype=clt.uint8)
        except MemoryError as error:
            assert "CL_OUT_OF_RESOURCES" in str(error)
        else:
            sys.exit("a tensor larger than the device was made")
    """)


def test_queued_work_reaches_a_driver_that_holds_it_until_a_flush(imitate, python):
    imitate(DISCRETE, platform=UNKNOWN_PLATFORM, holding=1)
    python("""
        def wait_until_none_is_held():
            deadline = time.monotonic() + 30
            while counter("held_kernels"):
                assert time.monotonic() < deadline, "the queue was never flushed"
                time.sleep(0.001)

        total, one = clt.asarray(np.zeros(8, "f4")), clt.asarray(np.ones(8, "f4"))
        for launches in [1, 1, 5, 400]:
            flushes = counter("flushes")
            for _ in range(launches):
                total += one
            wait_until_none_is_held()
        assert 0 < counter("flushes") - flushes < launches
        assert total.tolist() == [407] * 8
    """)


def test_a_long_run_of_small_kernels_needs_few_events(imitate, python):
    imitate(DISCRETE)
    python("""
        total, one = clt.zeros(8), clt.ones(8)
        total += one
        events = counter("kernel_events")
        for _ in range(3000):
            total += one
        assert counter("kernel_events") - events < 30
        assert total.tolist() == [3001] * 8
    """)


def test_a_small_upload_does_not_wait_for_the_queue(imitate, python):
    imitate(CPU, holding=1)  # PoCL gets no flushes, so only a wait lets a kernel start
    python("""
        total, one = clt.zeros(8), clt.ones(8)
        total += one
        clt.synchronize()
        total += one
        values = np.arange(8, dtype="f4")
        uploaded = clt.asarray(values)
        values[:] = -1
        assert counter("held_kernels") == 1
        assert (total + uploaded).tolist() == list(range(2, 10))
    """)


@pytest.mark.parametrize(("device", "interprets"), [(CPU, True), (DISCRETE, False)])
def test_a_real_gpu_compiles_small_work(
    cltensor, imitate, python, build, tmp_path, device, interprets
):
    imitate(device)
    cltensor.environment["LD_PRELOAD"] += f":{build}/tests/libspy.so"
    cltensor.environment |= {"SPY_SOURCES": str(tmp_path), "CLT_CHECK": "1", "CLT_PROFILE": "gpu"}
    python(checked_calls("small work"))
    text = "".join(source.read_text() for source in tmp_path.glob("*.cl"))
    assert ('"kernels/elementwise/interpreter.cl"' in text) == interprets


def test_an_unknown_driver_gets_standard_opencl_c(cltensor, imitate, python, build, tmp_path):
    imitate(CPU, platform=UNKNOWN_PLATFORM)
    cltensor.environment["LD_PRELOAD"] += f":{build}/tests/libspy.so"
    cltensor.environment |= {"SPY_SOURCES": str(tmp_path), "CLT_CHECK": "1", "CLT_PROFILE": "cpu"}
    python(checked_calls("gelu", "small work", "pool with indices", "long sum"))
    sources = list(tmp_path.glob("*.cl"))
    assert len(sources) >= 5
    # The macros are those of the most tempting compiler: clang for a recent CPU.
    macros = ["__OPENCL_C_VERSION__=120", "__clang__", "__AVX512F__", "__FMA__", "__x86_64__"]
    for source in sources:
        command = ["cc", "-E", "-P", "-undef", *(f"-D{macro}" for macro in macros), "-xc", source]
        text = subprocess.check_output(command, text=True)
        assert set(re.findall(r"\b__\w+", text)) == {"__attribute__"}
        assert set(re.findall(r"__attribute__\(\((\w+)", text)) == {"reqd_work_group_size"}
        assert set(re.findall(r"#pragma (\w+)", text)) <= {"OPENCL", "unroll"}
        assert not re.search(r"\bunion\b", text)


def test_intels_gpus_get_tiles_that_fit_their_registers(cltensor, imitate, python, build, tmp_path):
    imitate(INTEGRATED | {"compute_units": 2}, platform="Intel(R) OpenCL Graphics")
    cltensor.environment["LD_PRELOAD"] += f":{build}/tests/libspy.so"
    cltensor.environment |= {"SPY_SOURCES": str(tmp_path), "CLT_CHECK": "1"}
    python(checked_calls("wide product", "attention"))
    text = "".join(source.read_text() for source in tmp_path.glob("*.cl"))
    assert sorted(re.findall(r"#define ITEM_ROWS (\d+)", text)) == ["2", "4"]


def test_a_kernel_with_wrong_shuffles_gives_way_to_one_with_none(cltensor, imitate, python, build):
    imitate(DISCRETE | {"extensions": "cl_khr_subgroup_shuffle"})
    returns_own_word = "#undef CLT_SHUFFLE_WORD\n#define CLT_SHUFFLE_WORD(word, mask) (word)\n#if 1"
    cltensor.environment["LD_PRELOAD"] += f":{build}/tests/libplant_fault.so"
    cltensor.environment["PLANT_EDITS"] = f"#ifdef CLT_SHUFFLE_WORD\x1f{returns_own_word}\x1f"
    cltensor.environment["CLT_STRICT"] = "0"
    python("""
        values = np.arange(90 * 30, dtype="f4").reshape(90, 30)
        assert (clt.sum(clt.asarray(values), 1).numpy() == values.sum(1)).all()
        assert (clt.stats()["rejected_kernels"], clt.stats()["fallbacks"]) == (1, 0)
    """)
