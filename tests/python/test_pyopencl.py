"""Sharing queues, buffers and events with PyOpenCL."""

import gc
import os
import runpy
import subprocess
import sys
import time
from pathlib import Path

import cltensor as clt
import numpy as np
import pyopencl as cl
import pyopencl.array
import pytest
from cltensor import opencl

DEVICE = os.environ.get("CLT_TEST_DEVICE", "opencl")
NUMBERS = np.arange(1024, dtype=np.int32)


@pytest.fixture(scope="module")
def queue():
    context = cl.Context([opencl.queue(DEVICE).device])
    yield cl.CommandQueue(context)  # on Intel's runtime, a queue does not keep its context usable
    del context


def counting(queue):
    return cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=NUMBERS)


def test_the_example_runs_its_own_kernel_with_no_copy(capsys):
    runpy.run_path(Path(__file__).parents[2] / "examples/embedding/own_kernel.py")
    assert capsys.readouterr().out == "bytes copied: 0\n1 3 35 63 9 11\n"


def test_a_device_that_was_used_before_the_import_is_lent_or_refused():
    code = f"""if True:
        import cltensor as clt
        x = clt.ones(4, device={DEVICE!r})
        from cltensor import opencl
        for lend in [opencl.queue, opencl.record_event, lambda _: opencl.sub_buffer(x)[0]]:
            try:
                print(lend(x.device).context.num_devices)
            except clt.DeviceError as error:
                print("before" in str(error))
    """
    assert subprocess.check_output([sys.executable, "-c", code]) in (b"1\n" * 3, b"True\n" * 3)


def test_a_queue_has_one_name(queue):
    device = opencl.adopt(queue)
    assert opencl.adopt(queue) == device == (clt.ones(2, device=device) + 1).device
    assert opencl.queue(device) == queue
    assert opencl.adopt(opencl.queue(DEVICE)) == clt.empty(0, device=DEVICE).device


def test_a_strided_array_is_shared_and_outlives_its_owner(queue):
    array = pyopencl.array.to_device(queue, NUMBERS[:12].reshape(3, 4))
    tensor = opencl.from_array(array[1:, 1::2])
    tensor += 100
    assert array.get()[2].tolist() == [8, 109, 10, 111]
    del array
    gc.collect()
    assert tensor.numpy().tolist() == [[105, 107], [109, 111]]
    assert opencl.from_array(pyopencl.array.empty(queue, (0, 2), "f4")).shape == (0, 2)


def test_a_sub_buffer_is_wrapped_as_a_view_of_its_parent(queue):
    parent = counting(queue)
    child = parent.get_sub_region(1024, 64)
    tensor = opencl.wrap(child, (3,), clt.int32, opencl.adopt(queue), offset=1, strides=(2,))
    assert tensor.numpy().tolist() == [257, 259, 261]
    assert opencl.root_buffer(tensor) == (parent, 257)


def test_events_order_ops_with_another_queue(queue):
    other = cl.CommandQueue(queue.context)
    buffer, device = counting(queue), opencl.adopt(queue)
    tensor = opencl.wrap(buffer, (1,), clt.int32, device)
    tensor += tensor  # a kernel's first launch would wait
    clt.synchronize(device)
    gate = cl.UserEvent(queue.context)
    written = cl.enqueue_copy(other, buffer, NUMBERS[21:22], wait_for=[gate], is_blocking=False)
    other.flush()
    opencl.wait_for(device, [written])
    tensor += tensor
    doubled = opencl.record_event(device)
    time.sleep(0.05)
    state = doubled.command_execution_status
    gate.set_status(cl.command_execution_status.COMPLETE)
    assert state != cl.command_execution_status.COMPLETE
    result = np.zeros(1, np.int32)
    cl.enqueue_copy(other, result, buffer, wait_for=[doubled])
    assert result[0] == 42


def test_bad_arguments_are_refused(queue):
    buffer, device = counting(queue), opencl.adopt(queue)
    borrowed = cl.Buffer(queue.context, cl.mem_flags.USE_HOST_PTR, hostbuf=NUMBERS.copy())
    refusals = {
        "CommandQueue, not Context": lambda: opencl.adopt(queue.context),
        "not int": lambda: opencl.wrap(buffer.int_ptr, (1,), clt.int32, device),
        "Event, not Buffer": lambda: opencl.wait_for(device, [buffer]),
        "the buffer has 4096": lambda: opencl.wrap(buffer, (1025,), clt.int32, device),
        "strides has 2": lambda: opencl.wrap(buffer, (1,), clt.int32, device, strides=(1, 1)),
        "another cl_context": lambda: opencl.wrap(buffer, (1,), clt.int32, DEVICE),
        "kept alive": lambda: opencl.wrap(borrowed, (1,), clt.int32, device),
        "read-only": lambda: opencl.wrap(buffer, (1,), clt.int32, device, read_only=True).fill_(0),
        "complex64": lambda: opencl.from_array(pyopencl.array.empty(queue, 1, "c8")),
        "host context": lambda: opencl.sub_buffer(clt.ones(1, device="host")),
    }
    for cause, call in refusals.items():
        with pytest.raises(clt.Error, match=cause):
            call()
