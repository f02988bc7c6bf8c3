"""Rewrites the parts of the Python stubs and of the docs that list the ops.

It reads the op table of the cltensor package that Python finds, so build the package first:

    PYTHONPATH=build/python python3 tools/generate_from_op_table.py

Each generated part lies between two marker lines, and the rest of its file is written by hand.
"""

import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

import cltensor
from cltensor import _aliases, _composed, _convert, _create, _dtypes, _methods, _random, _shapes
from cltensor._native import _Op, _op_table, _Param

ROOT = Path(__file__).resolve().parent.parent
LINE_LENGTH = 100

# cltensor/_methods.py replaces these with Python functions that take more arguments.
WRAPPED_FUNCTIONS = {"nonzero"}
# cltensor/_random.py replaces these with ones that take a generator.
WRAPPED_FUNCTIONS |= {op.name for op in _op_table if op.family == "random"}
WRAPPED_METHODS = {"multinomial", "nonzero", "to"}

# The op of each C function whose name does not start with that op's.
OTHER_C_NAMES = {"clt_cast": "to", "clt_channels_last": "contiguous", "clt_expression_run": "fused"}
# The C functions that make tensors, by the Python function that is most like each.
C_MAKERS = {"tensor": "clt_from_data", "from_dlpack": "clt_wrap", "from_numpy": "clt_wrap"}

# The names that start with an underscore are defined at the top of _native.pyi.
TYPE_OF_KINDS = {
    ("tensor",): "Tensor",
    ("tensor", "number"): "_Operand",
    ("tensor", "int", "ints"): "_IntOrInts | Tensor",
    ("tensors",): "Sequence[Tensor]",
    ("number",): "_Number",
    ("number", "floats"): "float | Sequence[float]",
    ("int",): "int",
    ("int", "bool", "ints"): "_IntOrInts | _Bool",
    ("ints",): "_Ints",
    ("int", "ints"): "_IntOrInts",
    ("int", "ints", "none items"): "_OutputSize",
    ("bool",): "_Bool",
    ("dtype",): "_DTypeLike",
    ("ints", "dtype"): "_IntOrInts | _DTypeLike",
    ("text",): "str",
}

# The heading and the introduction of each family's section of docs/ops.md, in the page's order.
SECTIONS = {
    "elementwise": ("Elementwise ops", "They broadcast their operands and promote their dtypes."),
    "fused": ("Fused formulas", "[Fusion](fusion.md) describes the formulas."),
    "reduction": ("Reductions", "They work along one dim or several."),
    "norm": ("Norms", "Each returns its input, normalised over some of its dims."),
    "product": ("Products", "They multiply matrices, in [one fixed order](semantics.md#products)."),
    "convolution": ("Convolutions", "Each is a product of filters and windows of the input."),
    "attention": ("Attention", "It takes [memory linear in the sequence](semantics.md#attention)."),
    "pool": ("Pools", "They slide a window over the input's last dims."),
    "vision": ("Vision ops", "They resize images, and choose among boxes."),
    "movement": (
        "Movement ops",
        "Each builds a new tensor from its inputs' elements or positions.",
    ),
    "random": (
        "Random numbers",
        "Python has `generator=` in place of `seed` and `offset`. `rand`, `randn` and `randint`"
        " take a shape in place of the input. See [the rules](semantics.md#random-numbers).",
    ),
    "split": ("Splits", "Each returns a tuple of views, which share the input's memory."),
    "view": ("Views", "Each shares its input's memory, unless its summary says that it copies."),
    "in place": ("In-place ops", "Each writes to its input, and returns it."),
}


@dataclass
class Signature:
    """One `def` of the stubs. Each parameter is written out, as in "dim: int = 0"."""

    positional: list[str]
    keyword_only: list[str] = field(default_factory=list)
    returns: str = "Tensor"


