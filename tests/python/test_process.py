"""Living in a process: beside PyTorch, among threads, for a long time, and at exit."""

import os
import re
import subprocess
import sys
import textwrap
import threading
from pathlib import Path

import cltensor as clt
import pytest


def run(code):
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code)], capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("imports", ["torch, cltensor as clt", "cltensor as clt, torch"])
def test_pytorch_can_be_imported_in_either_order(imports, device):
    run(f"""
        import {imports}
        x = torch.rand(4, 8, 300, 300)
        pooled = clt.max_pool2d(clt.asarray(x, device={device!r}) - 1, 3)
        assert torch.equal(torch.from_dlpack(pooled), torch.nn.functional.max_pool2d(x - 1, 3))
    """)


def test_the_interpreter_exits_cleanly_with_work_in_flight(device):
    run(f"""
        import atexit, threading
        atexit.register(lambda: [x // x for _ in range(20)])  # runs after cltensor's handler
        import cltensor as clt
        x = clt.ones(1 << 22, device={device!r})

        def forever():
            while True:
                x - x
                clt.synchronize()

        threading.Thread(target=forever, daemon=True).start()
        for _ in range(50):
            x // x
    """)


def test_a_long_call_releases_the_gil():
    started, finished = threading.Event(), threading.Event()
    x = clt.ones(1 << 22, device="host")
    stop = []

    def work():
        started.set()
        for _ in range(2000):
            if not stop:
                x.sub(x)
        finished.set()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that only a call which releases the GIL lets this thread run
    try:
        worker = threading.Thread(target=work)
        worker.start()
        started.wait()
        assert not finished.is_set()
    finally:
        stop.append(True)
        sys.setswitchinterval(interval)
        worker.join()


def test_a_million_calls_leave_resident_memory_flat():
    grown = run("""
        import resource, numpy as np, cltensor as clt
        array = np.ones((4, 20), "f4")
        x = clt.asarray(array, device="host")

        def ten_calls():
            y = x - 1.5
            clt.sub(x, y, alpha=2, out=y)
            y.split([1] * 20, dim=1)
            y[1:, None] = 2
            clt.max_pool1d(y, (3,), return_indices=True)
            clt.from_dlpack(array).numpy()
            y.reshape(2, -1).shape
            try:
                y // clt.empty(3, device="host")
            except clt.Error:
                pass

        def resident_after(rounds):
            for _ in range(rounds):
                ten_calls()
            return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize()

        before = resident_after(2000)
        print(resident_after(100_000) - before)
    """)
    assert int(grown) < 500_000


def test_the_readme_example_prints_what_it_says():
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    (example,) = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    assert run(example).strip() == example.rsplit("# ", 1)[1].strip()


def test_a_forked_child_gets_the_host_and_an_error_from_opencl():
    output = run(f"""
        import os, warnings, cltensor as clt
        warnings.simplefilter("ignore", DeprecationWarning)  # of forking with threads
        on_device = clt.ones(4, device={os.environ.get("CLT_TEST_DEVICE", "opencl")!r})
        on_host = clt.ones(1 << 21, device="host") + 1
        if os.fork() == 0:
            try:
                on_device + 1
            except clt.DeviceError as error:
                print((on_host + 1)[-1].item(), "spawn" in str(error))
        else:
            print(os.wait()[1], (on_device + 1)[0].item())
    """)
    assert output == "3.0 True\n0 2.0\n"
