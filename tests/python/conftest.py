import os

import pytest


@pytest.fixture(params=["host", "opencl"])
def device(request):
    return "host" if request.param == "host" else os.environ.get("CLT_TEST_DEVICE", "opencl")
