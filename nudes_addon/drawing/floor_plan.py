"""Plans of the dancers' floor tracks, with the audience at the top. Measures are millimetres."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats
from ..motion.company import floor_track, tracked_figures
from ..motion.motion import Motion
from ..notation.stage.groups import UNNAMED
from ..notation.stage.placement import METRE
from .marks import GREY, RULE, Colour, Mark, Point, Stroke, Text, placed, ring, text_width
from .pages import Block

_FAINT = (215.0, 215.0, 215.0)
_MOST_BRIGHTNESS = 120.0  # The mean of a colour's channels. A paler costume is drawn darker.
_MOST_SCALE = 25.0  # Millimetres for a metre.
_LETTER = 3.0
_CAPTION_HEIGHT = 6.0
_KEY_PITCH = 4.5

_MOST_ON_ONE_PLAN = (
    2  # The tracks of more dancers would tangle, so they get a plan for each phrase.
)
_PHRASE_BARS = 2
_MOST_PLANS = 24
_LEAST_TRAVEL = 250.0  # A phrase in which nobody goes so far has no plan.
_MOST_ABREAST = 12  # With more dancers, a plan takes the whole width of the page.
_GAP = 8.0


class Track(NamedTuple):
    """One dancer's way over the floor, as (N, 3) points."""

    title: str
    points: Floats
    colour: Colour


class Plan(NamedTuple):
    """The tracks of some bars, which the caption names."""

    caption: str
    tracks: list[Track]


def plans_of(motion: Motion) -> list[Plan]:
    """Returns one plan of the whole dance, or for a company one of each phrase that travels."""
    figures = tracked_figures(motion)
    centres = [figure.centres_of_mass() for figure in figures]
    colours = [_ink(figure) for figure in figures]

    def plan(caption: str, first: float, last: float) -> Plan:
        rows = (motion.frames >= first) & (motion.frames <= last)
        tracks = [
            Track(figure.figure.title, floor_track(motion.frames[rows], own[rows]), colour)
            for figure, own, colour in zip(figures, centres, colours, strict=True)
        ]
        return Plan(caption, tracks)

    whole = plan("", -math.inf, math.inf)
    if len(figures) <= _MOST_ON_ONE_PLAN:
        return [whole]
    plans = [plan(*phrase) for phrase in _phrases(motion)]
    return [each for each in plans if _travel(each) > _LEAST_TRAVEL] or [whole]


def _phrases(motion: Motion) -> Iterator[tuple[str, float, float]]:
    """Yields the caption, and the first and last frames, of each few bars or new formation."""
    starts = {count.bar: count.frame for count in reversed(motion.counts[:-1]) if count.bar > 0}
    bars = sorted(starts)
    frames = [starts[bar] for bar in bars]
    each = _PHRASE_BARS * max(math.ceil(len(bars) / _PHRASE_BARS / _MOST_PLANS), 1)
    changes = motion.formation_changes
    edges = {motion.frames[0], motion.frames[-1], *(edge for own in changes for edge in own)}
    for frame in frames[each::each]:
        if not any(first < frame < last for first, last in changes):
            edges.add(frame)
    for first, last in pairwise(sorted(edges)):
        if bars and last - first > 1:
            places = np.searchsorted(frames, (first + 1, last - 1)) - 1
            opening, closing = (bars[place] for place in places.clip(0))
            words = f"Bars {opening} to {closing}." if closing > opening else f"Bar {opening}."
            yield words, first, last


def _travel(plan: Plan) -> float:
    return max(float(np.ptp(track.points, axis=0).max()) for track in plan.tracks)


def _ink(figure: Motion) -> Colour:
    """Returns the colour of a dancer's top, or of the largest part if they have no chest."""
    chests = [part for part, name in enumerate(figure.parts) if name.startswith("chest")]
    largest = np.abs(figure.semi_axes[0].prod(axis=1)).argmax()
    colour = figure.colours[0, chests[0] if chests else largest]
    red, green, blue = (colour * min(_MOST_BRIGHTNESS / max(colour.mean(), 1), 1)).round().tolist()
    return red, green, blue


