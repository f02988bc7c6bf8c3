"""Counts the launches and global loads of calls on the GPU kernels, under Oclgrind.

    python tests/kernels/counts.py                      every case
    python tests/kernels/counts.py pools avg --seed 3   the cases that have all of these words
    python tests/kernels/counts.py -e "sum(random('float16', 8, 4096), 1)"

An expression may use cltensor's functions. It makes its inputs with random, ascending, descending
or channels_last, and its uncounted weights with weights. Each takes a dtype's name and the sizes.

launches   the kernels that the call runs
reads      the bytes that they load from global memory, temporaries too, over the inputs' bytes
B/load     the mean size of those loads
wide       the share of the bytes loaded from the inputs that come in aligned loads of 16 bytes
longest    the most loads that one work-item makes
copied     the bytes that move between the host and the device

The status is 1 if a case breaks a limit. The cases and their limits are in counting/families.
"""

import argparse
import sys

from counting.case import Case
from counting.families import cases_by_family
from counting.simulator import count_all

ROW = "{:>8} {:>7} {:>6} {:>5} {:>7} {:>6}  {}"


def parse_options():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("words", nargs="*", help="parts of a case's family or call")
    parser.add_argument("--seed", type=int, default=0, help="draws other shapes")
    parser.add_argument("-e", "--expression", action="append", help="count this; repeatable")
    parser.add_argument(
        "--warm-ups",
        type=int,
        default=1,
        choices=range(1, 65),
        metavar="N",
        help="runs of an expression before the counted one; tiny elementwise work needs 64",
    )
    return parser.parse_args()


def chosen_cases(options):
    if options.expression:
        return [Case(call, warm_ups=options.warm_ups) for call in options.expression]
    return [
        case
        for family, cases in cases_by_family(options.seed).items()
        for case in cases
        if all(word in f"{family} {case.call}" for word in options.words)
    ]


def print_row(case, counts, broken_limits):
    verdict = f"  FAILS: {'; '.join(broken_limits)}" if broken_limits else ""
    loads = f"{counts.reads:.2f}", f"{counts.bytes_per_load:.1f}", f"{counts.wide_share:.0%}"
    others = counts.most_loads_by_an_item, counts.bytes_copied, case.call + verdict
    print(ROW.format(counts.launches, *loads, *others), flush=True)


def main():
    cases = chosen_cases(parse_options())
    if not cases:
        sys.exit("No case has all of those words.")
    print(ROW.format("launches", "reads", "B/load", "wide", "longest", "copied", "call"))
    failures = 0
    for case, counts in zip(cases, count_all(cases), strict=True):
        broken_limits = list(case.broken_limits(counts))
        print_row(case, counts, broken_limits)
        failures += bool(broken_limits)
    if failures:
        sys.exit(f"{failures} of {len(cases)} cases break a limit.")


if __name__ == "__main__":
    main()
