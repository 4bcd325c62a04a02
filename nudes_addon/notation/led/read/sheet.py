"""The glyphs of a drawing by their places, and which of them have been given a meaning."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from ....choreography.tempo import TempoMap
from ...laban.model import START
from ...text.words import Reporter
from ..model import Glyph, Grid

_COLUMN = 12
_ROW = 48
_FARTHEST = 260  # from a staff's centre line
_MAX_CROWD = 500  # in a row of one staff, as each is compared with all its neighbours


class Sheet:
    def __init__(
        self, glyphs: list[Glyph], centres: list[int], grid: Grid, reporter: Reporter
    ) -> None:
        """`glyphs` are its movement signs."""
        self.centres, self.grid, self.reporter = centres, grid, reporter
        self.time = TempoMap(metres=((0.0, grid.beats),))  # until labels change the metre
        self.glyphs = sorted(glyphs, key=lambda glyph: (glyph.y, glyph.x))
        self.unused = set(glyphs)
        self.reasons: dict[Glyph, str] = {}
        self._rows: dict[int, list[Glyph]] = defaultdict(list)
        crowds = Counter[tuple[int, int]]()
        for glyph in self.glyphs:
            if glyph.top < 0 or abs(self.offset(glyph)) > _FARTHEST:
                self.reject(glyph, "it is on no staff")
            else:
                for row in range(glyph.y // _ROW, min(glyph.top, glyph.y + 64 * _ROW) // _ROW + 1):
                    self._rows[row].append(glyph)
                    crowds[place := (row, self.staff(glyph))] += 1
                    if crowds[place] > _MAX_CROWD:
                        message = f"over the limit of {_MAX_CROWD} glyphs in two beats of a staff"
                        reporter.fail(glyph.line, message)

    def staff_at(self, x: float) -> int:
        after = bisect_left(self.centres, x)
        return min(
            range(max(after - 1, 0), min(after + 1, len(self.centres))),
            key=lambda n: abs(self.centres[n] - x),
        )

    def staff(self, glyph: Glyph) -> int:
        return self.staff_at(glyph.middle)

    def offset(self, glyph: Glyph) -> int:
        return glyph.middle - self.centres[self.staff(glyph)]

    def side(self, glyph: Glyph) -> int:
        return -1 if self.offset(glyph) < 0 else 1

    def column(self, glyph: Glyph) -> int:
        """From 1, on either side."""
        return abs(self.offset(glyph)) // _COLUMN + 1

    def is_start(self, glyph: Glyph) -> bool:
        return glyph.y + glyph.h / 2 < self.grid.start

    def span(self, glyph: Glyph) -> tuple[float, float]:
        """Its beat and its length."""
        if self.is_start(glyph):
            return START, 1.0
        beat = max(self.grid.beat(glyph.y), 0.0)
        return beat, max(self.grid.beat(glyph.top + 1) - beat, 1 / 12)

    def moment(self, y: float) -> float:
        """For a small sign: the nearest half beat."""
        return START if y < self.grid.start - 6 else max(self.grid.beat(y, 0.25), 0.0)

    def each(self, menu: str, *items: int) -> Iterator[Glyph]:
        """Of those that are still unused when their turn comes, from the bottom up."""
        return (glyph for glyph in self.glyphs if glyph.is_(menu, *items) and glyph in self.unused)

    def near(
        self,
        x: float,
        low: float,
        high: float,
        reach: float,
        wanted: Callable[[Glyph], bool],
        is_shared: bool = False,
    ) -> list[Glyph]:
        """Those between these heights, the nearest first. A used one counts if it `is_shared`."""
        rows = range(int(low) // _ROW, int(min(high, low + 64 * _ROW)) // _ROW + 1)
        found = {
            glyph
            for row in rows
            for glyph in self._rows.get(row, ())
            if abs(glyph.middle - x) <= reach and glyph.top >= low and glyph.y <= high
            if (is_shared or glyph in self.unused) and wanted(glyph)
        }
        middle = (low + high) / 2
        return sorted(
            found, key=lambda g: (abs(g.middle - x) + max(g.y - middle, middle - g.top, 0), g)
        )

    def use(self, *glyphs: Glyph) -> tuple[int, ...]:
        """Gives their lines."""
        self.unused.difference_update(glyphs)
        return tuple(glyph.line for glyph in glyphs)

    def reject(self, glyph: Glyph, reason: str) -> None:
        self.use(glyph)
        self.reasons[glyph] = reason

    def report(self) -> None:
        """Each sign that is not danced, by line, bar and column."""
        for glyph in sorted({*self.unused, *self.reasons}, key=lambda each: each.line):
            bar = max(self.time.bar_of(self.grid.beat(glyph.y + min(glyph.h / 2, 6)))[0], 0)
            staff = f"staff {self.staff(glyph) + 1}, " * (len(self.centres) > 1)
            place = f"{staff}bar {bar}, column {self.side(glyph) * self.column(glyph):+d}"
            reason = self.reasons.get(glyph, "it has no known meaning there")
            self.reporter.warn(
                glyph.line, f"{glyph.menu} {glyph.item} is not danced ({place}): {reason}"
            )
