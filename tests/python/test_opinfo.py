"""PyTorch's own OpInfo samples, for every function and method whose name has an OpInfo entry.

A new op needs no edit here, unless it refuses some samples or its values are not PyTorch's.
"""

import re
from collections import defaultdict

import cltensor as clt
import pytest
import torch
from cltensor import _aliases, _left_out
from draws import assert_same, ours
from oracle import OPS, Unjudged, expected, torch_op
from torch.testing._internal.common_methods_invocations import op_db

HOST_DTYPES = [torch.float32, torch.float64, torch.float16, torch.int64, torch.uint8, torch.bool]
# Each dtype compiles its own kernels, so OpenCL runs only the first of these that an op takes.
OPENCL_DTYPES = [torch.float32, torch.int64]

# The samples of these suit the method, whose parameters differ from the function's.
SAMPLED_AS_METHODS = ("to", "where")

# Only the dtypes and shapes of these ops' results are compared.
UNSPECIFIED_VALUES = re.compile(r".*empty.*|rand.*|multinomial|bernoulli|normal|uniform")

# The samples that cltensor may refuse: a pattern for the test's id, one for the error, and why.
ALLOWED_REFUSALS = [
    (r"pad/(reflect|replicate|circular).*", "mode", "only constant padding is supported"),
    (r"arange", "must be an int64", "an integer dtype needs whole bounds"),
    (r"dropout", "training=False", "there is no training"),
    (
        r"__getitem__",
        "an index must be|cannot be an index",
        "indexing is by integers and slices alone",
    ),
    (r"scaled_dot_product_attention", "dropout_p", "dropout is for training"),
    (r"gather", "index is uint8", "PyTorch takes any dtype if there are no indices"),
]


def entries_by_name():
    """torch.NAME comes before its namesakes in nn.functional, linalg and special."""
    plain, prefixed = defaultdict(list), defaultdict(list)
    for info in op_db:
        home, _, name = info.name.rpartition(".")
        if home in ("", "nn.functional", "linalg", "special"):
            (prefixed if home else plain)[name].append(info)
    aliased = defaultdict(list)
    for info in op_db:
        for alias in info.aliases:
            aliased[alias.name].append(info)
    return aliased | prefixed | plain


def callable_named(name):
    """None for a name that cltensor lacks, and for an alias, whose function has its own test."""
    if name in _left_out.ABSENT_NAMES or callable(getattr(_aliases, name, None)):
        return None
    function = getattr(clt, name, None)
    if function is None or isinstance(function, clt.dtype) or name in SAMPLED_AS_METHODS:
        function = getattr(clt.Tensor, name, None)
    return function.__get__ if isinstance(function, property) else function


def cases():
    for name, infos in sorted(entries_by_name().items()):
        for info in infos if callable_named(name) else ():
            if any(info.supports_dtype(dtype, "cpu") for dtype in HOST_DTYPES):
                yield pytest.param(name, info, id=f"{name}/{info.variant_test_name}".rstrip("/"))


def our_argument(value, device):
    if isinstance(value, tuple):
        return tuple(our_argument(item, device) for item in value)
    return ours(value, device)


def backward_call(op, args, options):
    """The samples of a backward pass are calls of its forward op."""
    options = options | {"return_indices": True}
    values, indices = torch_op(op.forward)(*args, **options)
    tensors = {"gradient": torch.ones_like(values), "operand": args[0], "saved indices": indices}
    given = options | {"stride": options["stride"] or options["kernel_size"]}
    return [tensors.get(param.role, given.get(param.name)) for param in op.params]


def call_ours(name, args, options, device):
    if name in OPS and OPS[name].forward:
        args, options = backward_call(OPS[name], args, options), {}
    args = [our_argument(arg, device) for arg in args]
    options = {key: our_argument(value, device) for key, value in options.items()}
    if "device" in options:
        options["device"] = device
    return callable_named(name)(*args, **options)


