"""Prints kernels/maths/polynomials.h: the constants and minimax polynomials of our functions.

It needs mpmath. Pass the output through clang-format.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import mpmath as mp

mp.mp.prec = 200
GRID = 1500
Function = Callable[[Any], Any]


@dataclass
class Fit:
    name: str
    meaning: str
    function: Function
    weight: Function  # turns the polynomial's error into the relative error of the result
    low: Any
    high: Any
    degree: int


def alternating_peaks(errors: list[Any], count: int) -> list[int]:
    peaks = [0]
    for i, error in enumerate(errors):
        if error * errors[peaks[-1]] < 0:
            peaks.append(i)
        elif abs(error) > abs(errors[peaks[-1]]):
            peaks[-1] = i
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def remez(fit: Fit) -> list[Any]:
    """The coefficients, highest power first."""
    middle, radius = (fit.high + fit.low) / 2, (fit.high - fit.low) / 2
    grid = [middle - radius * mp.cospi((i + mp.mpf(0.5)) / GRID) for i in range(GRID)]
    values, weights = [fit.function(x) for x in grid], [fit.weight(x) for x in grid]
    count = fit.degree + 2
    peaks = [(2 * i + 1) * GRID // (2 * count) for i in range(count)]
    for _ in range(30):
        rows = [
            [grid[i] ** power for power in range(fit.degree, -1, -1)] + [(-1) ** n / weights[i]]
            for n, i in enumerate(peaks)
        ]
        coefficients = list(mp.lu_solve(mp.matrix(rows), [values[i] for i in peaks]))[:-1]
        errors = [
            (mp.polyval(coefficients, x) - value) * weight
            for x, value, weight in zip(grid, values, weights, strict=True)
        ]
        peaks, before = alternating_peaks(errors, count), peaks
        if peaks == before:
            break
    return coefficients


def fits(double: bool) -> Iterator[Fit]:
    root, zero = mp.sqrt, mp.mpf(0)
    reach = mp.ln2 / 2 + mp.mpf(0.001)
    yield Fit(
        "EXP",
        "exp(r) = 1 + r + r^2 P(r)",
        lambda r: (mp.expm1(r) - r) / r**2,
        lambda r: r**2 / mp.exp(r),
        -reach,
        reach * 1.001,
        10 if double else 4,
    )
    yield Fit(
        "LOG",
        "log((1 + s) / (1 - s)) = 2 s + 2 s^3 / 3 + s^5 P(s^2)",
        lambda z: (2 * mp.atanh(root(z)) / root(z) - 2 - 2 * z / 3) / z**2,
        lambda z: z**2,
        zero,
        mp.mpf(0.02945),
        6 if double else 2,
    )
    if double:
        yield Fit(
            "PRECISE_LOG",
            "log((1 + s) / (1 - s)) = 2 s + 2 s^3 / 3 + 2 s^5 / 5 + s^7 P(s^2)",
            lambda z: (2 * mp.atanh(root(z)) / root(z) - 2 - 2 * z / 3 - 2 * z**2 / 5) / z**3,
            lambda z: z**3,
            zero,
            mp.mpf(0.02945),
            6,
        )
    yield Fit(
        "SIN",
        "sin(r) = r + r^3 P(r^2)",
        lambda z: (mp.sinc(root(z)) - 1) / z,
        lambda z: z,
        zero,
        mp.mpf(0.64),
        5 if double else 2,
    )
    yield Fit(
        "COS",
        "cos(r) = 1 + r^2 P(r^2)",
        lambda z: (mp.cos(root(z)) - 1) / z,
        lambda z: z,
        zero,
        mp.mpf(0.64),
        6 if double else 3,
    )
    yield Fit(
        "ERF",
        "erf(x) = 1 - exp(x P(x) - x), for x > 0",
        lambda x: mp.log(mp.erfc(x)) / x + 1,
        lambda x: x * mp.erfc(x) / mp.erf(x) + mp.mpf(2) ** (-50 if double else -21),
        zero,
        mp.mpf(6 if double else 4),
        23 if double else 8,
    )


def further_fits(double: bool) -> Iterator[Fit]:
    """The polynomials that the functions of functions_of.h do not need."""
    root, zero, one = mp.sqrt, mp.mpf(0), mp.mpf(1)
    yield Fit(
        "LOG1P",
        "log(1 + x) = x + x^2 P(x), for x from 0 to 1",
        lambda x: (mp.log1p(x) - x) / x**2,
        lambda x: x**2 / mp.log1p(x),
        zero,
        one,
        19 if double else 8,
    )
    yield Fit(
        "ATAN",
        "atan(x) = x + x^3 P(x^2), for x up to 1",
        lambda z: (mp.atan(root(z)) / root(z) - 1) / z,
        lambda z: z,
        zero,
        one,
        19 if double else 7,
    )
    yield Fit(
        "ASIN",
        "asin(x) = x + x^3 P(x^2), for x up to 1 / 2",
        lambda z: (mp.asin(root(z)) / root(z) - 1) / z,
        lambda z: z,
        zero,
        one / 4,
        11 if double else 4,
    )

    def x_of(t: Any) -> Any:
        return 3 * (1 + t) / (1 - t)

    last = mp.mpf(28 if double else 11)
    yield Fit(
        "ERFC",
        "erfc(x) = exp(-x^2) / (1 + x P((x - 3) / (x + 3))), for x > 0",
        lambda t: (mp.exp(-(x_of(t) ** 2)) / mp.erfc(x_of(t)) - 1) / x_of(t),
        lambda t: 1 - mp.erfc(x_of(t)) * mp.exp(x_of(t) ** 2),
        -one,
        (last - 3) / (last + 3),
        25 if double else 10,
    )


def rounded(value: Any, double: bool) -> Any:
    with mp.workprec(53 if double else 24):
        return +value


def literal(value: Any, double: bool) -> str:
    digits, exponent = float(rounded(value, double)).hex().split("p")
    return f"{digits.rstrip('0')}p{exponent}{'' if double else 'f'}"


def print_type(double: bool) -> None:
    tag = "f64" if double else "f32"
    print("\n/* Each constant is the sum of its parts. */")
    constants = {
        "LOG2_E": (1 / mp.ln2, 2),
        "LOG10_E": (1 / mp.ln10, 2),
        "LOG10_2": (mp.ln2 / mp.ln10, 2),
        "LN_2": (mp.ln2, 2),
        "TWO_THIRDS": (mp.mpf(2) / 3, 2),
        "TWO_OVER_PI": (2 / mp.pi, 1),
        "HALF_PI": (mp.pi / 2, 3),
        "ROOT_HALF": (mp.sqrt(0.5), 1),
        "GELU_LINEAR": (mp.sqrt(8 / mp.pi), 1),
        "GELU_CUBIC": (mp.sqrt(8 / mp.pi) * mp.mpf("0.044715"), 1),
    }
    if double:
        constants["TWO_FIFTHS"] = (mp.mpf(2) / 5, 2)
    for name, (rest, parts) in constants.items():
        for suffix in ["", "_LOW", "_LOWEST"][:parts]:
            print(f"#define CLT_{name}{suffix}_{tag} ({literal(rest, double)})")
            rest -= rounded(rest, double)
    for fit in [*fits(double), *further_fits(double)]:
        coefficients = ", ".join(literal(c, double) for c in remez(fit))
        print(f"/* {fit.meaning} */\n#define CLT_{fit.name}_{tag} {coefficients}")


def main() -> None:
    print("/* Written by tools/fit_polynomials.py. Coefficients run from the highest power. */")
    print("#ifndef CLT_MATHS_POLYNOMIALS_H\n#define CLT_MATHS_POLYNOMIALS_H")
    print_type(double=False)
    print_type(double=True)
    with mp.workprec(1400):
        words = [int(mp.floor(2 / mp.pi * 2 ** (64 * i))) % 2**64 for i in range(20)]
    print("\n/* The bits of 2 / pi, with the binary point after the first word. */")
    print("#define CLT_TWO_OVER_PI_WORDS", ", ".join(f"0x{word:016x}UL" for word in words))
    print("\n#endif")


main()
