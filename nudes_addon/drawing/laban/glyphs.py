"""The shapes of Labanotation's signs. Measures are those of LED's glyphs."""

import cmath
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ...notation.led.model import Glyph
from ...notation.led.vocabulary import CIRCLE, DASH, DOT, FRAME, HEAD, PALM, SPACE_HOLD, pin_azimuth
from ..marks import BLACK, Colour, Mark, Point, Stroke, ring

PEN, WHITE = 0.8, (255.0, 255.0, 255.0)
_HATCH = 4.0  # between the strokes of a high sign


def marks_of(glyph: Glyph) -> list[Mark]:
    return list(_MENUS[glyph.menu](glyph))


def _line(*points: Point, width: float = PEN) -> Stroke:
    return Stroke(list(points), width)


def _shape(points: list[Point], fill: Colour = WHITE) -> Stroke:
    return Stroke([*points, points[0]], PEN, BLACK, fill)


def _dot(x: float, y: float, size: float) -> Stroke:
    return _line((x, y), (x + 0.01, y), width=size)


def _circle(x: float, y: float, radius: float, is_black: bool) -> Stroke:
    return ring((x, y), radius, PEN)._replace(fill=BLACK if is_black else WHITE)


def _arc(x: float, y: float, across: float, up: float, start: float, end: float) -> Stroke:
    angles = np.radians(np.linspace(start, end, 17)).tolist()
    return _line(*((x + across * math.cos(each), y + up * math.sin(each)) for each in angles))


def _placed(
    glyph: Glyph, points: Sequence[Point], flip_x: bool = False, flip_y: bool = False
) -> list[Point]:
    """From the corner of its box."""
    w, h = glyph.w, glyph.h
    return [
        (glyph.x + (w - x if flip_x else x), glyph.y + (h - y if flip_y else y)) for x, y in points
    ]


def _direction(glyph: Glyph) -> Iterator[Mark]:
    """Each is a right or forward form, mirrored."""
    w, h, item = glyph.w, glyph.h, glyph.item
    cut = min(0.35 * h, 9)
    chimney = [(0, 0), (w, 0), (w, h - cut), (w / 2, h - cut), (w / 2, h), (0, h)]
    slanted, side = [(0, 0), (w, 0), (w, h), (0, h - cut)], [(0, 0), (w, h / 2), (0, h)]
    forms: dict[int, Any] = {
        1: chimney,
        2: slanted,
        3: side,
        4: slanted,
        5: chimney,
        11: [(0, 0), (w, 0), (w, h), (0, h)],
    }
    own = item if item in forms else 11 - item
    points = _placed(glyph, forms[own], 5 < item < 11, own in (4, 5))
    yield _shape(points, BLACK if glyph.level == "L" else WHITE)
    if glyph.level == "M":
        yield _dot(
            glyph.x + w * {3: 0.33, 8: 0.67}.get(item, 0.5),
            glyph.y + h / 2 + cut * (0.3 if own in (4, 5) else -0.3 * (own < 3)),
            2.6,
        )
    if glyph.level == "H":
        yield from _hatching(points, glyph)


def _hatching(points: list[Point], glyph: Glyph) -> Iterator[Mark]:
    edges = list(pairwise([*points, points[0]]))
    for rise in np.arange(glyph.y - glyph.x - glyph.w + 0.1, glyph.top - glyph.x, _HATCH).tolist():
        sides = ((a, b, a[1] - a[0] - rise, b[1] - b[0] - rise) for a, b in edges)
        xs = sorted(a[0] + (b[0] - a[0]) * p / (p - q) for a, b, p, q in sides if p * q < 0)
        for first, second in zip(xs[::2], xs[1::2], strict=False):
            yield _line((first, first + rise), (second, second + rise), width=0.7 * PEN)


def _turn(glyph: Glyph) -> Iterator[Mark]:
    w, h, item = glyph.w, glyph.h, glyph.item
    cut = min(0.3 * h, 8)
    if item in (3, 4):
        points = [(0, 0), (w / 2, cut), (w, 0), (w, h - cut), (w / 2, h), (0, h - cut)]
    elif item == 7:
        points = [(0, 0), (w / 2, cut), (w, 0), (w, h), (w / 2, h - cut), (0, h)]
    else:
        points = [(0, 0), (w, cut), (w, h), (0, h - cut)]
    yield _shape(_placed(glyph, points, item in (1, 5), item == 4))
    for tail in ([(0, 0), (w, 0)], [(w, h), (0, h)]) if item in (5, 6) else ():
        yield _line(*_placed(glyph, tail))


def _pointing(glyph: Glyph, reach: float) -> Point:
    way = cmath.rect(reach, math.radians(90 - pin_azimuth(glyph.item)))
    return glyph.x + glyph.w / 2 + way.real, glyph.y + glyph.h / 2 + way.imag


def _pin(glyph: Glyph) -> Iterator[Mark]:
    yield _line(_pointing(glyph, -2), _pointing(glyph, 5.5), width=1.2 * PEN)
    yield _circle(*_pointing(glyph, -2.5), 1.7, glyph.level == "L")


