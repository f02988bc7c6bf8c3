import os

import pytest

# A rejected kernel must fail a test, which would otherwise compare the host with itself.
os.environ.setdefault("CLT_STRICT", "1")


@pytest.fixture(params=["host", "opencl"])
def device(request):
    return "host" if request.param == "host" else os.environ.get("CLT_TEST_DEVICE", "opencl")
