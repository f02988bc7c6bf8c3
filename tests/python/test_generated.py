"""The stubs and the docs that are generated from the op table."""

import ast
import inspect
from pathlib import Path

import cltensor as clt
import pytest
from cltensor._native import _op_table

from tools.generate_from_op_table import ROOT, WRAPPED_FUNCTIONS, WRAPPED_METHODS, generate

STUBS = ast.parse((ROOT / "python/cltensor/_native.pyi").read_text())
CLASSES = {node.name: node.body for node in STUBS.body if isinstance(node, ast.ClassDef)}


def test_the_generated_files_match_the_op_table():
    stale = [path.name for path, text in generate().items() if path.read_text() != text]
    command = (
        f"PYTHONPATH={Path(clt.__file__).parent.parent} python3 tools/generate_from_op_table.py"
    )
    assert not stale, f"{', '.join(stale)}: out of date; to regenerate, run: {command}"


def stubs_named(name, body):
    return [node for node in body if isinstance(node, ast.FunctionDef) and node.name == name]


def declared_params(stub):
    """(name, whether it is keyword-only, default) for each parameter but *more."""
    args = stub.args
    positional = args.posonlyargs + args.args
    defaults = [None] * (len(positional) - len(args.defaults)) + args.defaults + args.kw_defaults
    return [
        (
            arg.arg,
            arg in args.kwonlyargs,
            ast.literal_eval(default) if default else inspect.Parameter.empty,
        )
        for arg, default in zip(positional + args.kwonlyargs, defaults, strict=True)
    ]


def actual_params(function):
    params = inspect.signature(function).parameters.values()
    return [(param.name, param.kind is param.KEYWORD_ONLY, param.default) for param in params]


# The functions that take a generator carry their own annotations.
STUBBED_OPS = [op for op in _op_table if op.family != "random"]


@pytest.mark.parametrize("op", STUBBED_OPS, ids=lambda op: op.name)
def test_a_stub_has_the_signature_of_its_function(op):
    *other_overloads, stub = stubs_named(op.name, STUBS.body)
    declared, actual = declared_params(stub), actual_params(getattr(clt, op.name))
    if other_overloads:  # an overload fixes the value of a parameter, and drops its default
        assert [name for name, _, _ in declared] == [name for name, _, _ in actual]
    else:
        assert declared == actual


def test_every_public_attribute_of_a_tensor_has_a_stub():
    body = CLASSES["Tensor"] + CLASSES["_Casts"]
    declared = {node.name for node in body if isinstance(node, ast.FunctionDef)}
    declared |= {node.targets[0].id for node in body if isinstance(node, ast.Assign)}
    declared |= {node.target.id for node in body if isinstance(node, ast.AnnAssign)}
    assert {name for name in declared if name[0] != "_"} == {
        name for name in dir(clt.Tensor) if name[0] != "_" and hasattr(clt.Tensor, name)
    }


def test_no_python_function_hides_an_op_unawares():
    def hidden(owner):
        return {op.name for op in _op_table if inspect.isfunction(getattr(owner, op.name, None))}

    assert hidden(clt) == WRAPPED_FUNCTIONS
    assert hidden(clt.Tensor) == WRAPPED_METHODS | {"where"}
