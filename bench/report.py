"""The tables, in Markdown, and the chart."""

from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from .measure import Timing


@dataclass
class Match:
    """One of cltensor's devices against the fastest of some peers."""

    title: str
    device: str
    peers: list[str]

    def ratio(self, timing: Timing) -> float | None:
        times = [timing.seconds[peer] for peer in self.peers if peer in timing.seconds]
        return min(times) / timing.seconds[self.device] if times else None

    def means(self, timings: list[Timing]) -> str:
        """Geometric, within each op and then across ops. Splits move no data, and are left out."""
        by_op: dict[str, list[float]] = {}
        for timing in timings:
            ratio = self.ratio(timing)
            if ratio and timing.op != "split":
                by_op.setdefault(timing.op, []).append(ratio)
        means = {op: geometric_mean(ratios) for op, ratios in by_op.items()}
        if not means:
            return ""
        each = ", ".join(f"{op} {mean:.2f}x" for op, mean in means.items())
        return f"Geometric mean: **{geometric_mean(means.values()):.2f}x** ({each})."


def microseconds(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds * 1e6:,.0f}" if seconds >= 1e-4 else f"{seconds * 1e6:.3g}"


def table(match: Match, timings: list[Timing]) -> str:
    columns = ["Row", "cltensor", *match.peers, "Ratio", "Share of copy rate"]
    lines = [columns, ["---"] + ["---:"] * (len(columns) - 1)]
    for timing in timings:
        ratio, limit = match.ratio(timing), timing.limit.get(match.device)
        if ratio is None:
            continue
        times = [microseconds(timing.seconds.get(name)) for name in [match.device, *match.peers]]
        share = f"{limit / timing.seconds[match.device]:.0%}" if limit else ""
        lines.append([timing.name, *times, f"{ratio:.2f}x", share])
    rows = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return f"### {match.title}\n\n{rows}\n\n{match.means(timings)}\n"


def draw_chart(matches: list[Match], timings: list[Timing], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 1.6 + 0.17 * len(timings) * len(matches)), layout="constrained")
    axes = figure.subplots()
    height = 0.8 / len(matches)
    for number, match in enumerate(matches):
        bars = [(row, ratio) for row, t in enumerate(timings) if (ratio := match.ratio(t))]
        places = [row - 0.4 + (number + 0.5) * height for row, _ in bars]
        axes.barh(places, [ratio - 1 for _, ratio in bars], height, left=1, label=match.title)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter(
        lambda value, _: f"{value:g}x" if value >= 1 else f"1/{1 / value:g}"
    )
    axes.set_yticks(range(len(timings)), [timing.name for timing in timings])
    axes.set_ylim(len(timings) - 0.5, -0.5)
    axes.axvline(1, color="black", linewidth=1)
    axes.grid(axis="x", alpha=0.3)
    axes.set_xlabel("The fastest peer's time over cltensor's; right of the line is a win")
    figure.legend(loc="outside upper center", frameon=False)
    figure.savefig(path, dpi=90)
