"""Operators that write a Laban score without typing."""

from dataclasses import replace
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty

from ..api.editors.laban import Symbols, dances_laban
from ..blender.sources.source import Source
from ..choreography.parts import BODY, Part
from ..notation.laban.model import MAX_BEATS, Sign, Way
from ..notation.laban.vocabulary import AXES, DIRECTIONS, LEVELS
from ..problems import UsageError
from .base import Rekeying, selected_figure

_SIDED = (
    "support",
    "leg",
    "thigh",
    "shin",
    "foot",
    "arm",
    "upper-arm",
    "forearm",
    "hand",
    "shoulder",
)
_PARTS = [
    *(Part(name, side) for name in _SIDED for side in (-1, 1)),
    *map(Part, ("torso", "chest", "pelvis", "head")),
]
_TURNS = {"TURN_LEFT": -1, "TURN_RIGHT": 1}


def column_of(part: Part) -> str:
    return str(part).upper().replace(" ", "_").replace("-", "_")


_COLUMNS = {column_of(part): part for part in _PARTS}
_AZIMUTHS = {
    name.upper().replace("-", "_"): each for name, each in {"place": None, **DIRECTIONS}.items()
}


def _items(names: Any, description: str) -> list[tuple[str, str, str]]:
    return [(name, name.replace("_", " ").title(), description) for name in names]


def shape_property(*first: tuple[str, str, str]) -> Any:
    items = [
        *first,
        *_items(_AZIMUTHS, "A step in a support column, and elsewhere a gesture"),
        *_items(_TURNS, "A pivot in a support column, and elsewhere a twist"),
        ("JUMP", "Jump", "The dancer is in the air"),
    ]
    return EnumProperty(name="Symbol", description="What the symbol says", items=items)


def level_property() -> Any:
    items = _items(map(str.upper, LEVELS), "The level of a direction")
    return EnumProperty(name="Level", description="Of a direction", items=items, default="MIDDLE")


def degrees_property() -> Any:
    return FloatProperty(name="Degrees", description="Of a turn", default=90, min=1, max=3600)


class NUDES_OT_place_symbol(Rekeying):
    """Add a symbol to the staff; or move, stretch, change or delete one"""

    bl_idname, bl_label = "nudes.place_symbol", "Place Symbol"

    number: IntProperty(
        name="Number",
        description="Of the symbol to change, from 0 in the order of time; -1 adds one",
        default=-1,
        min=-1,
        options={"SKIP_SAVE", "HIDDEN"},
    )
    column: EnumProperty(
        name="Column",
        description="The part that moves",
        items=_items(_COLUMNS, "The part that moves"),
        options={"SKIP_SAVE"},
    )
    shape: shape_property()
    level: level_property()
    degrees: degrees_property()
    beat: FloatProperty(
        name="Beat",
        description="When it begins, from 0 at the double bar; -1 is the starting position",
        min=-1,
        max=MAX_BEATS,
        step=50,
        options={"SKIP_SAVE"},
    )
    length: FloatProperty(
        name="Length",
        description="In beats",
        default=1,
        min=0.05,
        max=1000,
        step=50,
        options={"SKIP_SAVE"},
    )
    remove: BoolProperty(name="Delete", description="Take it away", options={"SKIP_SAVE", "HIDDEN"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select a figure that dances a Laban score, or begin a new one")
        figure = selected_figure(context)
        return figure is not None and dances_laban(Source.of(figure))

    def draw(self, context: Any) -> None:
        shown = ["column", "shape", "degrees" if self.shape in _TURNS else "level"] * (
            self.number < 0
        )
        self.draw_properties(*[*shown, "beat", "length"] * (not self.remove))

    def run(self, context: Any) -> None:
        figure = selected_figure(context)
        symbols = Symbols.of(figure)
        if self.number >= len(signs := symbols.signs) or (self.remove and self.number < 0):
            raise UsageError(f"the staff's symbols run from 0 to {len(signs) - 1}")
        old = signs[self.number] if self.number >= 0 else None
        new = None if self.remove else self._changed(old) if old else self._made(symbols, context)
        self.report_notices(symbols.rewrite(figure, old, new, self.overwrite))
        context.scene.frame_set(context.scene.frame_current)

    def _made(self, symbols: Symbols, context: Any) -> Sign:
        at_playhead = round(2 * symbols.beat_at(context.scene.frame_current)) / 2
        self.beat = self.given("beat").get("beat", max(at_playhead, 0))
        part = _COLUMNS[self.column]
        is_support, foot = part.name == "support", Part("foot", part.side)
        if self.shape == "JUMP":
            sign = Sign("jump", BODY)
        elif self.shape in _TURNS:
            if part.name == "shoulder":
                raise UsageError("a shoulder can only be shifted; twist the arm")
            amount = _TURNS[self.shape] * round(self.degrees, 2)
            sign = (
                Sign("turn", foot, amount=amount)
                if is_support
                else Sign("twists", part, amount=amount)
            )
        else:
            ways = (Way.of(_AZIMUTHS[self.shape], LEVELS[self.level.lower()]),)
            sign = Sign("step", foot, ways=ways) if is_support else Sign("points", part, ways=ways)
        return sign.at(self.beat, self.length)

    def _changed(self, old: Sign) -> Sign:
        given = self.given("beat", "length", "column")
        self.beat, self.length = given.get("beat", old.beat), given.get("length", old.length)
        sign = old.at(self.beat, self.length * bool(old.length))
        return in_column(sign, _COLUMNS[self.column]) if "column" in given else sign


def in_column(sign: Sign, part: Part) -> Sign:
    """A direction or a turn means what its column makes of it. Other signs keep their parts."""
    is_support, was_support = part.name == "support", sign.kind in ("step", "turn")
    if sign.kind not in ("step", "turn", "points", "twists") or (part.name, sign.kind) in (
        ("shoulder", "turn"),
        ("shoulder", "twists"),
    ):
        return sign
    if is_support and was_support:
        return replace(sign, part=sign.part._replace(side=part.side)) if sign.part.side else sign
    if sign.ways:
        made = Sign("step" if is_support else "points", ways=sign.ways, pin=sign.pin)
        if not (is_support or was_support):  # a gesture keeps what any part may have
            made = replace(made, amount=sign.amount, words=sign.words & {*AXES, "rigid"})
        made = sign if sign.part.name == part.name and not (is_support or was_support) else made
    else:
        made = Sign(
            "turn" if is_support else "twists",
            amount=sign.amount,
            words=sign.words - {"from-neutral"},
        )
    return replace(made, part=Part("foot", part.side) if is_support else part).at(
        sign.beat, sign.length
    )


def part_at(offset: float, parts: dict[int, Part]) -> Part:
    """Of the column that is nearest to this distance from the centre line."""
    columns = {
        -43: Part("pelvis"),
        43: Part("torso"),
        -6: Part("support", -1),
        6: Part("support", 1),
    }
    columns |= {at: part for at, part in parts.items() if part in _PARTS}
    return columns[min(columns, key=lambda at: abs(at - offset))]


CLASSES = (NUDES_OT_place_symbol,)