def as_the_oracle_takes_it(op, args, options):
    """The same call in the form that calls.py draws: operands by position, the rest by name."""
    given = dict(zip((param.name for param in op.params), args, strict=False)) | options
    if op.family in ("movement", "view", "split", "in place"):
        positional = [param for param in op.params if not param.keyword_only]
    elif op.family in ("pool", "reduction", "norm"):
        positional = op.params[:1]
    else:
        positional = [param for param in op.params if "tensor" in param.kinds]
    args = [given.pop(param.name, param.default) for param in positional]
    return args, {key: value for key, value in given.items() if value is not None}


def as_list(results):
    return list(results) if isinstance(results, tuple | list) else [results]


def is_same(actual, wanted):
    try:
        assert_same(actual, wanted, None)
    except AssertionError:
        return False
    return True


def assert_close(actual, wanted):
    """For what the oracle does not know: a few ULP of the largest result, and integers exact."""
    eps = torch.finfo(wanted.dtype).eps if wanted.is_floating_point() else 0
    largest = wanted.double().nan_to_num(0, 0, 0).abs().max() if wanted.numel() else 0
    torch.testing.assert_close(actual, wanted, rtol=0, atol=4 * eps * largest, equal_nan=True)


def check_results(name, args, options, got, wanted):
    assert len(got) == len(wanted)
    if not all(map(torch.is_tensor, wanted)):
        assert got == wanted
        return
    for actual, reference in zip(map(torch.from_dlpack, got), wanted, strict=True):
        assert (actual.dtype, actual.shape) == (reference.dtype, reference.shape)
    if UNSPECIFIED_VALUES.fullmatch(name) or all(map(is_same, got, wanted)):
        return
    try:
        if name not in OPS or name in SAMPLED_AS_METHODS:
            raise Unjudged
        judged = as_list(expected(name, *as_the_oracle_takes_it(OPS[name], args, options)))
    except Unjudged:
        for actual, reference in zip(got, wanted, strict=True):
            assert_close(torch.from_dlpack(actual), reference)
        return
    for actual, reference in zip(got, judged, strict=True):
        assert_same(actual, reference, name)


def check_sample(case, name, info, sample, device):
    """Returns whether the results were compared."""
    args, options = [sample.input, *sample.args], sample.kwargs
    try:
        got = as_list(call_ours(name, args, options, device))
    except clt.Error as error:
        if any(
            re.fullmatch(cases, case) and re.search(message, str(error))
            for cases, message, _ in ALLOWED_REFUSALS
        ):
            return False
        raise
    check_results(name, args, options, got, as_list(info(*args, **options)))
    return True


def samples_of(info, dtype, thinned):
    """The pools have thousands, which need not all be run again for each further dtype."""
    samples = list(info.sample_inputs("cpu", dtype))
    return samples[:: 1 + len(samples) // 100] if thinned else samples


@pytest.mark.filterwarnings("ignore::UserWarning")  # PyTorch warns of some of its own samples
@pytest.mark.parametrize(("name", "info"), list(cases()))
def test_pytorchs_samples_give_its_results(name, info, device):
    case = f"{name}/{info.variant_test_name}".rstrip("/")
    dtypes = HOST_DTYPES if device == "host" else OPENCL_DTYPES
    dtypes = [dtype for dtype in dtypes if info.supports_dtype(dtype, "cpu")]
    failures, compared = [], 0
    for dtype in dtypes if device == "host" else dtypes[:1]:
        for sample in samples_of(info, dtype, thinned=dtype is not dtypes[0]):
            try:
                compared += check_sample(case, name, info, sample, device)
            except (AssertionError, clt.Error, TypeError) as error:
                failures.append(f"{sample.summary()} in {dtype}: {error!r}")
    assert not failures, f"{len(failures)} samples fail:\n" + "\n".join(failures[:5])
    if not compared:
        pytest.skip("cltensor refuses every sample, as ALLOWED_REFUSALS lets it")