def type_of(op: _Op, param: _Param) -> str:
    if param.choices and param.name != "memory_format":  # whose names are variables
        name = "Literal[" + ", ".join(f'"{choice}"' for choice in param.choices) + "]"
        if "ints" in param.kinds:
            name = f"_IntOrInts | {name}"
        name = f"_Number | {name}" if "number" in param.kinds else name
    elif param.role == "decimals":
        name = "int"
    elif param.role == "indices":
        name = "Sequence[Tensor | None]"
    elif op.family == "fused" and "tensors" in param.kinds:
        name = "Sequence[_Operand]"
    else:
        name = TYPE_OF_KINDS[param.kinds]
    return name if param.required or param.default is not None else f"{name} | None"


def declare(op: _Op, param: _Param) -> str:
    declaration = f"{param.name}: {type_of(op, param)}"
    if param.required:
        return declaration
    default = f'"{param.default}"' if isinstance(param.default, str) else repr(param.default)
    return f"{declaration} = {default}"


def signature_of(
    op: _Op, params: Iterable[_Param], out_type: str | None, returns: str = "Tensor"
) -> Signature:
    signature = Signature([], [], returns)
    for param in params:
        group = signature.keyword_only if param.keyword_only else signature.positional
        group.append(declare(op, param))
    if out_type:
        signature.keyword_only.append(f"out: {out_type} = None")
    return signature


def pool_overloads(op: _Op) -> list[Signature]:
    """The last parameter is a flag that makes the pool return its indices too."""
    *others, flag = op.params
    values = signature_of(op, others, "_Out")
    values.positional.append(f"{flag.name}: Literal[False] = False")
    both = signature_of(op, others, "_Outs", "tuple[Tensor, Tensor]")
    # In a `def`, a parameter with no default can follow one with a default only as a keyword.
    if all(param.required for param in others):
        both.positional.append(f"{flag.name}: Literal[True]")
    else:
        both.keyword_only.insert(0, f"{flag.name}: Literal[True]")
    return [values, both]


def max_or_min_overloads(op: _Op) -> list[Signature]:
    """They return one tensor for a whole tensor or a pair of them, and two along a dim."""
    input, dim, *others = op.params
    whole = Signature([declare(op, input), "other: Tensor = ...", "/"], ["out: _Out = None"])
    along_dim = signature_of(op, [input, *others], "_Outs", "ValuesAndIndices")
    along_dim.positional.insert(1, f"{dim.name}: int")
    return [whole, along_dim]


def overloads_of(op: _Op) -> list[Signature]:
    returns = "_Pieces" if op.family == "split" else "Tensor"
    if op.family == "fused":
        return [signature_of(op, op.params, "Tensor | _Pieces | None", "Any")]
    if op.out_count == 2 and op.family == "pool":
        return pool_overloads(op)
    if op.name in ("max", "min"):
        return max_or_min_overloads(op)
    if op.out_count == 2:
        return [signature_of(op, op.params, "_Outs", "ValuesAndIndices")]
    signature = signature_of(op, op.params, "_Out" if op.out_count else None, returns)
    kinds = op.params[-1].kinds
    if (
        len(op.params) == 2
        and kinds in (("ints",), ("ints", "dtype"))
        and not signature.keyword_only
    ):
        # reshape(x, 2, 3) means reshape(x, (2, 3)).
        first = "_IntOrInts" if kinds == ("ints",) else TYPE_OF_KINDS[kinds]
        signature.positional[1:] = [f"{op.params[1].name}: {first}", "*more: int"]
    return [signature]


def param_lines(param: str, indent: str) -> list[str]:
    """A long list of choices gets a line of its own."""
    if len(f"{indent}{param},") <= LINE_LENGTH:
        return [f"{indent}{param},"]
    start, _, rest = param.partition("[")
    choices, _, end = rest.rpartition("]")
    return [f"{indent}{start}[", f"{indent}    {choices}", f"{indent}]{end},"]


def def_lines(name: str, signature: Signature, is_method: bool) -> list[str]:
    """The lines are broken as `ruff format` breaks them."""
    params = ["self", *signature.positional[1:]] if is_method else signature.positional
    if signature.keyword_only:
        params = [*params, "*", *signature.keyword_only]
    indent = "    " if is_method else ""
    opening, closing = f"{indent}def {name}(", f") -> {signature.returns}: ..."
    joined = ", ".join(params)
    if len(opening + joined + closing) <= LINE_LENGTH:
        return [opening + joined + closing]
    body = [f"{indent}    {joined}"]
    if len(body[0]) > LINE_LENGTH:
        body = [line for param in params for line in param_lines(param, f"{indent}    ")]
    return [opening, *body, indent + closing]


