"""A call to count, its limits, and what was counted."""

from dataclasses import dataclass

# A row's last few elements, or the values that top-k picks, may be loaded one at a time.
LEAST_WIDE_SHARE = 0.9
# Every call that has a limit on its reads needs nearly all of its input.
FEWEST_READS = 0.75


@dataclass(frozen=True)
class Counts:
    launches: int
    input_bytes: int
    loads: int  # from global memory, by all launches, from all buffers but the weights'
    loaded_bytes: int
    loaded_input_bytes: int  # the part of loaded_bytes that came from the inputs' own buffers
    wide_input_bytes: int  # the part of those that came in aligned loads of 16 bytes
    most_loads_by_an_item: int
    bytes_copied: int  # between the host and the device
    fallbacks: int

    @property
    def reads(self):
        return self.loaded_bytes / self.input_bytes if self.input_bytes else 0

    @property
    def bytes_per_load(self):
        return self.loaded_bytes / self.loads if self.loads else 0

    @property
    def wide_share(self):
        return self.wide_input_bytes / self.loaded_input_bytes if self.loaded_input_bytes else 0


@dataclass(frozen=True)
class Case:
    call: str  # an expression in cltensor's functions and those of inputs.py
    most_reads: float | None = None
    needs_wide_loads: bool = False
    most_launches: int | None = None
    longest: int | None = None  # the most loads by one work-item
    most_bytes_copied: int = 0
    warm_ups: int = 1  # small elementwise work gets its tuned kernel only after up to 64 calls

    def broken_limits(self, counts):
        if counts.fallbacks or not counts.launches:
            yield "ran on the host"
        if self.most_reads is not None and counts.reads > self.most_reads:
            yield f"reads {counts.reads:.2f} > {self.most_reads}"
        if self.most_reads is not None and counts.reads < FEWEST_READS:
            yield f"reads {counts.reads:.2f}, too few to be right"
        if self.needs_wide_loads and counts.wide_share < LEAST_WIDE_SHARE:
            yield f"wide {counts.wide_share:.0%} < {LEAST_WIDE_SHARE:.0%}"
        if self.most_launches is not None and counts.launches > self.most_launches:
            yield f"launches {counts.launches} > {self.most_launches}"
        if self.longest is not None and counts.most_loads_by_an_item > self.longest:
            yield f"longest {counts.most_loads_by_an_item} > {self.longest}"
        if counts.bytes_copied > self.most_bytes_copied:
            yield f"copied {counts.bytes_copied} > {self.most_bytes_copied}"
