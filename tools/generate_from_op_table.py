"""Rewrites the parts of the Python stubs and of the docs that list the ops.

It reads the op table of the cltensor package that Python finds, so build the package first:

    PYTHONPATH=build/python python3 tools/generate_from_op_table.py

Each generated part lies between two marker lines, and the rest of its file is written by hand.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from cltensor._native import _Op, _op_table, _Param

ROOT = Path(__file__).resolve().parent.parent
LINE_LENGTH = 100

# cltensor/_methods.py replaces these with Python functions that take more arguments.
WRAPPED_FUNCTIONS = {"nonzero"}
WRAPPED_METHODS = {"nonzero", "to"}

# The names that start with an underscore are defined at the top of _native.pyi.
TYPE_OF_KINDS = {
    ("tensor",): "Tensor",
    ("tensor", "number"): "_Operand",
    ("tensor", "int", "ints"): "_IntOrInts | Tensor",
    ("tensors",): "Sequence[Tensor]",
    ("number",): "_Number",
    ("int",): "int",
    ("int", "bool", "ints"): "_IntOrInts | bool",
    ("ints",): "_Ints",
    ("int", "ints"): "_IntOrInts",
    ("int", "ints", "none items"): "_OutputSize",
    ("bool",): "_Bool",
    ("dtype",): "_DType",
    ("text",): "str",
}

# The heading and the introduction of each family's section of docs/ops.md, in the page's order.
SECTIONS = {
    "elementwise": ("Elementwise ops", "They broadcast their operands and promote their dtypes."),
    "fused": ("Fused formulas", "[Fusion](fusion.md) describes the formulas."),
    "reduction": ("Reductions", "They work along one dim or several."),
    "norm": ("Norms", "Each returns its input, normalised over some of its dims."),
    "pool": ("Pools", "They slide a window over the input's last dims."),
    "movement": (
        "Movement ops",
        "Each builds a new tensor from its inputs' elements or positions.",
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
    if param.choices:
        name = "Literal[" + ", ".join(f'"{choice}"' for choice in param.choices) + "]"
        name = f"_Number | {name}" if "number" in param.kinds else name
    elif param.role == "decimals":
        name = "int"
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
    if len(op.params) == 2 and op.params[1].kinds == ("ints",) and not signature.keyword_only:
        # reshape(x, 2, 3) means reshape(x, (2, 3)).
        signature.positional[1:] = [f"{op.params[1].name}: _IntOrInts", "*more: int"]
    return [signature]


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
        body = [f"{indent}    {param}," for param in params]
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


def documented_summary(op: _Op) -> str:
    summary = re.sub(r"[|*<\[]", r"\\\g<0>", op.summary) + "."
    for param in op.params:
        if param.choices:
            summary += f" `{param.name}` takes {quoted(param.choices)}"
            if param.unsupported_choices:
                summary += f", but not PyTorch's {quoted(param.unsupported_choices)}"
            summary += "."
    return summary


def quoted(texts: Iterable[str]) -> str:
    return " or ".join(f"`{text!r}`" for text in texts)


def ops_page() -> list[str]:
    rows: dict[str, list[str]] = {family: [] for family in SECTIONS}
    for op in _op_table:
        rows[op.family].append(f"| `{documented_signature(op)}` | {documented_summary(op)} |")
    lines = []
    for family, (heading, introduction) in SECTIONS.items():
        if rows[family]:
            lines += ["", f"## {heading}", "", introduction, ""]
            lines += ["| Op | Result |", "|---|---|", *rows[family]]
    return [*lines, ""]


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
        "python/cltensor/_native.pyi": {"methods": method_stubs(), "functions": function_stubs()},
        "docs/ops.md": {"ops": ops_page()},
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