def op_stub_lines(op: _Op, is_method: bool) -> list[str]:
    overloads = overloads_of(op)
    lines = []
    for signature in overloads:
        if len(overloads) > 1:
            lines.append("    @overload" if is_method else "@overload")
        lines += def_lines(op.name, signature, is_method)
    if is_method and op.family == "elementwise":
        lines += def_lines(f"{op.name}_", signature_of(op, op.params, None), is_method)
    return lines


def function_stubs() -> list[str]:
    ops = [op for op in _op_table if op.name not in WRAPPED_FUNCTIONS]
    return [*(line for op in ops for line in op_stub_lines(op, is_method=False)), ""]


def method_stubs() -> list[str]:
    ops = [op for op in _op_table if op.is_method and op.name not in WRAPPED_METHODS]
    return [line for op in ops for line in op_stub_lines(op, is_method=True)]


def convenience_stubs() -> list[str]:
    """Each method that has no `def` in the stubs is declared as the function that it is."""
    stubs = (ROOT / "python/cltensor/_native.pyi").read_text()
    by_hand = stubs[stubs.index("class _Casts") : stubs.index("BEGIN methods")]
    declared = set(re.findall(r"(?m)^    (?:def )?(\w+)[(:]", by_hand))
    declared |= {op.name + ending for op in _op_table for ending in ("", "_")} - WRAPPED_METHODS
    lines = []
    for name, value in sorted(vars(cltensor.Tensor).items()):
        if name[0] != "_" and name not in declared and callable(value):
            function = getattr(cltensor.Tensor, name)
            home = (
                f"{function.__module__}.".removeprefix("cltensor.")
                if inspect.isfunction(function)
                else ""
            )
            lines.append(f"    {name} = {home}{function.__name__}")
    return lines


def with_default(param: _Param) -> str:
    return param.name if param.required else f"{param.name}={param.default!r}"


def documented_signature(op: _Op) -> str:
    params = [with_default(param) for param in op.params if not param.keyword_only]
    keyword_only = [with_default(param) for param in op.params if param.keyword_only]
    if op.out_count:
        keyword_only.append("out=None")
    if keyword_only:
        params += ["*", *keyword_only]
    return f"{op.name}({', '.join(params)})"


def escaped(text: str) -> str:
    return re.sub(r"[|*<\[]", r"\\\g<0>", text)


def documented_summary(op: _Op) -> str:
    summary = escaped(op.summary) + "."
    for param in op.params:
        if param.choices:
            summary += (
                f" `{param.name}` {'also ' * ('ints' in param.kinds)}takes {quoted(param.choices)}"
            )
            if param.unsupported_choices:
                summary += f", but not PyTorch's {quoted(param.unsupported_choices)}"
            summary += "."
    return summary


def quoted(texts: Iterable[str]) -> str:
    return " or ".join(f"`{text!r}`" for text in texts)


def as_code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def public_c_functions() -> list[str]:
    """Those whose first parameter is a tensor to make or to write."""
    headers = "".join(path.read_text() for path in sorted(ROOT.glob("include/cltensor/*.h")))
    return re.findall(r"CLT_API clt_status\s+(\w+)\(\s*clt_tensor", headers)


def c_functions_by_op() -> dict[str, list[str]]:
    """A function belongs to the op with the longest name that starts its own."""
    functions: dict[str, list[str]] = {op.name: [] for op in _op_table}
    for function in public_c_functions():
        names = [
            name for name in functions if f"{function}_".startswith(f"clt_{name.rstrip('_')}_")
        ]
        if name := OTHER_C_NAMES.get(function) or max(names, key=len, default=None):
            functions[name].append(function)
    return functions


