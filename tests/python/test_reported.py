"""The cases of tests/data/reported.jsonl, through Python."""

import json
from pathlib import Path

import cltensor as clt
import pytest

LINES = (Path(__file__).parents[1] / "data/reported.jsonl").read_text().splitlines()
CASES = [json.loads(line) for line in LINES]


def made(value, device):
    if isinstance(value, str):
        return value if value in ("trunc", "floor") else getattr(clt, value)
    if not isinstance(value, dict):
        return value
    data = [float(x) if isinstance(x, str) else x for x in value["data"]]
    tensor = clt.asarray(data, getattr(clt, value["dtype"]), device).reshape(value["shape"])
    for name, *args in value.get("view", []):
        tensor = getattr(tensor, name)(*args)
    return tensor


def described(tensor):
    return tensor.dtype, tensor.shape, repr(tensor.tolist())


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_a_reported_case(case, device):
    args = [made(arg, device) for arg in case["args"]]
    options = {name: made(value, device) for name, value in case["kwargs"].items()}
    if case["expect"] == "error":
        with pytest.raises(clt.Error):
            getattr(clt, case["op"])(*args, **options)
        return
    results = getattr(clt, case["op"])(*args, **options)
    results = results if isinstance(results, tuple) else [results]
    assert [described(r) for r in results] == [described(made(e, "host")) for e in case["expect"]]
