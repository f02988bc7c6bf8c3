"""The counted cases. Each family has fixed ones, and others whose shapes are drawn from a seed."""

from random import Random

from . import elementwise, movement, norms, pools, reductions, statistics, topk

FAMILIES = [elementwise, reductions, norms, statistics, topk, pools, movement]


def cases_by_family(seed):
    return {
        family.__name__.rpartition(".")[2]: [*family.fixed(), *family.drawn(Random(seed))]
        for family in FAMILIES
    }
