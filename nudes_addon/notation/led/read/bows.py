"""Contact bows, what their ends lie on, and their releases."""

from collections.abc import Iterator
from typing import NamedTuple

from ....choreography.parts import Part
from ...laban.model import START, Sign, Way
from ..model import Glyph
from ..vocabulary import CIRCLE, FRAME, JOINTS, PALM, STROKE, pin_azimuth
from .sheet import Sheet

_HANDS = ("hand", "fingers")
_TOUCHED = {"forearm": "hand", "thigh": "knee", "shin": "foot", "toes": "foot"}


class _End(NamedTuple):
    staff: int
    part: Part
    surface: tuple[Way, ...]
    glyphs: list[Glyph]


def contact_signs(sheet: Sheet) -> Iterator[tuple[int, Sign]]:
    """With the staff of each."""
    made: list[tuple[Glyph, int, Sign]] = []
    # The marks inside a narrow bow lie inside any wide one over it too.
    for bow in sorted(sheet.each("Misc", 1), key=lambda glyph: glyph.w):
        if bow.level == "L":
            sheet.reject(bow, "a doubled bow has no known meaning")
        elif found := _contact(sheet, bow):
            made.append((bow, *found))
    yield from ((staff, sign) for _, staff, sign in made)
    made.sort(key=lambda each: each[0].y)
    recent: dict[tuple[int, int], tuple[Glyph, int, Sign]] = {}
    for glyph in sheet.each("Misc", 2, 3):
        while made and made[0][0].y < glyph.y:
            bow = made[0][0]
            recent[bow.middle // 12, bow.w // 24] = made.pop(0)
        twins = sheet.near(
            glyph.middle, glyph.y - 6, glyph.top + 6, 6, lambda g: g.is_("Misc", 2, 3)
        )
        twins = [each for each in twins if each.item != glyph.item]
        staff, part = _released(sheet, glyph, list(recent.values()))
        sign = Sign("releases", part, lines=sheet.use(glyph, *twins[:1]))
        yield staff, sign.at(sheet.moment(glyph.y), 0)


def _released(
    sheet: Sheet, release: Glyph, bows: list[tuple[Glyph, int, Sign]]
) -> tuple[int, Part]:
    """The bow that it stands over, or else the limb of its column."""

    def distance(each: tuple[Glyph, int, Sign]) -> tuple[int, int]:
        bow = each[0]
        ends = min(abs(release.middle - x) for x in (bow.x, bow.x + bow.w))
        return min(abs(release.middle - bow.middle), ends + 12) // 3, -bow.y

    nearest = min(bows, key=distance, default=None)
    if nearest and distance(nearest)[0] < 6:
        return nearest[1], nearest[2].part
    return sheet.staff(release), Part(
        "hand" if sheet.column(release) > 3 else "foot", sheet.side(release)
    )


def _contact(sheet: Sheet, bow: Glyph) -> tuple[int, Sign] | None:
    ends = [_end(sheet, bow, x) for x in (bow.x, bow.x + bow.w)]
    mover, other = ends[
        :: -1 if ends[0].part.name not in _HANDS and ends[1].part.name in _HANDS else 1
    ]
    if (mover.staff, mover.part.limb) == (other.staff, other.part.limb):
        sheet.reject(bow, "both its ends are on one limb")
        return None

    def inside(*wanted: int) -> list[Glyph]:
        found = sheet.near(bow.middle, bow.y, bow.top, bow.w / 2, lambda g: g.is_("Volm", *wanted))
        return [g for g in found if abs(g.middle - bow.middle) < 14 or not _modifies(sheet, g)]

    grasp = inside(1)[:1]
    holds = [g for g in inside(CIRCLE) if g.level == "B" and sheet.column(g) > 1][:1]
    for joint in (g for end in ends for g in end.glyphs if g.is_("Limb")):
        holds += sheet.near(
            joint.middle,
            joint.y,
            joint.top + 8,
            6,
            lambda g: g.is_("Volm", CIRCLE) and g.level == "B",
        )[:1]
    is_held = bool(holds) or mover.staff != other.staff
    sign = Sign(
        "nears" if bow.level == "H" else "grasps" if grasp else "touches",
        mover.part,
        ways=other.surface,
        words=frozenset({"held"} if is_held else ()),
        other=other.part,
        partner=None if mover.staff == other.staff else other.staff,
        lines=sheet.use(bow, *grasp, *holds, *mover.glyphs, *other.glyphs),
    )
    return mover.staff, sign.at(START if bow.top <= sheet.grid.start else sheet.moment(bow.top), 0)


def _modifies(sheet: Sheet, small: Glyph) -> bool:
    """Whether a movement stands just above it."""
    above = sheet.near(
        small.middle, small.top - 12, small.top + 8, 7, lambda g: g.menu in ("Dirn", "Rotn")
    )
    return any(each.y > small.y for each in above)


def _end(sheet: Sheet, bow: Glyph, x: int) -> _End:
    staff, low, high = sheet.staff_at(x), bow.top - 14, bow.top + 14
    joints = sheet.near(
        x, low, high + 8, 13, lambda g: g.is_("Limb", *JOINTS, PALM), is_shared=True
    )
    if not joints:
        offset = x - sheet.centres[staff]
        return _End(
            staff, Part("hand" if abs(offset) >= 36 else "foot", -1 if offset < 0 else 1), (), []
        )
    joint, part = joints[0], JOINTS.get(joints[0].item, Part("hand", sheet.side(joints[0])))
    marks = sheet.near(
        joint.middle, joint.y, joint.top + 8, 10, lambda g: g.is_("Area") or g.is_("Keys", STROKE)
    )
    marks = [g for g in marks if not (g.is_("Area", FRAME) and _modifies(sheet, g))]
    surface = tuple(Way(pin_azimuth(g.item)) for g in marks if g.is_("Area") and g.item < FRAME)
    if not any(g.is_("Keys") for g in marks):  # with a stroke, it is the limb above the joint
        part = part._replace(name=_TOUCHED.get(part.name, part.name))
    # A joint sign may be a movement's pre-sign as well.
    return _End(
        sheet.staff(joint), part, surface[:1], marks + [joint] * (not _modifies(sheet, joint))
    )
