"""Runs inside Oclgrind. Reads cases as JSON, and prints a line of JSON with the counts of each."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

import cltensor as clt

from .case import Case, Counts
from .inputs import Inputs


def launches_of(call):
    """What count_loads.cpp logs for the call alone."""
    log = Path(os.environ["LAUNCH_LOG"])
    clt.synchronize()
    log.write_text("")
    call()
    clt.synchronize()
    return [json.loads(line) for line in log.read_text().splitlines()]


def buffer_of(tensor):
    """Oclgrind's number for the tensor's buffer, which shows in a launch that reads it alone."""
    element = tensor.as_strided([1], [1])
    launch = launches_of(lambda: clt.eq(element, element))[-1]
    (loads,) = launch["loads"]
    return loads["buffer"]


def count(case):
    inputs = Inputs()

    def call():
        return eval(case.call, vars(clt) | {"clt": clt} | inputs.rewind())

    # The warm-up makes the inputs, and compiles the kernels.
    for _ in range(case.warm_ups):
        call()
    before = clt.stats()
    launches = launches_of(call)
    after = clt.stats()

    input_buffers = set(map(buffer_of, inputs.tensors))
    weight_buffers = set(map(buffer_of, inputs.weight_tensors))
    all_loads = [loads for launch in launches for loads in launch["loads"]]
    counted = [loads for loads in all_loads if loads["buffer"] not in weight_buffers]
    of_inputs = [loads for loads in all_loads if loads["buffer"] in input_buffers]
    return Counts(
        launches=len(launches),
        input_bytes=sum(tensor.numel() * tensor.dtype.itemsize for tensor in inputs.tensors),
        loads=sum(loads["count"] for loads in counted),
        loaded_bytes=sum(loads["bytes"] for loads in counted),
        loaded_input_bytes=sum(loads["bytes"] for loads in of_inputs),
        wide_input_bytes=sum(loads["wide_bytes"] for loads in of_inputs),
        most_loads_by_an_item=max((each["most_loads_by_an_item"] for each in launches), default=0),
        bytes_copied=after["bytes_copied"] - before["bytes_copied"],
        fallbacks=after["fallbacks"] - before["fallbacks"],
    )


if __name__ == "__main__":
    for fields in json.load(sys.stdin):
        print(json.dumps(asdict(count(Case(**fields)))), flush=True)
