"""The Benesh stave in the score editor. It runs along the foot of the view, a page at a time.

Its measure is the stave space, and y is 0 on the floor line. A *frame number* counts the
score's written positions, and a *frame* is the scene's.
"""

from typing import NamedTuple

from bpy.types import Object

from ...api.editors.benesh import Stave, dances_benesh
from ...blender.sources.source import Source
from ...drawing.benesh.signs import sign_point
from ...drawing.benesh.staves import FRAME_WIDTH
from ...drawing.benesh.strip import BOTTOM, TOP, Sign, Strip
from ...drawing.marks import Mark, Point, Stroke
from ...notation.benesh.model import DEPTHS, STANCES, Frame, Place
from ..properties.sidebar import NUDES_PG_settings
from .interface import PLAYHEAD_COLOUR, Box, Edit, HeldSign, ScoreView

_SPACE_PIXELS = 17  # at an interface scale of 1

# These are in spaces.
_PAPER_MARGIN = 0.5
_GRID = 0.1  # that a sign snaps to
_WIDEST = 2.4  # from the middle of a frame, which keeps a sign inside it
_LOWEST = -0.3
_HIGHEST = 5.1
_FLOOR_BAND = 0.3  # a foot that is lower than this stands on the floor
_ON_THE_LINE = 0.1  # a standing foot within this of the floor line is on demi-pointe
_OUTLINE_RADIUS = 0.35

# The playhead is a faint line, so as not to hide signs, with a bold tick at each end.
_FAINT_COLOUR = (150, 175, 215)
_FAINT_WIDTH = 0.05
_TICK_WIDTH = 0.2
_TICK_LENGTH = 0.6

_DEPTH_CHOICES = {depth: name.upper() for name, depth in DEPTHS.items()}


class DancedFrames(NamedTuple):
    frames: list[Frame]
    times: list[float]  # the scene's frame at which each is danced
    first: int  # the first one's number in the whole text, of which an import may take a part


class BeneshView(ScoreView):
    @staticmethod
    def shows(source: Source) -> bool:
        return dances_benesh(source)

    @staticmethod
    def read(figure: Object) -> DancedFrames:
        stave = Stave.of(figure, only_looking=True)
        return DancedFrames(stave.workings.score.frames, stave.times, stave.first)

    def __init__(self, score: DancedFrames, room: Box, ui_scale: float, frame: float) -> None:
        self.scale = _SPACE_PIXELS * ui_scale
        self.origin = room.left, room.bottom - BOTTOM * self.scale
        width = (room.right - room.left) / self.scale
        self.strip = Strip.about(score.frames, score.times, frame, width)
        self.first = score.first
        length = len(self.strip.numbers) * FRAME_WIDTH
        self.paper = Box(-_PAPER_MARGIN, BOTTOM, length + _PAPER_MARGIN, TOP)

    def marks(self, frame: float) -> list[Mark]:
        x = self.strip.cursor(frame)
        return [
            Stroke([(x, BOTTOM), (x, TOP)], _FAINT_WIDTH, _FAINT_COLOUR),
            Stroke([(x, BOTTOM), (x, BOTTOM + _TICK_LENGTH)], _TICK_WIDTH, PLAYHEAD_COLOUR),
            Stroke([(x, TOP - _TICK_LENGTH), (x, TOP)], _TICK_WIDTH, PLAYHEAD_COLOUR),
            *self.strip.marks(self._number_nearest(frame)),
        ]

    def highlight(self, frame: float) -> Box:
        left = self.strip.middle(self._number_nearest(frame)) - FRAME_WIDTH / 2
        return Box(left, BOTTOM, left + FRAME_WIDTH, TOP)

    def frame_at(self, point: Point) -> float:
        return self.strip.times[self._number_at(point)]

    def sign_at(self, figure: Object, point: Point) -> HeldSign | None:
        number = self._number_at(point)
        x, y = point
        sign = self.strip.sign_at(number, (x - self.strip.middle(number), y))
        return HeldBeneshSign(self, figure, number, sign) if sign else None

    def pick_up(self, figure: Object, point: Point, tool: NUDES_PG_settings) -> HeldSign | None:
        if tool.sign == "NONE":
            return self.sign_at(figure, point)
        unplaced = Place(DEPTHS[tool.depth.lower()], 0, 0)
        sign = Sign(tool.sign.lower(), unplaced, tool.contact)
        held = HeldBeneshSign(self, figure, self._number_at(point), sign)
        held.move_to(point)
        return held

    def _number_nearest(self, frame: float) -> int:
        return min(self.strip.numbers, key=lambda number: abs(self.strip.times[number] - frame))

    def _number_at(self, point: Point) -> int:
        return min(self.strip.numbers, key=lambda number: abs(self.strip.middle(number) - point[0]))


class HeldBeneshSign(HeldSign):
    """A hand, elbow, knee or foot, which moves within its frame and keeps its depth."""

    def __init__(self, view: BeneshView, figure: Object, number: int, sign: Sign) -> None:
        self.frame = view.strip.times[number]
        self._text = Stave.of(figure).text()
        self._number = view.first + number
        self._middle = view.strip.middle(number)
        self._sign = sign
        self._is_placed = False

    def move_to(self, point: Point) -> None:
        x = min(max(point[0] - self._middle, -_WIDEST), _WIDEST)
        y = min(max(point[1], _LOWEST), _HIGHEST)
        if self._sign.part.endswith("foot") and y < _FLOOR_BAND:
            y = STANCES[_stance_at(y)]
        place = Place(self._sign.place.depth, _snapped(x), _snapped(y))
        self._sign = self._sign._replace(place=place)
        self._is_placed = True

    def outline(self) -> Box:
        part, place, contact = self._sign
        x, y = sign_point(place, part.endswith("foot") and not contact)
        x += self._middle
        radius = _OUTLINE_RADIUS
        return Box(x - radius, y - radius, x + radius, y + radius)

    def edited_text(self) -> str:
        part, place, contact = self._sign
        return self._text.with_sign(self._number, part, place, contact)

    def placement(self) -> Edit | None:
        return self._edit(remove=False) if self._is_placed else None

    def removal(self) -> Edit:
        return self._edit(remove=True)

    def _edit(self, remove: bool) -> Edit:
        part, place, contact = self._sign
        properties = {
            "number": self._number,
            "sign": part.upper(),
            "depth": _DEPTH_CHOICES[place.depth],
            "x": place.x,
            "y": place.y,
            "contact": contact,
            "remove": remove,
        }
        return Edit("nudes.place_sign", properties)


def _stance_at(height: float) -> str:
    """Names a standing foot by where it is drawn: under, on or over the floor line."""
    if height < -_ON_THE_LINE:
        return "flat"
    return "demi" if height < _ON_THE_LINE else "pointe"


def _snapped(spaces: float) -> float:
    return round(round(spaces / _GRID) * _GRID, 2)
