"""The benchmark's products and convolutions, which are layers of real networks."""

from collections.abc import Iterator

from .draws import Draws, Row, channels_last, floats


def matmul(left: list[int], right: list[int]) -> Row:
    return Row(f"matmul {left}, {right}", "matmul", lambda: [floats(left), floats(right)])


def linear(tokens: int, features: int, outputs: int) -> Row:
    shapes = [tokens, features], [outputs, features], [outputs]
    name = f"linear {shapes[0]} to {outputs}"
    return Row(name, "linear", lambda: [floats(shape) for shape in shapes], allocates=True)


def conv2d(
    image: list[int], filters: int, taps: int, stride: int = 1, groups: int = 1, last: bool = False
) -> Row:
    """`last` makes the image and the weights channels-last."""
    shapes = image, [filters, image[1] // groups, taps, taps]
    name = f"conv2d k{taps} s{stride} g{groups} {image} to {filters}{', channels-last' * last}"
    return Row(
        name,
        "conv2d",
        lambda: [channels_last(floats(shape)) if last else floats(shape) for shape in shapes],
        {"stride": stride, "padding": taps // 2, "groups": groups},
        allocates=True,
    )


def products(draws: Draws) -> Iterator[Row]:
    """A seed moves the numbers of tokens and of pixels. A network's widths stay."""
    (side,) = draws.sizes(2048)
    yield matmul([side, side], [side, side])
    (tokens,) = draws.sizes(128)
    yield linear(tokens, 768, 3072)  # BERT
    (patches,) = draws.sizes(197)
    yield linear(patches, 3072, 768)  # ViT
    yield matmul([12, patches, 64], [12, 64, patches])
    yield matmul([*draws.sizes(24), 768], [768, 2304])  # GPT-2
    yield matmul([1, 768], [768, 3072])
    yield linear(1, 768, 50257)

    def image(channels: int, side: int) -> list[int]:
        return [1, channels, *draws.sizes(side, side)]

    yield conv2d(image(3, 224), 64, 7, stride=2)  # ResNet
    yield conv2d(image(64, 56), 64, 3)
    yield conv2d(image(256, 14), 256, 3)
    yield conv2d(image(128, 28), 128, 3, last=True)
    yield conv2d(image(256, 56), 64, 1)
    yield conv2d(image(96, 112), 96, 3, stride=2, groups=96)  # MobileNet
    yield conv2d(image(144, 56), 144, 3, groups=144, last=True)
