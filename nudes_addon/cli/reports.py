"""Collisions as a table, and as JSON."""

import json

from ..analysis.describe.clock import place_in_score
from ..api import Collision, Motion


def as_json(events: list[Collision], motion: Motion) -> str:
    rows = []
    for event in events:
        row = event._asdict()
        row |= {n: int(row[n]) for n in ("first", "last", "worst") if row[n].is_integer()}
        row |= {n: [round(each, 4) + 0.0 for each in row[n]] for n in ("point", "direction")}
        row["depth"] = round(event.depth, 4)
        if motion.counts:
            row["bar"], row["beat"] = place_in_score(motion, event.worst)
        rows.append(row)
    return "[" + ",".join(f"\n  {json.dumps(row)}" for row in rows) + "\n" * bool(rows) + "]"


def as_table(events: list[Collision], motion: Motion) -> str:
    rows = [["first", "last", "worst", *["bar", "beat"] * bool(motion.counts), "depth", "parts"]]
    for event in events:
        times = [event.first, event.last, event.worst]
        times += place_in_score(motion, event.worst) if motion.counts else []
        parts = (" touches " if event.is_touch else " in ").join(event.parts)
        rows.append([*(f"{round(each, 2):g}" for each in times), f"{event.depth:.1f}", parts])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join([*map(str.rjust, row[:-1], widths), row[-1]]) for row in rows)
