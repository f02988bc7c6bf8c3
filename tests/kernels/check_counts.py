"""Holds the GPU kernels to their limits on launches and loads. CLT_TEST_SEED draws other shapes.

ci/oclgrind gives this file to pytest. Its name keeps it out of ci/gpu-code's run of the folder.
"""

import os

import pytest
from counting.case import Case
from counting.families import cases_by_family
from counting.simulator import count_all

CASES = [
    pytest.param(case, id=f"{family} {case.call}")
    for family, cases in cases_by_family(int(os.environ.get("CLT_TEST_SEED", "0"))).items()
    for case in cases
]

# These break their limits however good the kernels are.
WASTEFUL = {
    Case("[neg(x) for x in [random('float32', 999)] * 3]", most_reads=1.25): "reads 3.00 > 1.25",
    Case("neg(neg(random('float32', 999)))", most_reads=1.25): "reads 2.00 > 1.25",
    Case("neg(random('float32', 1000)[:100])", most_reads=1.25): "reads 0.10, too few to be right",
    Case("neg(random('float32', 999)[::3])", needs_wide_loads=True): "wide 0% < 90%",
    Case("neg(neg(random('float32', 9)))", most_launches=1): "launches 2 > 1",
    Case("random('int8', 1) + random('int16', 1)", longest=1): "longest 2 > 1",
    Case("neg(random('float32', 9)).tolist()"): "copied 36 > 0",
    Case("neg(ones(9, device='host'))"): "ran on the host",
}

WEIGHTED = Case("mul(random('int16', 999), weights('int16', 999))")


@pytest.fixture(scope="module")
def counts(request):
    """The cases of all selected tests are counted together, since Oclgrind is slow to start."""
    parameters = [
        item.callspec.params for item in request.session.items if item.module is request.module
    ]
    cases = [each["case"] for each in parameters]
    return dict(zip(cases, count_all(cases), strict=True))


@pytest.mark.parametrize("case", CASES)
def test_a_call_keeps_to_its_limits(case, counts):
    assert list(case.broken_limits(counts[case])) == []


@pytest.mark.parametrize(("case", "complaint"), WASTEFUL.items())
def test_a_wasteful_call_is_caught(case, complaint, counts):
    assert list(case.broken_limits(counts[case])) == [complaint]


@pytest.mark.parametrize("case", [WEIGHTED])
def test_weights_and_arguments_are_not_counted(case, counts):
    assert (counts[case].input_bytes, counts[case].loaded_bytes) == (2 * 999, 2 * 999)
