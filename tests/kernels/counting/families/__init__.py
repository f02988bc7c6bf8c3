"""The counted cases. Each family has fixed ones, and others whose shapes are drawn from a seed."""

from random import Random

from . import attention, elementwise, movement, norms, pools, products, reductions, topk

FAMILIES = [elementwise, reductions, norms, topk, pools, movement, products, attention]


def cases_by_family(seed):
    return {
        family.__name__.rpartition(".")[2]: [*family.fixed(), *family.drawn(Random(seed))]
        for family in FAMILIES
    }