def plan_blocks(plans: list[Plan], size: Point) -> list[Block]:
    """Returns the plans in rows, all to one scale. One plan alone may take up all of `size`."""
    if not plans:
        return []
    width, height = size
    tracks = plans[0].tracks
    across = 2 if len(plans) > 1 and len(tracks) <= _MOST_ABREAST else 1
    pitch = (width + _GAP) / across
    floor = _Floor(plans, (pitch - _GAP, height))
    is_numbered = len(tracks) > _MOST_ON_ONE_PLAN
    has_names = not all(track.title.startswith(UNNAMED) for track in tracks)
    blocks = [_key(tracks, width)] if is_numbered and has_names else []
    for first in range(0, len(plans), across):
        row = [
            mark
            for column, plan in enumerate(plans[first : first + across])
            for mark in placed(floor.marks(plan, is_numbered), (column * pitch, -floor.height))
        ]
        blocks.append(Block(row, floor.height + _GAP / 2))
    return blocks


def _key(tracks: list[Track], width: float) -> Block:
    """Names the dancers, whom the plans only number."""
    marks: list[Mark] = []
    x, y = 0.0, -_KEY_PITCH
    for number, track in enumerate(tracks, start=1):
        words = f"{number}: {track.title}"
        if x and x + text_width(words, _LETTER) > width:
            x, y = 0.0, y - _KEY_PITCH
        marks.append(Text((x, y), words, _LETTER, track.colour))
        x += text_width(words, _LETTER) + _GAP / 2
    return Block(marks, _KEY_PITCH - y)


class _Floor:
    """A grid that holds all the tracks of some plans."""

    def __init__(self, plans: list[Plan], size: Point) -> None:
        points = np.vstack([t.points[:, ::2] for plan in plans for t in plan.tracks]) / METRE
        self.grid = grid = 10.0 ** max(np.floor(np.log10(np.ptp(points, axis=0).max() / 3 + 1)), 0)
        self.low = grid * np.floor(points.min(axis=0) / grid - 0.4)
        self.high = grid * np.ceil(points.max(axis=0) / grid + 0.4)
        room = np.subtract(size, (0, _CAPTION_HEIGHT))
        self.scale = min((room / (self.high - self.low)).min(), _MOST_SCALE)
        self.height = float(self.scale * (self.high - self.low)[1] + _CAPTION_HEIGHT)

    def _on_page(self, metres: Floats) -> list[Point]:
        return [(x, y) for x, y in (self.scale * (metres - self.low)).tolist()]

    def marks(self, plan: Plan, is_numbered: bool) -> list[Mark]:
        """Each track begins at a ring by its name or its number, and ends at a dot."""
        marks: list[Mark] = []
        for axis in (0, 1):
            for at in np.arange(self.low[axis], self.high[axis] + self.grid / 2, self.grid):
                ends = np.array([self.low, self.high])
                ends[:, axis] = at
                marks.append(Stroke(self._on_page(ends), 0.15, _FAINT if at else GREY, kind=RULE))
        caption = f"{plan.caption} Audience. A square is {self.grid:g} m.".strip()
        marks.append(Text((0, self.height - _CAPTION_HEIGHT + 1.5), caption, _LETTER, GREY))
        for number, (title, points, colour) in enumerate(plan.tracks, start=1):
            way = self._on_page(points[:, ::2] / METRE)
            (x, y), end = way[0], way[-1]
            marks += [Stroke(way, 0.45, colour), ring((x, y), 1.3, 0.4)._replace(colour=colour)]
            marks.append(Stroke([end, (end[0] + 0.01, end[1])], 2.2, colour))
            label = str(number) if is_numbered else title
            marks.append(Text((x + 2, y + 1.5), label, _LETTER, colour))
        return marks