def ops_page() -> list[str]:
    rows: dict[str, list[str]] = {family: [] for family in SECTIONS}
    in_c = c_functions_by_op()
    for op in _op_table:
        cells = f"`{documented_signature(op)}`", documented_summary(op), as_code(in_c[op.name])
        rows[op.family].append(f"| {' | '.join(cells)} |")
    lines = []
    for family, (heading, introduction) in SECTIONS.items():
        if rows[family]:
            lines += ["", f"## {heading}", "", introduction, ""]
            lines += ["| Op | Result | C |", "|---|---|---|", *rows[family]]
    return [*lines, ""]


def python_row(function: Callable[..., Any]) -> str:
    """A function that is only a method is shown as one of `x`."""
    signature = inspect.signature(function)
    params = [param.replace(annotation=param.empty) for param in signature.parameters.values()]
    owner = "x." if params and params[0].name == "self" else ""
    plain = inspect.Signature(params[1:] if owner else params)
    summary = escaped((function.__doc__ or "").splitlines()[0])
    return f"| `{owner}{function.__name__}{plain}` | {summary} |"


def functions_of(*modules: ModuleType) -> list[Callable[..., Any]]:
    """Their public functions and methods, in the order of their source, but for the table's."""
    ops = {op.name for op in _op_table}
    return [
        value
        for module in modules
        for name, value in vars(module).items()
        if inspect.isfunction(value) and value.__module__ == module.__name__
        if name[0] != "_" and name not in ops
        if value in (getattr(cltensor, name, None), getattr(cltensor.Tensor, name, None))
    ]


def makers_table() -> list[str]:
    in_c, rows = public_c_functions(), []
    for function in functions_of(_convert, _create, _random):
        name = C_MAKERS.get(function.__name__, f"clt_{function.__name__}")
        rows.append(f"{python_row(function)} {as_code({name} & set(in_c))} |")
    return ["", "| Function | Result | C |", "|---|---|---|", *rows, ""]


def conveniences_table() -> list[str]:
    rows = map(python_row, functions_of(_methods, _shapes, _composed, _dtypes))
    return ["", "| Function | Result |", "|---|---|", *rows, ""]


def aliases_table() -> list[str]:
    aliases: dict[str, list[str]] = {}
    for alias, value in vars(_aliases).items():
        if alias[0] != "_" and (callable(value) or isinstance(value, cltensor.dtype)):
            aliases.setdefault(value.__name__ if callable(value) else value.name, []).append(alias)
    rows = [f"| `{name}` | {as_code(others)} |" for name, others in sorted(aliases.items())]
    return ["", "| Name | Aliases |", "|---|---|", *rows, ""]


def command_line_usage(op: _Op) -> str:
    words = [param.name if param.required else f"[{with_default(param)}]" for param in op.params]
    return " ".join([op.name, *words])


def replace_part(text: str, name: str, lines: list[str]) -> str:
    """Replaces the lines between the markers "BEGIN name" and "END name"."""
    part = re.search(rf"BEGIN {name}\b[^\n]*\n(.*?)[^\n]*END {name}\b", text, re.DOTALL)
    if not part:
        raise ValueError(f"the markers BEGIN {name} and END {name} are missing")
    return text[: part.start(1)] + "".join(f"{line}\n" for line in lines) + text[part.end(1) :]


def generate() -> dict[Path, str]:
    """Returns the text that each file should have."""
    parts_by_file = {
        "python/cltensor/_native.pyi": {
            "methods": method_stubs(),
            "conveniences": convenience_stubs(),
            "functions": function_stubs(),
        },
        "docs/ops.md": {
            "ops": ops_page(),
            "makers": makers_table(),
            "conveniences": conveniences_table(),
            "aliases": aliases_table(),
        },
        "docs/command-line.md": {"ops": ["```", *map(command_line_usage, _op_table), "```"]},
    }
    texts = {}
    for file, parts in parts_by_file.items():
        text = (ROOT / file).read_text()
        for name, lines in parts.items():
            text = replace_part(text, name, lines)
        texts[ROOT / file] = text
    return texts


if __name__ == "__main__":
    for path, text in generate().items():
        path.write_text(text)
