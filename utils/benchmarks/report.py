"""Turns results into the tables and the chart of docs/performance.md."""

import math
from html import escape
from typing import Sequence

from benchmarks.measuring import Growth, Race


def _time(seconds: float) -> str:
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def _memory(size: float) -> str:
    return f"{size / 2**20:.0f} MiB"


def _ratio(ratio: float) -> str:
    return f"{ratio:.2f}" if ratio < 10 else f"{ratio:.1f}"


def _table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (heading, ["---"] * len(heading), *rows))


def _race_row(race: Race) -> list[str]:
    ours, theirs = race.ours, race.theirs
    goal = f"{race.goal:g}{', missed' if race.speedup < race.goal else ''}" if race.goal else ""
    memory = f"{ours.peak_bytes / theirs.peak_bytes:.2f}" if ours.peak_bytes else ""
    return [race.work, _time(ours.seconds), race.peer, _time(theirs.seconds),
            f"**{_ratio(race.speedup)}**", goal, memory]


def race_table(races: Sequence[Race]) -> str:
    return _table(["Work", "Ours", "Peer", "Its time", "Times as fast", "Goal", "Times its memory"],
                  [_race_row(race) for race in races])


def growth_table(growths: Sequence[Growth]) -> str:
    return _table(["Work", "Ten times as many as", "Time", "Growth", "Peak memory", "Growth"], [
        [each.work, f"{each.count:,} {each.what}",
         _time(each.large.seconds), f"**{each.large.seconds / each.small.seconds:.1f}**",
         _memory(each.large.peak_bytes), f"**{each.large.peak_bytes / each.small.peak_bytes:.1f}**"]
        for each in growths])


def shape_table(growths: Sequence[Growth]) -> str:
    """A row for each shape. A cell has the growth of the time, and then of the memory."""
    tools = list(dict.fromkeys(each.work for each in growths))
    rows: dict[str, list[str]] = {}
    for each in growths:
        title = f"{each.count:,} {each.what}"
        rows.setdefault(title, [title, _time(each.large.seconds)]).append(
            f"**{each.large.seconds / each.small.seconds:.1f}**,"
            f" {each.large.peak_bytes / each.small.peak_bytes:.1f}")
    return _table(["Ten times as many as", "Time of the link", *tools], list(rows.values()))


def chart(races: Sequence[Race]) -> str:
    """A bar for each race, on a logarithmic scale on which parity is the origin."""
    label_width, decade, row, top, margin = 400, 130, 22, 46, 50
    powers = [math.log10(race.speedup) for race in races]
    least, most = math.floor(min(0, *powers)), math.ceil(max(1, *powers))
    width, height = label_width + (most - least) * decade + margin, top + row * len(races) + 8

    def place(power: float) -> float:
        return round(label_width + (power - least) * decade, 1)

    def text(x: float, y: float, anchor: str, words: str) -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'

    shapes = ['<rect width="100%" height="100%" fill="white"/>',
              text(place(0), 16, "middle", "Times as fast as the peer; a tick marks a goal")]
    for rule in range(least, most + 1):
        shapes += [f'<path d="M{place(rule)} {top - 4}V{height}" stroke="#ccc"/>',
                   text(place(rule), top - 10, "middle", f"{10.0 ** rule:g}")]
    for number, (race, power) in enumerate(zip(races, powers)):
        y, (left, right) = top + number * row, sorted((place(0), place(power)))
        shapes += [text(label_width - 12, y + 14, "end", f"{race.work}, beside {race.peer}"),
                   f'<path d="M{left} {y + 10}H{right}" stroke-width="14"'
                   f' stroke="{"#2b6cb0" if power >= 0 else "#a0aec0"}"/>',
                   text(max(right, place(math.log10(race.goal or 1))) + 6, y + 14, "start",
                        _ratio(race.speedup))]
        if race.goal:
            shapes.append(f'<path d="M{place(math.log10(race.goal))} {y}v20" stroke="#dd6b20"'
                          ' stroke-width="2"/>')
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
                      ' font-family="sans-serif" font-size="12">', *shapes, "</svg>\n"])
