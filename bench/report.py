"""The tables, in Markdown, and the chart."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from .measure import Timing

Runs = list[list[Timing]]  # the same rows, for each seed


@dataclass
class Match:
    """One of cltensor's devices against the fastest of some peers."""

    title: str
    device: str
    peers: list[str]

    def ratio(self, timing: Timing) -> float | None:
        times = [timing.seconds[peer] for peer in self.peers if peer in timing.seconds]
        return min(times) / timing.seconds[self.device] if times else None

    def rows(self, runs: Runs) -> Iterator[tuple[Timing, list[float]]]:
        """Each row that a peer can run, with its ratio on each seed."""
        for timings in zip(*runs, strict=True):
            ratios = [ratio for timing in timings if (ratio := self.ratio(timing))]
            if ratios:
                yield timings[0], ratios

    def means(self, timings: list[Timing]) -> dict[str, float]:
        """Geometric, for each op. Splits move no data, and are left out."""
        by_op: dict[str, list[float]] = {}
        for timing in timings:
            ratio = self.ratio(timing)
            if ratio and timing.op != "split":
                by_op.setdefault(timing.op, []).append(ratio)
        return {op: geometric_mean(ratios) for op, ratios in by_op.items()}


def groups(timings: list[Timing]) -> dict[str, list[Timing]]:
    """Each family, with the core rows again by op and by size."""
    core = [timing for timing in timings if timing.family == "core"]
    found = {
        "core": core,
        "core, 4 million elements and more": [t for t in core if t.is_large],
    }
    for timing in timings:
        name = f"core, {timing.op}" if timing.family == "core" else timing.family
        found.setdefault(name, []).append(timing)
    return found


def markdown(columns: list[str], rows: list[list[str]]) -> str:
    lines = [columns, ["---"] + ["---:"] * (len(columns) - 1), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def ratios_text(ratios: list[float]) -> str:
    return ", ".join(f"{ratio:.2f}" for ratio in ratios)


def summary(match: Match, runs: Runs) -> str:
    rows = []
    for name, members in groups(runs[0]).items():
        seeds = [
            [t for t, first in zip(timings, runs[0], strict=True) if first in members]
            for timings in runs
        ]
        means = [geometric_mean(m.values()) for group in seeds if (m := match.means(group))]
        if not means:
            continue
        best, worst = min((max(ratios), row.name) for row, ratios in match.rows(seeds))
        overall = f"**{geometric_mean(means):.2f}x**"
        rows.append([name, overall, ratios_text(means), f"{best:.2f}x: {worst}"])
    columns = ["Rows", "Geometric mean", "By seed", "Worst row, on its best seed"]
    return f"### {match.title}\n\n{markdown(columns, rows)}"


def microseconds(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds * 1e6:,.0f}" if seconds >= 1e-4 else f"{seconds * 1e6:.3g}"


def progress_line(timing: Timing) -> str:
    def listed(times: dict[str, float]) -> str:
        return ", ".join(f"{name} {microseconds(seconds)}" for name, seconds in times.items())

    queued = f"; queued: {listed(timing.queued_seconds)} us" if timing.queued_seconds else ""
    return f"{timing.name}: {listed(timing.seconds)} us{queued}"


def table(match: Match, runs: Runs) -> str:
    """Names, times and shares are those of the first seed."""
    peers = [peer for peer in match.peers if any(peer in timing.seconds for timing in runs[0])]
    rows = []
    for timing, ratios in match.rows(runs):
        limit = timing.limit.get(match.device)
        times = [microseconds(timing.seconds.get(name)) for name in [match.device, *peers]]
        share = f"{limit / timing.seconds[match.device]:.0%}" if limit else ""
        rows.append([timing.name, *times, share, ratios_text(ratios)])
    columns = ["Row", "cltensor", *peers, "Share of copy rate", "Ratio by seed"]
    return f"### {match.title}\n\n{markdown(columns, rows)}"


def draw_chart(matches: list[Match], timings: list[Timing], path: Path) -> None:
    from matplotlib.figure import Figure

    shown = {
        name: group
        for name, group in groups(timings).items()
        if group and name != "core" and "million" not in name
    }
    figure = Figure(figsize=(10, 1.6 + 0.2 * len(shown) * len(matches)), layout="constrained")
    axes = figure.subplots()
    for number, match in enumerate(matches):
        dots = [
            (ratio, place - 0.4 + 0.8 * (number + 0.5) / len(matches))
            for place, group in enumerate(shown.values())
            for timing in group
            if (ratio := match.ratio(timing))
        ]
        axes.scatter([x for x, _ in dots], [y for _, y in dots], s=18, alpha=0.7, label=match.title)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter(
        lambda value, _: f"{value:g}x" if value >= 1 else f"1/{1 / value:g}"
    )
    axes.set_yticks(range(len(shown)), list(shown))
    axes.set_ylim(len(shown) - 0.5, -0.5)
    axes.axvline(1, color="black", linewidth=1)
    axes.grid(axis="x", alpha=0.3)
    axes.set_xlabel(
        "The fastest peer's time over cltensor's, a dot for each row; right of the line is a win"
    )
    figure.legend(loc="outside upper center", frameon=False)
    figure.savefig(path, dpi=90)
