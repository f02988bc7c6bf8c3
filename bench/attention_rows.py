"""The benchmark's rows for attention, on the shapes of real networks."""

from collections.abc import Iterator
from typing import Any

from .draws import Draws, Row, floats, tensor

OP = "scaled_dot_product_attention"


def sequence(name: str, shape: list[int], *, is_padded: bool = False, **options: Any) -> Row:
    """The heads are a transposed view, as a model makes them."""
    batch, heads, length, depth = shape

    def draw() -> list[Any]:
        operands = [floats([batch, length, heads, depth]).transpose(1, 2) for _ in range(3)]
        return operands + [tensor("bool", [batch, 1, 1, length])] * is_padded

    return Row(f"{OP} {name} {shape}", OP, draw, {"scale": depth**-1} | options, allocates=True)


def decoding(name: str, heads: int, cache: list[int]) -> Row:
    def draw() -> list[Any]:
        return [floats([1, heads, 1, cache[-1]]), floats(cache), floats(cache)]

    options = {"scale": cache[-1] ** -1, "enable_gqa": heads != cache[1]}
    return Row(f"{OP} {name}, one query, {cache}", OP, draw, options, allocates=True)


def attention(draws: Draws) -> Iterator[Row]:
    yield sequence("BERT", [8, 12, *draws.sizes(128), 64], is_padded=True)
    yield sequence("ViT", [1, 12, *draws.sizes(197), 64])
    yield sequence("GPT-2", [1, 12, *draws.sizes(1024), 64], is_causal=True)
    yield sequence("long", [1, 2, *draws.sizes(4096), 64])
    yield decoding("GPT-2", 12, [1, 12, *draws.sizes(1024), 64])
    yield decoding("Llama", 32, [1, 8, *draws.sizes(4096), 128])