def _square(glyph: Glyph, inset: float = 0.0) -> Stroke:
    w, h = glyph.w - inset, glyph.h - inset
    return _shape(_placed(glyph, [(inset, inset), (w, inset), (w, h), (inset, h)]))


def _front(glyph: Glyph) -> Iterator[Mark]:
    (x, y), tip = _pointing(glyph, -2.5), _pointing(glyph, 5)
    across = 0.4 * (tip[1] - y), -0.4 * (tip[0] - x)
    yield _square(glyph, 2)
    yield _line((x, y), tip)
    yield _line((x - across[0], y - across[1]), (x + across[0], y + across[1]))


def _area(glyph: Glyph) -> Iterator[Mark]:
    if glyph.item == FRAME:
        yield _square(glyph, 1)._replace(fill=None)
    else:
        yield from (_square(glyph, 3), _line(_pointing(glyph, 2), _pointing(glyph, 8)))


def _joint(glyph: Glyph) -> Iterator[Mark]:
    """A stem, with a tick for each joint out from the trunk. An arm's ticks slant."""
    x, y = glyph.middle, glyph.ink
    if glyph.item >= PALM:
        yield _line((x - 4, y + 1), (x - 4, y + 10), (x + 4, y + 10), (x + 4, y + 1))
        return
    limb, ticks = divmod(glyph.item - 1, 5)
    side, slant = 1 if limb % 2 else -1, 2.5 * (limb < 2)
    yield _line((x - 2 * side, y + 0.5), (x - 2 * side, y + 11))
    for top in (y + 11 - 1.9 * number for number in range(ticks + 1)):
        yield _line((x - 2 * side, top), (x + 3.5 * side, top - slant), width=0.75 * PEN)


def _volume(glyph: Glyph) -> Iterator[Mark]:
    x, y, item = glyph.middle, glyph.height, glyph.item
    if item == CIRCLE:
        yield _circle(x, y, 3.2, glyph.level == "L")
        yield from [_dot(x, y, 1.8)] * (glyph.level == "M")
    elif item == SPACE_HOLD:
        yield _shape([(x - 4, y), (x, y + 4.5), (x + 4, y), (x, y - 4.5)])
    for out in {1: (0,), 2: (0,), 3: (-1.3, 1.3), 4: (-1.3, 1.3)}.get(item, ()):
        yield _line((x - 3.5, y - 3.5 + out), (x + 3.5, y + 3.5 + out))
        if item % 2:
            yield _line((x - 3.5, y + 3.5 + out), (x + 3.5, y - 3.5 + out))
        else:
            yield from (_line((x + e, y - 4), (x + e, y + 4)) for e in (-3.5, 3.5))


def _bow(glyph: Glyph) -> Iterator[Mark]:
    x, y, item = glyph.x + glyph.w / 2, glyph.height, glyph.item
    if item == 1:
        whole = _arc(x, glyph.top, glyph.w / 2, glyph.h, 180, 360)
        dashes = [_line(*pair) for pair in list(pairwise(whole.points))[::2]]
        yield from dashes if glyph.level == "H" else [whole]
    elif item < 4:
        yield _arc(x, y, 3.5, 3.5, 180 * (item == 2), 180 + 180 * (item == 2))
    else:  # a hook grows from the sign's edge
        out = -1 if item % 2 else 1
        for up in {4: (1,), 6: (-1,), 8: (1, -1)}[item - item % 2]:
            yield _arc(x - 6 * out, y + 4 * up, 5 * out, -4 * up, 90, 0)


def _way(glyph: Glyph) -> Iterator[Mark]:
    x, item = glyph.middle, glyph.item
    if item > 5:
        yield _arc(
            x + (3 if item == 6 else -3), glyph.height, -6 if item == 6 else 6, glyph.h / 2, -90, 90
        )
        return
    yield _line((x, glyph.y), (x, glyph.top))
    for y in {1: (glyph.y,), 2: (glyph.top,)}.get(item, ()):
        yield _line((x - 5, y), (x + 5, y))


def _key(glyph: Glyph) -> Iterator[Mark]:
    x, y = glyph.middle, glyph.height
    shapes = {
        HEAD: _arc(x, y, 3.8, 4.5, 45, 315),
        DOT: _dot(x, y, 2),
        DASH: _line((x - 5, y), (x + 5, y)),
    }
    yield shapes[glyph.item]


def _rule(glyph: Glyph) -> Iterator[Mark]:
    if glyph.menu == "Stav":
        yield _line(
            (glyph.x, glyph.y), (glyph.x, glyph.top), width=PEN * (1 if glyph.level == "L" else 0.6)
        )
    for down in ((0, 2.5) if glyph.level == "L" else (0,)) if glyph.menu == "Bars" else ():
        yield _line((glyph.x, glyph.y - down), (glyph.x + glyph.w, glyph.y - down), width=0.7 * PEN)


_MENUS: dict[str, Callable[[Glyph], Iterator[Mark]]] = {
    **{"Dirn": _direction, "Rotn": _turn, "Pins": _pin, "Face": _front, "Area": _area},
    **{"Limb": _joint, "Volm": _volume, "Misc": _bow, "Ways": _way, "Keys": _key},
    **{"Bars": _rule, "Stav": _rule},
}
